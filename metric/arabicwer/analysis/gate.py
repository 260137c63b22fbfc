"""Each system against a baseline: the change on each test set, the utterances and causes that moved, and a verdict."""

import math
import re
from numbers import Real
from pathlib import PurePath
from typing import NamedTuple

import numpy as np

from arabicwer.analysis.explanation import Explanation
from arabicwer.analysis.intervals import ROUNDING
from arabicwer.analysis.ranking import Ranking, Standing
from arabicwer.analysis.utterances import excerpt
from arabicwer.corpus import Corpus
from arabicwer.errors import InputError
from arabicwer.messages import Message
from arabicwer.readers.options import quote
from arabicwer.render.tables import Column, Interval, Table, bounds, rate, signed
from arabicwer.sequences import Indices

_LISTED_CAUSES = 5


class Change(NamedTuple):
    """A system's rate less the baseline's, in the pool or in one group.

    Attributes:
        group: None for the pool.
        rate: None if the system lacks it.
        points: In percentage points, like `ci95`. It is positive where the system is worse.
    """

    system: str
    group: str | None
    baseline_rate: float
    rate: float | None
    points: float | None
    ci95: Interval | None

    def exceeds(self, max_rise: float | None) -> bool:
        """Whether it fails a gate. A test set that the system lacks does."""
        return max_rise is not None and (self.points is None or self.points > max_rise + 100 * ROUNDING)


class Move(NamedTuple):
    """An utterance on which a system has more errors than the baseline, or fewer."""

    id: str
    baseline_errors: int
    errors: int
    reference: str
    baseline_hypothesis: str
    hypothesis: str


class Gate(NamedTuple):
    """What a comparison is asked to hold its systems to."""

    baseline: str
    max_rise: float | None = None


def gate_for(corpus: Corpus, baseline: str | None, max_rise: float | None) -> Gate | None:
    """Check the caller's arguments. A baseline may be named by its file, with or without the extension."""
    if max_rise is not None and not (isinstance(max_rise, Real) and 0 <= max_rise < math.inf):
        raise InputError(Message("{option:max_rise} must be a number of points, from 0 up."))
    if baseline is None and max_rise is not None:
        raise InputError(Message("{option:max_rise} needs {option:baseline}."))
    if baseline is None:
        return None
    baseline = str(baseline)
    alike = [name for name in corpus.systems if name in _short_names(baseline) or baseline in _short_names(name)]
    if baseline not in corpus.systems and len(alike) != 1:
        cause = Message(
            "{option:baseline} names {name}, but the systems are {systems}.",
            name=quote(baseline),
            systems=quote(*corpus.systems),
        )
        raise InputError(cause)
    return Gate(baseline if baseline in corpus.systems else alike[0], None if max_rise is None else float(max_rise))


def _short_names(path: str) -> set[str]:
    """A file's name, with and without its extension. The .1 of model-3.1 is none."""
    name = PurePath(path).name
    return {name, re.sub(r"\.[A-Za-z]\w*$", "", name)}


def changes_from(baseline: str, systems: list[str], ranking: Ranking) -> list[Change]:
    """For each other system, its change in each group and in the pool, wherever the baseline has a rate."""
    standings: list[tuple[str | None, Standing]] = [*ranking.groups.items()]
    if len(standings) != 1:
        standings.append((None, ranking.pooled))
    changes = []
    for system in systems:
        for group, standing in standings:
            before = standing.cells[baseline].rate if baseline in standing.cells else None
            if system != baseline and before is not None:
                changes.append(_change(standing, group, system, baseline, before))
    return changes


def _change(standing: Standing, group: str | None, system: str, baseline: str, before: float) -> Change:
    for test in standing.differences:
        if {test.better, test.worse} == {system, baseline}:
            sign = 100 if test.worse == system else -100
            low, high = sorted(sign * end for end in test.ci95 or (0, 0))
            return Change(
                system,
                group,
                before,
                standing.cells[system].rate,
                sign * test.difference + 0.0,
                test.ci95 and (low, high),
            )
    return Change(system, group, before, None, None, None)


def verdict(changes: list[Change], gate: Gate, measure: str) -> list[Message]:
    """Whether the gate is passed, and each place where it is not."""
    if gate.max_rise is None:
        return []
    if not changes:
        return [Message("FAILED: {baseline} has no rate to compare with.", baseline=gate.baseline)]
    passed = Message(
        "PASSED: no {measure} rises over that of {baseline} by more than {limit:g} points.",
        measure=measure,
        baseline=gate.baseline,
        limit=gate.max_rise,
    )
    return [_failure(change, gate.max_rise) for change in changes if change.exceeds(gate.max_rise)] or [passed]


def _failure(change: Change, limit: float) -> Message:
    line = Message("FAILED: {system} rises by {points:.2f} points on {where}; the limit is {limit:g}.")
    if change.points is None:
        line = Message("FAILED: {system} has no rate on {where}; the limit is {limit:g}.")
    where = Message("all utterances together") if change.group is None else change.group
    return line.with_fields(system=change.system, points=change.points, where=where, limit=limit)


def change_table(changes: list[Change], gate: Gate, measure: str, caption: str) -> Table:
    """A row for each change."""

    def interval(row: Change) -> str:
        return "[{:+.2f}, {:+.2f}]".format(*row.ci95) if row.ci95 else "n/a"

    columns = [
        Column("system", data="system", text="system", html=Message("System"), style="name"),
        Column("group", data="group"),
        Column(lambda row: row.group or Message("Pooled"), text="test set", html=Message("Group"), style="name"),
        rate("baseline_rate", text=gate.baseline, html=gate.baseline),
        rate("rate", text="now", html=Message("Now")),
        *(Column(name, data=name) for name in ("baseline_rate", "rate", "points")),
        Column(lambda row: signed(row.points), text="change", html=Message("Change")),
        Column(interval, text="95% interval", html=Message("95% interval")),
        *bounds("ci95", "points"),
        Column(lambda row: "FAILED" if row.exceeds(gate.max_rise) else "", text="", style="remark"),
    ]
    return Table(changes, columns, caption, measure, is_main=lambda row: row.exceeds(gate.max_rise))


def moves(
    corpus: Corpus, systems: tuple[str, str], errors: tuple[Indices, Indices], rows: Indices
) -> tuple[list[Move], list[Move]]:
    """Of some rows, those that got worse from one system to the other, and those that got better, the most first."""
    rises = errors[1][rows] - errors[0][rows]
    names, references = corpus.names(), corpus.references[0][:]
    before, after = (corpus.systems[system][:] for system in systems)

    def listed(sizes: Indices) -> list[Move]:
        order = rows[(-sizes).argsort(kind="stable")[: np.count_nonzero(sizes > 0)]].tolist()
        return [
            Move(names[row], int(errors[0][row]), int(errors[1][row]), references[row], before[row], after[row])
            for row in order
        ]

    return listed(rises), listed(-rises)


def move_table(listed: list[Move], top: int, title: str) -> Table:
    """A row for each of the first moves. Users' words stand last, where their direction disturbs no other column."""
    columns = [
        Column("id", text=title, style="name"),
        Column("baseline_errors", text="errors before"),
        Column("errors", text="now"),
        Column(lambda row: excerpt(row.hypothesis) or "*", text="hypothesis now", style="words"),
    ]
    return Table(listed[:top], columns)


def cause_table(baseline: Explanation, system: Explanation) -> Table:
    """The causes that moved most between two systems, of those that their policy counts."""
    counted = baseline.counted_causes | system.counted_causes
    before, after = ([share for share in each.shares[None] if share.cause in counted] for each in (baseline, system))
    rises = [
        (new, (new.points or 0) - (old.points or 0))
        for old, new in zip(before, after, strict=True)
        if old.errors != new.errors
    ]
    rises.sort(key=lambda row: -abs(row[1]))
    columns = [
        Column(lambda row: row[0].label, text="cause that moved", style="name"),
        Column(lambda row: signed(row[1]), text="points of raw WER"),
    ]
    return Table(rises[:_LISTED_CAUSES], columns)
