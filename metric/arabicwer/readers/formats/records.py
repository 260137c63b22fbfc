"""JSON and JSON Lines. Either may have the other's extension, as NeMo manifests do."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, compress
from typing import Any

from arabicwer.errors import InputError, LimitError, at
from arabicwer.messages import Message
from arabicwer.readers.formats import toolkits
from arabicwer.readers.options import quote
from arabicwer.readers.sources import PADDING, Lines
from arabicwer.readers.tables import SAMPLE_ROWS, Block, Grid, RawTable, Unreadable, fixed_table

# Numbers stay as they were written. NaN is how pandas writes an empty cell.
_AS_WRITTEN: dict[str, Any] = {"parse_int": str, "parse_float": str, "parse_constant": lambda _: None}
_LINE_DECODER = json.JSONDecoder(**_AS_WRITTEN)
_ABSENT = Unreadable(
    Message("Column {column} is missing."),
    Message("Give every record the same keys, with an empty string for silence."),
)
_FAULTS = {
    "Unterminated string": Message("a quotation is left open"),
    "Expecting property name": Message("a name in double quotes is missing"),
    "Expecting ','": Message("a comma is missing"),
    "Extra data": Message("a second value starts"),
    "Invalid control character": Message("a quotation holds a line break or a tab"),
}
"""By how Python's own account, which is always in English, starts."""
_OTHER_FAULT = Message("something unexpected stands")

Values = tuple[Sequence[int], list[Any]]


def is_value(line: str) -> bool:
    """Whether a line is a whole JSON value."""
    try:
        return _LINE_DECODER.decode(line) is not None
    except (ValueError, RecursionError):
        return False


def from_lines(file: Lines) -> RawTable | Grid:
    """JSON Lines."""
    return _from_values(file.name, "jsonl", _lines(file))


def from_records(name: str, records: list[Any]) -> RawTable | Grid:
    """The records of a document."""
    if not records:
        raise InputError(Message("It has no utterances."), name, Message("Check that it was written in full."))
    places = range(1, len(records) + 1)
    return _from_values(
        name, "json", ((places[n : n + 2000], records[n : n + 2000]) for n in range(0, len(records), 2000))
    )


def parse(name: str, first: int, text: str, decoder: json.JSONDecoder) -> Any:
    try:
        return decoder.decode(text)
    except json.JSONDecodeError as error:
        place, near = at(name, first + error.lineno - 1), quote(text[error.pos : error.pos + 30])
        reason = next((words for start, words in _FAULTS.items() if error.msg.startswith(start)), _OTHER_FAULT)
        raise InputError(
            Message("It is not valid JSON: {reason} at {near}.", reason=reason, near=near),
            place,
            Message("Repair it."),
        ) from None
    except RecursionError:
        raise LimitError(
            Message("The JSON is nested too deeply."), at(name, first), Message("Use flat records.")
        ) from None


def _lines(file: Lines) -> Iterator[Values]:
    for numbers, block in file:
        lines = [line.strip(PADDING) for line in block]
        places, lines = numbers if all(lines) else list(compress(numbers, lines)), list(filter(None, lines))
        try:  # one call for the whole block is much faster
            values = _LINE_DECODER.decode(f"[{','.join(lines)}]")
        except (ValueError, RecursionError):
            values = []
        if len(values) != len(places):
            values = [parse(file.name, n, line, _LINE_DECODER) for n, line in zip(places, lines, strict=True)]
        yield places, values


def document(name: str, text: str) -> Any:
    """A whole JSON file, which may repeat no key."""

    def unique(items: list[tuple[str, Any]]) -> dict[str, Any]:
        mapping = dict(items)
        if len(mapping) < len(items):
            raise InputError(
                Message(
                    "One object has the duplicate key {key}.",
                    key=quote(Counter(key for key, _ in items).most_common(1)[0][0]),
                ),
                name,
                Message("Keep one of them."),
            )
        return mapping

    return parse(name, 1, text, json.JSONDecoder(object_pairs_hook=unique, **_AS_WRITTEN))


def _from_values(name: str, format_: str, blocks: Iterator[Values]) -> RawTable | Grid:
    """A table of records that are all objects, all lists of cells, or all strings."""
    first, unit = next(block for block in blocks if block[1]), "line" if format_ == "jsonl" else "record"
    kind = type(first[1][0]) if isinstance(first[1][0], dict | list) else str
    format_ = (kind is dict and toolkits.dialect(first[1][0])) or format_

    def checked(blocks: Iterable[Values]) -> Iterator[Values]:
        for places, values in blocks:
            for place, value in zip(places, values, strict=True):
                if type(value) is not kind and not (kind is str and value is None):
                    raise InputError(
                        Message("It has not the shape of the first record."),
                        at(name, place, unit),
                        Message("Give every record one shape."),
                    )
            yield places, list(map(toolkits.flat_cut, values)) if format_ == "lhotse" else values

    def fetch(wanted: list[int]) -> Iterator[Block]:
        return ((places, [_column(records, paths[n]) for n in wanted]) for places, records in every)

    every = checked(chain([first], blocks))
    if kind is list:
        return Grid(name, format_, unit, every, is_sparse=True)
    if kind is str:
        return fixed_table(
            name, format_, "text", ((places, [[text or "" for text in own]]) for places, own in every), unit
        )
    top = next(checked([first]))[1][:SAMPLE_ROWS]
    paths = list(dict.fromkeys(chain.from_iterable(map(_paths, top))))[:1000]
    header, sample = list(map(".".join, paths)), [_column(top, path) for path in paths]
    return RawTable(name, format_, header, sample, fetch, unit, in_pieces=format_ == "seglst")


def _paths(record: dict[str, Any]) -> Iterator[tuple[str, ...]]:
    """The keys of a record and of the objects in it. NeMo gives an offset only to the clips that need one."""
    for key, item in record.items():
        yield from ((key, inner) for inner in item) if isinstance(item, dict) else [(key,)]
    if "audio_filepath" in record:
        yield ("offset",)


def _column(records: list[Any], path: tuple[str, ...]) -> list[Any]:
    for key in path:
        records = [record.get(key, _ABSENT) if isinstance(record, dict) else _ABSENT for record in records]
    return records
