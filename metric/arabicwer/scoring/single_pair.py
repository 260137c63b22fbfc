"""The one shortcut: a few short, plain pairs are counted one at a time, as arrays would cost more than they save."""

from itertools import repeat

from rapidfuzz.distance import LCSseq, Levenshtein

from arabicwer.align import bitparallel
from arabicwer.align.path import Unit
from arabicwer.align.plain import ROOM_FOR_CHOICE, edits
from arabicwer.align.syntax import holds_alternatives
from arabicwer.errors import InputError
from arabicwer.policy.policy import Policy

MAX_PAIRS, MAX_CHARACTERS = 24, 4_000
_LABELS = "".join(map(chr, range(1, MAX_CHARACTERS)))


def few_pairs(references: object, hypotheses: object) -> tuple[list[str], list[str]] | None:
    """The two sides as lists, if they are strings or short lists of them."""
    if type(references) is str and type(hypotheses) is str:
        return [references], [hypotheses]
    if type(references) is not list or type(hypotheses) is not list:
        return None
    if 0 < len(references) == len(hypotheses) <= MAX_PAIRS and set(map(type, references + hypotheses)) == {str}:
        return references.copy(), hypotheses.copy()
    return None


def count_each(
    references: list[str], hypotheses: list[str], policy: Policy, unit: Unit, split: bool
) -> list[tuple[int, ...]] | None:
    """For each pair N and the errors, or with `split` N, S, D and I.

    None if any pair is work for the arrays, as is any that must be refused.
    """
    if not policy.is_plain:
        return None
    counts: list[tuple[int, ...]] = []
    for reference, hypothesis in zip(references, hypotheses):  # noqa: B905 - `strict` would take a twentieth of the call
        sequences = _sequences(policy, unit, reference, hypothesis)
        if not sequences:
            return None
        ref, hyp = sequences
        errors = Levenshtein.distance(ref, hyp)
        counts.append((len(ref), *_edits(ref, hyp, errors, policy)) if split else (len(ref), errors))
    return counts


def _sequences(policy: Policy, unit: Unit, reference: str, hypothesis: str) -> tuple[str, str] | None:
    """The pair with one character for each unit."""
    if len(reference) + len(hypothesis) > MAX_CHARACTERS or ("{" in reference and holds_alternatives(reference)):
        return None
    for_references, for_hypotheses = policy.normalizers
    try:
        ref, hyp = for_references.words(reference), for_hypotheses.words(hypothesis)
    except InputError:
        return None
    if unit == "char":
        return " ".join(ref), " ".join(hyp)
    if len(ref) > len(_LABELS):
        return None
    # Words that the reference lacks match nothing, so they can all share one label.
    label = dict(zip(ref, _LABELS, strict=False)).get
    return "".join(map(label, ref)), "".join(map(label, hyp, repeat("\0")))  # type: ignore[arg-type]


def _edits(ref: str, hyp: str, errors: int, policy: Policy) -> tuple[int, int, int]:
    surplus = len(ref) - len(hyp)
    substitutions = errors - abs(surplus)
    # Trading two substitutions for a deletion and an insertion gains a hit, and often no more hits are possible.
    if substitutions >= ROOM_FOR_CHOICE and LCSseq.similarity(ref, hyp) > min(len(ref), len(hyp)) - substitutions:
        substitutions = bitparallel.substitutions(ref, hyp, policy.alignment.tie_break, errors)
    return edits(errors, surplus, substitutions)
