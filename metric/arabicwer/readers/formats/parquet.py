"""Parquet. Only the columns in use are read, so audio stored beside them costs nothing."""

import io
from collections.abc import Iterator
from typing import Any

from arabicwer.messages import Message
from arabicwer.readers.options import check_rows
from arabicwer.readers.sources import File, check_unpacked, library_errors
from arabicwer.readers.tables import Block, RawTable

_BATCH_BYTES = 1 << 20
_FREE_BYTES = 500_000_000
"""Parquet stores a repeated value once, so an honest file can unpack to far more than gzip's."""


def table(file: File) -> RawTable:
    import pyarrow as pa  # type: ignore[import-untyped]
    import pyarrow.parquet as pq  # type: ignore[import-untyped]

    def batches(rows: int, paths: list[str]) -> Iterator[list[list[Any]]]:
        size = 0
        with library_errors(file.name, "Parquet"):
            for batch in data.iter_batches(rows, columns=paths, use_threads=False):
                file.request.count_bytes(batch.nbytes, file.name)
                size += batch.nbytes
                check_unpacked(size, packed, file.name, Message("Save it as CSV."), _FREE_BYTES)
                columns = map(pa.Table.from_batches([batch]).flatten().column, paths)
                # Some writers do not mark their strings as such.
                yield [(c.cast(pa.string()) if pa.types.is_binary(c.type) else c).to_pylist() for c in columns]

    def fetch(wanted: list[int]) -> Iterator[Block]:
        first = 1
        for columns in batches(min(2000, _BATCH_BYTES // longest + 1), [fields[n].name for n in wanted]):
            yield range(first, first + len(columns[0])), columns
            first += len(columns[0])

    with library_errors(file.name, "Parquet"):
        stream = file.whole()
        packed = stream.seek(0, io.SEEK_END)
        data = pq.ParquetFile(stream, buffer_size=_BATCH_BYTES, pre_buffer=False)
        check_rows(data.metadata.num_rows, file.name)
        fields = [inner for field in data.schema_arrow for inner in field.flatten()]
    flat = [field.name for field in fields if not (field.type.num_fields or "binary" in str(field.type))]
    sample = dict(zip(flat, next(batches(20, flat), []), strict=False))
    longest = max([1, *(len(str(value)) for column in sample.values() for value in column)])
    header = ["" if field.name.startswith("__index_level_") else field.name for field in fields]
    return RawTable(file.name, "parquet", header, [sample.get(field.name, [""]) for field in fields], fetch, "row")
