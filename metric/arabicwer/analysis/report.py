"""The sweep: the same pairs under several policies, side by side."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from arabicwer.analysis import bootstrap as resampling
from arabicwer.analysis.bootstrap import Interval
from arabicwer.analysis.corpus import Corpus, labels, numbered
from arabicwer.analysis.display import Displayable
from arabicwer.errors import InputError
from arabicwer.policy import Policy
from arabicwer.policy.document import STANDARD
from arabicwer.scoring import counting
from arabicwer.scoring.counting import Job, Progress
from arabicwer.scoring.defaults import Policies, main_policy, many_policies, peek
from arabicwer.scoring.inputs import Chunk, References, Texts
from arabicwer.scoring.result import Score, percent, ratio
from arabicwer.version import __version__


@dataclass
class Result:
    """One policy's scores."""

    words: Score
    characters: Score
    wer_interval: Interval | None = None
    cer_interval: Interval | None = None

    @property
    def policy(self) -> Policy:
        return self.words.policy

    def __getitem__(self, unit: str) -> Score:
        return {"word": self.words, "char": self.characters}[unit]

    @property
    def citation(self) -> str:
        words, characters = self.words, self.characters
        average = ", mean over utterances," if self.policy.settings["average"] != "pooled" else ""
        return (
            f"{words.measure} {percent(words.rate)} and {characters.measure} {percent(characters.rate)}{average} "
            f"under {self.policy.id} (SHA-256 {self.policy.sha256}), scored with arabicwer {__version__}."
        )


class Swing(NamedTuple):
    highest: Score
    lowest: Score
    size: float


@dataclass(repr=False)
class Report(Displayable):
    results: list[Result]
    corpus: Corpus | None = None
    pair_groups: list[str] | None = None
    notes: list[str] = field(default_factory=list)
    """What a reader must know about how the files were read."""
    resamples: int = 0
    seed: int = 0
    swing_interval: Interval | None = None

    @classmethod
    def count(cls, chunks: Iterable[Chunk], policies: Sequence[Policy], progress: Progress | None = None) -> "Report":
        jobs: list[Job] = [(policy, unit) for policy in policies for unit in ("word", "char")]
        scores = counting.count(chunks, jobs, progress)
        return cls(list(map(Result, scores[::2], scores[1::2])))

    def resample(self, resamples: int, seed: int, progress: Progress | None = None) -> None:
        """Add intervals. All policies, and the swing, share the same resamples."""
        self.resamples, self.seed = int(resamples), int(seed)
        if not resamples:
            return
        terms = [score.terms for result in self.results for score in (result.words, result.characters)]
        rates = resampling.resampled_rates(terms, resamples, seed, progress)
        for result, wers, cers in zip(self.results, rates.T[::2], rates.T[1::2], strict=True):
            result.wer_interval, result.cer_interval = resampling.interval(wers), resampling.interval(cers)
        wers = rates[:, ::2][(~np.isnan(rates[:, ::2])).sum(axis=1) > 1]
        self.swing_interval = resampling.interval(np.nanmax(wers, axis=1) - np.nanmin(wers, axis=1))

    def __getitem__(self, policy: str) -> Result:
        """The result under a policy, by its id or short name."""
        by_name = {result.policy.name: result for result in self.results}
        return (by_name | {result.policy.id: result for result in self.results})[policy]

    @property
    def pairs(self) -> int:
        return self.results[0].words.pairs

    @property
    def main(self) -> Result:
        return self[main_policy([result.policy for result in self.results]).id]

    def swing(self, unit: str = "word") -> Swing | None:
        """The highest rate less the lowest; None with fewer than two rates."""
        scores = [result[unit] for result in self.results]
        rated = [(score.rate, score) for score in scores if score.rate is not None]
        if len(rated) < 2:
            return None
        (high, highest), (low, lowest) = (pick(rated, key=lambda pair: pair[0]) for pick in (max, min))
        return Swing(highest, lowest, high - low)

    @cached_property
    def groups(self) -> dict[str, list[Result]]:
        """Each group's results, in the order of `results`."""
        names, numbers = numbered(self.pair_groups or [])
        members = np.split(numbers.argsort(kind="stable"), np.bincount(numbers).cumsum()[:-1])
        return {
            name: [Result(result.words.select(rows), result.characters.select(rows)) for result in self.results]
            for name, rows in zip(names, members, strict=False)
        }

    def group_means(self, unit: str = "word") -> list[float | None]:
        """Under each policy, the unweighted mean over the groups that have a rate."""
        means = []
        for results in zip(*self.groups.values(), strict=True):
            rates = [result[unit].rate for result in results]
            means.append(ratio(sum(filter(None, rates)), len(rates) - rates.count(None)))
        return means

    @property
    def texts(self) -> Corpus:
        if self.corpus is None:
            raise InputError("this report was made without keeping its texts")
        return self.corpus

    def to_dict(self, pairs: bool = True) -> dict[str, Any]:
        """The JSON report. `pairs=False` leaves out the record of each pair, which is most of its size."""
        from arabicwer.render import records

        summary = {"arabicwer_version": __version__, "spec": STANDARD, **records.summary(self)}
        return summary | {"pairs": list(records.pairs(self))} if pairs else summary

    def to_csv(self) -> str:
        from arabicwer.render import spreadsheet

        return "".join(spreadsheet.render(self))

    def __iter__(self) -> Iterator[Result]:
        return iter(self.results)


def sweep(
    references: References,
    hypotheses: Texts,
    policies: Policies | None = None,
    bootstrap: int = 0,
    seed: int = 0,
    *,
    ids: Iterable[object] | None = None,
    groups: Iterable[object] | None = None,
    progress: Progress | None = None,
) -> Report:
    """WER and CER under each policy (by default the six standard ones), with intervals from `bootstrap` resamples."""
    resampling.check(bootstrap, seed)
    corpus = Corpus.of(references, hypotheses, ids)
    pair_groups = labels(groups, "groups", len(corpus))
    sample, chunks = peek(corpus.chunks())
    report = Report.count(chunks, many_policies(policies, sample), progress)
    report.corpus, report.pair_groups = corpus, pair_groups
    shard = corpus.references, corpus.hypotheses
    for result in report.results:
        result.words, result.characters = (counting.with_texts(s, shard) for s in (result.words, result.characters))
    report.resample(bootstrap, seed)
    return report
