"""The guard behind every reader. It refuses text that still holds a file's scaffolding, which would score as speech."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import compress, count, pairwise

from arabicwer.align.syntax import holds_alternatives
from arabicwer.errors import InputError
from arabicwer.messages import Message, Text
from arabicwer.readers.layout import names
from arabicwer.readers.layout.ids import shape
from arabicwer.readers.options import HYP, Request, quote
from arabicwer.readers.storage import StoredColumn
from arabicwer.readers.tables import seconds
from arabicwer.readers.transcript import Transcript

_WINDOW = 60
_CLOCK = r"\d{1,2}:\d\d(?::\d\d)?"
_LETTER, _OTHER = r"[\u0621-\u06d3]", r"[^\u0621-\u06d3]"
_ROLES = "المتحدثة?|متحدث|المتكلم|المذيعة?|المقدم|الضيف|المتصل|المرجع|الفرضية|التوقع|الناتج|النص|اسپیکر"
_MISREAD = r"(?:[\u0637\u0638\xd8\xd9][\xa2-\xaa\xac-\xba\u201e\u2020\u2021\u2026\u02c6]){2}"
"""Two Arabic letters in UTF-8, read as Windows-1256 or Windows-1252."""
_TOKENS = r"(?i:<\|[\w.]+\|>|</s>|<s>(?!\S)|<pad>|\[pad\]|<blank>|<[se]os(?:/eos)?>)"
_TAGS = r"<[^<>\s]*>|\[[^\W\d]\w*\]"
_SUMMARY = r"(?i)(?:\W*(?:[wc]er|total|average|avg|mean|overall|final|المتوسط|المجموع|الإجمالي)\b)+[\W\d]*"
SCAFFOLDING = {
    "misread": _MISREAD,
    "question_marks": rf"""(?x) ^(?!.*{_LETTER}).*\?\?\ ?\?\? | ^[?\ ]{{3,}}$ | {_LETTER}\?+{_LETTER} | \ufffd{{3}}
        | [\xc0-\xff]{{4}}""",
    "tokens": _TOKENS,
    "times": rf"""(?x) \d:\d\d[.,]\d\d | \d:\d\d:\d\d:\d | --> | [\[(<|]\s*(?:{_CLOCK}|\d+\.\d+s?)\s*[-\])>|,]
        | ^(?:[!-~]+\s+){{0,3}}\d+\.\d+s?[\s,|-]+\d+\.\d | \d\.\d+[\s,]+\d+\.\d+$ | ^{_CLOCK}\s*[-\u2013]\s*{_CLOCK}
        | ^\[\d+-\d+\] | ^\d+s-\d+s | ^\d+\s+\d{{4,}}\s+{_LETTER}""",
    "file_names": rf"(?x) \w{names.MEDIA}\b | ^[\[(]?(?:/|\./|[A-Z]:\\)[\w.-]+[/\\]\w",
    "labels": rf"""(?x) ^[\[(*\s]*(?:[A-Za-z][!-9A-z\ ]{{0,24}}|(?:{_ROLES})(?:\ ?\w{{1,7}})?)[\])*]*
        \ ?[:=](?!//|\d\d\b)
        | ^\W?(?:(?i:speaker|spk)[\ _]?\w{{1,2}}\b|(?:{_ROLES})\ ?\d)
        | ^[STHDP]-\d+\s | ^(?:{_LETTER}|{_LETTER}+\ \d+):\ """,
    "markup": rf"""(?x) <\w+\ [\w:]+=["'] | </(?:p|div|td|w|seg|text)> | <br\ ?/?> | &\#\w+; | \{{\\\w | ^\{{\d+\}}\{{
        | \u2581 | \w@@\  | {_LETTER}\ ?\|\ ?{_LETTER}.*\|
        | ^[\[({{]+\s*["'].*["'][,:\])}}] | ^b["']\\ | ^\w+\(\w+= | \\u06\w\w | \\xd[89] | \x1b\[ | ^\|\ .*\|$
        | ^\[\d+,\ ?\d+, | ^[-=*_\#]{{3,}}$""",
    "ids": r"""(?x) ^\W?[!-~]*(?:[A-Za-z\d]_\d|\d_[A-Za-z]|\b(?:utt|seg|clip)-?\d)
        | [A-Za-z]_\d+\b""",
}
"""What speech does not have on most of its lines."""


_ADVICE = {
    "misread": (
        Message("The text is UTF-8 that was read in another encoding, as in {line}."),
        Message("Save the whole of the original as UTF-8."),
    ),
    "question_marks": (
        Message("Letters were lost when the file was saved, as in {line}."),
        Message("Save the original again as CSV UTF-8 or xlsx."),
    ),
    "tokens": (
        Message("The text holds a model's special tokens, which would be scored as speech, as in {line}."),
        Message("Remove them, or name only policies that remove tags, such as spoken-ar."),
    ),
    "times": (
        Message("The text holds times, which would be scored as speech, as in {line}."),
        Message("Remove them, or export the file in a format that is read."),
    ),
    "file_names": (
        Message("The text holds file names, which would be scored as speech, as in {line}."),
        Message("Remove them, or export the file in a format that is read."),
    ),
    "labels": (
        Message("The text holds labels of fields or speakers, which would be scored as speech, as in {line}."),
        Message("Remove them, or export the file in a format that is read."),
    ),
    "markup": (
        Message("The text holds markup or scores, which would be scored as speech, as in {line}."),
        Message("Remove them, or export the file in a format that is read."),
    ),
    "ids": (
        Message("The text holds ids, which would be scored as speech, as in {line}."),
        Message("Remove them, or export the file in a format that is read."),
    ),
    "counters": (
        Message("The text holds counters, which would be scored as speech, as in {line}."),
        Message("Remove them, or export the file in a format that is read."),
    ),
}
"""For each kind of scaffolding, the cause of the error, which quotes a line, and its remedy."""


def check(file: Transcript, request: Request, beside: Sequence[Transcript] = ()) -> None:
    """Raise an `InputError` that names the cause and the line, if a column of texts is not speech."""
    is_trusted = request["verbatim"] or request["format"] == "lines"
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
        row = _first(column, re.compile(_MISREAD).search) if request.log.encodings else None
        if row is not None:
            raise _refusal("misread", file.place(row), column[row])
        if not is_trusted:
            _check_windows(file, column, has_tags=bool(request["tags"]))
    if len(file) > 1 and not (is_trusted or file.in_pieces):
        _check_ends(file, beside)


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
    is_summary = re.fullmatch(_SUMMARY, " ".join(last)[:200]) and (len(last) > 1 or re.search(r"\d", last[0]))
    if is_summary and names.mostly_arabic(below):
        raise InputError(
            Message("The last row, {line}, looks like a total.", line=quote(last[0])),
            file.place(len(file) - 1),
            Message("Remove it."),
        )


def _first(column: StoredColumn, is_faulty: Callable[[str], object]) -> int | None:
    return next(compress(count(), map(is_faulty, column)), None)


def _refusal(kind: str, place: Text, line: str) -> InputError:
    cause, remedy = _ADVICE[kind]
    return InputError(cause.with_fields(line=quote(line)), place, remedy)


def _check_windows(file: Transcript, column: StoredColumn, *, has_tags: bool) -> None:
    """Check the start, the middle and the end each alone, as files are often joined."""
    last = max(len(column) - _WINDOW, 0)
    for start in sorted({0, last // 2, last}):
        texts = column[start : start + _WINDOW]
        _check_window(file, start, [re.sub(_TAGS, "", text) for text in texts] if has_tags else texts)


def _check_window(file: Transcript, start: int, texts: list[str]) -> None:
    """Refuse a kind of scaffolding that is on a third of the lines, and on more than one if there are more."""
    rows = [(row, line) for row, text in enumerate(texts, start) for line in text.split("\n", 20)[:20] if line.strip()]
    lines = [line.strip()[:300] for _, line in rows]
    found = [(cause, list(_matching(pattern, lines))) for cause, pattern in SCAFFOLDING.items()]
    found += [("counters", _counters(lines)), ("times", _clocks(lines)), ("labels", _speakers(lines))]
    found += [("markup", _frames(lines, frame)) for frame in (f"^({_OTHER}+){_LETTER}", f"{_LETTER}({_OTHER}+)$")]
    for cause, hits in found:
        if len(hits) >= (1 if cause == "misread" or len(lines) == 1 else max(len(lines) / 3, 2)):
            raise _refusal(cause, file.place(rows[hits[0]][0]), lines[hits[0]])


def _counters(lines: list[str]) -> list[int]:
    """Lines that count 1, 2, 3, either between the texts or at the start of each. A list of numbers alone is speech."""
    found = _matching(r"^[\[(#]?(\d{1,9})(?:$|[-.)\]:|,;](?!\d))", lines)
    steps = [int(after) - int(before) for before, after in pairwise(found.values())]
    has_words = 3 * sum(any(map(str.isalpha, line)) for line in lines) >= len(lines)
    return list(found) if has_words and 2 * steps.count(1) > len(steps) else []


def _clocks(lines: list[str]) -> list[int]:
    """Lines that start or end with a running time, which unlike times of day starts with a zero."""
    found = _matching(rf"(^{_CLOCK}\b|\b{_CLOCK}$)", lines)
    times = [seconds(time) or 0 for time in found.values()]
    return list(found) if len(times) > 1 and times == sorted(times) and re.match("0+:", found[min(found)]) else []


def _speakers(lines: list[str]) -> list[int]:
    """Lines that nearly all start with one of a few names and a colon. A chain of "he said:" is speech."""
    found = _matching(r"^([^\W\d]+(?: \w+)?) ?: ", lines)
    labels = set(found.values())
    are_names = 1 < len(labels) < len(found) >= 0.9 * len(lines) and not re.search("قال|قول|قل|کہا", " ".join(labels))
    return list(found) if are_names else []


def _frames(lines: list[str], pattern: str) -> list[int]:
    """Different Arabic lines that nearly all start, or end, with one thing that is no word, as `<ar>` or a score."""
    found = _matching(pattern, lines)
    frame, times = (Counter(map(shape, found.values())).most_common(1) or [("", 0)])[0]
    is_score = "0.0" in frame and (len(lines) > 9 or all(re.search(r"(?:-\d+|\b0)\.", text) for text in found.values()))
    is_sign = re.search(r"[<>\[=*#_\\\u2022]|\(\s*[A-Za-z].*\"|^\s*[a-z]{2}\s*$", frame)
    return list(found) if (is_sign or is_score) and times >= 0.9 * len(lines) and len(set(lines)) > 2 else []


def _matching(pattern: str, lines: list[str]) -> dict[int, str]:
    """What a pattern, or its last group, finds in each line that has it."""
    found = enumerate(map(re.compile(pattern).search, lines))
    return {n: match[match.lastindex or 0] for n, match in found if match}
