"""A damaged file gives a sound corpus or an error of ours that can be worded. test_layouts.py has the sound files."""

import io

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from arabicwer.errors import InputError
from arabicwer.messages import Voice
from arabicwer.readers import FORMATS, UNMATCHED
from tests.readers.files import HYPOTHESES, REFERENCES, ROWS, json_lines, read
from tests.readers.test_layouts import PAIRS, RECORDINGS, WITH_IDS

SIDES = {name: write(REFERENCES, [0, 1, 2]) for name, write in WITH_IDS.items()}
SIDES |= {name: write(HYPOTHESES) for name, write in RECORDINGS.items()}
BOTH = {name: write(ROWS) for name, write in PAIRS.items()}
PIECES = [
    *'\t\n\r ,;|"(){}[]:<>-.\0\ufeff\xb2',
    "",
    "null",
    "1",
    "1e999",
    "nan",
    "{}",
    "[]",
    "utt_1",
    "id",
    "text",
    "نعم",
]
NAMES = st.sampled_from(["id", "ref", "hyp", "text", "start", "speaker", "path", "1", "2", "none", "id:2"])
COLUMNS = ["id_column", "hyp_id_column", "ref_column", "hyp_column", "group_by", "cluster_by", "system_column"]
OPTIONS = st.lists(
    st.tuples(st.just("format"), st.sampled_from(FORMATS))
    | st.tuples(st.just("unmatched"), st.sampled_from(UNMATCHED))
    | st.tuples(st.sampled_from(COLUMNS), NAMES)
    | st.tuples(st.sampled_from(["document", "buckwalter", "verbatim"]), st.just(True)),
    max_size=2,
).map(dict)
KEYS = "text words word start end segments chunks timestamp supervisions tracks cut id session_id audio path ref hyp"
JSON = st.recursive(
    st.none() | st.floats() | st.sampled_from(["", "a", "1"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=4),
    max_leaves=12,
)


def check(files, **options):
    """Whether the files could be read."""
    try:
        corpus = read(files, **options)
    except InputError as error:
        assert str(error) and error.worded(Voice(str, "ar"))
        return False
    columns = [*corpus.references, *corpus.systems.values(), *corpus.metadata.values(), corpus.names()]
    assert {len(column) for column in columns} == {len(corpus)} != {0}
    assert all(isinstance(text, str) for text in corpus.references[0])
    assert all(map(str, (*corpus.provenance.files, *corpus.provenance.notes, corpus.locate(len(corpus) - 1))))
    return True


@st.composite
def damaged(draw, files):
    name = draw(st.sampled_from(sorted(files)))
    if isinstance(content := files[name], dict):
        return name, content | dict([draw(damaged(content))])
    for _ in range(draw(st.integers(0, 3))):
        at, patch = draw(st.integers(0, len(content))), draw(st.sampled_from(PIECES))
        patch = patch if isinstance(content, str) else patch.encode()
        content = content[:at] + patch + content[at + draw(st.sampled_from([0, 1, 5, 10_000])) :]
    return name, content


def test_the_files_are_sound_before_they_are_damaged():
    assert all(check({f"ref-{name}": content, f"hyp-{name}": content}) for name, content in SIDES.items())
    assert all(check({name: content}) for name, content in BOTH.items())


@given(damaged(SIDES), damaged(SIDES), OPTIONS)
def test_damaged_sides(first, second, options):
    check({f"ref-{first[0]}": first[1], f"hyp-{second[0]}": second[1]}, **options)
    check({f"ref-{first[0]}": first[1], f"hyp-{first[0]}": SIDES[first[0]]}, **options)
    check(
        {"ref": SIDES["kaldi"], "hyp": SIDES["kaldi"], f"m-{first[0]}": first[1]}, metadata=[f"m-{first[0]}"], **options
    )


@given(damaged(BOTH), damaged(BOTH), OPTIONS)
def test_damaged_pairs(first, second, options):
    check(dict([first]), **options)
    check(
        {"runs": {f"a/{first[0]}": first[1], f"b/{first[0]}": BOTH[first[0]], f"b/x{second[0]}": second[1]}}, **options
    )


@given(st.lists(JSON, min_size=1, max_size=2), OPTIONS)
def test_any_json(records, options):
    text = json_lines(records)
    check({"a.json": text}, **options)
    check({"ref.json": text, "hyp.json": text}, **options)
    check({"ref.stm": SIDES["a.stm"], "hyp.json": text}, **options)


@given(st.sampled_from([b"", b"PAR1\x15", b"PK\x03\x04", b"\xff\xfe", b"\x1f\x8b"]), st.binary(max_size=30))
def test_any_bytes(start, data):
    check({"ref": start + data, "hyp": start + data})


def test_damage_is_refused_in_binary_formats():
    (frame := pd.DataFrame(ROWS, columns=["ref", "hyp"])).to_excel(workbook := io.BytesIO())
    for data in (frame.to_parquet(), workbook.getvalue()):
        assert check({"a": data}) and not check({"a": data[:-20]})


@pytest.mark.parametrize(
    "run", ["(", "[", '"', '"\n', '"\t', "<v ", "<c.", "{\\", "1", "1:", "1 ", " ", "&", "\t", "@@LAT"]
)
def test_long_runs_end(run):
    """Each would take minutes if a pattern were quadratic."""
    starts = {
        "a": 'id\tref\thyp\nu1\t"',
        "b": "00:01.000 --> 00:02.000\n",
        "c": "a (1",
        "d.ctm": "a 1 0.0 1.0 ",
        "e": "",
    }
    for name, start in (*starts.items(), ("f.stm", "a 1 s 0.0 1.0 <")):
        text = f"{start}{run * 100_000}x y\n"
        check({f"ref{name}": text, f"hyp{name}": text}, buckwalter=True, encoding="utf-8")
