"""Intervals say what they resampled, and cover the true rate."""

import json
import random
from typing import NamedTuple

import numpy as np
import pytest

import arabicwer
from arabicwer.cli import main


class Design(NamedTuple):
    """A kind of test set. Each speaker has an error rate of their own, skewed as real ones are, around a quarter.

    Attributes:
        speakers: Each utterance's speaker.
        clustered: Whether the scorer is told the speakers.
        groups: Each utterance's group.
        loops: The chance that a hypothesis loops, which adds 50 to 250 insertions.
        noisy: The utterances in which every system also makes five insertions.
    """

    speakers: np.ndarray
    clustered: bool = True
    groups: np.ndarray | None = None
    loops: float = 0
    noisy: np.ndarray | bool = False

    @property
    def true_rate(self):
        return 0.25 + (150 * self.loops + 5 * np.mean(self.noisy)) / 10

    @property
    def labels(self):
        return {"clusters": self.speakers if self.clustered else None, "groups": self.groups}

    def texts(self, rng, systems):
        """The references, and the hypotheses of some equally good systems."""
        sizes = rng.integers(5, 16, len(self.speakers))
        return ["w " * size for size in sizes], [self._hypotheses(rng, sizes) for _ in range(systems)]

    def _hypotheses(self, rng, sizes):
        rates = rng.beta(4, 12, self.speakers.max() + 1)
        wrong = rng.binomial(sizes, rates[self.speakers])
        looping = rng.random(len(sizes)) < self.loops
        inserted = looping * rng.integers(50, 251, len(sizes)) + 5 * self.noisy
        return ["x " * (k + more) + "w " * (n - k) for n, k, more in zip(sizes, wrong, inserted, strict=True)]


def speakers(*utterances):
    """Each utterance's speaker, from how many each speaker has."""
    return np.arange(len(utterances)).repeat(utterances)


ROWS = np.arange(200)
DESIGNS = {
    "10 utterances": Design(ROWS[:10], clustered=False),
    "60 utterances": Design(ROWS[:60], clustered=False),
    "5 speakers": Design(speakers(*[10] * 5)),
    "17 speakers": Design(speakers(*[10] * 17)),
    "17 speakers, unnamed": Design(speakers(*[10] * 17), clustered=False),
    "unequal speakers": Design(speakers(82, 82, *[4] * 9)),
    "1% looping": Design(ROWS, clustered=False, loops=0.01),
    "3% looping": Design(ROWS, clustered=False, loops=0.03),
    "a clean and a noisy group": Design(ROWS[:100], clustered=False, groups=ROWS[:100] // 50, noisy=ROWS[:100] < 50),
    "groups of two": Design(ROWS[:40], clustered=False, groups=ROWS[:40] // 2),
    "groups of one": Design(ROWS[:40], clustered=False, groups=np.minimum(ROWS[:40], 30)),
    "groups of two speakers": Design(speakers(*[10] * 6), groups=ROWS[:60] // 20),
    "speakers in two groups": Design(speakers(*[10] * 12), groups=ROWS[:120] // 45),
}


def coverage(design, trials, resamples=399):
    """The share of trials in which the pooled interval holds the true rate."""
    rng, covered = np.random.default_rng(0), 0
    for trial in range(trials):
        references, (hypotheses,) = design.texts(rng, 1)
        report = arabicwer.sweep(references, hypotheses, "raw", resamples, trial, **design.labels)
        low, high = report.main.wer_interval
        covered += low <= design.true_rate <= high
    return covered / trials


@pytest.mark.slow
@pytest.mark.parametrize(
    "name",
    ["5 speakers", "17 speakers", "unequal speakers", "a clean and a noisy group", "speakers in two groups"],
)
def test_intervals_cover_the_true_rate(name):
    """The bounds are about three standard errors of 400 trials around what docs/evidence.md reports."""
    assert 0.92 < coverage(DESIGNS[name], 400) < 0.99


def test_intervals_by_utterance_would_not():
    assert coverage(DESIGNS["17 speakers, unnamed"], 100) < 0.8


def interval_of(errors, seed=0, **labels):
    """The interval of utterances of ten words that have these errors."""
    hypotheses = ["x " * count + "w " * (10 - count) for count in errors]
    return arabicwer.sweep(["w " * 10] * len(errors), hypotheses, "raw", 1000, seed, **labels).main.wer_interval


def percentiles(rates):
    return sorted(rates)[25], sorted(rates)[974]


def width(interval):
    return interval[1] - interval[0]


def test_a_growing_loop_widens_the_interval_without_a_jump():
    rng = random.Random(0)
    draws = np.array([[rng.randrange(200) for _ in range(200)] for _ in range(1000)])
    errors, ratios = np.random.default_rng(0).binomial(10, 0.25, 200), []
    for errors[0] in range(5, 60):
        plain = percentiles(errors[draws].sum(axis=1) / 2000)
        ratios.append(width(interval_of(errors)) / width(plain))
    assert ratios[:5] == [1] * 5 and ratios[-1] > 1.5
    assert np.abs(np.diff(ratios)).max() < 0.1


def test_each_group_keeps_its_size_in_the_pool():
    references = ["a b"] * 40
    systems = {"one": ["a b"] * 20 + ["A x"] * 20, "other": ["a x"] * 20 + ["A b"] * 20}
    groups = ["easy"] * 20 + ["hard"] * 20
    report = arabicwer.sweep(references, systems["one"], ["raw", "lenient"], 200, groups=groups)
    assert report["raw"].wer_interval == (0.5, 0.5) and report.swing_interval == (0.25, 0.25)
    comparison = arabicwer.compare(references, systems, "raw", groups=groups)
    assert comparison.main.pooled.cells["one"].ci95 == (0.5, 0.5)
    assert comparison.main.differences[0].ci95 == (0, 0)
    for text in (str(report), report.to_html(), report.to_latex(), str(comparison), comparison.to_html()):
        assert "stratified by group" in text


def test_stratified_draws_are_the_documented_ones():
    errors = np.random.default_rng(0).binomial(10, [0.1, 0.6] * 100)
    rng = random.Random(3)
    totals = [sum(rng.choices(errors[::2], k=100) + rng.choices(errors[1::2], k=100)) for _ in range(1000)]
    plain = np.array(percentiles(totals)) - errors.sum()
    found = np.array(interval_of(errors, 3, groups=["a", "b"] * 100)) * 2000 - errors.sum()
    assert found[0] / plain[0] == pytest.approx(found[1] / plain[1])
    assert 1 <= found[0] / plain[0] < 1.1


@pytest.mark.parametrize("groups", [ROWS // 2, ROWS // 3, ROWS, np.minimum(ROWS, 190)])
def test_small_groups_that_mean_nothing_do_not_narrow_the_interval(groups):
    errors = np.random.default_rng(0).binomial(10, 0.25, 200)
    assert width(interval_of(errors, groups=groups)) == pytest.approx(width(interval_of(errors)), rel=0.15)


def test_the_mean_of_many_small_groups_is_no_surer_than_their_pool():
    errors = np.random.default_rng(0).binomial(10, 0.25, 200)
    hypotheses = ["x " * count + "w " * (10 - count) for count in errors]
    ranking = arabicwer.compare(["w " * 10] * 200, {"a": hypotheses, "b": hypotheses}, "raw", groups=ROWS // 2).main
    assert width(ranking.mean.cells["a"].ci95) == pytest.approx(width(ranking.pooled.cells["a"].ci95), rel=0.02)


def test_a_group_of_one_speaker_is_not_taken_as_certain():
    clusters, errors = speakers(50, *[5] * 10), [8] * 50 + [1, 2] * 25
    assert width(interval_of(errors, clusters=clusters, groups=clusters > 0)) > 0.3


def test_a_speaker_in_two_groups_is_drawn_whole():
    clusters = speakers(*[10] * 8)
    errors = np.random.default_rng(0).binomial(10, 0.1 * clusters)
    assert interval_of(errors, clusters=clusters, groups=["a", "b"] * 40) == interval_of(errors, clusters=clusters)


@pytest.mark.parametrize(
    ("groups", "strata", "merged", "caption"),
    [
        ("aaaabbbb", 2, 0, "stratified by group (2 strata)"),
        ("aaabbbcd", 3, 2, "vary in size: 2"),
        ("aaaabbbc", 2, 1, "vary in size: 1"),
        ("abcdefgh", 1, 8, "not stratified"),
    ],
)
def test_the_caption_says_how_far_the_pool_is_stratified(groups, strata, merged, caption):
    report = arabicwer.sweep(["a b"] * 8, ["a", "a b"] * 4, "raw", 20, groups=list(groups))
    record = report.to_dict()["policies"][0]["bootstrap"]
    assert (record["strata"], record["merged_units"]) == (strata, merged)
    assert caption in str(report) and caption in report.to_html()


@pytest.fixture
def bootstrap_of(tmp_path, capsys):
    references, (hypotheses,) = Design(speakers(*[10] * 6)).texts(np.random.default_rng(0), 1)

    def run(columns, *flags):
        rows = [["reference", "hypothesis", *columns]]
        rows += [[references[k], hypotheses[k], *(f"{name}{k % n}" for name, n in columns.items())] for k in range(60)]
        (tmp_path / "a.tsv").write_text("".join("\t".join(row) + "\n" for row in rows))
        command = ["score", str(tmp_path / "a.tsv"), "-p", "raw", "--bootstrap", "200", *flags]
        assert main([*command, "--format", "json"]) == 0
        record = json.loads(capsys.readouterr().out)["policies"][0]["bootstrap"]
        assert main(command) == 0
        return record, capsys.readouterr().out

    return run


@pytest.mark.parametrize(
    ("columns", "flags", "by", "units"),
    [
        ({}, [], "utterance", 60),
        ({"speaker": 12}, [], "speaker", 12),
        ({"speaker": 12, "recording": 6}, [], "recording", 6),
        ({"speaker": 12, "recording": 2}, [], "speaker", 12),
        ({"speaker": 12, "show": 5}, ["--cluster-by", "show"], "show", 5),
        ({"speaker": 12}, ["--cluster-by", "none"], "utterance", 60),
        ({"recording": 60}, [], "utterance", 60),
        ({"show": 1}, ["--group-by", "show"], "utterance", 60),
    ],
)
def test_what_is_resampled(bootstrap_of, columns, flags, by, units):
    record, text = bootstrap_of(columns, *flags)
    assert (record["resampled_by"], record["units"]) == (by, units)
    assert (record["wer_ci95"] == bootstrap_of({})[0]["wer_ci95"]) == (by == "utterance")
    assert (f"the {units} utterances" if by == "utterance" else f"{units} clusters by {by}") in text


def test_too_few_clusters_get_a_statement_and_no_number(bootstrap_of):
    record, text = bootstrap_of({"speaker": 4})
    assert record["wer_ci95"] is None and record["too_few"]
    assert "No interval" in text and "--cluster-by none" in text and "[" not in text
