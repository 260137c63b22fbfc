"""The paired sides are checked against each other, and a bad recogniser is still scored."""

import random

import pytest

import arabicwer
from arabicwer.errors import InputError
from tests.readers.files import pairs, read
from tests.readers.test_unforeseen import HYPS, REFS


def two(references, hypotheses):
    return {"ref.txt": "\n".join(references) + "\n", "hyp.txt": "\n".join(hypotheses) + "\n"}


@pytest.mark.parametrize("shift", [1, 2, 3])
@pytest.mark.parametrize(("size", "start"), [(30, 5), (1500, 700), (30_000, 21_000)])
def test_a_shift_is_found_where_it_starts(shift, size, start):
    rng, words = random.Random(size), " ".join(REFS).split()
    references = [" ".join(rng.choices(words, k=8)) for _ in range(size)]
    stop = start + max(9, size // 100)
    shifted = references[:start] + references[start + shift : stop] + [""] * shift + references[stop:]
    with pytest.raises(InputError, match=f"hyp.txt, line {start + 1}: From here on.*verbatim"):
        read(two(references, shifted))
    assert read(two(references, shifted), verbatim=True).hypotheses == shifted


BAD_RECOGNISERS = {
    "silent": [""] * 12,
    "looping": [text.split()[0] + " و" * 60 for text in HYPS],
    "one sentence": ["اشتركوا في القناة"] * 12,
    "translating": ["the ship left at dawn", "my brother likes novels", "the shop closed early"] * 4,
    "another script": ["मौसम ठंडा है", "ट्रेन आ गई", "दरवाज़ा खोलो"] * 4,
    "single letters": [" ".join(random.Random(n).choices("ابتثجحخد", k=9)) for n in range(12)],
}


@pytest.mark.parametrize("name", BAD_RECOGNISERS)
def test_a_bad_recogniser_is_scored(name):
    rows = list(zip(REFS, BAD_RECOGNISERS[name], strict=True))
    assert pairs(two(REFS, BAD_RECOGNISERS[name])) == rows
    table = "reference,prediction,raw_transcription\n" + "".join(f"{r},{h},{r}.\n" for r, h in rows)
    assert pairs({"a.csv": table}) == rows


def test_a_column_that_does_not_fit_is_refused_in_any_order_unless_it_is_named():
    references = "".join(f"u_{n} {text}\n" for n, text in enumerate(REFS))
    table = "id,output,whisper\n" + "".join(f"u_{n},ok,{HYPS[n]}\n" for n in reversed(range(12)))
    files = {"ref": references, "hyp.csv": table}
    with pytest.raises(InputError, match=r"'output' does not resemble the other side, but 'whisper' does.*hyp_column"):
        read(files)
    assert read(files, hyp_column="whisper").hypotheses == HYPS
    assert read(files, hyp_column="output").hypotheses == ["ok"] * 12


@pytest.mark.parametrize("null", ["nan", "None", "<NA>"])
def test_a_word_for_an_empty_cell_is_refused_in_arabic_text(null):
    with pytest.raises(InputError, match=r"hyp.txt, line 12: .*empty cell"):
        read(two(REFS, [*HYPS[:11], null]))
    assert pairs(two(["none", "some"], [null, "some"]))[0] == ("none", null)


@pytest.mark.parametrize(("written", "read_as"), [("utf-8", "mac-roman"), ("cp1256", "cp1251"), ("utf-8", "cp437")])
def test_one_side_that_was_saved_after_a_wrong_decoding(written, read_as):
    with pytest.raises(InputError, match=r"hyp.txt, line [12]: "):
        read(two(REFS, [text.encode(written).decode(read_as, "replace") for text in HYPS]))


def test_numbers_that_count_up_before_months_or_units_may_be_speech():
    for texts in (["1 يناير عطلة", "2 فبراير عمل", "3 مارس سفر"], ["1 ريال فقط", "2 دينار", "3 كيلو سكر"]):
        with pytest.raises(InputError, match="an id or a word"):
            read(two(texts, texts))
    assert read(two(*([f"{n} {text}" for n, text in enumerate(REFS, 1)],) * 2)).references[0] == REFS


def test_brand_names_are_not_buckwalter():
    texts = ["WhatsApp", "TikTok", "PlayStation", "InstaPay", "افتح التطبيق"]
    assert arabicwer.wer(texts, texts) == 0
