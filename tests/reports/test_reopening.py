"""A JSON report names its test set, opens again, and can be verified."""

import copy
import hashlib
import json
from pathlib import Path

import pytest

import arabicwer
from arabicwer import reports
from arabicwer.cli import main
from tests.conftest import ROOT
from tests.readers.test_unforeseen import HYPS, REFS

STORED = Path(__file__).with_name("stored")
URDU = ["یہ بھائی کا گھر ہے", "وہ بازار گئے تھے"]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = enumerate(zip(REFS, HYPS, strict=True))
    lines = [f"u{n}\ts{n % 6}\t{'xy'[n // 6]}\t{n}.wav\t{r}\t{h}\t{r[:-1]}\t{{ {r} / نعم }}" for n, (r, h) in rows]
    header = "id\tspeaker\tset\tpath\treference\thypothesis\tother\tgold2\n"
    Path("a.tsv").write_text(header + "\n".join(lines), "utf-8")
    urdu = [f"v{n}\tt\tz\tv{n}.wav\t{text}\t{text[:-1]}\t{text}\t{text}" for n, text in enumerate(URDU)]
    Path("both.tsv").write_text(header + "\n".join(lines + urdu), "utf-8")
    Path("terms.txt").write_text("تونس\n", "utf-8")
    Path("words.tsv").write_text("variant\tcanonical\nالمينا\tالميناء\n", "utf-8")
    step = {"rule": "own", "type": "lexicon", "file": "words.tsv"}
    Path("own.json").write_text(
        json.dumps({"spec": "arabicwer-steps-1", "policy_id": "lab/own", "extends": "lenient", "steps": [step]})
    )


def saved(name, *arguments):
    assert main([*arguments, "-o", name]) == 0
    return json.loads(Path(name).read_text("utf-8"))


def fingerprint(*arguments, **keywords):
    return arabicwer.sweep(*arguments, "raw", **keywords).description.fingerprint


def test_the_fingerprint_is_of_the_references_alone_in_any_order():
    total = sum(int(hashlib.sha256(text.encode()).hexdigest(), 16) for text in REFS) % 2**256
    expected = hashlib.sha256(f"12:{total:064x}".encode()).hexdigest()[:16]
    assert (
        fingerprint(REFS, HYPS)
        == fingerprint([f" {text}  " for text in REFS[::-1]], REFS, alternatives=True)
        == expected
    )
    assert fingerprint([["a", "b"], ["c"]], ["", ""]) == fingerprint([["c"], ["b", "a"]], ["", ""])
    others = [["a", "b"], ["a b"], ["a b", ""], ["a", "b", "b"], [["a", "b"]], ["(a)", "b"]]
    prints = [fingerprint(each, [""] * len(each)) for each in others] + [
        fingerprint(["(a)", "b"], ["", ""], alternatives=True)
    ]
    assert len(set(prints)) == len(prints)

    report = arabicwer.sweep(REFS, HYPS, groups=["x", "y"] * 6)
    assert f"on test set {expected} (12 utterances)" in report.main.citation
    assert all(expected in line for line in report.to_latex().splitlines() if "caption" in line)
    assert expected in str(arabicwer.ablate(iter(REFS), iter(HYPS)))
    cards = [each.metric_args["test_set"] for each in arabicwer.eval_results(report, "lab/set")]
    assert list(dict.fromkeys(cards)) == [
        expected,
        fingerprint(REFS[::2], HYPS[::2]),
        fingerprint(REFS[1::2], HYPS[1::2]),
    ]


TWO = ["--hyp-column", "hypothesis", "--hyp-column", "other"]
RUNS = {
    "score": [
        "score",
        "a.tsv",
        "-p",
        "lenient",
        "-p",
        "raw",
        "--group-by",
        "set",
        "--bootstrap",
        "50",
        "--terms",
        "terms.txt",
    ],
    "own policy": ["score", "a.tsv", "-p", "own.json", "--set", "taa_marbuta=keep", "--cluster-by", "none"],
    "references": [
        "score",
        "a.tsv",
        "--ref-column",
        "reference",
        "--ref-column",
        "gold2",
        "--alternatives",
        "--exclude-tag",
        "تونس",
    ],
    "compare": [
        "compare",
        "a.tsv",
        *TWO,
        "-p",
        "raw",
        "--group-by",
        "set",
        "--baseline",
        "other",
        "--max-rise",
        "1",
        "--suspects",
        "2",
    ],
    "explain": ["explain", "a.tsv", "--top", "2"],
    "explain several": ["explain", "a.tsv", *TWO, "--group-by", "set"],
    "languages": ["compare", "both.tsv", *TWO, "--group-by", "set", "--unit", "char"],
    "sweep of languages": ["score", "both.tsv", "--group-by", "set"],
}


@pytest.mark.parametrize("name", RUNS)
def test_a_report_survives_save_open_and_save_and_verifies_without_its_files(name, tmp_path):
    saved("first.json", *RUNS[name])
    for path in ("a.tsv", "both.tsv", "own.json", "words.tsv", "terms.txt"):
        Path(path).unlink()
    saved("second.json", RUNS[name][0], "first.json")
    assert Path("second.json").read_bytes() == Path("first.json").read_bytes()
    assert main(["verify", "first.json"]) == 0


def test_in_python_too():
    report = arabicwer.sweep(REFS, HYPS, bootstrap=20, groups=["x", None] * 6, clusters=list(range(6)) * 2)
    Path("run.json").write_text(report.to_json(), "utf-8")
    assert arabicwer.sweep(arabicwer.read_corpus(["run.json"]), bootstrap=20).to_dict() == report.to_dict()
    assert main(["verify", "run.json"]) == 0


def test_a_report_keeps_its_speakers_and_can_be_grouped_anew():
    saved("run.json", *RUNS["score"])
    corpus = arabicwer.read_corpus(["run.json"], group_by="speaker")
    assert (corpus.ids[3], corpus.metadata["audio"][3], list(corpus.groups)) == (
        "u3",
        "3.wav",
        [f"s{n}" for n in range(6)],
    )


def figures(value, path=()):
    """The path of each number and truth value, in only the first of each list's items."""
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value[:1]):
            yield from figures(item, (*path, key))
    elif isinstance(value, int | float):
        yield path


@pytest.mark.parametrize("name", ["score", "compare", "explain"])
def test_verify_finds_each_figure_that_is_changed(name, capsys):
    report = saved("run.json", *RUNS[name])
    paths = list(figures(report))
    assert len(paths) > 60
    for *outer, last in paths:
        changed = holder = copy.deepcopy(report)
        for key in outer:
            holder = holder[key]
        holder[last] = (
            not holder[last]
            if isinstance(holder[last], bool)
            else holder[last] + (1 if isinstance(holder[last], int) else 1e-4)
        )
        Path("changed.json").write_text(json.dumps(changed))
        assert main(["verify", "changed.json"]) == 1, (outer, last)
        assert "the report has" in capsys.readouterr().out


def test_a_summary_takes_its_files_and_checks_their_fingerprint(capsys):
    saved("run.json", *RUNS["score"], "--summary")
    assert main(["verify", "run.json"]) == main(["score", "run.json"]) == 2
    assert main(["verify", "run.json", "a.tsv"]) == 0
    assert main(["verify", "run.json", "a.tsv", "--hyp-column", "other"]) == 1
    assert (
        main(["verify", "run.json", "both.tsv"]) == 1 and "references are not the report's" in capsys.readouterr().out
    )


@pytest.mark.parametrize("path", sorted(STORED.glob("*.json")), ids=lambda path: path.stem)
def test_the_reports_of_each_release_verify_and_open(path, capsys):
    report, inputs = json.loads(path.read_bytes()), [str(STORED / "pairs.tsv")]
    if "compare" in path.name:
        inputs += ["--ref-column", "reference", "--hyp-column", "hypothesis", "--hyp-column", "reference"]
    assert main(["verify", str(path), *([] if "pairs" in report else inputs)]) == 0, capsys.readouterr()
    assert ("method has changed" in capsys.readouterr().out) == (
        "format" not in report and any(kind in path.name for kind in ("score", "compare", "explain"))
    )
    if "pairs" in report and "pairs_total" in report:
        assert (
            saved("again.json", "score", str(path))["policies"][0]["words"]["wer"]
            == report["policies"][0]["words"]["wer"]
        )


def test_reports_of_other_references_are_refused_with_the_first_that_differs(capsys):
    saved("old.json", "score", "a.tsv")
    saved("new.json", "score", "a.tsv", "--hyp-column", "other")
    assert saved("both.json", "compare", "old.json", "new.json")["systems"] == ["old", "new"]
    Path("b.tsv").write_text(Path("a.tsv").read_text("utf-8").replace("أغلق", "فتح"), "utf-8")
    saved("other.json", "score", "b.tsv")
    assert main(["compare", "old.json", "other.json"]) == 2
    assert "other.json, record 3: The reference is 'فتح المتجر" in capsys.readouterr().err


@pytest.mark.parametrize(
    "damage",
    [{"pairs": [{}]}, {"run": None, "input": []}, {"format": "arabicwer-report-9"}, {"pairs": []}, {"input": 3}],
)
def test_a_damaged_report_is_refused(damage, capsys):
    Path("bad.json").write_text(json.dumps(saved("run.json", "score", "a.tsv") | damage))
    assert main(["verify", "bad.json"]) == main(["score", "bad.json"]) == 2
    assert capsys.readouterr().err.count("bad.json") == 2


def test_a_cited_hash_names_its_policy(capsys):
    for policy in arabicwer.list_policies():
        for cited in (policy.sha256[:8], policy.sha256[:12].upper(), policy.sha256):
            assert arabicwer.load_policy(cited) is policy
    for unknown in ("b097f6e", "b097f6eac979"):
        with pytest.raises(arabicwer.PolicyError, match="Unknown policy"):
            arabicwer.load_policy(unknown)
    assert main(["score", "a.tsv", "-p", "b097f6eac978"]) == 0
    assert "arabicwer-1/lenient" in capsys.readouterr().out


@pytest.mark.parametrize(
    "path",
    [
        "input.pairing",
        "input.dropped",
        "pairs.0.hyp_raw",
        "run.options",
        "run.options.top",
        "run.choices.0",
        "run.choices.0.main",
        "run.choices.0.policies.0.policy_id",
    ],
)
def test_a_damaged_field_is_named_whatever_the_checksum(path, capsys):
    report = part = saved("run.json", "explain", "a.tsv", "-p", "lenient")
    *above, last = (int(key) if key.isdigit() else key for key in path.split("."))
    for key in above:
        part = part[key]
    part[last] = {} if last == "hyp_raw" else [1]
    report["checksum"] = reports.checksum(report)
    Path("run.json").write_text(json.dumps(report))
    for command in ("explain", "verify"):
        assert main([command, "run.json"]) == 2
        assert "missing or damaged" in capsys.readouterr().err


@pytest.mark.parametrize("ids", [[], ["--id-column", "none"]])
@pytest.mark.parametrize("old_groups", [[], ["--group-by", "speaker"]])
def test_reports_pair_up_however_they_were_grouped(ids, old_groups):
    old = saved("old.json", "score", "a.tsv", *ids, *old_groups)
    saved("new.json", "score", "a.tsv", *ids, "--group-by", "set")
    both = saved("both.json", "compare", "old.json", "new.json", "--baseline", "old", "--max-rise", "0")
    assert both["passed"] and both["test_set"] == old["test_set"]


def test_reports_with_a_missing_reference_are_compared_and_joined():
    Path("two.csv").write_text("id,ref1,ref2,hyp\n1,قال نعم,قال أيوه,قال\n2,جاء الرجل,,جاء\n", "utf-8")
    files = ["two.csv", "--ref-column", "ref1", "--ref-column", "ref2"]
    for name in ("old.json", "new.json"):
        saved(name, "score", *files)
    assert saved("both.json", "compare", "old.json", "new.json", "--baseline", "old", "--max-rise", "0")["passed"]
    joined = [saved("one.json", "score", *each, "--document")["policies"] for each in (files, ["old.json"])]
    assert joined[0] == joined[1]


def test_a_grouped_report_is_one_document_unless_a_system_lacks_a_part(capsys):
    saved("run.json", "score", "a.tsv", "--group-by", "set")
    assert saved("one.json", "score", "run.json", "--document")["test_set"]["utterances"] == 1
    lacking = arabicwer.compare(REFS, {"a": HYPS, "b": HYPS[:6] + [None] * 6}, groups=[*"xxxxxxyyyyyy"])
    Path("run.json").write_text(lacking.to_json(), "utf-8")
    assert main(["compare", "run.json", "--document"]) == 2 and "lacks a test set" in capsys.readouterr().err


def test_a_part_of_an_id_is_the_same_in_a_report_of_folders():
    results = ROOT / "docs/examples/results"
    files = ["--ref", str(results / "references"), "--hyp", str(results / "systems")]
    saved("run.json", "compare", *files)
    by_speaker = [saved("again.json", "compare", *each, "--cluster-by", "id:1") for each in (files, ["run.json"])]
    assert by_speaker[0]["policies"] == by_speaker[1]["policies"]


def test_reports_are_compared_under_the_policy_that_both_cite_or_refused(capsys):
    worse = [text.replace("ة", "ه") for text in REFS]
    for name, hypotheses, policies in (("old", REFS, "strict-orth"), ("new", worse, ["raw", "strict-orth"])):
        Path(f"{name}.json").write_text(arabicwer.sweep(REFS, hypotheses, policies).to_json(), "utf-8")
    gate = ["compare", "old.json", "new.json", "--baseline", "old", "--max-rise", "0.5"]
    assert main(gate) == 1
    assert not arabicwer.compare(arabicwer.read_corpus(["old.json", "new.json"]), baseline="old", max_rise=0.5).passed

    Path("new.json").write_text(arabicwer.sweep(REFS, worse, "raw").to_json(), "utf-8")
    assert main(gate) == 2 and "under different policies" in capsys.readouterr().err
    assert main([*gate, "-p", "lenient"]) == 0
    with pytest.raises(arabicwer.PolicyError, match="under different policies"):
        arabicwer.compare(arabicwer.read_corpus(["old.json", "new.json"]))


def test_verify_finds_an_edited_note_and_a_removed_format():
    report = arabicwer.sweep(REFS, [HYPS[0] + " شكرا" * 20, *HYPS[1:]]).to_dict()
    assert "loop cost" in report["notes"][0]
    Path("note.json").write_text(json.dumps(report | {"notes": ["Hypotheses that loop cost 0.04 points."]}))
    Path("bare.json").write_text(json.dumps({key: value for key, value in report.items() if key != "format"}))
    assert (main(["verify", "note.json"]), main(["verify", "bare.json"])) == (1, 2)
