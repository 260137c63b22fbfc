"""Transliteration, by trying every run of words against every other, and every reading against every spelling."""

import unicodedata
from functools import cache
from itertools import product

import regex

from .sides import Edge, Side, is_punctuated, rows

CLASSES = {"V": "[aeiouyàâäéèêëîïôöùûü]", "C": "[bcçdfghjklmnñpqrstvwxz]"}
MIXED = regex.compile(r"([\u0621-\u06d5]*)([A-Za-zÀ-ÖØ-öø-ɏ][A-Za-zÀ-ÖØ-öø-ɏ'’-]*)([\u0621-\u06d5]*)")


def choices(cell: str) -> list[tuple[str, int]]:
    found = [regex.fullmatch(r"(.*?)(?: (\d))?", choice) for choice in cell.split(", ") if choice]
    return [(choice[1].strip("-"), int(choice[2] or 0)) for choice in found]


@cache
def table(name: str) -> list[list[str]]:
    return [[*row, "", ""][:4] for row in rows(f"transliteration-{name}")]


@cache
def listed(language: str, version: int, role: str, normalize) -> set[str]:
    name = f"transliteration-{language}-words" if version == 2 else f"spoken-3-{language}-transliteration"
    return {word for row in rows(name) if row[0] == role for word in normalize(row[1])}


def plain(word: str) -> str:
    known = {letters[0] for row in table("readings") for letters in row[0].split()}
    return regex.sub(
        "['’-]", "", "".join(c if c in known else unicodedata.normalize("NFD", c)[0] for c in word.lower())
    )


@cache
def readings(word: str, at: int, spelled_out: bool) -> list[tuple[int, list[str], int]]:
    """Where each way to read the letters at `at` stops, its sounds and its cost."""
    return [
        (at + len(letters), sounds.split(), cost)
        for groups, cell, before, after in table("readings")
        for letters in groups.split()
        if word.startswith(letters, at) and (before == "name") == spelled_out
        if spelled_out or regex.search(f"(?:{before.format(**CLASSES)})$", word[:at])
        if regex.match(after.format(**CLASSES), word, pos=at + len(letters))
        for sounds, cost in choices(cell)
    ]


@cache
def spellings(sound: str, text: str, at: int, language: str) -> list[tuple[int, int]]:
    """Where a sound written at `text[at]` may stop, and its cost. `text` has spaces round each word."""
    ((_, *cells),) = (row for row in table(f"{language}-spellings") if row[0] == sound)
    found = []
    for column, cell in zip(("start", "middle", "end"), cells, strict=True):
        for letters, cost in choices(cell):
            start = at + (text[at] == " ")
            stop = start + len(letters)
            if not letters:
                found += [(at, cost)] if " " not in text[at - 1 : at + 1] else []
            elif text.startswith(letters, start):
                place = "start" if text[start - 1] == " " else "end" if text[stop] == " " else "middle"
                if column == place or (column == "start" and len(letters) > 1):
                    found.append((stop, cost + (column != place)))
    return found


@cache
def spelled(word: str, text: str, start: int, language: str) -> set[tuple[int, int, bool]]:
    """Where a spelling of a Latin word that begins at `text[start]` may stop, its cost, and whether it is by names."""
    found = set()

    def read(letter: int, at: int, spent: int, spelled_out: bool) -> None:
        if letter == len(word):
            found.update([(at, spent, spelled_out)] if at > start else [])
            return
        for stop, sounds, cost in readings(word, letter, spelled_out):
            places = {(at, spent + cost)}
            for sound in sounds:
                places = {(end, was + more) for at, was in places for end, more in spellings(sound, text, at, language)}
            for place, total in places:
                if total <= 3:
                    read(stop, place, total, spelled_out)

    for spelled_out in (False, True) if len(word) <= 6 else (False,):
        read(0, start, 0, spelled_out)
    return found


def sounds_like(latin: list[str], natives: list[str], rest: str, language: str) -> set[bool]:
    """For each way in which the Latin words spell `natives` but for `rest`, whether the last is read by names."""
    text = f" {' '.join(natives)} "
    places = {(1, 0, False)}
    for word in latin:
        places = {
            (stop, spent + cost, by_names)
            for at, spent, _ in places
            if text[at] != " "  # where both sides end a word, the match is over
            for stop, cost, by_names in spelled(word, text, at, language)
        }
    allowance = min(len("".join(latin)) // 3, (len("".join(natives)) - len(rest)) // 3, 3)
    return {by_names for stop, cost, by_names in places if text[stop:] == rest + " " and cost <= allowance}


def latin_runs(side: Side, language: str, version: int):
    """Each run's start and stop, its proclitics, its Latin words, its suffix, and whether that is attached."""
    proclitics, suffixes = (listed(language, version, role, side.normalize) for role in ("proclitic", "suffix"))
    for first, last in side.runs(6):
        parts = [MIXED.fullmatch(word) for word in side.words[first:last]]
        if not all(parts) or any(part[1] for part in parts[1:]) or any(part[3] for part in parts[:-1]):
            continue
        if version > 2 and not (parts[0][1] in {"", *proclitics} and parts[-1][3] in {"", *suffixes}):
            continue
        latin, ends = [plain(part[2]) for part in parts], [(last, parts[-1][3])]
        ends += [(last + 1, word) for word in side.words[last : last + 1] if word in suffixes and not parts[-1][3]]
        for start, (stop, suffix) in product(range(max(first - 2, 0), first + 1), ends):
            if proclitics.issuperset(side.words[start:first]):
                prefix = parts[0][1]
                for word in reversed(side.words[start:first]):
                    prefix = word + prefix[word in ("ل", "ول", "فل") and prefix.startswith("ال") :]
                yield start, stop, prefix, latin, suffix, stop == last


def native_runs(side: Side, prefix: str, suffix: str, is_attached: bool):
    """Each run's start and stop, its words with and without the prefix, and the suffix that they still hold."""
    words = side.words
    for first, last in side.runs(6):
        head, *others = words[first:last]
        starts = [(first, head[len(prefix) :])] if head.startswith(prefix) else []
        starts += [(first, head[len(prefix) - 1 :])] if head.startswith(prefix) and prefix.endswith("ال") else []
        starts += [(first - 1, head)] if prefix and words[first - 1 : first] == [prefix] else []
        stops = [(last, suffix)] + [(last + 1, "")] * (is_attached and words[last : last + 1] == [suffix])
        for (start, stem), (stop, rest) in product(starts, stops):
            if stem:
                yield start, stop, [head, *others], [stem, *others], rest


def one_way(side: Side, other: Side, language: str, version: int) -> set[Edge]:
    common = listed(language, version, "common", side.normalize)
    sure, doubtful = set(), set()
    for i, end_i, prefix, latin, suffix, is_attached in latin_runs(side, language, version):
        for j, end_j, written, natives, rest in native_runs(other, prefix, suffix, is_attached):
            if not any(map(is_punctuated, side.gaps[i + 1 : end_i] + other.gaps[j + 1 : end_j])):
                for by_names in sounds_like(latin, natives, rest, language):
                    is_sure = (by_names and len(written) > 1) or not common.issuperset(written)
                    (sure if is_sure else doubtful).add((i, j, end_i, end_j))
    while beside := {one for one in doubtful - sure for kept in sure if one[:2] == kept[2:] or one[2:] == kept[:2]}:
        sure |= beside
    return sure


def transliterations(ref: Side, hyp: Side, language: str, version: int = 3) -> set[Edge]:
    backwards = {(i, j, end_i, end_j) for j, i, end_j, end_i in one_way(hyp, ref, language, version)}
    return one_way(ref, hyp, language, version) | backwards
