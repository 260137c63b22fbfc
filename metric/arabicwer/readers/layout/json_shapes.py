"""Find the utterances in a JSON document, in whichever of the usual shapes it has."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from arabicwer.errors import InputError
from arabicwer.messages import Message
from arabicwer.readers.layout import names
from arabicwer.readers.options import HYP, REF, Request, quote
from arabicwer.readers.transcript import KEY

_MAX_DEPTH, _PROBES = 20, 5
_PARTS_AT_MOST = 1.5
"""A pair's segments, or its normalised form, hold at most so many times its words."""
_GUESSES = ("nbest", "alternatives")
"""Lists of one recording's rival transcripts."""
_ANSWERS = ("status", "result", "results", "metadata", "message", "error", "model", "name", "success")
_SETTINGS = ("column", "col", "field", "key", "name", "dir", "folder", "format", "type")
_TEXT_NAMES = (*names.USUAL[REF], *names.USUAL[HYP], *names.EITHER, *names.TARGETS)


def utterances_in(name: str, value: Any, request: Request) -> list[Any]:
    """A record for each utterance: those that hold both sides, wherever they are, or else those at the top."""
    holders = list(_holders(value, "", request))
    holders = [(path, found) for path, found in holders if not _has_sides([found], request)] or holders
    if len(holders) == 1 and _has_sides([holders[0][1]], request):  # one pair, which may be an example or a total
        path, pair = holders[0]
        inner = [found for key, item in pair.items() for found in _holders(item, f"{path}.{key}".lstrip("."), request)]
        longer = [path for path, found in inner if _size(found) > _PARTS_AT_MOST * _size(pair, depth=0)]
        if longer and len(request.sides) > 1:
            raise _several(name, [path or "$", *longer])
    if len(holders) > 1 and len(request.sides) > 1:
        raise _several(name, [path for path, _ in holders])
    return _records(name, holders[0][1] if len(holders) == 1 else value, request)


def _holders(value: Any, path: str, request: Request, depth: int = 0) -> Iterator[tuple[str, Any]]:
    """The outermost values that hold both sides, as records, as columns or as one pair, each after its path."""
    if not isinstance(value, dict | list) or depth > _MAX_DEPTH:
        return
    items = list(value.items()) if isinstance(value, dict) else list(enumerate(value[:_PROBES]))
    firsts = [item for _, item in items[:_PROBES]]
    is_columns = isinstance(value, dict) and _has_sides([{key: _first(item) for key, item in items}], request)
    if is_columns or (all(isinstance(item, dict) for _, item in items) and _are_records(firsts, request)):
        yield path, value
        return
    for key, item in items:
        yield from _holders(item, f"{path}.{key}".lstrip("."), request, depth + 1)


def _size(value: Any, depth: int = 2) -> int:
    """The spaces in the texts of a value, and in those that it holds down to some depth."""
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return sum(item.count(" ") if isinstance(item, str) else depth and _size(item, depth - 1) for item in items)


def _first(column: Any) -> Any:
    """Of a column that is a list or is keyed by id, its first texts. Any other value is as it is."""
    cells = column.values() if isinstance(column, dict) else column if isinstance(column, list) else [column]
    return " ".join(cell for cell in islice(cells, _PROBES) if isinstance(cell, str))


def _are_records(items: list[Any], request: Request) -> bool:
    return bool(items) and all(_has_sides([item, *items], request) and item.keys() & items[0].keys() for item in items)


def _has_sides(records: list[Any], request: Request) -> bool:
    """Whether some objects have speech under a name for each side. A setting or a count is no speech."""
    named = {names.key(name): side for side in (REF, HYP) for name in request.named(side)}
    spoken = {
        key
        for record in records
        if isinstance(record, dict)
        for key, text in record.items()
        if isinstance(text, str) and any(map(str.isalpha, text)) and not _is_setting(key, text)
    }
    sides = {named.get(names.key(key)) or names.side_of(key) for key in spoken} - {None}
    return len(sides) + any(names.key(key) in names.EITHER for key in spoken) >= 2 and bool(sides)


def _is_setting(key: str, text: str) -> bool:
    """Whether a value is a path, or the name of a column or a folder."""
    is_name = not names.words(key).isdisjoint(_SETTINGS)
    return bool(re.fullmatch(r"[!-~]+" if is_name else r"[!-~]*[./][!-~]+", text))


def _several(name: str, paths: Iterable[str]) -> InputError:
    cause = Message("It has several lists of records: {lists}.", lists=quote(*paths))
    return InputError(cause, name, Message("Save one on its own."))


def _records(name: str, value: Any, request: Request) -> list[Any]:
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
            raise InputError(
                Message(
                    "Its lists differ in length: {lengths}.",
                    lengths=quote(*(f"{key}: {len(item)}" for key, item in lists.items())),
                ),
                name,
                Message("Give each one entry for each utterance."),
            )
        even = {key: item for key, item in lists.items() if len(item) == len(texts[0]) or _is_id(key)}
        return [{key: item[n] for key, item in even.items() if n < len(item)} for n in range(len(texts[0]))]
    if texts and all(isinstance(item, dict) for item in texts):  # an object for each column, keyed by id
        objects = {key: item for key, item in value.items() if isinstance(item, dict)}
        value = {id_: {key: item[id_] for key, item in objects.items() if id_ in item} for id_ in chain(*texts)}
    elif texts or "supervisions" in value:  # one utterance
        return [value]
    elif len(nested) > 1:
        raise _several(name, nested)
    elif nested and names.key(next(iter(nested))) not in _GUESSES:  # the records, beside facts about them
        return next(iter(nested.values()))
    elif nested or _are_fields(value):
        return [value]
    records = ((id_, item if isinstance(item, dict) else {"text": item}) for id_, item in value.items())
    return [record if any(map(_is_id, record)) else {"id": id_, **record} for id_, record in records]


def _is_id(name: str) -> bool:
    return names.key(name) in names.USUAL[KEY]


def _are_fields(value: dict[str, Any]) -> bool:
    """Whether an object's keys name the fields of one answer, as a cloud service's do, and not its utterances."""
    if any(re.search(rf"\d|{names.MEDIA}$", key) for key in value):
        return False
    return any(not names.words(key).isdisjoint({*names.KNOWN, *names.ABOUT_TEXT, *_ANSWERS}) for key in value)
