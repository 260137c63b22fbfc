"""Choose the stretches of a batch that the rules compare.

A rule matches each run of a reference with each run of its hypothesis, which in a recording of hours would be millions
of matches between words that were said far apart. So a long pair is aligned without the rules first, and cut along that
alignment into overlapping windows. These sizes can change a score, so they never change.
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from arabicwer.align.path import DELETE, HIT, INSERT, Rules
from arabicwer.align.plain import PlainAligner
from arabicwer.rules.word_pairs import WordPairs
from arabicwer.sequences import Flags, Indices, Sequences, ranges

WINDOW_STEPS = 2000
"""The steps of the alignment in one window. A pair with no more words than this on either side is never cut."""
OVERLAP_STEPS = 500
EXTRA_WORDS = 100
"""Added at both ends of each side, which in a long omission would have hardly any words of its own."""
MARGIN_WORDS = 50
"""Beside a cut, a rule may miss the context that it reads. Matches there are left to the neighbouring window."""
_RUN_OF_HITS = re.compile(HIT * 3 + "+")
_WINDOWS_AT_ONCE = 8
"""This bounds the memory that the rules take, and changes no score."""


class Windows(NamedTuple):
    """Stretches of pairs. `offsets` and `counts` are in words, and have the references and then the hypotheses."""

    rows: Indices
    offsets: Indices
    counts: Indices

    def texts(self, pairs: WordPairs) -> Indices:
        """The text of the batch that each side of each window is part of."""
        return np.concatenate((self.rows, self.rows + len(pairs)))

    def clear_of_cuts(self, pairs: WordPairs) -> tuple[Indices, Indices]:
        """The start and stop, within each side of each window, of the words that keep `MARGIN_WORDS` from a cut."""
        is_cut_before, is_cut_after = self.offsets > 0, self.offsets + self.counts < pairs.counts[self.texts(pairs)]
        return MARGIN_WORDS * is_cut_before, self.counts - MARGIN_WORDS * is_cut_after


def windows_of(pairs: WordPairs, identities: Callable[[], Sequences]) -> Iterator[Windows]:
    """The pairs whose sides differ: the short ones together, then a few windows of a long one at a time.

    `identities` gives the words to align, and is called only if some pair is long.
    """
    differs, counts = sides_differ(pairs), pairs.counts.reshape(2, -1)
    long = differs & (counts.max(axis=0, initial=0) > WINDOW_STEPS)
    if not long.any() and 4 * differs.sum() > 3 * len(pairs):  # to leave so few out would cost more than it saves
        differs[:] = True
    rows = (differs & ~long).nonzero()[0]
    if len(rows):
        yield Windows(rows, np.zeros(2 * len(rows), np.intp), counts[:, rows].ravel())
    if long.any():
        paths = PlainAligner(identities()[np.tile(long, 2).nonzero()[0]], Rules()).paths()
        for row, path in zip(long.nonzero()[0].tolist(), paths, strict=True):
            yield from _cut(pairs, row, path)


def sides_differ(pairs: WordPairs) -> Flags:
    """For each pair, whether its two sides have other words."""
    (ref_counts, hyp_counts), firsts = pairs.counts.reshape(2, -1), pairs.firsts.reshape(2, -1)
    differs: Flags = ref_counts != hyp_counts
    alike = (~differs).nonzero()[0]
    ref, hyp = (pairs.numbers[ranges(side[alike], ref_counts[alike])] for side in firsts)
    differs[alike.repeat(ref_counts[alike])[ref != hyp]] = True
    return differs


def _anchors(pairs: WordPairs, row: int, path: str, ref_before: Indices) -> Indices:
    """The steps that are seldom chance: the path's ends, runs of hits, and hits on a word that each side has once."""
    ref, hyp = (pairs.numbers[pairs.firsts[text] :][: pairs.counts[text]] for text in (row, row + len(pairs)))
    once = np.logical_and(*(np.bincount(side, minlength=len(pairs.vocabulary)) == 1 for side in (ref, hyp)))
    hits = (np.frombuffer(path.encode(), np.uint8) == ord(HIT)).nonzero()[0]
    runs = [end for run in _RUN_OF_HITS.finditer(path) for end in run.span()]
    return np.sort(np.concatenate(([0, len(path), *runs], hits[once[ref[ref_before[hits]]]])))


def _cut(pairs: WordPairs, row: int, path: str) -> Iterator[Windows]:
    steps = np.frombuffer(path.encode(), np.uint8)
    taken = np.zeros((2, len(path) + 1), np.int64)  # the words of each side before each step
    np.cumsum([steps != ord(INSERT), steps != ord(DELETE)], axis=1, out=taken[:, 1:])
    anchors = _anchors(pairs, row, path, taken[0])

    def words_before(places: Indices) -> Indices:
        """Where little matches, the order of the edits is arbitrary. So between anchors both sides advance evenly."""
        following = anchors.searchsorted(places).clip(min=1)
        left, right = anchors[following - 1], anchors[following]
        advance: Indices = (taken[:, right] - taken[:, left]) * (places - left) // np.maximum(right - left, 1)
        return (taken[:, left] + advance).astype(np.intp)

    every_start = np.arange(0, len(path) - OVERLAP_STEPS, WINDOW_STEPS - OVERLAP_STEPS)
    for first in range(0, len(every_start), _WINDOWS_AT_ONCE):
        starts = every_start[first : first + _WINDOWS_AT_ONCE]
        offsets = np.maximum(words_before(starts) - EXTRA_WORDS, 0)
        ends = np.minimum(words_before(np.minimum(starts + WINDOW_STEPS, len(path))) + EXTRA_WORDS, taken[:, -1:])
        yield Windows(np.full(len(starts), row), offsets.ravel(), (ends - offsets).astype(np.intp).ravel())
