import re

import pytest
import yaml
from huggingface_hub import ModelCard, ModelCardData

import arabicwer
from arabicwer.cli import main
from tests.conftest import ROOT

SAMPLE = str(ROOT / "docs/examples/sample.tsv")
CARD = """---
license: mit
model-index:
- name: mine
  results:
  - task: {type: automatic-speech-recognition}
    dataset: {name: Sample, type: lab/sample}
    metrics:
    - {type: wer, value: 12.5, name: Test WER}
---
# نموذج

Text.
"""


def test_results_carry_the_policy():
    report = arabicwer.sweep(["أ ب", "ج"], ["أ", "ج"], "lenient", groups=["calls", "news"])
    results = arabicwer.eval_results(report, "lab/sample", split="test")
    assert [(r.dataset_config, r.metric_value) for r in results if r.metric_type == "wer"] == [
        (None, 33.33),
        ("calls", 50),
        ("news", 0),
    ]
    assert {(r.metric_config, r.metric_args["policy_sha256"]) for r in results} == {
        ("arabicwer-1/lenient", report.main.policy.sha256)
    }
    assert "config: arabicwer-1/lenient" in ModelCardData(model_name="mine", eval_results=results).to_yaml()
    assert {r.dataset_type for r in arabicwer.eval_results(report)} == {"calls", "news"}


def test_a_card_keeps_all_that_it_had(tmp_path):
    path = tmp_path / "README.md"
    path.write_text(CARD, "utf-8")
    for policy in ("raw", "lenient", "raw"):
        assert main(["score", SAMPLE, "-p", policy, "--model-card", str(path), "--dataset", "lab/sample"]) == 0
    card = ModelCard.load(path)
    assert (card.data.license, card.data.model_name, card.text.strip()) == ("mit", "mine", "# نموذج\n\nText.")
    wers = [(r.metric_config, r.metric_value) for r in card.data.eval_results if r.metric_type == "wer"]
    assert wers == [(None, 12.5), ("arabicwer-1/raw", 58.33), ("arabicwer-1/lenient", 11.11)]


OTHER = "{task: {type: asr}, dataset: {name: N, type: n}, metrics: [{type: wer, value: 1.10}]}"
SAME_SET = "task: {type: automatic-speech-recognition}, dataset: {name: S, type: lab/sample}"
METADATA = {
    "no index": "# why\nlanguage: [no]   # Norwegian\nversion: 1.10\n'quoted': \"a\"\n# last\n",
    "only a comment": "# nothing yet\n",
    "empty": "",
    "a block of text last": "prompt: |\n  نص 😀\n\n  more\n\n",
    "another result": f"model-index:\n  - name: m  # ours\n    results:\n      - {OTHER}  # old\n\n# next\nz: 010\n",
    "no results": "model-index:\n- name: m # ours\nz: 1.10\n",
    "null results": "model-index:\n- results: # none yet\n  name: m\nz: 1.10\n",
    "flow": f"model-index: [{{name: m, results: [{OTHER},]}}] # flow\nz: 1.10\n",
    "flow, the same set": f"model-index: [{{name: m, results: [{{{SAME_SET}, metrics: []}}]}}]\nz: 1.10\n",
    "the same set": CARD.split("---\n")[1].replace("12.5, name: Test WER}", "12.50} # by hand"),
    "an alias last": f"a: &a {OTHER}\nmodel-index:\n- name: m\n  results:\n  - *a\nz: 1.10\n",
}


def wers(path):
    index = yaml.safe_load(path.read_text("utf-8-sig").split("---\n")[1])["model-index"]
    return [m["value"] for result in index[0]["results"] for m in result["metrics"] if m["type"] == "wer"]


@pytest.mark.parametrize(("mark", "line_end"), [("", "\n"), ("\ufeff", "\r\n")])
@pytest.mark.parametrize("metadata", METADATA)
def test_results_are_only_inserted(tmp_path, metadata, mark, line_end):
    before = f"{mark}---\n{METADATA[metadata]}---\n\n# نموذج  \n---\nEnd".replace("\n", line_end).encode()
    path = tmp_path / "README.md"
    path.write_bytes(before)
    path.chmod(0o640)
    arabicwer.update_model_card(path, arabicwer.sweep("أ ب", "أ", "raw"), "lab/sample")
    after = path.read_bytes()
    start = next(at for at, byte in enumerate(before) if after[at] != byte)
    assert after.endswith(before[start:]) and after.count(b"\n") == after.count(line_end.encode())
    assert wers(path)[-1] == 50 and path.stat().st_mode & 0o777 == 0o640
    arabicwer.update_model_card(path, arabicwer.sweep("أ ب", "ج", "raw"), "lab/sample")
    assert path.read_bytes() == re.sub(rb"value: (50\.0|66\.67)", b"value: 100.0", after)


def test_an_empty_index_is_filled_and_keeps_its_comment(tmp_path):
    path = tmp_path / "README.md"
    path.write_text("---\nmodel-index: [] # soon\nz: 1.10\n---\n")
    arabicwer.update_model_card(path, arabicwer.sweep("أ ب", "أ", "raw"), "lab/sample")
    text = path.read_text()
    assert text.startswith("---\nmodel-index: # soon\n- name:") and text.endswith("\nz: 1.10\n---\n")
    assert wers(path) == [50]


def test_a_new_value_does_not_stay_verified(tmp_path):
    path = tmp_path / "README.md"
    old = "- type: wer\n      config: arabicwer-1/raw\n      value: 3\n      verified: true\n    # mine\n    - {type"
    path.write_text(CARD.replace("- {type", old), "utf-8")
    arabicwer.update_model_card(path, arabicwer.sweep("أ ب", "أ", "raw"), "lab/sample")
    assert wers(path) == [50, 12.5]
    assert "verified" not in path.read_text("utf-8") and "# mine" in path.read_text("utf-8")


def test_results_that_an_alias_repeats_elsewhere_are_left_alone(tmp_path):
    before = f"---\nmodel-index:\n- name: m\n  results: &all [{OTHER}]\n- name: n\n  results: *all\n---\n"
    path = tmp_path / "README.md"
    path.write_text(before)
    with pytest.raises(arabicwer.InputError, match="anchor"):
        arabicwer.update_model_card(path, arabicwer.sweep("أ ب", "أ", "raw"), "lab/sample")
    assert path.read_text() == before


@pytest.mark.parametrize("before", [None, "# Only text\n"])
def test_a_card_without_metadata(tmp_path, before):
    path = tmp_path / "README.md"
    if before:
        path.write_text(before)
    arabicwer.update_model_card(path, arabicwer.sweep("أ", "ب", "raw"), "lab/sample")
    card = ModelCard.load(path)
    assert len(card.data.eval_results) == 2 and card.text.strip() == (before or "").strip()


@pytest.mark.parametrize("before", ["---\nlicense: [\n---\nText", "---\nmodel-index: 5\n---\nText"])
def test_a_damaged_card_is_left_alone(tmp_path, before, capsys):
    path = tmp_path / "README.md"
    path.write_text(before)
    assert main(["score", SAMPLE, "--model-card", str(path), "--dataset", "lab/sample"]) == 2
    assert path.read_text() == before and "README.md" in capsys.readouterr().err


def test_only_a_card_is_written_to(tmp_path):
    path = tmp_path / "a.tsv"
    path.write_text("أ\tب\n", "utf-8")
    assert main(["score", str(path), "--model-card", str(path), "--dataset", "lab/sample"]) == 2
    assert path.read_text("utf-8") == "أ\tب\n"


def test_a_config_cannot_name_both_the_pool_and_a_group():
    report = arabicwer.sweep(["نعم", "لا"], ["نعم", "نعم"], groups=["ar_eg", "other"])
    with pytest.raises(arabicwer.InputError, match="ar_eg"):
        arabicwer.eval_results(report, "google/fleurs", config="ar_eg")
    alone = arabicwer.sweep(["نعم", "لا"], ["نعم", "نعم"], "raw", groups=["ar_eg"] * 2)
    assert [each.metric_type for each in arabicwer.eval_results(alone, "google/fleurs", config="ar_eg")] == [
        "wer",
        "cer",
    ]


def test_a_set_of_single_references_is_entered_as_wer():
    report = arabicwer.sweep([["قال نعم", "قال أيوه"], ["قال لا"]], ["قال", "قال"], "raw", groups=["two", "one"])
    entered = [(each.dataset_type, each.metric_type) for each in arabicwer.eval_results(report)]
    assert entered == [("two", "mr_wer"), ("two", "mr_cer"), ("one", "wer"), ("one", "cer")]
