"""A line for each utterance, segment or word: plain text, Kaldi, and NIST's trn, STM and CTM."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import compress, repeat

from arabicwer.errors import InputError, at
from arabicwer.messages import Message, Text
from arabicwer.readers.formats.subtitles import SPEAKER_LABEL
from arabicwer.readers.options import quote
from arabicwer.readers.sources import DIRECTION_MARKS, PADDING
from arabicwer.readers.tables import Block, RawTable, by_columns, fixed_table

_TIME = r"(-?\d{1,9}(?:\.\d*)?(?:[eE]-\d\d?)?|\.\d+)"
STM = rf"(\S+)\s+(\S+)\s+(\S+)\s+{_TIME}\s+{_TIME}(?:\s+<(?!(?i:unk|noise)>)([^<>\s]*)>)?(?:\s+|$)(.*)"
CTM = rf"(\S+)\s+(\S+)\s+{_TIME}\s+{_TIME}\s+(\S+)(?:\s+(?:[-+\d.eE]+|NA)(?:\s+[a-z-]+(?:\s+\S+)?|\s+NA\s+\S+)?)?"
_SPACE = r"[^\S\n]"
_PAD = rf"{_SPACE}*+(?:[{DIRECTION_MARKS}]++{_SPACE}*+)*"
_KEYED = {  # each matches every line once; in trn, a decoder's score may follow the id
    "kaldi": rf"(?m)^{_PAD}(?:;;.*|(\S*){_SPACE}*(.*))",
    "trn": rf"(?m)^(?:(?!;;)(.*)\({_SPACE}*+([^\s()]++)(?:{_SPACE}++-?[\d.]++)?{_SPACE}*+\){_PAD}$|.*)",
}

Match = re.Match[str]
Numbered = Iterable[tuple[Sequence[int], Sequence[str]]]


def is_content(line: str) -> bool:
    return bool(line.strip(PADDING).strip()) and not line.lstrip().startswith(";;")


def split(lines: Sequence[str], layout: str) -> tuple[list[str], list[str]]:
    """The id and the text of each line. The id is empty where there is none."""
    found = re.findall(_KEYED[layout], "\n".join(lines)) if lines else []
    ids, texts = ([cells[n] for cells in found] for n in ((0, 1) if layout == "kaldi" else (1, 0)))
    return list(map(str.strip, ids, repeat(PADDING))), texts if layout == "kaldi" else list(map(str.rstrip, texts))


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


def table(name: str, format_: str, blocks: Numbered) -> RawTable:
    if format_ in ("lines", "whisperx"):
        unlabelled = partial(re.compile(rf"{SPEAKER_LABEL} ?").sub, "") if format_ == "whisperx" else None
        texts = ((numbers, [list(map(unlabelled, lines)) if unlabelled else lines]) for numbers, lines in blocks)
        return fixed_table(name, format_, "text", texts)
    if format_ in _TIMED:
        header, cells = _TIMED[format_]
        rows = ([(n, *cells(match)) for n, match in matches(name, format_, *block)] for block in blocks)
        return fixed_table(name, format_, header, map(by_columns, rows))
    return fixed_table(name, format_, "id text", keyed_blocks(name, format_, blocks))


def keyed_blocks(name: str, layout: str, blocks: Numbered) -> Iterator[Block]:
    for numbers, lines in blocks:
        ids, texts = split(lines, layout)
        if all(ids):
            yield numbers, [ids, texts]
            continue
        kept = list(map(is_content, lines))
        for number, line, id_ in compress(zip(numbers, lines, ids, strict=True), kept):
            if not id_ and layout == "trn":
                raise InputError(
                    Message("{line} does not end with an id in brackets.", line=quote(line)),
                    at(name, number),
                    Message("Give every line an id."),
                )
            if not id_:
                raise InputError(
                    Message("{line} does not start with an id.", line=quote(line)),
                    at(name, number),
                    Message("Give every line an id."),
                )
        yield list(compress(numbers, kept)), [list(compress(ids, kept)), list(compress(texts, kept))]


def matches(name: str, format_: str, numbers: Sequence[int], lines: Sequence[str]) -> Iterator[tuple[int, Match]]:
    """Each line of STM or CTM that is no comment, taken apart."""
    match_line = re.compile(STM if format_ == "stm" else CTM).fullmatch
    for number, line in zip(numbers, lines, strict=True):
        match = match_line(line.strip(PADDING))
        if match and not match[1].startswith(";;"):
            yield number, match
        elif is_content(line):
            raise _unreadable(format_, line, at(name, number))


def _unreadable(format_: str, line: str, place: Text) -> InputError:
    if "<ALT_BEGIN>" in line:
        return InputError(
            Message("The hypothesis has alternatives, which are scored only in references: {line}.", line=quote(line)),
            place,
            Message("Keep one of each, or check that the sides are not swapped."),
        )
    if format_ == "stm":
        return InputError(
            Message("{line} is not STM.", line=quote(line)),
            place,
            Message("Write it as: recording channel speaker start end text."),
        )
    return InputError(
        Message("{line} is not CTM.", line=quote(line)),
        place,
        Message("Write it as: recording channel start duration word."),
    )
