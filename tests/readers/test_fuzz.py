"""Any input gives pairs or our own error, and does so in linear time."""

import csv
import io
import json
import time
from contextlib import suppress

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arabicwer.errors import InputError
from arabicwer.readers import FORMATS, UNMATCHED, Upload, read_pairs

quick = settings(max_examples=200, derandomize=True, deadline=None, database=None)

PIECES = [
    *'\t\t\n\n\r ,;"(){}[]:<>\0\ufeff\u2028\xb2',
    *["id", "ref", "hyp", "text", "utt1", "utt2", "1", "2", "نعم", "sep=", "null", '"text"', "WEBVTT", "NOTE"],
    *["id\tref\thyp\n", "ref,hyp\n", "00:01.000 --> 00:02.000\n", '{"ref":"a","hyp":"b"}\n'],
]
NAMES = st.sampled_from(["id", "ref", "hyp", "text", "columns", "data", "offset", "path", "1", "2", "", "none"])
JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | NAMES,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(NAMES, inner, max_size=3),
    max_leaves=12,
)
TEXTS = st.lists(st.sampled_from(PIECES), max_size=30).map("".join) | JSON.map(json.dumps)
FILES = st.builds(Upload, st.sampled_from(["a", "a.csv", "a.json"]), TEXTS.map(str.encode) | st.binary(max_size=30))
OPTION = st.one_of(
    st.tuples(st.just("format"), st.sampled_from(FORMATS)),
    st.tuples(st.just("unmatched"), st.sampled_from(UNMATCHED)),
    st.tuples(st.sampled_from(["id_column", "ref_column", "hyp_column", "group_by"]), NAMES),
    st.tuples(st.sampled_from(["document", "buckwalter"]), st.just(True)),
)
FRAME = pd.DataFrame({"id": [1, 2], "ref": ["نعم", "لا"], "hyp": ["نعم", None]})
FRAME.to_excel(WORKBOOK := io.BytesIO())


def check(*sources, **options):
    with suppress(InputError):
        pairs = read_pairs(*sources, **options)
        columns = [pairs.ids, pairs.references, pairs.hypotheses, *([] if pairs.groups is None else [pairs.groups])]
        assert {len(column) for column in columns} == {len(set(pairs.ids))}
        assert all(isinstance(cell, str) for column in columns for cell in column)


@quick
@given(FILES, FILES, st.lists(OPTION, max_size=2).map(dict))
def test_any_text(first, second, options):
    check(first, **options)
    check(first, first, **options)
    check(first, second, **options)


@quick
@given(st.sampled_from([FRAME.to_parquet(), WORKBOOK.getvalue()]), st.integers(0, 10_000), st.binary(max_size=3))
def test_damaged_binary_files(data, at, patch):
    at %= len(data)
    check(Upload("a", data[:at] + patch + data[at + len(patch) :]))


CELLS = st.text('نa,;"\n ', max_size=6)


@quick
@given(st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=4), st.sampled_from("\t,;"), st.booleans())
def test_what_the_csv_module_writes_reads_back(cells, separator, quote_all):
    writer = csv.writer(out := io.StringIO(), delimiter=separator, quoting=csv.QUOTE_ALL * quote_all)
    writer.writerows([("id", "ref", "hyp"), *((f"u{n}", *row) for n, row in enumerate(cells))])
    pairs = read_pairs(Upload("a.csv", out.getvalue().encode()))
    assert list(map(str.split, pairs.references)) == [row[0].split() for row in cells]
    assert list(map(str.split, pairs.hypotheses)) == [row[1].split() for row in cells]


@pytest.mark.parametrize("run", ["(", "[", '"', '"\n', '"\t', "<v ", "<c.", "{\\", "1", "1:", " ", "&", "\t", "@@LAT"])
def test_long_runs_take_linear_time(run):
    started = time.process_time()
    for start in ("", 'id\tref\thyp\nu1\t"', "00:01.000 --> 00:02.000\n", "a (1"):
        file = Upload("a", f"{start}{run * 100_000}x\n".encode())
        check(file, file, buckwalter=True, encoding="utf-8")
    assert time.process_time() - started < 10
