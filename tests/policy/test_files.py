"""Users' policy files and lexicons."""

import dataclasses
import json
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

import arabicwer
from arabicwer import PolicyError, load_policy
from arabicwer.policy.building import PROTECTED
from arabicwer.rules.types import TYPES, rule_class
from tests.conftest import ROOT


def document(*steps, **members):
    return {
        "spec": "arabicwer-steps-1",
        "policy_id": "lab/mine",
        "steps": [{"rule": "r", **step} for step in steps],
        **members,
    }


def standard(**normaliser):
    lenient = json.loads((ROOT / "policies/lenient.json").read_bytes()) | {"policy_id": "lab/mine", "name": "mine"}
    lenient["normaliser"]["stages"] |= normaliser.pop("stages", {})
    lenient["normaliser"] |= normaliser
    return lenient


def with_lexicon(folder, table, kind="lexicon", encoding="utf-8"):
    (folder / "table.tsv").write_bytes(table.encode(encoding))
    (folder / "policy.json").write_text(json.dumps(document({"type": kind, "file": "table.tsv"}, extends="lenient")))
    return load_policy(folder / "policy.json")


def test_a_file_in_the_standards_format():
    policy = load_policy(standard(stages={"taa_marbuta": "flag"}))
    assert arabicwer.normalize("إلى المدرسة", policy) == "الي المدرسة"
    assert load_policy(json.loads((ROOT / "policies/lenient.json").read_bytes())) == load_policy("lenient")


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (standard(stages={"digits": "roman"}), "stages.digits: 'roman' is not one of 'keep', 'flag', 'ascii'"),
        (standard(stages={"emoji": "strip"}), "emoji: There is no such setting. Choose from .*tatweel"),
        (standard(unicode_version="17.0.0"), r"normaliser.unicode_version: .*18\.0\.0"),
        (standard(unicode_form="NFKC", stages={"presentation_forms": "keep"}), "NFKC needs"),
        (standard(extra=1), "'extra'.*the members are policy_id"),
        (standard() | {"$schema": "x"}, r"\$schema"),
        (standard() | {"meta": {"$ref": "x"}}, r"meta.*\$ref"),
        (standard() | {"policy_id": "arabicwer-1/lenient"}, "reserved"),
        (document(policy_id="arabicwer-2/new"), "reserved"),
        (document(policy_id="lenient"), "reserved"),
        (document(spec="other"), "arabicwer-steps-1"),
        (document(extends="nothing"), "extends: .*lenient"),
        (document({"type": "regex"}), r"steps\[0\].type: 'regex' is not one of .*'lexicon'"),
        (document({"type": "delete"}), r"steps\[0\]: 'characters' is a required"),
        (document({"type": "delete", "characters": "U+12"}), "rule r: 'U.12' is not one character"),
        (document({"type": "delete", "characters": "a", "when": {"x": True}}), "when.x: There is no such setting"),
        (document({"type": "repeat", "rules": ["r"], "times": 2}), "not one of the earlier rules"),
        (document({"type": "lexicon"}), "either `file` or `entries`"),
        (document({"type": "lexicon", "file": "https://example.org/a.tsv"}), "no such file"),
        (document(*[{"type": "map", "characters": "a", "to": "aaaa"}] * 20), "one character into over"),
        (document(scoring={"substitution_cost": 3}), "must not exceed"),
        (document(scoring={"average": "median"}), "scoring.average: .*per-utterance"),
        (document(settings={"r": False}), "settings.r: There is no such setting"),
        (document({"type": "drop", "entries": [["[ضحك]"]]}, extends="lenient"), "steps_before"),
        ("lenent", "Unknown policy 'lenent'.*lenient"),
        ("", "Unknown policy"),
        (5, "Unknown policy"),
    ],
)
def test_refusals(bad, message):
    with pytest.raises(PolicyError, match=message):
        load_policy(bad)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{\n"spec": }', r"p\.json, line 2"),
        ('{"a": 1, "a": 2}', "given twice"),
        ("[" * 100_000, "nested"),
        ("[]", "top level"),
    ],
    ids=range(4),
)
def test_broken_json_names_the_file(tmp_path, text, message):
    (tmp_path / "p.json").write_text(text)
    with pytest.raises(PolicyError, match=message):
        load_policy(tmp_path / "p.json")


@pytest.mark.parametrize(
    ("table", "encoding"),
    [
        (
            "# notes\nMy variants\n\nCanonical\tVariant\tNote\n\t\t\nبرضه\tبرضو\tEgyptian\nإن شاء الله\tإنشالله\n",
            "utf-8-sig",
        ),
        ('variant;canonical\r\nإنشالله;"إن شاء  الله"\r\nبرضو ; برضه', "cp1256"),
        ("variant,canonical\rبرضو,برضه\rإنشالله,إن شاء الله\r", "utf-16"),
    ],
)
def test_a_lexicon_as_people_save_it_has_the_same_hash(tmp_path, table, encoding):
    clean = with_lexicon(tmp_path, "variant\tcanonical\nبرضو\tبرضه\nإنشالله\tإن شاء الله\n")
    assert arabicwer.normalize(["انشالله، برضو"], clean) == ["ان شاء الله برضه"]
    assert with_lexicon(tmp_path, table, encoding=encoding) == clean
    assert with_lexicon(tmp_path, "variant\tcanonical\nبرضو\tبرضه\n").sha256 != clean.sha256


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("a\tb\tc", "line 2: It has 3 fields"),
        ("a", "line 2: The canonical is empty"),
        ("a\ta", "line 2: 'a' is mapped to itself"),
        ("a  b\tc\na b\td", "line 3: 'a b' is already listed"),
        ("a\tb\nb\tc", "line 3: 'b' is also another row's canonical"),
        ("أ\tب\nا\tج", "equal to another variant"),
    ],
)
def test_bad_lexicon_rows(tmp_path, rows, message):
    with pytest.raises(PolicyError, match=message):
        with_lexicon(tmp_path, f"variant\tcanonical\n{rows}")


def test_fillers_are_dropped(tmp_path):
    policy = with_lexicon(tmp_path, "word\nيعني\nآه آه\nوالله😀\n", "drop")
    texts = ["يعني، ذهبت آه آه ثم آه", "والله😀 نعم"] * 20
    assert arabicwer.normalize(texts, policy) == ["ذهبت ثم اه", "نعم"] * 20
    assert load_policy(json.loads(policy.canonical)) == policy


def test_with():
    lenient = load_policy("lenient")
    changed = lenient.with_(taa_marbuta="keep", digits="keep")
    assert changed.id == "custom/lenient[digits=keep+taa_marbuta=keep]" and changed.sha256 != lenient.sha256
    assert (
        changed == lenient.with_(digits="keep").with_(taa_marbuta="keep") == load_policy(json.loads(changed.canonical))
    )
    assert pickle.loads(pickle.dumps(changed)).with_(taa_marbuta="to-heh", digits="ascii") == lenient == lenient.with_()
    for bad in ({"repair_spaces": "no"}, {"repair_spaces": 0}, {"zwnj": "x"}, {"substitution_cost": True}):
        with pytest.raises(PolicyError, match="is not one of"):
            load_policy("urdu-eval").with_(**bad)
    with pytest.raises(TypeError, match="no such setting"):
        lenient.with_(name="lenient")


def test_a_policy_cannot_be_changed_or_forged():
    lenient = load_policy("lenient")
    with pytest.raises(dataclasses.FrozenInstanceError):
        lenient.id = "other"
    with pytest.raises(PolicyError, match="reserved"):
        dataclasses.replace(lenient, canonical=lenient.canonical.replace("to-heh", "keep"))
    lenient.as_steps()["steps"].clear()
    assert arabicwer.normalize("ة", lenient.with_(digits="keep")) == "ه"


@pytest.mark.parametrize("letter", PROTECTED)
@pytest.mark.parametrize("target", ["", " ", "ب"])
def test_urdu_letters_are_protected(letter, target):
    with pytest.raises(PolicyError, match=f"U\\+{ord(letter):04X}"):
        load_policy(document({"type": "map", "characters": letter, "to": target}, extends="urdu-display"))


@pytest.mark.parametrize(
    "bad",
    [
        document({"type": "replace", "pairs": {"ن": "ں"}}, language="ur"),
        document({"type": "replace", "pairs": {"کھ": "کہ"}}, language="ur"),
        document({"type": "map", "characters": "ھ", "to": "ہ", "after": "ت"}, language="ur"),
        document({"type": "map", "characters": "ں", "to": "ن", "before": "{White_Space}"}, language="ur"),
        document({"type": "map", "characters": "ٹ", "to": "ت", "side": "hypothesis"}, language="ur"),
        document({"type": "unicode", "form": "NFD"}, {"type": "delete", "characters": "{Mn}"}, language="ur"),
        document(extends="lenient", language="ur"),
    ],
)
def test_other_ways_to_lose_a_contrast(bad):
    with pytest.raises(PolicyError, match="An Urdu policy must keep"):
        load_policy(bad)


def test_respelling_without_loss_is_allowed():
    initial = {"type": "map", "characters": "ھ", "to": "ہ", "after": "{White_Space}"}
    policy = load_policy(document(initial, {"type": "lexicon", "entries": [["انھوں", "انہوں"]]}, extends="urdu-eval"))
    assert arabicwer.normalize("ھے انھوں بھائی", policy) == "ہے انہوں بھائی"


SETS = st.sampled_from(["a", "{L}", "{Any}", "U+0020", "U+0000-U+0020 ب", "{M}", "{Nd}", " ", "]", "^", "\\", "U+200C"])
WORDS = st.sampled_from(["a", "ب", "a b", " ", "", "\\1", "1", "100", "number", "scale", "point", "\0", "😀", "\u0651"])
MEMBERS = {
    **dict.fromkeys(
        ["characters", "except", "after", "before", "open", "close", "having", "lacking", "neighbours"], SETS
    ),
    **dict.fromkeys(["to", "point", "minus", "percent"], WORDS),
    "pairs": st.dictionaries(WORDS, WORDS, min_size=1, max_size=2),
    "words": st.lists(WORDS, max_size=2),
    "entries": st.lists(st.lists(WORDS, min_size=1, max_size=3), max_size=2),
    "rules": st.just(["r"]),
    "times": st.sampled_from([2, 2.0]),
}
SCHEMA = json.loads((ROOT / "policies/format/policy.schema.json").read_bytes())


@st.composite
def steps(draw):
    branch = draw(st.sampled_from(SCHEMA["$defs"]["step"]["allOf"]))
    step = {"type": branch["if"]["properties"]["type"]["const"]}
    for name, schema in branch["then"]["properties"].items():
        wanted = name in [*branch["then"].get("required", ()), "entries"] or draw(st.booleans())
        if wanted and isinstance(schema, dict) and ("enum" in schema or name in MEMBERS):
            step[name] = draw(st.sampled_from(schema["enum"]) if "enum" in schema else MEMBERS[name])
    return step


@given(st.lists(steps(), max_size=4), st.lists(st.lists(WORDS, max_size=8).map("".join), max_size=6))
def test_fuzzed_steps_are_refused_or_run_alike_alone_and_in_a_batch(chosen, texts):
    try:
        policy = load_policy(document(*chosen))
        alone = [arabicwer.normalize(text, policy) for text in texts]
    except arabicwer.ArabicwerError:
        return
    assert arabicwer.normalize(texts, policy) == alone
    assert arabicwer.explain(texts, texts[::-1], policy).raw_errors == arabicwer.score(texts, texts[::-1], "raw").errors


FIELDS = WORDS | st.sampled_from(["*", "[", "(", "{a}", "+ب", "!", "ب>a", "tag", "bare", "-", "a:1", "ب ب"])


@st.composite
def equivalences(draw):
    name = draw(st.sampled_from(sorted(TYPES)))
    rows = {
        table: draw(st.lists(st.lists(FIELDS, min_size=len(columns), max_size=len(columns)), max_size=2))
        for table, columns in rule_class(name).columns.items()
    }
    options = {option: draw(FIELDS | st.booleans()) for option in rule_class(name).options if draw(st.booleans())}
    entries = {"entries": rows.pop("entries")} if "entries" in rows else {}
    return {"rule": "r", "type": name, "tables": rows, "options": options, **entries}


@given(equivalences(), st.lists(st.lists(FIELDS, max_size=5).map(" ".join), min_size=1, max_size=4))
def test_fuzzed_equivalences_are_refused_or_add_no_error(entry, texts):
    try:
        policy = load_policy(document(extends="nfc", equivalences=[entry]))
    except PolicyError:
        return
    assert arabicwer.score(texts, texts[::-1], policy).errors <= arabicwer.score(texts, texts[::-1], "nfc").errors


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | WORDS,
    lambda s: st.lists(s) | st.dictionaries(WORDS, s),
    max_leaves=4,
)


@given(
    st.sampled_from([*SCHEMA["$defs"]["arabicwer-steps-1"]["properties"], "normaliser", "name"]), JSON, st.booleans()
)
def test_fuzzed_members_are_refused_or_load(member, value, open_format):
    try:
        policy = load_policy((document() if open_format else standard()) | {member: value})
    except PolicyError as error:
        assert str(error).startswith("policy: ")
    else:
        assert arabicwer.wer("ب", "ب", policy) == 0


@given(st.lists(st.sampled_from([*'\t\n,;"# \0', "word", "variant", "canonical", "ب", "a"])).map("".join))
def test_fuzzed_lexicons_are_refused_or_load(tmp_path_factory, table):
    try:
        policy = with_lexicon(tmp_path_factory.mktemp("lexicon"), "variant\tcanonical\n" + table)
    except PolicyError as error:
        assert "policy.json" in str(error)
    else:
        assert arabicwer.wer(table + " ج", table + " ج", policy) == 0
