"""SRT, WebVTT, SBV, ASS and the timed lines that Whisper prints, as cues that each say their words once."""

import html
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from arabicwer.errors import InputError, at
from arabicwer.messages import Message, Text
from arabicwer.readers.formats import console, toolkits
from arabicwer.readers.options import Request, quote
from arabicwer.readers.sources import PADDING
from arabicwer.readers.tables import RawTable, by_columns, fixed_table, seconds

_CLOCK = r"\d{1,4}:\d\d?(?::\d\d?)?(?:[.,\u060c]\d{1,6})?"
_ARROW = r"\s*(?:[-\u2013\u2014]{1,3} ?>|\u2192)\s*"
_SECONDS = rf"{_CLOCK}|\d{{1,6}}\.\d{{1,20}}s?"
_PRINTED_TIMING = rf"\[({_SECONDS}){_ARROW}({_SECONDS})\]"
_TIMING = rf"({_CLOCK}){_ARROW}({_CLOCK})|(\d+:\d\d:\d\d\.\d+),(\d+:\d\d:\d\d\.\d+)$|{_PRINTED_TIMING}"
_BROKEN_TIMING = rf"{_CLOCK}\s*-->|\d+:\d\d:\d\d[.,]\d{{3}}"
# Only known tags go: <UNK> is a word, and < and > are letters in Buckwalter.
_MARKUP = (
    rf"</?(?:[bcisu]|em|strong|ruby|rt)(?:\.[^\s<>]*)?>|</?(?:v|lang|font|span)(?:[.\s][^<>]*)?>|<{_CLOCK}>"
    r"|\{\\[^{}]*\}|\{/?[biu]\}"
)
_BREAK = r"<br ?/?>|\\[Nh]"
SPEAKER_LABEL = r"(?i:[\[(]speaker[ _]?(?:\w{1,3}|\?|turn)[\])]:?|^speaker[ _]?\w{1,3}:)"
_HIGHLIGHT = r"(?i)<(?:u>|b>|font )|\{[^{}]*\\(?:[1-4]?c&|[ub]1|r\w|fsc[xy]|1?a(?:lpha)?&)"
_ASS_FIELDS = ["layer", "start", "end", "style", "name", "marginl", "marginr", "marginv", "effect", "text"]
_TOUCHING, _FLASH = 0.1, 0.05
"""Seconds: the widest gap between cues that follow without a break, and the longest cue that nobody could read."""


@dataclass
class Cue:
    """Its times, the line on which they stand, and its lines of text as written, by their numbers."""

    number: int
    start: float
    end: float
    lines: dict[int, str] = field(default_factory=dict)


def is_webvtt(lines: Iterable[str]) -> bool:
    return next(filter(None, lines), "").strip(PADDING).startswith("WEBVTT")


def timing_of(line: str) -> re.Match[str] | None:
    """The times that start a line. Those that Whisper prints may follow a progress bar."""
    return re.match(_TIMING, console.printed(line) if "[" in line[1:] else line)


def split(line: str) -> list[str]:
    """A line's stretches of speech, with its markup, breaks and speaker's label between them."""
    return re.split(f"(?i)({_MARKUP}|{_BREAK}|{SPEAKER_LABEL})", line)


def unescaped(text: str) -> str:
    return re.sub(r"&#?\w{1,10};", lambda match: html.unescape(match[0]), text)


def _plain(line: str) -> str:
    return unescaped("".join(split(re.sub(f"(?i){_BREAK}", " ", line))[::2])).strip()


def cues(name: str, lines: Sequence[str]) -> list[Cue]:
    """The cues of SRT and its kin. The first holds whatever stands outside them.

    Subtitle libraries drop a cue's last line if it is a number, and keep WebVTT's notes and cue names as speech.
    """
    is_vtt, found = is_webvtt(lines[:9]), [Cue(0, 0, 0)]
    block_start, is_aside, numbered_at = 1, False, 0
    for number, line in enumerate((line.strip(PADDING) for line in lines), 1):
        timing = timing_of(line)
        if not line:
            block_start, is_aside = number + 1, False
        elif timing:
            last, text = next(reversed(found[-1].lines.items()), (0, ""))
            is_number = text.strip(PADDING).rstrip(".").isdecimal()
            numbered_at = number - last if is_number and len(found) == 1 else numbered_at
            is_name = last == block_start == number - 1 and (is_vtt or is_number)
            if is_name or (is_number and number - last == numbered_at):
                del found[-1].lines[last]
            start, end = (seconds(time) or 0.0 for time in timing.groups() if time)
            found.append(Cue(number, start, end, {number: timing.string[timing.end() :]} if timing[5] else {}))
            is_aside = False
        elif is_aside or (is_vtt and number == block_start and re.match(r"WEBVTT|NOTE(?:\s|$)|STYLE$|REGION$", line)):
            is_aside = True
        elif re.match(_BROKEN_TIMING, line) or re.search(_PRINTED_TIMING, line):
            raise InputError(
                Message("{line} is not a timing.", line=quote(line)),
                at(name, number),
                Message("Write it as 00:00:01,000 --> 00:00:02,500."),
            )
        elif found[-1].number in found[-1].lines:  # Whisper prints a cue's text beside its timing, and on no other line
            _check_not_speech(line, at(name, number), found[-1], follows_cue=found[-1].number >= block_start)
            found[0].lines[number] = line
        else:
            found[-1].lines[number] = lines[number - 1]
    if found[0].lines and len(found) == 1:
        raise _no_timings(name)
    return found


def _no_timings(name: str) -> InputError:
    remedy = Message("If it is plain text, give it the extension .txt.")
    return InputError(Message("It has no subtitle timings."), name, remedy)


def _check_not_speech(line: str, place: Text, above: Cue, *, follows_cue: bool) -> None:
    """A program's own messages are in ASCII. They stand apart, have its marks, or start a sentence below Arabic."""
    is_ascii = not any(char.isalpha() and not char.isascii() for char in console.without_files(line))
    is_new_sentence = console.has_arabic(above.lines[above.number]) and not (line[0].islower() and " " in line)
    if not is_ascii or (follows_cue and not is_new_sentence and not re.search("[:=_%|/]", line)):
        cause = Message("{line} has no timing, unlike the lines above it.", line=quote(line))
        raise InputError(cause, place, Message("Remove it, or join it to the line that it belongs to."))


def ass_events(name: str, lines: Sequence[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """The number and the fields of each line of dialogue that is not a drawing. The text is the last field."""
    fields, is_event = _ASS_FIELDS, False
    for number, line in enumerate(lines, 1):
        kind, _, rest = line.lstrip(PADDING).partition(":")
        if kind.startswith("["):
            is_event = kind.strip().lower() == "[events]"
        elif is_event and kind.lower() == "format":
            fields = [name.strip().lower() for name in rest.split(",")]
        elif kind.lower() == "dialogue":
            event = dict(zip(fields, rest.split(",", len(fields) - 1), strict=False))
            if list(event)[-1] != "text" or None in (seconds(event.get("start")), seconds(event.get("end"))):
                cause = Message("{line} does not have the fields of its Format line.", line=quote(line))
                raise InputError(cause, at(name, number), Message("Give it a Start and an End, and its Text last."))
            if not re.search(r"\\p[1-9]", event["text"]):
                yield number, event


def _ass_cues(name: str, lines: Sequence[str]) -> list[Cue]:
    """A text that is drawn in several layers, for an outline or a highlight, is one cue."""
    events = [
        (Cue(n, seconds(each["start"]) or 0, seconds(each["end"]) or 0), each) for n, each in ass_events(name, lines)
    ]
    if not events and not any(line.strip(PADDING).lower() == "[events]" for line in lines):
        raise _no_timings(name)
    found = [Cue(0, 0, 0)]
    on_screen: list[tuple[Cue, dict[str, str]]] = []
    for cue, event in sorted(events, key=lambda pair: (pair[0].start, -pair[0].end)):
        text = re.sub(r"\{(?!\\)[^{}]*\}", "", event["text"])  # a comment
        cue.lines = dict(enumerate(re.split(r"\\[Nn]", text)))
        on_screen = [(under, fields) for under, fields in on_screen[-50:] if under.end > cue.start]
        if not any(_is_layer_of(cue, event, *under) for under in on_screen):
            on_screen.append((cue, event))
            found.append(cue)
    return found if _is_each_voice_in_order(events) else sorted(found, key=lambda cue: cue.number)


def _is_each_voice_in_order(events: list[tuple[Cue, dict[str, str]]]) -> bool:
    """ASS may list its speakers or styles in turn. Times that go back within one of them may be starting again."""
    starts = defaultdict(list)
    for cue, event in events:
        starts[event.get("layer"), event.get("style"), event.get("name")].append(cue.start)
    return all(times == sorted(times) for times in starts.values())


def _is_layer_of(cue: Cue, event: dict[str, str], under: Cue, its_event: dict[str, str]) -> bool:
    text, below = (_plain(" ".join(each.lines.values())) for each in (cue, under))
    is_part = event.get("layer") != its_event.get("layer") and f" {text} " in f" {below} "
    return cue.end <= under.end and event.get("name") == its_event.get("name") and (text == below or is_part)


def table(name: str, format_: str, lines: Sequence[str], request: Request) -> RawTable:
    outside, *found = (_ass_cues if format_ == "ass" else cues)(name, lines)
    if outside.lines:
        request.note(
            Message(
                "{file}: lines outside the cues, left out: {count:,}, such as {line}.",
                file=name,
                count=len(outside.lines),
                line=quote(next(reversed(outside.lines.values()))),
            )
        )
    found = _with_whole_words(found)
    once = list(_without_highlights(found))
    shown = [list(filter(None, map(_plain, cue.lines.values()))) for cue in once]
    spoken = _without_rolling(once, shown)
    if len(once) < len(found) or spoken != shown:
        request.note(Message("{file} shows its captions more than once, and each was counted once.", file=name))
    rows = [(cue.number, cue.start, cue.end, " ".join(texts)) for cue, texts in zip(once, spoken, strict=True) if texts]
    return fixed_table(name, format_, "start end text", [by_columns(rows)])


def _with_whole_words(found: list[Cue]) -> list[Cue]:
    rows = toolkits.whole_words([(cue.number, cue.start, cue.end, " ".join(cue.lines.values())) for cue in found])
    if len(rows) == len(found):
        return found
    return [Cue(number, start or 0, end or 0, {number: text}) for number, start, end, text in rows]


def _without_highlights(found: list[Cue]) -> Iterator[Cue]:
    """A text can be shown again for each of its words. It is a real repeat only if a highlight comes round again."""
    held, held_text, highlights = None, "", set[str]()
    for cue in found:
        written = " ".join(cue.lines.values())
        text, is_marked = _plain(written), bool(re.search(_HIGHLIGHT, written))
        moves_on = written not in highlights if is_marked else bool(highlights)
        if held and text == held_text and abs(cue.start - held.end) <= _TOUCHING and moves_on:
            held.end = cue.end
        else:
            held, held_text, highlights = cue, text, set()
            yield cue
        if is_marked:
            highlights.add(written)


def _without_rolling(found: list[Cue], shown: list[list[str]]) -> list[list[str]]:
    """Rolling captions start each cue, with no break in time, with what the last one ended on."""
    spoken, rolls, grows, flashes = shown[:1], 0, 0, 0
    for (before, old), (cue, new) in pairwise(zip(found, shown, strict=True)):
        is_flash, touches = cue.end - cue.start <= _FLASH, abs(cue.start - before.end) <= _TOUCHING
        most = min(len(old), len(new) - (not is_flash and len(new) >= len(old)), 4) if touches else 0
        kept = next((count for count in range(most, 0, -1) if old[-count:] == new[:count]), 0)
        old_text, text = " ".join(old) + " ", " ".join(new)
        has_grown = touches and not kept and bool(old) and text.startswith(old_text)
        spoken.append([text[len(old_text) :]] if has_grown else new[kept:])
        rolls, grows, flashes = rolls + bool(kept), grows + has_grown, flashes + bool(kept and is_flash)
    is_rolling = flashes or ((rolls or grows > 1) and 2 * (rolls + grows) >= len(found) - 1)
    return spoken if is_rolling else shown
