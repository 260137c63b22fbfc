"""Which policies serve when the caller names none."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from os import PathLike

from arabicwer.errors import PolicyError, UrduPolicyRequiredError
from arabicwer.policy import CATALOGUE, Policy, PolicyLike, load_policy
from arabicwer.policy.urdu import is_plainly_urdu
from arabicwer.scoring.inputs import Chunk

Policies = PolicyLike | Iterable[PolicyLike]


def language_of(references: Sequence[str]) -> str:
    return "ur" if is_plainly_urdu(references) else "ar"


def refuse_urdu(references: Sequence[str]) -> None:
    if is_plainly_urdu(references):
        raise UrduPolicyRequiredError(
            f"this text is Urdu, and the default policy, {CATALOGUE.default['ar']}, merges Urdu letters (ھ with ہ). "
            f"Name a policy: {CATALOGUE.default['ur']!r} for scores comparable with urdunorm's, "
            f"or {CATALOGUE.spoken['ur']!r} to forgive spacing and number forms too"
        )


def one_policy(policy: PolicyLike | None, references: Sequence[str]) -> Policy:
    if policy is None:
        refuse_urdu(references)
    return load_policy(CATALOGUE.default["ar"] if policy is None else policy)


def many_policies(policies: Policies | None, references: Sequence[str]) -> list[Policy]:
    if policies is None:
        refuse_urdu(references)
        policies = CATALOGUE.sweep["ar"]
    listed = [policies] if is_one(policies) else policies
    loaded = list(dict.fromkeys(map(load_policy, listed)))  # type: ignore[arg-type]
    ids = [policy.id for policy in loaded]
    if not ids:
        raise PolicyError("the list of policies is empty")
    if twice := [policy_id for policy_id in ids if ids.count(policy_id) > 1]:
        raise PolicyError(f"two different policies have the id {twice[0]!r}")
    return loaded


def main_policy(policies: Sequence[Policy]) -> Policy:
    """The one to cite and to align under, unless another is chosen: a language's default, or else the last."""
    built_in = [policy for policy in policies if policy.id in CATALOGUE.released]
    return ([policy for policy in built_in if policy.name in CATALOGUE.default.values()] or policies)[-1]


def is_one(policies: object) -> bool:
    return isinstance(policies, str | PathLike | Mapping) or not isinstance(policies, Iterable)


def peek(chunks: Iterator[Chunk]) -> tuple[list[str], Iterator[Chunk]]:
    """The first chunk's references, by which the language is judged, and all the chunks again."""
    first = next(chunks, None)
    return (first.references[0], chain([first], chunks)) if first else ([], chunks)
