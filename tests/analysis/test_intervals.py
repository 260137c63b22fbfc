"""Intervals say what they resampled, and cover the true rate."""

import json

import numpy as np
import pytest

import arabicwer
from arabicwer.cli import main


def speakers_texts(rng, speakers, each):
    """Each speaker has an error rate of their own, skewed as real ones are, around a true rate of a quarter."""
    sizes = rng.integers(5, 15, speakers * each)
    wrong = rng.binomial(sizes, rng.beta(4, 12, speakers).repeat(each))
    hypotheses = ["x " * k + "w " * (n - k) for n, k in zip(sizes, wrong, strict=True)]
    return ["w " * n for n in sizes], hypotheses, np.arange(speakers).repeat(each)


def coverage(speakers, each, clustered, trials):
    rng, covered = np.random.default_rng(0), 0
    for trial in range(trials):
        *texts, clusters = speakers_texts(rng, speakers, each)
        low, high = arabicwer.sweep(
            *texts, "raw", 399, trial, clusters=clusters if clustered else None
        ).main.wer_interval
        covered += low <= 0.25 <= high
    return covered / trials


@pytest.mark.parametrize(("speakers", "each"), [(5, 10), (17, 10)])
def test_intervals_by_speaker_cover_the_true_rate(speakers, each):
    """The bounds are three standard errors of 400 trials around the 94% that docs/analysis.md reports."""
    assert 0.9 < coverage(speakers, each, True, 400) < 0.98


def test_intervals_by_utterance_would_not():
    assert coverage(17, 20, False, 100) < 0.75


@pytest.fixture
def bootstrap_of(tmp_path, capsys):
    references, hypotheses, _ = speakers_texts(np.random.default_rng(0), 6, 10)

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
        ({"show": 6}, ["--group-by", "show"], "utterance", 60),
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
