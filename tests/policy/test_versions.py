"""What users stored under release 0.1.0 keeps its hash and output. That release made `stored/results.jsonl`."""

import json
from pathlib import Path

import pytest

import arabicwer
from arabicwer import PolicyError, load_policy
from arabicwer.resources import bundled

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
    assert (new.id, new.short_id, old.short_id) == (f"spoken-3/{name}", name, old.id)
    assert load_policy(f"{name}[spacing=strict]") == new.with_(spacing="strict")
    for policy in (new, old):
        derived = policy.with_(spacing="strict")
        assert load_policy(derived.id) == derived
    for extends, steps in ((name, old), (new.id, new)):
        mine = load_policy({"spec": "arabicwer-steps-1", "policy_id": "lab/mine", "extends": extends})
        assert mine.as_steps() == steps.as_steps() | {"policy_id": "lab/mine"}


@pytest.mark.parametrize("name", ["dialect-ar", "quran"])
def test_names_that_began_in_the_second_version_stay_there_where_they_were_stored(name):
    second = load_policy(f"spoken-2/{name}")
    assert load_policy(name).id == f"spoken-3/{name}"
    assert load_policy(f"custom/{name}[taa_marbuta=keep]") == second.with_(taa_marbuta="keep")
    mine = load_policy({"spec": "arabicwer-steps-1", "policy_id": "lab/mine", "extends": name})
    assert mine.as_steps() == second.as_steps() | {"policy_id": "lab/mine"}


@pytest.mark.parametrize("name", ["mgb2", "persian-eval"])
def test_a_stored_file_may_keep_a_name_that_a_built_in_policy_took_later_but_not_its_id(name):
    document = {"spec": "arabicwer-steps-1", "extends": "arabicwer-1/lenient"}
    assert load_policy(document | {"policy_id": name}).id == name
    with pytest.raises(PolicyError, match="reserved"):
        load_policy(document | {"policy_id": load_policy(name).id})


def test_only_full_ids_are_written_or_offered_in_extends():
    released = {policy.id for policy in arabicwer.list_policies()}
    documents = [json.loads(path.read_bytes()) for path in bundled("policies").rglob("*.json")]
    assert {document["extends"] for document in documents if "extends" in document} <= released
    with pytest.raises(PolicyError, match="spoken-3/spoken-ar"):
        load_policy({"spec": "arabicwer-steps-1", "policy_id": "lab/mine", "extends": "spoken"})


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
