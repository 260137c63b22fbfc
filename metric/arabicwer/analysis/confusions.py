"""Which words went wrong, and into what."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

from arabicwer.align.path import COUNTED, DELETE, INSERT, SUBSTITUTE
from arabicwer.analysis.spellings import Spellings
from arabicwer.scoring.word_table import ERRORS, WordTable
from arabicwer.sequences import Indices, code_points, distinct_pairs

_OUTCOMES = 3


class Confusion(NamedTuple):
    """Words as they are most often written. A deletion has an empty hypothesis, and an insertion an empty reference."""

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
        self.spellings = Spellings(table, of_hypotheses=False), Spellings(table, of_hypotheses=True)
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
        references, hypotheses = self._references[rows], self._hypotheses[rows]
        out_of = np.where(references, self._reference_counts[references], self._hypothesis_counts[hypotheses])
        texts = self.spellings[0].of(references), self.spellings[1].of(hypotheses)
        return list(map(Mistake, *texts, self._times[rows].tolist(), out_of.tolist()))

    def by_word(self) -> "WordRates":
        """Every reference word, the most often missed first."""
        missed = np.bincount(self._references, self._times, len(self._reference_counts)).astype(np.intp)
        words = np.flatnonzero(self._reference_counts[1:]) + 1
        words = words[np.lexsort((-self._reference_counts[words], -missed[words]))]
        order = self._references.argsort(kind="stable")
        starts = self._references[order].searchsorted(words)
        stops = np.minimum(self._references[order].searchsorted(words, side="right"), starts + _OUTCOMES)
        columns = np.array((words, self._reference_counts[words], missed[words], starts, stops))
        return WordRates(self.spellings, columns, np.array((self._hypotheses[order], self._times[order])))

    def letters(self) -> list[Mistake]:
        """Which letter became which, in the substituted words of which at most half the letters differ."""
        swapped, texts = (self._references > 0) & (self._hypotheses > 0), self._table.texts
        changes: Counter[tuple[str, str]] = Counter()
        pairs = texts(self._references[swapped]), texts(self._hypotheses[swapped]), self._times[swapped].tolist()
        for reference, hypothesis, times in zip(*pairs, strict=True):
            longest = max(len(reference), len(hypothesis))
            if longest > 2 and 2 * Levenshtein.distance(reference, hypothesis) <= longest:
                for edit in Levenshtein.editops(reference, hypothesis):
                    if edit.tag == "replace" and (reference[edit.src_pos] + hypothesis[edit.dest_pos]).isalpha():
                        changes[reference[edit.src_pos], hypothesis[edit.dest_pos]] += times
        spoken = np.flatnonzero(self._reference_counts)
        words = texts(spoken)
        occurrences = np.bincount(
            code_points("".join(words)), self._reference_counts[spoken].repeat(list(map(len, words)))
        )
        return [Mistake(*letters, times, int(occurrences[ord(letters[0])])) for letters, times in changes.most_common()]


@dataclass(frozen=True, eq=False)
class WordRates(Sequence[WordRate]):
    """A list of `WordRate`, held as columns since there is one for every word of the vocabulary."""

    _spellings: tuple[Spellings, Spellings]
    _columns: Indices
    """Each word, its occurrences, its misses, and the start and the stop of its outcomes."""
    _outcomes: Indices
    """What words became, and how often."""

    def __len__(self) -> int:
        return int(self._columns.shape[1])

    def __getitem__(self, rows: Any) -> Any:
        return (
            self._rows(self._columns[:, rows]) if isinstance(rows, slice) else self._rows(self._columns[:, [rows]])[0]
        )

    def __iter__(self) -> Iterator[WordRate]:
        return iter(self[:])

    def __repr__(self) -> str:
        return f"<{len(self):,} words, starting with {self[:3]}>"

    def _rows(self, columns: Indices) -> list[WordRate]:
        spans = [range(start, stop) for start, stop in columns[3:].T.tolist()]
        outcomes, times = self._outcomes[:, [at for span in spans for at in span]]
        became = zip(self._spellings[1].of(outcomes), times.tolist(), strict=True)
        rows = zip(self._spellings[0].of(columns[0]), *columns[1:3].tolist(), spans, strict=True)
        return [
            WordRate(word, occurrences, missed, missed / occurrences, tuple(islice(became, len(span))))
            for word, occurrences, missed, span in rows
        ]


def commonest(first: Indices, second: Indices) -> tuple[Indices, Indices, Indices]:
    """The distinct pairs of two columns, and how often each occurs: the commonest first, and then the earliest."""
    first, second, which = distinct_pairs(first, second)
    times, earliest = np.bincount(which), np.zeros(len(first), np.intp)
    earliest[which[::-1]] = np.arange(len(which))[::-1]
    order = np.lexsort((earliest, -times))
    return first[order], second[order], times[order]
