"""The guard behind every reader. It refuses text that still holds a file's scaffolding, which would score as speech."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import compress, count, pairwise

from arabicwer.align.syntax import holds_alternatives
from arabicwer.readers import names
from arabicwer.readers.options import HYP, Request, fault, quote
from arabicwer.readers.storage import Column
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


def check(file: Transcript, request: Request, beside: Sequence[Transcript] = ()) -> None:
    """Raise an `InputError` that names the cause and the line, if a column of texts is not speech."""
    is_trusted = request["verbatim"] or request["format"] == "lines"
    for column in (column for column in file.of(HYP).values() if any("{" in "".join(b) for b in column.blocks())):
        _refuse_any(file, column, "hypothesis_alternatives", holds_alternatives)
    for column in file.texts:
        if request.log.encodings:
            _refuse_any(file, column, "scaffolding.misread", re.compile(_MISREAD).search)
        last = max(len(column) - _WINDOW, 0)
        for start in () if is_trusted else sorted({0, last // 2, last}):  # each alone, as files are often joined
            texts = column[start : start + _WINDOW]
            _check_window(file, start, [re.sub(_TAGS, "", text) for text in texts] if request["tags"] else texts)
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
        raise fault("scaffolding.header", file.place(0), line=quote(first[0]))
    is_summary = re.fullmatch(_SUMMARY, " ".join(last)[:200]) and (len(last) > 1 or re.search(r"\d", last[0]))
    if is_summary and names.mostly_arabic(below):
        raise fault("scaffolding.summary", file.place(len(file) - 1), line=quote(last[0]))


def _refuse_any(file: Transcript, column: Column, cause: str, is_faulty: Callable[[str], object]) -> None:
    if (row := next(compress(count(), map(is_faulty, column)), None)) is not None:
        raise fault(cause, file.place(row), line=quote(column[row]))


def _check_window(file: Transcript, start: int, texts: list[str]) -> None:
    """Refuse a kind of scaffolding that is on a third of the lines, and on more than one if there are more."""
    rows = [(row, line) for row, text in enumerate(texts, start) for line in text.split("\n", 20)[:20] if line.strip()]
    lines = [line.strip()[:300] for _, line in rows]
    found = [(cause, list(_matching(pattern, lines))) for cause, pattern in SCAFFOLDING.items()]
    found += [("counters", _counters(lines)), ("times", _clocks(lines)), ("labels", _speakers(lines))]
    found += [("markup", _frames(lines, frame)) for frame in (f"^({_OTHER}+){_LETTER}", f"{_LETTER}({_OTHER}+)$")]
    for cause, hits in found:
        if len(hits) >= (1 if cause == "misread" or len(lines) == 1 else max(len(lines) / 3, 2)):
            raise fault(f"scaffolding.{cause}", file.place(rows[hits[0]][0]), line=quote(lines[hits[0]]))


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
    frame, times = (Counter(map(names.shape, found.values())).most_common(1) or [("", 0)])[0]
    is_score = "0.0" in frame and (len(lines) > 9 or all(re.search(r"(?:-\d+|\b0)\.", text) for text in found.values()))
    is_sign = re.search(r"[<>\[=*#_\\\u2022]|\(\s*[A-Za-z].*\"|^\s*[a-z]{2}\s*$", frame)
    return list(found) if (is_sign or is_score) and times >= 0.9 * len(lines) and len(set(lines)) > 2 else []


def _matching(pattern: str, lines: list[str]) -> dict[int, str]:
    """What a pattern, or its last group, finds in each line that has it."""
    found = enumerate(map(re.compile(pattern).search, lines))
    return {n: match[match.lastindex or 0] for n, match in found if match}
