"""The arrays that hold a batch's words say what the plain strings say."""

import random

import numpy as np
import pytest

from arabicwer.text import identity
from arabicwer.text import words as words_module
from arabicwer.text.alphabet import Alphabet
from arabicwer.text.engine.normalizer import Normalizer
from arabicwer.text.engine.table import Batch
from tests import samples
from tests.reference.text import WHITE_SPACE, split


def words_of(texts):
    return Normalizer([]).encode(Batch(texts), Alphabet())


@pytest.mark.parametrize("size", [0, 1, 7, 60, 700])
def test_distinct_numbers_each_word_once(size):
    rng = random.Random(size)
    texts = [samples.text(rng) for _ in range(size)] * 2
    numbers, vocabulary = words_of(texts).distinct()
    expected = [word for text in texts for word in split(text, WHITE_SPACE)]
    assert [vocabulary[number] for number in numbers] == expected
    assert sorted(vocabulary) == sorted(set(expected))


def near_misses(rng, letters):
    """Words that differ only in their last letter or their length, around each size at which the method changes."""
    stem = "".join(rng.choices(letters, k=40))
    words = [stem[:size] + rng.choice(letters) for size in range(40) for _ in range(20)]
    return [" ".join(rng.choices(words, k=rng.randint(0, 30))) for _ in range(200)]


def assert_identities_are_exact(texts):
    labels = words_of(texts).identities().strings()
    half = len(texts) // 2
    for row in range(half):
        words, theirs = (texts[row] + " " + texts[half + row]).split(), labels[row] + labels[half + row]
        assert len(set(words)) == len(set(theirs)) == len(set(zip(words, theirs, strict=True)))


ALPHABETS = {
    "bytes": "ابت",
    "two bytes": samples.span(0x4E00, 0x5400),
    "both": [*"اب" * 900, *samples.span(0x4E00, 0x5400)],
}


@pytest.mark.parametrize("letters", ALPHABETS.values(), ids=ALPHABETS)
def test_long_and_uncommon_words_are_told_apart(letters):
    assert_identities_are_exact(near_misses(random.Random(0), letters))


@pytest.mark.parametrize("letters", ALPHABETS.values(), ids=ALPHABETS)
def test_no_hash_decides(letters, monkeypatch):
    monkeypatch.setattr(identity, "HASH_MULTIPLIERS", np.zeros(4, np.uint64))
    assert_identities_are_exact(near_misses(random.Random(1), letters))


def test_more_identities_than_code_points(monkeypatch):
    monkeypatch.setattr(words_module, "MAX_LABELS", 60)
    texts = near_misses(random.Random(2), "ابت")
    assert_identities_are_exact(texts)
    assert words_of(texts).identities().values.max() < 0xE000 + 60


def test_more_characters_than_two_bytes_can_number():
    characters = samples.span(0x20000, 0x32000)
    texts = [" ".join(characters[at::50]) for at in range(50)] * 2
    assert words_of(texts).texts() == texts
    assert_identities_are_exact(texts)


@pytest.mark.parametrize("size", [1, 7, 700])
def test_choosing_and_adding_texts(size):
    rng = random.Random(size)
    texts = [samples.text(rng) for _ in range(size)]
    chosen = np.array([rng.random() < 0.5 for _ in texts])
    words, plain = words_of(texts), np.array([" ".join(split(text, WHITE_SPACE)) for text in texts], object)
    both = words.only(chosen) + words.only(~chosen)
    assert both.texts() == [*plain[chosen], *plain[~chosen]]
    assert both.counts.tolist() == [len(split(text, WHITE_SPACE)) for text in both.texts()]
