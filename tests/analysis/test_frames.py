"""Data frames are tidy: grouping their rows gives the totals."""

import random

import pytest

import arabicwer
from tests import samples

REFERENCES, HYPOTHESES = samples.word_pairs(random.Random(0), 40, ["أحمد", "احمد", "كَتَبَ", "كتب", "،"], range(6))
LABELS = {"ids": [f"u{k}" for k in range(40)], "groups": ["x", "y"] * 20}


def test_a_score():
    score = arabicwer.score(REFERENCES, HYPOTHESES, **LABELS)
    frame = score.to_pandas()
    assert list(frame) == ["id", "group", "reference", "hypothesis", "policy_id", *"NSDI", "errors", "wer"]
    assert (list(frame.id), list(frame.reference), list(frame.hypothesis)) == (LABELS["ids"], REFERENCES, HYPOTHESES)
    assert frame.errors.sum() / frame.N.sum() == score.rate and list(frame.wer.isna()) == list(frame.N == 0)
    assert score.words.to_pandas().operation.value_counts().to_dict() == {
        "equal": score.hits, "substitute": score.substitutions, "delete": score.deletions, "insert": score.insertions
    }  # fmt: skip
    assert list((score + score).to_pandas().id) == LABELS["ids"] * 2
    assert score.without_texts().to_pandas().equals(frame.iloc[:, 4:])


def test_a_report():
    report = arabicwer.sweep(REFERENCES, HYPOTHESES, ["raw", "lenient"], 20, **LABELS)
    frame, groups = report.to_pandas(), report.to_pandas("group")
    assert len(frame) == 80 and len(groups) == 4
    counts = [*"NSDI", "cN", "cS", "cD", "cI"]
    assert (
        frame.groupby(["policy_id", "group"])[counts].sum().equals(groups.groupby(["policy_id", "group"])[counts].sum())
    )
    assert list(report.to_pandas("pooled").wer_low) == [result.wer_interval[0] for result in report]
    assert list(report.to_pandas("mean").wer) == [mean.words.rate for mean in report.means]
    with pytest.raises(arabicwer.InputError, match="level"):
        report.to_pandas("total")


@pytest.mark.parametrize("labels", [LABELS, {}])
def test_a_comparison(labels):
    comparison = arabicwer.compare(REFERENCES, {"a": HYPOTHESES, "b": REFERENCES}, ["raw", "lenient"], **labels)
    frame = comparison.to_pandas()
    assert len(frame) == 160 and not frame.duplicated(["id", "system", "policy_id"]).any()
    assert all(
        row.errors == arabicwer.score(row.reference, row.hypothesis, row.policy_id).errors for row in frame.itertuples()
    )
    totals = comparison.to_pandas("pooled").set_index(["policy_id", "system"]).errors
    assert frame.groupby(["policy_id", "system"]).errors.sum().to_dict() == totals.to_dict()


def test_an_explanation_and_an_ablation():
    assert arabicwer.explain("نعم نعم", "لا نعم").to_pandas().to_numpy().tolist() == [["نعم", 2, 1, 0.5, (("لا", 1),)]]
    assert arabicwer.ablate("نعم،", "نعم").to_pandas().stage[0] == "punctuation"
