"""The rule that makes two runs of words equal when they share a reading as a number."""

import re
import sys
from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import ClassVar, NamedTuple

import numpy as np

from arabicwer.errors import PolicyError
from arabicwer.messages import Message
from arabicwer.numbers.glued import MAX_WORD_LENGTH, Cutter
from arabicwer.numbers.lexicon import Lexicon, lexicon_of
from arabicwer.numbers.line import KINDS, NEED_DIGITS, YEARS_APART
from arabicwer.numbers.numerals import ZEROS
from arabicwer.numbers.reading import Placed, read
from arabicwer.rules.gaps import is_punctuated
from arabicwer.rules.readings import Readings
from arabicwer.rules.rule import Definition, Matches, Rule
from arabicwer.rules.windows import sides_differ
from arabicwer.rules.word_pairs import WordPairs
from arabicwer.sequences import Flags, numbered, ranges

_LONGEST_REMEMBERED_RUN = 12
_REMEMBERED_RUNS = 1 << 14
_SIGN = re.compile("[%٪$]")
_MAX_LEADING_WORDS = 2
"""Clitics that are written apart, as in و الـ 21."""

Run = tuple[int, tuple[str, ...]]
"""The index of a run's first word in its text, and its words."""


class Candidate(NamedTuple):
    """A pair with a number on both sides, and the runs of its reference and of its hypothesis."""

    row: int
    has_digits: bool
    sides: tuple[list[Run], list[Run]]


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

    cause, label = "number_form", Message("Number form")
    part_labels: ClassVar = {
        "decimals": Message("Decimal"),
        "signs": Message("Plus or minus"),
        "ordinals": Message("Ordinal"),
        "fractions": Message("Fraction"),
        "digit_sequences": Message("Digits said one by one"),
        "ranges": Message("Range of numbers"),
        "percent": Message("Percentage"),
        "units": Message("Unit of measure"),
        "currencies": Message("Currency"),
        "dates": Message("Date"),
        "times": Message("Time of day"),
    }
    columns: ClassVar = {
        "numbers": ("word", "role", "value"),
        "terms": ("words", "role", "value"),
        "measures": ("measure", "kind", "names", "duals", "symbols"),
    }
    options: ClassVar = {"glued_words": False, YEARS_APART: False}

    def __init__(self, definition: Definition) -> None:
        super().__init__(definition)
        unknown = set(definition.parts) - set(KINDS[1:])
        if unknown:
            raise PolicyError(f"The part {min(unknown)!r} is not one of {', '.join(KINDS[1:])}.")
        self.on = frozenset((KINDS[0], *definition.parts))
        if definition.options[YEARS_APART]:
            self.on |= {YEARS_APART}
        self.lexicon = lexicon_of(definition.tables, definition.normalize)
        self.cut = Cutter(self.lexicon, glued_words=definition.options["glued_words"])
        self._remembered = lru_cache(_REMEMBERED_RUNS)(self._read)

    def matches(self, pairs: WordPairs) -> Iterator[Matches]:
        found = [keyed for pair in _candidates(pairs, self.lexicon, self.cut) for keyed in self._shared(pairs, pair)]
        if not found:
            return
        readings = Readings.of(keyed[:3] for keyed in found)
        in_ref, in_hyp = readings.shared(pairs)
        spellings, _ = numbered(tuple(pairs.run(keyed.start, keyed.stop)) for keyed in found)
        ranks = np.array([keyed.rank for keyed in found], np.int8)
        named = np.where(spellings[in_ref] != spellings[in_hyp], np.maximum(ranks[in_ref], ranks[in_hyp]), -1)
        for rank, kind in enumerate((self.name, *KINDS[1:])):
            chosen = named == rank
            if chosen.any():
                yield readings.between(kind, in_ref[chosen], in_hyp[chosen])

    def _shared(self, pairs: WordPairs, pair: Candidate) -> Iterator[_Keyed]:
        """The readings of one pair that the other side has too."""
        texts = pair.row, pair.row + len(pairs)
        in_ref, in_hyp = (
            [(run[0], self._run(run, pairs, text, has_digits=pair.has_digits)) for run in runs]
            for text, runs in zip(texts, pair.sides, strict=True)
        )
        meanings = _worth_matching(in_ref, in_hyp)
        sides = [_by_meaning(runs, meanings) for runs in (in_ref, in_hyp)] if meanings else [{}]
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

    def _run(self, run: Run, pairs: WordPairs, text: int, *, has_digits: bool) -> _ReadRun:
        start, words = run
        gaps_matter = has_digits or len(words) > 1 or _SIGN.search(pairs.written[text])  # they are slow to find
        gaps = tuple(pairs.gaps(text)[start : start + len(words) + 1]) if gaps_matter else ("", "")
        return (self._remembered if len(words) <= _LONGEST_REMEMBERED_RUN else self._read)(words, gaps, has_digits)

    def _read(self, words: tuple[str, ...], gaps: tuple[str, ...], has_digits: bool) -> _ReadRun:
        readings = read(words, gaps, self.lexicon, self.cut, self.on if has_digits else self.on - NEED_DIGITS)
        return _ReadRun(sys.intern(" ".join(words)), readings, frozenset(reading.meaning for reading in readings))


def _worth_matching(in_ref: list[tuple[int, _ReadRun]], in_hyp: list[tuple[int, _ReadRun]]) -> set[Hashable]:
    """The meanings that both sides have, in runs that are not all written alike."""
    written: dict[Hashable, str | None] = {}
    for _, run in in_ref:
        for meaning in run.meanings:
            written[meaning] = run.text if written.get(meaning, run.text) == run.text else None
    return {meaning for _, run in in_hyp for meaning in run.meanings if written.get(meaning, run.text) != run.text}


def _by_meaning(runs: list[tuple[int, _ReadRun]], meanings: set[Hashable]) -> dict[Hashable, list[Placed]]:
    """The readings that have these meanings, placed in their text."""
    found: dict[Hashable, list[Placed]] = {}
    for start, run in runs:
        for reading in run.readings:
            if reading.meaning in meanings:
                placed = Placed(start + reading.start, start + reading.stop, *reading[2:])
                found.setdefault(reading.meaning, []).append(placed)
    return found


def _widened(reading: Placed, pairs: WordPairs, text: int) -> Iterator[Placed]:
    """A reading with the words beside it, which the other side may have written in one word with the number."""
    first, gaps = int(pairs.firsts[text]), pairs.gaps(text)
    start, stop, lead, tail = reading[:4]
    leads = [(start, lead)]
    while start and len(leads) <= _MAX_LEADING_WORDS and not is_punctuated(gaps[start]):
        start -= 1
        lead = pairs.vocabulary[pairs.numbers[first + start]] + lead
        leads.append((start, lead))
        yield Placed(start, stop, lead, tail, *reading[4:])
    if stop + 1 < len(gaps) and not is_punctuated(gaps[stop].lstrip("%٪")):
        tail += pairs.vocabulary[pairs.numbers[first + stop]]
        yield from (Placed(start, stop + 1, lead, tail, *reading[4:]) for start, lead in leads)


def _candidates(pairs: WordPairs, lexicon: Lexicon, cut: Cutter) -> list[Candidate]:
    """The pairs that have numbers on both sides, unless these are the same words in the same order.

    A run is as many known words as stand together, and holds a number. Ordinals count only in a pair with digits.
    """
    numerals, glued = _numerals(pairs), np.zeros(len(pairs.vocabulary), bool)
    glued[cut.glued(pairs.vocabulary)] = True
    known = numerals | glued | lexicon.known_among(pairs.vocabulary)
    opens, counts = _among(pairs, known, lexicon.opens), _among(pairs, known, lexicon.counts)
    context = _among(pairs, known, lexicon.context.__contains__)

    # From here on, arrays have an entry for each known word of the batch.
    positions = pairs.positions(known)
    texts, numbers = pairs.text_of[positions], pairs.numbers[positions]
    has_digits = np.logical_or(*pairs.texts_with(positions[numerals[numbers]]).reshape(2, -1))
    is_number = (numerals | glued | counts)[numbers] | (opens[numbers] & np.tile(has_digits, 2)[texts])
    is_first = (np.diff(positions, prepend=-1) != 1) | (np.diff(texts, prepend=-1) != 0)
    runs = is_first.cumsum() - 1
    held = np.bincount(runs[is_number], minlength=is_first.sum())[runs]
    tells = (held > 1) | ((held == 1) & ~context[numbers])
    told = replace(pairs, numbers=numbers[tells], counts=np.bincount(texts[tells], minlength=len(pairs.counts)))
    wanted = sides_differ(told) & told.counts.reshape(2, -1).all(axis=0)

    firsts = is_first.nonzero()[0]
    chosen = (held[firsts] > 0) & np.tile(wanted, 2)[texts[firsts]]
    sizes, firsts = np.diff(firsts, append=len(positions))[chosen], firsts[chosen]
    starts, texts = positions[firsts], texts[firsts]
    words = list(map(pairs.vocabulary.__getitem__, pairs.numbers[ranges(starts, sizes)].tolist()))
    sides, rows = np.divmod(texts, max(len(pairs), 1))
    columns = rows, sides, has_digits[rows], starts - pairs.firsts[texts], sizes.cumsum(), sizes
    found: dict[int, Candidate] = {}
    for row, side, with_digits, start, end, size in zip(*(column.tolist() for column in columns), strict=True):
        if row not in found:
            found[row] = Candidate(row, with_digits, ([], []))
        found[row].sides[side].append((start, tuple(words[end - size : end])))
    return list(found.values())


def _among(pairs: WordPairs, known: Flags, test: Callable[[str], bool]) -> Flags:
    """Which words of the vocabulary pass a test that only known words can."""
    flags = known.copy()
    flags[known] = [test(pairs.vocabulary[at]) for at in known.nonzero()[0].tolist()]
    return flags


def _numerals(pairs: WordPairs) -> Flags:
    """Which words of the vocabulary hold a digit."""
    spellings = pairs.spellings
    is_digit = np.logical_or.reduce([spellings.values - np.uint32(ord(zero)) < 10 for zero in ZEROS])
    flags = np.zeros(len(spellings), bool)
    flags[spellings.starts.searchsorted(is_digit.nonzero()[0], side="right") - 1] = True
    return flags & (spellings.lengths <= MAX_WORD_LENGTH)
