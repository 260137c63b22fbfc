"""The spoken-1 policies: against number spellers of their own, the reference, and tables of model-written cases."""

import decimal
import json
import random
from itertools import product

import pytest

import arabicwer
from arabicwer.numbers.vocabulary import ROLES, VALUED_ROLES
from tests import reference, samples
from tests.reference.spoken import rows

AR, UR = "spoken-1/spoken-ar", "spoken-1/spoken-ur"

# Units; 10 to 19; tens; hundreds; and for each scale its singular, dual, plural and the form after 11 to 99.
ARABIC_STYLES = {
    "masculine nominative": (
        "واحد\u064c اثنان ثلاثة\u064c أربعة\u064c خمسة\u064c ستة\u064c سبعة\u064c ثمانية\u064c تسعة\u064c",
        "عشرة\u064c أحد_عشر اثنا_عشر ثلاثة_عشر أربعة_عشر خمسة_عشر ستة_عشر سبعة_عشر ثمانية_عشر تسعة_عشر",
        "عشرون ثلاثون أربعون خمسون ستون سبعون ثمانون تسعون",
        "مائة مائتان ثلاثمائة أربعمائة خمسمائة ستمائة سبعمائة ثمانمائة تسعمائة",
        "ألف ألفان آلاف ألف\u064bا مليون مليونان ملايين مليون\u064bا مليار ملياران مليارات مليار\u064bا",
    ),
    "feminine accusative": (
        "واحدة\u064b اثنتين ثلاث\u064bا أربع\u064bا خمس\u064bا ست\u064bا سبع\u064bا ثماني\u064bا تسع\u064bا",
        "عشر\u064bا إحدى_عشرة اثنتي_عشرة ثلاث_عشرة أربع_عشرة خمس_عشرة ست_عشرة سبع_عشرة ثماني_عشرة تسع_عشرة",
        "عشرين ثلاثين أربعين خمسين ستين سبعين ثمانين تسعين",
        "مئة\u064b مئتين ثلاث_مئة أربع_مئة خمس_مئة ست_مئة سبع_مئة ثماني_مئة تسع_مئة",
        "ألف ألفين آلاف ألف مليون مليونين ملايين مليون بليون بليونين بلايين بليون",
    ),
    "Egyptian": (
        "واحد اتنين تلاتة اربعة خمسة ستة سبعة تمانية تسعة",
        "عشرة حداشر اتناشر تلتاشر اربعتاشر خمستاشر ستاشر سبعتاشر تمنتاشر تسعتاشر",
        "عشرين تلاتين اربعين خمسين ستين سبعين تمانين تسعين",
        "مية ميتين تلتمية ربعمية خمسمية ستمية سبعمية تمنمية تسعمية",
        "الف الفين تلاف الف مليون اتنين_مليون مليون مليون مليار اتنين_مليار مليار مليار",
    ),
    "Levantine": (
        "واحد تنين تلاته اربعه خمسه سته سبعه تمانيه تسعه",
        "عشره حدعش طنعش تلطعش اربعطعش خمسطعش سطعش سبعطعش تمنطعش تسعطعش",
        "عشرين تلاتين اربعين خمسين ستين سبعين تمانين تسعين",
        "ميه ميتين تلات_ميه اربع_ميه خمس_ميه ست_ميه سبع_ميه تمن_ميه تسع_ميه",
        "الف الفين الاف الف مليون مليونين ملايين مليون مليار مليارين مليارات مليار",
    ),
    "Gulf": (
        "واحد ثنين ثلاثة أربعة خمسة ستة سبعة ثمانية تسعة",
        "عشرة احدعش اثنعش ثلطعش اربعطعش خمسطعش ستطعش سبعطعش ثمنطعش تسعطعش",
        "عشرين ثلاثين أربعين خمسين ستين سبعين ثمانين تسعين",
        "مية ميتين ثلاثمية أربعمية خمسمية ستمية سبعمية ثمانمية تسعمية",
        "ألف ألفين آلاف ألف مليون مليونين ملايين مليون مليار مليارين مليارات مليار",
    ),
}
URDU_NUMBERS = """
    صفر ایک دو تین چار پانچ چھ سات آٹھ نو دس گیارہ بارہ تیرہ چودہ پندرہ سولہ سترہ اٹھارہ انیس
    بیس اکیس بائیس تیئیس چوبیس پچیس چھبیس ستائیس اٹھائیس انتیس
    تیس اکتیس بتیس تینتیس چونتیس پینتیس چھتیس سینتیس اڑتیس انتالیس
    چالیس اکتالیس بیالیس تینتالیس چوالیس پینتالیس چھیالیس سینتالیس اڑتالیس انچاس
    پچاس اکیاون باون تریپن چو\u0651ن پچپن چھپن ستاون اٹھاون انسٹھ
    ساٹھ اکسٹھ باسٹھ تریسٹھ چونسٹھ پینسٹھ چھیاسٹھ سڑسٹھ اڑسٹھ انہتر
    ستر اکہتر بہتر تہتر چوہتر پچہتر چھہتر ستتر اٹھہتر اناسی
    اس\u0651ی اکیاسی بیاسی تراسی چوراسی پچاسی چھیاسی ستاسی اٹھاسی نواسی
    نوے اکانوے بانوے ترانوے چورانوے پچانوے چھیانوے ستانوے اٹھانوے ننانوے
""".split()  # noqa: SIM905
URDU_SCALES = {10**11: "کھرب", 10**9: "ارب", 10**7: "کروڑ", 10**5: "لاکھ", 1000: "ہزار", 100: "سو"}


def arabic_parts(value, style):
    """The parts of a number, between which و goes."""
    units, teens, tens, hundreds, scales = (line.split() for line in ARABIC_STYLES[style])
    for power in (3, 2, 1):
        count, rest = divmod(value, 1000**power)
        if count:
            one, two, few, many = scales[4 * power - 4 : 4 * power]
            *head, last = arabic_parts(count, style)
            counted = {1: one, 2: two}.get(count) or f"{last} {few if count <= 10 else many}"
            return [*head, counted, *arabic_parts(rest, style)]
    if value >= 100:
        return [hundreds[value // 100 - 1], *arabic_parts(value % 100, style)]
    if value >= 20:
        return [*arabic_parts(value % 10, style), tens[value // 10 - 2]]
    return [[*units, *teens][value - 1]] if value else []


def arabic(value, style, link=" و"):
    return link.join(arabic_parts(value, style)).replace("_", " ")


def urdu(value):
    for scale, word in URDU_SCALES.items():
        if value >= scale:
            count, rest = divmod(value, scale)
            return f"{urdu(count)} {word} {urdu(rest) if rest else ''}".strip()
    return URDU_NUMBERS[value]


def values(seed):
    """All that are small, and larger ones with many zeros, in order."""
    rng = random.Random(seed)
    large = (int("".join(rng.choices("000001123456789", k=rng.randint(3, 12)))) for _ in range(500))
    return sorted({*range(1, 220), *large} - {0})


def in_any_script(value, rng):
    zero, separator = rng.choice("0٠۰०０"), rng.choice(["", ",", "٬", "،", "\N{NARROW NO-BREAK SPACE}"])
    return "".join(separator if char == "," else chr(ord(zero) + int(char)) for char in f"{value:,}")


def errors(refs, hyps, policy):
    return arabicwer.score(refs, hyps, policy).errors


@pytest.mark.parametrize("link", [" و", " و "])
@pytest.mark.parametrize("style", ARABIC_STYLES)
def test_arabic_words_have_their_value(style, link):
    rng, chosen = random.Random(style), values(style)
    prefixes = rng.choices(["", "", "ب", "ل", "و", "وب", "ب "], k=len(chosen))
    said = [prefix + arabic(value, style, link) for prefix, value in zip(prefixes, chosen, strict=True)]
    written = [prefix + in_any_script(value, rng) for prefix, value in zip(prefixes, chosen, strict=True)]
    expected = [f"{prefix.strip()}{value}" for prefix, value in zip(prefixes, chosen, strict=True)]
    assert arabicwer.normalize(said, AR) == arabicwer.normalize(written, AR) == expected


def test_urdu_words_have_their_value():
    rng, chosen = random.Random(0), [0, *values(0)]
    said = arabicwer.normalize(list(map(urdu, chosen)), UR)
    assert said == arabicwer.normalize([in_any_script(value, rng) for value in chosen], UR)
    assert len(set(said)) == len(chosen)


def test_urdu_years_in_hundreds():
    years = range(1100, 2000, 7)
    said = [f"{urdu(year // 100)} سو {urdu(year % 100) if year % 100 else ''}" for year in years]
    assert errors(said, [f"{year}ء" for year in years], UR) == 0


@pytest.mark.parametrize("policy", [AR, UR])
def test_no_spacing_makes_different_numbers_match(policy):
    single = [*map(str, range(101)), "1000", "100000", "1.5", "2.5", "-1", "01", "1%"]
    texts = [*single, *map(" ".join, product(single, repeat=2))]
    normalized = arabicwer.normalize(texts, policy)
    assert arabicwer.normalize(normalized, policy) == normalized
    closed = {text if text.isascii() else text.replace(" ", "") for text in normalized}
    assert len(closed) == len(texts)


@pytest.mark.parametrize("style", ARABIC_STYLES)
def test_digits_said_one_by_one_stay_apart(style):
    rng = random.Random(style)
    runs = [rng.choices(range(10), k=rng.randint(2, 8)) for _ in range(100)]
    digits = [" ".join(map(str, run)) for run in runs]
    assert arabicwer.normalize([" ".join(arabic(d, style) or "صفر" for d in run) for run in runs], AR) == digits
    assert errors([" ".join(map(urdu, run)) for run in runs], digits, UR) == 0


def table(text):
    return [tuple(line.strip().split(" | ")) for line in text.strip().splitlines()]


ARABIC_READINGS = table("""
    1,500.25 ١٢٬٣٤٥ 12,34,567 1.000.000 | 1500.25 12345 1234567 1000000
    12,13 1.2.2020 0,500 1.5،2.5 | 12 13 1 2 2020 0 500 1.5 2.5
    3.50 .5 (-5) +5 −2 007 | 3.5 0.5 -5 5 -2 007
    3-5 10%-20% كوفيد-19 | 3 5 10 % 20 % كوفيد 19
    %50 5%6 -%3 3.5kg | 50 % 5 % 6 -3 % 3.5 kg
    ثلاثة فاصلة صفر خمسة وعشرين | 3.025
    ثلاثة فاصلة واحد أربعة | 3.14
    اثنان فاصلة خمسة مليون | 2500000
    3.5 نقطة | 3.5 نقطه
    وسالب خمسة وفي المئة | و -5 و %
    مية خمسة وعشرين | 125
    ألف وخمسمئة مليون | 1500000000
    3 ملايين و500 ألف | 3500000
    الخمسة والعشرين | ال25
    و ال 5 | وال5
    ثلاثةآلاف | 3000
    ألف\u064bا وأربعمئة | 1400
    عشرون وخمسة 2000 و5 | 20 و5 2000 و5
    مئة ألف وألف | 100000 و1000
    ميتين وتلتمية | 200 و300
    عشرين مية | 20 100
    صفر ألف | 0 1000
    ربع مليون | ربع 1000000
    آلاف ومئة | الاف و100
    أحد ملايين الناس | احد ملايين الناس
    لست كتمان كمية الميت | لست كتمان كميه الميت
    ال في | ال في
    لست وعشرين ألف وميت | ل26100
""")


@pytest.mark.parametrize(("text", "expected"), ARABIC_READINGS)
def test_arabic_readings(text, expected):
    assert arabicwer.normalize(text, AR) == reference.normalize(text, AR) == expected


ARABIC_EQUAL = table("""
    مسؤول رؤوس شيء مسألة مبادئ | مسئول رءوس شئ مسئلة مبادىء
    لا شيء | لاشئ
    و أحد الحاضرين | وأحد الحاضرين
    ل ست أدري | لست أدري
    خمسة وعشرين | خمسة\u200bوعشرين
    ف المية | بالمائة
""")
URDU_EQUAL = table("""
    محمد\ufdfa | محمد صلی اللہ علیہ وسلم
    بهائی كهانا پهر | بھائی کھانا پھر
    سه پهر | سہ پہر
    خوب\u200cصورت | خوب صورت
    کت\ufe70اب ا\u0640\u0653ج ا\u200d\u0653پ | کتاب آج آپ
    ہو گا کر دیا وزیر اعظم فی صد | ہوگا کردیا وزیراعظم فیصد
    میرےپاس اسکےلیے کیوںکہ | میرے پاس اس کے لئے کیونکہ
    کئے دیئے دئیے دئے لیئے دیکھئے کیلیئے | کیے دیے دیے دیے لیے دیکھیے کے لیے
    گۓ آۓ ھے ھوں میںھی رھا | گئے آئے ہے ہوں میں ہی رہا
    انھوں انھیں تمھیں | انہوں انہیں تمہیں
    جلوہ\u0674 | جلوۂ
    غالب\u0614 علی\u0613 ل\u0656ب | غالب علی لب
    \u061c\u0601﴾کمرە﴿\u2060！। | کمرہ
    \ufdfd | بسم اللہ الرحمن الرحیم
    COVIDکے 5روپے | covid کے پانچ روپے
    2020ء 21ویں | دو ہزار بیس اکیسویں
    1،500 اور -5 اور 50% | پندرہ سو اور منفی پانچ اور پچاس فیصد
    اکھتر | اکہتر
    3.14 | تین اعشاریہ ایک چار
    ڈھائی سو | 250
    دوسو | دو سو
    دو سو تین سو | 200 300
    سو گیا ایک نو جوان | سوگیا ایک نوجوان
    کوی'\u0654ی | کوئی
""")
ARABIC_DIFFERENT = table("""
    3.5 | 3 5
    -5 | 5
    50% | 50
    05 | 5
    بخمسة | لخمسة
    سأل | سئل
    واحد اثنان | 12
""")
URDU_DIFFERENT = table("""
    بهائی | بہائی
    پھل | پہل
    کھا | کہا
    ننھے | ننہے
    ماں | مان
    ہیں | ہی
    ٹال | تال
    ڈال | دال
    پڑ | پر
    زکو\u0670ۃ | زکوہ
    جائے | جائیے
    روئے | رویے
    کئ | کی
    جلوۂ | جلوہ
    پتہ | پتا
    12,13 | 1213
    mp3 | mp تین
    چھ تیس | چھتیس
""")


@pytest.mark.parametrize(
    ("policy", "ref", "hyp"), [(AR, *pair) for pair in ARABIC_EQUAL] + [(UR, *pair) for pair in URDU_EQUAL]
)
def test_equal(policy, ref, hyp):
    assert arabicwer.wer(ref, hyp, policy) == arabicwer.cer(ref, hyp, policy) == 0


@pytest.mark.parametrize(
    ("policy", "ref", "hyp"), [(AR, *pair) for pair in ARABIC_DIFFERENT] + [(UR, *pair) for pair in URDU_DIFFERENT]
)
def test_different(policy, ref, hyp):
    assert arabicwer.wer(ref, hyp, policy) > 0


def test_urdu_switches():
    policy = arabicwer.load_policy(UR).with_(izafat=True, final_vowels=True)
    assert errors("جلوۂ شوخئ پتا علماء کوئ", "جلوہ شوخی پتہ علما کوئی", policy) == 0
    assert errors("کئی", "کی", policy) == 1


NUMERALS = [*"0 1 2 5 8 9 05 20 100 250 1000 2020 1,500 % 5% %5 12,13 1.2.3 5kg 2ء $ ، باب".split(), "1\xa0000"]  # noqa: SIM905
SIGNED = ["3.5", "0.25", "1.5", ".5", "-7", "+2", "-%3"]


def number_soup(policy, count, without=()):
    """Number words, digits, prefixes and signs in any order, now and then without a space."""
    rng, pools = random.Random(policy), {}
    for word, role, value in rows(f"{policy[-2:]}-numbers"):
        if role not in without:
            pools.setdefault((role, min(len(value), 3)), []).append(word)
    prefixes = [*pools.get(("prefix", 0), []), *pools.get(("and", 0), []) * 8, *[""] * 90]
    pools = [*pools.values(), pools["number", 1], pools["scale", 3], NUMERALS, SIGNED]

    def word():
        return rng.choice(prefixes) + rng.choice(rng.choice(pools)) + rng.choice([" "] * 9 + [""])

    return ["".join(word() for _ in range(rng.randint(1, 7))) for _ in range(count)]


@pytest.mark.parametrize("policy", [AR, UR])
def test_number_soup_is_read_as_the_reference_reads_it(policy):
    texts = number_soup(policy, 1200)
    expected = [reference.normalize(text, policy) for text in texts]
    assert arabicwer.normalize(texts, policy) == expected
    assert [arabicwer.normalize(text, policy) for text in texts] == expected


@pytest.mark.parametrize("unit", ["word", "char"])
@pytest.mark.parametrize("policy", [AR, UR])
def test_counts_equal_the_references(policy, unit):
    rng = random.Random(unit)
    for ref in number_soup(policy, 60):
        hyp = " ".join(samples.edited(rng, ref.split(), NUMERALS, 0.3)).replace(" ", "", rng.randrange(2))
        result = arabicwer.score(ref, hyp, policy, unit)
        counts = (result.substitutions, result.deletions, result.insertions)
        assert counts == reference.score_pair(ref, hyp, policy, unit)[1:], (ref, hyp)


@pytest.mark.parametrize("policy", [AR, UR])
def test_normalising_twice_changes_nothing(policy):
    """But for a stray word for a sign or a point before a number that has its own."""
    once = arabicwer.normalize(number_soup(policy, 2000, without=("minus", "plus", "point")), policy)
    assert arabicwer.normalize(once, policy) == once


def test_what_lenient_forgives_stays_forgiven():
    rng, kept = random.Random(0), "%٪.٫-\ufc5e\ufe70"  # lenient splits a word at the last two, which are vowels
    texts = [text for text in (samples.text(rng) for _ in range(2000)) if set(text).isdisjoint(kept)]
    texts += [arabic(value, style) for style in ARABIC_STYLES for value in range(1, 3000, 37)]
    assert errors(texts, arabicwer.normalize(texts, "lenient"), AR) == 0


def test_values_are_exact_whatever_the_decimal_context():
    long = "123456789" * 600
    with decimal.localcontext(prec=2, rounding=decimal.ROUND_FLOOR, traps=[decimal.Inexact]):
        assert arabicwer.normalize(f"-{long}.5 -0 987 ألف و654", AR) == f"-{long}.5 0 987654"


def own_table(path, entries, write="digits"):
    step = {"rule": "numbers", "type": "numbers", "entries": entries, "write": write}
    path.write_text(json.dumps({"spec": "arabicwer-steps-1", "policy_id": "test/numbers", "steps": [step]}))
    return arabicwer.load_policy(path)


def test_any_number_table_works_or_is_refused(tmp_path):
    rng, words, loaded = random.Random(0), ["a", "b", "c", "ab", "a b", "b c a", "1", "-", "a1", "0"], 0
    for number in range(60):
        entries = []
        for role in rng.choices([*ROLES, *VALUED_ROLES], k=rng.randint(1, 9)):
            pool = ["100", "1000", "1" + "0" * 17] if "scale" in role else ["0", "0.000001", "2", "2.0", "20", "150"]
            entries.append([rng.choice(words), role, rng.choice(pool) if role in VALUED_ROLES else ""])
        try:
            policy = own_table(tmp_path / f"{number}.json", entries, rng.choice(["digits", "names"]))
        except arabicwer.PolicyError:
            continue
        loaded += 1
        texts = [" ".join(rng.choices(words, k=rng.randint(1, 8))) for _ in range(40)]
        assert arabicwer.normalize(texts, policy) == [arabicwer.normalize(text, policy) for text in texts]
    assert loaded > 30


def test_a_table_that_combines_into_too_many_forms_is_refused(tmp_path):
    entries = [row for n in range(500) for row in ([f"one {n}", "number", "1"], [f"and{n}", "prefix", ""])]
    with pytest.raises(arabicwer.PolicyError, match="combine"):
        arabicwer.normalize("1", own_table(tmp_path / "large.json", entries))
