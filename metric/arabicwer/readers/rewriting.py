"""Taking the speech out of a file and putting new text in its place, so that `normalize` keeps all else."""

import html
import json
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice, pairwise
from typing import Any, NamedTuple

from arabicwer.align import syntax
from arabicwer.align.syntax import Mark, first_with_alternatives, holds_alternatives
from arabicwer.errors import InputError, at
from arabicwer.readers.formats import delimited, lines, records, subtitles
from arabicwer.readers.layout import names
from arabicwer.readers.layout.columns import named_column
from arabicwer.readers.layout.delimiters import find_dialect
from arabicwer.readers.layout.detect import evident_format, keyed_format
from arabicwer.readers.layout.header import with_header
from arabicwer.readers.options import REF, Request, quote
from arabicwer.readers.sources import PADDING, Lines, Source, Upload, line_blocks, opened
from arabicwer.readers.storage import Store
from arabicwer.readers.tables import as_text
from arabicwer.readers.timing import is_scored

FORMATS = ("lines", "kaldi", "trn", "stm", "ctm", "srt", "vtt", "ass", "seglst", "tsv", "csv", "jsonl")
_READ_WHOLE = ("srt", "vtt", "ass", "seglst", "tsv", "csv")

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


_GONE = _Line([], lambda _: None)


def passages(source: Source, format_: str | None, columns: list[str], encoding: str | None) -> Iterator[Passage]:
    """The blocks of a file as they arrive. Of a table, `columns` are rewritten, or else its only column of text."""
    return map(_with_alternatives_apart, _blocks(source, format_, columns, encoding))


def _with_alternatives_apart(passage: Passage) -> Passage:
    """A text that has sclite's alternatives keeps them, in any format."""
    if first_with_alternatives(passage.texts) is None:
        return passage
    parsed = [_with_syntax("", text, "") if holds_alternatives(text) else _Line([text], next) for text in passage.texts]
    return passage._replace(
        texts=[text for line in parsed for text in line.texts],
        numbers=[number for number, line in zip(passage.numbers, parsed, strict=True) for _ in line.texts],
        rebuilt=lambda new: passage.rebuilt(line.rebuilt(new) or "" for line in parsed),
    )


def _blocks(source: Source, format_: str | None, columns: list[str], encoding: str | None) -> Iterator[Passage]:
    arriving = line_blocks(source, encoding)
    for name, first, some in arriving:
        format_ = format_ or _recognised(name, some, has_columns=bool(columns))
        if format_ in _READ_WHOLE:
            some += chain.from_iterable(more for _, _, more in arriving)  # noqa: PLW2901
        if format_ == "jsonl" and not columns:
            columns = [_only_text(name, list(_object(name, first, next(filter(str.strip, some), "{}"))))]
        if format_ == "lines":
            yield Passage(name, format_, some, range(first, first + len(some)), list)
        elif format_ == "seglst":
            yield _seglst(name, "\n".join(some))
        elif format_ in ("tsv", "csv"):
            yield _passage(name, format_, first, _table(name, format_, some, columns))
        else:
            yield _passage(name, format_, first, _parsed(name, format_, first, some, columns))


def _recognised(name: str, some: list[str], *, has_columns: bool) -> str:
    sample = list(filter(str.strip, some[:200]))
    format_ = evident_format(name, sample)
    if format_ == "json" and re.match(r"\s*\[", "".join(sample[:1])) and '"session_id"' in "".join(sample):
        return "seglst"
    if format_ == "json" and sample and not records.is_value(sample[0].lstrip("\ufeff")):
        raise InputError("Only JSON Lines can be rewritten.", name, "Save it with one record on each line.")
    if format_ in ("json", "tsv", "csv"):
        return "jsonl" if format_ == "json" else format_
    header = {names.key(cell) for cell in re.split("[\t,;|]", "".join(sample[:1]))}
    if format_ is None and (has_columns or len(header & names.KNOWN) > 1):
        return "tsv" if "\t" in "".join(sample[:1]) else "csv"
    keyed = keyed_format(sample) if format_ is None and len(sample) > 1 else None
    texts = lines.split(sample, keyed)[1] if keyed else sample
    if format_ is None and len(sample) > 1 and 2 * sum("\t" in text.strip() for text in texts) > len(texts):
        return "tsv"
    if keyed and not lines.split(sample, keyed)[0][0].isdecimal():  # a number that is speech must be normalised
        return keyed
    return format_ if format_ and format_ in FORMATS else "lines"


def _only_text(name: str, header: list[str]) -> str:
    texts = [label for label in header if names.side_of(label) or names.key(label) in names.EITHER]
    if len(texts) != 1:
        cause = f"It has the columns {quote(*header, most=20)}."
        raise InputError(cause, name, "Name the one to rewrite with --column, or repeat that for several.")
    return texts[0]


def _table(name: str, format_: str, some: list[str], columns: list[str]) -> list[_Line]:
    """Each row below the header stands on its first line, and any further lines of it go."""
    request = Request((REF,), {"ref_column": columns}, Store())
    with opened(Upload.pasted(name, "\n".join(some)), request) as file:
        text = Lines(file)
        dialect = find_dialect(text, format_, request)
        grid = delimited.grid(text, dialect, request)
        blocks = list(grid.blocks)
    table = with_header(replace(grid, blocks=iter(blocks)), request)
    if not columns and len(table.header) > 1:
        columns = [_only_text(name, table.header)]
    wanted = [named_column(name, table.header, column, "column") for column in columns] or [0]
    body = {place for places, _ in table.fetch(wanted) for place in places}
    rows = [row for block in blocks for row in zip(*block, strict=True)]
    parsed = list(map(_unchanged, some))
    for (place, cells), (following, _) in pairwise([*rows, (len(some) + 1, [])]):
        if place in body:
            is_bare = some[place - 1] == dialect.separator.join(cells) and dialect.format != "csv"
            parsed[place - 1 : following - 1] = [
                _row(cells, wanted, dialect, is_bare),
                *[_GONE] * (following - place - 1),
            ]
    return parsed


def _row(cells: list[str], wanted: list[int], dialect: delimited.Dialect, is_bare: bool) -> _Line:
    present = [n for n in wanted if n < len(cells)]

    def rebuilt(new: New) -> str:
        changed = {n: next(new) for n in present}
        row = [changed.get(n, cell) for n, cell in enumerate(cells)]
        return dialect.separator.join(row if is_bare else map(dialect.written, row))

    return _Line([cells[n] for n in present], rebuilt)


def _passage(name: str, format_: str, first: int, parsed: list[_Line]) -> Passage:
    def rebuilt(new: New) -> list[str]:
        texts = (line.rebuilt(new) for line in parsed)
        return [text for text in texts if text is not None]

    numbers = [number for number, line in enumerate(parsed, first) for _ in line.texts]
    return Passage(name, format_, [text for line in parsed for text in line.texts], numbers, rebuilt)


def _parsed(name: str, format_: str, first: int, some: list[str], fields: list[str]) -> list[_Line]:
    numbers, found = range(first, first + len(some)), {}
    if format_ in ("srt", "vtt"):
        spoken = (item for cue in subtitles.cues(name, some)[1:] for item in cue.lines.items())
        found = {n: _caption(text, _timing(some[n - 1])) for n, text in spoken}
    elif format_ == "ass":
        dialogue = ((n, event["text"]) for n, event in subtitles.ass_events(name, some))
        found = {n: _caption(text, some[n - 1].removesuffix(text)) for n, text in dialogue}
    elif format_ in ("stm", "ctm"):
        parse = _segment if format_ == "stm" else _word
        found = {n: parse(match) for n, match in lines.matches(name, format_, numbers, some)}
    elif format_ == "jsonl":
        found = {n: _record(name, n, line, fields) for n, line in zip(numbers, some, strict=True) if line.strip()}
    else:
        places, (ids, texts) = next(lines.keyed_blocks(name, format_, [(numbers, some)]))
        for n, id_, text in zip(places, ids, texts, strict=True):
            found[n] = _with_syntax("", text, f"({id_})") if format_ == "trn" else _after(id_, text)
    return [found.get(number) or _unchanged(line) for number, line in zip(numbers, some, strict=True)]


def _timing(line: str) -> str:
    """The times that Whisper prints before a line's text, if it has them."""
    match = subtitles.timing_of(line.strip(PADDING))
    return match[0] if match else ""


def _unchanged(line: str) -> _Line:
    return _Line([], lambda _: line)


def _after(id_: str, text: str) -> _Line:
    return _Line([text], lambda new: f"{id_} {next(new)}".rstrip())


def _segment(match: re.Match[str]) -> _Line:
    return _with_syntax(match.string[: match.start(7)].rstrip(), match[7], "")


def _with_syntax(before: str, text: str, after: str) -> _Line:
    """Words between sclite's signs, and inside its marks. An alternative that is left with no words becomes `@`."""
    if not is_scored(text):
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


def _record(name: str, number: int, line: str, fields: list[str]) -> _Line:
    record = _object(name, number, line)
    texts = [_text_of(record, field, at(name, number)) for field in fields]
    return _Line(texts, lambda new: json.dumps(record | {field: next(new) for field in fields}, ensure_ascii=False))


def _object(name: str, number: int, line: str) -> dict[str, Any]:
    record = records.parse(name, number, line.lstrip("\ufeff"), json.JSONDecoder())
    return record if isinstance(record, dict) else {}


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
