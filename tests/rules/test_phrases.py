"""Users' own equivalences: phrases that may stand for each other, and optional words."""

import pytest

import arabicwer
from arabicwer import PolicyError
from arabicwer.errors import LimitError
from arabicwer.rules import clitics, readings


def policy(*equivalences, extends="lenient"):
    entries = [{"rule": "mine", **entry} for entry in equivalences]
    document = {"spec": "arabicwer-steps-1", "policy_id": "lab/mine", "extends": extends, "equivalences": entries}
    return arabicwer.load_policy(document)


ROWS = [
    ["إنرجي", "energy"],
    ["اينرجي", "energy"],
    ["إنشالله", "إن شاء الله"],
    ["د", "دكتور"],
    ["د", "دينار"],
    ["الكهربا", "الكهرباء"],
]
PHRASES = policy({"type": "phrases", "entries": ROWS})


@pytest.mark.parametrize(
    ("one", "other", "errors"),
    [
        ("إنرجي", "Energy", 0),
        ("انرجي", "اينرجي", 0),
        ("والإنرجي", "والاينرجي", 0),
        ("للإنرجي", "للـ energy", 0),
        ("بالإنرجي", "بال[energy]", 0),
        ("للكهربا", "للكهرباء", 0),
        ("وإن شاء الله", "وانشالله", 0),
        ("د", "دينار", 0),
        ("دكتور", "دينار", 1),
        ("وإنرجي", "energy", 1),
        ("بالإنرجي", "والاينرجي", 1),
        ("مإنرجي", "ماينرجي", 1),
        ("إن شاء، الله", "إنشالله", 3),
    ],
)
def test_phrases(one, other, errors):
    for reference, hypothesis in ((one, other), (other, one)):
        score = arabicwer.score(reference, hypothesis, PHRASES)
        assert (score.errors, score.reference_units) == (errors, len(arabicwer.normalize(reference, "lenient").split()))


def test_a_phrase_does_not_run_into_the_next_utterance():
    assert arabicwer.score(["إن شاء", "الله"], ["إنشالله", "الله"], PHRASES).errors == 2


def test_clitics_can_be_turned_off():
    bare = policy({"type": "phrases", "entries": ROWS, "options": {"clitics": False}})
    assert arabicwer.score(["إنرجي", "وإنرجي"], ["اينرجي", "واينرجي"], bare).pair_rates == [0, 1]


@pytest.mark.parametrize(
    ("reference", "hypothesis", "length", "errors"),
    [
        ("يعني ذهبت", "ذهبت", 1, 0),
        ("ذهبت", "ويعني ذهبت زي ما تقول", 1, 0),
        ("يعني ذهبت", "يعني ذهبت", 2, 0),
        ("زي ما ذهبت", "ذهبت", 3, 2),
        ("يعني ذهبت", "ثم ذهبت", 1, 1),
    ],
)
def test_optional_words(reference, hypothesis, length, errors):
    score = arabicwer.score(reference, hypothesis, policy({"type": "optional", "entries": [["يعني"], ["زي ما تقول"]]}))
    assert (score.reference_units, score.errors) == (length, errors)


def test_the_hash_covers_the_rows_but_not_their_order():
    assert (
        policy({"type": "phrases", "entries": ROWS[::-1]})
        == PHRASES
        != policy({"type": "phrases", "entries": ROWS[1:]})
    )
    assert arabicwer.wer("إنرجي", "energy", PHRASES.with_(mine=False)) == 1


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"type": "synonyms"}, "rule mine: The type 'synonyms' is not one of .*phrases"),
        ({"type": "phrases"}, "either `file` or `entries`"),
        ({"type": "phrases", "entries": [["a"]]}, r"entries\[0\]: A row needs variant, canonical, but this has 1"),
        ({"type": "phrases", "entries": [["a", " "]]}, "The canonical is empty"),
        ({"type": "phrases", "entries": [["a", "؟"]]}, "leave nothing of '؟'"),
        ({"type": "optional", "entries": [["[ضحك]"]]}, "ordinary word 'ضحك'"),
        (
            {"type": "optional", "entries": [], "options": {"clitic": True}},
            "options.clitic: There is no such option. The rule has clitics",
        ),
        (
            {"type": "optional", "entries": [], "options": {"clitics": "no"}},
            "options.clitics: 'no' is not of the same type",
        ),
        ({"type": "optional", "entries": [], "when": {"x": True}}, "when.x: There is no such setting"),
        ({"type": "optional", "entries": [], "rule": "average"}, "scoring option"),
        ({"type": "spacing"}, "`tables` must be joins, whole"),
        ({"type": "letters", "entries": []}, "neither `file` nor `entries`"),
        ({"type": "letters"}, "two letters or more"),
        ({"type": "annotation", "entries": [["a", "noise"]]}, "The role 'noise'"),
    ],
)
def test_refusals(entry, message):
    with pytest.raises(PolicyError, match=message):
        policy(entry)


def test_too_many_matches_are_refused(monkeypatch):
    monkeypatch.setattr(readings, "MAX_MATCHES", 100)
    assert arabicwer.score("energy " * 50, "energy " * 49 + "إنرجي", PHRASES).errors == 0
    with pytest.raises(LimitError, match="over 100 ways"):
        arabicwer.score("energy " * 11, "إنرجي " * 11, PHRASES)


@pytest.mark.parametrize("stem", ["بيت", "البيت", "لبن", "اللبن", "و"])
def test_splitting_clitics_undoes_attaching_them(stem):
    for proclitic in clitics.PROCLITICS:
        word = clitics.attach(proclitic, stem)
        assert (word, proclitic, stem) in clitics.Stems([stem]).among([word])
