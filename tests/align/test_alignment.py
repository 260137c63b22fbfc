"""Both aligners take the path that the full matrix gives, whatever else is in the batch."""

import itertools
import random

import jiwer
import kaldialign
import pytest

import arabicwer
from arabicwer.align import bitparallel, lanes, plain
from tests import reference, samples

TIE_BREAKS = list(itertools.permutations(["insertion", "deletion", "substitution"]))
SIZES = [0, 1, 2, 3, 5, 8, 13]


@pytest.fixture(params=["as planned", "lanes", "lanes in segments", "one by one in blocks"])
def aligner(request, monkeypatch):
    """Steer small input down the routes that large input takes."""
    if request.param != "as planned":
        monkeypatch.setattr(plain, "MIN_LANES", 0 if request.param.startswith("lanes") else 10**9)
    if request.param == "lanes in segments":
        monkeypatch.setattr(lanes, "MAX_SEGMENT_BYTES", 0)
        monkeypatch.setattr(lanes, "MIN_SEGMENT_ROWS", 3)
    if request.param == "one by one in blocks":
        monkeypatch.setattr(bitparallel, "BLOCK_COLUMNS", 3)
        monkeypatch.setattr(bitparallel, "MAX_KEPT_CELLS", 30)


def assert_aligned(references, hypotheses, tie_break=TIE_BREAKS[0], costs=(1, 1, 1), spacing="strict"):
    names = ("substitution_cost", "deletion_cost", "insertion_cost")
    settings = dict(zip(names, costs, strict=True), tie_break=",".join(tie_break), spacing=spacing)
    policy = arabicwer.load_policy("raw").with_(**settings)
    score = arabicwer.score(references, hypotheses, policy)
    for said, heard, chunks, counts in zip(references, hypotheses, score.alignments, score.counts.T, strict=True):
        steps = reference.align(said.split(), heard.split(), tie_break, costs, spacing)
        kinds = [step[0] for step in steps]
        assert list(map(list, chunks)) == reference.merge_runs(steps), (said, heard)
        assert list(counts) == [len(said.split()), *map(kinds.count, ("substitute", "delete", "insert"))]
    assert arabicwer.wer(references, hypotheses, policy) == score.rate


@pytest.mark.parametrize("costs", [(1, 1, 1), (2, 1, 1), (4, 3, 3), (1, 3, 2), (14, 7, 7)])
@pytest.mark.parametrize("tie_break", TIE_BREAKS)
def test_tie_breaks_and_costs(aligner, tie_break, costs):
    rng = random.Random(str((tie_break, costs)))
    assert_aligned(*samples.word_pairs(rng, 40, list("abc"), SIZES), tie_break, costs)


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("spacing", ["any", "compounds"])
def test_spacing(aligner, spacing, seed):
    rng = random.Random(seed)
    vocabulary = ["a", "b", "ab", "ba", "aab", "1", "a1", "11", "aaaaaaaaa", "aaaaaaaaab", "aaaaaaaaaa"]
    pairs = samples.word_pairs(rng, rng.choice([1, 3, 40]), vocabulary, SIZES)
    assert_aligned(*pairs, rng.choice(TIE_BREAKS), rng.choice([(1, 1, 1), (2, 1, 1)]), spacing)


@pytest.mark.parametrize("size", [1, 2, 30])
def test_pairs_around_64_words(aligner, size):
    assert_aligned(*samples.word_pairs(random.Random(size), size, list("abcde"), [0, 31, 63, 64, 65]))


def test_a_long_pair_among_short_ones():
    rng = random.Random(0)
    short, long = samples.word_pairs(rng, 300, list("abcd"), SIZES), samples.word_pairs(rng, 1, list("abcd"), [600])
    assert_aligned(short[0] + long[0], short[1] + long[1])


@pytest.mark.parametrize("alphabet", ["اب", samples.span(0x4E00, 0x4FFF)], ids=["bytes", "wide"])
def test_words_that_differ_only_late_are_different(alphabet):
    rng = random.Random(0)
    stem = "".join(rng.choices(alphabet, k=400))
    vocabulary = [stem[:size] + end for size in [*range(42), 399] for end in alphabet[:2]]
    references, hypotheses = rng.choices(vocabulary, k=3000), rng.choices(vocabulary, k=3000)
    hypotheses[::3] = references[::3]
    expected = [int(a != b) for a, b in zip(references, hypotheses, strict=True)]
    assert arabicwer.score(references, hypotheses, "raw").pair_errors.tolist() == expected


@pytest.mark.parametrize("unit", ["word", "char"])
@pytest.mark.parametrize("policy", ["raw", "lenient", "mgb3", "wer-we-stand"])
def test_counts_of_awkward_text(policy, unit):
    rng = random.Random(policy)
    references = [samples.text(rng) for _ in range(120)]
    hypotheses = ["".join(samples.edited(rng, text, samples.LETTERS + samples.SPACES, 0.3)) for text in references]
    expected = [list(reference.score_pair(*pair, policy, unit)) for pair in zip(references, hypotheses, strict=True)]
    assert arabicwer.score(references, hypotheses, policy, unit).counts.T.tolist() == expected
    alone = [arabicwer.score(*pair, policy, unit) for pair in zip(references, hypotheses, strict=True)]
    assert sum(alone).counts.T.tolist() == expected
    rate = arabicwer.wer if unit == "word" else arabicwer.cer
    assert [rate(*pair, policy) for pair in zip(references, hypotheses, strict=True)] == [s.rate for s in alone]


def test_totals_equal_jiwers_across_many_chunks():
    rng = random.Random(0)
    vocabulary = ["".join(rng.choices(samples.LETTERS, k=rng.randint(1, 12))) for _ in range(5000)]
    references, hypotheses = samples.word_pairs(rng, 20_000, vocabulary, range(1, 12))
    for unit, rate, theirs in (("word", arabicwer.wer, jiwer.wer), ("char", arabicwer.cer, jiwer.cer)):
        expected = theirs(references, hypotheses)
        assert rate(references, hypotheses, "raw") == expected
        assert arabicwer.score(references, hypotheses, "raw", unit).rate == expected


def test_more_words_than_there_are_code_points(monkeypatch):
    monkeypatch.setattr("arabicwer.text.words.MAX_LABELS", 10)
    assert_aligned(*samples.word_pairs(random.Random(0), 60, list("abcdef"), SIZES))


def test_compounds_equal_kaldialigns():
    references, hypotheses = samples.word_pairs(random.Random(0), 1500, ["a", "b", "ab", "ba", "abb"], SIZES)
    score = arabicwer.score(references, hypotheses, arabicwer.load_policy("raw").with_(spacing="compounds"))
    assert score.pair_errors.tolist() == [
        kaldialign.edit_distance(said.split(), heard.split(), merge_compounds=True)["total"]
        for said, heard in zip(references, hypotheses, strict=True)
    ]


@pytest.mark.parametrize("digits", ["35", "٣٥", "۳۵"])
def test_two_numbers_are_never_joined(digits):
    assert arabicwer.score(" ".join(digits), digits, "raw[spacing=any]").errors == 2


def test_spacing_alone_is_no_error():
    rng = random.Random(0)
    letters = ["".join(rng.choices("بتجدر", k=rng.randint(0, 40))) for _ in range(200)]
    references, hypotheses = (
        ["".join(letter + " " * (rng.random() < 0.3) for letter in text) for text in letters] for _ in range(2)
    )
    for unit in ("word", "char"):
        assert arabicwer.score(references, hypotheses, "spoken-1/spoken-ar", unit).errors == 0
