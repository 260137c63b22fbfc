"""A table with named columns, whatever its format, read into a transcript."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import chain, repeat
from typing import Any

from arabicwer import limits
from arabicwer.corpus import AUDIO, END, RECORDING, START
from arabicwer.errors import at
from arabicwer.readers.columns import choose
from arabicwer.readers.names import USUAL, key
from arabicwer.readers.options import Request, check_limit, fault, quote, said
from arabicwer.readers.sources import PADDING
from arabicwer.readers.storage import Column
from arabicwer.readers.transcript import DURATION, KEY, PLACE, Transcript

SAMPLE_ROWS = 200
Block = tuple[Sequence[int], Sequence[Sequence[Any]]]
"""The places of some rows, and their values column by column."""


@dataclass(frozen=True)
class Unreadable:
    """A cell that has no text, and the phrase that says why. It is an error only in a column of texts or ids."""

    key: str
    value: object = ""


@dataclass
class Table:
    """A file as columns.

    Attributes:
        sample: The first values of each column.
        fetch: Reads the columns at the given positions. It is called once.
        is_fixed: Whether the format itself says what each column is, so that no option applies to it.
    """

    name: str
    format: str
    header: list[str]
    sample: Sequence[Sequence[Any]]
    fetch: Callable[[list[int]], Iterable[Block]]
    unit: str = "line"
    is_fixed: bool = False
    in_pieces: bool = False


def fixed(name: str, format_: str, header: str, blocks: Iterable[Block], unit: str = "line") -> Table:
    """A table whose columns its format names. Rows with times but no ids are pieces of recordings."""

    def fetch(wanted: list[int]) -> Iterable[Block]:
        return ((places, [columns[n] for n in wanted]) for places, columns in blocks if places)

    names = header.split()
    return Table(name, format_, names, [["-"]] * len(names), fetch, unit, True, START in names and "id" not in names)


def by_columns(rows: Sequence[Sequence[Any]]) -> Block:
    """Rows that each start with their place."""
    places, *columns = zip(*rows, strict=True) if rows else [()]
    return places, columns


def as_text(value: object) -> str | None:
    """A cell as it would have been typed, or None if it is no single value."""
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, float):
        return format(Decimal(repr(value)), "f").removesuffix(".0")
    return None if isinstance(value, list | dict | bytes | Unreadable) else str(value)


def seconds(text: Any) -> float | None:
    """A time written as 62.5, 62.5s or 01:02,500, or None for anything else."""
    if isinstance(text, float):
        return text
    try:
        parts = reversed(str(text).replace(",", ".").replace("\u060c", ".").strip("s ").split(":", 2))
        time = sum(float(part) * 60**power for power, part in enumerate(parts))
    except ValueError:
        return None
    return time if math.isfinite(time) else None


def read(table: Table, request: Request) -> Transcript:
    """Read the columns that have a role."""
    header, places = table.header, Column(request.store)
    sample = {n: [(as_text(cell) or "").strip(PADDING) for cell in cells] for n, cells in enumerate(table.sample)}
    chosen = choose(table.name, header, sample, request, is_fixed=table.is_fixed)
    texts = [n for side in request.sides for n in chosen[side]]
    ids = [n for n in chosen.get(KEY, [])[:1] if key(header[n]) in USUAL[KEY] or request["id_column"]]
    columns = {n: Column(request.store) for n in sorted(set(chain(*chosen.values())))}
    for numbers, values in table.fetch(list(columns)) if columns else ():
        for (n, column), cells in zip(columns.items(), values, strict=True):
            strings = cells if table.is_fixed else _strings(table, n, numbers, cells, n in texts, n in ids)
            column.extend([strings])
        check_limit(len(places.extend([numbers])), limits.FILE_UTTERANCES, "rows", table.name)
    labels = [name if name and header.count(name) == 1 else str(n + 1) for n, name in enumerate(header)]
    roles = {role: {labels[n]: columns[n] for n in found} for role, found in chosen.items()} | {PLACE: {PLACE: places}}
    roles[KEY] = {label: column for label, column in roles.get(KEY, {}).items() if table.is_fixed or all(column)}
    shown = [labels[n] for n in columns if n in texts or any(sample[n])]
    used = "" if table.is_fixed else said("columns", columns=quote(*shown))
    request.log.files.append(said("file", file=table.name, format=table.format, columns=used))
    request.log.columns |= dict.fromkeys(header)
    return _with_times(Transcript(table.name, table.format, roles, table.unit, table.in_pieces))


def _strings(table: Table, n: int, places: Sequence[int], cells: Sequence[Any], is_text: bool, is_id: bool) -> Any:
    """A column's cells as text. Metadata is trimmed, and is None where it is blank or unreadable."""
    texts = cells if all(map(isinstance, cells, repeat(str))) else list(map(as_text, cells))
    if not is_text:
        texts = [(text and text.strip(PADDING)) or None for text in texts]
    if (is_id or (is_text and texts is not cells)) and None in texts:
        cell, place = cells[row := texts.index(None)], at(table.name, places[row], table.unit)
        fault_ = cell if isinstance(cell, Unreadable) else Unreadable("no_id" if is_id else "not_a_string", cell)
        raise fault(fault_.key, place, column=quote(table.header[n]), value=quote(fault_.value))
    return texts


def _with_times(file: Transcript) -> Transcript:
    """Turn times into seconds, and name each part of an audio file as `a.wav@2.5`."""
    has_offsets = "offset" in file.of(START)
    if has_offsets and not any(file[START]):
        return file.without(START, DURATION)
    file = file.having(**{role: file[role].map(seconds) for role in (START, END, DURATION) if role in file})
    if DURATION in file:
        ends = file[START].map(lambda start, span: span if span is None else (start or 0) + span, file[DURATION])
        file = file.having(end=ends).without(DURATION)
    for label in file.of(AUDIO).keys() & file.of(KEY).keys() if START in file else ():
        if (is_cut := file[AUDIO].repeated is not None) or has_offsets:
            file.columns[KEY][label] = file[AUDIO].map(lambda a, b: f"{a}@{as_text(b)}" if b else a, file[START])
        if is_cut and RECORDING not in file:
            file = file.having(recording=file[AUDIO])
    return file
