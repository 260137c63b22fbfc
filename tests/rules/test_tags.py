"""Annotation, special tokens and fillers. The cases are model-written."""

import pytest

import arabicwer

TAGS = [
    *["[موسيقى]", "[ موسيقي ]", "{موسيقى}", "(ضحك)", "[ضَحِك]", "[صوت سيارة]", "[كلام غير مفهوم]", "♪♪", "[ہنسی]"],
    *[
        "<UNK>",
        "<noise>",
        "</s>",
        "<غير واضح>",
        "[BLANK_AUDIO]",
        "[Laughter]",
        "(applause)",
        "*ضحك*",
        "++noise++",
        "[inaudible 00:12]",
    ],
    *["#غير_واضح", "غيرواضح", "%تردد", "%HESITATION", "<|startoftranscript|><|ar|><|transcribe|>", "<|12.40|>"],
]
SENTENCES = {
    "spoken-ar": ("قال عبد الله خمسة وعشرين", "قال عبدالله 25 مرة"),
    "spoken-ur": ("کام کر دیا دو سو", "کام کردیا 200 بار"),
}


def counts(references, hypotheses, policy="spoken-ar", unit="word"):
    score = arabicwer.score(references, hypotheses, policy, unit=unit)
    return score.reference_units, score.errors


@pytest.mark.parametrize("policy", SENTENCES)
@pytest.mark.parametrize("tag", TAGS)
def test_a_tag_changes_nothing_wherever_it_stands(policy, tag):
    said, heard = SENTENCES[policy]

    def with_tag(text):
        words = text.split()
        return [" ".join([*words[:at], tag, *words[at:]]) for at in range(len(words) + 1)]

    pairs = [(one, other) for one in [said, *with_tag(said)] for other in [heard, *with_tag(heard)]]
    for unit in ("word", "char"):
        alone = counts(said, heard, policy, unit)
        assert counts(*map(list, zip(*pairs, strict=True)), policy, unit) == tuple(len(pairs) * n for n in alone)
    assert counts(said, heard, policy) == (5, 1)


def test_a_tag_may_touch_its_neighbours():
    assert arabicwer.normalize("<|ar|>أهلا[ضحك]بكم<|endoftext|>", "spoken-ar") == "اهلا بكم"


@pytest.mark.parametrize(
    "speech",
    [
        "[background]",
        "ال[music]",
        "[machine learning]",
        "{الحمد لله}",
        "(في البيت)",
        "[قال لي إنه قادم غدا]",
        "<<نعم>>",
        "[12]",
    ],
)
def test_brackets_alone_make_no_tag(speech):
    length, errors = counts(f"هذا {speech}", "هذا")
    assert errors == length - 1 > 0


@pytest.mark.parametrize(
    ("span", "said"),
    [("[music]", "music"), ("[طرق الباب]", "طرق الباب"), ("%همس", "همس"), ("(صوت سيارة)", "صوت سيارة")],
)
def test_a_doubtful_span_may_be_speech_or_not(span, said):
    assert counts(f"هذا {span} جميل", "هذا جميل") == counts("هذا جميل", f"هذا {span} جميل") == (2, 0)
    assert counts(f"هذا {span} جميل", f"هذا {said} جميل") == (2 + len(said.split()), 0)
    assert counts(f"هذا {span} جميل {said}", "هذا جميل")[1] == len(said.split())


def test_an_unlisted_hashtag_is_speech():
    assert counts("هذا #الأردن جميل", "هذا جميل") == (3, 1)
    assert counts("هذا #صباح_الخير #ضحك", "هذا صباح الخير") == (3, 0)
    assert arabicwer.wer("هذا #الأردن جميل", "هذا جميل", "spoken-2/spoken-ar") == 0


def test_a_tag_written_without_its_brackets_is_free_only_in_the_tags_place():
    assert counts("[موسيقى] أهلا بكم هنا", "موسيقى أهلا بكم هنا") == (3, 0)
    assert counts("[موسيقى] أهلا بكم هنا", "أهلا بكم موسيقى هنا") == (3, 1)
    assert counts("أهلا بكم", "موسيقى أهلا بكم") == (2, 1)


def test_tags_still_go_after_steps_that_a_user_puts_first():
    first = [{"rule": "mine", "type": "replace", "pairs": {"++": "[", "--": "]"}}]
    document = {"spec": "arabicwer-steps-1", "policy_id": "lab/mine", "extends": "spoken-2/spoken-ar"}
    policy = arabicwer.load_policy(document | {"steps_before": first})
    assert arabicwer.normalize(["نعم ++صوت سيارة-- غيرواضح غدا"] * 30, policy) == ["نعم غدا"] * 30


def test_a_percent_sign_makes_no_tag_of_the_next_word():
    assert counts("نسبة 50 %من الناس", "نسبة 50% الناس")[1] > 0


def test_a_tag_in_place_of_a_word_is_a_deletion():
    assert arabicwer.score("ذهب الولد", "ذهب <unk>", "spoken-ar").deletions == 1


def test_fillers_count_until_they_are_made_optional():
    optional = arabicwer.load_policy("spoken-ar").with_(fillers=True)
    assert counts("آه ذهبت", "ذهبت اممم") == (2, 2)
    assert counts("آه ذهبت", "ذهبت اممم", optional) == (1, 0)
    assert counts("آه ذهبت", "آه جئت", optional) == (2, 1)
