"""Several systems under each policy: on all the pairs, on each group of them, and in the mean over the groups."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from arabicwer import limits
from arabicwer.align.path import Unit
from arabicwer.analysis import bootstrap
from arabicwer.analysis.bootstrap import Resampling, Spread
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


class Reversal(NamedTuple):
    """`first` beats `second` under one policy and loses to it under another."""

    first: str
    second: str
    ahead_under: str
    behind_under: str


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

        whole = _Part.of({name: each for name, each in scored.items() if not lacking[name]}, kinds, request)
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
            means = {name: _mean([each[name] for each in entries.values()], independent) for name in whole.scores}
            mean = rank(means, whole.spread.resampling) if groups else None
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
        wins: dict[tuple[str, str], str] = {}
        for ranking in self.rankings:
            wins |= {(each.better, each.worse): ranking.policy.id for each in ranking.differences if each.difference}
        return [Reversal(a, b, policy, wins[b, a]) for (a, b), policy in wins.items() if a < b and (b, a) in wins]

    @property
    def depends_on_policy(self) -> bool:
        return bool(self.reversals)


class _Part(NamedTuple):
    """Some systems' scores on the same pairs, under each policy, which all share the same resamples."""

    scores: dict[str, list[Score]]
    spread: Spread

    @classmethod
    def of(cls, scored: dict[str, list[Score]], kinds: Sequence[Clusters], request: Resampling) -> "_Part":
        by_policy = [score for each in zip(*scored.values(), strict=True) for score in each]
        return cls(scored, bootstrap.resample(by_policy, kinds, request))

    def entries(self, policy: int) -> dict[str, Entry]:
        plausible, stretched = self.spread.plausible.T, self.spread.stretched.T
        return {
            name: Entry(each[policy].rate, plausible[column], stretched[column], each[policy])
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


def _mean(entries: list[Entry], independent: bool) -> Entry:
    """The unweighted mean of a system's groups. It has an interval if all of them do, and no cluster spans two."""
    rated = [entry for entry in entries if entry.rate is not None]
    rate = sum(entry.rate or 0 for entry in rated) / len(rated) if rated else None
    if not (independent and rated and all(len(entry.plausible) for entry in rated)):
        return Entry(rate, np.zeros(0), np.zeros(0))
    # Every group draws from the same seed, so each is shifted to meet resamples that are independent of its own.
    shifted = [np.roll((entry.plausible, entry.stretched), shift, axis=1) for shift, entry in enumerate(rated)]
    plausible, stretched = np.mean(shifted, axis=0)
    return Entry(rate, plausible, stretched)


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
