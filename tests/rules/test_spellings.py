"""Spellings that spoken-2 forgives, and their near misses. The cases are model-written."""

import pytest

import arabicwer

AR, UR = "spoken-ar", "spoken-ur"


def pairs(policy, *groups):
    return [(policy, *pair.split("/")) for group in groups for pair in group.split("، ")]


@pytest.mark.parametrize(
    ("policy", "one", "other"),
    pairs(
        AR, "مسؤول/مسئول، للشؤون/للشئون، رءوف/رؤوف، والمسألة/والمسئلة، شيء/شئ، مبادئ/مبادىء", "﷽/بسم الله الرحمن الرحيم"
    )
    + pairs(
        UR,
        "ہے/ھے، رہا/رھا، گئے/گۓ، کوئی/کوٸی، جلوۂ/جلوہٴ، کوئی/کوئ، انہوں/انھوں، بھائی/بهائي، بہائی/بهائی",
        "کیے/کئے، کیے/کۓ، دیے/دیئے، چاہیے/چاہٸے، کے لیے/کیلٸے، کر دیے/کردئے، کریں گے/کرینگے، غالب/غالبؔ، 2020/2020ء",
    ),
)
def test_one_word_in_two_spellings(policy, one, other):
    assert arabicwer.wer([one, other], [other, one], policy) == arabicwer.cer(one, other, policy) == 0


@pytest.mark.parametrize(
    ("policy", "one", "other"),
    pairs(AR, "بناؤه/بناءه، أبناؤنا/أبنائنا، البئر/البؤر، سئل/سأل، سماء/سما")
    + pairs(UR, "بھائی/بہائی، پھر/پہر، ہاں/ہان، آئے/آئیے، روئے/رویے، گئی/گی، جلوۂ/جلوہ، پتہ/پتا، علماء/علما"),
)
def test_two_words(policy, one, other):
    assert arabicwer.wer([one, other], [other, one], policy) == 1


def test_an_arabic_heh_is_aspiration_only_in_the_word_that_has_it():
    assert arabicwer.score("پہر وه", "پھر وہ", UR).errors == 1


@pytest.mark.parametrize(("setting", "one", "other"), [("izafat", "جلوۂ", "جلوہ"), ("final_vowels", "پتہ", "پتا")])
def test_urdus_optional_rules(setting, one, other):
    assert arabicwer.wer(one, other, arabicwer.load_policy(UR).with_(**{setting: True})) == 0
