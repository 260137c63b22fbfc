"""A released policy keeps its hash and its output, and the fixtures would notice if it did not."""

import json

import pytest
from jsonschema import Draft202012Validator

import arabicwer
from arabicwer import conformance
from arabicwer.policy.building import check_contrasts
from tests.conftest import ROOT

HASHES = dict(line.split() for line in (ROOT / "tests/policy/hashes.txt").read_text().splitlines())
POLICIES = pytest.mark.parametrize("policy", arabicwer.list_policies(), ids=lambda policy: policy.short_id)
IDLE = {"wer-we-stand": ["tags"]}
"""The whitelist has already removed every #."""


def test_hashes():
    assert {policy.id: policy.sha256 for policy in arabicwer.list_policies()} == HASHES
    assert arabicwer.load_policy("lenient[taa_marbuta=keep]").sha256[:16] == "bf8caeab74534ad9"


@POLICIES
def test_files_are_valid_and_their_canonical_forms_load(policy):
    schema = json.loads((ROOT / "policies/format/policy.schema.json").read_bytes())
    Draft202012Validator.check_schema(schema)
    assert arabicwer.load_policy(ROOT / f"policies/{policy.short_id}.json") == policy
    assert arabicwer.load_policy(json.loads(policy.canonical)) == policy
    assert policy.description and policy.source
    if policy.as_steps().get("language") == "ur":
        check_contrasts(policy.normalizers[0].words)


@POLICIES
def test_the_fixtures_pass(policy):
    cases = conformance.cases([policy])
    assert conformance.failures(cases, conformance.answers_under(policy, cases)) == []


@pytest.mark.slow
@POLICIES
def test_the_fixtures_need_every_rule(policy):
    cases = conformance.cases([policy])

    def is_needed(rule):
        without, parts = policy.without(rule), (cases[start : start + 150] for start in range(0, len(cases), 150))
        return any(conformance.failures(part, conformance.answers_under(without, part)) for part in parts)

    assert [rule for rule in policy.rules if not is_needed(rule)] == IDLE.get(policy.short_id, [])
