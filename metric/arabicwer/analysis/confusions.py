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
        self._references, self._hypotheses, self._times = commonest(rows.reference[wrong], rows.hypothesis[wrong])
        self._reference_counts = np.bincount(rows.reference[table.steps.among(COUNTED)], minlength=size)
        self._hypothesis_counts = np.bincount(rows.hypothesis, minlength=size)

    def top(self, number: int) -> list[Confusion]:
        """Errors of every kind."""
        return [Confusion(*mistake[:3]) for mistake in self._mistakes(np.arange(len(self._times))[:number])]

    def of_kind(self, step: str, number: int) -> list[Mistake]:
        """The substitutions, the deletions or the insertions, by the letter of their step."""
        kinds = {
            SUBSTITUTE: (self._references > 0) & (self._hypotheses > 0),
            DELETE: self._hypotheses == 0,
            INSERT: self._references == 0,
        }
        return self._mistakes(np.flatnonzero(kinds[step])[:number])

    def _mistakes(self, rows: Indices) -> list[Mistake]:
        references, hypotheses, texts = self._references[rows], self._hypotheses[rows], self._table.texts
        out_of = np.where(references, self._reference_counts[references], self._hypothesis_counts[hypotheses])
        return list(map(Mistake, texts(references), texts(hypotheses), self._times[rows].tolist(), out_of.tolist()))

    def by_word(self) -> "WordRates":
        """Every reference word, the most often missed first."""
        missed = np.bincount(self._references, self._times, len(self._reference_counts)).astype(np.intp)
        words = np.flatnonzero(self._reference_counts[1:]) + 1
        words = words[np.lexsort((-self._reference_counts[words], -missed[words]))]
        order = self._references.argsort(kind="stable")
        starts = self._references[order].searchsorted(words)
        stops = np.minimum(self._references[order].searchsorted(words, side="right"), starts + _OUTCOMES)
        columns = np.array((words, self._reference_counts[words], missed[words], starts, stops))
        return WordRates(self._table.vocabulary, columns, np.array((self._hypotheses[order], self._times[order])))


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
        became = tuple([(self._vocabulary[word], times) for word, times in outcomes])
        return WordRate(self._vocabulary[word], occurrences, missed, missed / occurrences, became)


def commonest(first: Indices, second: Indices) -> tuple[Indices, Indices, Indices]:
    """The distinct pairs of two columns, and how often each occurs: the commonest first, and then the earliest."""
    first, second, which = distinct_pairs(first, second)
    times, earliest = np.bincount(which), np.zeros(len(first), np.intp)
    earliest[which[::-1]] = np.arange(len(which))[::-1]
    order = np.lexsort((earliest, -times))
    return first[order], second[order], times[order]
