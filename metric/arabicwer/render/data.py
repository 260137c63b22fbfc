"""CSV and JSON, written in pieces so that a long report need not be in memory."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from arabicwer.render.safe import inert
from arabicwer.render.tables import Table

Record = dict[str, Any]


def as_csv(header: Iterable[str], tables: Iterable[Table]) -> Iterator[str]:
    """The rows of some tables under one header. A column that a table lacks is empty, and no cell is a formula."""
    header = list(header)
    yield _csv_lines([header])
    for table in tables:
        data, empty = table.data(), [None] * len(table.rows)
        yield _csv_lines(zip(*(data.get(name, empty) for name in header), strict=True))


def _csv_lines(rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    safe = ([inert(value) if isinstance(value, str) else value for value in row] for row in rows)
    csv.writer(text, lineterminator="\n").writerows(safe)
    return text.getvalue()


def as_json(record: Record, pairs: Iterable[Record] | None = None) -> Iterator[str]:
    """Indented JSON, which ends with any pairs, written one to a line as they come."""
    text = json.dumps(record, ensure_ascii=False, indent=2)
    if pairs is None:
        yield text + "\n"
        return
    yield text.removesuffix("\n}") + ',\n  "pairs": ['
    encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
    for at, row in enumerate(pairs):
        yield f"{',' if at else ''}\n    {encode(row)}"
    yield "\n  ]\n}\n"
