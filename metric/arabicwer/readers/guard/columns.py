"""Check one file: what the lines of each column of texts have in common."""

import re
from collections.abc import Callable, Sequence
from itertools import compress, count

from arabicwer.align.syntax import holds_alternatives
from arabicwer.errors import InputError
from arabicwer.messages import Message
from arabicwer.readers.guard.ends import check_ends, check_repeats
from arabicwer.readers.guard.evidence import shared_scaffolding
from arabicwer.readers.guard.patterns import MISREAD, SCAFFOLDING
from arabicwer.readers.options import HYP, Request, quote
from arabicwer.readers.storage import StoredColumn
from arabicwer.readers.transcript import Transcript

_WINDOW_ROWS = 60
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
        check_ends(file, beside)
        check_repeats(file)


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
