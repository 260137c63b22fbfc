"""Taking the speech out of a file and putting new text in its place, so that `normalize` keeps all else."""

import html
import json
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

from arabicwer.align import syntax
from arabicwer.align.syntax import Mark
from arabicwer.errors import InputError, at
from arabicwer.readers.formats import lines, records, subtitles
from arabicwer.readers.layout.detect import evident_format, keyed_format
from arabicwer.readers.sources import Source, line_blocks
from arabicwer.readers.tables import as_text
from arabicwer.readers.timing import UNSCORED

FORMATS = ("lines", "kaldi", "trn", "stm", "ctm", "srt", "vtt", "ass", "seglst")
_READ_WHOLE = ("srt", "vtt", "ass", "seglst")

New = Iterator[str]
"""The new texts, in order."""


class Passage(NamedTuple):
    """Some of a file.

    Attributes:
        texts: Its stretches of speech.
        numbers: The line of each.
        rebuilt: Gives its lines with new texts in their places.
    """

    name: str
    format: str
    texts: list[str]
    numbers: Sequence[int]
    rebuilt: Callable[[New], list[str]]


class _Line(NamedTuple):
    """One line's texts, and the function that writes it again. None is no line at all."""

    texts: list[str]
    rebuilt: Callable[[New], str | None]


def passages(source: Source, format_: str | None, field: str | None, encoding: str | None) -> Iterator[Passage]:
    """The blocks of a file as they arrive. With a `field`, each line is a JSON object."""
    arriving = line_blocks(source, encoding)
    for name, first, some in arriving:
        format_ = "jsonl" if field else format_ or _recognised(name, some)
        if format_ in _READ_WHOLE:
            some += chain.from_iterable(more for _, _, more in arriving)  # noqa: PLW2901
        if format_ == "lines":
            yield Passage(name, format_, some, range(first, first + len(some)), list)
        elif format_ in ("ass", "seglst"):
            yield (_ass if format_ == "ass" else _seglst)(name, "\n".join(some))
        else:
            yield _passage(name, format_, first, _parsed(name, format_, first, some, field or ""))


def _recognised(name: str, some: list[str]) -> str:
    sample = list(filter(str.strip, some[:200]))
    format_ = evident_format(name, sample)
    if format_ == "json" and re.match(r"\s*\[", "".join(sample[:1])) and '"session_id"' in "".join(sample):
        return "seglst"
    keyed = keyed_format(sample) if format_ is None and len(sample) > 1 else None
    if keyed and not lines.split(sample, keyed)[0][0].isdecimal():  # a number that is speech must be normalised
        return keyed
    return format_ if format_ and format_ in FORMATS else "lines"


def _passage(name: str, format_: str, first: int, parsed: list[_Line]) -> Passage:
    def rebuilt(new: New) -> list[str]:
        texts = (line.rebuilt(new) for line in parsed)
        return [text for text in texts if text is not None]

    numbers = [number for number, line in enumerate(parsed, first) for _ in line.texts]
    return Passage(name, format_, [text for line in parsed for text in line.texts], numbers, rebuilt)


def _parsed(name: str, format_: str, first: int, some: list[str], field: str) -> list[_Line]:
    numbers, found = range(first, first + len(some)), {}
    if format_ in ("srt", "vtt"):
        spoken = (item for cue in subtitles.cues(name, some)[1:] for item in cue.lines.items())
        found = {n: _caption(text, some[n - 1].rpartition(text)[0] if text else some[n - 1]) for n, text in spoken}
    elif format_ in ("stm", "ctm"):
        parse = _segment if format_ == "stm" else _word
        found = {n: parse(match) for n, match in lines.matches(name, format_, numbers, some)}
    elif format_ == "jsonl":
        found = {n: _record(name, n, line, field) for n, line in zip(numbers, some, strict=True) if line.strip()}
    else:
        places, (ids, texts) = next(lines.keyed_blocks(name, format_, [(numbers, some)]))
        for n, id_, text in zip(places, ids, texts, strict=True):
            found[n] = _with_syntax("", text, f"({id_})") if format_ == "trn" else _after(id_, text)
    return [found.get(number) or _unchanged(line) for number, line in zip(numbers, some, strict=True)]


def _unchanged(line: str) -> _Line:
    return _Line([], lambda _: line)


def _after(id_: str, text: str) -> _Line:
    return _Line([text], lambda new: f"{id_} {next(new)}".rstrip())


def _segment(match: re.Match[str]) -> _Line:
    return _with_syntax(match.string[: match.start(7)].rstrip(), match[7], "")


def _with_syntax(before: str, text: str, after: str) -> _Line:
    """Words between sclite's signs, and inside its marks. An alternative that is left with no words becomes `@`."""
    if UNSCORED in text.upper():
        return _unchanged(" ".join(filter(None, (before, text, after))))
    items = syntax.split(text, sclite=False)

    def rebuilt(new: New) -> str:
        words = [written if kind else _marked_as(marks, next(new)) for kind, marks, written, _ in items]
        whole = re.sub(r"(?<!\S)([{/]) (?=[/}](?!\S))", r"\1 @ ", " ".join(filter(None, words)))
        return " ".join(filter(None, (before, whole, after)))

    return _Line([stem for kind, _, _, stem in items if not kind], rebuilt)


def _marked_as(marks: int, words: str) -> str:
    if words and marks & Mark.ENDING:
        words = f"-{words}"
    if words and marks & Mark.BEGINNING:
        words = f"{words}-"
    return " ".join(f"({word})" for word in words.split()) if marks & Mark.OPTIONAL else words


def _word(match: re.Match[str]) -> _Line:
    """A CTM word that becomes several shares its time among them, and one that becomes none loses its line."""
    line, start, length = match.string, float(match[3]), float(match[4])

    def rebuilt(new: New) -> str | None:
        words, times = next(new).split(), [line[match.start(3) : match.start(5)]]
        if len(words) > 1:
            step = length / len(words)
            times = [f"{as_text(round(start + n * step, 6))} {as_text(round(step, 6))} " for n in range(len(words))]
        head, tail = line[: match.start(3)], line[match.end(5) :]
        return "\n".join(head + time + word + tail for time, word in zip(times, words, strict=False)) or None

    return _Line([match[5]], rebuilt)


def _caption(text: str, timing: str = "") -> _Line:
    """A subtitle's line, with its markup and its speaker. A line left empty would end the cue, so it goes."""
    parts = subtitles.split(text)

    def rebuilt(new: New) -> str | None:
        written = list(parts)
        for n, spoken in zip(range(0, len(parts), 2), islice(new, len(parts[::2])), strict=True):
            escaped = html.escape(spoken, quote=False) if subtitles.unescaped(parts[n]) != parts[n] else spoken
            written[n] = parts[n].replace(parts[n].strip(), escaped, 1) if parts[n].strip() else parts[n]
        return (timing + "".join(written)).strip() or None

    return _Line(list(map(subtitles.unescaped, parts[::2])), rebuilt)


def _record(name: str, number: int, line: str, field: str) -> _Line:
    record = records.parse(name, number, line.lstrip("\ufeff"), json.JSONDecoder())
    text = _text_of(record, field, at(name, number))
    return _Line([text], lambda new: json.dumps(record | {field: next(new)}, ensure_ascii=False))


def _text_of(record: Any, field: str, place: Any) -> str:
    if not isinstance(record, dict) or not isinstance(record.get(field), str):
        raise InputError(f"It is not an object with the text field {field!r}.", place)
    return record[field]


def _seglst(name: str, text: str) -> Passage:
    segments = records.parse(name, 1, text, json.JSONDecoder())
    segments = segments if isinstance(segments, list) else [None]
    texts = [_text_of(segment, "words", at(name, n, "record")) for n, segment in enumerate(segments, 1)]

    def rebuilt(new: New) -> list[str]:
        return [json.dumps([segment | {"words": next(new)} for segment in segments], ensure_ascii=False, indent=2)]

    return Passage(name, "seglst", texts, [1] * len(texts), rebuilt)


def _ass(name: str, text: str) -> Passage:
    script = subtitles.ass_script(name, text)
    events = [(event, _caption(event.text)) for event in script.get_text_events()]

    def rebuilt(new: New) -> list[str]:
        for event, line in events:
            event.text = line.rebuilt(new) or ""
        return [script.to_string(script.format).rstrip("\n")]

    texts = [text for _, line in events for text in line.texts]
    return Passage(name, "ass", texts, [1] * len(texts), rebuilt)
