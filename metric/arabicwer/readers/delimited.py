"""TSV, CSV and `id|text`."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import product

from arabicwer.errors import at
from arabicwer.readers import grids, names
from arabicwer.readers.options import Request, fault
from arabicwer.readers.sources import PADDING, Lines
from arabicwer.readers.tables import Table
from arabicwer.text import private_csv

_SEPARATORS = "\t;,|\u060c\u061b"
_EXCEL_HINT = r'(?i)"?sep=([^" ])"?[\t;,]*'
_QUOTED = r'"[^"]*(?:""[^"]*)*"'


def stated_separator(file: Lines, request: Request) -> str | None:
    """The separator that Excel's hint or a header shows, or a tab on most lines, or one that follows an id on each."""
    if file.head and (hint := re.fullmatch(_EXCEL_HINT, file.head[0])):
        return hint[1]
    for line, separator in product(file.sample[: grids.HEADER_ROWS], _SEPARATORS):
        cells = line[:10_000].split(separator)
        has_index = len(cells) > 1 and not cells[0].strip('"') and line == file.sample[0]  # as pandas leaves it
        is_header = len(cells) > 1 and grids.count_known(cells, request) + has_index >= 2
        if is_header and (separator == "\t" or "\t" not in line.strip()):
            return separator
    if 2 * sum("\t" in line.strip() for line in file.sample) > len(file.sample):
        return "\t"
    for separator in "|;,":
        ids = [line.partition(separator)[0].strip(PADDING + '"') for line in file.sample]
        are_cut = all(separator in line and not re.match(r"\d+,\d", line) for line in file.sample)
        if are_cut and ids and (names.are_ids(ids) or all(re.search(names.MEDIA + "$", id_) for id_ in ids)):
            return separator
    return None


def _csv_separator(file: Lines, request: Request) -> str:
    """The mark that divides most lines alike. In a file of one side, a mark before a space is punctuation."""
    bare = [re.sub(r'"[^"]*"|<\|[\w.]*\|>', '"', line) for line in file.sample]
    if len(request.sides) == 1 and not any(re.search(r'"|[,;](?! |$)|\w\|', line) for line in bare):
        return "\t"

    def evenness(mark: str) -> int:
        return max(Counter(filter(None, (line.count(mark) for line in bare))).values(), default=0)

    if evenness("|") == len(bare) > evenness(","):
        return "|"
    return ";" if evenness(";") >= max(evenness(","), len(bare) / 2) else ","


def table(file: Lines, format_: str, request: Request) -> Table:
    separator = stated_separator(file, request) or ("\t" if format_ == "tsv" else _csv_separator(file, request))
    if file.head and re.fullmatch(_EXCEL_HINT, file.head[0]):
        file.head[0] = ""
        del file.sample[0]
    format_ = {"\t": "tsv", "|": "id|text"}.get(separator, "csv")
    return grids.table(file.name, format_, "line", _blocks(file, separator, request), request, is_sparse=False)


def _blocks(file: Lines, separator: str, request: Request) -> Iterator[grids.Rows]:
    def onward(lines: list[str], n: int) -> Iterator[str]:
        """The lines from here on. A row that runs past the end of the block lengthens it."""
        while n < len(lines):
            yield lines[n] + "\n"
            n += 1
            lines += file.read() if n == len(lines) else []

    quotes = _Quotes(file, separator)
    for numbers, lines in file:
        if '"' not in "".join(lines):
            yield numbers, [line.split(separator) for line in lines]
            continue
        places, rows, n = [], [], 0
        while n < len(lines):
            quoted = quotes.row(onward(lines, n), numbers[0] + n) if '"' in lines[n] else None
            row, taken = quoted or (lines[n].split(separator), 1)
            if taken > 1 and all(line.count(separator) == len(row) - 1 > 0 for line in lines[n : n + taken]):
                request.note("joined_lines", place=at(file.name, numbers[0] + n))
            places.append(numbers[0] + n)
            rows.append(row)
            n += taken
        yield places, rows


class _Quotes:
    """Reads rows with quote marks. In CSV they quote cells.

    Toolkits write tabs and bars with no quoting at all, so there the marks are text, unless the row is just what Excel,
    pandas or R would have written.
    """

    def __init__(self, file: Lines, separator: str) -> None:
        self.name, self.separator, self.is_csv = file.name, separator, separator not in "\t|"
        self.dialect = private_csv.reader((), delimiter=separator, strict=True, skipinitialspace=self.is_csv).dialect
        lines = [line for line in file.sample if separator in line] or file.sample
        whole = [line for line in lines if '"' not in line] or [line for line in lines[:1] if line.count('"') % 2 == 0]
        widths = Counter(line.count(separator) + 1 for line in whole).most_common(1)
        self.width = widths[0][0] if widths else len(next(private_csv.reader(file.sample, delimiter=separator), ""))
        is_quoted = all(re.fullmatch(rf"{_QUOTED}|[-\d.]*", cell) for cell in "".join(lines[:1]).split(separator))
        self.quotes_all = is_quoted and all('"' in line for line in lines)
        # Excel also quotes a cell for its comma or semicolon. If it wrote this file, no bare cell has one.
        bare = "".join(cell for line in lines for cell in line.split(separator) if not re.fullmatch(_QUOTED, cell))
        self.reasons = f'"\n{separator}' + "".join(mark for mark in ",;" if mark not in bare and '"' not in bare)

    def row(self, lines: Iterator[str], number: int) -> tuple[list[str], int] | None:
        """The cells of the next row, and how many lines it takes. None if its quote marks are text."""
        taken: list[str] = []
        try:
            cells = next(private_csv.reader(self._within_row(lines, taken), self.dialect))
        except private_csv.Error:
            if self.is_csv:
                raise fault("open_quote", at(self.name, number)) from None
            return None
        fits = len(cells) in (self.width, taken[0].count(self.separator) + 1)
        written = self.separator.join(map(self._written, cells)) + "\n"
        is_written = self.quotes_all or "".join(taken) in (written, '""\n')
        return (cells, len(taken)) if self.is_csv or (fits and is_written) else None

    def _written(self, cell: str) -> str:
        return '"{}"'.format(cell.replace('"', '""')) if any(mark in cell for mark in self.reasons) else cell

    def _within_row(self, lines: Iterator[str], taken: list[str]) -> Iterator[str]:
        """The lines of one row. A quote mark that may be text must not swallow a line that could be a row itself."""
        for line in lines:
            is_row = taken and not self.is_csv and line.count(self.separator) == self.width - 1
            if is_row and (self.separator in taken[0] or line.count('"') % 2 == 0 or self.width == 1):
                return
            taken.append(line)
            yield line
