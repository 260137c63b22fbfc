"""Rank systems on all the pairs, on each group and in the mean over the groups, and test their differences."""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from typing import Literal, NamedTuple

from arabicwer.analysis import bootstrap
from arabicwer.analysis.bootstrap import Resampling, Spread
from arabicwer.analysis.intervals import ROUNDING, Estimate, mean_of, paired_test
from arabicwer.analysis.result import Level, identity_fields, interval_field, score_fields
from arabicwer.analysis.sampling import Clusters, clusters_of
from arabicwer.analysis.student import LEVEL
from arabicwer.corpus import Corpus
from arabicwer.messages import Message
from arabicwer.policy.policy import Policy
from arabicwer.render.data import Record
from arabicwer.render.tables import Interval, Rate
from arabicwer.scoring.score import Score
from arabicwer.sequences import Indices

Mark = Literal["best", "close", ""]
_MARKS: dict[str, Mark] = {"tie": "best", "chance": "close"}
"""By the verdict of the test against the best."""


class Difference(NamedTuple):
    """Two systems' rates, the lower first.

    Attributes:
        better: The system with the lower rate; in a tie, the one that was given first.
        worse: The other.
        difference: Zero in a tie.
        ci95: Its 95% interval.
        p_value: Two-sided.
        p_holm: Adjusted for the number of differences in this standing; with two systems it is `p_value`.
    """

    better: str
    worse: str
    difference: float
    ci95: Interval | None = None
    p_value: float | None = None
    p_holm: float | None = None

    @property
    def significant(self) -> bool:
        return self.p_holm is not None and self.p_holm < LEVEL

    @property
    def verdict(self) -> Literal["tie", "untested", "significant", "chance"]:
        if not self.difference:
            return "tie"
        if self.p_value is None:
            return "untested"
        return "significant" if self.significant else "chance"


class Cell(NamedTuple):
    """One system's place in a standing.

    Attributes:
        rate: None if the references are empty.
        ci95: Its 95% interval.
        mark: "best" for each system with the lowest rate; "close" for one that a test finds no worse.
        score: None for a mean over groups.
    """

    rate: float | None
    ci95: Interval | None
    mark: Mark
    score: Score | None


class Standing(NamedTuple):
    """The systems on one set of pairs, the best first."""

    cells: dict[str, Cell]
    differences: list[Difference]
    resampling: Resampling

    @property
    def behind_best(self) -> dict[str, Difference]:
        """Each other system's test against the best."""
        best = next(iter(self.cells), None)
        return {test.worse: test for test in self.differences if test.better == best}

    def shown(self, system: str) -> Rate | None:
        """A system's cell as a table shows it, or None if it has no place here."""
        cell = self.cells.get(system)
        return Rate(cell.rate, cell.ci95, cell.mark) if cell else None

    def fields(self, name: str) -> Record:
        """Its fields in the JSON report, where the rate has this name."""
        ranking = [
            {
                "system": system,
                **(score_fields(cell.score) if cell.score else {name: cell.rate}),
                f"{name}_ci95": interval_field(cell.ci95),
                "mark": cell.mark or None,
            }
            for system, cell in self.cells.items()
        ]
        differences = [
            test._asdict()
            | {"ci95": interval_field(test.ci95), "significant": test.significant, "tie": test.verdict == "tie"}
            for test in self.differences
        ]
        return {"ranking": ranking, "differences": differences}


class Entry(NamedTuple):
    """A system's rate with its uncertainty, and its score unless the rate is a mean over groups."""

    estimate: Estimate
    score: Score | None = None


def rank(entries: Mapping[str, Entry], resampling: Resampling) -> Standing:
    """Order the systems, test each two of them, and mark the best."""
    rates = {name: each.estimate.value for name, each in entries.items() if each.estimate.value is not None}
    order = sorted(entries, key=lambda name: round(rates.get(name, math.inf), 12))
    differences = []
    for better, worse in combinations(filter(rates.__contains__, order), 2):
        gap = rates[worse] - rates[better]
        difference = Difference(better, worse, gap if gap > ROUNDING else 0.0)
        of_better, of_worse = entries[better].estimate.jackknife, entries[worse].estimate.jackknife
        if of_better and of_worse:
            ci95, p_value = paired_test(difference.difference, of_worse - of_better)
            difference = difference._replace(ci95=ci95, p_value=p_value)
        differences.append(difference)
    differences = _holm(differences)

    verdicts = {each.worse: each.verdict for each in differences if each.better == order[0]}
    cells = {}
    for name in order:
        verdict, entry = verdicts.get(name, "tie" if name in rates else "untested"), entries[name]
        cells[name] = Cell(entry.estimate.value, entry.estimate.interval, _MARKS.get(verdict, ""), entry.score)
    return Standing(cells, differences, resampling)


def _holm(differences: list[Difference]) -> list[Difference]:
    adjusted, floor = list(differences), 0.0
    tested = sorted((each.p_value, at) for at, each in enumerate(differences) if each.p_value is not None)
    for done, (p_value, at) in enumerate(tested):
        floor = max(floor, min(1.0, p_value * (len(tested) - done)))
        adjusted[at] = differences[at]._replace(p_holm=floor)
    return adjusted


class Ranking(NamedTuple):
    """The systems under one policy. One that lacks a group is missing from that group, the pool and the mean."""

    policy: Policy
    pooled: Standing
    groups: dict[str, Standing]
    mean: Standing | None

    @property
    def scores(self) -> dict[str, Score]:
        """Each system's score on all the pairs, the best first."""
        return {name: cell.score for name, cell in self.pooled.cells.items() if cell.score}

    @property
    def differences(self) -> list[Difference]:
        return self.pooled.differences

    @property
    def columns(self) -> dict[tuple[Level, str | None], Standing]:
        """Every standing, by its level and the name of its group, if it is one."""
        columns: dict[tuple[Level, str | None], Standing] = {("pooled", None): self.pooled}
        if self.mean:
            columns["mean", None] = self.mean
        for name, standing in self.groups.items():
            columns["group", name] = standing
        return columns

    def fields(self, name: str) -> Record:
        """Its fields in the JSON report, where the rate has this name."""
        record = identity_fields(self.policy) | self.pooled.fields(name)
        if self.mean:
            record["groups"] = [
                {"group": group, "bootstrap": standing.resampling.to_dict(), **standing.fields(name)}
                for group, standing in self.groups.items()
            ]
            record["group_mean"] = self.mean.fields(name)
        return record


class Reversal(NamedTuple):
    """`first` beats `second` under one policy and loses to it under another, in the column of a level and group."""

    first: str
    second: str
    ahead_under: str
    behind_under: str
    level: Level
    group: str | None

    def sentence(self, *, has_groups: bool) -> Message:
        if self.level == "group":
            return Message(
                "In the group {group}, {first} beats {second} under {ahead_under}, but loses to it under "
                "{behind_under}.",
                **self._asdict(),
            )
        if self.level == "mean":
            return Message(
                "In the mean over groups, {first} beats {second} under {ahead_under}, but loses to it under "
                "{behind_under}.",
                **self._asdict(),
            )
        if has_groups:
            return Message(
                "In the pooled rate, {first} beats {second} under {ahead_under}, but loses to it under {behind_under}.",
                **self._asdict(),
            )
        return Message(
            "{first} beats {second} under {ahead_under}, but loses to it under {behind_under}.", **self._asdict()
        )


def rank_systems(
    corpus: Corpus,
    policies: Sequence[Policy],
    scored: dict[str, list[Score]],
    lacking: dict[str, set[str]],
    request: Resampling,
) -> list[Ranking]:
    """Rank the systems, given each one's score under each policy and the groups that it lacks."""
    groups, kinds = corpus.groups, clusters_of(corpus) if request.resamples else []
    complete = {system: own for system, own in scored.items() if not lacking[system]}
    whole = _Part.of(complete, kinds, request, groups.values())
    parts = {}
    for group, rows in groups.items():
        present = (system for system in scored if group not in lacking[system])
        selected = {system: [score.select(rows) for score in scored[system]] for system in present}
        parts[group] = _Part.of(selected, [kind.among(rows) for kind in kinds], request)
    independent = all(_within_groups(kind, groups) for kind in kinds)

    rankings = []
    for at, policy in enumerate(policies):
        entries = {group: part.entries(at) for group, part in parts.items()}
        standings = {group: rank(entries[group], part.spread.resampling) for group, part in parts.items()}
        mean = None
        if groups:
            by_group = {system: [each[system].estimate for each in entries.values()] for system in complete}
            means = {system: Entry(mean_of(estimates, independent)) for system, estimates in by_group.items()}
            mean = rank(means, whole.spread.resampling)
        rankings.append(Ranking(policy, rank(whole.entries(at), whole.spread.resampling), standings, mean))
    return rankings


class _Part(NamedTuple):
    """Some systems' scores on the same pairs, under each policy, which all share the same resamples."""

    scores: dict[str, list[Score]]
    spread: Spread

    @classmethod
    def of(
        cls,
        scored: dict[str, list[Score]],
        kinds: Sequence[Clusters],
        request: Resampling,
        groups: Iterable[Indices] = (),
    ) -> "_Part":
        by_policy = [score for each in zip(*scored.values(), strict=True) for score in each]
        return cls(scored, bootstrap.resample(by_policy, kinds, request, groups))

    def entries(self, policy: int) -> dict[str, Entry]:
        return {
            name: Entry(self.spread.estimate(column), each[policy])
            for column, (name, each) in enumerate(self.scores.items(), policy * len(self.scores))
        }


def _within_groups(clusters: Clusters, groups: dict[str, Indices]) -> bool:
    return sum(clusters.among(rows).size for rows in groups.values()) == clusters.size
