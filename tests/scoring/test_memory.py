"""A batch's arrays are freed as soon as it is counted. In a reference cycle they would wait for the collector."""

import gc

import pytest

import arabicwer
from arabicwer.text.words import Words

WORK = {
    "wer": arabicwer.wer,
    "sweep": arabicwer.sweep,
    "explain": arabicwer.explain,
    "spoken-ar": lambda *texts: arabicwer.cer(*texts, "spoken-ar"),
    "alternatives": lambda said, heard: arabicwer.cer(
        [f"{{ و / @ }} {text}" for text in said], heard, alternatives=True
    ),
}


def batches_alive():
    return sum(type(each) is Words for each in gc.get_objects())


@pytest.mark.parametrize("work", WORK.values(), ids=WORK)
def test_no_batch_outlives_its_call(work):
    gc.collect()
    gc.disable()
    try:
        before = batches_alive()
        work(["ذهب عبد الله مسرعًا"] * 50, ["جاء عبدالله"] * 50)
        assert batches_alive() == before
    finally:
        gc.enable()
