"""Find the header among rows as people lay them out: perhaps a title, perhaps a header, then the utterances."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import Any

from arabicwer.errors import InputError, LimitError, at
from arabicwer.messages import Message
from arabicwer.readers.layout import names
from arabicwer.readers.layout.columns import OPTIONS
from arabicwer.readers.layout.ids import are_ids
from arabicwer.readers.layout.names import key
from arabicwer.readers.options import HYP, REF, Request, quote
from arabicwer.readers.sources import PADDING
from arabicwer.readers.tables import SAMPLE_ROWS, Grid, RawTable, as_text, is_blank, padded, shape
from arabicwer.readers.transcript import KEY

MAX_COLUMNS = 2_000
MAX_BLANK_ROWS = 1_100_000
"""A little more than a worksheet has."""
HEADER_ROWS = 20
"""How many rows that are not blank are searched for the header."""
_HEADERLESS = {  # FLEURS, and Audacity's labels, by the pattern of a row
    rf"\d+\t\S+{names.MEDIA}(\t[^\t]*){{3}}\t\d+\t[A-Z]+": "sentence_id path text normalized letters samples gender",
    r"\d+\.\d+\t\d+\.\d+\t[^\t]*": "start end text",
}


def count_known(row: Sequence[str], request: Request) -> int:
    """How many different usual or requested column names a row holds."""
    named = [*(request[option] or "" for option in OPTIONS.values()), *request.named(REF), *request.named(HYP)]
    return len(
        set(map(key, row[:MAX_COLUMNS])) & (names.KNOWN | {key(name) for name in named if not name.isdecimal()} - {""})
    )


def sheet_rank(request: Request, rows: list[list[str]]) -> int:
    """How surely the first rows of a worksheet hold a header."""
    return min(2, max(count_known(row, request) for row in rows))


def with_header(grid: Grid, request: Request) -> RawTable:
    """A grid as a table, under the header that it has or else one that is made for it."""
    places, rows, top = _top(grid)
    if not top:
        raise InputError(Message("It is empty."), grid.name)
    if max(map(len, top.values())) > MAX_COLUMNS:
        raise LimitError(
            Message("It has over {limit:,} columns.", limit=MAX_COLUMNS),
            grid.name,
            Message("Keep those that are scored."),
        )
    found = _find_header(top, request)
    above = [row for n, row in top.items() if found is not None and n < found]
    if found is not None and above:
        if max(map(_filled, above)) >= _filled(top[found]):
            raise InputError(
                Message("It looks like the header, but rows as wide as it stand above it."),
                at(grid.name, places[found], grid.unit),
                Message("Make the header the first row."),
            )
        request.note(Message("{file}: rows above the header, left out: {count:,}.", file=grid.name, count=len(above)))

    widths = Counter(map(len, top.values() if found is None or grid.is_sparse else [top[found]]))
    width = max(widths) if grid.is_sparse else max(widths, key=lambda width: (widths[width], width))
    if 2 in widths and len(request.sides) == 1:
        width = max(width, 2)
    start = 0 if found is None else found + 1
    sample = list(zip(*(padded(row, width) for n, row in top.items() if n >= start), strict=True)) or [("",)] * width
    header = _made_header(grid.name, sample, request) if found is None else padded(top[found], width)

    has_ids_alone = width == 2 and len(request.sides) == 1 and key(header[0]) in names.USUAL[KEY]
    body = replace(grid, blocks=chain([(places[start:], rows[start:])], grid.blocks))
    fetch = partial(body.columns, width, None if found is None else rows[found], grid.is_sparse or has_ids_alone)
    return RawTable(grid.name, grid.format, header, sample, fetch, grid.unit)


def _top(grid: Grid) -> tuple[list[int], list[list[Any]], dict[int, list[str]]]:
    """The first places and rows, and by position the first of those rows that are not blank, as text."""
    places: list[int] = []
    rows: list[list[Any]] = []
    top: dict[int, list[str]] = {}
    for block in grid.blocks:
        filled = ((n, row) for n, row in enumerate(block[1], len(rows)) if not is_blank(row))
        top |= {n: [(as_text(cell) or "").strip(PADDING) for cell in row] for n, row in islice(filled, SAMPLE_ROWS)}
        places += block[0]
        rows += block[1]
        if len(top) >= HEADER_ROWS:
            break
        if len(rows) > MAX_BLANK_ROWS:
            cause = Message("It starts with over {limit:,} blank rows.", limit=MAX_BLANK_ROWS)
            raise LimitError(cause, grid.name, Message("Remove them."))
    return places, rows, top


def _filled(row: Sequence[str]) -> int:
    return sum(map(bool, row))


def _find_header(top: dict[int, list[str]], request: Request) -> int | None:
    """The position of the first row that is made of column names."""
    rows = list(top.items())[:HEADER_ROWS]
    filled = [_filled(row) for _, row in rows]
    for rank, (n, row) in enumerate(rows):
        known, cells = count_known(row, request), list(filter(None, row))
        usual_width = max(Counter(filled[rank + 1 :]).most_common(1) or [(0, 0)])[0]
        is_first = max(filled[:rank], default=0) < filled[rank] >= usual_width - (not row[0])
        below = [later for _, later in rows[rank + 1 :]]
        is_first &= not (below and row[1:] and row[0] and shape(row[0]) == shape(below[0][0]))
        could_be_speech = len(set(map(key, cells))) < len(cells) or any(cell.count(" ") > 3 for cell in cells)
        if known >= 2 or (is_first and ((known and not could_be_speech) or _stands_out(row, below))):
            return n
    named = [name for side in request.sides for name in request.named(side) if not name.isdecimal()]
    return rows[filled.index(max(filled))][0] if named else None  # so that the error lists the columns


def _stands_out(row: list[str], below: list[list[str]]) -> bool:
    """Whether a row with none of the usual names is unlike those below it in the way that a header is."""
    firsts, lasts, cells = [later[0] for later in below], [later[-1] for later in below], list(filter(None, row))
    if cells == [str(n) for n in range(len(cells))]:  # as pandas names columns that have no names
        return not any(map(str.isdecimal, lasts))
    if len(row) > 1 and (are_ids(firsts) or len(row) > 2):
        has_id = re.search(rf"\d|{names.MEDIA}$", row[0]) or are_ids([row[0], *firsts])
        return not has_id and bool(are_ids(firsts) or names.are_names(cells, lasts))
    return names.are_names(cells, lasts)


def _made_header(name: str, sample: Sequence[Sequence[str]], request: Request) -> list[str]:
    """Names for a table that has none: a published layout's, or `[id,] reference, hypothesis`, or `[id,] text`."""
    first_row, sides = [column[0] for column in sample], request.sides
    for pattern, header in _HEADERLESS.items():
        if len(sides) == 1 and re.fullmatch(pattern, "\t".join(first_row)):
            return header.split()
    made, named = [str(n + 1) for n in range(len(sample))], [name for side in sides for name in request.named(side)]
    used = [n for n, column in enumerate(sample) if any(column)]
    if len(used) < len(sides) or (len(used) == 2 == len(sides) and are_ids(sample[used[0]])):
        used = list(range(len(sample)))  # a blank column is one of the texts
    used = [n for n in used if made[n] not in map(request.__getitem__, OPTIONS.values())]
    speech = [n for n in used if not _could_be_ids(sample[n])]
    if all(map(request.named, sides)) or len(sides) == len(speech) == 1:  # then the ids may stand anywhere
        others = [n for n in used if n not in speech and made[n] not in named]
        ids = [n for n in others if _name_rows(sample[n], is_first=n == used[0])] if sides else used
        roles = dict.fromkeys(speech if sides and not named else [], "text") | dict.fromkeys(ids[:1], "id")
    else:
        roles = _by_position(name, sample, used, request)
    return [roles.get(n, number) for n, number in enumerate(made)]


def _name_rows(cells: Sequence[str], *, is_first: bool) -> bool:
    is_score = re.fullmatch(r"-?\d*\.\d+", cells[0])
    return not is_score and bool(are_ids(cells) or (is_first and len(set(cells)) == len(cells)))


def _by_position(name: str, sample: Sequence[Sequence[str]], used: list[int], request: Request) -> dict[int, str]:
    first_row, sides = [column[0] for column in sample], request.sides
    may_have_ids = len(used) in (3, len(sides) + 1) and request["id_column"] in (None, "none")
    texts = used[1:] if may_have_ids and _could_be_ids(sample[used[0]]) else used
    row = quote(*first_row, most=6)
    if len(used) < len(sides):
        raise InputError(
            Message("It has one column, not two. Its first row is {row}.", row=row),
            name,
            Message("Separate the columns with tabs, or give a file for each side."),
        )
    if len(used) > 1 and _filled(first_row) == 1 and _starts_with_title(sample[used[0]]):
        raise InputError(
            Message("It seems to have a title but no header. Its first row is {row}.", row=row),
            name,
            Message("Remove the title, or add a header below it."),
        )
    if len(texts) not in (2, len(sides)) or any(map(request.named, sides)):
        raise InputError(
            Message(
                "It has no header, and its columns are not [id,] reference, hypothesis. Its first row is {row}.",
                row=row,
            ),
            name,
            Message("Add a header, or give the columns' numbers with {option:ref_column} and {option:hyp_column}."),
        )
    if len(texts) == 2 and _are_labels(sample[texts[0]], sample[texts[1]], is_strict=sides == (REF,)):
        raise InputError(
            Message(
                "It has no header, and one column seems to hold ids or labels, not references. Its first row is {row}.",
                row=row,
            ),
            name,
            Message("Add a header. If the file holds one side only, give a file for each side."),
        )
    return dict(zip(used[::-1], ["hypothesis", "reference", "id"] if texts[1:] else ["text", "id"], strict=False))


def _starts_with_title(cells: Sequence[str]) -> bool:
    title, *below = cells
    is_unlike = are_ids(below[len(below) // 2 :]) or (title.isascii() and names.mostly_arabic(below))
    return len(below) > 1 and " " in title and bool(is_unlike)


def _could_be_ids(cells: Sequence[str]) -> bool:
    """Whether few cells read as speech, which has spaces or Arabic letters and seldom a number in every row."""
    if all(re.search(rf"\d|{names.MEDIA}$", cell) and cell.count(" ") < 3 for cell in cells if cell):
        return True
    return 2 * sum(" " in cell or bool(names.ARABIC.search(cell)) for cell in cells) < len(cells)


def _are_labels(cells: Sequence[str], beside: Sequence[str], *, is_strict: bool) -> bool:
    """Whether two columns are something other than a reference and its hypothesis, such as a speaker and a text."""
    if are_ids(cells) and any(map(str.isalpha, "".join([*cells, *beside]))):
        return True
    related = any(set(left.split()) & set(right.split()) for left, right in zip(cells, beside, strict=True))
    are_tags = all(cell and cell.isascii() and " " not in cell for cell in cells) and names.mostly_arabic(beside)
    return len(cells) >= 3 and not related and (are_tags or (is_strict and " " in "".join(beside)))
