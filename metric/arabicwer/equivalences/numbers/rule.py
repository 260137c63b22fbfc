"""The rule that makes two runs of words equal when they share a reading as a number."""

import re
import sys
from collections.abc import Hashable, Iterator
from functools import lru_cache
from typing import ClassVar, NamedTuple

import numpy as np

from arabicwer.equivalences.gaps import is_punctuated
from arabicwer.equivalences.numbers.lexicon import lexicon_of
from arabicwer.equivalences.numbers.meanings import KINDS, NEED_DIGITS
from arabicwer.equivalences.numbers.pieces import Cutter
from arabicwer.equivalences.numbers.reading import Placed, read
from arabicwer.equivalences.numbers.runs import Candidate, Run, candidates
from arabicwer.equivalences.pairs import Pairs
from arabicwer.equivalences.readings import Readings
from arabicwer.equivalences.rule import Definition, Matches, Rule

_LONGEST_REMEMBERED_RUN = 12
_REMEMBERED_RUNS = 1 << 14
_SIGN = re.compile("[%٪$]")
_MOST_LEADING_WORDS = 2
"""Clitics that are written apart, as in و الـ 21."""


class _ReadRun(NamedTuple):
    """A run and its readings. The `text` is interned, so that long runs compare at once."""

    text: str
    readings: list[Placed]
    meanings: frozenset[Hashable]


class _Keyed(NamedTuple):
    """A reading of the positions from `start` up to `stop`. `rank` is the place of its kind in `KINDS`."""

    start: int
    stop: int
    key: Hashable
    rank: int


class Numbers(Rule):
    """Cardinals, and the further kinds of number that its `parts` name."""

    columns: ClassVar = {
        "numbers": ("word", "role", "value"),
        "terms": ("words", "role", "value"),
        "measures": ("measure", "kind", "names", "duals", "symbols"),
    }
    options: ClassVar = {"glued_words": False}

    def __init__(self, definition: Definition) -> None:
        super().__init__(definition)
        if unknown := set(definition.parts) - set(KINDS[1:]):
            raise ValueError(f"the part {min(unknown)!r} is not one of {', '.join(KINDS[1:])}")
        self.on = frozenset((KINDS[0], *definition.parts))
        self.lexicon = lexicon_of(definition.tables, definition.normalize)
        self.cut = Cutter(self.lexicon, glued_words=definition.options["glued_words"])
        self._remembered = lru_cache(_REMEMBERED_RUNS)(self._read)

    def matches(self, pairs: Pairs) -> Iterator[Matches]:
        found = [keyed for pair in candidates(pairs, self.lexicon, self.cut) for keyed in self._shared(pairs, pair)]
        if not found:
            return
        readings = Readings.of(keyed[:3] for keyed in found)
        ours, theirs = readings.shared(pairs)
        numbers: dict[tuple[str, ...], int] = {}
        spellings = np.array([numbers.setdefault(tuple(pairs.run(*keyed[:2])), len(numbers)) for keyed in found])
        ranks = np.array([keyed.rank for keyed in found], np.int8)
        named = np.where(spellings[ours] != spellings[theirs], np.maximum(ranks[ours], ranks[theirs]), -1)
        for rank, kind in enumerate((self.name, *KINDS[1:])):
            if (chosen := named == rank).any():
                yield readings.between(kind, ours[chosen], theirs[chosen])

    def _shared(self, pairs: Pairs, pair: Candidate) -> Iterator[_Keyed]:
        """The readings of one pair that the other side has too."""
        texts = pair.row, pair.row + len(pairs)
        ours, theirs = (
            [(run[0], self._run(run, pairs, text, has_digits=pair.has_digits)) for run in runs]
            for text, runs in zip(texts, pair.sides, strict=True)
        )
        meanings = _worth_matching(ours, theirs)
        sides = [_by_meaning(runs, meanings) for runs in (ours, theirs)] if meanings else [{}]
        for meaning in sides[0]:
            for side, text in enumerate(texts):
                first = int(pairs.firsts[text])
                wanted = {(other.lead, other.tail) for other in sides[1 - side][meaning]} - {("", "")}
                for narrow in sides[side][meaning]:
                    wider = _widened(narrow, pairs, text) if wanted else ()
                    for each in (narrow, *(wide for wide in wider if (wide.lead, wide.tail) in wanted)):
                        # The flag says whether the reference's reading is sure. If it is not, the other must be.
                        for flag in [each.sure] if side == 0 else {True, not each.sure}:
                            key = each.lead, meaning, each.tail, flag
                            yield _Keyed(first + each.start, first + each.stop, key, KINDS.index(each.kind))

    def _run(self, run: Run, pairs: Pairs, text: int, *, has_digits: bool) -> _ReadRun:
        start, words = run
        gaps_matter = has_digits or len(words) > 1 or _SIGN.search(pairs.written[text])  # they are slow to find
        gaps = tuple(pairs.gaps(text)[start : start + len(words) + 1]) if gaps_matter else ("", "")
        return (self._remembered if len(words) <= _LONGEST_REMEMBERED_RUN else self._read)(words, gaps, has_digits)

    def _read(self, words: tuple[str, ...], gaps: tuple[str, ...], has_digits: bool) -> _ReadRun:
        readings = read(words, gaps, self.lexicon, self.cut, self.on if has_digits else self.on - NEED_DIGITS)
        return _ReadRun(sys.intern(" ".join(words)), readings, frozenset(reading.meaning for reading in readings))


def _worth_matching(ours: list[tuple[int, _ReadRun]], theirs: list[tuple[int, _ReadRun]]) -> set[Hashable]:
    """The meanings that both sides have, in runs that are not all written alike."""
    written: dict[Hashable, str | None] = {}
    for _, run in ours:
        for meaning in run.meanings:
            written[meaning] = run.text if written.get(meaning, run.text) == run.text else None
    return {meaning for _, run in theirs for meaning in run.meanings if written.get(meaning, run.text) != run.text}


def _by_meaning(runs: list[tuple[int, _ReadRun]], meanings: set[Hashable]) -> dict[Hashable, list[Placed]]:
    """The readings that have these meanings, placed in their text."""
    found: dict[Hashable, list[Placed]] = {}
    for start, run in runs:
        for reading in run.readings:
            if reading.meaning in meanings:
                placed = Placed(start + reading.start, start + reading.stop, *reading[2:])
                found.setdefault(reading.meaning, []).append(placed)
    return found


def _widened(reading: Placed, pairs: Pairs, text: int) -> Iterator[Placed]:
    """A reading with the words beside it, which the other side may have written in one word with the number."""
    first, gaps = int(pairs.firsts[text]), pairs.gaps(text)
    start, stop, lead, tail = reading[:4]
    leads = [(start, lead)]
    while start and len(leads) <= _MOST_LEADING_WORDS and not is_punctuated(gaps[start]):
        start -= 1
        lead = pairs.vocabulary[pairs.numbers[first + start]] + lead
        leads.append((start, lead))
        yield Placed(start, stop, lead, tail, *reading[4:])
    if stop + 1 < len(gaps) and not is_punctuated(gaps[stop].lstrip("%٪")):
        tail += pairs.vocabulary[pairs.numbers[first + stop]]
        yield from (Placed(start, stop + 1, lead, tail, *reading[4:]) for start, lead in leads)
