"""Parquet. Only the columns in use are read, so audio stored beside them costs nothing."""

from collections.abc import Iterator
from contextlib import contextmanager

import pyarrow as pa  # type: ignore[import-untyped]
import pyarrow.parquet as pq  # type: ignore[import-untyped]

from arabicwer import limits
from arabicwer.errors import ArabicwerError, InputError, LimitError
from arabicwer.readers import tables
from arabicwer.readers.messages import quote
from arabicwer.readers.options import Request
from arabicwer.readers.sources import Bytes
from arabicwer.readers.transcript import Transcript

_BATCH_BYTES = 1 << 20


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except ArabicwerError:
        raise
    except (pa.ArrowException, OSError, ValueError, KeyError, OverflowError) as error:
        raise InputError(f"{name}: is damaged, or is not Parquet ({quote(error)}). Write it again.") from error


def read(data: Bytes, request: Request) -> Transcript:
    with _reading(data.name):
        file = pq.ParquetFile(data.rewound(), buffer_size=_BATCH_BYTES, pre_buffer=False)
        if file.metadata.num_rows > limits.FILE_UTTERANCES:
            raise LimitError(f"{data.name}: has over {limits.FILE_UTTERANCES:,} rows. Split it.")
        header = file.schema_arrow.names
        flat = [field.name for field in file.schema_arrow if not (field.type.num_fields or "binary" in str(field.type))]
        top = next(file.iter_batches(20, columns=flat, use_threads=False), None)
        sample = top.to_pydict() if top else {}
        size = max([1, *(len(str(value)) for column in sample.values() for value in column)])

    def fetch(wanted: list[int]) -> Iterator[tables.Cells]:
        names, first = [header[n] for n in wanted], 1
        with _reading(data.name):
            for batch in file.iter_batches(min(2000, _BATCH_BYTES // size + 1), columns=names, use_threads=False):
                yield list(range(first, first + len(batch))), [_values(batch.column(name)) for name in names]
                first += len(batch)

    names = ["" if name.startswith("__index_level_") else name for name in header]
    return tables.read(tables.Table(data.name, "row", names, [sample.get(n, []) for n in header], fetch), request)


def _values(column: pa.Array) -> list[object]:
    is_bytes = pa.types.is_binary(column.type)  # some writers do not mark their strings as such
    return list((column.cast(pa.string()) if is_bytes else column).to_pylist())
