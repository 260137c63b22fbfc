"""Excel workbooks."""

import datetime
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice, zip_longest
from typing import Any, BinaryIO

import openpyxl
from openpyxl.utils.escape import unescape

from arabicwer import limits
from arabicwer.errors import ArabicwerError, InputError, LimitError
from arabicwer.readers import columns, grids
from arabicwer.readers.messages import quote, quote_some
from arabicwer.readers.options import Request
from arabicwer.readers.sources import Bytes
from arabicwer.readers.tables import Unreadable, as_text
from arabicwer.readers.transcript import Transcript

_RETYPE = "Format the column as text and type the cell again."


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which are not read
            yield
    except ArabicwerError:
        raise
    except Exception as error:  # openpyxl has no error type of its own for a damaged file
        raise InputError(
            f"{name}: is damaged, or is not xlsx ({quote(error)}). Save it again as xlsx or CSV."
        ) from error


def read(data: Bytes, request: Request) -> Transcript:
    """Read the first visible sheet that has a header, else the first that has anything."""
    with _reading(data.name):
        stream = data.rewound()
        has_formulas = _inspect(data.name, stream)
        book = openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)
        formulas = openpyxl.load_workbook(stream, read_only=True, keep_links=False) if has_formulas else None
        known = {}
        for sheet in book.worksheets:
            top = [[as_text(cell) or "" for cell in row] for row in islice(_rows(data.name, sheet, None), 100)]
            if sheet.sheet_state == "visible" and any(map(any, top)):
                known[sheet.title] = max(columns.count_known(row, request) for row in top)
        if not known:
            raise InputError(f"{data.name}: is empty.")
        title = max(known, key=lambda title: min(known[title], 2))
        rows = _rows(data.name, book[title], formulas and formulas[title])
    others = [other for other in known if other != title]
    notes = [f"{data.name}: read sheet {quote(title)}, and not {quote_some(others)}."] if others else []
    return grids.read(grids.Grid(data.name, "row", _blocks(data.name, rows), is_sparse=True, notes=notes), request)


def _inspect(name: str, stream: BinaryIO) -> bool:
    """Refuse a workbook that unpacks to too much, and tell whether it has formulas."""
    with zipfile.ZipFile(stream) as archive:
        if sum(member.file_size for member in archive.infolist()) > limits.WORKBOOK_BYTES:
            raise LimitError(f"{name}: unpacks to over {limits.WORKBOOK_BYTES:,} bytes. Save it as CSV.")
        return any(re.search(rb"<f[ >]", archive.read(part)) for part in archive.namelist() if "worksheets/" in part)


def _rows(name: str, sheet: Any, formulas: Any) -> Iterator[list[object]]:
    for each in filter(None, (sheet, formulas)):
        each.reset_dimensions()  # the stated size is often wrong
    cells = 0
    for row, written in zip_longest(sheet.iter_rows(), formulas.iter_rows() if formulas else (), fillvalue=()):
        cells += len(row) or 10
        if cells > limits.SHEET_CELLS:
            raise LimitError(f"{name}: a sheet spans over {limits.SHEET_CELLS:,} cells. Save it as CSV.")
        values = [None if cell.value is None else _shown(cell) for cell in row]
        for n, cell in enumerate(written):
            if cell.data_type == "f" and values[n] is None and row[n].data_type != "str":
                values[n] = Unreadable(f"holds the formula {quote(cell.value)} but not its result. {_RETYPE}")
        while values and values[-1] is None:
            values.pop()
        yield values


def _shown(cell: Any) -> object:
    """What the user typed, as far as the cell still tells."""
    value = cell.value
    if cell.data_type == "e" or isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return Unreadable(f"holds the {'error' if cell.data_type == 'e' else 'date or time'} {quote(value)}. {_RETYPE}")
    if isinstance(value, str):
        return unescape(value)
    if isinstance(value, bool):
        return str(value).upper()
    if style := re.fullmatch(r"(#,##)?(0+)(?:\.(0+))?(%?)", cell.number_format):
        grouping, digits, decimals, percent = style.groups("")
        return format(value, f"0{len(digits)}{grouping and ','}.{len(decimals)}{percent or 'f'}")
    return value


def _blocks(name: str, rows: Iterator[list[object]]) -> Iterator[grids.Rows]:
    first = 1
    while True:
        with _reading(name):
            block = list(islice(rows, 1000))
        if not block:
            return
        yield list(range(first, first + len(block))), block
        first += len(block)
