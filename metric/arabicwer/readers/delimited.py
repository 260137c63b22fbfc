"""TSV and CSV."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator

from arabicwer import limits
from arabicwer.errors import InputError, LimitError
from arabicwer.readers import columns, grids
from arabicwer.readers.options import Request
from arabicwer.readers.sources import Lines
from arabicwer.readers.transcript import Transcript

_SEPARATORS = "\t;,|\u060c\u061b"
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[\t;,]*', re.IGNORECASE)
_QUOTED = r'"[^"]*(?:""[^"]*)*"'
_TSV_CELL = re.compile(rf'\t({_QUOTED}|[^"\t]*)')
_TSV_ROW = re.compile(rf'(?:{_QUOTED}|[^"\t]*)(?:\t(?:{_QUOTED}|[^"\t]*))*')

QuotedRow = Callable[[int, Iterator[str]], tuple[list[str], int]]
"""Reads the row that starts at a line number, given the lines from there on: its cells, and how many lines it took."""


def stated_separator(file: Lines, request: Request) -> str | None:
    """The separator that Excel's hint or a header shows, else a tab if most lines have one."""
    if file.head and (hint := _EXCEL_HINT.fullmatch(file.head[0])) and hint[1] not in '" ':
        return hint[1]
    for line in file.sample[: grids.HEADER_ROWS]:
        for separator in _SEPARATORS:
            cells = line[:10_000].split(separator)
            if columns.count_known(cells, request) >= 2 and (separator == "\t" or "\t" not in line.strip()):
                return separator
    return "\t" if 2 * sum("\t" in line.strip() for line in file.sample) > len(file.sample) else None


def _csv_separator(file: Lines) -> str:
    """A semicolon if it divides more of the lines alike than a comma does."""

    def evenness(separator: str) -> int:
        widths = Counter(re.sub('"[^"]*"', "", line).count(separator) for line in file.sample)
        return max((lines for width, lines in widths.items() if width), default=0)

    return ";" if evenness(";") >= max(evenness(","), len(file.sample) / 2) else ","


def read(file: Lines, request: Request, layout: str) -> Transcript:
    csv.field_size_limit(max(csv.field_size_limit(), limits.FIELD_CHARACTERS))
    separator = stated_separator(file, request) or ("\t" if layout == "tsv" else _csv_separator(file))
    if file.head and _EXCEL_HINT.fullmatch(file.head[0]):
        del file.head[0], file.sample[0]
    quoted_row = _TsvQuotes(file) if separator == "\t" else _CsvQuotes(file, separator)
    return grids.read(grids.Grid(file.name, "line", _blocks(file, separator, quoted_row), notes=file.notes), request)


def _blocks(file: Lines, separator: str, quoted_row: QuotedRow) -> Iterator[grids.Rows]:
    def onward(lines: list[str], at: int) -> Iterator[str]:
        """The lines from here on. A row that runs past the end of the block lengthens it."""
        while at < len(lines):
            yield lines[at]
            at += 1
            if at == len(lines):
                lines += file.read()

    for first, lines in file:
        if not any('"' in line for line in lines):
            yield list(range(first, first + len(lines))), [line.split(separator) for line in lines]
            continue
        places, rows, at = [], [], 0
        while at < len(lines):
            line = lines[at]
            row, taken = quoted_row(first + at, onward(lines, at)) if '"' in line else (line.split(separator), 1)
            places.append(first + at)
            rows.append(row)
            at += taken
        yield places, rows


class _CsvQuotes:
    """In CSV a quote mark that opens a cell always quotes it."""

    def __init__(self, file: Lines, separator: str) -> None:
        self._file = file
        self._dialect = csv.reader((), delimiter=separator, strict=True, skipinitialspace=True).dialect
        self._warned = False

    def __call__(self, number: int, lines: Iterator[str]) -> tuple[list[str], int]:
        reader = csv.reader((line + "\n" for line in lines), self._dialect)
        try:
            row = next(reader)
        except csv.Error as error:
            where = f"{self._file.name}, line {number}"
            if "limit" in str(error):
                raise LimitError(
                    f"{where}: a quoted cell is over {limits.FIELD_CHARACTERS:,} characters. Close its quote."
                ) from error
            raise InputError(
                f"{where}: a quote mark opens a cell but does not close it. "
                'Put the whole cell in quotes and double those inside it (""), or save the file as TSV.'
            ) from error
        if reader.line_num > 1 and not self._warned:
            separator = self._dialect.delimiter
            self._warned = all(line.count(separator) == len(row) - 1 for line in separator.join(row).split("\n"))
            if self._warned:
                self._file.notes.append(
                    f"{self._file.name}, line {number}: quote marks join {reader.line_num} lines into one utterance."
                )
        return row, reader.line_num


class _TsvQuotes:
    """In TSV a quote mark is text, unless the whole row is just what Excel, pandas or R would have written."""

    def __init__(self, file: Lines) -> None:
        tabbed = [line for line in file.sample if "\t" in line]
        whole = [line for line in tabbed if '"' not in line] or [line for line in tabbed[:1] if not line.count('"') % 2]
        widths = Counter(line.count("\t") + 1 for line in whole)
        if widths:
            self._width = widths.most_common(1)[0][0]
        else:
            self._width = len(next(csv.reader(file.sample, delimiter="\t"))) if tabbed else 1
        rows = tabbed or file.sample
        self._quotes_all = all('"' in line for line in rows) and all(
            re.fullmatch(rf"{_QUOTED}|[-\d.]*", cell) for line in rows[:1] for cell in line.split("\t")
        )
        # Excel also quotes a cell for its comma or semicolon. If it wrote this file, no bare cell has one.
        bare = "".join(cell for line in rows for cell in line.split("\t") if not re.fullmatch(_QUOTED, cell))
        self._reasons = '"\t\n' + "".join(mark for mark in ",;" if mark not in bare and '"' not in bare)

    def __call__(self, number: int, lines: Iterator[str]) -> tuple[list[str], int]:
        first = next(lines)
        record = self._record(first, lines)
        text = "\n".join(record)
        if _TSV_ROW.fullmatch(text):
            cells = _TSV_CELL.findall("\t" + text)
            if (len(cells) == self._width or len(cells) == text.count("\t") + 1) and all(map(self._is_written, cells)):
                return [cell[1:-1].replace('""', '"') if cell[:1] == '"' else cell for cell in cells], len(record)
        return first.split("\t"), 1

    def _is_written(self, cell: str) -> bool:
        inside = cell[1:-1]
        return self._quotes_all or cell[:1] != '"' or not inside or any(mark in inside for mark in self._reasons)

    def _record(self, first: str, lines: Iterator[str]) -> list[str]:
        """The lines up to the closing quote mark, provided that none of them could be the next row."""
        if first.count('"') % 2 == 0 or self._width == 1:
            return [first]
        record, size = [first], 0
        for line in lines:
            record.append(line)
            size += len(line) + 1
            closes = line.count('"') % 2 == 1
            is_row = line.count("\t") == self._width - 1
            if (is_row and ("\t" in first or not closes)) or size > limits.FIELD_CHARACTERS:
                break
            if closes:
                return record
        return [first]
