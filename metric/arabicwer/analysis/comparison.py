"""Several systems under each policy: on all the pairs, on each group of them, and in the mean over the groups."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from arabicwer import limits
from arabicwer.align.path import Unit
from arabicwer.analysis import bootstrap
from arabicwer.analysis.bootstrap import Resampling, Spread
from arabicwer.analysis.estimate import mean_of
from arabicwer.analysis.reading import Reading
from arabicwer.analysis.selection import Clusters, clusters_of, groups_of
from arabicwer.analysis.standings import Difference, Entry, Standing, rank
from arabicwer.corpus import Corpus
from arabicwer.errors import InputError
from arabicwer.languages import Choice
from arabicwer.policy import Policy
from arabicwer.scoring.counting import Job, Progress
from arabicwer.scoring.result import Score, scores
from arabicwer.sequences import Indices
from arabicwer.wording import Message

Level = Literal["pooled", "mean", "group"]

_LISTED_REVERSALS = 20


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


class Reversal(NamedTuple):
    """`first` beats `second` under one policy and loses to it under another, in the column of a level and group."""

    first: str
    second: str
    ahead_under: str
    behind_under: str
    level: Level
    group: str | None


class Divergence(NamedTuple):
    """An utterance, with each system's hypothesis and errors."""

    id: str
    reference: str
    hypotheses: dict[str, str]
    errors: dict[str, int]


@dataclass(frozen=True, eq=False, repr=False)
class Rankings:
    """A ranking for each policy, and the utterances on which the systems differ most under the main one."""

    corpus: Corpus
    reading: Reading
    measure: str
    rankings: list[Ranking]
    divergences: list[Divergence]

    @classmethod
    def of(
        cls,
        corpus: Corpus,
        choice: Choice,
        request: Resampling,
        unit: Unit = "word",
        top: int = 10,
        progress: Progress | None = None,
        *,
        split: bool = False,
    ) -> Self:
        """Compare the systems of a corpus, listing the `top` utterances where they differ most.

        `split` counts S, D and I at once, which spares a report that lists them a second pass.
        """
        if len(corpus.systems) < 2:
            raise InputError(Message("compare.one_system"))
        groups, kinds = groups_of(corpus), clusters_of(corpus) if request.resamples else []
        lacking = {name: _lacking(corpus.of(name), groups) for name in corpus.systems}
        jobs = [Job(policy, unit, split) for policy in choice.policies]
        scored = {name: _scored(corpus, name, bool(lacking[name]), jobs, progress) for name in corpus.systems}

        complete = {name: each for name, each in scored.items() if not lacking[name]}
        whole = _Part.of(complete, kinds, request, groups.values())
        parts = {}
        for group, rows in groups.items():
            present = {
                name: [s.select(rows) for s in each] for name, each in scored.items() if group not in lacking[name]
            }
            parts[group] = _Part.of(present, [kind.among(rows) for kind in kinds], request)
        independent = all(_within_groups(kind, groups) for kind in kinds)
        rankings = []
        for at, policy in enumerate(choice.policies):
            entries = {group: part.entries(at) for group, part in parts.items()}
            standings = {group: rank(entries[group], part.spread.resampling) for group, part in parts.items()}
            mean = None
            if groups:
                by_group = {name: [each[name].estimate for each in entries.values()] for name in complete}
                means = {name: Entry(mean_of(estimates, independent)) for name, estimates in by_group.items()}
                mean = rank(means, whole.spread.resampling)
            rankings.append(Ranking(policy, rank(whole.entries(at), whole.spread.resampling), standings, mean))

        main = choice.policies.index(choice.main)
        first = next(iter(scored.values()))[main]
        reading = Reading.of(corpus, choice)
        return cls(corpus, reading, first.measure, rankings, _divergences(corpus, rankings[main].scores, top))

    @property
    def main(self) -> Ranking:
        """The ranking to cite."""
        return self.rankings[self.reading.choice.policies.index(self.reading.choice.main)]

    @property
    def systems(self) -> list[str]:
        """All of them: by their pooled rates under the main policy, and then those that have none."""
        return list(dict.fromkeys([*self.main.pooled.cells, *self.corpus.systems]))

    @property
    def reversals(self) -> list[Reversal]:
        """The systems that change places, in the pool, the mean and each group."""
        found = []
        columns = {ranking.policy.id: ranking.columns for ranking in self.rankings}
        for column in self.main.columns:
            wins: dict[tuple[str, str], str] = {}
            for policy, standings in columns.items():
                wins |= {(each.better, each.worse): policy for each in standings[column].differences if each.difference}
            for (first, second), policy in wins.items():
                if first < second and (second, first) in wins:
                    found.append(Reversal(first, second, policy, wins[second, first], *column))
        return found

    @property
    def depends_on_policy(self) -> bool:
        return bool(self.reversals)

    @property
    def stability(self) -> list[Message]:
        """Whether the ranking depends on the policy, and then where. Empty if there is nothing to compare."""
        if len(self.rankings) < 2 or not any(standing.differences for standing in self.main.columns.values()):
            return []
        reversals = self.reversals
        if not reversals:
            return [Message("compare.stable")]
        keys = {
            "pooled": "compare.reversal_pooled" if self.main.groups else "compare.reversal",
            "mean": "compare.reversal_mean",
            "group": "compare.reversal_group",
        }
        lines = [Message(keys[each.level], **each._asdict()) for each in reversals[:_LISTED_REVERSALS]]
        if len(reversals) > _LISTED_REVERSALS:
            lines.append(Message("compare.more_reversals", more=len(reversals) - _LISTED_REVERSALS))
        return [Message("compare.depends"), *lines]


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


def _scored(corpus: Corpus, system: str, partial: bool, jobs: list[Job], progress: Progress | None) -> list[Score]:
    """Scores on all the rows. Those of a group that the system lacks only hold its place, and are never selected."""
    column = corpus.systems[system]
    filled = replace(corpus, systems={system: [text or "" for text in column[:]] if partial else column})
    try:
        return scores(filled, jobs, progress)
    except InputError as error:
        place = Message("place.system", system=system, place=error.place) if error.place else f"system {system!r}"
        raise type(error)(error.cause, place, error.remedy) from None


def _lacking(corpus: Corpus, groups: dict[str, Indices]) -> set[str]:
    """The groups that a system has no hypotheses for. To lack only some utterances is an error."""
    missing: NDArray[np.bool_] = np.zeros(len(corpus), bool)
    step = limits.CHUNK_PAIRS
    for start in range(0, len(corpus), step):
        if None in (texts := corpus.hypotheses[start : start + step]):
            missing[start : start + step] = [text is None for text in texts]
    lacking = {group for group, rows in groups.items() if missing[rows].all()}
    for group in lacking:
        missing[groups[group]] = False
    if missing.any():
        place = f"system {next(iter(corpus.systems))!r}: hypotheses[{missing.argmax()}]"
        raise InputError(Message("compare.missing"), place, Message("compare.missing_remedy"))
    return lacking


def _within_groups(clusters: Clusters, groups: dict[str, Indices]) -> bool:
    return sum(clusters.among(rows).size for rows in groups.values()) == clusters.size


def _divergences(corpus: Corpus, scored: dict[str, Score], top: int) -> list[Divergence]:
    errors = {name: score.pair_errors for name, score in scored.items()}
    gaps = np.ptp(list(errors.values()), axis=0) if errors else np.zeros(0)
    found = []
    for row in (-gaps).argsort(kind="stable")[: min(top, np.count_nonzero(gaps))].tolist():
        pair = corpus[row : row + 1]
        hypotheses = {name: pair.systems[name][0] for name in errors}
        wrong = {name: int(column[row]) for name, column in errors.items()}
        found.append(Divergence(pair.names()[0], pair.references[0][0], hypotheses, wrong))
    return found
