"""Several references, against a plain reading of MR-WER."""

import random

import numpy as np
import pytest

import arabicwer
from tests import reference, samples


def plain_counts(references, hypothesis):
    verdicts, deletions = [[] for _ in hypothesis.split()], []
    for text in [text for text in references if text] or [""]:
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
    complete = [len(row) == max(widths) and all(row) for row in references]
    kept = [[item for item, wanted in zip(side, complete, strict=True) if wanted] for side in (references, hypotheses)]
    assert not score.by_reference and len(arabicwer.score(*kept).by_reference) == (max(widths) if widths != [1] else 0)


@pytest.mark.parametrize("blank", ["", "  ", "-"])
def test_a_blank_reference_is_missing_and_not_silence(blank):
    reference = "ذهب الولد الى المدرسة صباحا"
    for row in ([reference, blank], [blank, reference]):
        score = arabicwer.score([row], ["ذهب"])
        assert (score.rate, score.average_rate) == (0.8, None)
        assert arabicwer.explain([row], ["ذهب"]).score.deletions == 4
    assert arabicwer.score([[blank, blank]], ["ذهب"]).insertions == 1


@pytest.mark.parametrize("policy", ["lenient", "mgb3", "spoken-ar", "spoken-1/spoken-ar"])
@pytest.mark.parametrize("copies", [1, 2])
def test_one_reference_scores_the_same_in_a_list(policy, copies):
    words = ["ما", "لك", "مالك", "عبد", "الله", "عبدالله", "و", "هنا", "وهنا", "خمسة", "وعشرين", "25"]
    references, hypotheses = samples.word_pairs(random.Random(0), 200, words, range(1, 7))
    listed = arabicwer.score([[text] * copies for text in references], hypotheses, policy)
    assert listed.counts.tolist() == arabicwer.score(references, hypotheses, policy).counts.tolist()


@pytest.mark.parametrize("function", [arabicwer.wer, arabicwer.score, arabicwer.sweep, arabicwer.explain])
@pytest.mark.parametrize("hypothesis", ["المدرسة الولد", "المدرسة", ""])
@pytest.mark.parametrize("copies", [1, 40])
def test_a_list_of_tokens_is_refused(function, hypothesis, copies):
    with pytest.raises(arabicwer.InputError, match=r"references\[0\] looks like one reference cut into words"):
        function([["ذهب", "الولد", "الى", "المدرسة"] * copies], [hypothesis])


def test_spellings_of_one_word_are_several_references():
    assert arabicwer.wer([["برضه", "برضو", "بردو"], ["نعم", "أيوه"]], ["بردو", "لا"]) == 0.5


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


@pytest.mark.parametrize(
    ("references", "hypothesis", "policy", "counts"),
    [
        (["ما لوش دعوة", "مالوش دعوة"], "مالوش دعوة", "spoken-ar", [11, 0, 0, 0]),
        (["عندي خمسة كتب", "عندك 6 كتاب"], "عندك 5 كتاب", "spoken-ar", [14, 0, 0, 0]),
        (["عندي خمسة كتب", "عندي 6 كتب"], "عندك 5 كت", "spoken-ar", [13, 1, 1, 0]),
        (["a b-", "a c"], "a bc", "raw", [3, 0, 0, 0]),
    ],
)
def test_mr_cer_where_references_forgive_different_words(references, hypothesis, policy, counts):
    for row in (references, references[::-1]):
        assert arabicwer.score([row], [hypothesis], policy, "char", alternatives=True).counts.T.tolist() == [counts]


def test_mr_cer_is_never_worse_for_a_further_reference():
    words = ["ما", "لك", "مالك", "عبد", "الله", "عبدالله", "و", "هنا", "وهنا", "خمسة", "وعشرين", "25", "[موسيقى]", "اه"]
    rng = random.Random(0)
    hypotheses = samples.word_pairs(rng, 400, words, range(1, 7))[0]
    references = [[" ".join(["قال", *samples.edited(rng, h.split(), words, 0.5)]) for _ in "abc"] for h in hypotheses]
    score = arabicwer.score(references, hypotheses, "spoken-ar[fillers=True]", "char")
    assert (score.pair_errors <= np.min([alone.pair_errors for alone in score.by_reference], axis=0)).all()
