"""Exact identities for words. Hashes only propose which words to compare; they never decide."""

import numpy as np
from numpy.typing import NDArray

from arabicwer.sequences import Indices, Symbols

Keys = NDArray[np.uint64]

PADDING = 32
"""Bytes that may be read from the start of any word. Longer words are compared as Python bytes."""
_LOW_BYTES = np.array([(1 << 8 * size) - 1 for size in range(9)], np.uint64)
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


def leading_bytes(symbols: Symbols, starts: Indices, lengths: Indices) -> Keys:
    """Up to eight bytes from each start, as one number. No symbol in a word is zero, so length shows too."""
    windows: Keys = np.ndarray(len(symbols) - 7, "<u8", symbols, strides=symbols.strides)
    keys = windows[starts]
    keys &= _LOW_BYTES.take(lengths if symbols.itemsize == 1 else lengths * symbols.itemsize, mode="clip")
    return keys


def slots(keys: Keys, bits: int) -> Indices:
    """Spread keys over a table of `2**bits` places."""
    mixed = keys * _GOLDEN
    mixed >>= np.uint64(64 - bits)
    return mixed.view(np.int64).astype(np.intp, copy=False)  # under Pyodide an index has 32 bits


def identify(symbols: Symbols, starts: Indices, lengths: Indices, keys: Keys) -> NDArray[np.uint32]:
    """Number the words so that equal words, and only they, share a number."""
    step = 8 // symbols.itemsize
    ids = _representatives(keys)
    words, offset = (lengths > step).nonzero()[0], step
    taken = len(keys)
    while len(words):
        # Words that go on are numbered afresh: by what they held so far, and by what comes next.
        begin, left = starts[words] + offset, lengths[words] - offset
        if offset * symbols.itemsize >= PADDING or len(words) < 32:
            seen: dict[tuple[int, bytes], int] = {}
            tails = zip(ids[words].tolist(), begin.tolist(), (begin + left).tolist(), strict=True)
            ids[words] = [seen.setdefault((head, symbols[a:b].tobytes()), taken + len(seen)) for head, a, b in tails]
            break
        ids[words] = _representatives(leading_bytes(symbols, begin, left), ids[words]) + taken
        taken += len(words)
        words, offset = words[left > step], offset + step
    return ids


def _representatives(keys: Keys, heads: NDArray[np.uint32] | None = None) -> NDArray[np.uint32]:
    """For each key (with its head, if any), the index of one chosen occurrence of it."""
    mixed = keys if heads is None else keys + heads * _GOLDEN
    bits = len(keys).bit_length() + 1
    table = np.empty(1 << bits, np.uint32)
    places = slots(mixed, bits)
    table[places] = np.arange(len(keys), dtype=np.uint32)
    chosen = table.take(places)
    wrong = keys.take(chosen) != keys
    if heads is not None:
        wrong |= heads.take(chosen) != heads
    # Every occurrence of a key that lost its place is left over, and the leftovers are few enough to sort.
    left = wrong.nonzero()[0]
    if len(left):
        columns = [keys[left]] if heads is None else [keys[left], heads[left]]
        order = np.lexsort(columns) if len(columns) > 1 else columns[0].argsort()
        fresh = np.zeros(len(left), bool)
        for column in columns:
            ordered = column[order]
            fresh[1:] |= ordered[1:] != ordered[:-1]
        left = left[order]
        chosen[left] = left[np.maximum.accumulate(fresh * np.arange(len(left)))]
    return chosen
