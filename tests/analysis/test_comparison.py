import math

import numpy as np
import pytest

import arabicwer
from tests.analysis.test_intervals import DESIGNS

REFERENCES = ["ذهبتُ إلى المدرسة.", "أين الكتاب؟"] * 20
SYSTEMS = {"tidy": ["ذهبتُ إلى البيت.", "أين الكتاب؟"] * 20, "plain": ["ذهبت الى المدرسة", "اين الكتاب"] * 20}


def test_a_ranking_that_depends_on_the_policy():
    comparison = arabicwer.compare(REFERENCES, SYSTEMS, ["raw", "lenient"])
    assert [list(ranking.scores) for ranking in comparison.rankings] == [["tidy", "plain"], ["plain", "tidy"]]
    assert comparison.reversals == [("plain", "tidy", "arabicwer-1/lenient", "arabicwer-1/raw", "pooled", None)]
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
    assert 0.1 < difference.p_value < 0.3 and difference.ci95[0] < 0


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


def false_alarms(design, trials):
    """The share of trials in which two equally good systems differ significantly. Speakers suit each by chance."""
    rng, alarms = np.random.default_rng(0), 0
    for trial in range(trials):
        comparison = arabicwer.compare(*design.texts(rng, 2), "raw", 399, trial, **design.labels)
        alarms += comparison.main.differences[0].significant
    return alarms / trials


@pytest.mark.slow
@pytest.mark.parametrize("name", ["60 utterances", "5 speakers", "unequal speakers", "groups of two speakers"])
def test_equally_good_systems_differ_about_one_time_in_twenty(name):
    assert 0.02 < false_alarms(DESIGNS[name], 500) < 0.07


def test_loops_raise_few_alarms():
    assert false_alarms(DESIGNS["1% looping"], 200) < 0.04


def test_ignoring_speakers_would_raise_many_more_alarms():
    assert false_alarms(DESIGNS["17 speakers, unnamed"], 100) > 0.15


def difference_of(first, second, seed=0, **labels):
    """The test of two systems that make these errors in utterances of ten words."""
    systems = [["x " * count + "w " * (10 - count) for count in errors] for errors in (first, second)]
    return arabicwer.compare(["w " * 10] * len(first), systems, "raw", seed=seed, **labels).main.differences[0]


def test_p_moves_smoothly_with_a_loop_and_not_with_the_seed():
    better, worse = np.random.default_rng(0).binomial(10, [[0.2], [0.35]], (2, 471))
    better[0] = 120
    assert len({difference_of(better, worse, seed).p_value for seed in range(8)}) == 1
    logs = [math.log(difference_of([loop, *better[1:]], worse).p_value) for loop in range(100, 200, 2)]
    assert np.diff(logs).min() > 0 and np.diff(logs).max() < 0.3


def test_p_agrees_with_the_interval():
    rng, verdicts = np.random.default_rng(0), set()
    for size in rng.integers(2, 30, 200):
        difference = difference_of(*rng.binomial(10, [[0.2], [0.3]], (2, size)))
        assert (difference.p_value < 0.05) == (difference.ci95[0] > 0)
        verdicts.add(difference.significant)
    assert verdicts == {True, False}


def test_equal_units_get_the_paired_t_test():
    """Differences of 0, 0, 3 and 3 have t = sqrt(3), and with three degrees of freedom p has a closed form."""
    difference = difference_of([0] * 4, [0, 0, 3, 3])
    assert difference.p_value == pytest.approx(0.5 - 1 / math.pi)
    assert difference.ci95[1] == pytest.approx(0.15 + 3.182446 * 0.15 / math.sqrt(3))


def test_units_that_nearly_agree_prove_no_more_than_those_that_do():
    assert difference_of([0] * 3, [9, 9, 10]).p_value == pytest.approx(difference_of([0] * 3, [9] * 3).p_value, 0.01)
    assert 0 < difference_of([0] * 40, [1] * 40).p_value < 1e-20


def test_the_pooled_test_is_stratified():
    """One system wins the first group and narrowly loses the second. Only a change in their sizes could undo that."""
    first, second = [0, 1] * 10 + [7, 8] * 10, [9] * 20 + [0] * 20
    assert difference_of(first, second, groups=["a"] * 20 + ["b"] * 20).significant
    assert not difference_of(first, second).significant


def test_a_reversal_is_found_and_named_in_any_column():
    """Capitals are errors only under raw. They put `b` behind in the small group and the mean, but not in the pool."""
    references = ["a b c d", *["a b c d"] * 9]
    systems = {"a": ["a b c x", *["a b c x"] * 4, *references[5:]], "b": ["A B C D", *references[1:]]}
    comparison = arabicwer.compare(references, systems, ["raw", "lenient"], groups=["pooled"] + ["large"] * 9)
    record = comparison.to_dict()
    assert comparison.depends_on_policy and record["depends_on_policy"]
    assert [(each["level"], each["group"]) for each in record["reversals"]] == [("mean", None), ("group", "pooled")]
    for text in (str(comparison), comparison.to_html()):
        assert "In the mean over groups" in text and "In the group" in text and "is the same" not in text


def test_a_reversal_is_reported_where_the_pool_has_one_system():
    systems = {"tidy": SYSTEMS["tidy"], "plain": SYSTEMS["plain"][:20] + [None] * 20}
    comparison = arabicwer.compare(REFERENCES, systems, ["raw", "lenient"], groups=["x"] * 20 + ["y"] * 20)
    assert "In the group x, plain beats tidy" in str(comparison) and "depends on the policy" in comparison.to_html()


def test_many_reversals_are_cut_short_but_for_json():
    comparison = arabicwer.compare(REFERENCES, SYSTEMS, ["raw", "lenient"], 0, groups=[k // 2 for k in range(40)])
    assert len(comparison.to_dict()["reversals"]) == 22
    assert str(comparison).count("but loses to it") == 5 and "the JSON report lists: 17." in str(comparison)
