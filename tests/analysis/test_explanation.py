from collections import Counter

import pytest

import arabicwer
from tests import reference as plain
from tests.samples import awkward_pairs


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
        ("خمسة وعشرون", "26", {"deletion": 1, "substitution": 1}),
        ("عبد الله", "عبدالله", {"spacing": 2}),
        ("وذهب بالقلم كتابها", "ذهب القلم كتاب", {"clitic": 3}),
        ("فتح جوجل", "فتح Google", {"transliteration": 1}),
        ("فتح الباب", "فتح door", {"script_switch": 1}),
        ("وہ گھر گیا", "وہ घर گیا", {"script_switch": 1}),
        ("[موسيقى] أهلا <noise>", "أهلا", {"annotation": 2}),
        ("عبد الله، نعم", "عبدالله نعم", {"spacing": 2}),
        ("Google \ufefb", "google لا", {"case": 1, "encoding": 1}),
        ("ذهب الولد مسرعا", "جاء الولد", {"substitution": 1, "deletion": 1}),
        ("", "شكرا", {"insertion": 1}),
        ("وہ کام کئے ہو گا", "وہ کام کیے ہوگا", {"spelling": 1, "spacing": 2}),
        ("میرا بھائی ہے", "میرا بہائی ہے", {"one_letter": 1}),
    ],
)
def test_causes(reference, hypothesis, causes):
    assert {c: n for c, n in arabicwer.explain(reference, hypothesis, "raw").causes.items() if n} == causes


@pytest.mark.parametrize("seed", range(3))
def test_causes_add_up_to_the_raw_errors(seed):
    texts = awkward_pairs(seed)
    assert arabicwer.explain(*texts, "lenient").raw_errors == arabicwer.score(*texts, "raw").errors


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


@pytest.mark.parametrize("seed", range(2))
def test_the_lists_equal_a_plain_count(seed):
    references, hypotheses = awkward_pairs(seed)
    errors, said, heard = Counter(), Counter(), Counter()
    for texts in zip(references, hypotheses, strict=True):
        ours, theirs = (arabicwer.normalize(text, "lenient").split(" ") for text in texts)
        ours, theirs = list(filter(None, ours)), list(filter(None, theirs))
        said.update(ours)
        heard.update(theirs)
        for kind, i, end_i, j, end_j in plain.align(ours, theirs):
            errors["".join(ours[i:end_i]), "".join(theirs[j:end_j])] += kind != "equal"
    found = arabicwer.explain(references, hypotheses, "lenient", top=10**6)

    def normal(word):
        return word if word in said or word in heard else arabicwer.normalize(word, "lenient")

    assert {(normal(a), normal(b)): times for a, b, times in found.confusions} == +errors
    mistakes = found.substitutions + found.deletions + found.insertions
    assert sorted((normal(a), normal(b), *counts) for a, b, *counts in mistakes) == sorted(
        (a, b, times, said[a] if a else heard[b]) for (a, b), times in (+errors).items()
    )
    assert all(a and not b for a, b, *_ in found.deletions) and all(b and not a for a, b, *_ in found.insertions)
    assert {normal(word.word): word.occurrences for word in found.words} == said
    for word in found.words:
        own = normal(word.word)
        became = [times for (a, _), times in (+errors).most_common() if a == own]
        assert (word.missed, [times for _, times in word.became]) == (sum(became), became[:3])
    assert sum(band.errors for band in found.by_length) == found.score.errors == errors.total()


def test_the_worst_utterances_and_the_rate_by_length():
    references, hypotheses = ["أ ب ج د ه و", "أ", "أ ب", ""], ["أ ب ج", "ب", "أ ب", ""]
    found = arabicwer.explain(references, hypotheses, ids=["long", "short", "right", "silent"])
    assert [u.id for u in found.worst_by_errors] == ["long", "short"] == [u.id for u in found.worst_by_rate][::-1]
    assert found.by_length == [(0, 0, 1, 0, 0, None), (1, 2, 2, 3, 1, 1 / 3), (6, 10, 1, 6, 3, 0.5)]
    assert found.sentence_error_rate == 0.5


def test_what_loops_and_annotation_cost():
    found = arabicwer.explain(["شكرا لكم", "ذهب الولد"], ["شكرا " * 8, "جاء الولد"])
    assert found.looping_points == pytest.approx(100 * (8 / 4 - 1 / 2))
    found = arabicwer.explain("[موسيقى] أهلا بكم جميعا", "أهلا بكم جميعا")
    assert (found.annotation_points, found.looping_points) == (25, 0) and "25.00 points" in str(found)


def test_pier():
    pairs = [
        ("عندي meeting بكرة", "عندي كان meeting بكرة"),  # an insertion belongs to the word after it
        ("عندي meeting بكرة", "عندك meeting الصبح بكرة"),
        ("بكرة عندي big meeting", "بكرة عندي big اجتماع مهم"),  # or else to the last
        ("only English here", "wrong"),
        ("كلام عربي", "wrong"),
    ]
    assert arabicwer.explain(*zip(*pairs, strict=True)).switches == (4, 3, 0.75)
    assert arabicwer.explain("كلام عربي", "wrong").pier is None


def test_uthmani_spelling_under_its_policy():
    found = arabicwer.explain("ذَٰلِكَ ٱلْكِتَٰبُ", "ذَلِكَ الْكِتَابُ", "quran")
    assert found.causes["substitution"] == found.score.errors == found.diacritics.errors == 0
    assert arabicwer.der("ٱلْكِتَٰبُ", "الْكِتَابَ", "quran")[:2] == (6, 1)


@pytest.mark.parametrize("texts", [([], []), ("", ""), ("،", "نعم"), ("نعم", "")])
def test_few_or_no_words(texts):
    found = arabicwer.explain(*texts)
    assert found.to_dict()["raw_errors"] == arabicwer.score(*texts, "raw").errors
    assert all("lenient" in text for text in (str(found), found.to_latex(), found.to_csv(), found.to_html()))


def test_optional_words_and_fragments_are_annotation():
    found = arabicwer.explain("ذهب (يعني) مدر-", "ذهب مدرسة", "sclite", alternatives=True)
    assert {each.cause for each in found.forgiven} == {"annotation"}


@pytest.mark.parametrize(
    ("reference", "hypothesis"),
    [
        ("زاد خمسين في المئة", "زاد 50%"),
        ("طوله ثلاثة فاصلة خمسة", "طوله 3.5"),
        ("الحرارة سالب خمسة", "الحرارة -5"),
        ("من خمسة إلى عشرة", "من 5-10"),
    ],
)
def test_every_kind_of_number_is_a_number_form(reference, hypothesis):
    explanation = arabicwer.explain(reference, hypothesis)
    assert explanation.causes["number_form"] == explanation.raw_errors > 0


@pytest.mark.parametrize(
    ("reference", "hypothesis"), [("كتاب أربع", "أربعة نعم"), ("بلغ 3.5", "بلغ 3 5"), ("[موسيقى] نعم", "موسيقى نعم")]
)
def test_causes_come_from_the_spoken_alignment_even_where_the_counts_are_the_same(reference, hypothesis):
    assert (
        arabicwer.explain(reference, hypothesis).causes == arabicwer.explain(reference, hypothesis, "spoken-ar").causes
    )
