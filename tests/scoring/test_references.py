"""Several references, against a plain reading of MR-WER."""

import random

import pytest

import arabicwer
from tests import reference, samples


def plain_counts(references, hypothesis):
    verdicts, deletions = [[] for _ in hypothesis.split()], []
    for text in references:
        steps = reference.align(text.split(), hypothesis.split(), ("substitution", "deletion", "insertion"), (2, 1, 1))
        deletions.append(set(enumerate(heard for kind, _, _, heard, _ in steps if kind == "delete")))
        for kind, _, _, heard, _ in steps:
            if kind != "delete":
                verdicts[heard].append(kind)
    best = [min(kinds, key=["equal", "substitute", "insert"].index) for kinds in verdicts]
    deleted = len(set.intersection(*deletions))
    return [len(best) - best.count("insert") + deleted, best.count("substitute"), deleted, best.count("insert")]


@pytest.mark.parametrize("widths", [[3], [1], [1, 2, 4]])
def test_mr_wer(widths):
    rng = random.Random(0)
    hypotheses = samples.word_pairs(rng, 300, list("abc"), range(7))[1]
    references = [
        [" ".join(samples.edited(rng, [*h.split(), "b"], "abc", 0.4)) for _ in range(rng.choice(widths))]
        for h in hypotheses
    ]
    score = arabicwer.score(references, hypotheses, "mgb3")
    assert score.counts.T.tolist() == list(map(plain_counts, references, hypotheses))
    assert arabicwer.wer(references, hypotheses, "mgb3") == score.rate
    assert len(score.by_reference) == (widths[0] if len(widths) == 1 else 0)


def test_av_wer_and_the_names():
    score = arabicwer.score([["أ ب", "أ ج د ه"]], ["أ ج"], "raw")
    assert str(score) == "MR-WER 0.00%, AV-WER 50.00% (arabicwer-1/raw)"
    assert [chunk.type for chunk in score.by_reference[1].alignments[0]] == ["equal", "delete"]
    report = arabicwer.sweep([["أ ب", "أ ج د ه"]], ["أ ج"], "raw")
    assert report.to_dict()["policies"][0]["words"]["av_wer"] == 0.5
    assert all("MR-WER" in text and "AV-WER" in text for text in (str(report), report.to_html()))


@pytest.mark.parametrize(
    ("references", "place"), [([["أ"], "ب"], r"\[1\]"), ([["أ"], []], r"\[1\]"), ([["أ"], ["ب", 5]], r"\[1\]\[1\]")]
)
def test_malformed_lists(references, place):
    with pytest.raises(arabicwer.InputError, match=f"references{place}"):
        arabicwer.wer(references, ["أ", "ب"])
