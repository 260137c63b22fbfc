"""One file of pairs, in each format and as people save it."""

import csv
import datetime
import io
import json
import zipfile

import openpyxl
import pandas as pd
import pytest

from arabicwer import limits
from arabicwer.errors import InputError, LimitError
from arabicwer.readers import Upload, read_matched, read_pairs, stream_matched

ROWS = [
    ("007", "ذهب الولد إلى المدرسة", "ذهب الولد الى المدرسه"),
    ("008", 'قال "نعم", ثم مضى', ""),
    ("009", "NA", "سطر\u2028واحد"),
]
HEADER = ("id", "reference", "hypothesis")
FRAME = pd.DataFrame(ROWS, columns=HEADER)
TSV = "".join("\t".join(row) + "\n" for row in [HEADER, *ROWS])
CSV = FRAME.to_csv(index=False)


def rows(name, data, **options):
    pairs = read_pairs(Upload(name, data.encode() if isinstance(data, str) else data), **options)
    return list(zip(pairs.ids, pairs.references, pairs.hypotheses, strict=True))


def workbook(*sheets, formats=()):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for cells in sheets:
        sheet = book.create_sheet()
        for row in cells:
            sheet.append(row)
    for address, number_format in formats:
        sheet[address].number_format = number_format
    book.save(data := io.BytesIO())
    return data.getvalue()


SAVED = {
    "plain.tsv": TSV,
    "no-extension": TSV,
    "headerless.tsv": TSV.split("\n", 1)[1],
    "crlf.tsv": TSV.replace("\n", "\r\n"),
    "cr.tsv": TSV.replace("\n", "\r"),
    "doubled-line-ends.tsv": TSV.replace("\n", "\r\r\n"),
    "trailing-tabs.tsv": TSV.replace("\n", "\t\t\n"),
    "bom.tsv": TSV.encode("utf-8-sig"),
    "unicode-text.txt": TSV.encode("utf-16"),
    "title.tsv": "Results\t\t\n\n" + TSV + "\t\t\n\n",
    "arabic-header.tsv": TSV.replace("\t".join(HEADER), "المعرّف\tالنص المرجعي\tالفرضيه"),
    "worded-header.tsv": TSV.replace("\t".join(HEADER), "Utterance ID\t Ground-Truth \tPREDICTION"),
    "joined-shards.tsv": TSV.replace("009", "\ufeff" + "\t".join(HEADER) + "\n009"),
    "pandas.tsv": FRAME.to_csv(sep="\t"),
    "quote-all.tsv": FRAME.to_csv(sep="\t", index=False, quoting=csv.QUOTE_ALL),
    "tabs.csv": TSV,
    "commas.tsv": CSV,
    "plain.CSV": CSV,
    "index.csv": FRAME.to_csv(),
    "reordered.csv": FRAME[["hypothesis", "id", "reference"]].to_csv(index=False),
    "semicolons.csv": FRAME.to_csv(sep=";", index=False),
    "headerless.csv": FRAME.to_csv(sep=";", index=False, header=False),
    "hint.csv": "sep=|\n" + FRAME.to_csv(sep="|", index=False),
    "lines.jsonl": FRAME.to_json(orient="records", lines=True) + "\n",
    "lines.json": FRAME.to_json(orient="records", lines=True),
    "records.json": FRAME.to_json(orient="records", indent=2),
    "columns.json": FRAME.to_json(),
    "split.json": FRAME.to_json(orient="split"),
    "values.json": FRAME.to_json(orient="values"),
    "keyed.json": FRAME.set_index("id").to_json(orient="index"),
    "lists.json": json.dumps(FRAME.to_dict("list")),
    "wrapped.json": json.dumps({"model": "m", "results": FRAME.to_dict("records")}),
    "nulls.json": json.dumps(FRAME.replace("", float("nan")).to_dict("records")),
    "plain.parquet": FRAME.replace("", None).to_parquet(),
    "parquet-with-audio": FRAME.assign(audio=[{"bytes": b"RIFF"}] * 3).set_index("id").to_parquet(),
    "plain.xlsx": workbook([HEADER, *ROWS]),
    "offset.xlsx": workbook([["Notes"]], [["Title"], [], (None, *HEADER), [], *((None, *row) for row in ROWS)]),
}


@pytest.mark.parametrize("name", SAVED)
def test_every_way_of_saving_gives_the_same_pairs(name):
    assert rows(name, SAVED[name]) == ROWS


def test_windows_1256_is_read_and_disclosed():
    pairs = read_pairs(Upload("a.tsv", "ذهب الولد\tذهب ولد\n".encode("cp1256")))
    assert (pairs.ids, pairs.references, pairs.hypotheses) == (["1"], ["ذهب الولد"], ["ذهب ولد"])
    assert "Windows-1256" in pairs.notes[0]


@pytest.mark.parametrize(
    "cells",
    [
        [("a1", '"نعم', "نعم"), ("a2", 'لا"', "لا")],
        [("a1", "نعم", '"نعم'), ("a2", "لا", 'لا"')],
        [("a1", '"نعم"', "نعم"), ("a2", '"لا" قال', '"')],
        [("a1", '"نعم', 'نعم"'), ("a2", '"نعم, لا"', "نعم, لا")],
    ],
)
def test_quote_marks_in_tsv_are_text(cells):
    assert rows("a.tsv", "".join("\t".join(row) + "\n" for row in cells)) == cells


@pytest.mark.parametrize("name", ["a.tsv", "a.csv"])
def test_quoted_cells_span_lines_and_blocks(name):
    cells = [(f"u{n}", 'أ\nب "ج"\n\nد' * 9, "ه\nو\tز") for n in range(3000)]
    assert rows(name, pd.DataFrame(cells, columns=HEADER).to_csv(sep=",\t"[name == "a.tsv"], index=False)) == cells


def test_excel_quotes_a_tsv_cell_for_its_comma():
    assert rows("a.txt", 'ref\thyp\r\n"نعم, لا"\tنعم لا\r\n') == [("1", "نعم, لا", "نعم لا")]


def test_stray_quotes_that_join_csv_rows_are_refused_and_a_cell_of_several_lines_is_read():
    for text in ('id,ref,hyp\n1,"a,a\n2,b",b\n', 'ref,hyp\na,"b\nc,d, e\nf,g"\n', 'ref, hyp\na, "b\nc, d"\n'):
        with pytest.raises(InputError, match="line 2: Two quote marks join lines"):
            read_pairs(Upload("a.csv", text.encode()))
        assert len(read_pairs(Upload("a.csv", text.encode()), verbatim=True)) == 1
    assert read_pairs(Upload("a.csv", b'ref,hyp\n"a, b\nc, d",e\n')).references == ["a, b\nc, d"]


@pytest.mark.parametrize(
    "cells",
    [
        [("the text is long", "the test is long"), ("a b", "a c")],
        [("Hello", "hello"), ("مرحبا بكم", "مرحبا")],
        [("كتاب", "كتب"), ("النص", "نص")],
        [("25", "خمسة وعشرون")],
        [("مرحبا بكم", ""), ("أهلا", "")],
        [("", "شكرا"), ("", "موسيقى")],
    ],
)
def test_a_first_row_of_speech_is_not_a_header(cells):
    assert [row[1:] for row in rows("a.tsv", "".join("\t".join(row) + "\n" for row in cells))] == cells


def test_nemo_segments_of_one_recording_have_their_own_ids():
    records = [{"audio_filepath": "a.wav", "offset": at, "text": "نعم", "pred_text": 1.50} for at in (0.0, 2.5)]
    assert rows("m.json", "\n".join(map(json.dumps, records))) == [("a.wav", "نعم", "1.5"), ("a.wav@2.5", "نعم", "1.5")]


def test_xlsx_numbers_read_as_they_are_shown():
    data = workbook([HEADER, (7, 1990, 2.5), (8, 0.5, "a_x000D_b")], formats=[("A2", "000"), ("B3", "0%")])
    assert rows("a.xlsx", data) == [("007", "1990", "2.5"), ("8", "50%", "a\rb")]


def test_columns_by_name_or_number():
    table = "clip,said,heard,Dialect\nc1,نعم,لا,مصري\n"
    options = {"id_column": "clip", "ref_column": "Said", "hyp_column": "3", "group_by": "dialect"}
    pairs = read_pairs(Upload("a.csv", table.encode()), **options)
    assert (pairs.ids, pairs.references, pairs.hypotheses, pairs.groups) == (["c1"], ["نعم"], ["لا"], ["مصري"])
    assert rows("a.tsv", "أ\tب\tج\td1\n", ref_column="3", hyp_column="1", id_column="4") == [("d1", "ج", "أ")]
    assert rows("a.csv", "id,ref,hyp\n1,a,b\n1,c,d\n", id_column="none") == [("1", "a", "b"), ("2", "c", "d")]


def test_several_columns_of_one_table():
    table = Upload("a.csv", b"id,r1,r2,small,large\nu1,a,b,c,d\n")
    matched = read_matched([table], ref_column=["r1", "r2"], hyp_column=["large", "small"])
    assert (matched.references, matched.hypotheses) == ([["a"], ["b"]], [["d"], ["c"]])
    assert matched.hypothesis_names == ["large", "small"]


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.tsv", "", "a.tsv: It is empty"),
        ("a.tsv", "id\tref\thyp\n", "has no utterances"),
        ("a.tsv", "id\tref\thyp\n1\ta\tb\n2\ta\n", "line 3: The table has 3 columns, but this row has 2"),
        ("a.csv", "ref,hyp\na, b,c\n", "line 2: .* this row has 3"),
        ("a.csv", 'ref,hyp\na,b\n"a,b\nc,d\n', "line 3: A quote mark opens a cell"),
        ("a.csv", "id,ref,hyp\n1,a,b\n\n1,c,d\n", "line 4: Duplicate id '1'"),
        ("a.csv", "id,ref,hyp\n1,a,b\n,c,d\n", "line 3: It has no id"),
        ("a.csv", "id,ref,whisper\n1,a,b\n", "no hypothesis column.*'whisper'.*hyp_column"),
        ("a.csv", "text,label,prediction\na,b,c\n", "'text', 'label' could be the reference.*ref_column"),
        ("a.tsv", "said\theard\nنعم نعم\tنعم\n", "no reference column.*ref_column"),
        ("a.tsv", "name\tsaid\theard\nu1\tyes\tno\n", "no reference column.*ref_column"),
        ("a.tsv", "الكلام الصحيح\tكلام النظام\nنعم\tلا\n", "no reference column.*ref_column"),
        ("a.tsv", "0\t1\nنعم\tلا\n", "no reference column"),
        ("a.tsv", "My report\t\t\nu1\tنعم\tلا\nu2\tنعم\tلا\n", "title"),
        ("a.tsv", "نعم\tلا\nref\thyp\nنعم\tلا\n", "line 2: It looks like the header"),
        ("a.tsv", "utt1\tنعم\nutt2\tلا\n", "one column seems to hold ids"),
        ("a.tsv", "نعم نعم\tنعم لا\tمصري\n", "has no header"),
        ("a.txt", "نعم, لا\n", "one column.*a file for each side"),
        ("a.srt", "1\n00:00:01,000 --> 00:00:02,000\nنعم\n", "one side only"),
        ("a.jsonl", '{"ref":"a","hyp":"b"}\n{"ref":"a"}\n', "line 2: Column 'hyp' is missing"),
        ("a.jsonl", '{"ref":"a","hyp":"b"}\n\n{"ref":"a",\n', "line 3: It is not valid JSON"),
        ("a.json", '[{"ref":["a"],"hyp":"b"}]', "record 1: Column 'ref' holds"),
        ("a.json", '{"ref":["a"],"hyp":["a","b"]}', "differ in length"),
        ("a.json", '{"u":{"ref":"a","hyp":"a"},"u":{"ref":"b","hyp":"b"}}', "duplicate key 'u'"),
        ("a.json", "[" * 100_000, "nested too deeply"),
        ("a.parquet", "id,ref,hyp", "not Parquet"),
        ("a.xlsx", "id,ref,hyp", "not xlsx"),
        (
            "a.xlsx",
            workbook([HEADER, (1, "a", datetime.date(2024, 1, 2))]),
            "row 2: Column 'hypothesis' holds the date",
        ),
        ("a.xlsx", workbook([HEADER, (1, "#NAME?", "a")]), "error '#NAME"),
        ("a.xlsx", workbook([HEADER, (1, "=نعم", "a")]), "holds the formula"),
    ],
    ids=lambda value: ascii(value)[:25],
)
def test_faults_are_named(name, data, message):
    with pytest.raises(InputError, match=message):
        rows(name, data)


@pytest.mark.parametrize("option", ["id_column", "ref_column", "hyp_column", "group_by"])
def test_a_named_column_must_exist(option):
    with pytest.raises(InputError, match="'nope'"):
        rows("a.tsv", TSV, **{option: "nope"})


def test_chunks_cover_a_long_file_and_a_late_duplicate_is_found():
    data = "Title\nid,ref,hyp\n" + "".join(f"u{n},a,b\n" for n in range(50_000))
    chunks = list(stream_matched([Upload("a.csv", data.encode())]))
    assert [id_ for chunk in chunks for id_ in chunk.ids] == [f"u{n}" for n in range(50_000)]
    assert max(map(len, chunks)) <= 20_000
    assert [bool(chunk.notes) for chunk in chunks] == [False] * (len(chunks) - 1) + [True]
    with pytest.raises(InputError, match="line 50003: Duplicate id 'u5'"):
        rows("a.csv", data + "u5,a,b\n")


@pytest.mark.parametrize("name", ["a.tsv", "a.csv", "a.jsonl"])
def test_a_cell_can_be_a_long_recording(name):
    cells = [(f"u{n}", 'قال, "نعم" ' * 100_000, "لا") for n in range(2)]
    frame = pd.DataFrame(cells, columns=HEADER)
    data = frame.to_csv(sep=",\t"[name == "a.tsv"], index=False)
    assert rows(name, frame.to_json(orient="records", lines=True) if name == "a.jsonl" else data) == cells


def test_limits(monkeypatch):
    with zipfile.ZipFile(bomb := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", " " * 100_000)
    for limit, value, name, data in [
        ("MAX_WORKBOOK_BYTES", 10_000, "a.xlsx", bomb.getvalue()),
        ("MAX_SHEET_CELLS", 5, "a.xlsx", SAVED["plain.xlsx"]),
        ("MAX_LINE_CHARACTERS", 1000, "a.tsv", "a" * 600_000),
        ("MAX_WHOLE_FILE_CHARACTERS", 10, "a.json", SAVED["records.json"]),
        ("MAX_ROWS_PER_FILE", 2, "a.tsv", TSV),
        ("MAX_ROWS_PER_FILE", 2, "a.parquet", SAVED["plain.parquet"]),
    ]:
        with monkeypatch.context() as patch, pytest.raises(LimitError, match=f"over {value:,}"):
            patch.setattr(limits, limit, value)
            rows(name, data)
