"""Spellings that spoken-3 forgives, and their near misses. The cases are model-written."""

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
    pairs(AR, "بناؤه/بناءه، أبناؤنا/أبنائنا، البئر/البؤر، سئل/سأل، سماء/سما، السورية/السوريا، روسيا/روسية، إذا/إذن")
    + pairs(UR, "بھائی/بہائی، پھر/پہر، ہاں/ہان، آئے/آئیے، روئے/رویے، گئی/گی، جلوۂ/جلوہ، اسپرد/سپرد، اسکون/سکون"),
)
def test_two_words(policy, one, other):
    assert arabicwer.wer([one, other], [other, one], policy) == 1


def test_an_arabic_heh_is_aspiration_only_in_the_word_that_has_it():
    assert arabicwer.score("پہر وه", "پھر وہ", UR).errors == 1


@pytest.mark.parametrize(
    ("policy", "one", "other"),
    pairs(AR, "سوريا/سورية، وإنجلترا/وإنكلترا، بالكونغرس/بالكونجرس، ألا/أن لا، إذن/إذا\u064b، U.S.A./USA، O.K./okay")
    + pairs(UR, "بالکل/بلکل، اسکول/سکول، میسیج/میسج، پتہ/پتا، علماء/علما، U. K./UK، colour/color"),
)
def test_usual_spellings_that_the_second_version_charged(policy, one, other):
    assert arabicwer.wer([one, other], [other, one], policy) == 0 < arabicwer.wer(one, other, f"spoken-2/{policy}")


def test_except_is_no_contraction():
    assert arabicwer.score("أن لا", "إلا", AR).errors == 2


@pytest.mark.parametrize(
    ("policy", "one", "other"),
    [(f"{UR}[izafat=True]", "جلوۂ", "جلوہ"), (f"spoken-2/{UR}[final_vowels=True]", "پتہ", "پتا")],
)
def test_urdus_optional_rules(policy, one, other):
    assert arabicwer.wer(one, other, policy) == 0
