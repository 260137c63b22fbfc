"""dialect-ar forgives the spellings of one word, and keeps different words apart."""

import json
import random
import re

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
    "qaf": ("الطريق", "الطريء"),
    "hamza": ("فين السفائن", "فين السفاين"),
    "regional_letters": ("الڤيلا", "الفيلا"),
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
    ما_عندي/عندي أربع/ربع ثلاثين/ثلثين تلاتين/تلتين تلات/تلت سادس/سدس مية/مايو"""


def sentences():
    """Each sample in the conventional spelling, and as it is typed."""
    rows = [row[2] for row in samples("dialects")]
    return ([re.sub(r"\{(.*?)\|(.*?)\}", side, row) for row in rows] for side in (r"\2", r"\1"))


def test_most_of_what_spoken_charges_in_typed_sentences_is_forgiven():
    conventional, typed = sentences()
    for pair in ((conventional, typed), (typed, conventional)):
        assert arabicwer.wer(*pair, "dialect-ar") < 0.12 * arabicwer.wer(*pair, "spoken-ar")


@pytest.mark.parametrize("part", PARTS)
def test_each_part_forgives_and_can_be_switched_off(part):
    policy = arabicwer.load_policy("dialect-ar")
    assert arabicwer.wer(*ONLY_BY[part], policy) == 0
    assert arabicwer.wer(*ONLY_BY[part], policy.with_(**{part: False})) > 0


def test_every_row_belongs_to_a_part():
    named = {row[0] for name in ("letters", "respellings", "spellings", "particles") for row in table(name)}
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
        ("تتصاعد الأعاصير في الصيف", "تتصاعد الأعصير في الصيف", 1),
        ("الأعاصير دي في الصيف", "الأعصير دي في الصيف", 0),
        ("تتصاعد الأعاصير في الصيف", "تتصاعد الأعصير مش الصيف", 2),
        ("مش " + "كلمة " * 14 + "الأعاصير", "مش " + "كلمة " * 14 + "الأعصير", 0),
        ("مش " + "كلمة " * 15 + "الأعاصير", "مش " + "كلمة " * 15 + "الأعصير", 1),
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
    references, hypotheses = ["مش بدي", "الأعاصير", "ما", "عنديش"], ["مش بدك", "الأعصير", "معنديش", ""]
    assert is_forgiven(references, hypotheses, "dialect-ar") == [False] * 4
    assert is_forgiven(["هو بدي", "أروح"], ["هي بدي", "روح"], "dialect-ar") == [False] * 2


def test_the_edges_are_those_of_the_plain_reference():
    rng = random.Random(0)
    conventional, typed = sentences()

    def slipped(text):
        at = rng.randrange(len(text))
        return text[:at] + rng.choice(["", " ", "، ", *"اااوويهتقء"]) + text[at + rng.randint(0, 1) :]

    references, hypotheses = conventional + list(map(slipped, typed)), typed + list(map(slipped, conventional))
    wrong, edges = disagreements(references, hypotheses, "dialect-ar", Variants, dialect_spellings)
    assert wrong == []
    assert edges > 500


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
