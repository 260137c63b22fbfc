"""A long recording is compared in windows, and scores what its utterances score."""

import random

import pytest

import arabicwer
from arabicwer.rules import readings
from arabicwer.rules.windows import WINDOW_STEPS
from tests.text.test_spoken import arabic

SAME = [("عبد الله", "عبدالله"), ("خمسة وعشرين", "25"), ("video", "فيديو"), ("مسؤول", "مسئول"), ("[طرق الباب]", "")]
PARTED = ("بعد، ما", "بعدما")


def recording(items):
    """Rules apply every few words, and so beside every cut. The words between them never recur."""
    rng = random.Random(items)
    chosen = rng.choices([*SAME, PARTED], k=items)
    anchors = ["".join(rng.choices("ضصثقغخحجشطظ", k=7)) for _ in chosen]
    sides = [
        " ".join(f"{item[side]} {anchor}" for item, anchor in zip(chosen, anchors, strict=True)) for side in (0, 1)
    ]
    return *sides, 2 * chosen.count(PARTED)


@pytest.mark.parametrize("items", [WINDOW_STEPS // 3, WINDOW_STEPS])
def test_every_span_is_forgiven_wherever_the_cuts_fall(items):
    reference, hypothesis, errors = recording(items)
    references, hypotheses = ["و هو", reference, reference, "نعم"], ["وهو", hypothesis, reference, "نعم"]
    assert arabicwer.score(references, hypotheses, "spoken-ar").errors == errors


def test_windows_follow_the_alignment_past_a_long_omission():
    reference, hypothesis, errors = recording(WINDOW_STEPS // 2)
    lost = 2 * WINDOW_STEPS
    assert arabicwer.score("كلمة " * lost + reference, hypothesis, "spoken-ar").errors == lost + errors


def test_a_pair_without_plain_hits_is_cut_evenly():
    values = random.Random(0).sample(range(1000, 10**6), WINDOW_STEPS // 3)
    said = "، ".join(arabic(value, "Gulf") for value in values)
    assert len(said.split()) > WINDOW_STEPS
    assert arabicwer.wer(said, "، ".join(map(str, values)), "spoken-ar") == 0


def test_the_matches_grow_only_with_the_length(monkeypatch):
    monkeypatch.setattr(readings, "MAX_MATCHES", 800_000)
    reference, hypothesis, errors = recording(3 * WINDOW_STEPS)
    assert reference.count("مسؤول") ** 2 > readings.MAX_MATCHES
    assert arabicwer.score(
        reference, hypothesis, arabicwer.load_policy("spoken-ar").with_(transliteration=False)
    ).errors == errors + reference.count("video")
