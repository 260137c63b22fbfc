"""A line for each utterance, segment or word: plain text, Kaldi, icefall, and NIST's trn, STM and CTM."""

import ast
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import compress, repeat

from arabicwer.errors import at
from arabicwer.readers import names
from arabicwer.readers.options import fault, quote
from arabicwer.readers.sources import DIRECTION_MARKS, PADDING
from arabicwer.readers.subtitles import SPEAKER_LABEL
from arabicwer.readers.tables import Block, Table, by_columns, fixed

_TIME = r"(-?\d{1,9}(?:\.\d*)?(?:[eE]-\d\d?)?|\.\d+)"
STM = rf"(\S+)\s+(\S+)\s+(\S+)\s+{_TIME}\s+{_TIME}(?:\s+<(?!(?i:unk|noise)>)([^<>\s]*)>)?(?:\s+|$)(.*)"
CTM = rf"(\S+)\s+(\S+)\s+{_TIME}\s+{_TIME}\s+(\S+)(?:\s+(?:[-+\d.eE]+|NA)(?:\s+[a-z-]+(?:\s+\S+)?|\s+NA\s+\S+)?)?"
_ICEFALL = r"(\S+):\s(ref|hyp|timestamp_ref|timestamp_hyp)=(.*)"
_SPACE = r"[^\S\n]"
_PAD = rf"{_SPACE}*+(?:[{DIRECTION_MARKS}]++{_SPACE}*+)*"
_KEYED = {  # each matches every line once; in trn, a decoder's score may follow the id
    "kaldi": rf"(?m)^{_PAD}(?:;;.*|(\S*){_SPACE}*(.*))",
    "trn": rf"(?m)^(?:(?!;;)(.*)\({_SPACE}*+([^\s()]++)(?:{_SPACE}++-?[\d.]++)?{_SPACE}*+\){_PAD}$|.*)",
}
_BACKSLASH = re.compile(r"""(?P<escape>\\[\\'"abfnrtv0-7xNuU])|\\""")

Match = re.Match[str]
Numbered = Iterable[tuple[Sequence[int], Sequence[str]]]


def _is_content(line: str) -> bool:
    return bool(line.strip(PADDING).strip()) and not line.lstrip().startswith(";;")


def signature(sample: Sequence[str]) -> str | None:
    """The format that most of the first lines have, if it is STM, CTM, icefall's, or WhisperX's text with speakers."""
    lines = [line[:300].strip(PADDING) for line in sample[:60] if _is_content(line)]
    for format_, pattern, sign in (
        ("icefall", _ICEFALL, ""),
        ("ctm", CTM, r"\S+\s+\w{1,2}\s+\d+\.\d"),
        ("stm", STM, r"\S+\s+\w{1,2}\s+(?:[A-Za-z]|\S+\s+(?:\d+\s+)?\d+\.\d)"),
    ):
        found = [line for line in lines if re.fullmatch(pattern, line)]
        if 2 * len(found) > len(lines) and any(re.match(sign, line) for line in found):
            return format_
    return "whisperx" if 2 * sum(line.startswith("[SPEAKER_") for line in lines) > len(lines) else None


def split(lines: Sequence[str], layout: str) -> tuple[list[str], list[str]]:
    """The id and the text of each line. The id is empty where there is none."""
    found = re.findall(_KEYED[layout], "\n".join(lines)) if lines else []
    ids, texts = ([cells[n] for cells in found] for n in ((0, 1) if layout == "kaldi" else (1, 0)))
    return list(map(str.strip, ids, repeat(PADDING))), texts if layout == "kaldi" else list(map(str.rstrip, texts))


def has_ids(sample: Sequence[str], layout: str) -> bool | None:
    """Whether lines have ids as Kaldi or trn has them. None means that they could be ids or words."""
    tokens, texts = split(list(filter(_is_content, sample)), layout)
    found = list(filter(None, tokens))
    if 2 * len(found) < len(tokens) or not (found and (any(texts) or layout == "trn")):
        return False
    before_arabic = 2 * sum(bool(names.ARABIC.match(text)) for text in texts) > len(texts)
    are_codes = len(set(found)) > 2 and all(re.fullmatch(rf"(?a)[\w-]{{{len(found[0])}}}", code) for code in found)
    judged = (are_codes and len(found[0]) > 10 and before_arabic) or names.are_ids(found)  # such as UUIDs
    if len(found) < len(tokens):
        return None if judged else False
    if judged is not False or len(set(found)) < len(found) or not all(map(str.isascii, found)):
        return judged
    # Latin tokens that never repeat are suspect, the sooner if they stand in brackets or before Arabic.
    if layout == "trn":
        return None if len(found) > 1 or re.fullmatch(r"[A-Za-z].*\d", found[0]) else False
    return None if len(found) >= (3 if before_arabic and found[0][0].isalpha() else 50) else False


def _stm_cells(match: Match) -> tuple[object, ...]:
    recording, channel, speaker, start, end, labels, text = match.groups()
    each = [label or None for label in (labels or "").split(",")] + [None] * 4
    return recording, channel, speaker, float(start), float(end), text, labels, *each[:4]


def _ctm_cells(match: Match) -> tuple[object, ...]:
    recording, channel, start, duration, word = match.groups()
    return recording, channel, float(start), float(duration), word


_TIMED = {
    "stm": ("recording channel speaker start end text label label1 label2 label3 label4", _stm_cells),
    "ctm": ("recording channel start duration text", _ctm_cells),
}


def table(name: str, format_: str, blocks: Numbered) -> Table:
    if format_ in ("lines", "whisperx"):
        unlabelled = partial(re.compile(SPEAKER_LABEL).sub, "") if format_ == "whisperx" else None
        texts = ((numbers, [list(map(unlabelled, lines)) if unlabelled else lines]) for numbers, lines in blocks)
        return fixed(name, format_, "text", texts)
    if format_ == "icefall":
        return fixed(name, format_, "id ref hyp", _icefall(name, blocks))
    if format_ in _TIMED:
        header, cells = _TIMED[format_]
        rows = ([(n, *cells(match)) for n, match in matches(name, format_, *block)] for block in blocks)
        return fixed(name, format_, header, map(by_columns, rows))
    return fixed(name, format_, "id text", with_ids(name, format_, blocks))


def with_ids(name: str, layout: str, blocks: Numbered) -> Iterator[Block]:
    for numbers, lines in blocks:
        ids, texts = split(lines, layout)
        if all(ids):
            yield numbers, [ids, texts]
            continue
        kept = list(map(_is_content, lines))
        for number, line, id_ in compress(zip(numbers, lines, ids, strict=True), kept):
            if not id_:
                raise fault(f"not_{layout}", at(name, number), line=quote(line))
        yield list(compress(numbers, kept)), [list(compress(ids, kept)), list(compress(texts, kept))]


def matches(name: str, format_: str, numbers: Sequence[int], lines: Sequence[str]) -> Iterator[tuple[int, Match]]:
    """Each line of STM, CTM or icefall that is no comment, taken apart."""
    match_line = re.compile({"stm": STM, "ctm": CTM, "icefall": _ICEFALL}[format_]).fullmatch
    for number, line in zip(numbers, lines, strict=True):
        if (match := match_line(line.strip(PADDING))) and not match[1].startswith(";;"):
            yield number, match
        elif _is_content(line):
            cause = "hypothesis_alternatives" if "<ALT_BEGIN>" in line else f"not_{format_}"
            raise fault(cause, at(name, number), line=quote(line))


def _icefall(name: str, blocks: Numbered) -> Iterator[Block]:
    """A `ref=` line and then a `hyp=` line for each cut, with a Python list of words or plain text."""
    waiting: tuple[int, str, str] | None = None
    for block in blocks:
        rows = []
        for number, match in matches(name, "icefall", *block):
            id_, side, text = match.groups()
            if side == "ref" and not waiting:
                waiting = number, id_, _listed(text, name, number)
            elif side == "hyp" and waiting and waiting[1] == id_:
                rows.append((*waiting, _listed(text, name, number)))
                waiting = None
            elif side in ("ref", "hyp"):
                raise fault("not_icefall", at(name, number), line=quote(match[0]))
        if sum(map(len, tokens := " ".join(row[2] for row in rows).split())) == len(tokens) > 8:
            raise fault("characters", at(name, rows[0][0]))
        yield by_columns(rows)
    if waiting:
        raise fault("not_icefall", at(name, waiting[0]), line=quote(waiting[1]))


def _listed(text: str, name: str, number: int) -> str:
    if not re.match(r"""\[['"\]]""", text):
        return text
    try:
        return " ".join(ast.literal_eval(_BACKSLASH.sub(_as_escape, text)))
    except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
        raise fault("not_icefall", at(name, number), line=quote(text)) from None


def _as_escape(backslash: Match) -> str:
    """A backslash that starts no escape stands for itself, but Python warns of it unless it is doubled."""
    return backslash["escape"] or 2 * backslash[0]
