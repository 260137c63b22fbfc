"""Numbers under spoken-3: listed pairs, properties over numbers that a separate speller writes, and the switches."""

import cProfile
import json
import random
from fractions import Fraction
from pathlib import Path

import pytest

import arabicwer
from arabicwer.numbers.line import KINDS
from tests import reference
from tests.text.test_spoken import ARABIC_STYLES, arabic, in_any_script, urdu, values

AR, UR = "spoken-ar", "spoken-ur"
BASES = {AR: "lenient", UR: "urdu-eval"}
LINES = Path(__file__).with_name("numbers.tsv").read_text(encoding="utf-8").splitlines()
PAIRS = [(f"spoken-{language}", *rest) for language, *rest in (line.split("\t") for line in LINES[2:])]
SPELLERS = [(AR, lambda value, style=style: arabic(value, style)) for style in ARABIC_STYLES] + [(UR, urdu)]
SPELLER_NAMES = [*ARABIC_STYLES, "Urdu"]


def errors(one, other, policy):
    return arabicwer.score(one, other, policy).errors


def equal_pairs(pairs, policy):
    rates = arabicwer.score(*map(list, zip(*pairs, strict=True)), policy).pair_rates
    return [pair for pair, rate in zip(pairs, rates, strict=True) if rate == 0]


def assert_equal_only_by_value(spoken, written, policy, rng):
    """Both map values to texts. Every text must equal that of its own value, and none of those near it or at random."""
    own = [(spoken[value], written[value]) for value in spoken]
    assert equal_pairs(own, policy) == own
    order = sorted(spoken)
    others = [(value, other) for at, value in enumerate(order) for other in (order[at - 1], rng.choice(order))]
    different = [(spoken[one], form[other]) for one, other in others if one != other for form in (spoken, written)]
    assert equal_pairs(different, policy) == []


@pytest.mark.parametrize(("policy", "expected", "one", "other"), PAIRS)
def test_listed_pairs(policy, expected, one, other):
    found = {errors(one, other, policy), errors(other, one, policy)}
    assert 0 not in found if expected == "some" else found == {int(expected)}


@pytest.mark.slow
@pytest.mark.parametrize("policy", [AR, UR])
def test_the_plain_reference_agrees(policy):
    pairs = [pair[2:] for pair in PAIRS if pair[0] == policy]
    differing = [pair for pair in pairs if sum(reference.score_pair(*pair, policy)[1:]) != errors(*pair, policy)]
    assert differing == []


@pytest.mark.parametrize("policy", [AR, UR, "raw"])
def test_any_mixture_of_number_words_and_marks_is_scored_alike_alone_and_in_a_batch(policy):
    rng = random.Random(0)
    words = [word for pair in PAIRS if policy in (pair[0], "raw") for text in pair[2:] for word in text.split()]
    joints = [" "] * 12 + ["", "", *"-/:.,،%$+)", " - ", ". "]
    refs, hyps = (
        ["".join(rng.choice(joints) + rng.choice(words) for _ in range(rng.randint(0, 7))) for _ in range(60)]
        for _ in range(2)
    )
    policy = arabicwer.load_policy(policy).with_(numbers=True, rules_for="ar") if policy == "raw" else policy
    alone = sum(errors([ref, "1"], [hyp, "1"], policy) for ref, hyp in zip(refs, hyps, strict=True))
    assert errors(refs, hyps, policy) == alone


@pytest.mark.slow
@pytest.mark.parametrize(("policy", "spell"), SPELLERS, ids=SPELLER_NAMES)
def test_cardinals_are_equal_only_by_value(policy, spell):
    rng = random.Random(0)
    chosen = values(1)[::2]
    written = {value: in_any_script(value, rng).replace("\N{NARROW NO-BREAK SPACE}", ",") for value in chosen}
    assert_equal_only_by_value({value: spell(value) for value in chosen}, written, policy, rng)


@pytest.mark.parametrize(("policy", "spell"), SPELLERS, ids=SPELLER_NAMES)
def test_the_words_of_a_number_are_not_read_as_a_row_of_digits(policy, spell):
    """Four hundred is not 4100, however its words are numbered one by one."""
    numerals = {spell(value): str(value) for value in (*range(1, 100), 100, 1000) if " " not in spell(value)}
    spoken = [(value, spell(value).split()) for value in range(11, 3000, 7)]
    misread = [(value, words, "".join(map(numerals.get, words))) for value, words in spoken if {*words} <= {*numerals}]
    pairs = [(spell(value), str(value)[::-1]) for value, _ in spoken if str(value) != str(value)[::-1]]
    pairs += [(" ".join(words), digits) for value, words, digits in misread if digits != str(value)]
    assert equal_pairs(pairs, policy) == []


def test_arabic_fractions_are_equal_only_by_value():
    parts = {Fraction(1, 2): "ونص", Fraction(1, 4): "وربع", Fraction(3, 4): "وثلاثة أرباع", Fraction(0): ""}
    spoken = {
        (count + part) * scale: f"{arabic(count * scale, 'Gulf')} {words}"
        for count in range(1, 40)
        for part, words in parts.items()
        for scale in (1, 10**6)
    }
    assert_equal_only_by_value(spoken, {value: f"{float(value):,.2f}" for value in spoken}, AR, random.Random(0))


def test_urdu_fractions_are_equal_only_by_value():
    parts = {Fraction(1, 2): "ساڑھے", Fraction(1, 4): "سوا", Fraction(-1, 4): "پونے"}
    spoken = {
        (count + part) * scale: f"{word} {urdu(count)} {name}"
        for count in range(3, 40)
        for part, word in parts.items()
        for scale, name in ((1, ""), (1000, "ہزار"), (10**5, "لاکھ"))
    }
    assert_equal_only_by_value(spoken, {value: f"{float(value):.2f}" for value in spoken}, UR, random.Random(0))


HOURS = "الواحدة الثانية الثالثة الرابعة الخامسة السادسة السابعة الثامنة التاسعة العاشرة الحادية_عشرة الثانية_عشرة"


def arabic_time(hour, minute):
    names = [name.replace("_", " ") for name in HOURS.split()]
    if minute in (40, 45):
        return f"الساعة {names[hour % 12]} إلا {'ثلثا' if minute == 40 else 'ربعا'}"
    past = {0: "", 15: "والربع", 20: "والثلث", 30: "والنصف"}
    return f"الساعة {names[hour - 1]} " + past.get(minute, f"و{arabic(minute, 'feminine accusative')} دقيقة")


def urdu_time(hour, minute):
    if minute == 45:
        return f"پونے {urdu(hour % 12 + 1)} بجے"
    half = {1: "ڈیڑھ", 2: "ڈھائی"}.get(hour, f"ساڑھے {urdu(hour)}")
    named = {0: f"{urdu(hour)} بجے", 15: f"سوا {urdu(hour)} بجے", 30: f"{half} بجے"}
    return named.get(minute, f"{urdu(hour)} بج کر {urdu(minute)} منٹ")


@pytest.mark.parametrize(("policy", "say", "form"), [(AR, arabic_time, "الساعة {}:{:02}"), (UR, urdu_time, "{}:{:02}")])
def test_times_are_equal_only_by_value(policy, say, form):
    times = [(hour, minute) for hour in range(1, 13) for minute in (0, 3, 11, 15, 20, 25, 30, 40, 45, 59)]
    spoken, written = {time: say(*time) for time in times}, {time: form.format(*time) for time in times}
    assert_equal_only_by_value(spoken, written, policy, random.Random(0))


@pytest.mark.parametrize(
    ("policy", "spell", "months"),
    [
        (AR, lambda value: arabic(value, "Egyptian"), "يناير فبراير مارس أبريل مايو يونيو يوليو أغسطس سبتمبر أكتوبر"),
        (UR, urdu, "جنوری فروری مارچ اپریل مئی جون جولائی اگست ستمبر اکتوبر نومبر دسمبر"),
    ],
)
def test_dates_are_equal_only_by_value(policy, spell, months):
    rng, names = random.Random(0), months.split()
    dates = [(rng.randint(1, 28), rng.randint(1, len(names)), rng.choice([1947, 2000, 2011])) for _ in range(150)]
    spoken = {(day, month, year): f"{spell(day)} {names[month - 1]} {spell(year)}" for day, month, year in dates}
    forms = ("{0}/{1}/{2}", "{2}-{1:02}-{0:02}", "{0:02}.{1:02}.{2}")
    assert_equal_only_by_value(spoken, {date: rng.choice(forms).format(*date) for date in dates}, policy, rng)


@pytest.mark.parametrize(("policy", "spell"), SPELLERS, ids=SPELLER_NAMES)
def test_digits_said_one_by_one_are_equal_only_to_those_digits(policy, spell):
    rng = random.Random(0)
    rows = ["".join(rng.choices("0123456789", k=rng.randint(3, 12))) for _ in range(80)]
    spoken = {row: " ".join(spell(int(digit)) or "صفر" for digit in row) for row in rows}
    assert_equal_only_by_value(spoken, {row: row for row in rows}, policy, rng)


@pytest.mark.parametrize("policy", [AR, UR])
def test_no_pair_has_more_errors_than_under_the_base_policy(policy):
    """Unless a numeral has a point, a sign, a slash or a colon, which the base policy hides."""
    rng = random.Random(0)
    words = [word for pair in PAIRS if pair[0] == policy for text in pair[2:] for word in text.split()]
    words = [word for word in words if not {*word} & {*".٫%٪$'/:"} and word[0] != "-" and word != "کہ"]
    refs, hyps = ([" ".join(rng.choices(words, k=rng.randint(1, 6))) for _ in range(600)] for _ in range(2))
    hyps = [" ".join([*ref.split()[1:], hyp]) for ref, hyp in zip(refs, hyps, strict=True)]
    spoken, base = (arabicwer.score(refs, hyps, each) for each in (policy, BASES[policy]))
    assert spoken.reference_units == base.reference_units
    assert all((ours or 0) <= (theirs or 0) for ours, theirs in zip(spoken.pair_rates, base.pair_rates, strict=True))


NEEDS = {
    "numbers": ("خمسة وعشرين", "25"),
    "decimals": ("ثلاثة فاصلة خمسة", "3.5"),
    "signs": ("سالب خمسة", "-5"),
    "ordinals": ("الخامس", "الـ5"),
    "fractions": ("مليون ونص", "1500000"),
    "digit_sequences": ("تسعة واحد واحد", "911"),
    "ranges": ("خمسة إلى عشرة", "5-10"),
    "percent": ("خمسين بالمئة", "50%"),
    "units": ("خمسة كيلومترات", "5 كم"),
    "currencies": ("عشرون دولارا", "$20"),
    "dates": ("خمسة مايو ألفين", "5/5/2000"),
    "times": ("خمسة إلا ربع", "4:45"),
}


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_is_named_and_can_be_turned_off_alone(kind):
    policy = arabicwer.load_policy(AR)
    assert {step["rule"] for step in arabicwer.score(*NEEDS[kind], policy).words.to_pandas().to_dict("records")} >= {
        kind
    }
    charged = [name for name, pair in NEEDS.items() if errors(*pair, policy.without(kind))]
    assert charged == ([*NEEDS] if kind == "numbers" else [kind])


@pytest.mark.parametrize("name", ["raw", "nfc", "dediac", "lenient", "whisper-basic-dediac", "oual-2026-07"])
def test_numbers_can_be_switched_on_for_any_policy(name):
    policy = arabicwer.load_policy(name).with_(numbers=True, rules_for="ar")
    assert errors("خمسة وعشرين في الدور الثالث بنسبة ثلاثة فاصلة خمسة", "25 في الدور 3 بنسبة 3.5", policy) == 0
    assert errors("3.5", "3 5", policy) > 0


@pytest.mark.parametrize(
    ("policy", "start", "piece"),
    [(AR, "", "مئة ألف و "), (AR, "صفر فاصلة ", "صفر "), (AR, "", "و "), (AR, "1", ",000"), (UR, "", "دو سو ")],
)
def test_long_runs_are_read_a_bounded_way_ahead(policy, start, piece):
    """Ten times the words take about ten times the function calls, not a hundred."""
    calls = []
    for count in (30, 60, 600):  # the first loads the policy
        with cProfile.Profile() as profile:
            assert errors("7 و8", start + piece * count + " 7", policy) > 0
        calls.append(sum(entry.callcount for entry in profile.getstats()))
    assert calls[2] <= 25 * calls[1]


def test_a_numeral_of_thousands_of_digits_is_only_a_word():
    assert errors("9" * 5000, "9" * 5000 + " خمسة", AR) == 1
    assert errors("9" * 60 + " " + "8" * 60, "9" * 60 + "8", AR) == 2


def own_policy(path, parts=(), numbers=(), terms=(), measures=()):
    tables = {"numbers": list(numbers), "terms": list(terms), "measures": list(measures)}
    rule = {"rule": "counting", "type": "numbers", "parts": list(parts), "tables": tables}
    document = {"spec": "arabicwer-steps-1", "policy_id": "my/1", "extends": "lenient", "equivalences": [rule]}
    path.write_text(json.dumps(document), encoding="utf-8")
    return arabicwer.load_policy(path)


def test_a_policy_may_bring_its_own_words(tmp_path):
    numbers = [["five", "number", "5"], ["hundred", "scale", "100"]]
    measures = [["GBP", "currencies", "quid, pounds", "", "£"]]
    policy = own_policy(tmp_path / "own.json", ["currencies"], numbers, measures=measures)
    assert errors("five hundred quid", "£500", policy) == 0
    assert errors("five hundred quid", "£50", policy) > 0


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"parts": ["colours"]}, "The part 'colours'"),
        ({"numbers": [["ten", "scale", "10"]]}, "A scale must be"),
        ({"terms": [["half", "portion", "1/2"]]}, "The role 'portion'"),
        ({"terms": [["half", "fraction", "1/0"]]}, "The value '1/0'"),
        ({"measures": [["m", "lengths", "metre", "", ""]]}, "The kind 'lengths'"),
    ],
)
def test_a_bad_table_is_refused(given, message, tmp_path):
    with pytest.raises(arabicwer.PolicyError, match=message):
        own_policy(tmp_path / "own.json", **given)
