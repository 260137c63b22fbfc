"""dialect-ar forgives the spellings of one word, and keeps different words apart."""

import json
import random
import re
from functools import partial

import pytest

import arabicwer
from arabicwer.resources import bundled
from arabicwer.rules.dialect.rule import Variants
from tests.reference.dialects import dialect_spellings, table
from tests.rules.edges import disagreements, is_forgiven, samples

PARTS = json.loads(bundled("policies/dialect-ar.json").read_bytes())["equivalences"][0]["parts"]
ONLY_BY = {
    "listed_spellings": ("برضه", "بردو"),
    "interdentals": ("ثقيل", "تقيل"),
    "emphatics": ("فين الصالون", "فين السالون"),
    "qaf": ("فين الفندق", "فين الفندء"),
    "hamza": ("فين السفائن", "فين السفاين"),
    "regional_letters": ("الڤيلا", "الفيلا"),
    "gulf_jim": ("وايد قديمة", "وايد جديمة"),
    "long_vowels": ("مش شفت", "مش شوفت"),
    "initial_alef": ("اعطيني", "عطيني"),
    "final_vowels": ("وين البلاصة", "وين البلاصا"),
    "verb_prefixes": ("هروح", "حاروح"),
    "plural_alef": ("راحوا", "راحو"),
    "pronoun_endings": ("عنده", "عندو"),
    "article": ("واش الشنطة", "واش اشنطة"),
    "negation": ("ما عنديش", "معنديش"),
    "particles": ("قلت له", "قلتلو"),
}
OTHER_WORDS = """قلم/ألم ثم/تم قمر/أمر قسم/اسم سورة/ثورة كتب/كاتب كتاب/كتب علم/عالم جمل/جميل مدرسة/مدارس مكتب/مكتوب
    حظر/حضر سيف/صيف تين/طين حلال/هلال قلب/كلب سوق/سوء من/مين القلم/الألم قلمي/ألمي وبالقلم/وبالألم كاتبو/كتبه
    بيكتب/بتكتب بيكتب/بكتب بيكتب/باكتب هيروح/هروح كيمشي/كتمشي أروح/روح راح/راحو كتبوا/كتبه شفته/شفتيه شفته/شفتوه
    شافني/شافنا عنده/عندها عنده/عندا عندك/عندج معنديش/معندوش مكتبش/مكتبوش قالولي/قالي أنت/أنتي هادا/هادي ده/دي
    عايز/عايزة عايزك/عايزاك جاي/جاية حاجتي/حاجاتي بيت/البيت عايز/بدي دلوقتي/هلق ما_كان/مكان في_لم/فيلم في_قط/فقط
    ما_عندي/عندي أربع/ربع ثلاثين/ثلثين تلاتين/تلتين تلات/تلت سادس/سدس مية/مايو
    الأعاصير/الأعصير الجامعة/الجاماعة يقاتل/يقتل حقوقه/هقوقه حضرتك/هضرتك نذير/ندير واحد/واحذ يضمن/يظمن صعود/سعود
    محتاج/ماحتاج متعلم/ما_تعلم أتحرك/تحرك أنسى/نسي أبدأ/بدأ قسم/جسم قبل/جبل كمال/جمال"""
STANDARD_WORDS = "المجتمع الحكومة استقلال التعليم مسؤولية الطبيعة اقتصاد صناعة تطوير المستقبل ضرورة ذاكرة ثقافة حرية"
SIMILAR_LETTERS = "ثت ذد ضظ صس طت قج كج حه"


def sentences():
    """Each sample in the conventional spelling, and as it is typed."""
    rows = [row[2] for row in samples("dialects")]
    return ([re.sub(r"\{(.*?)\|(.*?)\}", side, row) for row in rows] for side in (r"\2", r"\1"))


@pytest.mark.parametrize(("policy", "share"), [("dialect-ar", 0.15), ("spoken-2/dialect-ar", 0.12)])
def test_most_of_what_spoken_charges_in_typed_sentences_is_forgiven(policy, share):
    conventional, typed = sentences()
    for pair in ((conventional, typed), (typed, conventional)):
        assert arabicwer.wer(*pair, policy) < share * arabicwer.wer(*pair, "spoken-ar")


@pytest.mark.parametrize("part", PARTS)
def test_each_part_forgives_and_can_be_switched_off(part):
    policy = arabicwer.load_policy("dialect-ar")
    assert arabicwer.wer(*ONLY_BY[part], policy) == 0
    assert arabicwer.wer(*ONLY_BY[part], policy.with_(**{part: False})) > 0


def test_every_row_belongs_to_a_part():
    named = {row[0] for name in ("letters", "respellings", "spellings", "particles") for row in table(name, 3)}
    assert named == set(PARTS)


@pytest.mark.parametrize("before", ["", "مش ", "بدك ", "شلون ", "واش "])
def test_other_words_stay_errors_in_every_dialect(before):
    pairs = [[before + word.replace("_", " ") for word in pair.split("/")] for pair in OTHER_WORDS.split()]
    pairs += [pair[::-1] for pair in pairs]
    assert [
        pair for pair, equal in zip(pairs, is_forgiven(*zip(*pairs, strict=True), "dialect-ar"), strict=True) if equal
    ] == []


@pytest.mark.parametrize(
    ("reference", "hypothesis", "errors"),
    [
        ("تنقطع الكهرباء في الصيف", "تنقطع الكهربا في الصيف", 1),
        ("الكهرباء دي في الصيف", "الكهربا دي في الصيف", 0),
        ("تنقطع الكهرباء في الصيف", "تنقطع الكهربا مش الصيف", 2),
        ("مش " + "كلمة " * 14 + "الكهرباء", "مش " + "كلمة " * 14 + "الكهربا", 0),
        ("مش " + "كلمة " * 15 + "الكهرباء", "مش " + "كلمة " * 15 + "الكهربا", 1),
        ("فا هو قال", "فهو قال", 0),
        ("وايد اتعلمنا", "وايد تعلمنا", 0),
        ("وايد أتعلم", "وايد تعلم", 1),
        ("شو لازم أسافر", "شو لازم سافر", 1),
        ("بدي أروح", "بدي روح", 0),
        ("بدي أربع", "بدي ربع", 1),
        ("بدك هون أروح", "بدك هون روح", 1),
        ("فيه مشكلة", "في مشكلة", 0),
        ("مش في البيت", "مش فيه البيت", 1),
        ("ما قلت لكش", "مقلتلكش", 0),
        ("وما فيش", "ومفيش", 0),
        ("مش قلت، له", "مش قلتلو", 2),
        ("إن شاء الله", "انشالله", 0),
    ],
)
def test_what_stands_around_a_word(reference, hypothesis, errors):
    assert arabicwer.score(reference, hypothesis, policy="dialect-ar").errors == errors


def test_a_neighbouring_pair_is_no_context():
    references, hypotheses = ["مش بدي", "الكهرباء", "ما", "عنديش"], ["مش بدك", "الكهربا", "معنديش", ""]
    assert is_forgiven(references, hypotheses, "dialect-ar") == [False] * 4
    assert is_forgiven(["هو بدي", "أروح"], ["هي بدي", "روح"], "dialect-ar") == [False] * 2


@pytest.mark.parametrize("version", [2, 3])
def test_the_edges_are_those_of_the_plain_reference(version):
    rng = random.Random(0)
    conventional, typed = sentences()

    def slipped(text):
        at = rng.randrange(len(text))
        return text[:at] + rng.choice(["", " ", "، ", *"اااوويهتقء"]) + text[at + rng.randint(0, 1) :]

    references, hypotheses = conventional + list(map(slipped, typed)), typed + list(map(slipped, conventional))
    plain = partial(dialect_spellings, version=version)
    wrong, edges = disagreements(references, hypotheses, f"spoken-{version}/dialect-ar", Variants, plain)
    assert wrong == []
    assert edges > 450


def test_a_slip_of_one_letter_in_a_standard_word_seldom_passes_even_among_dialect_words():
    words = STANDARD_WORDS.split()
    slips = [(word, word[:at] + vowel + word[at:]) for word in words for at in range(len(word)) for vowel in "اوي"]
    slips += [(word, word.replace(*pair, 1)) for word in words for pair in SIMILAR_LETTERS.split()]
    around = "وايد هلق ديال "
    pairs = [(around + word, around + slip) for word, slip in slips if word != slip]
    second, third = (sum(is_forgiven(*zip(*pairs, strict=True), f"spoken-{version}/dialect-ar")) for version in (2, 3))
    assert third <= 0.01 * len(pairs) and second > 0.3 * len(pairs)


def test_every_example_in_the_tables_is_forgiven():
    examples = [row[6] for name in ("letters", "respellings") for row in table(name, 3)]
    examples += [row[5] for row in table("particles", 3)]
    pairs = [example.split(", " if "," in example else " ") for example in examples]
    pairs = [[f"وايد هلق ديال {side}" for side in pair] for pair in pairs]
    forgiven = is_forgiven(*zip(*pairs, strict=True), "dialect-ar")
    assert [example for example, equal in zip(examples, forgiven, strict=True) if not equal] == []


def test_a_long_recording_is_not_refused_for_words_that_only_share_a_key():
    """Any two of these short words share a key, and are no variants."""
    assert arabicwer.score("كتير " + "هو يا " * 1500, "كثير " + "هي أو " * 1500, policy="dialect-ar").errors == 3000


def test_loops_and_empty_texts():
    assert arabicwer.wer("مش " + "ها" * 3000, "مش " + "ه" * 3000, "dialect-ar") == 0.5
    assert arabicwer.score("كتير", "كثير " * 500, policy="dialect-ar").errors == 499
    assert arabicwer.score(["", "كتير"], ["كثير", ""], policy="dialect-ar").errors == 2


def policy_with(folder, **tables):
    rule = {"rule": "own", "type": "variants", "tables": {name: [] for name in Variants.columns} | tables}
    path = folder / "own.json"
    path.write_text(
        json.dumps({"spec": "arabicwer-steps-1", "policy_id": "own", "extends": "lenient", "equivalences": [rule]})
    )
    return path


def test_the_rules_are_data(tmp_path):
    policy = policy_with(tmp_path, letters=[["own", "غ", "ق", "", "", ""]], common=[["غريب قريب"]])
    assert is_forgiven(["غرفة", "غريب", "كثير"], ["قرفة", "قريب", "كتير"], policy) == [True, False, False]


@pytest.mark.parametrize(
    ("tables", "message"),
    [
        ({"letters": [["own", "غغ", "ق", "", "", ""]]}, "not two letters"),
        ({"letters": [["own", "غ", "ق", "", "", "sudanese"]]}, "The condition 'sudanese'"),
        ({"particles": [["own", "ما", "م", "", ""]]}, "hyphen"),
        ({"spellings": [["own", "ما في", "مافي", ""]]}, "single words"),
        ({"respellings": [["own", "", "ق", "", "", ""]]}, "no letters"),
        ({"words": [["sudanese", "زول"]]}, "The role 'sudanese'"),
    ],
)
def test_a_bad_table_is_refused(tmp_path, tables, message):
    with pytest.raises(arabicwer.PolicyError, match=message):
        arabicwer.load_policy(policy_with(tmp_path, **tables))
