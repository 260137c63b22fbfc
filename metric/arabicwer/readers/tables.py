"""A table with named columns, whatever its format, read into a transcript."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from arabicwer.errors import InputError
from arabicwer.readers import columns
from arabicwer.readers.ids import trimmed
from arabicwer.readers.messages import quote
from arabicwer.readers.options import Request, named_columns
from arabicwer.readers.transcript import Batch, Transcript

SAMPLE_ROWS = 200
Cells = tuple[list[int], list[list[Any]]]
"""The places of some rows, and their values column by column."""


@dataclass(frozen=True)
class Unreadable:
    """A cell that has no text. It is an error only in a column that is used."""

    problem: str


@dataclass
class Table:
    name: str
    unit: str
    header: list[str]
    sample: Sequence[Sequence[object]]
    """The first values of each column."""
    fetch: Callable[[list[int]], Iterator[Cells]]
    """Reads the columns at the given positions. It is called once."""
    notes: list[str] = field(default_factory=list)


def as_text(value: object) -> str | None:
    """A cell as it would have been typed, or None if it is no single value."""
    if isinstance(value, str):
        return value
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, float):
        return format(Decimal(repr(value)), "f").removesuffix(".0")
    return None if isinstance(value, list | dict | bytes | Unreadable) else str(value)


def read(table: Table, request: Request, choice: columns.Choice | None = None) -> Transcript:
    header = table.header
    if choice is None:
        sample = [trimmed([as_text(value) or "" for value in column]) for column in table.sample]
        choice = columns.choose(header, sample, request, table.name)
        last = choice.texts[-1]
        unnamed = "hypothesis" in request.sides and not named_columns(request.options, "hypothesis")
        if unnamed and columns.is_guess(header, last):
            table.notes.append(
                f"{table.name}: the hypotheses are column {quote(header[last])}. --hyp-column names another."
            )
    return Transcript(
        table.name,
        _batches(table, choice),
        unit=table.unit,
        labels=[header[n] for n in choice.texts],
        header=header,
        has_ids=choice.id is not None,
        has_groups=choice.group is not None,
        order_column=None if choice.order is None else header[choice.order] or str(choice.order + 1),
        notes=table.notes,
    )


def _batches(table: Table, choice: columns.Choice) -> Iterator[Batch]:
    id_column = choice.order if choice.id is None else choice.id
    wanted = sorted({n for n in (*choice.texts, id_column, choice.offset, choice.group) if n is not None})
    for places, values in table.fetch(wanted):
        cells = {n: _strings(table, n, places, column) for n, column in zip(wanted, values, strict=True)}
        batch = Batch(places, [list(cells[n]) for n in choice.texts])
        if choice.group is not None:
            batch.groups = trimmed(cells[choice.group])
        if id_column is not None:
            batch.ids = trimmed(cells[id_column])
        if choice.id is not None and not all(batch.ids):
            raise InputError(
                f"{table.name}, {table.unit} {places[batch.ids.index('')]}: has no id in column "
                f"{quote(table.header[choice.id])}. Fill it in, or ignore the ids with --id-column none."
            )
        if choice.offset is not None:
            starts = (start.removesuffix(".0") for start in cells[choice.offset])
            batch.ids = [
                f"{id_}@{at}" if at not in ("", "0") else id_ for id_, at in zip(batch.ids, starts, strict=True)
            ]
        yield batch


def _strings(table: Table, column: int, places: list[int], values: list[Any]) -> list[str]:
    if set(map(type, values)) <= {str}:
        return values
    texts = []
    for place, value in zip(places, values, strict=True):
        if (text := as_text(value)) is None:
            problem = value.problem if isinstance(value, Unreadable) else f"holds {quote(value)}. Make it one string."
            raise InputError(f"{table.name}, {table.unit} {place}: column {quote(table.header[column])} {problem}")
        texts.append(text)
    return texts
