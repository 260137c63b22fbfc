"""Find the words that a fragment may stand for: those that begin, or end, with its letters."""

from bisect import bisect_left, bisect_right

import numpy as np

from arabicwer.errors import MatchLimitError
from arabicwer.messages import Message
from arabicwer.sequences import Indices, ranges

FRAGMENT = "fragment"
"""The rule's name."""
MAX_MATCHES = 4_000_000
"""Of fragments with words, in one batch."""


def completions(
    numbers: Indices, spellings: list[str], pair: Indices, fragments: Indices, words: Indices
) -> tuple[Indices, Indices]:
    """Match each fragment with the words of its pair that begin with it, by binary search in sorted order.

    Args:
        numbers: For each position, its index in `spellings`.
        spellings: The vocabulary. To match endings, spell it backwards.
        pair: The pair of each position.
        fragments: The positions of the fragments.
        words: The positions of the words that they may stand for.

    Returns:
        The positions of the fragment and of the word in each match.

    Raises:
        MatchLimitError: If there are more than `MAX_MATCHES`.

    >>> found = completions(np.arange(4), ["ab", "abc", "b", "abd"], np.zeros(4, int), np.array([0]), np.arange(1, 4))
    >>> [positions.tolist() for positions in found]
    [[0, 0], [1, 3]]
    """
    alphabetical = sorted(range(len(spellings)), key=spellings.__getitem__)
    in_order = list(map(spellings.__getitem__, alphabetical))
    ranks = np.empty(len(spellings), np.int64)
    ranks[alphabetical] = np.arange(len(spellings))

    def rank_after(stem: str) -> int:
        return bisect_right(in_order, stem, lo=bisect_left(in_order, stem), key=lambda word: word[: len(stem)])

    stems, which = np.unique(numbers[fragments], return_inverse=True)
    after = np.array([rank_after(spellings[stem]) for stem in stems.tolist()], np.int64)[which]
    floors = pair.astype(np.int64) * len(spellings)
    keys = floors[words] + ranks[numbers[words]]
    order = keys.argsort(kind="stable")
    low = keys[order].searchsorted(floors[fragments] + ranks[numbers[fragments]])
    matches = keys[order].searchsorted(floors[fragments] + after) - low
    if matches.sum(dtype=np.int64) > MAX_MATCHES:
        raise MatchLimitError(
            Message("Fragments match words in over {limit:,} ways, which is the limit.", limit=MAX_MATCHES),
            remedy=Message("Split very long or very repetitive transcripts."),
        )
    return fragments.repeat(matches), words[order[ranges(low, matches)]]
