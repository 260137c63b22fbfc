"""Dialect spellings, by comparing every form of every run of words with every form of every word of the other side."""

from functools import cache
from itertools import product
from typing import NamedTuple

import regex

from .sides import Edge, Normalize, Side, is_punctuated, rows
from .spoken_2 import PROCLITICS

EVEN = "even-if-common"
REGIONS = ("levantine", "gulf", "maghrebi")


class Form(NamedTuple):
    text: str
    host: str  # the word that it was made from
    conditions: tuple[str, ...] = ()  # the cell of each row that it took


@cache
def table(name: str, version: int) -> list[list[str]]:
    prefix = "dialect-ar" if version == 2 or name == "common" else "spoken-3-dialect"
    return [[*row, "", "", ""] for row in rows(f"{prefix}-{name}")]


@cache
def pattern(cell: str, version: int) -> str:
    return cell.format(**{row[0]: f"(?:{row[1]})" for row in table("classes", version)})


class Tables(NamedTuple):
    version: int
    normalize: Normalize

    def rows(self, name: str) -> list[list[str]]:
        return table(name, self.version)

    def pattern(self, cell: str) -> str:
        return pattern(cell, self.version)


@cache
def words_of(role: str, tables) -> set[str]:
    if role == "common":
        return set(tables.normalize(" ".join(row[0] for row in tables.rows("common"))))
    return set(tables.normalize(" ".join(row[1] for row in tables.rows("words") if row[0] == role)))


@cache
def markers(role: str, tables) -> set[str]:
    words = words_of(role, tables)
    if role == "dialect":
        verbs = product(words_of("tense", tables), words_of("verb", tables), ("", "و", "وا", "ي"))
        words = words.union(map("".join, verbs), *(words_of(region, tables) for region in REGIONS))
    return words | {"و" + word for word in words if len(word) > 2}


def attach(proclitic: str, word: str) -> str:
    return proclitic + word[proclitic in ("ل", "ول", "فل") and word.startswith("ال") :]


@cache
def listed(tables) -> list[tuple[str, str, str]]:
    return [
        (attach(proclitic, variant), attach(proclitic, *tables.normalize(standard)), f"{cell} {EVEN}")
        for _, standard, variants, cell, *_ in tables.rows("spellings")
        for variant in tables.normalize(variants)
        for proclitic in (PROCLITICS if "clitics" in cell else ("", "و"))
    ]


@cache
def word_forms(word: str, tables) -> list[Form]:
    forms = [Form(word, word)]
    forms += [Form(standard, word, (cell,)) for variant, standard, cell in listed(tables) if variant == word]
    for _, written, meant, before, after, cell, *_ in tables.rows("respellings"):
        if found := regex.match(
            f"(?P<start>{tables.pattern(before) or '.*?'}){written}(?={tables.pattern(after)})", word
        ):
            forms.append(Form(found["start"] + meant + word[found.end() :], word, (cell,)))
    return forms


@cache
def joins(particle: str, is_proclitic: bool, tables) -> list[tuple[str, str, str]]:
    return [
        (joined.strip("-").replace("=", particle), tables.pattern(host), cell)
        for _, words, joined, host, cell, *_ in tables.rows("particles")
        if particle in tables.normalize(words) and joined.endswith("-") == is_proclitic
    ]


@cache
def run_forms(words: tuple[str, ...], tables) -> list[Form]:
    """Up to two particles before a host, and one after it."""
    found = []
    for host in range(max(len(words) - 2, 0), min(len(words), 3)):
        forms = word_forms(words[host], tables)
        for at in (*range(host + 1, len(words)), *reversed(range(host))):
            forms = [
                Form(
                    attach(joined, form.text) if at < host else form.text + joined, form.host, (*form.conditions, cell)
                )
                for form in forms
                for joined, fits, cell in joins(words[at], at < host, tables)
                if regex.search(fits, form.text)
            ]
        found += forms
    return found


def in_context(word: str, start: int, stop: int, before: str, after: str, tables) -> bool:
    stands = regex.search(f"(?:{tables.pattern(before.removeprefix('!'))})$", word[:start])
    return bool(stands) != before.startswith("!") and bool(regex.match(tables.pattern(after), word, pos=stop))


@cache
def changes(one: str, other: str, tables, i: int = 0, j: int = 0, left: int = 3) -> list[list[tuple[str, str, str]]]:
    """Each way from one word to the other. A step is what it alone makes of either word, and its conditions."""
    if one[i:] == other[j:]:
        return [[]]
    if one[i : i + 1] == other[j : j + 1]:
        return changes(one, other, tables, i + 1, j + 1, left)
    return [
        [(one[:i] + theirs + one[i + len(ours) :], other[:j] + ours + other[j + len(theirs) :], cell), *rest]
        for _, first, second, before, after, cell, *_ in (tables.rows("letters") if left else ())
        for ours, theirs in ((first, second.strip("-")), (second.strip("-"), first))
        if one.startswith(ours, i) and other.startswith(theirs, j)
        if in_context(one, i, i + len(ours), before, after, tables)
        if in_context(other, j, j + len(theirs), before, after, tables)
        for rest in changes(one, other, tables, i + len(ours), j + len(theirs), left - 1)
    ]


def both_common(one: str, other: str, tables) -> bool:
    common, articles, prefixes, suffixes = (
        words_of(role, tables) for role in ("common", "article", "prefix", "suffix")
    )
    for prefix, suffix in product(("", *articles, *prefixes), ("", *suffixes)):
        if all(word.startswith(prefix) and word.endswith(suffix) for word in (one, other)):
            stems = [word[len(prefix) : len(word) - len(suffix)] for word in (one, other)]
            shortest = 0 if not prefix + suffix else 2 if prefix in articles and not suffix else 3
            fits = min(map(len, stems)) >= shortest and (prefix in ("", *articles) or stems[0][0] == stems[1][0])
            if fits and common.issuperset(stems):
                return True
    return False


@cache
def met_by(word: str, tables) -> set[str]:
    before, stem, after = ("|".join(words_of(role, tables)) for role in ("before-verb", "verb", "after-verb"))
    tests = {
        "dialect-word": word in markers("dialect", tables),
        "known-verb": regex.fullmatch(f"[وف]?({before})?({stem})({after})?", word),
    }
    return {name for name, holds in tests.items() if holds}


def demands(ours: tuple[str, ...], theirs: tuple[str, ...], tables):
    """The conditions of each way in which two runs, one of them a single word, are the same word."""
    for one, other in product(run_forms(ours, tables), run_forms(theirs, tables)):
        cells = one.conditions + other.conditions
        for way in changes(one.text, other.text, tables):
            if len(ours) == len(theirs):
                is_common = both_common(*ours, *theirs, tables)
            else:
                (word,) = min(ours, theirs, key=len)
                is_common = bool({word, word.removeprefix("و")} & words_of("common", tables))
            if cells and is_common and (way or not all(EVEN in cell for cell in cells)):
                continue
            guarded = [step for step in way if EVEN not in step[2]]
            joined = [(one.text, other.text)] if guarded else []
            joined += [pair for step in guarded for pair in ((one.text, step[0]), (other.text, step[1]))]
            if not any(both_common(*pair, tables) for pair in joined) and not (way and "alone" in " ".join(cells)):
                needs = set(" ".join([*cells, *(step[2] for step in way)]).split()) - {EVEN, "alone", "clitics"}
                yield needs - met_by(one.host, tables) - met_by(other.host, tables)


def met(ref: Side, hyp: Side, i: int, j: int, end_i: int, end_j: int, tables) -> set[str]:
    near = {*ref.words[max(i - 15, 0) : end_i + 15], *hyp.words[j:end_j]}
    before, after = {*ref.words[:i][-1:], *hyp.words[:j][-1:]}, ref.words[end_i:][:1] + hyp.words[end_j:][:1]
    tests = {role: near & markers(role, tables) for role in ("dialect", *REGIONS)} | {
        "after-auxiliary": before & markers("auxiliary", tables),
        "first": 0 in (i, j),
        "before-indefinite": not any(word.startswith("ال") for word in after),
    }
    return {name for name, holds in tests.items() if holds}


def dialect_spellings(ref: Side, hyp: Side, version: int = 3) -> set[Edge]:
    edges, tables = set(), Tables(version, ref.normalize)
    for (i, end_i), (j, end_j) in product(ref.runs(4), hyp.runs(4)):
        ours, theirs = tuple(ref.words[i:end_i]), tuple(hyp.words[j:end_j])
        if min(len(ours), len(theirs)) > 1 or {*ours} & {*theirs}:
            continue
        if not any(map(is_punctuated, ref.gaps[i + 1 : end_i] + hyp.gaps[j + 1 : end_j])) and any(
            needs <= met(ref, hyp, i, j, end_i, end_j, tables) for needs in demands(ours, theirs, tables)
        ):
            edges.add((i, j, end_i, end_j))
    return edges
