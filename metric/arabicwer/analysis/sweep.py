"""The sweep: the same pairs under several policies, side by side."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from arabicwer.align.path import Unit
from arabicwer.analysis import bootstrap
from arabicwer.analysis.bootstrap import Resampling, Spread
from arabicwer.analysis.estimate import Estimate, Interval
from arabicwer.analysis.reading import Reading
from arabicwer.analysis.selection import clusters_of, groups_of
from arabicwer.analysis.terms import TermScores
from arabicwer.corpus import Corpus
from arabicwer.languages import Choice
from arabicwer.policy import Policy
from arabicwer.scoring.counting import Job, Progress, ratio
from arabicwer.scoring.result import Score, percent, scores
from arabicwer.version import __version__


@dataclass(frozen=True)
class Result:
    """One policy's scores, with their 95% intervals if there are any."""

    words: Score
    characters: Score
    wer_interval: Interval | None = None
    cer_interval: Interval | None = None

    @property
    def policy(self) -> Policy:
        return self.words.policy

    def __getitem__(self, unit: Unit) -> Score:
        return {"word": self.words, "char": self.characters}[unit]

    def interval(self, unit: Unit) -> Interval | None:
        return self.wer_interval if unit == "word" else self.cer_interval

    @property
    def citation(self) -> str:
        """The line to cite."""
        words, characters = self.words, self.characters
        average = ", mean over utterances," if self.policy.settings["average"] != "pooled" else ""
        return (
            f"{words.measure} {percent(words.rate)} and {characters.measure} {percent(characters.rate)}{average} "
            f"under {self.policy.id} (SHA-256 {self.policy.sha256}), scored with arabicwer {__version__}."
        )


class Group(NamedTuple):
    """The results of some of the pairs, exactly as if they had been scored alone."""

    results: list[Result]
    resampling: Resampling

    @property
    def pairs(self) -> int:
        return self.results[0].words.pairs


class Swing(NamedTuple):
    """The highest rate less the lowest."""

    highest: Score
    lowest: Score
    size: float


@dataclass(frozen=True, eq=False, repr=False)
class Sweep:
    """A result for each policy, for the whole corpus and for each of its groups."""

    corpus: Corpus
    reading: Reading
    results: list[Result]
    resampling: Resampling
    swing_interval: Interval | None
    groups: dict[str, Group]
    key_terms: TermScores | None = None

    @classmethod
    def of(
        cls,
        corpus: Corpus,
        choice: Choice,
        request: Resampling,
        progress: Progress | None = None,
        *,
        split: bool = False,
    ) -> Self:
        """Score a corpus of one system. All policies, and the swing, share the same resamples.

        `split` counts the characters' S, D and I at once, which spares a report that lists them a second pass.
        """
        jobs = [job for policy in choice.policies for job in (Job(policy), Job(policy, "char", split))]
        scored = scores(corpus, jobs, progress)
        kinds = clusters_of(corpus) if request.resamples else []
        rows_of = groups_of(corpus)
        spread = bootstrap.resample(scored, kinds, request, rows_of.values())
        groups = {}
        for name, rows in rows_of.items():
            part = [score.select(rows) for score in scored]
            own = bootstrap.resample(part, [kind.among(rows) for kind in kinds], request)
            groups[name] = Group(_results(part, own), own.resampling)

        chosen = [2 * at for at, policy in enumerate(choice.policies) if policy not in choice.extra]
        swing_interval = _swing_interval([spread.estimate(column) for column in chosen])
        reading = Reading.of(corpus, choice)
        return cls(corpus, reading, _results(scored, spread), spread.resampling, swing_interval, groups)

    def __getitem__(self, policy: str) -> Result:
        """The result under a policy, by its id or its short name."""
        keys = ("name", "short_id", "id")  # two versions of a policy share a name, so the later keys prevail
        return {getattr(result.policy, key): result for key in keys for result in self.results}[policy]

    def __iter__(self) -> Iterator[Result]:
        return iter(self.results)

    @property
    def pairs(self) -> int:
        return self.reading.pairs

    @property
    def main(self) -> Result:
        """The result to cite."""
        return self[self.reading.choice.main.id]

    def swing(self, unit: Unit = "word") -> Swing | None:
        """The swing over the policies that were chosen, without those only shown. None with fewer than two rates."""
        chosen = [result[unit] for result in self.results if result.policy not in self.reading.choice.extra]
        rated = [(score.rate, score) for score in chosen if score.rate is not None]
        if len(rated) < 2:
            return None
        (high, highest), (low, lowest) = (pick(rated, key=lambda pair: pair[0]) for pick in (max, min))
        return Swing(highest, lowest, high - low)

    def group_means(self, unit: Unit = "word") -> list[float | None]:
        """Under each policy, the unweighted mean over the groups that have a rate."""
        means = []
        for results in zip(*(group.results for group in self.groups.values()), strict=True):
            rates = [result[unit].rate for result in results]
            means.append(ratio(sum(filter(None, rates)), len(rates) - rates.count(None)))
        return means


def _swing_interval(wers: Sequence[Estimate]) -> Interval | None:
    """That of the highest rate less the lowest, whichever policies give them in each resample."""
    rated = sorted((wer for wer in wers if wer.value is not None), key=lambda wer: wer.value or 0)
    if len(rated) < 2:
        return None
    lowest, highest = rated[0], rated[-1]
    if not (lowest.jackknife and highest.jackknife):
        return None
    resampled = np.column_stack([wer.resampled for wer in rated])
    resampled = resampled[(~np.isnan(resampled)).sum(axis=1) > 1]
    swings = np.nanmax(resampled, axis=1) - np.nanmin(resampled, axis=1)
    size = (highest.value or 0) - (lowest.value or 0)
    return Estimate(size, swings, highest.jackknife - lowest.jackknife, highest.plain).interval


def _results(scored: Sequence[Score], spread: Spread) -> list[Result]:
    intervals = [spread.estimate(column).interval for column in range(len(scored))]
    return list(map(Result, scored[::2], scored[1::2], intervals[::2], intervals[1::2]))
