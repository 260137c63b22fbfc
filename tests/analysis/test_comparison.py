import numpy as np
import pytest

import arabicwer

REFERENCES = ["ذهبتُ إلى المدرسة.", "أين الكتاب؟"] * 20
SYSTEMS = {"tidy": ["ذهبتُ إلى البيت.", "أين الكتاب؟"] * 20, "plain": ["ذهبت الى المدرسة", "اين الكتاب"] * 20}


def test_a_ranking_that_depends_on_the_policy():
    comparison = arabicwer.compare(REFERENCES, SYSTEMS, ["raw", "lenient"])
    assert [list(ranking.scores) for ranking in comparison.rankings] == [["tidy", "plain"], ["plain", "tidy"]]
    assert comparison.reversals == [("plain", "tidy", "arabicwer-1/lenient", "arabicwer-1/raw")]
    assert all("depends on the policy" in text for text in (str(comparison), comparison.to_html()))
    (difference,) = comparison.main.differences
    assert difference.significant and difference.ci95[0] < difference.difference == 0.2 < difference.ci95[1]
    assert comparison.divergences[0].errors == {"plain": 0, "tidy": 1}


def test_equal_systems_and_three_systems():
    comparison = arabicwer.compare(REFERENCES, [SYSTEMS["tidy"], SYSTEMS["tidy"], REFERENCES], "lenient")
    assert not comparison.depends_on_policy
    first, _, tie = comparison.main.differences
    assert (tie.difference, tie.ci95, tie.p_value) == (0, (0, 0), 1)
    assert first.p_holm == pytest.approx(3 * first.p_value)


def test_three_utterances_that_agree_prove_little():
    (difference,) = arabicwer.compare(["أ"] * 3, [["أ"] * 3, ["ب"] * 3], "raw").main.differences
    assert difference.p_value == 0.25


def test_one_cluster_allows_no_test():
    (difference,) = arabicwer.compare(REFERENCES, SYSTEMS, "raw", clusters=["a"] * 40).main.differences
    assert difference.p_value is None and not difference.significant


@pytest.mark.parametrize(
    ("systems", "message"),
    [
        ({"a": REFERENCES}, "two or more"),
        ({"a": REFERENCES, "b": ["أ"]}, "'b' has 1"),
        ({"a": REFERENCES, "b": [None] * 40}, r"'b'.*\[0\]"),
    ],
)
def test_bad_systems(systems, message):
    with pytest.raises(arabicwer.InputError, match=message):
        arabicwer.compare(REFERENCES, systems)


def false_alarms(speakers, each, spread, clustered, trials):
    """The share of trials in which two equally good systems differ significantly. Speakers suit each by chance."""
    rng, alarms = np.random.default_rng(0), 0
    for trial in range(trials):
        sizes = rng.integers(5, 15, speakers * each)
        wrong = [rng.binomial(sizes, rng.uniform(0.25 - spread, 0.25 + spread, speakers).repeat(each)) for _ in "ab"]
        systems = [["x " * k + "w " * (n - k) for n, k in zip(sizes, errors, strict=True)] for errors in wrong]
        clusters = np.arange(speakers).repeat(each) if clustered else None
        comparison = arabicwer.compare(["w " * n for n in sizes], systems, "raw", 399, trial, clusters=clusters)
        alarms += comparison.main.differences[0].significant
    return alarms / trials


@pytest.mark.parametrize(("speakers", "each", "spread", "clustered"), [(60, 1, 0.1, False), (6, 10, 0.2, True)])
def test_equally_good_systems_differ_about_one_time_in_twenty(speakers, each, spread, clustered):
    assert 0.025 < false_alarms(speakers, each, spread, clustered, 500) < 0.075


def test_ignoring_speakers_would_raise_many_more_alarms():
    assert false_alarms(6, 10, 0.2, False, 100) > 0.15
