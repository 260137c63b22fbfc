"""Check one file: its first and last rows, and what the lines of each column of texts have in common."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import compress, count, islice, pairwise

from arabicwer.align.syntax import holds_alternatives
from arabicwer.errors import InputError
from arabicwer.messages import Message
from arabicwer.readers.guard.evidence import shared_scaffolding
from arabicwer.readers.guard.patterns import MISREAD, SCAFFOLDING, TOTAL
from arabicwer.readers.layout import names
from arabicwer.readers.options import HYP, Request, quote
from arabicwer.readers.storage import StoredColumn
from arabicwer.readers.transcript import KEY, PLACE, SYSTEM, Transcript

_WINDOW_ROWS = 60
_TRIED_PASSES = 20
_TAGS = r"<[^<>\s]*>|\[[^\W\d]\w*\]"
_LINE_ENDS = 200
"""Of a long line, so many characters are read at each end."""


def check(file: Transcript, request: Request, beside: Sequence[Transcript] = ()) -> None:
    """Raise an `InputError` that names the cause and the line, if a column of texts is not speech."""
    if file.format == "report":
        return
    for column in file.of(HYP).values():
        row = _first(column, holds_alternatives) if any("{" in "".join(block) for block in column.blocks()) else None
        if row is not None:
            raise InputError(
                Message(
                    "The hypothesis has alternatives, which are scored only in references: {line}.",
                    line=quote(column[row]),
                ),
                file.place(row),
                Message("Keep one of each, or check that the sides are not swapped."),
            )
    for column in file.texts:
        row = _first(column, re.compile(MISREAD.pattern).search) if request.log.encodings else None
        if row is not None:
            raise InputError(MISREAD.cause.with_fields(line=quote(column[row])), file.place(row), MISREAD.remedy)
    if request["verbatim"] or request["format"] == "lines":
        return
    for column in file.texts:
        last = max(len(column) - _WINDOW_ROWS, 0)
        for start in sorted({0, last // 2, last}):  # each alone, as files are often joined
            _check_window(file, start, column[start : start + _WINDOW_ROWS], has_tags=bool(request["tags"]))
    if len(file) > 1 and not file.in_pieces:
        _check_ends(file, beside)
        _check_repeats(file)


def _first(column: StoredColumn, is_faulty: Callable[[str], object]) -> int | None:
    return next(compress(count(), map(is_faulty, column)), None)


def _check_window(file: Transcript, start: int, texts: list[str], *, has_tags: bool) -> None:
    rows, lines = [], []
    for row, text in enumerate(texts, start):
        for written in text.split("\n", 20)[:20]:
            is_long = len(written) > 2 * _LINE_ENDS
            line = f"{written[:_LINE_ENDS]} {written[-_LINE_ENDS:]}" if is_long else written
            line = re.sub(_TAGS, "", line) if has_tags else line
            if line.strip():
                rows.append(row)
                lines.append(line.rstrip())
    trimmed = list(map(str.lstrip, lines))
    for kind in (MISREAD, *SCAFFOLDING):
        hits = list(compress(count(), map(re.compile(kind.pattern).search, trimmed)))
        enough = 1 if kind is MISREAD or len(lines) == 1 else max(len(lines) / 3, 2)
        if len(hits) >= enough:
            cause = kind.cause.with_fields(line=quote(trimmed[hits[0]]))
            raise InputError(cause, file.place(rows[hits[0]]), kind.remedy)
    found = shared_scaffolding(lines)
    if found:
        cause = found.cause.with_fields(part=quote(found.part), line=quote(trimmed[found.line]))
        remedy = Message("Remove it. If it is speech, use {option:verbatim=True}.")
        raise InputError(cause, file.place(rows[found.line]), remedy)


def _check_ends(file: Transcript, beside: Sequence[Transcript]) -> None:
    """Refuse a first row that names the columns or is a comment, and a last row that sums up."""
    first, last = ([(column[row] or "").strip() for column in file.texts] for row in (0, -1))
    below = [text or "" for text in file.text[1:20]]
    if file.format == "lines":
        others = [other.text[0].strip() for other in beside if other.format == "lines" and len(other)]
        is_header = names.are_names(first, below) or any(names.are_names([*first, other], []) for other in others)
    else:
        is_header = len(first) > 1 and names.are_names(first, [])
    if is_header or (len(first) == 1 and first[0].startswith("# ")):
        raise InputError(
            Message("The first row, {line}, looks like a column's name or a comment.", line=quote(first[0])),
            file.place(0),
            Message("Remove it from each file that has one."),
        )
    total = _total(file, last) if names.mostly_arabic(below) else None
    if total:
        raise InputError(
            Message("The last row, {line}, looks like a total.", line=quote(total)),
            file.place(len(file) - 1),
            Message("Remove it. If it is speech, use {option:verbatim=True}."),
        )


def _total(file: Transcript, last: list[str]) -> str | None:
    """What shows that the last row of an Arabic file sums up: its id, its label, or figures for its texts."""
    for ids in file.of(KEY).values():
        if _is_total(ids[-1]) and not re.search(r"\d", ids[-1]) and not _is_total(ids[-2]):
            return str(ids[-1])
    row, is_pair = " ".join(last).strip(), len(last) > 1
    if is_pair and all(names.ARABIC.search(text) and not re.search(r"\d", text) for text in last):
        return None
    is_labelled = _is_total(row) and (is_pair or re.search(r"\d", row))
    is_rate = is_pair and re.fullmatch(r"[A-Za-z_ :]+", last[0]) and re.fullmatch(r"\d+\.\d+%?|\d+%", last[1])
    are_counts = file.format == "log" and all(map(str.isdecimal, last))
    return row if is_labelled or is_rate or are_counts else None


def _is_total(text: str | None) -> bool:
    return bool(re.fullmatch(TOTAL, (text or "")[:200].replace("_", " ")))


def _check_repeats(file: Transcript) -> None:
    """Refuse a log without ids that goes through its references again, or that ends with a list of its worst pairs."""
    if file.format != "log" or SYSTEM in file or any(ids.repeated is None for ids in file.of(KEY).values()):
        return
    references, rows = list(map(hash, file.text)), list(map(hash, zip(*file.texts, strict=True)))
    again = _second_pass(references) or _closing_list(rows, file[PLACE][:])
    if again:
        raise InputError(
            Message("From here on, the log repeats earlier utterances, as in {line}.", line=quote(file.text[again])),
            file.place(again),
            Message("Keep one run in each file. If they were said again, use {option:verbatim=True}."),
        )


def _second_pass(references: list[int]) -> int | None:
    """The row from which the references are those from the top, three or more of them, or all."""
    starts = (
        row for row, reference in enumerate(references) if row > 1 and reference == references[0] != references[1]
    )
    rests = ((row, len(references) - row) for row in islice(starts, _TRIED_PASSES))
    return next((row for row, rest in rests if rest >= min(row, 3) and references[row:] == references[:rest]), None)


def _closing_list(rows: list[int], lines: list[int]) -> int | None:
    """The row below a heading from which every pair is an earlier one. A heading shows as a wider gap between rows."""
    firsts = {row: number for number, row in reversed(list(enumerate(rows)))}
    gaps = [below - above for above, below in pairwise(lines)]
    usual = Counter(gaps).most_common(1)[0][0] if gaps else 0
    repeats = range(max(firsts.values(), default=0) + 1, len(rows))
    return next((row for row in repeats if gaps[row - 1] > usual), None)
