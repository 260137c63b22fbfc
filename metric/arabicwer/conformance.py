"""Check this package, or another implementation's answers, against the fixtures."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from arabicwer.api.scores import score
from arabicwer.errors import InputError
from arabicwer.policy import Policy, PolicyLike, load_policy
from arabicwer.policy.loading import with_assignments
from arabicwer.render.data import Record
from arabicwer.resources import bundled

FIELDS = ("reference", "hypothesis", "words", "characters", "alignment")
_CHUNK_FIELDS = ("type", "ref_start", "ref_end", "hyp_start", "hyp_end")


class Case(NamedTuple):
    """One fixture under one policy. With `alternatives`, the reference is in sclite's syntax."""

    id: str
    policy: str
    reference: str
    hypothesis: str
    alternatives: bool
    expected: Record

    @property
    def question(self) -> Record:
        """All that another implementation is told."""
        return {field: value for field, value in self._asdict().items() if field != "expected"}


class Failure(NamedTuple):
    """A field of an answer that is not the expected one."""

    case: Case
    field: str
    got: object


def cases(policies: Iterable[PolicyLike] = ()) -> list[Case]:
    """All the cases, or those of some built-in policies."""
    wanted = {load_policy(policy).id for policy in policies}
    found = [
        Case(row["id"], expected["policy"], row["reference"], row["hypothesis"], row["alternatives"], expected)
        for path in sorted(bundled("fixtures/data").glob("*.jsonl"))
        for row in map(json.loads, path.read_bytes().splitlines())
        for expected in row["expected"]
        if not wanted or load_policy(expected["policy"]).id in wanted
    ]
    missing = wanted - {load_policy(case.policy).id for case in found}
    if missing:
        raise InputError(f"There are fixtures only for the built-in policies, not for {min(missing)}.")
    return found


def answers(asked: list[Case], assignments: Iterable[str] = ()) -> Iterator[Record]:
    """This package's answers, with any settings changed as `name=value`."""
    by_policy: dict[str, list[Case]] = defaultdict(list)
    for case in asked:
        by_policy[case.policy].append(case)
    for name, some in by_policy.items():
        yield from answers_under(with_assignments(load_policy(name), assignments), some)


def answers_under(policy: Policy, asked: list[Case]) -> Iterator[Record]:
    """This package's answers under one policy, whichever the cases name."""
    for alternatives in (False, True):
        alike = [case for case in asked if case.alternatives == alternatives]
        if alike:
            yield from _answers_in_one_batch(policy, alike)


def _answers_in_one_batch(policy: Policy, asked: list[Case]) -> Iterator[Record]:
    texts = [case.reference for case in asked], [case.hypothesis for case in asked]
    words, characters = (score(*texts, policy, unit, alternatives=asked[0].alternatives) for unit in ("word", "char"))
    for row, case in enumerate(asked):
        yield {
            "id": case.id,
            "policy": case.policy,
            "reference": " ".join(words.references[row]),
            "hypothesis": " ".join(words.hypotheses[row]),
            "words": dict(zip("NSDI", words.counted.rows[:, row].tolist(), strict=True)),
            "characters": dict(zip("NSDI", characters.counted.rows[:, row].tolist(), strict=True)),
            "alignment": [dict(zip(_CHUNK_FIELDS, chunk, strict=True)) for chunk in words.alignments[row]],
        }


def failures(asked: list[Case], given: Iterable[Record], fields: Iterable[str] = FIELDS) -> list[Failure]:
    """The first wrong field of each case. A case with no answer fails."""
    by_case = {(answer["id"], answer["policy"]): answer for answer in given}
    found = []
    for case in asked:
        answer = by_case.get((case.id, case.policy), {})
        wrong = [field for field in fields if answer.get(field) != case.expected[field]]
        found += [Failure(case, field, answer.get(field)) for field in wrong[:1]]
    return found
