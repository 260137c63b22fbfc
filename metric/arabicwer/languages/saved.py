"""The policies that reports were made under. They serve again where the caller names none."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from arabicwer.corpus import Corpus
from arabicwer.errors import PolicyError
from arabicwer.languages.choice import Choice
from arabicwer.languages.sets import SetChoices
from arabicwer.messages import Message
from arabicwer.policy.catalogue import CATALOGUE
from arabicwer.policy.loading import load_policy
from arabicwer.policy.policy import Policy


def choices_of_reports(corpus: Corpus, *, one: bool, whole: bool = False) -> SetChoices | None:
    """Those of the reports that a corpus was read from, if they fit its groups.

    Args:
        one: Whether to take only the policy to cite.
        whole: Whether one choice must serve for all the utterances.

    Raises:
        PolicyError: The reports disagree.
    """
    run = corpus.provenance.run
    if "rivals" in run:
        cause = Message("The reports cite different policies: {policies}.", policies=", ".join(run["rivals"]))
        raise PolicyError(cause, remedy=Message("Name the one to score them all under with {option:policy}."))
    saved = run.get("choices", [])
    by_set = saved and not whole and {group for each in saved for group in each["groups"] or ()} == {*corpus.groups}
    if len(saved) != 1 and not by_set:
        return None
    return [
        (Choice((choice.main,), choice.main, (), choice.notes) if one else choice, groups)
        for choice, groups in saved_choices(saved)
    ]


def saved_choices(saved: Sequence[Mapping[str, Any]], known: Iterable[Policy] = ()) -> SetChoices:
    """The policies of a report's `run`. Those that it cites and does not hold must be among the `known`."""
    by_hash = {policy.sha256: policy for policy in known}
    choices = []
    for each in saved:
        policies = {
            entry["policy_id"]: by_hash.get(entry["policy_sha256"]) or _saved_policy(entry)
            for entry in each["policies"]
        }
        extra = tuple(policies[name] for name in each["extra"])
        choices.append(
            (Choice(tuple(policies.values()), policies[each["main"]], extra, tuple(each["notes"])), each["groups"])
        )
    return choices


def _saved_policy(entry: Mapping[str, Any]) -> Policy:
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
