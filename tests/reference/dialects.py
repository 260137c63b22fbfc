"""Dialect spellings, by comparing every form of every run of words with every form of every word of the other side."""

from functools import cache
from itertools import product
from typing import NamedTuple

import regex

from .sides import Edge, Side, is_punctuated, rows
from .spoken_2 import PROCLITICS

EVEN = "even-if-common"
REGIONS = ("levantine", "gulf", "maghrebi")


class Form(NamedTuple):
    text: str
    conditions: tuple[str, ...] = ()  # the cell of each row that it took


@cache
def table(name: str) -> list[list[str]]:
    return [[*row, "", "", ""] for row in rows(f"dialect-ar-{name}")]


@cache
def pattern(cell: str) -> str:
    return cell.format(**{row[0]: f"(?:{row[1]})" for row in table("classes")})


@cache
def words_of(role: str, normalize) -> set[str]:
    if role == "common":
        return set(normalize(" ".join(row[0] for row in table("common"))))
    return set(normalize(" ".join(row[1] for row in table("words") if row[0] == role)))


@cache
def markers(role: str, normalize) -> set[str]:
    words = words_of(role, normalize)
    if role == "dialect":
        verbs = product(words_of("tense", normalize), words_of("verb", normalize), ("", "و", "وا", "ي"))
        words = words.union(map("".join, verbs), *(words_of(region, normalize) for region in REGIONS))
    return words | {"و" + word for word in words if len(word) > 2}


def attach(proclitic: str, word: str) -> str:
    return proclitic + word[proclitic in ("ل", "ول", "فل") and word.startswith("ال") :]


@cache
def listed(normalize) -> list[tuple[str, Form]]:
    return [
        (attach(proclitic, variant), Form(attach(proclitic, *normalize(standard)), (f"{cell} {EVEN}",)))
        for _, standard, variants, cell, *_ in table("spellings")
        for variant in normalize(variants)
        for proclitic in (PROCLITICS if "clitics" in cell else ("", "و"))
    ]


@cache
def word_forms(word: str, normalize) -> list[Form]:
    forms = [Form(word), *(form for variant, form in listed(normalize) if variant == word)]
    for _, written, meant, before, after, cell, *_ in table("respellings"):
        if found := regex.match(f"(?P<start>{pattern(before) or '.*?'}){written}(?={pattern(after)})", word):
            forms.append(Form(found["start"] + meant + word[found.end() :], (cell,)))
    return forms


@cache
def joins(particle: str, is_proclitic: bool, normalize) -> list[tuple[str, str, str]]:
    return [
        (joined.strip("-").replace("=", particle), pattern(host), cell)
        for _, words, joined, host, cell, *_ in table("particles")
        if particle in normalize(words) and joined.endswith("-") == is_proclitic
    ]


@cache
def run_forms(words: tuple[str, ...], normalize) -> list[Form]:
    """Up to two particles before a host, and one after it."""
    found = []
    for host in range(max(len(words) - 2, 0), min(len(words), 3)):
        forms = word_forms(words[host], normalize)
        for at in (*range(host + 1, len(words)), *reversed(range(host))):
            forms = [
                Form(attach(joined, form.text) if at < host else form.text + joined, (*form.conditions, cell))
                for form in forms
                for joined, fits, cell in joins(words[at], at < host, normalize)
                if regex.search(fits, form.text)
            ]
        found += forms
    return found


def in_context(word: str, start: int, stop: int, before: str, after: str) -> bool:
    stands = regex.search(f"(?:{pattern(before.removeprefix('!'))})$", word[:start])
    return bool(stands) != before.startswith("!") and bool(regex.match(pattern(after), word, pos=stop))


@cache
def changes(one: str, other: str, i: int = 0, j: int = 0, left: int = 3) -> list[list[tuple[str, str, str]]]:
    """Each way from one word to the other. A step is what it alone makes of either word, and its conditions."""
    if one[i:] == other[j:]:
        return [[]]
    if one[i : i + 1] == other[j : j + 1]:
        return changes(one, other, i + 1, j + 1, left)
    return [
        [(one[:i] + theirs + one[i + len(ours) :], other[:j] + ours + other[j + len(theirs) :], cell), *rest]
        for _, first, second, before, after, cell, *_ in (table("letters") if left else ())
        for ours, theirs in ((first, second.strip("-")), (second.strip("-"), first))
        if one.startswith(ours, i) and other.startswith(theirs, j)
        if in_context(one, i, i + len(ours), before, after) and in_context(other, j, j + len(theirs), before, after)
        for rest in changes(one, other, i + len(ours), j + len(theirs), left - 1)
    ]


def both_common(one: str, other: str, normalize) -> bool:
    common, articles, prefixes, suffixes = (
        words_of(role, normalize) for role in ("common", "article", "prefix", "suffix")
    )
    for prefix, suffix in product(("", *articles, *prefixes), ("", *suffixes)):
        if all(word.startswith(prefix) and word.endswith(suffix) for word in (one, other)):
            stems = [word[len(prefix) : len(word) - len(suffix)] for word in (one, other)]
            shortest = 0 if not prefix + suffix else 2 if prefix in articles and not suffix else 3
            fits = min(map(len, stems)) >= shortest and (prefix in ("", *articles) or stems[0][0] == stems[1][0])
            if fits and common.issuperset(stems):
                return True
    return False


def demands(ours: tuple[str, ...], theirs: tuple[str, ...], normalize):
    """The conditions of each way in which two runs, one of them a single word, are the same word."""
    for one, other in product(run_forms(ours, normalize), run_forms(theirs, normalize)):
        cells = one.conditions + other.conditions
        for way in changes(one.text, other.text):
            if len(ours) == len(theirs):
                is_common = both_common(*ours, *theirs, normalize)
            else:
                (word,) = min(ours, theirs, key=len)
                is_common = bool({word, word.removeprefix("و")} & words_of("common", normalize))
            if cells and is_common and (way or not all(EVEN in cell for cell in cells)):
                continue
            guarded = [step for step in way if EVEN not in step[2]]
            joined = [(one.text, other.text)] if guarded else []
            joined += [pair for step in guarded for pair in ((one.text, step[0]), (other.text, step[1]))]
            if not any(both_common(*pair, normalize) for pair in joined) and not (way and "alone" in " ".join(cells)):
                yield set(" ".join([*cells, *(step[2] for step in way)]).split()) - {EVEN, "alone", "clitics"}


def met(ref: Side, hyp: Side, i: int, j: int, end_i: int, end_j: int) -> set[str]:
    near = {*ref.words[max(i - 15, 0) : end_i + 15], *hyp.words[j:end_j]}
    before, after = {*ref.words[:i][-1:], *hyp.words[:j][-1:]}, ref.words[end_i:][:1] + hyp.words[end_j:][:1]
    tests = {role: near & markers(role, ref.normalize) for role in ("dialect", *REGIONS)} | {
        "after-auxiliary": before & markers("auxiliary", ref.normalize),
        "first": 0 in (i, j),
        "before-indefinite": not any(word.startswith("ال") for word in after),
    }
    return {name for name, holds in tests.items() if holds}


def dialect_spellings(ref: Side, hyp: Side) -> set[Edge]:
    edges = set()
    for (i, end_i), (j, end_j) in product(ref.runs(4), hyp.runs(4)):
        ours, theirs = tuple(ref.words[i:end_i]), tuple(hyp.words[j:end_j])
        if min(len(ours), len(theirs)) > 1 or {*ours} & {*theirs}:
            continue
        if not any(map(is_punctuated, ref.gaps[i + 1 : end_i] + hyp.gaps[j + 1 : end_j])) and any(
            needs <= met(ref, hyp, i, j, end_i, end_j) for needs in demands(ours, theirs, ref.normalize)
        ):
            edges.add((i, j, end_i, end_j))
    return edges
