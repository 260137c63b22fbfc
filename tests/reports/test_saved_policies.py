"""A report's policies serve again, set by set, in every interface, unless the caller names others."""

import json
import re
import shutil
from pathlib import Path

import pytest

import arabicwer
from arabicwer.cli import main
from tests.pages.test_calculator import ask, file, report
from tests.readers.test_unforeseen import REFS
from tests.reports.test_sets import ARABIC_SET, URDU, URDU_SET, together

MISSPELLED = [text.replace("ة", "ه") for text in REFS]
GATE = ["compare", "old.json", "new.json", "--baseline", "old", "--max-rise", "0.5"]


@pytest.fixture(autouse=True)
def _in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(name, *sets, **options):
    Path(name).write_text(arabicwer.sweep(**together(*sets), **options).to_json(), "utf-8")
    return name


def cited(document):
    return {tuple(choice["groups"] or ()): choice["main"].partition("/")[2] for choice in document["run"]["choices"]}


def in_calculator(*names):
    return {"source": "files", "reference_files": [file(name, Path(name).read_text("utf-8")) for name in names]}


def test_naming_one_sets_policy_leaves_the_others_those_of_the_reports():
    for name, texts in (("old.json", REFS), ("new.json", MISSPELLED)):
        save(name, ("news", REFS, texts), ("calls", REFS, REFS), policies="strict-orth")
    assert main([*GATE, "--group-policy", "calls=lenient"]) == 1
    corpus = arabicwer.read_corpus(["old.json", "new.json"])
    assert arabicwer.compare(corpus, group_policy={"calls": "lenient"})["news"].policy.name == "strict-orth"


def test_reports_agree_set_by_set_whatever_their_order_and_their_other_sets():
    own = {"ar": "strict-orth"}
    save("old.json", ARABIC_SET, URDU_SET, group_policy=own)
    save("new.json", URDU_SET, ARABIC_SET, group_policy=own)
    assert main([*GATE, "--id-column", "none", "-o", "gate.json"]) == 0
    assert cited(json.loads(Path("gate.json").read_bytes())) == {("ar",): "strict-orth", ("ur",): "urdu-eval"}

    save("old.json", ARABIC_SET, policies="strict-orth")
    save("new.json", ARABIC_SET, URDU_SET, group_policy=own)
    assert main([*GATE, "--unmatched", "drop"]) == 0


def test_a_set_on_which_reports_disagree_is_refused_until_its_policy_is_named(capsys):
    save("old.json", ARABIC_SET, URDU_SET)
    save("new.json", ARABIC_SET, URDU_SET, group_policy={"ar": "raw"})
    assert main(GATE) == 2 and "lenient (b097f6eac978), arabicwer-1/raw" in capsys.readouterr().err
    assert main([*GATE, "--group-policy", "ar=raw"]) == 0


def test_a_part_of_a_report_keeps_the_policies_of_its_sets():
    tagged = ("ur", [f"{text} <UNK>" for text in URDU], URDU)
    corpus = arabicwer.read_corpus([save("run.json", ARABIC_SET, tagged, group_policy={"ar": "strict-orth"})])
    assert arabicwer.sweep(corpus[:5]).policy.name == "strict-orth"
    assert arabicwer.explain(corpus, exclude_tags="<UNK>").policy.name == "strict-orth"


def test_policies_by_set_are_never_replaced_by_the_default(capsys):
    save("run.json", ARABIC_SET, ("more", REFS, MISSPELLED), group_policy={"ar": "raw", "more": "strict-orth"})
    for command in (["score", "run.json", "--group-by", "id:1"], ["ablate", "run.json"]):
        assert main(command) == 2 and "--policy" in capsys.readouterr().err
    with pytest.raises(arabicwer.PolicyError, match=r"raw .*strict-orth"):
        arabicwer.wer(arabicwer.read_corpus(["run.json"]))


def test_every_function_takes_the_policy_of_a_report():
    corpus = arabicwer.read_corpus([save("run.json", ("ar", REFS, MISSPELLED), policies="strict-orth")])
    for rate in (arabicwer.wer, arabicwer.cer):
        assert rate(corpus) == rate(REFS, MISSPELLED, "strict-orth") > rate(corpus, policy="lenient")
    results = arabicwer.score(corpus), arabicwer.ablate(corpus), arabicwer.key_terms(corpus, terms=["تونس"])
    assert {result.policy.name for result in results} == {"strict-orth"}


def test_the_calculator_takes_the_policies_of_reports_or_refuses_rivals():
    save("old.json", ARABIC_SET, policies="strict-orth")
    save("new.json", ARABIC_SET, policies="raw")
    assert cited(report(in_calculator("old.json"))) == {(): "strict-orth"}
    both = in_calculator("old.json", "new.json")
    assert ask(both)["refused"] and "different policies" in ask(both)["html"]
    assert cited(report(both | {"policy": "nfc"})) == {(): "nfc"}


@pytest.mark.parametrize("language", ["en", "ar"])
def test_the_calculator_gives_each_set_its_languages_policy(language):
    given = together(ARABIC_SET, URDU_SET)
    Path("a.tsv").write_text("\n".join(map("\t".join, [("ref", "hyp", "set"), *zip(*given.values(), strict=True)])))
    values = in_calculator("a.tsv") | {"group_by": "set"}
    assert cited(report(values)) == {("ar",): "lenient", ("ur",): "urdu-eval"}
    assert re.findall(r'data-policy="spoken-3/([^"]*)"', ask(values, language=language)["html"]) == [
        "spoken-ar",
        "spoken-ur",
    ]
    for kind in ("csv", "html", "markdown", "latex"):
        assert "urdu-eval" in ask(values, "download", language, format=kind)["file"]["text"]
    assert cited(report(values | {"policy": "raw"})) == {(): "raw"}


@pytest.mark.parametrize("inputs", [["runs"], ["runs/old", "runs/new"], ["--ref", "refs", "--hyp", "runs"]])
def test_in_folders_of_reports_each_set_keeps_its_policy(inputs):
    for system, texts in (("old", REFS), ("new", MISSPELLED)):
        Path("runs", system).mkdir(parents=True)
        sets = {
            "calls": (REFS[:6], REFS[:6], "raw"),
            "news": (REFS[6:], texts[6:], "strict-orth"),
            "ur": (URDU, URDU, "urdu-eval"),
        }
        for name, given in sets.items():
            Path("runs", system, f"{name}.json").write_text(arabicwer.sweep(*given).to_json(), "utf-8")
    shutil.copytree("runs/old", "refs")
    assert main(["compare", *inputs, "--baseline", "old", "--max-rise", "0.5", "-o", "gate.json"]) == 1
    report = json.loads(Path("gate.json").read_bytes())
    assert cited(report) == {("calls",): "raw", ("news",): "strict-orth", ("ur",): "urdu-eval"}
    assert "runs" in "".join(report["input"]["files"])


def test_a_set_that_no_report_holds_has_its_own_languages_policy():
    save("old.json", ARABIC_SET, policies="strict-orth")
    rows = zip(*together(ARABIC_SET, URDU_SET, ("more", REFS[:3], REFS[:3])).values(), strict=True)
    Path("new.tsv").write_text("\n".join(map("\t".join, [("ref", "hyp", "group"), *rows])), "utf-8")
    assert main(["compare", "old.json", "new.tsv", "--group-by", "group", "-o", "run.json"]) == 0
    assert cited(json.loads(Path("run.json").read_bytes())) == {("ar", "more"): "strict-orth", ("ur",): "urdu-eval"}
