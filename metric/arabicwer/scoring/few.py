"""A few short pairs, one at a time: below a couple of dozen, setting up arrays costs more than it saves."""

from itertools import repeat

import numpy as np

from arabicwer.align import bitwise
from arabicwer.align.batch import ROOM_FOR_CHOICE, edits
from arabicwer.align.distance import distance, most_hits
from arabicwer.align.path import Unit
from arabicwer.align.syntax import holds_alternatives
from arabicwer.errors import InputError
from arabicwer.policy import Policy
from arabicwer.sequences import Indices

MOST_PAIRS, MOST_CHARACTERS = 24, 4_000
_LABELS = "".join(map(chr, range(1, MOST_CHARACTERS)))


def only_pair(references: object, hypotheses: object) -> tuple[str, str] | None:
    """The two texts, if the input is one pair, bare or in lists."""
    if type(references) is list and type(hypotheses) is list and len(references) == len(hypotheses) == 1:
        references, hypotheses = references[0], hypotheses[0]
    return (references, hypotheses) if type(references) is str and type(hypotheses) is str else None


def sequences(policy: Policy, unit: Unit, reference: str, hypothesis: str) -> tuple[str, str] | None:
    """The pair with one character for each unit, or None if it is work for the batch engine."""
    if not policy.is_plain or len(reference) + len(hypothesis) > MOST_CHARACTERS:
        return None
    if "{" in reference and holds_alternatives(reference):
        return None
    ours, theirs = policy.normalizers
    try:
        said, heard = ours.words(reference), theirs.words(hypothesis)
    except InputError:
        return None
    if unit == "char":
        return " ".join(said), " ".join(heard)
    if len(said) > len(_LABELS):
        return None
    # Words that the reference lacks match nothing, so they can all share one label.
    label = dict(zip(said, _LABELS, strict=False)).get
    return "".join(map(label, said)), "".join(map(label, heard, repeat("\0")))  # type: ignore[arg-type]


def count(policy: Policy, unit: Unit, reference: str, hypothesis: str, split: bool = False) -> tuple[int, ...] | None:
    """Count one pair without any arrays.

    Args:
        policy: How to normalise and align.
        unit: Words or characters.
        reference: A reference that is not in sclite's syntax.
        hypothesis: Its hypothesis.
        split: Whether to tell substitutions, deletions and insertions apart.

    Returns:
        N and the errors, or with `split` N, S, D and I. None if the pair is work for a `Pairing`, as is any pair that
        must be refused.
    """
    if not (pair := sequences(policy, unit, reference, hypothesis)):
        return None
    said, heard = pair
    errors, surplus = distance(said, heard), len(said) - len(heard)
    if not split:
        return len(said), errors
    substitutions = errors - abs(surplus)
    # Trading two substitutions for a deletion and an insertion gains a hit, and often no more hits are possible.
    if substitutions >= ROOM_FOR_CHOICE and most_hits(said, heard) > min(len(said), len(heard)) - substitutions:
        substitutions = bitwise.substitutions(said, heard, policy.alignment.tie_break, errors)
    return len(said), *edits(errors, surplus, substitutions)


def counts(
    policy: Policy, unit: Unit, references: list[str], hypotheses: list[str], split: bool = True
) -> Indices | None:
    """`count` for each pair, as columns. None if the pairs are too many, or any is work for the arrays."""
    if not 0 < len(references) <= MOST_PAIRS:
        return None
    columns = []
    for reference, hypothesis in zip(references, hypotheses, strict=True):
        if not (column := count(policy, unit, reference, hypothesis, split)):
            return None
        columns.append(column)
    return np.array(columns, np.int32).T
