"""Find the runs of words that differ only in spacing. No word list is needed: the letters must simply be the same.

Such a pair of runs starts with a short word on one side that, with the letter after it, begins a longer word on the
other. Sorting finds those starts; each is then followed until both sides end a word together.
"""

import numpy as np

from arabicwer import limits
from arabicwer.align.edges import Edges
from arabicwer.errors import LimitError
from arabicwer.sequences import Indices, as_string, ranges
from arabicwer.text.identity import leading_bytes
from arabicwer.text.words import Words

_SORTED_LETTERS = 6


def find_joins(words: Words, *, one_to_many: bool) -> Edges:
    """Two numbers are never joined: 3 5 is not 35."""
    spaces = words.between_digits()
    stream = words.characters(spaces).values
    offsets = np.concatenate(([0], (words.lengths + spaces).cumsum()))
    pairs = len(words.firsts) // 2
    row, first, second = _possible_starts(words, np.append(stream.astype(np.uint8), np.zeros(8, np.uint8)), offsets)

    letters, found, budget = as_string(stream), [], limits.SPACING_STEPS
    begin, end = offsets.data, (offsets[:-1] + words.lengths).data
    stops = (words.firsts + words.counts).tolist()
    for pair, i, j in zip(row.tolist(), first.tolist(), second.tolist(), strict=True):
        a, b, checked = i, j, 0
        while a < stops[pair] and b < stops[pair + pairs]:
            these, those = end[a] - begin[i], end[b] - begin[j]
            shared = min(these, those)
            if letters[begin[i] + checked : begin[i] + shared] != letters[begin[j] + checked : begin[j] + shared]:
                break
            if these == those:
                if a == i or b == j or not one_to_many:
                    found.append((pair, i, j, a + 1, b + 1))
                break
            a, b, checked = a + (these < those), b + (those < these), shared
            _check(budget := budget - 1)
    owner, *places = np.array(found, np.intp).reshape(-1, 5).T
    ours, theirs = words.firsts[owner], words.firsts[owner + pairs]
    return Edges.of("spacing", owner, places[0] - ours, places[1] - theirs, places[2] - ours, places[3] - theirs)


def _possible_starts(words: Words, stream: np.ndarray, offsets: Indices) -> tuple[Indices, Indices, Indices]:
    """Return pairs, reference words and hypothesis words at which a join may start."""
    pairs = len(words.firsts) // 2
    text = np.arange(2 * pairs).repeat(words.counts)
    starts, lengths = offsets[:-1], words.lengths

    def sort_keys(owner: Indices, letters: Indices) -> np.ndarray:
        spelling = leading_bytes(stream, starts, np.minimum(letters, _SORTED_LETTERS)).byteswap()
        return spelling >> 16 | owner.astype(np.uint64) << 48

    keys = sort_keys(text, lengths)
    order = keys.argsort()
    keys = keys[order]
    lowest = sort_keys((text + pairs) % (2 * pairs), lengths + 1)[order]
    free_bits = 8 * np.maximum(_SORTED_LETTERS - 1 - lengths[order], 0).astype(np.uint64)
    highest = lowest | (np.uint64(1) << free_bits) - 1
    low = keys.searchsorted(lowest)
    matches = keys.searchsorted(highest, side="right") - low
    _check(limits.SPACING_STEPS - matches.sum())
    short, long = order.repeat(matches), order[ranges(low, matches)]
    size = lengths[long]
    agree = leading_bytes(stream, starts[short], size) == leading_bytes(stream, starts[long], size)
    agree &= size > lengths[short]
    ours, theirs = np.minimum(short, long)[agree], np.maximum(short, long)[agree]
    return text[ours], ours, theirs


def _check(budget: int) -> None:
    if budget < 0:
        raise LimitError(
            f"the words could be joined in over {limits.SPACING_STEPS:,} ways, too many to score with spacing "
            "tolerance: split very long or very repetitive transcripts, or set spacing=strict"
        )
