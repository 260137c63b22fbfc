import numpy as np
import pytest

import arabicwer
from arabicwer import limits
from tests.reference.text import WHITE_SPACE, split
from tests.samples import awkward_pairs

POLICIES = ["lenient", "whisper-basic", "oual-2026-07", "urdu-eval", "wer-we-stand", "quran"]
POLICIES += ["spoken-1/spoken-ar", "spoken-ar[fillers=True]", "dialect-ar"]


@pytest.mark.parametrize("policy", POLICIES)
def test_the_table_holds_the_counts_and_every_word(policy, monkeypatch):
    monkeypatch.setattr(limits, "BATCH_PAIRS", 300)
    texts = awkward_pairs(policy)
    score = arabicwer.score(*texts, policy)
    table = score.words
    rows, segments = table.rows, table.segments
    assert table.counts.tolist() == score.counts.tolist()
    assert segments.first.tolist() == (segments.steps.cumsum() - segments.steps).tolist()
    assert segments.utterance.repeat(segments.steps).tolist() == rows.utterance.tolist()
    for side, written, normalised in zip(
        ("reference", "hypothesis"), texts, (score.references, score.hypotheses), strict=True
    ):
        for pair, text in enumerate(written):
            shown = " ".join(table.texts(getattr(segments, side)[segments.utterance == pair]))
            assert split(shown, WHITE_SPACE) == split(text, WHITE_SPACE)
            assert list(filter(None, table.texts(getattr(rows, side)[rows.utterance == pair]))) == normalised[pair]


def test_a_row_for_each_aligned_word():
    score = arabicwer.score(
        ["ذهبَ عبد الله،أمس إلى", "نعم"], ["ذهب عبدالله اليوم الى", ""], "spoken-ar", ids=["a", "b"], groups=["x", "y"]
    )
    assert score.words.to_pandas().to_numpy().tolist() == [
        ["a", "x", "equal", "ذهب", "ذهب", "ذهبَ", "ذهب", "diacritics"],
        ["a", "x", "equal", "عبد", "عبدالله", "عبد", "عبدالله", "spacing"],
        ["a", "x", "equal", "الله", "", "الله،أمس", "", "spacing"],
        ["a", "x", "substitute", "امس", "اليوم", "الله،أمس", "اليوم", ""],
        ["a", "x", "equal", "الي", "الي", "إلى", "الى", "alef_variants"],
        ["b", "y", "delete", "نعم", "", "نعم", "", ""],
    ]


def test_the_table_shows_the_alternative_that_was_chosen():
    frame = arabicwer.score("{ برضه / كمان } رحت", "كمان جيت", alternatives=True).words.to_pandas()
    assert list(frame.written_reference) == ["كمان", "رحت"]


def test_no_pairs():
    assert arabicwer.score([], []).words.to_pandas().empty


def test_a_report_gives_the_edits_of_characters_when_they_are_asked_for():
    texts = awkward_pairs(0)
    report = arabicwer.sweep(*texts, ["raw", "lenient"])
    assert np.array_equal(report["raw"].characters.counts, arabicwer.score(*texts, "raw", "char").counts)
