"""The arrays that hold a batch's words say what the plain strings say."""

import random

import pytest

from arabicwer.text.alphabet import Alphabet
from arabicwer.text.normalizer import Normalizer
from arabicwer.text.table import Batch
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
