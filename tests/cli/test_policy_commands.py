"""The policies and conformance commands."""

import hashlib
import json

import pytest

import arabicwer
from arabicwer.cli import main


@pytest.fixture
def printed(capsys):
    def call(*arguments, status=0):
        assert main(list(map(str, arguments))) == status
        return "".join(capsys.readouterr())

    return call


def test_each_policy_is_listed_and_shows_what_is_hashed(printed):
    listing = printed("policies", "list")
    for policy in arabicwer.list_policies():
        assert f"{policy.id}  {policy.sha256}" in listing
        canonical = printed("policies", "show", policy.short_id, "--canonical")
        assert hashlib.sha256(canonical.encode()).hexdigest() == policy.sha256


def test_show_gives_the_settings_with_those_that_set_brings(printed):
    plain = printed("policies", "show", "lenient")
    assert "keep | flag | to-heh" in plain and "transliteration" in plain and "ordinals" not in plain
    assert "ordinals" in printed("policies", "show", "lenient", "--set", "numbers=true")


def test_the_package_passes_its_own_fixtures(printed):
    assert "spoken-1/spoken-ar" in printed("conformance")


def test_another_implementations_answers_are_checked(printed, tmp_path):
    answers = tmp_path / "answers.jsonl"
    questions = [json.loads(line) for line in printed("conformance", "--export", "-p", "nfc").splitlines()]
    assert list(questions[0]) == ["id", "policy", "reference", "hypothesis", "alternatives"]
    naive = [question | {"reference": " ".join(question["reference"].split())} for question in questions[1:]]
    answers.write_text("".join(json.dumps(answer) + "\n" for answer in naive))
    verdict = printed("conformance", "-p", "nfc", "--check", answers, "--field", "reference", status=1)
    assert verdict.startswith(f"{questions[0]['id']} under nfc: reference is None")
    answers.write_text("[]")
    assert "answers.jsonl, line 1" in printed("conformance", "--check", answers, status=2)
