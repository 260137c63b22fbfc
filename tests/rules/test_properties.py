"""What holds for every pair under the spoken-3 policies, on seeded random pairs that are dense in their rules."""

import random
import re
from functools import cache

import numpy as np
import pytest

import arabicwer
from arabicwer import load_policy
from arabicwer.align.path import RULED
from tests.align.route import aligned
from tests.reference import word_alignment
from tests.text.test_spoken import ARABIC_STYLES, arabic, in_any_script, urdu

# Each item lists, between slashes, ways to write one thing and near misses of it.
ARABIC = """عبد الله/عبدالله/عبد · و هو/وهو/هو · ما زال/مازال · في لم/فيلم · قلت لك/قلتلك/قلت · مسؤول/مسئول/سؤال
    مسألة/مسئلة · خمسة وعشرين/25/خمسة و عشرين/52/خمسة · ألف/1000/1,000/١٬٠٠٠ · الثالث/الـ3/3
    ثلاثة ونصف/3/نصف · الأحد عشرة/الأحد 10/11 · الساعة الثالثة/الساعة 3/الساعة الثالثة والنصف
    5 كم/5كم/خمسة كيلومترات · 050 123/050123 · و30/وثلاثون/و 30 · 5 - 10/خمسة عشرة · meeting/ميتينج/اجتماع
    الـ video/الفيديو/ال[video]/video · كتير/كثير/كتر · برضو/برضه · ف/في · هروح/حروح · النبيﷺ/النبي
    كتابٌ/كتاب/كِتَاب · مدرسة/مدرسه · إلى/الي · ﷽/بسم الله الرحمن الرحيم"""
URDU = """ہو گا/ہوگا/ہو · کر دیا/کردیا/کر دیاگیا · مل کی/ملکی · اسکا/اس کا · کے لیے/کیلئے/کیلٸے/کیلۓ/کےلیے
    کیوں کہ/کیونکہ/کیوں · ہے/ھے/ہیں · کوئی/کوٸی/کوئ · بھائی/بهائي/بہائی · کیے/کئے/کۓ · کریں گے/کرینگے
    زکوٰۃ/زکوہ · میرےپاس/میرے پاس · محمدﷺ/محمد · پانچ سو دو/502/500 دو/دو · ساڑھے تین/تین/3
    5روپے/پانچ روپے/5 روپے · 1947ء/1947/انیس سو سینتالیس · 1,500/1500/پندرہ سو · meeting/میٹنگ/اجلاس
    COVIDکے/covid کے/کووڈ کے · خوب\u200cصورت/خوبصورت/خوب صورت · غالبؔ/غالب · جلوہٴ/جلوۂ/جلوہ
    بے وقوف/بیوقوف/بےوقوف"""
TAGS = ["[موسيقى]", "<unk>", "<|ar|>", "#غير_واضح", "{ضحك}"]
OPTIONAL = ["[music]", "[طرق الباب]", "امم"]
POLICIES = {"spoken-ar": ("lenient", ARABIC), "dialect-ar": ("lenient", ARABIC), "spoken-ur": ("urdu-eval", URDU)}
SLOW_PAIRS = 40
EACH = pytest.mark.parametrize("name", POLICIES)


@cache
def pairs(name, extras=(), count=800):
    """References, and hypotheses that write them in other ways, with items lost, added and changed."""
    items = [item.strip().split("/") for item in POLICIES[name][1].replace("\n", "·").split("·")]
    rng = random.Random(name)

    def written(chosen):
        ends = [" "] * 12 + ["، ", ". ", "؟ ", *(f" {extra} " for extra in extras)]
        return "".join(rng.choice(item) + rng.choice(ends) for item in chosen)

    def misheard(said):
        return [each for item in said for each in rng.choice([[item]] * 6 + [[], [rng.choice(items)], [item, item]])]

    spoken = [rng.choices(items, k=rng.randint(0, 7)) for _ in range(count)]
    return list(map(written, spoken)), [written(misheard(said)) for said in spoken]


def errors(references, hypotheses, policy, unit="word"):
    return aligned(references, hypotheses, load_policy(policy), unit).errors()


@EACH
def test_no_pair_has_more_errors_than_under_the_base_policy(name):
    """The pairs hold no mark inside a numeral, and no pause between two words that urdu-eval joins."""
    references, hypotheses = pairs(name, (*TAGS, *OPTIONAL))
    ours, base = (errors(references, hypotheses, policy)[1] for policy in (name, POLICIES[name][0]))
    assert [(references[row], hypotheses[row]) for row in np.flatnonzero(ours > base)] == []
    assert ours.sum() < 0.8 * base.sum()


@pytest.mark.parametrize(
    ("name", "reference", "hypothesis"),
    [
        ("spoken-ar", "3.5", "3 5"),
        ("spoken-ar", "-5", "5"),
        ("spoken-ar", "1/2", "1 2"),
        ("spoken-ar", "3:30", "3 30"),
        ("spoken-ur", "50%", "50"),
        ("spoken-ur", "جب، کہ", "جبکہ"),
    ],
)
def test_unless_the_base_policy_hides_a_real_error(name, reference, hypothesis):
    assert arabicwer.wer(reference, hypothesis, POLICIES[name][0]) == 0 < arabicwer.wer(reference, hypothesis, name)


@EACH
@pytest.mark.parametrize("unit", ["word", "char"])
def test_n_does_not_depend_on_the_hypothesis(name, unit):
    references, hypotheses = pairs(name, tuple(TAGS))
    lengths = errors(references, [""] * len(references), name, unit)[0].tolist()
    for others in (hypotheses, references, hypotheses[::-1]):
        assert errors(references, others, name, unit)[0].tolist() == lengths


@EACH
def test_a_pair_scores_the_same_alone_and_in_any_batch(name):
    references, hypotheses = (side[:120] for side in pairs(name, (*TAGS, *OPTIONAL)))
    policy = load_policy(name).with_(fillers=True)
    together = aligned(references, hypotheses, policy, "word")
    alone = [aligned([said], [heard], policy, "word") for said, heard in zip(references, hypotheses, strict=True)]
    assert together.paths == [each.paths[0] for each in alone]
    assert together.rules() == [rule for each in alone for rule in each.rules()]
    assert errors(references, references, policy)[1].sum() == 0


@pytest.mark.slow
@EACH
def test_alignments_equal_the_plain_references(name):
    references, hypotheses = (side[:SLOW_PAIRS] for side in pairs(name, (*TAGS, *OPTIONAL)))
    alignments = arabicwer.score(references, hypotheses, name).alignments
    for said, heard, chunks in zip(references, hypotheses, alignments, strict=True):
        assert list(map(list, chunks)) == word_alignment(said, heard, name), (said, heard)


@EACH
def test_two_different_values_are_never_equal(name):
    rng = random.Random(name)

    def written(value):
        if rng.random() < 0.4:
            return in_any_script(value, rng)
        return urdu(value) if name == "spoken-ur" else arabic(value, rng.choice([*ARABIC_STYLES]))

    def near(value):
        digits = str(value)
        return rng.choice([value + 1, value * 10, value + 100, value * 1000, int(digits[::-1]), int(digits[1:] or 1)])

    values = [int("".join(rng.choices("00011234569", k=rng.randint(1, 7)))) or 1 for _ in range(600)]
    others = [other if (other := near(value)) not in (0, value) else value + 1 for value in values]
    references, different = (list(map(written, side)) for side in (values, others))
    same = [in_any_script(value, rng) for value in values]
    assert [(references[row], same[row]) for row in np.flatnonzero(errors(references, same, name)[1])] == []
    equal = np.flatnonzero(errors(references, different, name)[1] == 0)
    assert [(references[row], different[row]) for row in equal] == []


@EACH
def test_each_forgiven_span_names_its_rule_and_each_rule_can_be_turned_off(name):
    policy = load_policy(name).with_(fillers=True)
    references, hypotheses = (side[:150] for side in pairs(name, (*TAGS, *OPTIONAL)))
    alignment = aligned(references, hypotheses, policy, "word")
    assert len(alignment.rules()) == sum(map("".join(alignment.paths).count, RULED))
    assert {"spacing", "numbers", "transliteration", "tags", "fillers"} <= set(alignment.rules()) <= set(policy.rules)
    for rule in set(alignment.rules()):
        without = aligned(references, hypotheses, policy.without(rule), "word")
        assert rule not in without.rules()


@pytest.mark.parametrize("name", ["spoken-ar", "spoken-ur", "dialect-ar"])
def test_each_rule_and_part_declares_a_cause_and_a_label_of_its_own_in_both_languages(name):
    policy = arabicwer.load_policy(name)
    declared = policy.equivalences.forgiveness()
    for rule in policy.equivalences.rules:
        labels = [declared[part].label for part in (rule.name, *rule.parts)]
        assert len({label.template for label in labels}) == len(labels), rule.name
        assert all(re.search("[ء-ي]", label.translated("ar")) for label in labels)
        assert declared[rule.name].cause in arabicwer.explain("نعم", "لا", policy).causes
