"""Excel workbooks."""

import datetime
import io
import re
from collections.abc import Callable, Iterator
from itertools import count, islice, zip_longest
from typing import IO, Any

from arabicwer import limits
from arabicwer.errors import InputError, LimitError
from arabicwer.messages import Message
from arabicwer.readers.options import quote
from arabicwer.readers.sources import File, check_unpacked, library_errors
from arabicwer.readers.tables import Grid, Rows, Unreadable, as_text

MAX_ELEMENTS_PER_ROW = 400_000
"""Of XML. Excel's widest row has 16,384 cells, and its reader holds a whole row in memory."""
_UNREAD_PARTS = ("calcChain.xml", ".png", ".jpeg", ".bin")
_FREE_BYTES = 10_000_000
_AS_CSV = Message("Save it as CSV.")
_RETYPE = Message("Format the column as text and type the cell again.")


def grid(file: File, rank: Callable[[list[list[str]]], int]) -> Grid:
    """Of the visible sheets that have anything, the first of those whose first rows `rank` highest."""
    import zipfile

    import openpyxl

    def blocks() -> Iterator[Rows]:
        total = 0
        for first in count(1, 1000):
            with library_errors(file.name, "xlsx"):
                block = list(islice(rows, 1000))
            if not block:
                return
            characters = sum(len(cell) for row in block for cell in row if isinstance(cell, str))
            file.request.count_bytes(characters, file.name)  # cells can share one string
            total += characters
            check_unpacked(total, packed, file.name, _AS_CSV, _FREE_BYTES)
            yield range(first, first + len(block)), block

    with library_errors(file.name, "xlsx"):
        stream = file.whole()
        packed = stream.seek(0, io.SEEK_END)
        with zipfile.ZipFile(stream) as archive:
            size = sum(part.file_size for part in archive.infolist())
            if size > limits.MAX_WORKBOOK_BYTES:
                raise LimitError(
                    Message("It unpacks to over {limit:,} bytes.", limit=limits.MAX_WORKBOOK_BYTES),
                    file.name,
                    _AS_CSV,
                )
            file.request.count_bytes(size, file.name)
            check_unpacked(size, packed, file.name, _AS_CSV, _FREE_BYTES)
            parts = (archive.open(name) for name in archive.namelist() if not name.endswith(_UNREAD_PARTS))
            has_formulas = sum(_scan(part, file.name) for part in parts) > 0
        book = openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)
        formulas = openpyxl.load_workbook(stream, read_only=True, keep_links=False) if has_formulas else None
        known = {}
        for sheet in book.worksheets:
            top = [[as_text(cell) or "" for cell in row] for row in islice(_rows(file.name, sheet, None), 100)]
            if sheet.sheet_state == "visible" and any(map(any, top)):
                known[sheet.title] = rank(top)
        if not known:
            raise InputError(Message("It is empty."), file.name)
        title = max(known, key=known.__getitem__)
        rows = _rows(file.name, book[title], formulas and formulas[title])
    others = [other for other in known if other != title]
    if others:
        file.request.note(
            Message(
                "{file}: read sheet {sheet}, and not {others}.",
                file=file.name,
                sheet=quote(title),
                others=quote(*others),
            )
        )
    return Grid(file.name, "xlsx", "row", blocks(), is_sparse=True)


def _scan(part: IO[bytes], name: str) -> bool:
    """Refuse a part of the workbook that has too wide a row, and tell whether it has any formula."""
    elements, has_formulas, tail = 0, False, b""
    while chunk := part.read(1 << 16):
        text, tail = tail + chunk, chunk[-8:]
        has_formulas = has_formulas or bool(re.search(rb"<(?:\w+:)?f[ >]", text))
        ends_row = re.search(rb"</(?:\w+:)?(?:row|si)>", text)  # or a shared string
        elements = 0 if ends_row else elements + chunk.count(b"<")
        if elements > MAX_ELEMENTS_PER_ROW:
            raise LimitError(Message("It has over {limit:,} columns.", limit=16_384), name, _AS_CSV)
    return has_formulas


def _rows(name: str, sheet: Any, formulas: Any) -> Iterator[list[object]]:
    for each in filter(None, (sheet, formulas)):
        each.reset_dimensions()  # the stated size is often wrong
    cells = 0
    for row, written in zip_longest(sheet.iter_rows(), formulas.iter_rows() if formulas else (), fillvalue=()):
        cells += len(row) or 10
        if cells > limits.MAX_SHEET_CELLS:
            raise LimitError(
                Message("A sheet spans over {limit:,} cells.", limit=limits.MAX_SHEET_CELLS),
                name,
                _AS_CSV,
            )
        values = [None if cell.value is None else _shown(cell) for cell in row]
        for n, cell in enumerate(written):
            if cell.data_type == "f" and values[n] is None and row[n].data_type != "str":
                values[n] = Unreadable(
                    Message("Column {column} holds the formula {value} but not its result.", value=quote(cell.value)),
                    _RETYPE,
                )
        while values and values[-1] is None:
            values.pop()
        yield values


def _shown(cell: Any) -> object:
    """What the user typed, as far as the cell still tells."""
    from openpyxl.utils.escape import unescape

    value = cell.value
    if cell.data_type == "e" or isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return Unreadable(
            Message("Column {column} holds the date, time or error {value}.", value=quote(value)), _RETYPE
        )
    if isinstance(value, str | bool):
        return str(value).upper() if isinstance(value, bool) else unescape(value)
    style = re.fullmatch(r"(#,##)?(0+)(?:\.(0+))?(%?)", cell.number_format)
    if style:
        grouping, digits, decimals, percent = style.groups("")
        return format(value, f"0{len(digits)}{grouping and ','}.{len(decimals)}{percent or 'f'}")
    return value
