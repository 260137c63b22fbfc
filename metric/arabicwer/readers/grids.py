"""Rows of cells as people lay them out: perhaps a title, perhaps a header, then the utterances."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from arabicwer.errors import InputError
from arabicwer.readers import columns, tables
from arabicwer.readers.ids import ARABIC, DIGITS, Likeness, likeness, trimmed
from arabicwer.readers.messages import counted, quote_some
from arabicwer.readers.options import COLUMN_FLAGS, Request, ignores_ids, named_columns
from arabicwer.readers.transcript import Transcript

HEADER_ROWS = 20
"""How many rows that are not blank are searched for the header."""
Rows = tuple[list[int], list[list[Any]]]
"""The places of some rows, and the rows."""

_HEADER_WORDS = set(
    map(
        columns.key, ["model", "system", "human", "manual", "original", "correct", "whisper", "column", "col", "result"]
    )
) | set(map(columns.key, ["النموذج", "النظام", "الصحيح", "الأصلي", "الآلي", "اليدوي", "البشري", "العمود", "النتيجة"]))


@dataclass
class Grid:
    name: str
    unit: str
    blocks: Iterator[Rows]
    is_sparse: bool = False
    """Whether the format leaves out the empty cells at the end of a row."""
    notes: list[str] = field(default_factory=list)


def read(grid: Grid, request: Request) -> Transcript:
    places: list[int] = []
    rows: list[list[Any]] = []
    top: dict[int, list[str]] = {}  # the first rows that are not blank, by position
    for more_places, more_rows in grid.blocks:
        for n, row in enumerate(more_rows, len(rows)):
            if len(top) < tables.SAMPLE_ROWS and not _is_blank(row):
                top[n] = trimmed([tables.as_text(cell) or "" for cell in row])
        places += more_places
        rows += more_rows
        if len(top) >= HEADER_ROWS:
            break
    if not top:
        raise InputError(f"{grid.name}: is empty.")

    at = _find_header(grid, top, places, request)
    body = [row for n, row in top.items() if at is None or n > at]
    if at is not None:
        width = max(map(len, top.values())) if grid.is_sparse else len(top[at])
        header = _padded(top[at], width)
    else:
        widths = Counter(map(len, body))
        width = max(widths, key=None if grid.is_sparse else lambda width: (widths[width], width))
        width = max(width, 2) if 2 in widths and len(request.sides) == 1 else width
        header = [str(n + 1) for n in range(width)]
    sample = list(zip(*(_padded(row, width) for row in body), strict=True)) or [()] * width
    choice = None if at is not None else _by_position(grid, header, sample, request)
    if choice and len(request.sides) == 1 and width > 1 + (choice.id is not None):
        grid.notes.append(
            f"{grid.name} has no header: column {choice.texts[0] + 1} was read as the {request.sides[0]}."
        )
    lone_ids = width == 2 and len(request.sides) == 1 and (choice.id == 0 if choice else columns.is_id(header[0]))
    start = 0 if at is None else at + 1

    def fetch(wanted: list[int]) -> Iterator[tables.Cells]:
        names = None if at is None or width == 1 else rows[at]
        for block in chain([(places[start:], rows[start:])], grid.blocks):
            kept_places, kept = _regular(grid, block, width, names, wanted[0], pad=grid.is_sparse or lone_ids)
            yield kept_places, [[row[n] for row in kept] for n in wanted]

    return tables.read(tables.Table(grid.name, grid.unit, header, sample, fetch, grid.notes), request, choice)


def _is_blank(row: Sequence[object]) -> bool:
    return all(cell is None or (isinstance(cell, str) and not cell.strip()) for cell in row)


def _padded(row: list[Any], width: int) -> list[Any]:
    return row[:width] + [""] * (width - len(row))


def _regular(grid: Grid, block: Rows, width: int, header: list[Any] | None, key: int, *, pad: bool) -> Rows:
    """Drop blank rows and repeats of the header, and refuse a row whose cells cannot be told apart."""
    if not grid.is_sparse and set(map(len, block[1])) == {width}:
        keys = [row[key].strip() for row in block[1]]
        if all(keys) and (header is None or {header[key].strip(), f"\ufeff{header[key]}"}.isdisjoint(keys)):
            return block
    places, rows = [], []
    for place, row in zip(*block, strict=True):
        # In a single column, a blank row is an empty utterance.
        if width > 1 and (_is_blank(row) or row == header or (header and row == [f"\ufeff{header[0]}", *header[1:]])):
            continue
        if (len(row) < width and row and not pad) or not _is_blank(row[width:]):
            fix = "An empty cell still needs its separator, and a line break in a cell needs quotes."
            raise InputError(
                f"{grid.name}, {grid.unit} {place}: has {counted(len(row), 'cell')} where the table has {width}: "
                f"{quote_some(row, 5)}. "
                + (fix if len(row) < width else "Quote any cell that holds the separator, or remove the extra cell.")
            )
        places.append(place)
        rows.append(_padded(row, width))
    return places, rows


def _find_header(grid: Grid, top: dict[int, list[str]], places: list[int], request: Request) -> int | None:
    """The position of the first row that is made of column names. Only narrower rows may stand above it."""
    rows = list(top.items())[:HEADER_ROWS]
    filled = [sum(map(bool, row)) for _, row in rows]
    named = [name for side in request.sides for name in named_columns(request.options, side)]
    numbered = bool(named) and all(name.isdecimal() and name not in rows[0][1][1:] for name in named)
    for rank, (n, row) in enumerate(rows):
        known, widest_above = columns.count_known(row, request), max(filled[:rank], default=0)
        is_widest = filled[rank] >= max(Counter(filled[rank + 1 :]).most_common(1) or [(0, 0)])[0]
        could_be_speech = len({columns.key(cell) for cell in row if cell}) < filled[rank] or any(
            cell.count(" ") > 3 for cell in row
        )
        if known >= 2 or (known and is_widest and widest_above < filled[rank] and not (numbered or could_be_speech)):
            if widest_above >= filled[rank] and rank:
                raise InputError(
                    f"{grid.name}, {grid.unit} {places[n]}: looks like the header, but rows as wide as it stand above "
                    "it. Make the header the first row."
                )
            if rank:
                grid.notes.append(f"{grid.name}: left out {counted(rank, grid.unit)} above the header.")
            return n
    if named and not numbered:  # so that the message lists the columns
        return rows[filled.index(max(filled))][0]
    return None


def _by_position(grid: Grid, header: list[str], sample: Sequence[Sequence[str]], request: Request) -> columns.Choice:
    """The columns of a table with no header: `[id,] reference, hypothesis`, or for one side `[id,] text`."""
    options, sides = request.options, request.sides
    if all(named_columns(options, side) for side in sides):
        return columns.choose(header, sample, request, grid.name)
    flags = " and ".join(COLUMN_FLAGS[side] for side in sides)
    first_row = [column[0] for column in sample]
    used = [n for n, column in enumerate(sample) if any(column)]
    if len(used) < len(sides) or (len(used) == 2 == len(sides) and likeness(sample[used[0]]) is Likeness.IDS):
        used = list(range(len(sample)))  # a blank column is one of the texts

    def refuse(cause: str, fix: str = f"Add a header, or give {flags}, by name or by number.") -> InputError:
        return InputError(f"{grid.name}: {cause}. Its first row is {quote_some(first_row, 6)}. {fix}")

    if len(used) < len(sides):
        raise refuse(
            "has one column, not two", "Separate the columns with tabs, or give two files with --ref and --hyp."
        )
    if _starts_with_title([sample[n] for n in used]):
        raise refuse("seems to have a title but no header", "Remove the title, or add a header below it.")
    if _starts_with_names([sample[n] for n in used]):
        raise refuse(
            "seems to start with a header, but not with the usual names", f"Give {flags}, by name or by number."
        )
    choice = columns.Choice([], id=columns.find(header, options.get("id_column"), grid.name))
    choice.group = columns.find(header, options.get("group_by"), grid.name)
    used = [n for n in used if n not in (choice.id, choice.group)]
    if choice.id is None and len(used) in (3, len(sides) + 1) and _could_be_ids(sample[used[0]]):
        first = used.pop(0)
        choice.id = None if ignores_ids(options) else first
    if len(used) not in (2, len(sides)) or any(named_columns(options, side) for side in sides):
        raise refuse("has no header, and its columns are not [id,] reference, hypothesis")
    if len(used) == 2 and _is_metadata(sample[used[0]], sample[used[1]]):
        fix = f"If it holds one side only, give two files with --ref and --hyp. Otherwise give {flags}, by number."
        raise refuse(f"column {used[0] + 1} seems to hold ids or labels, not references", fix)
    choice.texts = [used[0] if side == "reference" else used[-1] for side in sides]
    return choice


def _mostly_arabic(cells: Sequence[str]) -> bool:
    return 2 * sum(bool(ARABIC.search(cell)) for cell in cells) > sum(map(bool, cells))


def _could_be_ids(cells: Sequence[str]) -> bool:
    """Whether few cells read as speech, which has spaces or Arabic letters and seldom a number in every row."""
    if all(DIGITS.search(cell) and cell.count(" ") < 3 for cell in cells if cell):
        return True
    return 2 * sum(" " in cell or bool(ARABIC.search(cell)) for cell in cells) < len(cells)


def _is_metadata(cells: Sequence[str], beside: Sequence[str]) -> bool:
    if likeness(cells) is Likeness.IDS and not (
        all(map(str.isdecimal, cells)) and not any(map(str.isalpha, "".join(beside)))
    ):
        return True
    return (
        len(cells) >= 3
        and all(cell and cell.isascii() and " " not in cell for cell in cells)
        and _mostly_arabic(beside)
    )


def _starts_with_title(sample: Sequence[Sequence[str]]) -> bool:
    """Whether the first row has only its first cell, and that is unlike the ids or the speech below it."""
    title, below = sample[0][0], sample[0][1:]
    if len(sample) < 2 or any(column[0] for column in sample[1:]) or len(below) < 2:
        return False
    if likeness(below[len(below) // 2 :]) is Likeness.IDS:
        return " " in title or not DIGITS.search(title)
    return " " in title and title.isascii() and _mostly_arabic(below)


def _starts_with_names(sample: Sequence[Sequence[str]]) -> bool:
    """Whether the first row is unlike the others in the way that a header is."""
    names = [column[0] for column in sample]
    if len({columns.key(name) for name in names}) < len(names) or any(name.count(" ") > 3 for name in names):
        return False
    if names == [str(n) for n in range(len(names))] and len(names) > 1:  # pandas numbers unnamed columns
        return True
    words = [re.split(r"[\W\d_]+", name[:200]) for name in names]
    hints = [
        {columns.key(word) for word in cell if columns.is_usual(word) or columns.key(word) in _HEADER_WORDS}
        for cell in words
    ]
    if len(names) > 1 and all(hints[-2:]) and hints[-1] != hints[-2]:
        return True
    if len(sample[0]) < 2:
        return False
    if len(names) > 1 and all(DIGITS.search(cell) and " " not in cell for cell in sample[0][1:]):
        return not DIGITS.search(names[0])
    is_latin = all(name.isascii() and re.search("[A-Za-z]", name) for name in names)
    return is_latin and not (len(names) > 2 and DIGITS.search(names[0])) and _mostly_arabic(sample[-1][1:])
