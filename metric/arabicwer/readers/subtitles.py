"""SRT and WebVTT, read as one document."""

import html
import re
from collections.abc import Iterator
from itertools import groupby

from arabicwer.errors import InputError
from arabicwer.readers.ids import PADDING
from arabicwer.readers.messages import counted, quote
from arabicwer.readers.sources import Lines
from arabicwer.readers.transcript import Batch, Transcript

_TIME = r"\d{1,4}:\d[\d:.,\u060c]{0,15}"
_SPAN = rf"{_TIME}\s*(?:[-\u2013\u2014]{{1,3}} ?>|\u2192)\s*{_TIME}"
_TIMING = re.compile(rf"{_SPAN}|\[{_SPAN}\](?P<text>.*)")  # Whisper prints the second form
_BROKEN_TIMING = re.compile(rf"{_TIME}\s*-->|\d+:\d\d:\d\d[.,]\d{{3}}")
_VTT_ASIDE = re.compile(r"WEBVTT|NOTE(?:\s|$)|(?:STYLE|REGION)$")
_WORD_TIME = re.compile(rf"<{_TIME}><c>")
# Only known tags go: <UNK> is a word, and < and > are letters in Buckwalter.
_MARKUP = re.compile(
    rf"</?(?:[bcisu]|em|strong|ruby|rt)(?:\.[^\s<>]*)?>|</?(?:v|lang|font|span)(?:[.\s][^<>]*)?>|<{_TIME}>"
    r"|\{\\[^{}]*\}|\{/?[biu]\}",
    re.IGNORECASE,
)
_BREAK = re.compile(r"<br ?/?>|\\[Nh]", re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w{1,10};")


def recognises(file: Lines) -> bool:
    lines = [line.strip(PADDING) for line in file.sample[:10]]
    return bool(lines) and (lines[0].startswith("WEBVTT") or any(map(_TIMING.match, lines)))


def read(file: Lines) -> Transcript:
    return Transcript(file.name, _batches(file), is_document=True, notes=file.notes)


def _batches(file: Lines) -> Iterator[Batch]:
    lines = _cue_lines(file)
    texts = [text for text in map(_plain, lines) if text]
    if any(map(_WORD_TIME.search, lines)):
        rolling, texts = texts, [text for text, _ in groupby(texts)]
        if repeats := len(rolling) - len(texts):
            file.notes.append(f"{file.name} has rolling captions: left out {counted(repeats, 'repeated line')}.")
    yield Batch([1], [[" ".join(texts)]])


def _plain(line: str) -> str:
    text = _BREAK.sub(" ", _MARKUP.sub("", line))
    return _ENTITY.sub(lambda match: html.unescape(match[0]), text).strip()


def _cue_lines(file: Lines) -> list[str]:
    """The lines of text, without headers, comments, cue numbers and timings."""
    is_vtt = bool(file.sample) and file.sample[0].strip(PADDING).startswith("WEBVTT")
    kept: list[str] = []
    since_timing = 0  # how many of the kept lines follow the last timing
    in_block = 0  # how many lines came since the last blank one
    started = aside = numbered = False
    for number, raw in file.numbered():
        line = raw.strip(PADDING)
        if not line:
            in_block, aside = 0, False
            continue
        if timing := _TIMING.match(line):
            has_number = since_timing > 0 and kept[-1].strip(PADDING).rstrip(".").isdecimal()
            numbered = numbered if started else has_number
            if (has_number and numbered) or (since_timing and in_block == 1 and (is_vtt or has_number)):
                kept.pop()
            if not started and kept:
                file.notes.append(f"{file.name}: left out {counted(len(kept), 'line')} above the first cue.")
                kept.clear()
            kept.append(timing["text"] or "")
            started, aside, since_timing = True, False, 0
        elif aside or (is_vtt and not in_block and _VTT_ASIDE.match(line)):
            aside = True
        elif _BROKEN_TIMING.match(line):
            raise InputError(
                f"{file.name}, line {number}: {quote(line)} is not a timing. Write it as 00:00:01,000 --> 00:00:02,500."
            )
        else:
            kept.append(raw)
            since_timing += 1
        in_block += 1
    if kept and not started:
        raise InputError(f"{file.name}: has no subtitle timings. For plain text use --input-format lines --document.")
    return kept
