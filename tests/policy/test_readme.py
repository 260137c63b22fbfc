"""The tables in policies/README.md say what the files do. `python -m tests.policy.test_readme` prints them."""

import re
from pathlib import Path

import arabicwer

README = Path(__file__).parents[2] / "policies/README.md"
FAMILIES = {
    "standard": ["raw", "nfc", "dediac", "strict-orth", "bayanat-norm-v1", "lenient"],
    "protocols": [policy.name for policy in arabicwer.list_policies() if policy.id.startswith("protocols")],
    "urdu": ["urdu-eval", "urdu-display", "urdu-lums-compat", "wer-we-stand"],
    "persian": ["persian-eval"],
    "spoken-3": ["spoken-ar", "spoken-ur", "dialect-ar", "quran"],
    "spoken-2": ["spoken-2/spoken-ar", "spoken-2/spoken-ur", "spoken-2/dialect-ar", "spoken-2/quran"],
    "spoken-1": ["spoken-1/spoken-ar", "spoken-1/spoken-ur"],
}


def rule_table(names):
    policies = list(map(arabicwer.load_policy, names))
    # Parts have pages of their own, and the tables of spoken-2 and spoken-3 show only what they add to their base.
    left_out = {
        part
        for policy in policies
        for entry in policy.as_steps().get("equivalences", ())
        for part in entry.get("parts", ())
    }
    if names in (FAMILIES["spoken-2"], FAMILIES["spoken-3"]):
        left_out |= {*arabicwer.load_policy("lenient").rules, *arabicwer.load_policy("urdu-eval").rules}
    ordered = sorted(policies, key=lambda policy: -len(policy.rules))
    rules = dict.fromkeys(rule for policy in ordered for rule in policy.rules if rule not in left_out)

    def cell(policy, rule):
        value = policy.settings[rule] if rule in policy.rules else ""
        return "✓" if value is True else value

    rows = [["Rule", *names], ["---"] * (len(names) + 1)]
    rows += [[f"`{rule}`", *(cell(policy, rule) for policy in policies)] for rule in rules]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def test_every_policy_is_in_a_rule_table():
    assert {name for names in FAMILIES.values() for name in names} == {p.short_id for p in arabicwer.list_policies()}
    for names in FAMILIES.values():
        assert rule_table(names) in README.read_text(encoding="utf-8")


def test_every_policy_has_a_true_example():
    rows = re.findall(r"^\| `([\w/-]+)` \| `(.*?)` \| `(.*?)` \|", README.read_text(encoding="utf-8"), re.MULTILINE)
    assert {name for name, _, _ in rows} == {policy.short_id for policy in arabicwer.list_policies()}
    assert [arabicwer.normalize(before, name, "hypothesis") for name, before, _ in rows] == [row[2] for row in rows]


if __name__ == "__main__":
    print("\n\n".join(map(rule_table, FAMILIES.values())))
