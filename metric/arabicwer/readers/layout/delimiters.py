"""The separator of a table in a text file, and whether its quote marks quote."""

import re
from collections import Counter
from itertools import product

from arabicwer.readers.formats.delimited import Dialect
from arabicwer.readers.layout import header, names
from arabicwer.readers.layout.ids import are_ids
from arabicwer.readers.options import Request
from arabicwer.readers.sources import PADDING, Lines
from arabicwer.text import private_csv

_SEPARATORS = "\t;,|\u060c\u061b"
_EXCEL_HINT = r'(?i)"?sep=([^" ])"?[\t;,]*'
_QUOTED = r'"[^"]*(?:""[^"]*)*"'


def find_dialect(file: Lines, format_: str, request: Request) -> Dialect:
    """How the cells of a "tsv" or a "csv" file are written. Excel's hint is then taken off the file."""
    separator = stated_separator(file, request) or ("\t" if format_ == "tsv" else _csv_separator(file, request))
    if file.head and re.fullmatch(_EXCEL_HINT, file.head[0]):
        file.head[0] = ""
        del file.sample[0]
    lines = [line for line in file.sample if separator in line] or file.sample

    whole = [line for line in lines if '"' not in line] or [line for line in lines[:1] if line.count('"') % 2 == 0]
    widths = Counter(line.count(separator) + 1 for line in whole).most_common(1)
    width = widths[0][0] if widths else len(next(private_csv.reader(file.sample, delimiter=separator), ""))

    is_quoted = all(re.fullmatch(rf"{_QUOTED}|[-\d.]*", cell) for cell in "".join(lines[:1]).split(separator))
    # Excel also quotes a cell for its comma or semicolon. If it wrote this file, no bare cell has one.
    bare = "".join(cell for line in lines for cell in line.split(separator) if not re.fullmatch(_QUOTED, cell))
    reasons = f'"\n{separator}' + "".join(mark for mark in ",;" if mark not in bare and '"' not in bare)
    is_spaced = all(line.count(f"{separator} ") == width - 1 for line in whole[:1])
    return Dialect(separator, width, is_quoted and all('"' in line for line in lines), reasons, is_spaced)


def stated_separator(file: Lines, request: Request) -> str | None:
    """The separator that Excel's hint or a header shows, or a tab on most lines, or one that follows an id on each."""
    hint = file.head and re.fullmatch(_EXCEL_HINT, file.head[0])
    if hint:
        return hint[1]
    for line, separator in product(file.sample[: header.HEADER_ROWS], _SEPARATORS):
        cells = line[:10_000].split(separator)
        has_index = len(cells) > 1 and not cells[0].strip('"') and line == file.sample[0]  # as pandas leaves it
        is_header = len(cells) > 1 and header.count_known(cells, request) + has_index >= 2
        if is_header and (separator == "\t" or "\t" not in line.strip()):
            return separator
    if 2 * sum("\t" in line.strip() for line in file.sample) > len(file.sample):
        return "\t"
    for separator in "|;,":
        ids = [line.partition(separator)[0].strip(PADDING + '"') for line in file.sample]
        are_cut = all(separator in line and not re.match(r"\d+,\d", line) for line in file.sample)
        if are_cut and ids and (are_ids(ids) or all(re.search(names.MEDIA + "$", id_) for id_ in ids)):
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
