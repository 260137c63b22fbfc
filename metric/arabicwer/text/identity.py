"""Give equal things equal numbers, exactly. A hash only proposes what to compare; a comparison decides.

An identity is a small number that two things share exactly when they are equal. Identities may skip numbers, and
`dense` closes the gaps.
"""

import numpy as np
from numpy.typing import NDArray

from arabicwer.sequences import Indices, Sequences, Symbols, first_of_each, numbered

Keys = NDArray[np.uint64]

KEY_BYTES = 8
PADDING = 32
"""The bytes of a span that are compared in arrays. An array of symbols must go on this far past its last span."""

_FIRST_BYTES: Keys = (np.tri(PADDING + 1, PADDING, -1, np.uint8) * 0xFF).astype(np.uint8).view("<u8")
"""Row `n` is a mask that keeps the first `n` bytes of PADDING."""
_FIRST_KEY_BYTES = _FIRST_BYTES[: KEY_BYTES + 1, 0].copy()
HASH_MULTIPLIERS = np.array([0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB, 0xD6E8FEB86659FD93], np.uint64)
"""Odd numbers with well-mixed bits. The first is 2**64 over the golden ratio."""
_MAX_SLOT_BITS = 18
_FEW_SPANS = 100


def leading_bytes(symbols: Symbols, starts: Indices, lengths: Indices) -> Keys:
    """Up to eight one-byte symbols from each start, as one number. No symbol of a word is zero, so length shows too."""
    windows: Keys = np.ndarray(len(symbols) - KEY_BYTES + 1, "<u8", symbols, strides=1)
    keys = windows[starts]
    keys &= _FIRST_KEY_BYTES.take(lengths, mode="clip")
    return keys


def slots(keys: Keys, bits: int) -> Indices:
    """Spread keys over a table of `2**bits` slots, by Fibonacci hashing: multiply, and keep the highest bits."""
    mixed = keys * HASH_MULTIPLIERS[0]
    mixed >>= np.uint64(64 - bits)
    return mixed.view(np.int64).astype(np.intp, copy=False)  # under Pyodide an index has 32 bits


def identify_keys(keys: Keys) -> Indices:
    """An identity for each key.

    Every key is written to its slot in a hash table, and a key that is still there afterwards has that slot as its
    identity. The few that another key displaced are sorted, and numbered from the end of the table.
    """
    bits = min(len(keys).bit_length() + 1, _MAX_SLOT_BITS)
    identities = slots(keys, bits)
    table = np.empty(1 << bits, np.uint64)
    table[identities] = keys
    displaced = (table.take(identities) != keys).nonzero()[0]
    if len(displaced):
        displaced = displaced[keys[displaced].argsort()]
        identities[displaced] = first_of_each(keys[displaced]).cumsum() + len(table)
    return identities


def identify_spans(spans: Sequences) -> Indices:
    """An identity for each span, whatever its length and the width of its symbols."""
    if len(spans) <= _FEW_SPANS:
        return _identify_as_bytes(spans)
    values, sizes = spans.values, spans.lengths * spans.values.itemsize
    windows = np.ndarray(len(values) - PADDING // values.itemsize + 1, f"V{PADDING}", values, strides=values.strides)
    heads = windows[spans.starts].view("<u8").reshape(len(spans), -1)
    heads &= _FIRST_BYTES.take(sizes, axis=0, mode="clip")
    identities = identify_keys(heads @ HASH_MULTIPLIERS)

    # Spans with one hash are compared with one example of them. What differs from it, or is too long, is left over.
    example = np.empty(identities.max() + 1, np.intp)
    example[identities] = np.arange(len(spans))
    examples = example.take(identities)
    left_over = (sizes > PADDING) | (sizes.take(examples) != sizes)
    left_over[(heads.take(examples, axis=0) != heads).ravel().nonzero()[0] // heads.shape[1]] = True
    rows = left_over.nonzero()[0]
    if len(rows):
        identities[rows] = _identify_as_bytes(spans[rows]) + len(example)
    return identities


def _identify_as_bytes(spans: Sequences) -> Indices:
    values, bounds = spans.values.data, zip(spans.starts.tolist(), (spans.starts + spans.lengths).tolist(), strict=True)
    return numbered(values[start:stop].tobytes() for start, stop in bounds)[0]


def dense(identities: Indices) -> tuple[Indices, Indices]:
    """Renumber identities from zero without gaps. Also return one place at which each new number occurs.

    >>> numbers, examples = dense(np.array([7, 2, 7]))
    >>> numbers.tolist(), numbers[examples].tolist()
    ([1, 0, 1], [0, 1])
    """
    used = np.zeros(identities.max(initial=0) + 1, bool)
    used[identities] = True
    kept = used.nonzero()[0]
    renumbered = np.empty(len(used), np.intp)
    renumbered[kept] = np.arange(len(kept))
    numbers = renumbered.take(identities)
    examples = np.empty(len(kept), np.intp)
    examples[numbers] = np.arange(len(numbers))
    return numbers, examples


def distinct_characters(points: Symbols) -> tuple[Indices, list[str]]:
    """A number for each code point, and the characters that those numbers index."""
    numbers, examples = dense(identify_keys(points.astype(np.uint64)))
    return numbers, list(map(chr, points[examples].tolist()))
