"""Align one pair at equal costs, with Myers' bit-parallel recurrence (1999) on Python integers.

The edit matrix has a row for each unit of the reference and a column for each of the hypothesis. Going down a column,
the distance rises by one, falls by one or stays. So a column is two integers, `rises` and `falls`, with a bit for each
row, and a few operations on them give the next column.

A long pair goes in blocks of columns, each limited to the rows that a cheapest path can reach (Ukkonen, 1985). Where
there are too many cells to keep, a block keeps only its first state, and is computed again when the walk back arrives.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Postfix, Prefix

from arabicwer.align.path import DELETE, HIT, INSERT, SUBSTITUTE
from arabicwer.sequences import code_points

BLOCK_COLUMNS, MAX_KEPT_CELLS = 512, 150_000_000
_MIRROR = str.maketrans(DELETE + INSERT, INSERT + DELETE)

_Column = tuple[int, int, int]
"""The rows where a substitution is not cheapest, where a deletion is, and where an insertion is."""


class _Block(NamedTuple):
    """Some columns from `left`, in the rows from `top` to `bottom`. `rises` and `falls` are the column before them."""

    left: int
    top: int
    bottom: int
    rises: int
    falls: int
    kept: list[_Column]


def align(reference: str, hypothesis: str, tie_break: str, distance: int) -> str:
    """The path of a pair whose edit distance is known.

    >>> align("abcd", "axd", "IDS", 2)
    '=SD='
    """
    if len(hypothesis) > 2 * len(reference):  # a column costs far more than a row, so turn the matrix over
        return align(hypothesis, reference, tie_break.translate(_MIRROR), distance).translate(_MIRROR)
    if len(hypothesis) <= BLOCK_COLUMNS:
        columns = _columns(reference, hypothesis, (1 << len(reference)) - 1, 0)[0]
        return _walk(reference, hypothesis, tie_break, [(0, 0, columns)])
    return _walk(reference, hypothesis, tie_break, _blocks_backwards(reference, hypothesis, distance))


def substitutions(reference: str, hypothesis: str, tie_break: str, distance: int) -> int:
    """How many substitutions the path has. What the two start or end with holds none, so is not aligned."""
    start = Prefix.similarity(reference, hypothesis)
    reference, hypothesis = reference[start:], hypothesis[start:]
    end = -Postfix.similarity(reference, hypothesis) or None
    return align(reference[:end], hypothesis[:end], tie_break, distance).count(SUBSTITUTE)


def _blocks_backwards(reference: str, hypothesis: str, distance: int) -> Iterator[tuple[int, int, list[_Column]]]:
    """Each block's first column and row, and its columns, from the last block to the first."""
    surplus = len(reference) - len(hypothesis)
    above, below = (distance - surplus) // 2 + 1, (distance + surplus) // 2
    blocks = []
    top = bottom = rises = falls = 0
    for left in range(0, len(hypothesis), BLOCK_COLUMNS):
        # Move the window of rows down. A row that enters it is reached from the row above, so it rises.
        next_top, next_bottom = max(0, left - above), min(len(reference), left + BLOCK_COLUMNS + below)
        entering = ((1 << (next_bottom - bottom)) - 1) << (bottom - top)
        rises, falls = (rises | entering) >> (next_top - top), falls >> (next_top - top)
        top, bottom = next_top, next_bottom
        columns, *last = _columns(reference[top:bottom], hypothesis[left : left + BLOCK_COLUMNS], rises, falls)
        fits = (len(hypothesis) - left) * (bottom - top) < MAX_KEPT_CELLS
        blocks.append(_Block(left, top, bottom, rises, falls, columns if fits else []))
        rises, falls = last
    for left, top, bottom, rises, falls, kept in reversed(blocks):
        yield (
            left,
            top,
            kept or _columns(reference[top:bottom], hypothesis[left : left + BLOCK_COLUMNS], rises, falls)[0],
        )


def _columns(reference: str, hypothesis: str, rises: int, falls: int) -> tuple[list[_Column], int, int]:
    """Myers' recurrence, in Hyyrö's form (2001). Also return the last column's `rises` and `falls`."""
    every_row = (1 << len(reference)) - 1
    matches = _match_masks(reference, hypothesis)
    columns = []
    for unit in hypothesis:
        # A cell is level with the one diagonally before it after a match or a fall. The addition carries that down
        # each run of rises.
        level = matches.get(unit, 0) | falls
        level |= ((level & rises) + rises) ^ rises
        rises_across = falls | ((level | rises) ^ every_row)
        rises_above = (rises_across << 1) | 1
        falls_above = (rises & level) << 1
        rises = falls_above | ((level | rises_above) ^ every_row)
        falls = rises_above & level
        columns.append((level, rises, rises_across))
    return columns, rises & every_row, falls & every_row


def _match_masks(reference: str, hypothesis: str) -> dict[str, int]:
    """For each unit, a bit for each row of the reference that holds it."""
    if len(reference) > BLOCK_COLUMNS:
        points = code_points(reference)
        return {
            unit: int.from_bytes(np.packbits(points == ord(unit), bitorder="little").data, "little")
            for unit in set(hypothesis)
        }
    masks = dict.fromkeys(reference, 0)
    for row, unit in enumerate(reference):
        masks[unit] |= 1 << row
    return masks


def _walk(reference: str, hypothesis: str, tie_break: str, blocks: Iterable[tuple[int, int, list[_Column]]]) -> str:
    """Go back from the last cell. Take a hit if there is one, or else the first cheapest step in `tie_break`."""
    path, i, j = [], len(reference), len(hypothesis)
    for left, top, columns in blocks:
        while i and j > left:
            if reference[i - 1] == hypothesis[j - 1]:
                step = HIT
            else:
                level, deletable, insertable = columns[j - 1 - left]
                for step in tie_break:
                    rows = insertable if step == INSERT else deletable if step == DELETE else ~level
                    if step == tie_break[-1] or (rows >> (i - 1 - top)) & 1:
                        break
            path.append(step)
            i -= step != INSERT
            j -= step != DELETE
    return DELETE * i + INSERT * j + "".join(reversed(path))
