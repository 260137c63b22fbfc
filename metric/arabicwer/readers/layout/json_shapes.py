"""Find the utterances in a JSON document, in whichever of the usual shapes it has."""

from itertools import chain
from typing import Any

from arabicwer.errors import InputError
from arabicwer.messages import Message
from arabicwer.readers.layout import names
from arabicwer.readers.options import HYP, REF, Request, quote
from arabicwer.readers.transcript import KEY

_TEXT_NAMES = (*names.USUAL[REF], *names.USUAL[HYP], *names.EITHER, *names.TARGETS)


def utterances_in(name: str, value: Any, request: Request) -> list[Any]:
    """A record for each utterance."""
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
        raise InputError(
            Message("It has several lists of records: {lists}.", lists=quote(*nested)),
            name,
            Message("Save one on its own."),
        )
    elif nested:  # the records, beside facts about them
        return next(iter(nested.values()))
    records = ((id_, item if isinstance(item, dict) else {"text": item}) for id_, item in value.items())
    return [record if any(map(_is_id, record)) else {"id": id_, **record} for id_, record in records]


def _is_id(name: str) -> bool:
    return names.key(name) in names.USUAL[KEY]
