"""Rows of cells as people lay them out: perhaps a title, perhaps a header, then the utterances."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any

from arabicwer.errors import at
from arabicwer.readers import names
from arabicwer.readers.columns import OPTIONS
from arabicwer.readers.names import key
from arabicwer.readers.options import HYP, REF, Request, check_limit, fault, quote
from arabicwer.readers.sources import PADDING
from arabicwer.readers.tables import SAMPLE_ROWS, Block, Table, as_text
from arabicwer.readers.transcript import KEY

COLUMNS = 2_000
"""In one table."""
HEADER_ROWS = 20
"""How many rows that are not blank are searched for the header."""
Rows = tuple[Sequence[int], list[list[Any]]]
"""The places of some rows, and the rows."""
_HEADERLESS = {  # FLEURS, and Audacity's labels, by the pattern of a row
    rf"\d+\t\S+{names.MEDIA}(\t[^\t]*){{3}}\t\d+\t[A-Z]+": "sentence_id path text normalized letters samples gender",
    r"\d+\.\d+\t\d+\.\d+\t[^\t]*": "start end text",
}


def count_known(row: Sequence[str], request: Request) -> int:
    """How many different usual or requested column names a row holds."""
    named = [*(request[option] or "" for option in OPTIONS.values()), *request.named(REF), *request.named(HYP)]
    return len(
        set(map(key, row[:COLUMNS])) & (names.KNOWN | {key(name) for name in named if not name.isdecimal()} - {""})
    )


def table(name: str, format_: str, unit: str, blocks: Iterator[Rows], request: Request, *, is_sparse: bool) -> Table:
    """Find the header, or make one. A sparse format leaves out the empty cells at the end of a row."""
    places, rows, top = _top(blocks)
    if not top:
        raise fault("empty", name)
    check_limit(max(map(len, top.values())), COLUMNS, "columns", name)
    found = _find_header(top, request)
    if found is not None and (above := [row for n, row in top.items() if n < found]):
        if max(map(_filled, above)) >= _filled(top[found]):
            raise fault("late_header", at(name, places[found], unit))
        request.note("above_header", file=name, count=len(above))
    widths = Counter(map(len, top.values() if found is None or is_sparse else [top[found]]))
    width = max(widths, key=None if is_sparse else lambda width: (widths[width], width))
    width = max(width, 2) if 2 in widths and len(request.sides) == 1 else width
    start, names_row = (0, None) if found is None else (found + 1, rows[found])
    sample = list(zip(*(_padded(row, width) for n, row in top.items() if n >= start), strict=True)) or [("",)] * width
    header = _made_header(name, sample, request) if found is None else _padded(top[found], width)
    may_pad = is_sparse or (width == 2 and len(request.sides) == 1 and key(header[0]) in names.USUAL[KEY])

    def tidy(block: Rows) -> Rows:
        """Drop blank rows and repeats of the header. In a single column, a blank row is an empty utterance."""
        kept_places, kept = [], []
        for place, row in zip(*block, strict=True):
            if width > 1 and (_is_blank(row) or _repeats(row, names_row)):
                continue
            if (0 < len(row) < width and not may_pad) or not _is_blank(row[width:]):
                fix, shown = "few_cells.fix" if len(row) < width else "many_cells.fix", quote(*row, most=5)
                raise fault("cells", at(name, place, unit), fix=fix, count=len(row), width=width, row=shown)
            kept_places.append(place)
            kept.append(_padded(row, width))
        return kept_places, kept

    def fetch(wanted: list[int]) -> Iterator[Block]:
        for block in chain([(places[start:], rows[start:])], blocks):
            kept = block if not is_sparse and _is_regular(block[1], width, names_row, wanted[0]) else tidy(block)
            yield kept[0], [[row[n] for row in kept[1]] for n in wanted]

    return Table(name, format_, header, sample, fetch, unit)


def _top(blocks: Iterator[Rows]) -> tuple[list[int], list[list[Any]], dict[int, list[str]]]:
    """The first places and rows, and by position the first of those rows that are not blank, as text."""
    places: list[int] = []
    rows: list[list[Any]] = []
    top: dict[int, list[str]] = {}
    while len(top) < HEADER_ROWS and (block := next(blocks, None)):
        filled = ((n, row) for n, row in enumerate(block[1], len(rows)) if not _is_blank(row))
        top |= {n: [(as_text(cell) or "").strip(PADDING) for cell in row] for n, row in islice(filled, SAMPLE_ROWS)}
        places += block[0]
        rows += block[1]
    return places, rows, top


def _is_blank(row: Sequence[object]) -> bool:
    return all(cell is None or (isinstance(cell, str) and not cell.strip()) for cell in row)


def _filled(row: Sequence[str]) -> int:
    return sum(map(bool, row))


def _padded(row: list[Any], width: int) -> list[Any]:
    return row[:width] + [""] * (width - len(row))


def _repeats(row: list[Any], header: list[Any] | None) -> bool:
    return header is not None and row[1:] == header[1:] and row[0] in (header[0], f"\ufeff{header[0]}")


def _is_regular(rows: list[list[str]], width: int, header: list[str] | None, column: int) -> bool:
    """Whether one column shows at a glance that no row is blank, ragged or a repeat of the header."""
    odd = ["", header[column].strip(PADDING)] if header else [""]
    return set(map(len, rows)) == {width} and {row[column].strip(PADDING) for row in rows}.isdisjoint(odd)


def _find_header(top: dict[int, list[str]], request: Request) -> int | None:
    """The position of the first row that is made of column names."""
    rows = list(top.items())[:HEADER_ROWS]
    filled = [_filled(row) for _, row in rows]
    for rank, (n, row) in enumerate(rows):
        known, cells = count_known(row, request), list(filter(None, row))
        usual_width = max(Counter(filled[rank + 1 :]).most_common(1) or [(0, 0)])[0]
        is_first = max(filled[:rank], default=0) < filled[rank] >= usual_width - (not row[0])
        below = [later for _, later in rows[rank + 1 :]]
        is_first &= not (below and row[1:] and row[0] and names.shape(row[0]) == names.shape(below[0][0]))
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
    if len(row) > 1 and (names.are_ids(firsts) or len(row) > 2):
        has_id = re.search(rf"\d|{names.MEDIA}$", row[0]) or names.are_ids([row[0], *firsts])
        return not has_id and bool(names.are_ids(firsts) or names.are_names(cells, lasts))
    return names.are_names(cells, lasts)


def _made_header(name: str, sample: Sequence[Sequence[str]], request: Request) -> list[str]:
    """Names for a table that has none: a published layout's, or `[id,] reference, hypothesis`, or `[id,] text`."""
    first_row, sides = [column[0] for column in sample], request.sides
    for pattern, header in _HEADERLESS.items() if len(sides) == 1 else ():
        if re.fullmatch(pattern, "\t".join(first_row)):
            return header.split()
    made, named = [str(n + 1) for n in range(len(sample))], [name for side in sides for name in request.named(side)]
    used = [n for n, column in enumerate(sample) if any(column)]
    if len(used) < len(sides) or (len(used) == 2 == len(sides) and names.are_ids(sample[used[0]])):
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
    return not is_score and bool(names.are_ids(cells) or (is_first and len(set(cells)) == len(cells)))


def _by_position(name: str, sample: Sequence[Sequence[str]], used: list[int], request: Request) -> dict[int, str]:
    first_row, sides = [column[0] for column in sample], request.sides
    may_have_ids = len(used) in (3, len(sides) + 1) and request["id_column"] in (None, "none")
    texts = used[1:] if may_have_ids and _could_be_ids(sample[used[0]]) else used
    if len(used) < len(sides):
        cause = "one_column"
    elif len(used) > 1 and _filled(first_row) == 1 and _starts_with_title(sample[used[0]]):
        cause = "title"
    elif len(texts) not in (2, len(sides)) or any(map(request.named, sides)):
        cause = "no_header"
    elif len(texts) == 2 and _are_labels(sample[texts[0]], sample[texts[1]], is_strict=sides == (REF,)):
        cause = "labels"
    else:
        return dict(zip(used[::-1], ["hypothesis", "reference", "id"] if texts[1:] else ["text", "id"], strict=False))
    raise fault(cause, name, row=quote(*first_row, most=6))


def _starts_with_title(cells: Sequence[str]) -> bool:
    title, *below = cells
    is_unlike = names.are_ids(below[len(below) // 2 :]) or (title.isascii() and names.mostly_arabic(below))
    return len(below) > 1 and " " in title and bool(is_unlike)


def _could_be_ids(cells: Sequence[str]) -> bool:
    """Whether few cells read as speech, which has spaces or Arabic letters and seldom a number in every row."""
    if all(re.search(rf"\d|{names.MEDIA}$", cell) and cell.count(" ") < 3 for cell in cells if cell):
        return True
    return 2 * sum(" " in cell or bool(names.ARABIC.search(cell)) for cell in cells) < len(cells)


def _are_labels(cells: Sequence[str], beside: Sequence[str], *, is_strict: bool) -> bool:
    """Whether two columns are something other than a reference and its hypothesis, such as a speaker and a text."""
    if names.are_ids(cells) and any(map(str.isalpha, "".join([*cells, *beside]))):
        return True
    related = any(set(left.split()) & set(right.split()) for left, right in zip(cells, beside, strict=True))
    are_tags = all(cell and cell.isascii() and " " not in cell for cell in cells) and names.mostly_arabic(beside)
    return len(cells) >= 3 and not related and (are_tags or (is_strict and " " in "".join(beside)))
