"""Excel workbooks."""

import datetime
import re
from collections.abc import Iterator
from itertools import count, islice, zip_longest
from typing import Any

from arabicwer import limits
from arabicwer.readers import grids
from arabicwer.readers.options import check_limit, fault, quote
from arabicwer.readers.sources import File, library_errors
from arabicwer.readers.tables import Table, Unreadable, as_text


def table(file: File) -> Table:
    """The first visible sheet that has a header, or else the first that has anything."""
    import zipfile

    import openpyxl

    def blocks() -> Iterator[grids.Rows]:
        for first in count(1, 1000):
            with library_errors(file.name, "xlsx"):
                if not (block := list(islice(rows, 1000))):
                    return
            yield range(first, first + len(block)), block

    with library_errors(file.name, "xlsx"):
        with zipfile.ZipFile(stream := file.whole()) as archive:
            size = sum(part.file_size for part in archive.infolist())
            check_limit(size, limits.WORKBOOK_BYTES, "workbook", file.name)
            file.request.count_bytes(size, file.name)
            has_formulas = any(re.search(rb"<f[ >]", archive.read(n)) for n in archive.namelist() if "worksheets/" in n)
        book = openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)
        formulas = openpyxl.load_workbook(stream, read_only=True, keep_links=False) if has_formulas else None
        known = {}
        for sheet in book.worksheets:
            top = [[as_text(cell) or "" for cell in row] for row in islice(_rows(file.name, sheet, None), 100)]
            if sheet.sheet_state == "visible" and any(map(any, top)):
                known[sheet.title] = min(2, max(grids.count_known(row, file.request) for row in top))
        if not known:
            raise fault("empty", file.name)
        title = max(known, key=known.__getitem__)
        rows = _rows(file.name, book[title], formulas and formulas[title])
    if others := [other for other in known if other != title]:
        file.request.note("sheet", file=file.name, sheet=quote(title), others=quote(*others))
    return grids.table(file.name, "xlsx", "row", blocks(), file.request, is_sparse=True)


def _rows(name: str, sheet: Any, formulas: Any) -> Iterator[list[object]]:
    for each in filter(None, (sheet, formulas)):
        each.reset_dimensions()  # the stated size is often wrong
    cells = 0
    for row, written in zip_longest(sheet.iter_rows(), formulas.iter_rows() if formulas else (), fillvalue=()):
        check_limit(cells := cells + (len(row) or 10), limits.SHEET_CELLS, "cells", name)
        values = [None if cell.value is None else _shown(cell) for cell in row]
        for n, cell in enumerate(written):
            if cell.data_type == "f" and values[n] is None and row[n].data_type != "str":
                values[n] = Unreadable("formula", cell.value)
        while values and values[-1] is None:
            values.pop()
        yield values


def _shown(cell: Any) -> object:
    """What the user typed, as far as the cell still tells."""
    from openpyxl.utils.escape import unescape

    value = cell.value
    if cell.data_type == "e" or isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return Unreadable("converted", value)
    if isinstance(value, str | bool):
        return unescape(value) if isinstance(value, str) else str(value).upper()
    if style := re.fullmatch(r"(#,##)?(0+)(?:\.(0+))?(%?)", cell.number_format):
        grouping, digits, decimals, percent = style.groups("")
        return format(value, f"0{len(digits)}{grouping and ','}.{len(decimals)}{percent or 'f'}")
    return value
