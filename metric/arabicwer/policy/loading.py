"""Find, read and validate policies. A policy is only data: loading one runs no code and fetches nothing."""

import json
import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from arabicwer.errors import PolicyError, at
from arabicwer.policy import additions, lexicons
from arabicwer.policy import document as documents
from arabicwer.policy.catalogue import CATALOGUE
from arabicwer.policy.document import STANDARD, Document, Value
from arabicwer.policy.policy import Policy
from arabicwer.resources import bundled

PolicyLike = str | os.PathLike[str] | Mapping[str, Any] | Policy

Chain = tuple[Path, ...]
"""The files that are being loaded, each of which extends the next."""

_DERIVED = re.compile(r"(custom/)?([\w/-]+)\[(.+)\]")


def list_policies() -> list[Policy]:
    """The built-in policies, with the older versions of those that have several."""
    return list(map(_built_in, CATALOGUE.released))


def load_policy(policy: PolicyLike) -> Policy:
    """Load a policy.

    Args:
        policy: A short name, which means the newest policy of that name; a full or derived id; eight or more
            characters of a built-in policy's hash; the path of a policy file; its content as a dict; or a `Policy`,
            which is returned as it is.

    Raises:
        PolicyError: There is no such policy, or it is not valid.

    >>> load_policy("lenient").id
    'arabicwer-1/lenient'
    """
    if isinstance(policy, str) and policy in CATALOGUE.newest:
        return _built_in(CATALOGUE.newest[policy])
    if isinstance(policy, str) and policy in CATALOGUE.released:
        return _built_in(policy)
    if isinstance(policy, Policy):
        return policy
    if isinstance(policy, Mapping):
        try:
            text = json.dumps(dict(policy))
        except (TypeError, ValueError, RecursionError) as error:
            raise PolicyError(f"It is not JSON data: {error}.", "policy") from None
        return _parse(text, "policy", Path())
    derived = _DERIVED.fullmatch(policy) if isinstance(policy, str) else None
    if derived:
        is_id, name, assignments = derived.groups()
        policy_id = (CATALOGUE.first if is_id else CATALOGUE.newest).get(name, name)
        if policy_id in CATALOGUE.released:
            return with_assignments(_built_in(policy_id), assignments.split("+"))
    if isinstance(policy, os.PathLike) or (isinstance(policy, str) and _is_file(Path(policy))):
        return _from_file(Path(policy))
    if isinstance(policy, str) and (cited := CATALOGUE.with_hash(policy)):
        return _built_in(cited)
    raise PolicyError(
        f"Unknown policy {policy!r}.", remedy=f"Give the path of a policy file or one of {', '.join(CATALOGUE.names)}."
    )


def with_assignments(policy: Policy, assignments: Iterable[str]) -> Policy:
    """Apply settings written as `name=value`, where the case of the value does not matter."""
    written = {name: value for name, _, value in (assignment.partition("=") for assignment in assignments)}
    # Twice, because a rule that is being switched on brings settings of its own.
    changes = _typed(written, policy.choices)
    return policy.with_(**_typed(written, policy.choices_with(changes)))


def _typed(written: Mapping[str, str], choices: Mapping[str, list[Value]]) -> dict[str, Value]:
    spellings = {(name, str(value).lower()): value for name, valid in choices.items() for value in valid}
    return {name: spellings.get((name, value.lower()), value) for name, value in written.items()}


@cache
def _built_in(policy_id: str) -> Policy:
    path = bundled(f"policies/{CATALOGUE.short_id(policy_id)}.json")
    return _assemble(json.loads(path.read_bytes()), path.parent)


def _is_file(path: Path) -> bool:
    """Whether a string was meant as a path. `os.path` answers False for one that no file could have."""
    return path.name.lower().endswith(".json") or os.path.isfile(path)  # noqa: PTH113


def _from_file(path: Path, extending: Chain = ()) -> Policy:
    text = lexicons.read_text(path)
    if path.resolve() in extending:
        raise PolicyError("`extends` leads back to this file.", str(path))
    policy = _parse(text, str(path), path.parent, (*extending, path.resolve()))
    return replace(policy, files=(path, *policy.files))


def _parse(text: str, origin: str, folder: Path, extending: Chain = ()) -> Policy:
    try:
        document = json.loads(text, object_pairs_hook=_unique_members)
        _validate(document)
        policy = _assemble(document, folder, extending)
        if policy.spec == STANDARD:
            documents.check_standard(policy.settings)
        return policy.checked()
    except json.JSONDecodeError as error:
        raise PolicyError(f"It is not valid JSON: {error.msg}.", at(origin, error.lineno)) from None
    except RecursionError:
        raise PolicyError("It is nested too deeply.", origin) from None
    except PolicyError as error:
        raise error.inside(origin) from None
    except ValueError as error:  # such as a number of too many digits, or a lone surrogate
        raise PolicyError(f"It cannot be read: {error}.", origin) from None


def _unique_members(members: list[tuple[str, object]]) -> Document:
    for name, count in Counter(name for name, _ in members).items():
        if count > 1:
            raise PolicyError(f"The member {name!r} is given twice.")
    return dict(members)


def _validate(document: object) -> None:
    from jsonschema import Draft202012Validator

    for error in Draft202012Validator(documents.format_file("policy.schema")).iter_errors(document):
        message = error.message if len(error.message) < 500 else f"...{error.message[-300:]}"
        if error.validator == "additionalProperties" and isinstance(error.schema, dict):
            message += f"; the members are {', '.join(error.schema['properties'])}"
        raise PolicyError(f"{message}.", error.json_path.removeprefix("$").lstrip(".") or "top level")


def _assemble(document: Document, folder: Path, extending: Chain = ()) -> Policy:
    """Write out what the file only points to, so that the hash covers it."""
    meta, files = document.get("meta", {}), lexicons.files_of(document, folder)
    if document["spec"] != STANDARD:
        document = {"unicode_version": "18.0.0", **document}
        own = lexicons.written_out(document, folder)
        document.pop("steps_before", None)
        parent = _parent(document.pop("extends"), folder, extending) if "extends" in document else None
        if parent:
            files += parent.files
        base = parent.as_steps() if parent else {"steps": []}
        merged = {m: base[m] | document[m] for m in ("choices", "settings", "scoring") if m in base and m in document}
        document = base | document | merged | {"steps": own["steps_before"] + base["steps"] + own["steps"]}
        if "equivalences" in document:
            document["equivalences"] = base.get("equivalences", []) + own["equivalences"]
        document = additions.included(document, parent.language if parent else "ar")
    return Policy(
        documents.canonical(document), meta.get("description", ""), meta.get("source", ""), files=tuple(files)
    )


def _parent(name: str, folder: Path, extending: Chain) -> Policy:
    """The policy that a file extends. A short name means the first policy that had it, so the file keeps its hash."""
    policy_id = CATALOGUE.first.get(name, name)
    if policy_id in CATALOGUE.released:
        return _built_in(policy_id)
    if not _is_file(folder / name):
        raise PolicyError(f"{name!r} is neither a policy file nor one of {', '.join(CATALOGUE.released)}.", "extends")
    return _from_file(folder / name, extending)
