"""Find the runs of words that differ only in spacing. No word list is needed: the letters must simply be the same.

Such a pair of runs starts with a long word on one side and, on the other, a shorter word whose letters go on to spell
the long one. A hash join finds those starts, and each is then followed until both sides end a word together.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from arabicwer.align.edges import Edges
from arabicwer.errors import MatchLimitError
from arabicwer.messages import Message
from arabicwer.sequences import Flags, Indices, ranges
from arabicwer.text.identity import KEY_BYTES, leading_bytes, slots
from arabicwer.text.words import Words

SPACING = "spacing"
"""The rule's name."""
MAX_STEPS, MAX_JOINS = 40_000_000, 3_000_000
"""The letters that may be compared in following the starts of one batch, and the joins that may be found."""

_STARTS_AT_A_TIME = 200_000
_STEPS_FOR_A_ROUND = 200
"""What a round of array operations is charged at least, however few runs are left in it."""
_PAIR_MULTIPLIER = np.uint64(0xD6E8FEB86659FD93)
"""Odd, and with well-mixed bits."""


def find_joins(words: Words, *, one_to_many: bool) -> Edges:
    """The shortest runs of a reference and of its hypothesis that spell the same. Two numbers are never joined.

    Args:
        words: The references, then the hypotheses.
        one_to_many: Whether one of the two runs must be a single word.

    Raises:
        MatchLimitError: If the search goes past `MAX_STEPS` or `MAX_JOINS`.
    """
    search = _Search(words)
    found, joins = [np.zeros((5, 0), np.int32)], 0
    for starts in search.starts():
        i, j, end_i, end_j = runs = search.follow(*starts)
        pair = search.text[i]
        runs -= np.tile(words.firsts[[pair, pair + search.pairs]], (2, 1))
        kept = (end_i - i == 1) | (end_j - j == 1) if one_to_many else slice(None)
        found.append(np.vstack((pair, runs))[:, kept].astype(np.int32))
        joins += found[-1].shape[1]
        _check(joins <= MAX_JOINS)
    return Edges.of(SPACING, *np.concatenate(found, axis=1))


class _Search:
    """The letters of a batch in one stream, with a space only between two numbers, and where its words lie."""

    def __init__(self, words: Words) -> None:
        spaces = words.between_digits()
        self.stream = words.characters(spaces).values
        self.lengths, self.pairs = words.lengths, len(words.counts) // 2
        self.ends = (words.lengths + spaces).cumsum() - spaces
        self.begins = self.ends - words.lengths
        self.text = np.arange(2 * self.pairs).repeat(words.counts)
        self.stops = words.firsts + words.counts
        self._steps = 0

    def starts(self) -> Iterator[tuple[Indices, Indices]]:
        """Reference words and hypothesis words at which a join may start, some at a time.

        A word's key is its text and its first eight letters. For each length, each shorter word makes a probe: the key
        that a word of that length in the other text would have, if it spelled the same as the stream does from there.
        """
        narrow = np.append(self.stream.astype(np.uint8), np.zeros(KEY_BYTES, np.uint8))
        ahead = leading_bytes(narrow, self.begins, np.full(len(self.begins), KEY_BYTES))
        salts = np.arange(2 * self.pairs, dtype=np.uint64) * _PAIR_MULTIPLIER
        keys = leading_bytes(narrow, self.begins, self.lengths) + salts.take(self.text)
        other = np.roll(salts, self.pairs).take(self.text)
        bits = len(keys).bit_length() + 4
        present = np.zeros(1 << bits, bool)
        own_slots = slots(keys, bits)
        present[own_slots] = True

        probing, probes = [], []
        for length in range(2, KEY_BYTES + 1):
            shorter = (self.lengths < length).nonzero()[0] if length < KEY_BYTES else np.arange(len(keys))
            tried = (ahead.take(shorter) & np.uint64(256**length - 1)) + other.take(shorter)
            likely = present.take(slots(tried, bits)).nonzero()[0]
            probing.append(shorter.take(likely))
            probes.append(tried.take(likely))
        short, tried = np.concatenate(probing), np.concatenate(probes)

        present[:] = False
        present[slots(tried, bits)] = True
        long = present.take(own_slots).nonzero()[0]
        long = long[keys[long].argsort()]
        low = keys[long].searchsorted(tried)
        matches = keys[long].searchsorted(tried, side="right") - low
        total = int(matches.sum(dtype=np.int64))
        self._spend(total)
        cuts = matches.cumsum(dtype=np.int64).searchsorted(np.arange(0, total, _STARTS_AT_A_TIME), side="right")
        for a, b in pairwise([*cuts.tolist(), len(matches)]):
            these, those = short[a:b].repeat(matches[a:b]), long[ranges(low[a:b], matches[a:b])]
            real = (self.lengths[these] < self.lengths[those]) & (
                abs(self.text[these] - self.text[those]) == self.pairs
            )
            yield np.minimum(these, those)[real], np.maximum(these, those)[real]

    def follow(self, i: Indices, j: Indices) -> Indices:
        """Four rows, i, j, end_i and end_j, for the runs from these words that come to a common end.

        Each round compares the letters that both runs now have, and gives the shorter run its next word.
        """
        found = [np.zeros((4, 0), np.intp)]
        last_i, last_j, compared = i, j, np.zeros(len(i), np.intp)
        while len(i):
            these, those = self.ends[last_i] - self.begins[i], self.ends[last_j] - self.begins[j]
            shared = np.minimum(these, those)
            alike = self._alike(self.begins[i] + compared, self.begins[j] + compared, shared - compared)
            found.append(np.array((i, j, last_i + 1, last_j + 1))[:, alike & (these == those)])
            last_i, last_j = last_i + (these < those), last_j + (those < these)
            going = alike & (these != those) & (last_i < self.stops[self.text[i]]) & (last_j < self.stops[self.text[j]])
            i, j, last_i, last_j, compared = (column[going] for column in (i, j, last_i, last_j, shared))
        return np.concatenate(found, axis=1)

    def _alike(self, these: Indices, those: Indices, lengths: Indices) -> Flags:
        """Whether the stream holds the same at each two places. No length is 0."""
        self._spend(max(int(lengths.sum(dtype=np.int64)), _STEPS_FOR_A_ROUND))
        places = ranges(these, lengths)
        same = self.stream.take(places) == self.stream.take(places + (those - these).repeat(lengths))
        return np.logical_and.reduceat(same, lengths.cumsum() - lengths)

    def _spend(self, steps: int) -> None:
        self._steps += steps
        _check(self._steps <= MAX_STEPS)


def _check(within_limit: bool) -> None:
    if not within_limit:
        raise MatchLimitError(
            Message("The words could be joined in too many ways to score with spacing tolerance."),
            remedy=Message("Split very long or very repetitive transcripts, or set spacing=strict."),
        )
