"""The policies that reports were made under. They serve again where the caller names none."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import Any

from arabicwer.corpus import Corpus
from arabicwer.errors import PolicyError
from arabicwer.languages.choice import Choice
from arabicwer.messages import Message
from arabicwer.policy.catalogue import CATALOGUE
from arabicwer.policy.loading import load_policy
from arabicwer.policy.policy import Policy

_Record = Mapping[str, Any]


def saved_for_whole(corpus: Corpus) -> Choice | None:
    """The policies of the reports that a corpus was read from, if any.

    Raises:
        PolicyError: They cite different policies, or one for each test set.
    """
    saved = corpus.provenance.choices
    if not saved:
        return None
    numbers = sorted({number for own in _covering(saved, corpus.groups).values() for number in own})
    return _agreed([saved[number] for number in numbers] or saved)


def saved_by_group(corpus: Corpus, groups: Iterable[str]) -> dict[str, Choice]:
    """`saved_for_whole` for each of some groups that a report holds."""
    saved = corpus.provenance.choices
    agreed = cache(lambda numbers: _agreed([saved[number] for number in numbers]))
    return {group: agreed(numbers) for group, numbers in _covering(saved, groups).items() if numbers}


def _covering(saved: Sequence[_Record], groups: Iterable[str]) -> dict[str, tuple[int, ...]]:
    """The numbers of the choices that are for each group."""
    named = [set(each["groups"] or ()) for each in saved]
    return {group: tuple(n for n, own in enumerate(named) if group in own or not own) for group in groups}


def _agreed(saved: Sequence[_Record]) -> Choice:
    """What some choices share: all their policies, or else the one that they cite."""
    first, *others = choices = list(map(saved_choice, saved))
    cited = dict.fromkeys(choice.main for choice in choices)
    if len(cited) > 1:
        cause = Message(
            "These utterances were reported under different policies: {policies}.",
            policies=", ".join(f"{policy.id} ({policy.sha256[:12]})" for policy in cited),
        )
        raise PolicyError(cause, remedy=Message("Name the one to score them all under with {option:policy}."))
    return first if all(choice == first for choice in others) else Choice.of(first.main)


def saved_choice(saved: _Record, known: Iterable[Policy] = ()) -> Choice:
    """One of the choices of a report's `run`. A policy that it cites and does not hold must be among the `known`."""
    by_hash = {policy.sha256: policy for policy in known}
    policies = {
        entry["policy_id"]: by_hash.get(entry["policy_sha256"]) or _saved_policy(entry) for entry in saved["policies"]
    }
    extra = tuple(policies[name] for name in saved["extra"])
    return Choice(tuple(policies.values()), policies[saved["main"]], extra, tuple(saved["notes"]))


def _saved_policy(entry: _Record) -> Policy:
    """A report may come from anyone, so its policy may name no file."""
    name = entry["policy_id"]
    is_ours = name in CATALOGUE.released or re.fullmatch(r"custom/[\w/-]+\[.+\]", name)
    with suppress(PolicyError):
        policy = load_policy(dict(entry["definition"]) if "definition" in entry else name if is_ours else {})
        if policy.sha256 == entry["policy_sha256"] and not ("definition" in entry and policy.files):
            return policy
    cause = Message(
        "The report cites {policy} (SHA-256 {hash}), but holds no such policy.",
        policy=name,
        hash=entry["policy_sha256"],
    )
    raise PolicyError(cause, remedy=Message("Give its file with {option:policy}."))
