"""JSON and JSON Lines. Either may have the other's extension, as NeMo manifests do."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from typing import Any

from arabicwer import limits
from arabicwer.errors import InputError, LimitError
from arabicwer.readers import columns, grids, tables
from arabicwer.readers.ids import PADDING
from arabicwer.readers.messages import quote, quote_some
from arabicwer.readers.options import Request
from arabicwer.readers.sources import Lines
from arabicwer.readers.transcript import Batch, Transcript

_START = re.compile(r'\s*(?:\{\s*"|\[\s*(?:\{\s*"|\[\s*"|"))')
# Numbers stay as they were written. NaN is how pandas writes an empty cell.
_AS_WRITTEN: dict[str, Any] = {"parse_int": str, "parse_float": str, "parse_constant": lambda _: None}
_LINE_DECODER = json.JSONDecoder(**_AS_WRITTEN)
_ABSENT = tables.Unreadable("is missing. Give every record the same keys, with an empty string for silence.")

Values = tuple[list[int], list[Any]]


def recognises(file: Lines) -> bool:
    return bool(_START.match("".join(line[:100] for line in file.sample[:3])))


def read(file: Lines, request: Request) -> Transcript:
    if not file.sample:
        raise InputError(f"{file.name}: is empty.")
    if _is_line_delimited(file):
        return _from_values(file, "line", _lines(file), request)
    values = _as_list(file.name, _whole(file), request)
    if not values:
        raise InputError(f"{file.name}: has no utterances.")
    blocks = (
        (list(range(at + 1, at + 1 + len(block))), block)
        for at in range(0, len(values), 1000)
        for block in [values[at : at + 1000]]
    )
    return _from_values(file, "record", blocks, request)


def _is_line_delimited(file: Lines) -> bool:
    if len(file.sample) == 1:  # a long first line can fill the head
        file.head += file.read(1000)
    lines = [line for line in file.head if line.strip()]
    try:
        return len(lines) > 1 and _LINE_DECODER.decode(lines[0]) is not None
    except (ValueError, RecursionError):
        return False


def _parse(name: str, first: int, text: str, decoder: json.JSONDecoder) -> Any:
    try:
        return decoder.decode(text)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{name}, line {first + error.lineno - 1}: is not valid JSON: {error.msg.removesuffix(' at')} at "
            f"{quote(text[error.pos : error.pos + 30])}. Repair it, or name another format with --input-format."
        ) from error
    except RecursionError as error:
        raise LimitError(f"{name}, line {first}: the JSON is nested too deeply. Use flat records.") from error


def _lines(file: Lines) -> Iterator[Values]:
    for first, lines in file:
        places = [place for place, line in enumerate(lines, first) if line.strip()]
        try:  # one call for the whole block is much faster
            values = _LINE_DECODER.decode(f"[{','.join([lines[n - first] for n in places])}]")
        except (ValueError, RecursionError):
            values = []
        if len(values) != len(places):
            values = [_parse(file.name, n, lines[n - first].strip(PADDING), _LINE_DECODER) for n in places]
        yield places, values


def _whole(file: Lines) -> Any:
    def unique(items: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(mapping := dict(items)) < len(items):
            repeated = Counter(name for name, _ in items).most_common(1)[0][0]
            raise InputError(f"{file.name}: one object has the duplicate key {quote(repeated)}. Keep one of them.")
        return mapping

    parts, size = [], 0
    for _, lines in file:
        parts.append("\n".join(lines))
        size += len(parts[-1])
        if size > limits.JSON_CHARACTERS:
            raise LimitError(
                f"{file.name}: is over {limits.JSON_CHARACTERS:,} characters of JSON. Save it as JSON Lines."
            )
    return _parse(file.name, 1, "\n".join(parts), json.JSONDecoder(object_pairs_hook=unique, **_AS_WRITTEN))


def _as_list(name: str, value: Any, request: Request) -> list[Any]:
    """The utterances of a JSON document, in whichever of the usual shapes it has."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):  # pandas' "split"
        return [value["columns"], *value["data"]]
    lists = {key: item for key, item in value.items() if isinstance(item, list)}
    nested = {key: item for key, item in lists.items() if item and isinstance(item[0], dict | list)}
    texts = [item for key, item in value.items() if key not in nested and columns.is_text(key, request)]
    if texts and all(isinstance(item, list) for item in texts):  # a list per column
        if len(set(map(len, texts))) > 1:
            lengths = ", ".join(f"{quote(key)} has {len(item):,}" for key, item in list(lists.items())[:10])
            raise InputError(f"{name}: its lists differ in length: {lengths}. Give each one entry per utterance.")
        even = {key: item for key, item in lists.items() if len(item) == len(texts[0]) or columns.is_id(key)}
        return [{key: item[n] for key, item in even.items() if n < len(item)} for n in range(len(texts[0]))]
    if texts and all(isinstance(item, dict) for item in texts):  # an object per column, keyed by id
        objects = {key: item for key, item in value.items() if isinstance(item, dict)}
        value = {id_: {key: item[id_] for key, item in objects.items() if id_ in item} for id_ in chain(*texts)}
    elif texts:  # one utterance, such as Whisper's output
        return [value]
    elif len(nested) == 1:  # the records, beside facts about them
        return next(iter(nested.values()))
    elif nested:
        raise InputError(f"{name}: has several lists of records: {quote_some(list(nested))}. Save one on its own.")
    return [_with_id(id_, item) for id_, item in value.items()]


def _with_id(id_: str, item: Any) -> dict[str, Any]:
    if not isinstance(item, dict):
        return {"id": id_, "text": item}
    return item if any(map(columns.is_id, item)) else {"id": id_, **item}


def _from_values(file: Lines, unit: str, blocks: Iterator[Values], request: Request) -> Transcript:
    first = next(blocks)
    kind = type(first[1][0]) if isinstance(first[1][0], dict | list) else str

    def checked() -> Iterator[Values]:
        for places, values in chain([first], blocks):
            for place, value in zip(places, values, strict=True):
                if type(value) is not kind and not (kind is str and value is None):
                    expected = {dict: "an object", list: "a list", str: "a string"}[kind]
                    raise InputError(f"{file.name}, {unit} {place}: is not {expected}. Give every record one shape.")
            yield places, values

    def fetch(wanted: list[int]) -> Iterator[tables.Cells]:
        for places, records in checked():
            yield places, [[record.get(header[n], _ABSENT) for record in records] for n in wanted]

    if kind is list:
        return grids.read(grids.Grid(file.name, unit, checked(), is_sparse=True, notes=file.notes), request)
    if kind is str:
        if len(request.sides) > 1:
            raise InputError(f"{file.name}: holds one side only. Give two files with --ref and --hyp.")
        batches = (Batch(places, [[text or "" for text in texts]]) for places, texts in checked())
        return Transcript(file.name, batches, unit, notes=file.notes)
    top = [record for record in first[1][: tables.SAMPLE_ROWS] if isinstance(record, dict)]
    header = list(dict.fromkeys(chain(*top)))
    sample = [[record.get(key) for record in top] for key in header]
    return tables.read(tables.Table(file.name, unit, header, sample, fetch, file.notes), request)
