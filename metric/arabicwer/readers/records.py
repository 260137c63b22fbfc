"""JSON and JSON Lines. Either may have the other's extension, as NeMo manifests do."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, compress
from typing import Any

from arabicwer.errors import at
from arabicwer.readers import grids, names, toolkits
from arabicwer.readers.options import HYP, REF, Request, fault, quote
from arabicwer.readers.sources import PADDING, Lines
from arabicwer.readers.tables import SAMPLE_ROWS, Block, Table, Unreadable, fixed
from arabicwer.readers.transcript import KEY

# Numbers stay as they were written. NaN is how pandas writes an empty cell.
_AS_WRITTEN: dict[str, Any] = {"parse_int": str, "parse_float": str, "parse_constant": lambda _: None}
_LINE_DECODER = json.JSONDecoder(**_AS_WRITTEN)
_ABSENT = Unreadable("absent")
_TEXT_NAMES = (*names.USUAL[REF], *names.USUAL[HYP], *names.EITHER, *names.TARGETS)

Values = tuple[Sequence[int], list[Any]]


def signature(sample: Sequence[str]) -> str | None:
    start = "".join(line[:100] for line in sample[:3])
    return "json" if re.match(r'\s*(?:\{\s*"|\[\s*(?:\{\s*"|\[\s*"|"))', start) else None


def table(file: Lines, request: Request) -> Table:
    if not file.sample:
        raise fault("empty", file.name)
    try:
        is_lines = len(file.sample) > 1 and _LINE_DECODER.decode(file.sample[0]) is not None
    except (ValueError, RecursionError):
        is_lines = False
    if is_lines:
        return _from_values(file.name, "jsonl", _lines(file), request)
    document = _whole(file)
    is_one_side = len(request.sides) == 1 and not request.named(request.sides[0])
    if is_one_side and (timed := toolkits.whisper(file.name, document)):
        return timed
    if not (values := _as_list(file.name, document, request)):
        raise fault("no_utterances", file.name)
    blocks = ((range(1, len(values) + 1)[n : n + 2000], values[n : n + 2000]) for n in range(0, len(values), 2000))
    return _from_values(file.name, "json", blocks, request)


def parse(name: str, first: int, text: str, decoder: json.JSONDecoder) -> Any:
    try:
        return decoder.decode(text)
    except json.JSONDecodeError as error:
        place, near = at(name, first + error.lineno - 1), quote(text[error.pos : error.pos + 30])
        raise fault("not_json", place, reason=error.msg.removesuffix(" at"), near=near) from None
    except RecursionError:
        raise fault("limit.nested", at(name, first)) from None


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


def _whole(file: Lines) -> Any:
    def unique(items: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(mapping := dict(items)) < len(items):
            raise fault("duplicate_key", file.name, key=quote(Counter(name for name, _ in items).most_common(1)[0][0]))
        return mapping

    return parse(file.name, 1, file.whole(), json.JSONDecoder(object_pairs_hook=unique, **_AS_WRITTEN))


def _as_list(name: str, value: Any, request: Request) -> list[Any]:
    """The utterances of a JSON document, in whichever of the usual shapes it has."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):  # pandas' "split"
        return [value["columns"], *value["data"]]
    lists = {key: item for key, item in value.items() if isinstance(item, list)}
    nested = {key: item for key, item in lists.items() if item and isinstance(item[0], dict | list)}
    wanted = {*map(names.key, request.named(REF) + request.named(HYP)), *_TEXT_NAMES}
    texts = [item for key, item in value.items() if key not in nested and names.key(key) in wanted]
    if texts and all(isinstance(item, list) for item in texts):  # a list for each column
        if len(set(map(len, texts))) > 1:
            raise fault("uneven_lists", name, lengths=quote(*(f"{key}: {len(item)}" for key, item in lists.items())))
        even = {key: item for key, item in lists.items() if len(item) == len(texts[0]) or _is_id(key)}
        return [{key: item[n] for key, item in even.items() if n < len(item)} for n in range(len(texts[0]))]
    if texts and all(isinstance(item, dict) for item in texts):  # an object for each column, keyed by id
        objects = {key: item for key, item in value.items() if isinstance(item, dict)}
        value = {id_: {key: item[id_] for key, item in objects.items() if id_ in item} for id_ in chain(*texts)}
    elif texts or "supervisions" in value:  # one utterance
        return [value]
    elif len(nested) > 1:
        raise fault("several_lists", name, lists=quote(*nested))
    elif nested:  # the records, beside facts about them
        return next(iter(nested.values()))
    records = ((id_, item if isinstance(item, dict) else {"text": item}) for id_, item in value.items())
    return [record if any(map(_is_id, record)) else {"id": id_, **record} for id_, record in records]


def _is_id(name: str) -> bool:
    return names.key(name) in names.USUAL[KEY]


def _from_values(name: str, format_: str, blocks: Iterator[Values], request: Request) -> Table:
    """A table of records that are all objects, all lists of cells, or all strings."""
    first, unit = next(block for block in blocks if block[1]), "line" if format_ == "jsonl" else "record"
    kind = type(first[1][0]) if isinstance(first[1][0], dict | list) else str
    format_ = (kind is dict and toolkits.dialect(first[1][0])) or format_

    def checked(blocks: Iterable[Values]) -> Iterator[Values]:
        for places, values in blocks:
            for place, value in zip(places, values, strict=True):
                if type(value) is not kind and not (kind is str and value is None):
                    raise fault("other_shape", at(name, place, unit))
            yield places, list(map(toolkits.flat_cut, values)) if format_ == "lhotse" else values

    def fetch(wanted: list[int]) -> Iterator[Block]:
        return ((places, [_column(records, paths[n]) for n in wanted]) for places, records in every)

    every = checked(chain([first], blocks))
    if kind is list:
        return grids.table(name, format_, unit, every, request, is_sparse=True)
    if kind is str:
        return fixed(name, format_, "text", ((places, [[text or "" for text in own]]) for places, own in every), unit)
    top = next(checked([first]))[1][:SAMPLE_ROWS]
    paths = list(dict.fromkeys(chain.from_iterable(map(_paths, top))))[:1000]
    header, sample = list(map(".".join, paths)), [_column(top, path) for path in paths]
    return Table(name, format_, header, sample, fetch, unit, in_pieces=format_ == "seglst")


def _paths(record: dict[str, Any]) -> Iterator[tuple[str, ...]]:
    """The keys of a record and of the objects in it. NeMo gives an offset only to the clips that need one."""
    for key, item in record.items():
        yield from ((key, inner) for inner in item) if isinstance(item, dict) else [(key,)]
    yield from [("offset",)] if "audio_filepath" in record else ()


def _column(records: list[Any], path: tuple[str, ...]) -> list[Any]:
    for key in path:
        records = [record.get(key, _ABSENT) if isinstance(record, dict) else _ABSENT for record in records]
    return records
