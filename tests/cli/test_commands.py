import csv
import io
import json
import re

import pytest

import arabicwer
from arabicwer.cli import main
from tests.conftest import ROOT

SAMPLE = ROOT / "docs/examples/sample.tsv"


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def call(*arguments, status=0, **files):
        for name, text in files.items():
            (tmp_path / name).write_text(text, encoding="utf-8")
        assert main(list(map(str, arguments))) == status
        return capsys.readouterr()

    return call


def test_every_format_is_the_apis(cli, tmp_path):
    report = arabicwer.sweep(arabicwer.read_corpus([SAMPLE], group_by="dialect"), bootstrap=50, seed=3)
    command = ("score", "--tsv", SAMPLE, "--bootstrap", 50, "--seed", 3, "--group-by", "dialect")
    assert cli(*command).out == f"{report}\n"
    assert json.loads(cli(*command, "--format", "json").out) == report.to_dict()
    assert json.loads(cli(*command, "--format", "json", "--summary").out) == report.to_dict(pairs=False)
    assert cli(*command, "--format", "csv").out == report.to_csv()
    cli(*command, "--out", "r.html", "--diff-policy", "mgb3", "--language", "ar")
    assert (tmp_path / "r.html").read_text("utf-8") == report.to_html("ar", policy="mgb3")


def test_csv_fields(cli):
    rows = list(csv.DictReader(io.StringIO(cli("score", SAMPLE, "-p", "raw", "-p", "lenient", "--format", "csv").out)))
    assert (
        ",".join(rows[0])
        == "pair_id,policy_id,policy_sha256,arabicwer_version,ref_norm,hyp_norm,S,D,I,N,wer,cS,cD,cI,cN,cer"
    )
    assert [row["pair_id"] for row in rows[-3:]] == ["8", "*corpus*", "*corpus*"]
    assert int(rows[-1]["S"]) == sum(int(row["S"]) for row in rows[1:-2:2])


@pytest.mark.parametrize("kind", ["text", "markdown", "latex", "json", "csv", "html"])
@pytest.mark.parametrize("command", ["score", "explain", "ablate", "compare"])
def test_dropped_ids_are_disclosed_by_every_command_in_every_format(cli, command, kind):
    sides = ["--ref", "a", "--ref", "b", "--hyp", "b", *(["--hyp", "a"] if command == "compare" else [])]
    printed = cli(command, *sides, "--unmatched", "drop", "--format", kind, a="u_1 أهلا\nu_2 نعم\n", b="u_1 اهلا بك\n")
    said = re.sub("<.*?>|[\u2066-\u2069]", "", printed.out + printed.err)
    assert "arabicwer-1/lenient" in printed.out and "Read a as kaldi" in said
    assert ('"dropped": 1' if kind == "json" else "1 more dropped") in printed.out + printed.err


def test_urdu_gets_the_urdu_policies_unless_one_is_named(cli):
    printed = cli("score", "u.tsv", **{"u.tsv": "میرا بھائی ہے\tمیرا بہائی ہے\n"}).out
    assert "urdu-1/urdu-eval" in printed and "lenient" not in printed and "The text is Urdu" in printed
    assert "WER 0.00%" in cli("score", "u.tsv", "--policy", "lenient").out
    assert cli("normalize", "میرا بھائی ہے").out == "میرا بھائی ہے\n"


@pytest.mark.parametrize("command", ["score", "explain", "ablate"])
def test_tagged_utterances_are_left_out_and_counted(cli, command):
    table = "id\treference\thypothesis\na\tقال غيرواضح\tلا\nb\tنعم وصل\tنعم\nc\t<unk>\tلا\nd\tغيرواضحة\tغيرواضحة\n"
    flags = "--exclude-tag", "غيرواضح", "--exclude-tag", "<UNK>", "-p", "raw", "--format", "json"
    record = json.loads(cli(command, "t.tsv", *flags, **{"t.tsv": table}).out)
    assert (record["input"]["pairs"], record["input"]["dropped"]) == (2, 2) and "<UNK>: 2" in record["notes"][0]
    assert (record["policies"][0]["words"] if command == "score" else record)["wer"] == 1 / 3
    assert [pair["pair_id"] for pair in record.get("pairs", [])] == ["b", "d"] * (command != "ablate")


def test_a_setting_from_a_flag(cli):
    assert cli("normalise", "إلى مدرسة", "--set", "taa_marbuta=keep").out == "الي مدرسة\n"
    assert cli("normalize", "5", "-p", "urdu-eval", "--set", "numbers_to_words=true").out == "پانچ\n"
    assert "custom/lenient[digits=keep]" in cli("score", SAMPLE, "-p", "lenient", "--set", "digits=keep").out
    assert "'keep', 'flag', 'ascii'" in cli("ablate", SAMPLE, "--set", "digits=x", status=2).err


def test_diff(cli):
    assert cli("diff", "كتبَ ب ج د", "كتب ب ه").out.splitlines()[:4] == ["~  كتبَ / كتب", "=  ب", "S  ج / ه", "D  د / *"]
    assert "aw-S" in cli("diff", "أ", "ب", "--html").out
    assert "S=0 D=1 I=0 N=3" in cli("diff", "r", "h", r="أ ب\nج\n", h="أ\nج\n").out
    assert "'absent.txt' is no file" in cli("diff", "r", "absent.txt", status=2).err


def test_normalize_keeps_a_line_for_each_line(cli, tmp_path):
    printed = cli("normalize", "-i", "f", "-o", "f", "--explain", f="أَهلاً بِك\r\n\r\n...\nأ\u2028ب")
    assert (tmp_path / "f").read_text("utf-8") == "اهلا بك\n\n\nا ب\n"
    assert [line.split() for line in printed.err.splitlines()[1:3]] == [
        ["diacritics", "1", "2"],
        ["alef_variants", "2", "2"],
    ]


def test_normalize_one_json_field(cli, tmp_path):
    lines = "\ufeff" + json.dumps({"id": "أ", "text": "أَ"}) + "\n\n"
    printed = cli("normalize", "-i", "f", "--jsonl-field", "text", "--explain", f=lines)
    assert printed.out == '{"id": "أ", "text": "ا"}\n\n' and "diacritics" in printed.err
    for bad in ("{", "[]", '{"text": 5}', "{}"):
        assert (
            "f, line 3" in cli("normalize", "-i", "f", "-o", "f", "--jsonl-field", "text", status=2, f=lines + bad).err
        )
        assert [path.read_text("utf-8") for path in tmp_path.iterdir()] == [lines + bad]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["score"], "Give one file"),
        (["score", "--ref", "t"], "Give one file"),
        (["score", "absent.tsv"], "absent.tsv: It cannot be opened"),
        (["score", "t", "-p", "nope"], "Unknown policy"),
        (["score", "t", "--bootstrap", "-1"], "bootstrap must be"),
        (["score", "t", "--out", "t"], "is an input"),
        (["score", "t", "--out", "no/such/folder"], "no/such/folder: It cannot be written"),
        (["score", "t", "--out", "."], "cannot be written"),
        (["score", "--ref", "t", "--hyp", "t", "--hyp", "t", "--input-format", "lines"], "Use compare"),
        (["score", "t", "-o", "r.xlsx"], "cannot write .xlsx"),
        (["score", "t", "-o", "r.xlsx", "--format", "csv"], "cannot write .xlsx"),
        (["diff", "a", "b", "-o", "r.tex"], "cannot write .tex"),
        (["score", "t", "--exclude-tag", ""], "--exclude-tag must be"),
        (["compare", "t"], "two or more"),
        (["ablate", "t", "-p", "raw", "-p", "nfc"], "one --policy"),
        (["normalize", "-i", "\x1b[2J"], "cannot be opened"),
        (["publish", "a/b"], "not the name"),
        (["build-page", "."], "not empty"),
    ],
)
def test_errors(cli, arguments, message):
    printed = cli(*arguments, status=2, t="أ\tب\n")
    assert message in printed.err and "\x1b" not in printed.err and not printed.out
