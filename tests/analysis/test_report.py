import csv
import io
import json
import random

import pytest

import arabicwer
from arabicwer.analysis import bootstrap
from tests import reference, samples

WORDS = ["أحمد", "احمد", "مدرسة", "مدرسه،", "كَتَبَ", "كتب", "٣", "3", "Go", "go", "،"]
TEXTS = samples.word_pairs(random.Random(0), 70, WORDS, range(7))


def rate(counts):
    return sum(sum(row[1:]) for row in counts) / sum(row[0] for row in counts)


@pytest.mark.parametrize(("size", "seed"), [(70, 0), (64, 7), (33, -3), (2, 2**70)])
def test_intervals_are_the_specified_draws(size, seed, monkeypatch):
    monkeypatch.setattr(bootstrap, "DRAWS_PER_BLOCK", 500)
    pairs = [pair for pair in zip(*TEXTS, strict=True) if pair[0].strip("، ")][:size]
    report = arabicwer.sweep(*zip(*pairs, strict=True), ["raw", "lenient"], bootstrap=200, seed=seed).to_dict()
    rng = random.Random(seed)
    draws = [[rng.randrange(len(pairs)) for _ in pairs] for _ in range(200)]

    def resampled(policy, unit):
        counts = [reference.score_pair(*pair, policy, unit) for pair in pairs]
        return [rate([counts[at] for at in draw]) for draw in draws]

    def interval(values):
        return [sorted(values)[round(share * 199)] for share in (0.025, 0.975)]

    for entry in report["policies"]:
        assert entry["bootstrap"]["wer_ci95"] == interval(resampled(entry["name"], "word"))
        assert entry["bootstrap"]["cer_ci95"] == interval(resampled(entry["name"], "char"))
    swings = [abs(a - b) for a, b in zip(resampled("raw", "word"), resampled("lenient", "word"), strict=True)]
    assert report["swing"]["wer"]["swing_ci95"] == interval(swings)


def test_every_pair_under_every_policy():
    report = arabicwer.sweep(*TEXTS)
    data = json.loads("".join(report.written("json")))
    assert data == report.to_dict() and data["pairs_total"] == 70
    for pair in data["pairs"]:
        texts = pair["ref_raw"], pair["hyp_raw"]
        for policy_id, score in pair["scores"].items():
            name = policy_id.split("/")[1]
            assert tuple(score[count] for count in "NSDI") == reference.score_pair(*texts, name)
            assert tuple(score[f"c{count}"] for count in "NSDI") == reference.score_pair(*texts, name, "char")
            assert score["alignment"] == reference.word_alignment(*texts, name)
    wers = [policy["words"]["wer"] for policy in data["policies"]]
    assert data["swing"]["wer"]["swing"] == max(wers) - min(wers)


@pytest.mark.parametrize("texts", [([], []), ("", ""), ("،", "نعم"), (["", "أ"], ["ب", "أ"])])
def test_reports_with_few_or_no_words(texts):
    report = arabicwer.sweep(*texts, bootstrap=20)
    assert json.dumps(report.to_dict(), allow_nan=False)
    assert all("arabicwer-1/lenient" in text for text in (str(report), report.to_html(), report.to_csv()))
    assert arabicwer.sweep(*texts, "raw").to_dict()["swing"] == {"wer": None, "cer": None}


def test_groups():
    report = arabicwer.sweep(["أ ب ج د", "ه", "و", ""], ["أ ب ج د", "ز", "و", "ح"], "raw", groups=["x", "y", "y", 3])
    data = report.to_dict()
    assert [(g["group"], g["scores"]["arabicwer-1/raw"]["words"]["wer"]) for g in data["groups"]] == [
        ("x", 0),
        ("y", 0.5),
        ("3", None),
    ]
    assert (data["group_mean"]["arabicwer-1/raw"]["wer"], report.main.words.rate) == (0.25, 2 / 6)
    assert "(unweighted mean)" in str(report) and "*group mean*" in report.to_csv()
    with pytest.raises(arabicwer.InputError, match="1 pairs but 2 groups"):
        arabicwer.sweep("أ", "أ", groups=["x", "y"])


def test_two_versions_of_a_policy():
    report = arabicwer.sweep("أ", "أ", ["spoken-ar", "spoken-1/spoken-ar"])
    assert [report[name].policy.id for name in ("spoken-ar", "spoken-1/spoken-ar")] == [r.policy.id for r in report]


def test_users_text_stays_text():
    evil = ["=cmd()", "<script>x</script>", "\x1b[2J\u202e\ud800", "@a\r+b"]
    report = arabicwer.sweep(evil, evil[::-1], "raw", ids=evil, groups=evil)
    cells = [cell for row in csv.reader(io.StringIO(report.to_csv())) for cell in row]
    assert "'=cmd()" in cells and not [cell for cell in cells if cell.startswith(tuple("=+-@\t\r"))]
    comparison = arabicwer.compare(evil, dict.fromkeys(evil[:2], evil) | {evil[2]: evil[::-1]}, "raw", ids=evil)
    for result in (report, comparison, arabicwer.explain(evil, evil[::-1], "raw", ids=evil)):
        for text in (result.to_html().encode().decode(), result._repr_html_()):
            assert "<script>x" not in text
        assert not set(str(result) + result.to_html("ar")) & set("\x1b\u202e\ud800\r")


@pytest.mark.parametrize("policy", ["lenient", "bayanat-norm-v1"])
def test_ablation(policy):
    def wer(**change):
        stages = reference.STANDARD[policy] | change
        pairs = ([reference.standard(text, **stages) for text in pair] for pair in zip(*TEXTS, strict=True))
        return rate([reference.score_pair(*pair, "raw") for pair in pairs])

    ablation = arabicwer.ablate(*TEXTS, policy)
    assert ablation["R17"] == ablation["punctuation"]
    for effect in ablation.effects:
        off = "none" if effect.stage == "unicode_form" else "keep"
        assert effect.delta_points == pytest.approx(100 * (wer(**{effect.stage: off}) - wer()))


@pytest.mark.slow
@pytest.mark.parametrize("policy", arabicwer.list_policies(), ids=lambda policy: policy.name)
def test_any_policy_can_be_ablated(policy):
    assert {effect.stage for effect in arabicwer.ablate(*TEXTS, policy).effects} == set(policy.rules)
