"""Which words went wrong, and into what."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from arabicwer.align.path import COUNTED, DELETE, INSERT, SUBSTITUTE
from arabicwer.scoring.word_table import ERRORS, WordTable
from arabicwer.sequences import Indices, distinct_pairs

_OUTCOMES = 3


class Confusion(NamedTuple):
    """Normalised words. A deletion has an empty hypothesis, and an insertion an empty reference."""

    reference: str
    hypothesis: str
    times: int


class Mistake(NamedTuple):
    """A confusion, out of how often its reference word was said or, for an insertion, its word was written."""

    reference: str
    hypothesis: str
    times: int
    out_of: int


class WordRate(NamedTuple):
    """A reference word, how often it was substituted or deleted, and the commonest things that it became."""

    word: str
    occurrences: int
    missed: int
    miss_rate: float
    became: tuple[tuple[str, int], ...]


class Confusions:
    """Each distinct error of a word table, the commonest first; equally common ones in the order they first occur."""

    def __init__(self, table: WordTable) -> None:
        rows, size = table.rows, len(table.vocabulary)
        wrong = table.steps.among(ERRORS)
        self._table = table
        self._said, self._heard, self._times = commonest(rows.reference[wrong], rows.hypothesis[wrong])
        self._spoken = np.bincount(rows.reference[table.steps.among(COUNTED)], minlength=size)
        self._written = np.bincount(rows.hypothesis, minlength=size)

    def top(self, number: int) -> list[Confusion]:
        """Errors of every kind."""
        return [Confusion(*mistake[:3]) for mistake in self._mistakes(np.arange(len(self._times))[:number])]

    def of_kind(self, step: str, number: int) -> list[Mistake]:
        """The substitutions, the deletions or the insertions, by the letter of their step."""
        kinds = {SUBSTITUTE: (self._said > 0) & (self._heard > 0), DELETE: self._heard == 0, INSERT: self._said == 0}
        return self._mistakes(np.flatnonzero(kinds[step])[:number])

    def _mistakes(self, rows: Indices) -> list[Mistake]:
        said, heard, texts = self._said[rows], self._heard[rows], self._table.texts
        out_of = np.where(said, self._spoken[said], self._written[heard])
        return list(map(Mistake, texts(said), texts(heard), self._times[rows].tolist(), out_of.tolist()))

    def by_word(self) -> "WordRates":
        """Every reference word, the most often missed first."""
        missed = np.bincount(self._said, self._times, len(self._spoken)).astype(np.intp)
        words = np.flatnonzero(self._spoken[1:]) + 1
        words = words[np.lexsort((-self._spoken[words], -missed[words]))]
        order = self._said.argsort(kind="stable")
        starts = self._said[order].searchsorted(words)
        stops = np.minimum(self._said[order].searchsorted(words, side="right"), starts + _OUTCOMES)
        columns = np.array((words, self._spoken[words], missed[words], starts, stops))
        return WordRates(self._table.vocabulary, columns, np.array((self._heard[order], self._times[order])))


@dataclass(frozen=True, eq=False)
class WordRates(Sequence[WordRate]):
    """A list of `WordRate`, held as columns since there is one for every word of the vocabulary."""

    _vocabulary: list[str]
    _columns: Indices
    """Each word, its occurrences, its misses, and the start and the stop of its outcomes."""
    _outcomes: Indices
    """What words became, and how often."""

    def __len__(self) -> int:
        return int(self._columns.shape[1])

    def __getitem__(self, rows: Any) -> Any:
        if isinstance(rows, slice):
            return list(map(self._row, *self._columns[:, rows].tolist()))
        return self._row(*self._columns[:, rows].tolist())

    def __iter__(self) -> Iterator[WordRate]:
        return iter(self[:])

    def __repr__(self) -> str:
        return f"<{len(self):,} words, starting with {self[:3]}>"

    def _row(self, word: int, occurrences: int, missed: int, start: int, stop: int) -> WordRate:
        outcomes = self._outcomes[:, start:stop].T.tolist() if missed else ()
        became = tuple([(self._vocabulary[heard], times) for heard, times in outcomes])
        return WordRate(self._vocabulary[word], occurrences, missed, missed / occurrences, became)


def commonest(first: Indices, second: Indices) -> tuple[Indices, Indices, Indices]:
    """The distinct pairs of two columns, and how often each occurs: the commonest first, and then the earliest."""
    first, second, which = distinct_pairs(first, second)
    times, earliest = np.bincount(which), np.zeros(len(first), np.intp)
    earliest[which[::-1]] = np.arange(len(which))[::-1]
    order = np.lexsort((earliest, -times))
    return first[order], second[order], times[order]
