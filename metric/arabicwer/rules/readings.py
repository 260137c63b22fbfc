"""Match runs of words that share a reading: a value, a sound, an entry of a table."""

from collections.abc import Hashable, Iterable
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from arabicwer.errors import MatchLimitError
from arabicwer.messages import Message
from arabicwer.rules.rule import Matches
from arabicwer.rules.word_pairs import WordPairs
from arabicwer.sequences import Indices, numbered, ranges

MAX_MATCHES = 4_000_000
"""Pairs of runs that one rule may offer in one batch."""


class Readings(NamedTuple):
    """The words from each start up to its stop can be read as its key, a number from 0. A run may have many."""

    starts: Indices
    stops: Indices
    keys: Indices

    @classmethod
    def of(cls, readings: Iterable[tuple[int, int, Hashable]]) -> "Readings":
        """From (start, stop, key), in the same order, with keys of any kind."""
        rows = list(readings)
        starts, stops = np.array([row[:2] for row in rows], np.intp).reshape(-1, 2).T
        return cls(starts, stops, numbered(map(itemgetter(2), rows))[0])

    @classmethod
    def of_words(cls, pairs: WordPairs, words: Indices, keys: Indices) -> "Readings":
        """Give a key to every occurrence of a word of the vocabulary. A word may be listed with several keys."""
        order = words.argsort(kind="stable")
        counts = np.bincount(words, minlength=len(pairs.vocabulary))
        positions = pairs.positions(counts > 0)
        found = pairs.numbers[positions]
        starts = positions.repeat(counts[found])
        return cls(starts, starts + 1, keys[order][ranges((counts.cumsum() - counts)[found], counts[found])])

    def shared(self, pairs: WordPairs) -> tuple[Indices, Indices]:
        """The indices of each reference reading and each reading of its hypothesis that have the same key.

        A short run is not matched with itself. This is a sort-merge join. It first groups the occurrences of a run in
        a text, so that a long recording does not pay for every pair of occurrences that would then be thrown away.
        """
        if not len(self.keys):
            return self.keys, self.keys
        side, row = np.divmod(pairs.text_of[self.starts], len(pairs))
        word = self._spellings(pairs)
        slot = (row.astype(np.int64) * (int(self.keys.max()) + 1) + self.keys) * 2 + side
        order = np.lexsort((word, slot))
        slot, word = slot[order], word[order]
        firsts = ((np.diff(slot, prepend=-1) != 0) | (np.diff(word, prepend=-1) != 0)).nonzero()[0]
        sizes, slot, word = np.diff(firsts, append=len(order)), slot[firsts], word[firsts]

        ref_runs = (slot % 2 == 0).nonzero()[0]
        low = slot.searchsorted(slot[ref_runs] + 1)
        partners = slot.searchsorted(slot[ref_runs] + 1, side="right") - low
        check_size(partners.sum(dtype=np.int64))
        ref_runs, hyp_runs = ref_runs.repeat(partners), ranges(low, partners)
        differ = (word[ref_runs] != word[hyp_runs]) | (word[ref_runs] < 0)
        ref_runs, hyp_runs = ref_runs[differ], hyp_runs[differ]

        check_size((sizes[ref_runs].astype(np.int64) * sizes[hyp_runs]).sum())
        in_ref, hyp_runs, order = (
            ranges(firsts[ref_runs], sizes[ref_runs]),
            hyp_runs.repeat(sizes[ref_runs]),
            order.astype(np.int32),
        )
        return order[in_ref].repeat(sizes[hyp_runs]), order[ranges(firsts[hyp_runs], sizes[hyp_runs])]

    def _spellings(self, pairs: WordPairs) -> Indices:
        """Each run's words as the digits of one number, or -1 for a run that is too long to fit."""
        base, sizes = len(pairs.vocabulary) + 1, self.stops - self.starts
        most = 63 // base.bit_length()
        spellings = pairs.numbers[self.starts].astype(np.int64) + 1
        for further in range(1, min(most, int(sizes.max()))):
            longer = (sizes > further).nonzero()[0]
            spellings[longer] = spellings[longer] * base + pairs.numbers[self.starts[longer] + further] + 1
        return np.where(sizes <= most, spellings, -1)

    def taking_part(self, in_ref: Indices, in_hyp: Indices) -> Indices:
        """Each of the indices that `shared` gave, once."""
        return np.bincount(np.concatenate((in_ref, in_hyp)), minlength=len(self.keys)).nonzero()[0]

    def between(self, rule: str, in_ref: Indices, in_hyp: Indices) -> Matches:
        """The matches for some of the indices that `shared` gave."""
        starts, stops = self.starts.astype(np.int32), self.stops.astype(np.int32)
        return Matches(rule, starts[in_ref], stops[in_ref], starts[in_hyp], stops[in_hyp])

    def matches(self, rule: str, pairs: WordPairs) -> Matches:
        """Match all runs that share a key."""
        return self.between(rule, *self.shared(pairs))


def check_size(matches: int | np.integer) -> None:
    """Refuse to list more than `MAX_MATCHES`."""
    if matches > MAX_MATCHES:
        raise MatchLimitError(
            Message(
                "The words could be matched in over {limit:,} ways, too many to score under this policy.",
                limit=MAX_MATCHES,
            ),
            remedy=Message(
                "Split very repetitive transcripts, or choose a policy without equivalences, such as lenient."
            ),
        )
