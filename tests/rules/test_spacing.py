"""Spacing where writers vary. The cases are model-written."""

import pytest

import arabicwer

AR, UR = "spoken-ar", "spoken-ur"


def errors(one, other, policy):
    """The errors of a pair, which must be the same either way round."""
    there, back = arabicwer.score(one, other, policy).errors, arabicwer.score(other, one, policy).errors
    assert there == back
    return there


def cases(policy, *groups):
    return [(policy, text) for group in groups for text in group.split("، ")]


@pytest.mark.parametrize(
    ("policy", "apart"),
    cases(
        AR,
        "و قال، ف ذهب، ب سرعة، ال مدرسة، لل جامعة، و ب ال عربي، و هو، ح يروح",
        "ما زال، وما زال، لا بد، لا سيما، يا رب، ف ما بنروحش، بعد ما، كل ما، إن شاء، حين ئذ",
        "قلت لك، قال لي، احكي لنا، ما بحب ش، أن هم",
        "عبد الله، لعبد الرحمن، أبو ظبي، صلاح الدين، نصر الله، بور سعيد، نيو يورك، الفيس بوك، بي بي سي",
        "خمس مئة، رأس مال، الحمد لله، عم بحكي، س يذهب، النهار ده، ال video، 5 كم، mp 3، face book، i b m",
    )
    + cases(
        UR,
        "ہو گا، کر دیا، وزیر اعظم، میرے پاس، ہیں کہ، ہزار روپے، آ گئی، نواز شریف",
        "آپ کو، اس طرح، مل کر، دیکھ کر، کون سا، صورت حال، فی صد، خوب صورت، سیاست دان، دہشت گردی",
        "ٹی وی، بی بی سی، فٹ بال، ٹیلی فون، covid کے، 5 روپے",
    ),
)
def test_usual_spacing_is_forgiven(policy, apart):
    assert errors(apart, apart.replace(" ", ""), policy) == 0
    assert errors(apart, apart.replace(" ", ""), {AR: "lenient", UR: "urdu-eval"}[policy]) > 0


@pytest.mark.parametrize(
    ("policy", "apart"),
    cases(
        AR,
        "في لم، الجو ده، كل مات، من زل، مد رسة، الا خر، المنا خية، على م، مست شفى",
        "ب يع، و قت، و زير، ال ف، ك تاب، لا عب، ما هر، ما ضي، يا سمين، الجمي لة، أعما لهم، دو لة، سي دي",
        "3 5، ٣ ٥، a part",
    )
    + cases(UR, "مل کی، پی پسی، قی ادت، ت ک، مطلب یہ، ان سان، ہم یشہ، پاک ستان، 3 5"),
)
def test_a_word_broken_where_no_one_breaks_it_is_an_error(policy, apart):
    assert errors(apart, apart.replace(" ", ""), policy) > 0


@pytest.mark.parametrize("mark", ["، ", "؟ ", ". ", " - ", "! ", ": ", "،", " (", "… "])
@pytest.mark.parametrize(
    ("policy", "left", "right", "joined"),
    [
        (AR, "عبد", "الله", "عبدالله"),
        (UR, "ہو", "گا", "ہوگا"),
        (UR, "کیوں", "کہ", "کیونکہ"),
        (UR, "کریں", "گے", "کرینگے"),
    ],
)
def test_nothing_joins_across_punctuation(policy, left, right, joined, mark):
    assert errors(f"«{left} {right}»{mark}", joined, policy) == 0
    assert errors(left + mark + right, joined, policy) > 0
    assert errors(left + mark + right, f"{left} {right}", policy) == 0 or joined == "کیونکہ"


@pytest.mark.parametrize(
    ("policy", "one", "other"),
    [
        (AR, "فبتقولها له", "ف بتقولهاله"),
        (AR, "بـ«العربية»", "بالعربية"),
        (AR, "e-mail", "email"),
        (AR, "النبيﷺ", "النبي صلى الله عليه وسلم"),
        (UR, "کر دیاگیا", "کردیا گیا"),
        (UR, "کتاب\N{ZERO WIDTH NON-JOINER}میلہ", "کتابمیلہ"),
        (UR, "ہوناچاہئے", "ہونا چاہیے"),
        (UR, "نبیﷺ", "نبی صلی اللہ علیہ وسلم"),
        (UR, "بے وقوف", "بیوقوف"),
        (UR, "وہ سوچیں گے", "وہ سوچینگے"),
        (UR, "پڑھ لے گا", "پڑھ لیگا"),
        (UR, "لکھنے والے", "لکھنیوالے"),
        (UR, "COVIDکے", "covid کے"),
    ],
)
def test_other_ways_to_write_a_boundary(policy, one, other):
    assert errors(one, other, policy) == 0


@pytest.mark.parametrize(("apart", "joined"), [("بے مار", "بیمار"), ("لے کن", "لیکن"), ("ماں گا", "مانگا")])
def test_a_final_letter_changes_only_in_listed_constructions(apart, joined):
    assert errors(apart, joined, UR) == 2


def test_joined_reference_words_are_hits_and_characters_are_forgiven_too():
    score = arabicwer.score("جاء عبد الله أمس", "جاء عبدالله اليوم", AR)
    assert (score.reference_units, score.errors) == (4, 1)
    assert arabicwer.cer("جاء عبد الله", "جاء عبدالله", AR) == 0
    assert arabicwer.score("فيلم", "في لم", AR, unit="char").errors == 1
