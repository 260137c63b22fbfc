"""Find, read and validate policies. A policy is only data: loading one runs no code and fetches nothing."""

import json
import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from arabicwer.errors import PolicyError
from arabicwer.policy import document as documents
from arabicwer.policy import lexicons
from arabicwer.policy.catalogue import CATALOGUE
from arabicwer.policy.document import STANDARD, Document
from arabicwer.policy.policy import Policy
from arabicwer.resources import bundled

PolicyLike = str | os.PathLike[str] | Mapping[str, Any] | Policy

_NAMES = {
    key: name for policy_id, name in zip(CATALOGUE.released, CATALOGUE.names, strict=True) for key in (policy_id, name)
}
_DERIVED = re.compile(r"(?:custom/)?([\w/-]+)\[(.+)\]")


def list_policies() -> list[Policy]:
    """The built-in policies."""
    return list(map(_built_in, CATALOGUE.names))


def load_policy(policy: PolicyLike) -> Policy:
    """Load a policy given as a short name, a full or derived id, a path, a dict or a Policy."""
    if isinstance(policy, str) and policy in _NAMES:
        return _built_in(_NAMES[policy])
    if isinstance(policy, Policy):
        return policy
    if isinstance(policy, Mapping):
        try:
            text = json.dumps(dict(policy))
        except (TypeError, ValueError, RecursionError) as error:
            raise PolicyError(f"policy: not JSON data: {error}") from None
        return _parse(text, "policy", Path())
    if isinstance(policy, str) and (derived := _DERIVED.fullmatch(policy)) and derived[1] in _NAMES:
        return with_assignments(load_policy(derived[1]), derived[2].split("+"))
    if isinstance(policy, os.PathLike) or (
        isinstance(policy, str) and (policy.lower().endswith(".json") or os.path.isfile(policy))  # noqa: PTH113
    ):
        return _parse(lexicons.read_text(Path(policy)), str(policy), Path(policy).parent)
    raise PolicyError(
        f"unknown policy {policy!r}; give the path of a policy file or one of {', '.join(CATALOGUE.names)}"
    )


def with_assignments(policy: Policy, assignments: Iterable[str]) -> Policy:
    """Apply settings written as `name=value`."""
    changes = {}
    for assignment in assignments:
        name, _, written = assignment.partition("=")
        spellings = {str(value).lower(): value for value in policy.choices.get(name, [])}
        changes[name] = spellings.get(written.lower(), written)
    return policy.with_(**changes)


@cache
def _built_in(name: str) -> Policy:
    path = bundled(f"policies/{name}.json")
    return _assemble(json.loads(path.read_bytes()), path.parent)


def _parse(text: str, origin: str, folder: Path) -> Policy:
    try:
        document = json.loads(text, object_pairs_hook=_unique_members)
        _validate(document)
        policy = _assemble(document, folder)
        if policy.spec == STANDARD:
            documents.check_standard(policy.settings)
        return policy.checked()
    except json.JSONDecodeError as error:
        raise PolicyError(f"{origin}, line {error.lineno}: not valid JSON: {error.msg}") from None
    except RecursionError:
        raise PolicyError(f"{origin}: nested too deeply") from None
    except ValueError as error:
        raise PolicyError(f"{origin}: {error}") from None


def _unique_members(members: list[tuple[str, object]]) -> Document:
    for name, count in Counter(name for name, _ in members).items():
        if count > 1:
            raise PolicyError(f"the member {name!r} is given twice")
    return dict(members)


def _validate(document: object) -> None:
    from jsonschema import Draft202012Validator

    for error in Draft202012Validator(documents.format_file("policy.schema")).iter_errors(document):
        message = error.message if len(error.message) < 500 else f"...{error.message[-300:]}"
        if error.validator == "additionalProperties" and isinstance(error.schema, dict):
            message += f"; the members are {', '.join(error.schema['properties'])}"
        raise PolicyError(f"{error.json_path.removeprefix('$').lstrip('.') or 'top level'}: {message}")


def _assemble(document: Document, folder: Path) -> Policy:
    """Write out what the file only points to, so that the hash covers it."""
    meta = document.get("meta", {})
    if document["spec"] != STANDARD:
        document = {"unicode_version": "18.0.0", **document}
        before, after = (
            [_with_entries(step, folder) for step in document.pop(member, [])] for member in ("steps_before", "steps")
        )
        base = _base(document.pop("extends")) if "extends" in document else {"steps": []}
        merged = {m: base[m] | document[m] for m in ("choices", "settings", "scoring") if m in base and m in document}
        document = base | document | merged | {"steps": before + base["steps"] + after}
    return Policy(documents.canonical(document), meta.get("description", ""), meta.get("source", ""))


def _base(name: str) -> Document:
    if name not in _NAMES:
        raise PolicyError(f"extends: {name!r} is not one of {', '.join(CATALOGUE.names)}")
    return load_policy(name).as_steps()


def _with_entries(step: Document, folder: Path) -> Document:
    if step["type"] not in lexicons.COLUMNS:
        return step
    if ("file" in step) == ("entries" in step):
        raise PolicyError(f"rule {step['rule']}: give either `file` or `entries`")
    if "file" in step:
        entries = lexicons.read(folder / step.pop("file"), step["type"])
    else:
        rows = [(f"rule {step['rule']}: entries[{at}]", row) for at, row in enumerate(step["entries"])]
        entries = lexicons.checked(rows, step["type"])
    return step | {"entries": entries}
