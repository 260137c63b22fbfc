"""The rules that any policy can switch on."""

import json
import pickle

import pytest

import arabicwer
from arabicwer import PolicyError, load_policy
from arabicwer.policy.document import ADDITIONS

PAIRS = {
    "ar": {
        "tags": ("<unk> نعم [ضحك] شكرا", "نعم شكرا"),
        "fillers": ("نعم امم شكرا", "نعم شكرا"),
        "spacing": ("قال عبد الله", "قال عبدالله"),
        "numbers": ("عندي عشرون", "عندي 20"),
        "transliteration": ("شفت video", "شفت فيديو"),
    },
    "ur": {
        "tags": ("<unk> جی [ہنسی] شکریہ", "جی شکریہ"),
        "fillers": ("جی ہمم شکریہ", "جی شکریہ"),
        "spacing": ("کام کر دیا", "کام کردیا"),
        "numbers": ("پچیس روپے", "25 روپے"),
        "transliteration": ("میری meeting", "میری میٹنگ"),
    },
}
BASES = [
    "raw",
    "dediac",
    "lenient",
    "basic-any",
    "mgb3",
    "urdu-eval",
    "urdu-display",
    "urdu-lums-compat",
]


@pytest.mark.parametrize("name", ADDITIONS)
@pytest.mark.parametrize("base", list(map(load_policy, BASES)), ids=BASES)
def test_each_forgives_its_own_kind_and_no_other(base, name):
    policy = base.with_(**{name: ADDITIONS[name]})
    for kind, pair in PAIRS[base.language].items():
        assert arabicwer.score(*pair, policy).errors == (0 if kind == name else arabicwer.score(*pair, base).errors)
        assert arabicwer.score(*pair, base).errors
    assert name in policy.rules and policy.without(name) == base
    assert load_policy(policy.id) == load_policy(json.loads(policy.canonical)) == policy


@pytest.mark.slow
@pytest.mark.parametrize("base", arabicwer.list_policies(), ids=lambda policy: policy.short_id)
def test_every_built_in_policy_takes_them_all_in_any_order(base):
    policy = base.with_(**ADDITIONS)
    stepwise = base
    for name in reversed(ADDITIONS):
        stepwise = pickle.loads(pickle.dumps(stepwise.with_(**{name: ADDITIONS[name]})))
    assert stepwise == policy and set(ADDITIONS) <= set(policy.rules)
    assert policy.with_(**{name: base.settings[name] for name in ADDITIONS}) == base


def test_a_policy_without_a_language_is_told_whose_rules_to_take():
    arabic = load_policy("basic-any").with_(numbers=True)
    urdu = arabic.with_(rules_for="ur")
    assert [arabicwer.wer(*PAIRS["ur"]["numbers"], policy) for policy in (arabic, urdu)] == [0.5, 0]
    assert urdu == load_policy("basic-any[numbers=true+rules_for=ur]")
    with pytest.raises(PolicyError, match="rules_for: There is no such setting"):
        load_policy("urdu-eval").with_(rules_for="ar")


def test_the_parts_of_a_rule_come_and_go_with_it():
    lenient = load_policy("lenient")
    policy = lenient.with_(numbers=True, ordinals=False)
    assert (
        policy == load_policy("lenient[ordinals=false+numbers=true]") == lenient.with_(numbers=True).without("ordinals")
    )
    assert policy.with_(numbers=False) == lenient
    with pytest.raises(PolicyError, match="ordinals: There is no such setting"):
        lenient.with_(ordinals=False)


def test_a_file_switches_them_on_in_its_settings():
    members = {"extends": "urdu-display", "settings": {"fillers": True, "tags": False}, "scoring": {"spacing": "usual"}}
    policy = load_policy({"spec": "arabicwer-steps-1", "policy_id": "lab/mine", **members})
    assert [arabicwer.wer(*PAIRS["ur"][kind], policy) == 0 for kind in ("fillers", "spacing", "tags")] == [
        True,
        True,
        False,
    ]
    assert arabicwer.wer(*PAIRS["ur"]["tags"], policy.with_(tags=True)) == 0
