"""A file for each side: lines, Kaldi, trn, tables and subtitles, and how they are paired."""

import pytest

from arabicwer.errors import InputError
from arabicwer.readers import Upload, read_matched, read_pairs


def pairs_from_text(references, hypotheses):
    return read_pairs(Upload.pasted("References", references), Upload.pasted("Hypotheses", hypotheses))


def read(references, hypotheses, names=("ref.txt", "hyp.txt"), **options):
    return read_pairs(Upload(names[0], references.encode()), Upload(names[1], hypotheses.encode()), **options)


def rows(*args, **options):
    pairs = read(*args, **options)
    return list(zip(pairs.ids, pairs.references, pairs.hypotheses, strict=True))


def test_an_empty_line_is_an_utterance_but_blank_lines_at_the_end_are_not():
    assert rows("أ\nب\u2028ت\nج\n\n\n", "\r\nب\x85ت\r\n\r\n") == [
        ("1", "أ", ""),
        ("2", "ب\u2028ت", "ب\x85ت"),
        ("3", "ج", ""),
    ]


def test_an_empty_text_box_or_last_line_is_an_utterance():
    assert pairs_from_text("نعم", "").hypotheses == [""]
    assert pairs_from_text("نعم\nلا", "نعم\n").hypotheses == ["نعم", ""]
    assert pairs_from_text("utt1 نعم\nutt2 لا\n", "utt2 لم\nutt1 نعم").hypotheses == ["نعم", "لم"]


SIDES = {
    "kaldi": "utt2 لا لا\n\nutt3\nutt1 نعم\n",
    "tabs.txt": "utt2\tلا لا\nutt3\nutt1\tنعم\n",
    "trn": "لا لا (utt2)\n(utt3)\nنعم (utt1 -52)\n",
    "a.trn": ";; comment\nلا لا (utt2)\n (utt3)\nنعم (utt1)\n",
    "a.csv": "text,id\nلا لا,utt2\n,utt3\nنعم,utt1\n",
    "pairs.csv": "id,ref,hyp\nutt2,x,لا لا\nutt3,x,\nutt1,x,نعم\n",
    "pairs.tsv": "utt2\tس\tلا لا\nutt3\tس\t\nutt1\tس\tنعم\n",
    "a.json": '{"utt2": "لا لا", "utt3": null, "utt1": "نعم"}',
}


@pytest.mark.parametrize("name", SIDES)
def test_ids_pair_in_any_order(name):
    assert rows("utt1 أ\nutt2 ب\nutt3 ج\n", SIDES[name], ("text", name)) == [
        ("utt1", "أ", "نعم"),
        ("utt2", "ب", "لا لا"),
        ("utt3", "ج", ""),
    ]


@pytest.mark.parametrize(
    "ids", [["1", "2"], ["007", "120"], ["a1", "a2"], ["1089-134686-0000"], ["a.wav", "b.wav"], ["spk_a", "spk_b"]]
)
def test_ids_are_never_words(ids):
    keyed = "".join(f"{id_} yes sir\n" for id_ in ids)
    assert rows(keyed, keyed) == [(id_, "yes sir", "yes sir") for id_ in ids]
    for sides in ((keyed, "yes sir\n" * len(ids)), ("yes sir\n" * len(ids), keyed)):
        with pytest.raises(InputError, match="It has no ids, but"):
            read(*sides)
        assert [row[1:] for row in rows(*sides, id_column="none")] == [("yes sir", "yes sir")] * len(ids)


@pytest.mark.parametrize(
    "text",
    [
        "the cat sat\na dog ran\nsome birds flew",
        ">hlA wshlA\n<yh hAlp\n$krA lk\n{lHmd llh",
        "COVID-19 is spreading",
        "25 ريالا",
        "3ala fekra\nana gay\nya 7abibi",
        "[noise] hello (laughs)",
        '"نعم" قال\n"لا" قال',
        "12\n7\n300",
        "text\nmore text",
        "10:30 was the time",
    ],
)
def test_words_are_never_ids(text):
    assert read(text, text).references == text.split("\n")


@pytest.mark.parametrize(
    ("text", "layout"),
    [("17 نعم\n4 لا\n230 ربما", "kaldi"), ("aa نعم\nbb لا\ncc ربما", "kaldi"), ("yes (aa)\nno (bb)", "trn")],
)
def test_doubtful_ids_need_the_format(text, layout):
    with pytest.raises(InputError, match=f"format='{layout}'"):
        read(text, text)
    assert read(text, text, format="lines").references == text.split("\n")
    assert all(" " not in reference for reference in read(text, text, format=layout).references)


@pytest.mark.parametrize("text", ["s1 yes", "yes (ab1)"])
def test_one_line_can_be_doubtful(text):
    with pytest.raises(InputError, match="may be an id or a word"):
        read(text, text)


def test_the_other_file_can_settle_a_doubt():
    assert rows("17 نعم\n4 لا\n", "4 لم\n17 نعم\n") == [("17", "نعم", "نعم"), ("4", "لا", "لم")]
    assert read("17 ريالا\n4 كتب\n", "17 ريالا\nأربعة كتب\n").references == ["17 ريالا", "4 كتب"]
    with pytest.raises(InputError, match="may be an id"):
        read("17 نعم\n4 لا\n", "17\n4\n")
    with pytest.raises(InputError, match="hyp_format='lines'"):
        read("text\n17 ريالا\n4 كتب\n", "17 ريالا\n4 كتب\n", ("a.csv", "b.txt"))


def test_a_stray_tab_does_not_make_a_table():
    assert read("نعم\tلا\nأهلا\n", "نعم\nأهلا\n").references == ["نعم\tلا", "أهلا"]


def test_the_ids_of_a_table_settle_the_other_side():
    assert rows("id,text\naa,yes\nbb,no\n", "bb not\naa yes\n") == [("aa", "yes", "yes"), ("bb", "no", "not")]


def test_unmatched_ids():
    sides = ("u1 أ\nu2 ب\nu3 ج\n", "u4 د\nu3 ج\nu1 ا\n")
    with pytest.raises(InputError, match=r"hyp.txt: It lacks 1 of the ids in ref.txt: 'u2'. It also has ids"):
        read(*sides)
    assert rows(*sides, unmatched="drop") == [("u1", "أ", "ا"), ("u3", "ج", "ج")]
    assert rows(*sides, unmatched="empty") == [("u1", "أ", "ا"), ("u2", "ب", ""), ("u3", "ج", "ج"), ("u4", "", "د")]
    assert all("lacks: 2." in read(*sides, unmatched=choice).notes[0] for choice in ("drop", "empty"))


@pytest.mark.parametrize(
    ("references", "hypotheses", "message"),
    [
        ("أ\nب\n", "أ\n", "ref.txt has 2, and hyp.txt has 1"),
        ("أ\n", "", "hyp.txt: It has no utterances"),
        ("u1 a\nu1 b\n", "u1 a\n", "ref.txt, line 2: Duplicate id 'u1'"),
        ("u1 a\nu2 b\n", "u1 a\nu2 b\nu1 c\n", "hyp.txt, line 3: Duplicate id 'u1'"),
        ("u1 a\nu2 b\n", "u2 a\nu2 b\nu1 c\n", "hyp.txt, line 2: Duplicate id 'u2'"),
        ("u1 a\n", "u2 a\n", "Its ids are not those of ref.txt"),
        ("Reference\nنعم\n", "Prediction\nنعم\n", "looks like a column's name"),
        (",text,lang\n0,a,ar\n1,b,ar\n", ",text,lang\n1,b,ar\n0,a,ar\n", "line 2.*another order"),
        ("00:00:01,000 --> 00:00:02,000\nأ\n\n00:00:03,000 -- 00:00:04,000\nب", "أ", "line 4: .* is not a timing"),
    ],
)
def test_faults_are_named_whatever_unmatched_says(references, hypotheses, message):
    with pytest.raises(InputError, match=message):
        read(references, hypotheses, unmatched="drop")


def test_a_table_of_one_column_keeps_its_empty_rows():
    assert rows("text\nأ\n\nج\n", 'text\n""\nب\nج\n', ("a.csv", "b.csv")) == [
        ("1", "أ", ""),
        ("2", "", "ب"),
        ("3", "ج", "ج"),
    ]


def test_a_table_beside_plain_lines_pairs_in_order_and_says_so():
    pairs = read('{"id": "x", "text": "أ"}\n{"id": "y", "text": "ب"}\n', "ا\nت\n")
    assert (pairs.ids, pairs.hypotheses) == (["x", "y"], ["ا", "ت"])
    assert "in file order" in pairs.notes[0]


def test_groups_come_from_the_reference_side_else_the_other():
    plain, grouped = "u1 a\nu2 b\n", "id,text,dialect\nu2,b,EG\nu1,a,MA\n"
    assert read(plain, grouped, group_by="dialect").groups == ["MA", "EG"]
    assert read("id,text,dialect\nu1,a,IQ\n", grouped, group_by="dialect", unmatched="empty").groups == ["IQ", "EG"]


def test_several_files_keep_the_ids_common_to_all():
    files = [
        Upload(f"{n}.txt", text) for n, text in enumerate([b"u1 a\nu2 b\nu3 c", b"u3 C\nu1 A", b"u1 x\nu3 z\nu4 w"])
    ]
    matched = read_matched(files[:2], files[2:], unmatched="drop")
    assert (matched.ids, matched.references, matched.hypotheses) == (
        ["u1", "u3"],
        [["a", "c"], ["A", "C"]],
        [["x", "z"]],
    )
    assert read_matched(files[:2], files[2:], unmatched="empty").references == [["a", "b", "c", ""], ["A", "", "C", ""]]


def test_long_files_that_fall_out_of_step():
    numbers = list(range(40_000))
    late_swap = numbers[:30_000] + numbers[:29_999:-1]
    pairs = read(*("".join(f"utt{n} w{n}\n" for n in order) for order in (numbers, late_swap)))
    assert pairs.references == pairs.hypotheses == [f"w{n}" for n in numbers]


SRT = (
    "1\n00:00:01,000 --> 00:00:02,000\n{\\an8}<i>ولد</i> عام\n1990\n\n"
    '2\n00:00:02,000 --> 00:00:03,000 X1:5\n<font color="red">في</font> <UNK> &amp;\n'
)
VTT = (
    "WEBVTT - title\nKind: captions\n\nSTYLE\n::cue { color: red }\n\nNOTE two\nlines\n\n"
    "intro\n00:01.000 --> 00:02.000 align:start\n<v Ali>ولد <00:01.500>عام</v>\n1990\n\n"
    "00:02.000 --> 00:03.000\n<c.loud>في</c> <UNK> &amp;\n"
)
CONSOLE = "[00:01.000 --> 00:02.000] ولد عام 1990\n[00:02.000 --> 00:03.000] في <UNK> &"


@pytest.mark.parametrize("text", [SRT, SRT.replace("\n\n", "\n"), SRT.replace("\n", "\r\r\n"), VTT, CONSOLE])
def test_subtitles_are_one_document_and_so_is_the_other_side(text):
    pairs = pairs_from_text(text, "ولد عام\n\nفي\n")
    assert (pairs.references, pairs.hypotheses) == (["ولد عام 1990 في <UNK> &"], ["ولد عام في"])


def test_rolling_captions_are_not_counted_twice():
    text = "WEBVTT\n\n00:01.000 --> 00:02.000\nأ<00:01.500><c> ب</c>\n\n00:02.000 --> 00:03.000\nأ ب\nج\n"
    assert pairs_from_text(text, "").references == ["أ ب ج"]


def test_documents_leave_out_ids():
    assert rows("u1 أ\nu2 ب\n", "u2 ت\nu1 ا\n", document=True) == [("1", "أ ب", "ا ت")]
    assert rows("u1 أ\nu2 ب\n", "ا ت", document=True) == [("1", "أ ب", "ا ت")]


def test_buckwalter_spares_ids_and_marked_words():
    assert rows("utt_1 >hlA $y' @@LATgood <UNK> 25\n", "utt_1 kataba\n", buckwalter=True) == [
        ("utt_1", "أهلا شيء good <UNK> 25", "ك\u064eت\u064eب\u064e")
    ]
