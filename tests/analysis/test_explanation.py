import random

import pytest

import arabicwer
from arabicwer import conformance
from arabicwer.analysis.corpus import Corpus
from arabicwer.analysis.segments import align_written
from tests import samples
from tests.reference.text import WHITE_SPACE, split


@pytest.mark.parametrize(
    ("reference", "hypothesis", "causes"),
    [
        ("نعم، وصل", "نعم وصل", {"punctuation": 1}),
        ("نعم ، وصل", "نعم وصل", {"punctuation": 1}),
        ("نعم،وصل", "نعم وصل", {"punctuation": 2}),
        ("كَتَبَ ، الولدُ", "كتب الولد", {"diacritics": 2, "punctuation": 1}),
        ("أحمد مسؤول", "احمد مسئول", {"hamza": 2}),
        ("مدرسة على", "مدرسه علي", {"taa_marbuta": 1, "alef_maqsura": 1}),
        ("٣ كتب", "3 كتب", {"digits": 1}),
        ("خمسة وعشرون", "25", {"number_form": 2}),
        ("خمسة وعشرون", "26", {"number_form": 1, "substitution": 1}),
        ("عبد الله", "عبدالله", {"spacing": 2}),
        ("وذهب بالقلم كتابها", "ذهب القلم كتاب", {"clitic": 3}),
        ("فتح جوجل", "فتح Google", {"script_switch": 1}),
        ("Google \ufefb", "google لا", {"case": 1, "encoding": 1}),
        ("ذهب الولد مسرعا", "جاء الولد", {"substitution": 1, "deletion": 1}),
        ("", "شكرا", {"insertion": 1}),
        ("وہ کام کئے ہو گا", "وہ کام کیے ہوگا", {"spelling": 1, "spacing": 2}),
        ("میرا بھائی ہے", "میرا بہائی ہے", {"substitution": 1}),
    ],
)
def test_causes(reference, hypothesis, causes):
    assert {c: n for c, n in arabicwer.explain(reference, hypothesis, "raw").causes.items() if n} == causes


def awkward_pairs(seed):
    rng = random.Random(seed)
    vocabulary = [samples.text(rng, 5) for _ in range(30)] + [
        "و",
        "خمسة",
        "وعشرين",
        "25",
        "مئة",
        "ألف",
        "في",
        "المئة",
        "3.5",
        "،",
        "عبد",
        "الله",
        "عبدالله",
    ]
    fixtures = conformance.cases(["raw"])
    references, hypotheses = samples.word_pairs(rng, 400, vocabulary, range(8))
    return references + [c.reference for c in fixtures], hypotheses + [c.hypothesis for c in fixtures]


@pytest.mark.parametrize("seed", range(3))
def test_causes_add_up_to_the_raw_errors(seed):
    texts = awkward_pairs(seed)
    assert arabicwer.explain(*texts, "lenient").raw_errors == arabicwer.score(*texts, "raw").errors


@pytest.mark.parametrize(
    "policy", ["lenient", "whisper-basic", "oual-2026-07", "spoken-ar", "urdu-eval", "wer-we-stand"]
)
def test_segments_hold_every_written_word_and_every_step(policy):
    texts = awkward_pairs(policy)
    for pair, reference, hypothesis in zip(
        align_written(Corpus(*texts), arabicwer.load_policy(policy)), *texts, strict=True
    ):
        assert "".join(segment.steps for segment in pair.segments) == pair.path
        for side, text in (("reference", reference), ("hypothesis", hypothesis)):
            assert split(" ".join(getattr(s, side) for s in pair.segments), WHITE_SPACE) == split(text, WHITE_SPACE)


def test_confusions_forgiven_words_and_scripts():
    explanation = arabicwer.explain(["جلس على الكرسي، the chair"] * 2, ["جلس علي الكرسي a chair", "قام علي الكرسي a"])
    assert explanation.confusions[0] == ("the", "a", 2)
    assert explanation.forgiven == [("على", "علي", "alef_maqsura", 2)]
    assert explanation.scripts == [("arabic", 6, 1, 1 / 6), ("latin", 4, 3, 0.75)]
    assert explanation.diacritics is None


def test_loops_and_silence():
    pairs = {
        "word": ("شكرا لكم", "شكرا " * 9),
        "phrase": ("أهلا", "أهلا " + "اشتركوا في القناة " * 5),
        "syllable": ("ضحك", "ها" * 30),
        "said so": ("لا لا لا لا لا", "لا لا لا لا لا لا"),
        "scattered": ("في في في في", "في أ في ب في ج في"),
        "silence": ("...", "موسيقى"),
    }
    explanation = arabicwer.explain(*zip(*pairs.values(), strict=True), ids=pairs.keys().__iter__())
    assert (explanation.looping, explanation.over_silence) == (["word", "phrase", "syllable"], ["silence"])


def test_the_diacritic_error_rate_survives_recognition_errors():
    assert arabicwer.der("كَتَبَ الوَلَدُ", "كُتَبَ الوَلَدَ")[:4] == (8, 2, 6, 1)
    assert arabicwer.der("ثُمَّ كَتَبَ الوَلَدُ", "كُتَبَ البَلَدَ OK")[:4] == (7, 2, 5, 1)
    assert arabicwer.der("مَد\u0651\u064e", "مَد\u064e\u0651").der == 0
    assert arabicwer.der(["", "\u064e", "ب"] * 2, ["بَ", "", "\u064e"] * 2).der is None
    assert arabicwer.explain("كَتَبَ", "كَتَبُ").diacritics.der == pytest.approx(1 / 3)
