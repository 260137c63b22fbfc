"""The filter never loses a word, and lets few others through."""

import random
import re

from hypothesis import given
from hypothesis import strategies as st

from arabicwer.text.word_filter import WordFilter

LETTERS = "ابل(\u0600\U0001f600"  # ب and ( share their lowest byte
PARTS = st.lists(st.just(...) | st.lists(st.text(LETTERS, max_size=10), max_size=4), min_size=1, max_size=4)


@given(PARTS, st.lists(st.text(LETTERS, max_size=4)), st.randoms())
def test_no_word_is_lost(parts, words, chance):
    pieces = [["", "بلا"] if part is ... else part or [""] for part in parts]
    words += ["".join(map(chance.choice, pieces)) for _ in range(5)]
    pattern = "".join(
        ".*" if part is ... else f"(?:{'|'.join(map(re.escape, part)) if part else '(?!)'})" for part in parts
    )
    expected = {at for at, word in enumerate(words) if re.fullmatch(pattern, word)}
    assert expected <= set(WordFilter(*parts).among(words))


def test_few_others_pass():
    chance = random.Random(0)
    words = ["".join(chance.choices("ابتثجحخدذرزسشصضطظعغفقكلمنهوي", k=chance.randint(4, 9))) for _ in range(5_500)]
    assert len(WordFilter(["", "و", "ال"], words[:500]).among(words[500:])) < 50
