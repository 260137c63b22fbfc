"""The rule that makes two runs of words equal when they share a reading as a number."""

from collections.abc import Hashable, Iterator
from functools import lru_cache
from typing import ClassVar

import numpy as np

from arabicwer.equivalences.gaps import is_punctuated
from arabicwer.equivalences.numbers.lexicon import Lexicon
from arabicwer.equivalences.numbers.meanings import KINDS
from arabicwer.equivalences.numbers.pieces import LONGEST_WORD, Cutter
from arabicwer.equivalences.numbers.reading import Placed, read
from arabicwer.equivalences.pairs import Flags, Pairs
from arabicwer.equivalences.readings import Readings
from arabicwer.equivalences.rule import Definition, Matches, Rule

_DIGIT_ZEROS = tuple(map(ord, "0٠۰"))
_LONGEST_REMEMBERED_RUN = 12
_REMEMBERED_RUNS = 1 << 14
_MOST_LEADING_WORDS = 2
"""Clitics that are written apart, as in و الـ 21."""

Run = tuple[int, int]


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
        self.lexicon = Lexicon(definition.tables, definition.normalize)
        self.cut = Cutter(self.lexicon, glued_words=definition.options["glued_words"])
        self._remembered = lru_cache(_REMEMBERED_RUNS)(self._read)

    def matches(self, pairs: Pairs) -> Iterator[Matches]:
        rows: list[tuple[int, int, Hashable]] = []
        ranks: list[int] = []
        spellings: dict[tuple[str, ...], int] = {}
        spelled: list[int] = []
        for row, sides in self._runs(pairs).items():
            for side, reading, key in self._shared(pairs, (row, row + len(pairs)), sides):
                first = int(pairs.firsts[row + side * len(pairs)])
                start, stop = first + reading.start, first + reading.stop
                rows.append((start, stop, key))
                ranks.append(KINDS.index(reading.kind))
                spelled.append(spellings.setdefault(tuple(pairs.run(start, stop)), len(spellings)))
        readings = Readings.of(rows)
        ours, theirs = readings.shared(pairs)
        differ = np.take(spelled, ours) != np.take(spelled, theirs)
        ours, theirs = ours[differ], theirs[differ]
        named = np.maximum(np.take(ranks, ours), np.take(ranks, theirs))
        for rank in np.unique(named).tolist():
            yield readings.between(KINDS[rank] if rank else self.name, ours[named == rank], theirs[named == rank])

    def _runs(self, pairs: Pairs) -> dict[int, tuple[list[Run], list[Run]]]:
        """For each pair with a number on both sides, the runs of known words that hold one, within each text."""
        opens = self._opens(pairs)
        positions = pairs.positions(opens)
        both = pairs.texts_with(positions).reshape(2, -1).all(axis=0)
        positions = positions[both[pairs.text_of[positions] % max(len(pairs), 1)]]
        if not len(positions):
            return {}
        known = (opens | pairs.among(self.lexicon.known))[pairs.numbers]
        continues = np.append(False, known[1:] & known[:-1] & (pairs.text_of[1:] == pairs.text_of[:-1]))
        breaks = np.append((~continues).nonzero()[0], len(known))
        held = np.unique(breaks.searchsorted(positions, side="right"))
        texts = pairs.text_of[breaks[held - 1]]
        starts, stops = breaks[held - 1] - pairs.firsts[texts], breaks[held] - pairs.firsts[texts]
        runs: dict[int, tuple[list[Run], list[Run]]] = {}
        for text, start, stop in zip(texts.tolist(), starts.tolist(), stops.tolist(), strict=True):
            side, row = divmod(text, len(pairs))
            runs.setdefault(row, ([], []))[side].append((start, stop))
        return runs

    def _opens(self, pairs: Pairs) -> Flags:
        """Which words of the vocabulary hold a number."""
        opens, spellings = pairs.among(self.lexicon.openers), pairs.spellings
        is_digit = np.logical_or.reduce([spellings.values - np.uint32(zero) < 10 for zero in _DIGIT_ZEROS])
        opens[spellings.starts.searchsorted(is_digit.nonzero()[0], side="right") - 1] = True
        if self.cut.numbers:
            opens |= pairs.flags(lambda word: bool(self.cut.unglued(word)))
        opens[spellings.lengths > LONGEST_WORD] = False
        return opens

    def _shared(
        self, pairs: Pairs, texts: tuple[int, int], sides: tuple[list[Run], list[Run]]
    ) -> Iterator[tuple[int, Placed, Hashable]]:
        """The readings of one pair whose meaning is on both sides, each with its side and a key to match it by."""
        words, gaps = [pairs.words(text) for text in texts], [pairs.gaps(text) for text in texts]
        readings = [self._readings(*side) for side in zip(words, gaps, sides, strict=True)]
        wanted = [{(reading.lead, reading.meaning, reading.tail) for reading in side} for side in readings]
        meanings = [{meaning for _, meaning, _ in side} for side in wanted]
        for side, other in ((0, 1), (1, 0)):
            for narrow in readings[side]:
                for reading in _widened(narrow, words[side], gaps[side]) if narrow.meaning in meanings[other] else ():
                    key = reading.lead, reading.meaning, reading.tail
                    if reading is narrow or key in wanted[other]:
                        # The flag in the key says whether the reference's reading is sure; if not, this one must be.
                        flags = [reading.sure] if side == 0 else [True, False][: 1 + reading.sure]
                        yield from ((side, reading, (key, flag)) for flag in flags)

    def _readings(self, words: list[str], gaps: list[str], runs: list[Run]) -> list[Placed]:
        found: list[Placed] = []
        for start, stop in runs:
            reader = self._remembered if stop - start <= _LONGEST_REMEMBERED_RUN else self._read
            for reading in reader(tuple(words[start:stop]), tuple(gaps[start : stop + 1])):
                found.append(Placed(start + reading.start, start + reading.stop, *reading[2:]))
        return found

    def _read(self, words: tuple[str, ...], gaps: tuple[str, ...]) -> list[Placed]:
        return read(words, gaps, self.lexicon, self.cut, self.on)


def _widened(reading: Placed, words: list[str], gaps: list[str]) -> Iterator[Placed]:
    """A reading, and the same with the words beside it, which the other side may have written as part of the number."""
    start, stop, lead, tail = reading[:4]
    leads = [(start, lead)]
    while start and len(leads) <= _MOST_LEADING_WORDS and not is_punctuated(gaps[start]):
        start, lead = start - 1, words[start - 1] + lead
        leads.append((start, lead))
    yield reading
    yield from (reading._replace(start=start, lead=lead) for start, lead in leads[1:])
    if stop < len(words) and not is_punctuated(gaps[stop]):
        yield from (Placed(start, stop + 1, lead, tail + words[stop], *reading[4:]) for start, lead in leads)
