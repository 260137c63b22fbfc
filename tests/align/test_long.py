"""Long recordings as graphs, in a process whose memory is measured."""

import sys

import pytest

from tests.scoring.test_limits import megabytes

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")

RECORDING = """
rng = random.Random(0)
vocabulary = ["".join(rng.choices("ابتجدرسعلمنہوی", k=rng.randint(2, 6))) for _ in range(5000)]
words = rng.choices(vocabulary, [1 / rank for rank in range(1, 5001)], k=SIZE)
heard = ["غلط" if at % 5 == 0 else word for at, word in enumerate(words)]
"""


@pytest.mark.slow
def test_eighty_thousand_words_with_joins():
    code = """
hypothesis = "".join(word + " " * (at % 50 != 1) for at, word in enumerate(heard))
score = arabicwer.score(" ".join(words), hypothesis, "raw[spacing=any]")
assert (score.reference_units, score.errors) == (80_000, 16_000), score
"""
    assert megabytes(f"SIZE = 80_000{RECORDING}{code}") < 500


def test_an_hour_with_alternatives():
    code = """
reference = " ".join(f"{{ x y / {word} / @ }}" if at % 5 == 2 else word for at, word in enumerate(words))
score = arabicwer.score(reference, " ".join(heard), "sclite", alternatives=True)
assert score.errors == 1_800, score
"""
    assert megabytes(f"SIZE = 9_000{RECORDING}{code}") < 200
