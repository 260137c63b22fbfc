"""What the parsers give: a table with named columns, or a grid of cells whose header has yet to be found."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from arabicwer.corpus import START
from arabicwer.errors import InputError, at
from arabicwer.messages import Message
from arabicwer.readers.options import quote
from arabicwer.readers.sources import PADDING

SAMPLE_ROWS = 200
Block = tuple[Sequence[int], Sequence[Sequence[Any]]]
"""The places of some rows, and their values column by column."""


Rows = tuple[Sequence[int], list[list[Any]]]
"""The places of some rows, and the rows."""


@dataclass(frozen=True)
class Unreadable:
    """A cell that has no text. It is an error only in a column of texts or ids, which fills in the cause's `column`."""

    cause: Message
    remedy: Message


@dataclass
class RawTable:
    """A file as columns.

    Attributes:
        sample: The first values of each column.
        fetch: Reads the columns at the given positions. It is called once.
        is_fixed: Whether the format itself says what each column is, so that no option applies to it.
    """

    name: str
    format: str
    header: list[str]
    sample: Sequence[Sequence[Any]]
    fetch: Callable[[list[int]], Iterable[Block]]
    unit: str = "line"
    is_fixed: bool = False
    in_pieces: bool = False


@dataclass
class Grid:
    """A file as rows of cells. A sparse format leaves out the empty cells at the end of a row."""

    name: str
    format: str
    unit: str
    blocks: Iterator[Rows]
    is_sparse: bool

    def columns(self, width: int, header: list[Any] | None, may_pad: bool, wanted: list[int]) -> Iterator[Block]:
        """Some columns, without blank rows and repeats of the header. Unless it `may_pad` them, no row may be short."""
        for block in self.blocks:
            is_regular = not self.is_sparse and _is_regular(block[1], width, header, wanted[0])
            places, rows = block if is_regular else self._tidied(block, width, header, may_pad)
            yield places, [[row[n] for row in rows] for n in wanted]

    def _tidied(self, block: Rows, width: int, header: list[Any] | None, may_pad: bool) -> Rows:
        """In a single column, a blank row is an empty utterance."""
        places, rows = [], []
        for place, row in zip(*block, strict=True):
            if width > 1 and (is_blank(row) or _repeats(row, header)):
                continue
            if (0 < len(row) < width and not may_pad) or not is_blank(row[width:]):
                cause = Message(
                    "The table has {width} columns, but this row has {count}: {row}.",
                    count=len(row),
                    width=width,
                    row=quote(*row, most=5),
                )
                remedy = (
                    Message("An empty cell still needs its separator, and a line break in a cell needs quotes.")
                    if len(row) < width
                    else Message("Quote any cell that holds the separator, or remove the extra cell.")
                )
                raise InputError(cause, at(self.name, place, self.unit), remedy)
            places.append(place)
            rows.append(padded(row, width))
        return places, rows


def is_blank(row: Sequence[object]) -> bool:
    return all(cell is None or (isinstance(cell, str) and not cell.strip()) for cell in row)


def padded(row: list[Any], width: int) -> list[Any]:
    return row[:width] + [""] * (width - len(row))


def _repeats(row: list[Any], header: list[Any] | None) -> bool:
    return header is not None and row[1:] == header[1:] and row[0] in (header[0], f"\ufeff{header[0]}")


def _is_regular(rows: list[list[str]], width: int, header: list[str] | None, column: int) -> bool:
    """Whether one column shows at a glance that no row is blank, ragged or a repeat of the header."""
    odd = ["", header[column].strip(PADDING)] if header else [""]
    return set(map(len, rows)) == {width} and {row[column].strip(PADDING) for row in rows}.isdisjoint(odd)


def fixed_table(name: str, format_: str, header: str, blocks: Iterable[Block], unit: str = "line") -> RawTable:
    """A table whose columns its format names. Rows with times but no ids are pieces of recordings."""

    def fetch(wanted: list[int]) -> Iterable[Block]:
        return ((places, [columns[n] for n in wanted]) for places, columns in blocks if places)

    names = header.split()
    return RawTable(name, format_, names, [["-"]] * len(names), fetch, unit, True, START in names and "id" not in names)


def by_columns(rows: Sequence[Sequence[Any]]) -> Block:
    """Rows that each start with their place."""
    places, *columns = zip(*rows, strict=True) if rows else [()]
    return places, columns


def as_text(value: object) -> str | None:
    """A cell as it would have been typed, or None if it is no single value."""
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, float):
        return format(Decimal(repr(value)), "f").removesuffix(".0")
    return None if isinstance(value, list | dict | bytes | Unreadable) else str(value)


def seconds(text: Any) -> float | None:
    """A time written as 62.5, 62.5s or 01:02,500, or None for anything else."""
    if isinstance(text, float):
        return text
    try:
        parts = reversed(str(text).replace(",", ".").replace("\u060c", ".").strip("s ").split(":", 2))
        time = sum(float(part) * 60**power for power, part in enumerate(parts))
    except ValueError:
        return None
    return time if math.isfinite(time) else None


def shape(text: str) -> str:
    """A text with 0 for each of its numbers."""
    return re.sub(r"\d+", "0", text)
