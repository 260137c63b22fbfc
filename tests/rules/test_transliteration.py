"""A Latin word equals its transliteration, and nothing else."""

import json
import random
from functools import partial

import pytest

import arabicwer
from arabicwer.errors import LimitError
from arabicwer.rules.transliteration.rule import Transliteration
from tests.reference.transliteration import transliterations
from tests.rules.edges import disagreements, is_forgiven, samples

LANGUAGES = pytest.mark.parametrize("language", ["ar", "ur"])


def pairs(language, same, split=None):
    return [
        (latin, native)
        for *labels, latin, natives in samples("transliterations")
        if labels == [language, split or labels[1], same]
        for native in natives.split(", ")
    ]


@LANGUAGES
@pytest.mark.parametrize("split", ["dev", "held-out"])
def test_most_transliterations_are_forgiven_and_few_near_misses(language, split):
    right, wrong = (
        is_forgiven(*zip(*pairs(language, same, split), strict=True), f"spoken-{language}") for same in ("yes", "no")
    )
    assert sum(right) >= 0.95 * len(right)
    assert sum(wrong) <= 0.07 * len(wrong)


@LANGUAGES
def test_either_side_may_hold_the_latin(language):
    latin, native = zip(*pairs(language, "yes"), *pairs(language, "no"), strict=True)
    assert is_forgiven(latin, native, f"spoken-{language}") == is_forgiven(native, latin, f"spoken-{language}")


@pytest.mark.parametrize(
    ("language", "reference", "hypothesis", "errors"),
    [
        ("ar", "شفت الـ video", "شفت الفيديو", 0),
        ("ar", "شفت ال[video]", "شفت ال فيديو", 0),
        ("ar", "شفت الvideo", "شفت ال فيديو", 0),
        ("ar", "و بالـ email", "وبالإيميل", 0),
        ("ar", "ل الـ manager", "للمانجر", 0),
        ("ar", "الـ laptop", "الابتوب", 0),
        ("ar", "الـmeetingات", "الميتنجات", 0),
        ("ar", "شفت video", "شفت الفيديو", 1),
        ("ar", "شفت الـ video", "شفت فيديو", 1),
        ("ar", "بالـ video", "والفيديو", 2),
        ("ar", "عندي fear", "عندي فأر", 1),
        ("ar", "سيناrio", "سيناريو", 1),
        ("ar", "coffي", "كوفي", 1),
        ("ar", "What's app", "واتساب", 0),
        ("ar", "WhatsApp", "واتس آب", 0),
        ("ar", "whatsapp", "واتس، آب", 2),
        ("ar", "check. In", "تشيكن", 2),
        ("ar", "قناة الـ BBC", "قناة البي بي سي", 0),
        ("ar", "قناة BBC", "قناة بي سي", 2),
        ("ar", "friends", "فريند", 1),
        ("ar", "a meeting", "ميتنج", 1),
        ("ar", "هو can", "هو كان", 1),
        ("ar", "I can drive", "آي كان درايف", 0),
        ("ar", "can drive", "كان سايق", 2),
        ("ar", "déjà", "ديجا", 0),
        ("ar", "São Paulo", "ساو باولو", 0),
        ("ur", "COVIDکے بعد", "کووڈ کے بعد", 0),
        ("ur", "teacher وں", "ٹیچروں", 0),
        ("ur", "teacher", "ٹیچروں", 1),
        ("ur", "یہ key ہے", "یہ کی ہے", 1),
        ("ur", "PTI کا جلسہ", "پی ٹی آئی کا جلسہ", 0),
    ],
)
def test_clitics_runs_and_common_words(language, reference, hypothesis, errors):
    assert arabicwer.score(reference, hypothesis, policy=f"spoken-{language}").errors == errors


def test_any_policy_can_switch_it_on_and_spoken_off():
    pair = "Wi-Fi What's App Email", "واي فاي واتساب إيميل"
    assert arabicwer.wer(*pair, arabicwer.load_policy("dediac").with_(transliteration=True)) == 0
    assert arabicwer.wer(*pair, arabicwer.load_policy("spoken-ar").with_(transliteration=False)) == 1


@LANGUAGES
def test_the_edges_are_those_of_the_plain_reference(language):
    rng = random.Random(language)
    words = pairs(language, "yes") + pairs(language, "no") * 2
    prefixes = ["", "", "", "ال", "ال ", "و ال", "ل ال ", "بال"] if language == "ar" else [""]
    suffixes = ["", "", "", "", "،", "ات", " ات", "وں", " وں"]

    def sides():
        texts = ["", ""]
        for pair in rng.choices(words, k=rng.randint(1, 3)):
            prefix, suffix = rng.choice(prefixes), rng.choice(suffixes)
            for side, word in enumerate(pair if rng.random() < 0.8 else pair[::-1]):
                text = f"{prefix}{word}{suffix}"
                texts[side] += rng.choice([text, text, text, text.replace(" ", ""), word]) + rng.choice(
                    [" "] * 9 + [""]
                )
        return texts

    references, hypotheses = zip(*(sides() for _ in range(400)), strict=True)
    reference = partial(transliterations, language=language)
    wrong, edges = disagreements(references, hypotheses, f"spoken-{language}", Transliteration, reference)
    assert wrong == []
    assert edges > 300


def test_loops_are_scored_or_quickly_refused():
    assert arabicwer.wer("a" * 5000, "ا" * 5000, "spoken-ar") == 1
    assert arabicwer.score("okay " * 3, "اوكي " * 400, policy="spoken-ar").errors == 397
    with pytest.raises(LimitError, match="repetitive"):
        arabicwer.wer("okay " * 3000, "اوكي " * 3000, "spoken-ar")


def policy_with(folder, readings):
    tables = {"readings": readings, "spellings": [["k", "ك", "ك", "ك"], ["a", "ا", "ا, -", "ا"]], "words": []}
    rule = {"rule": "names", "type": "transliteration", "tables": tables}
    path = folder / "own.json"
    path.write_text(
        json.dumps({"spec": "arabicwer-steps-1", "policy_id": "own", "extends": "lenient", "equivalences": [rule]})
    )
    return path


def test_the_rules_are_data(tmp_path):
    policy = policy_with(tmp_path, [["x", "k", "", ""], ["u", "a", "", ""]])
    assert is_forgiven(["xux", "xux", "kak"], ["كاك", "كك", "كاك"], policy) == [True, True, False]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (["x", "zz", "", ""], "the sound 'zz'"),
        (["x", "k", "(a+)+", ""], "may not hold"),
        (["x", "k", "", "(a"], "not valid"),
        (["x", "k", "{Q}", ""], "not one of"),
    ],
)
def test_a_bad_table_is_refused(tmp_path, row, message):
    with pytest.raises(arabicwer.PolicyError, match=message):
        arabicwer.load_policy(policy_with(tmp_path, [row]))
