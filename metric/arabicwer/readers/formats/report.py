"""Our own JSON report, with its ids, groups and speakers."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import zip_longest
from typing import Any

from arabicwer import reports
from arabicwer.align.syntax import has_syntax, holds_alternatives
from arabicwer.corpus import CLUSTER, END, GROUP, NO_GROUP, START, Provenance
from arabicwer.errors import InputError
from arabicwer.messages import Message
from arabicwer.readers.options import HYP, REF, TEST_SET, Request, quote
from arabicwer.readers.storage import StoredColumn
from arabicwer.readers.tables import as_text, seconds
from arabicwer.readers.transcript import KEY, METADATA, PLACE, Transcript

_DAMAGE = (KeyError, IndexError, TypeError, AttributeError)


@contextmanager
def damage_refused(name: str) -> Iterator[None]:
    """Around the reading of a report's fields, any of which an edit may have removed."""
    try:
        yield
    except InputError as error:
        raise error if error.place else error.at(name) from None
    except _DAMAGE as error:
        cause = Message("It is a report, but one of its fields is missing or damaged: {field}.", field=quote(error))
        raise InputError(cause, name, Message("Write it again.")) from None


def transcript(name: str, document: Any, request: Request) -> Transcript:
    """Its utterances. The groups and clusters that it was made with hold unless the caller names others."""
    if not isinstance(document.get("pairs"), list):
        remedy = Message("Give the transcripts themselves, or write the report again with its pairs.")
        raise InputError(Message("It is a report without its utterances."), name, remedy)
    with damage_refused(name):
        pairs, read, saved_run = document["pairs"], document.get("input", {}), dict(reports.run_of(document))
        columns = {KEY: {"pair_id": _strings([pair["pair_id"] for pair in pairs])}, **_sides(pairs, read, request)}
        for role in filter(pairs[0].__contains__, METADATA):
            parse = seconds if role in (START, END) else as_text
            columns[role] = {role: [None if pair[role] is None else parse(pair[role]) for pair in pairs]}
        for role, option in ((GROUP, "group_by"), (CLUSTER, "cluster_by")):
            saved = read.get("names", {}).get(role, role)
            if saved == TEST_SET:
                request.log.test_sets.update(columns.get(role, {}).get(role, ()))
            if request[option] not in (None, role, saved) or (request["document"] and not request[option]):
                columns.pop(role, None)
            elif role in columns:
                request.options[option] = saved
        if REF in request.sides and _has_alternatives(name, read, columns[REF], request):
            request.options["alternatives"] = True
        files, notes = (tuple(read.get(key, [])) for key in ("files", "notes"))
        if not reports.is_intact(document):
            saved_run = {}
            request.note(Message("{file} has been edited, so its policies and options were not used.", file=name))
        choices = _with_groups(saved_run.pop("choices", []), columns.get(GROUP, {}).get(GROUP))
        dropped, names = int(read.get("dropped", 0)), read.get("names", {})
        provenance = Provenance(files, read.get("pairing"), dropped, notes, names, saved_run, choices)
    request.log.reports[name] = provenance
    request.log.files.append(Message("Read {file} as {format}{columns}.", file=name, format="report", columns=""))
    request.log.columns |= dict.fromkeys(role for role in METADATA if role in columns)
    columns[PLACE] = {PLACE: range(1, len(pairs) + 1)}
    stored = {
        role: {label: StoredColumn(request.store, cells) for label, cells in named.items()}
        for role, named in columns.items()
    }
    return Transcript(name, "report", stored, "record")


def _with_groups(choices: list[Any], groups: Sequence[str | None] | None) -> tuple[Any, ...]:
    """Each choice of policies with the groups that it is for. It has none if the utterances are grouped anew."""
    held = list({group or NO_GROUP for group in groups or ()})
    return tuple(choice | {"groups": (choice["groups"] or held) if held else None} for choice in choices)


def _sides(pairs: list[Any], read: dict[str, Any], request: Request) -> dict[str, dict[str, Any]]:
    references, hypotheses = ([pair[key] for pair in pairs] for key in ("ref_raw", "hyp_raw"))
    columns = zip_longest(*references) if isinstance(references[0], list) else [references]
    if any(not isinstance(each[0] if isinstance(each, list) else each, str) for each in references):
        raise TypeError("ref_raw")
    systems = {read.get("systems", ["hypothesis"])[0]: hypotheses}
    if hypotheses[0] and isinstance(hypotheses[0], dict):
        systems = {system: [each[system] for each in hypotheses] for system in hypotheses[0]}
    if request.named(HYP) and set(request.named(HYP)) <= systems.keys():
        request.log.found.add("hyp_column")
        systems = {system: systems[system] for system in request.named(HYP)}
    sides: dict[str, dict[str, Any]] = {
        REF: {str(number): column for number, column in enumerate(columns, 1)},
        HYP: systems,
    }
    return {side: {label: _strings(column) for label, column in sides[side].items()} for side in request.sides}


def _strings(cells: Sequence[Any]) -> list[str | None]:
    if not all(cell is None or isinstance(cell, str) for cell in cells):
        raise TypeError("a text")
    return list(cells)


def _has_alternatives(name: str, read: dict[str, Any], references: dict[str, Any], request: Request) -> bool:
    """A report without a `format` does not say, but its files' formats or its braces may."""
    if "alternatives" in read:
        return read["alternatives"] is True
    texts = [text for column in references.values() for text in column if text]
    if re.search(r" as (?:trn|stm)\b", "".join(read.get("files", [])[:1])) or any(map(holds_alternatives, texts)):
        return True
    if any(map(has_syntax, texts)) and not request["alternatives"]:
        note = Message(
            "{file} does not say whether its references are in sclite's syntax. If they are, "
            "use {option:alternatives=True}.",
            file=name,
        )
        request.note(note)
    return False
