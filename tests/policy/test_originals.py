"""The reproduced protocols against the packages that they reproduce."""

import random

import pytest
import urdunorm

import arabicwer
from tests import samples

MODES = {"urdu-eval": urdunorm.EVAL, "urdu-display": urdunorm.DISPLAY, "urdu-lums-compat": urdunorm.LUMS_COMPAT}
SWITCHES = {
    **dict.fromkeys(["fold_arabic_alef", "remove_diacritics", "remove_punctuation", "unify_digits"], (True, False)),
    **dict.fromkeys(["lowercase_latin", "repair_spaces", "numbers_to_words"], (True, False)),
    "punctuation_set": ("full", "lums"),
    "digit_target": ("ascii", "urdu"),
    "zwnj": ("space", "delete", "keep"),
}
LISTED = next(step for step in arabicwer.load_policy("urdu-eval").as_steps()["steps"] if step["type"] == "lexicon")
WORDS = [text for row in LISTED["entries"] for text in row] + ["1,500", "3.50", "007", "۱۹۴۷", "१२", "9" * 13, "9" * 14]


def texts(rng, count):
    """Only characters that the interpreter knows: the originals use its tables."""
    pieces = lambda: [rng.choice([samples.text(rng, 8), rng.choice(WORDS)]) for _ in range(rng.randint(0, 5))]  # noqa: E731
    known = {char for pool in samples.POOLS for char in pool if char.isprintable() or char < "\u0800"}
    known |= {*samples.INVISIBLE, *samples.SPACES, *"".join(WORDS)} - {"\U000e0067"}
    known -= set("\ua7cb\U00016d67\U000113c2\U00010efd\u0897")
    return ["".join(filter(known.__contains__, " ".join(pieces()))) for _ in range(count)]


def assert_same(policy, original, inputs):
    for text, ours in zip(inputs, arabicwer.normalize(inputs, policy), strict=True):
        assert ours == arabicwer.normalize(text, policy) == " ".join(original(text).split()), ascii(text)


@pytest.mark.parametrize("name", MODES)
def test_urdunorm_modes(name):
    assert_same(name, lambda text: urdunorm.apply_protocol(text, MODES[name]), texts(random.Random(name), 1500))


@pytest.mark.parametrize("seed", range(40))
def test_urdunorm_switches(seed):
    rng = random.Random(seed)
    changes = {name: rng.choice(values) for name, values in SWITCHES.items()}
    policy, protocol = arabicwer.load_policy("urdu-eval").with_(**changes), urdunorm.EVAL.with_(**changes)
    assert_same(policy, lambda text: urdunorm.apply_protocol(text, protocol), texts(rng, 150))


def test_urdunorm_number_words():
    rng = random.Random(0)
    numbers = [*range(1200), *(rng.randrange(10**size) for size in range(4, 14) for _ in range(30))]
    policy = arabicwer.load_policy("urdu-display").with_(numbers_to_words=True)
    assert arabicwer.normalize(map(str, numbers), policy) == list(map(urdunorm.integer_to_words, numbers))


def test_urdunorm_counts():
    references, hypotheses = samples.word_pairs(random.Random(0), 300, WORDS[:8], range(1, 9))
    ours, theirs = arabicwer.score(references, hypotheses, "urdu-eval"), urdunorm.score(references, hypotheses)
    fields = ("rate", "substitutions", "deletions", "insertions")
    assert [getattr(ours, field) for field in fields] == [getattr(theirs, field) for field in fields]
    assert arabicwer.cer(references, hypotheses, "urdu-eval") == urdunorm.cer(references, hypotheses)


@pytest.mark.parametrize("name", ["whisper-basic", "whisper-basic-dediac"])
def test_whispers_normaliser(name):
    whisper = pytest.importorskip("transformers.models.whisper.english_normalizer")
    original = whisper.BasicTextNormalizer(remove_diacritics=name.endswith("dediac"))
    assert_same(name, original, texts(random.Random(name), 1500))
