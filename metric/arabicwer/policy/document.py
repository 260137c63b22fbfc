"""A policy's JSON document: its canonical form, its settings, and the steps that they switch on."""

import json
from collections.abc import Mapping
from functools import cache
from typing import Any

from arabicwer import limits
from arabicwer.errors import PolicyError, UnknownSettingError
from arabicwer.resources import bundled

Document = dict[str, Any]
Value = str | bool | int

STANDARD, OPEN = "arabicwer-spec-1", "arabicwer-steps-1"

ADDITIONS: dict[str, Value] = {
    "tags": True,
    "fillers": True,
    "spacing": "usual",
    "numbers": True,
    "transliteration": True,
}
"""The rules that any policy can switch on, each with the value that does so."""
RULES_FOR = "rules_for"
"""The setting that chooses their language, where a policy has none."""
_LATER_OPTIONS = frozenset(["conventions"])


@cache
def format_file(name: str) -> Document:
    """A JSON file of `policies/format/`. It is shared, so do not change it."""
    document: Document = json.loads(bundled(f"policies/format/{name}.json").read_bytes())
    return document


def canonical(document: Document) -> str:
    """The JSON that is hashed: everything but `meta`, with sorted keys and no spaces."""
    hashed = {member: value for member, value in document.items() if member != "meta"}
    return json.dumps(hashed, sort_keys=True, separators=(",", ":"), ensure_ascii=False)


def as_steps(document: Document) -> Document:
    """The document in the open format. The stages of an arabicwer-spec-1 file choose among a fixed list of steps."""
    if document["spec"] == OPEN:
        return document
    template, normaliser = format_file(STANDARD), document["normaliser"]
    stages = {**normaliser["stages"], "unicode_form": normaliser["unicode_form"]} if normaliser else {}
    check_values(template["choices"], stages, "normaliser.stages.")
    return {
        "spec": OPEN,
        "policy_id": document["policy_id"],
        "unicode_version": "18.0.0",
        "choices": template["choices"],
        "settings": {stage: stages.get(stage, modes[0]) for stage, modes in template["choices"].items()},
        "steps": template["steps"],
    }


def check_standard(settings: Mapping[str, Value]) -> None:
    """Refuse the one combination of stages that arabicwer-spec-1 forbids."""
    expanded = settings["presentation_forms"] == "map" and settings["ligatures_honorific"] == "expand"
    if settings["unicode_form"] == "NFKC" and not expanded:
        raise PolicyError("NFKC needs presentation_forms 'map' and ligatures_honorific 'expand'.", "unicode_form")


def _scoring_options(document: Document) -> Document:
    """The schema's scoring options, but for those that came after a stored policy could use their name for a rule."""
    options: Document = format_file("policy.schema")["$defs"]["scoring"]["properties"]
    shadowed = _LATER_OPTIONS.intersection(_own_names(document))
    return {name: option for name, option in options.items() if name not in shadowed}


def _own_names(document: Document) -> list[str]:
    """The names of the document's rules, their parts and its choices, in order."""
    entries = [*document["steps"], *document.get("equivalences", [])]
    return [
        *(name for entry in entries for name in (entry["rule"], *entry.get("parts", ()))),
        *document.get("choices", {}),
    ]


def additions_on_offer(document: Document) -> list[str]:
    """Those of `ADDITIONS` that can be switched on. A rule of the policy's own keeps its name."""
    own = set(_own_names(document))
    return [name for name in ADDITIONS if name not in own]


def language(document: Document, default: str) -> str:
    """The language whose additions the policy takes."""
    settings = {} if RULES_FOR in _own_names(document) else document.get("settings", {})
    return str(document.get("language") or settings.get(RULES_FOR, default))


def choices(document: Document) -> dict[str, list[Value]]:
    """Every setting and its valid values, "off" first. A rule with no declared choices is a switch."""
    declared = document.get("choices", {})
    valid = {name: declared.get(name, [False, True]) for name in [*_own_names(document), *additions_on_offer(document)]}
    if "language" not in document:
        valid.setdefault(RULES_FOR, ["ar", "ur"])
    scoring = {name: option["enum"] for name, option in _scoring_options(document).items()}
    return {name: options for name, options in valid.items() if name not in scoring} | scoring


def values(document: Document) -> dict[str, Value]:
    """The value of every setting. A rule is on unless the document says otherwise; an addition is off."""
    own = set(_own_names(document))
    defaults = {name: name in own if valid == [False, True] else valid[0] for name, valid in choices(document).items()}
    scoring = {name: option["default"] for name, option in _scoring_options(document).items()}
    return {**defaults, **scoring, **document.get("settings", {}), **document.get("scoring", {})}


def check_values(valid: Mapping[str, list[Value]], given: Mapping[str, object], place: str = "") -> None:
    """Refuse a setting that does not exist, or a value that it cannot take. `place` goes before its name."""
    for name, value in given.items():
        if name not in valid:
            raise UnknownSettingError("There is no such setting.", f"{place}{name}", f"Choose from {', '.join(valid)}.")
        if not any(type(value) is type(choice) and value == choice for choice in valid[name]):
            raise PolicyError(f"{value!r} is not one of {', '.join(map(repr, valid[name]))}.", f"{place}{name}")


def changed(document: Document, changes: Mapping[str, Value]) -> Document:
    """A copy of the document with other values for some settings."""
    result = dict(document)
    for name, value in changes.items():
        member = "scoring" if name in _scoring_options(document) else "settings"
        result[member] = {**result.get(member, {}), name: value}
    return result


def check_settings(document: Document) -> None:
    """Refuse settings, conditions and repeats that name what the document does not have."""
    valid = choices(document)
    rules = [step["rule"] for step in document["steps"]]
    others = [entry for entry in document.get("equivalences", []) if entry["rule"] != entry["type"]]
    names = {*_own_names(document | {"equivalences": others}), *document.get("settings", {})}
    taken = names & {*_scoring_options(document)}
    if taken:
        raise PolicyError("This is a scoring option, so it belongs in `scoring` and nowhere else.", min(taken))
    check_values(valid, document.get("settings", {}), "settings.")
    check_values(valid, document.get("scoring", {}), "scoring.")
    for at, step in enumerate([*document["steps"], *document.get("equivalences", [])]):
        unknown = set(step.get("rules", ())) - set(rules[:at])
        if unknown:
            raise PolicyError(f"{min(unknown)!r} is not one of the earlier rules {rules[:at]}.", f"rule {step['rule']}")
        for name, wanted in step.get("when", {}).items():
            for value in _listed(wanted):
                check_values(valid, {name: value}, f"rule {step['rule']}: when.")
    now: Document = values(document)
    if now["substitution_cost"] > now["deletion_cost"] + now["insertion_cost"]:
        raise PolicyError("It must not exceed deletion_cost and insertion_cost together.", "substitution_cost")


def active_steps(document: Document) -> list[Document]:
    """The steps that run, with repeats written out."""
    now, valid = values(document), choices(document)
    once: list[Document] = []
    steps: list[Document] = []
    for step in document["steps"]:
        if not _is_on(step, now, valid):
            continue
        if step["type"] == "repeat":
            again = [earlier for rule in step["rules"] for earlier in once if earlier["rule"] == rule]
            steps += [{**earlier, "rule": step["rule"]} for earlier in again] * int(step["times"])
        else:
            once.append(step)
            steps.append(step)
        if len(steps) > limits.MAX_POLICY_STEPS:
            raise PolicyError(
                f"There are over {limits.MAX_POLICY_STEPS} of them, once repeats are written out.", "steps"
            )
    return steps


def active_equivalences(document: Document) -> list[Document]:
    """The equivalences that are on, each with only the parts that are on."""
    now, valid = values(document), choices(document)
    return [
        entry | {"parts": [part for part in entry.get("parts", ()) if now[part] != valid[part][0]]}
        for entry in document.get("equivalences", [])
        if _is_on(entry, now, valid)
    ]


def _is_on(entry: Document, now: Mapping[str, Value], valid: Mapping[str, list[Value]]) -> bool:
    conditions = entry.get("when", {}).items()
    return now[entry["rule"]] != valid[entry["rule"]][0] and all(now[k] in _listed(v) for k, v in conditions)


def _listed(wanted: Value | list[Value]) -> list[Value]:
    return wanted if isinstance(wanted, list) else [wanted]
