"""What users stored under release 0.1.0 keeps its hash and output. That release made `stored/results.jsonl`."""

import json
from pathlib import Path

import pytest

import arabicwer
from arabicwer import PolicyError, load_policy

STORED = Path(__file__).parent / "stored"
TEXTS, *RESULTS = map(json.loads, (STORED / "results.jsonl").read_bytes().splitlines())


@pytest.mark.parametrize("stored", RESULTS, ids=lambda stored: stored["id"])
def test_stored_files_and_ids_keep_their_hash_and_output(stored):
    name = stored["policy"]
    policy = load_policy(STORED / name if name.endswith(".json") else name).with_(**stored["changes"])
    assert (policy.id, policy.sha256) == (stored["id"], stored["sha256"])
    assert load_policy(json.loads(policy.canonical)) == policy
    assert arabicwer.normalize(TEXTS["references"], policy) == stored["normalized"]
    for unit, key in (("word", "words"), ("char", "characters")):
        score = arabicwer.score(TEXTS["references"], TEXTS["hypotheses"], policy, unit=unit)
        assert [score.reference_units, score.substitutions, score.deletions, score.insertions] == stored[key]


@pytest.mark.parametrize("name", ["spoken-ar", "spoken-ur"])
def test_a_short_name_is_the_newest_version_but_stored_ones_are_the_first(name):
    new, old = load_policy(name), load_policy(f"spoken-1/{name}")
    assert (new.id, new.short_id, old.short_id) == (f"spoken-2/{name}", name, old.id)
    assert load_policy(f"{name}[spacing=strict]") == new.with_(spacing="strict")
    for policy in (new, old):
        derived = policy.with_(spacing="strict")
        assert load_policy(derived.id) == derived
    for extends, steps in ((name, old), (new.id, new)):
        mine = load_policy({"spec": "arabicwer-steps-1", "policy_id": "lab/mine", "extends": extends})
        assert mine.as_steps() == steps.as_steps() | {"policy_id": "lab/mine"}


def write(path, **members):
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps({"spec": "arabicwer-steps-1", "policy_id": f"lab/{path.stem}", **members}))
    return path


def test_a_file_extends_another_whose_tables_lie_beside_that_one(tmp_path):
    phrases = {"rule": "brands", "type": "phrases", "file": "brands.tsv"}
    write(tmp_path / "common/base.json", extends="lenient", equivalences=[phrases])
    (tmp_path / "common/brands.tsv").write_text("variant\tcanonical\nغوغل\tجوجل\n", encoding="utf-8")
    optional = {"rule": "asides", "type": "optional", "entries": [["يعني"]]}
    path = write(tmp_path / "paper.json", extends="common/base.json", settings={"tags": True}, equivalences=[optional])

    policy = load_policy(path)
    assert arabicwer.wer("[ضحك] يعني إلى غوغل", "الى جوجل", policy) == 0
    assert load_policy(json.loads(policy.canonical)) == policy
    (tmp_path / "common/brands.tsv").write_text("variant\tcanonical\nقوقل\tجوجل\n", encoding="utf-8")
    assert load_policy(path).sha256 != policy.sha256


def test_a_file_extends_one_in_the_standards_format(tmp_path):
    (tmp_path / "base.json").write_text(load_policy("dediac").canonical, encoding="utf-8")
    policy = load_policy(write(tmp_path / "mine.json", extends="base.json", settings={"taa_marbuta": "to-heh"}))
    assert arabicwer.normalize("إلى مدرسةٍ", policy) == "إلى مدرسه"


def test_faults_in_a_chain_name_its_files(tmp_path):
    first = write(tmp_path / "a.json", extends="b.json")
    with pytest.raises(PolicyError, match=r"a\.json: .*b\.json: There is no such file"):
        load_policy(first)
    write(tmp_path / "b.json", extends="a.json")
    with pytest.raises(PolicyError, match=r"b\.json: .*a\.json: `extends` leads back"):
        load_policy(first)
