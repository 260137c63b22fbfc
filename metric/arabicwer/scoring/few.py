"""A few short pairs, one at a time: below a couple of dozen, setting up arrays costs more than it saves."""

from itertools import repeat

from arabicwer.align import bitwise
from arabicwer.align.distance import distance
from arabicwer.align.path import DELETE, INSERT, SUBSTITUTE
from arabicwer.errors import InputError
from arabicwer.policy import Policy
from arabicwer.scoring.engine import Unit

MOST_PAIRS, MOST_CHARACTERS = 24, 4_000
_LABELS = "".join(map(chr, range(1, MOST_CHARACTERS)))


def sequences(policy: Policy, unit: Unit, reference: str, hypothesis: str) -> tuple[str, str] | None:
    """The pair with one character for each unit, or None if it is work for the batch engine."""
    if not policy.is_plain or len(reference) + len(hypothesis) > MOST_CHARACTERS:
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


def counts(policy: Policy, unit: Unit, references: list[str], hypotheses: list[str]) -> list[tuple[int, ...]] | None:
    """N, S, D and I of each pair."""
    rows: list[tuple[int, ...]] = []
    for reference, hypothesis in zip(references, hypotheses, strict=True):
        if not (pair := sequences(policy, unit, reference, hypothesis)):
            return None
        path = bitwise.align(*pair, policy.alignment.tie_break, distance(*pair))
        rows.append((len(pair[0]), path.count(SUBSTITUTE), path.count(DELETE), path.count(INSERT)))
    return rows
