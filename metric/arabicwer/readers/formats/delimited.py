"""TSV, CSV and `id|text`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from arabicwer.errors import InputError, at
from arabicwer.messages import Message, Text
from arabicwer.readers.options import Request, quote
from arabicwer.readers.sources import Lines
from arabicwer.readers.tables import Grid, Rows
from arabicwer.text import private_csv


class Dialect(NamedTuple):
    """How cells are written. In CSV, quote marks quote them.

    Toolkits write tabs and bars with no quoting at all, so there the marks are text, unless the row is just what Excel,
    pandas or R would have written.

    Attributes:
        width: How many cells most rows have.
        quotes_all: Whether every cell of text is quoted.
        reasons_to_quote: Otherwise, the characters for which a cell is.
        is_spaced: Whether a space follows the separators between cells.
    """

    separator: str
    width: int
    quotes_all: bool
    reasons_to_quote: str
    is_spaced: bool

    @property
    def format(self) -> str:
        return {"\t": "tsv", "|": "id|text"}.get(self.separator, "csv")

    def written(self, cell: str) -> str:
        """A cell as such a program would write it."""
        return '"{}"'.format(cell.replace('"', '""')) if any(mark in cell for mark in self.reasons_to_quote) else cell


def grid(file: Lines, dialect: Dialect, request: Request) -> Grid:
    return Grid(file.name, dialect.format, "line", _blocks(file, dialect, request), is_sparse=False)


def _blocks(file: Lines, dialect: Dialect, request: Request) -> Iterator[Rows]:
    def onward(lines: list[str], n: int) -> Iterator[str]:
        """The lines from here on. A row that runs past the end of the block lengthens it."""
        while n < len(lines):
            yield lines[n] + "\n"
            n += 1
            if n == len(lines):
                lines += file.read()

    separator = dialect.separator
    for numbers, lines in file:
        if '"' not in "".join(lines):
            yield numbers, [line.split(separator) for line in lines]
            continue
        places, rows, n = [], [], 0
        while n < len(lines):
            quoted = _quoted_row(onward(lines, n), dialect, file.name, numbers[0] + n) if '"' in lines[n] else None
            row, taken = quoted or (lines[n].split(separator), 1)
            if taken > 1 and not request["verbatim"]:
                _check_swallowed(row, dialect, at(file.name, numbers[0] + n))
            places.append(numbers[0] + n)
            rows.append(row)
            n += taken
        yield places, rows


def _check_swallowed(row: list[str], dialect: Dialect, place: Text) -> None:
    """Refuse a cell that holds as many separators as its lines would if they were rows. Prose has a space after one."""
    separator = re.escape(dialect.separator) + ("" if dialect.is_spaced else r"(?=\S)")
    for cell in row:
        breaks = len(re.findall(r"\n+", cell.strip()))
        if breaks and dialect.width > 1 and 2 * len(re.findall(separator, cell)) > breaks * (dialect.width - 1):
            raise InputError(
                Message("Two quote marks join lines that look like rows into one cell: {cell}.", cell=quote(cell)),
                place,
                Message("Remove or double a stray quote mark. If it is one cell, use {option:verbatim=True}."),
            )


def _quoted_row(lines: Iterator[str], dialect: Dialect, name: str, number: int) -> tuple[list[str], int] | None:
    """The cells of the next row, and how many lines it takes. None if its quote marks are text."""
    taken: list[str] = []
    separator, is_csv = dialect.separator, dialect.format == "csv"
    within = _within_row(lines, dialect, taken)
    try:
        cells = next(private_csv.reader(within, delimiter=separator, strict=True, skipinitialspace=is_csv))
    except private_csv.Error:
        if is_csv:
            raise InputError(
                Message("A quote mark opens a cell but does not close it."),
                at(name, number),
                Message("Put the whole cell in quotes and double those inside it, or save the file as TSV."),
            ) from None
        return None
    if is_csv:
        return cells, len(taken)
    fits = len(cells) in (dialect.width, taken[0].count(separator) + 1)
    is_written = dialect.quotes_all or "".join(taken) in (separator.join(map(dialect.written, cells)) + "\n", '""\n')
    return (cells, len(taken)) if fits and is_written else None


def _within_row(lines: Iterator[str], dialect: Dialect, taken: list[str]) -> Iterator[str]:
    """The lines of one row. A quote mark that may be text must not swallow a line that could be a row itself."""
    for line in lines:
        is_row = taken and dialect.format != "csv" and line.count(dialect.separator) == dialect.width - 1
        if is_row and (dialect.separator in taken[0] or line.count('"') % 2 == 0 or dialect.width == 1):
            return
        taken.append(line)
        yield line
