"""Align one pair at unit costs, with Myers' bit-parallel recurrence (1999) on Python integers.

A column of the edit matrix is two integers: a bit for each row where the distance rises, and for each where it falls.
Long pairs go in blocks of columns, each limited to the rows that a cheapest path can reach. When there are too many
to keep, only the state between blocks is kept, and a block is computed again when the walk back arrives at it.
"""

import numpy as np

from arabicwer.align.path import DELETE, HIT, INSERT, SUBSTITUTE

_BLOCK, _KEPT_CELLS = 512, 150_000_000
_Column = tuple[int, int, int]
"""The rows where a substitution is ruled out, where a deletion is cheapest, and where an insertion is."""


def align(reference: str, hypothesis: str, tie_break: str, distance: int) -> str:
    rows, skew = len(reference), len(reference) - len(hypothesis)
    above, below = (distance - skew) // 2 + 1, (distance + skew) // 2
    blocks = []
    top = bottom = rises = falls = 0
    for left in range(0, len(hypothesis), _BLOCK):
        next_top, next_bottom = max(0, left - above), min(rows, left + _BLOCK + below)
        rises = (rises | ((1 << next_bottom - bottom) - 1) << bottom - top) >> next_top - top
        falls >>= next_top - top
        top, bottom = next_top, next_bottom
        columns, *after = _advance(reference[top:bottom], hypothesis[left : left + _BLOCK], rises, falls)
        kept = (len(hypothesis) - left) * (bottom - top) < _KEPT_CELLS
        blocks.append((left, top, bottom, rises, falls, columns if kept else []))
        rises, falls = after

    path, i, j = [], rows, len(hypothesis)
    for left, top, bottom, rises, falls, kept_columns in reversed(blocks):
        columns = kept_columns or _advance(reference[top:bottom], hypothesis[left : left + _BLOCK], rises, falls)[0]
        while i and j > left:
            step = HIT if reference[i - 1] == hypothesis[j - 1] else _edit(columns[j - left - 1], i - top, tie_break)
            path.append(step)
            i -= step != INSERT
            j -= step != DELETE
    return DELETE * i + INSERT * j + "".join(reversed(path))


def _advance(reference: str, hypothesis: str, rises: int, falls: int) -> tuple[list[_Column], int, int]:
    everywhere = (1 << len(reference)) - 1
    matches = _match_masks(reference, hypothesis)
    columns = []
    for symbol in hypothesis:
        level = matches.get(symbol, 0) | falls
        level |= (level & rises) + rises ^ rises
        dearer = falls | (level | rises) ^ everywhere
        shifted = dearer << 1 | 1
        rises = (rises & level) << 1 | (level | shifted) ^ everywhere
        falls = shifted & level
        columns.append((level, rises, dearer))
    return columns, rises & everywhere, falls & everywhere


def _match_masks(reference: str, hypothesis: str) -> dict[str, int]:
    if len(reference) > _BLOCK:
        points = np.frombuffer(reference.encode("utf-32-le", "surrogatepass"), np.uint32)
        return {
            symbol: int.from_bytes(np.packbits(points == ord(symbol), bitorder="little").data, "little")
            for symbol in set(hypothesis)
        }
    masks = dict.fromkeys(reference, 0)
    for row, symbol in enumerate(reference):
        masks[symbol] |= 1 << row
    return masks


def _edit(column: _Column, row: int, tie_break: str) -> str:
    level, rises, dearer = column
    for step in tie_break[:-1]:
        if (~level if step == SUBSTITUTE else rises if step == DELETE else dearer) >> row - 1 & 1:
            return step
    return tie_break[-1]
