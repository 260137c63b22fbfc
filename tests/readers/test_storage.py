"""Columns behave as lists, in memory or on disk."""

import random
import tempfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arabicwer.readers import storage
from arabicwer.readers.storage import BLANK, UNKNOWN, Store, StoredColumn
from tests.readers.files import read

VALUES = st.none() | st.floats(allow_nan=False) | st.text("أb\n\ud800", max_size=3)


@given(st.lists(st.lists(VALUES, max_size=5), max_size=6), st.sampled_from([1, 200, 10**6]), st.data())
def test_a_column_is_its_list(blocks, memory, data):
    values = [value for block in blocks for value in block]
    rows, part = data.draw(st.lists(st.integers(BLANK, len(values) - 1))), data.draw(st.slices(len(values)))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(storage, "MEMORY_CHARACTERS", memory)
        column = StoredColumn(Store(), *blocks)
        assert (list(column), column[part]) == (values, values[part])
        assert column.take(rows)[:] == [{BLANK: "", UNKNOWN: None}[row] if row < 0 else values[row] for row in rows]
    assert column.repeated == next((row for row, value in enumerate(values) if value in values[:row]), None)


def shuffled_files(size):
    order = random.Random(0).sample(range(size), size)
    return {"ref": "".join(f"u{n} أ {n}\n" for n in range(size)), "hyp": "".join(f"u{n} ب {n}\n" for n in order)}


def test_a_large_corpus_lies_in_a_file_with_no_name(monkeypatch, tmp_path):
    monkeypatch.setattr(storage, "MEMORY_CHARACTERS", 200_000)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    corpus = read(shuffled_files(30_000))
    assert not isinstance(corpus.hypotheses, list) and not list(tmp_path.iterdir())
    assert [text for batch in corpus.batches() for text in batch.hypotheses] == [f"ب {n}" for n in range(30_000)]


def test_nothing_reaches_the_disk_under_max_bytes(monkeypatch):
    monkeypatch.setattr(storage, "MEMORY_CHARACTERS", 1000)
    monkeypatch.delattr(tempfile, "TemporaryFile")
    assert read(shuffled_files(500), max_bytes=100_000).hypotheses == [f"ب {n}" for n in range(500)]
