import pytest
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
    assert wers == [(None, 12.5), ("arabicwer-1/lenient", 11.11), ("arabicwer-1/raw", 58.33)]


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
