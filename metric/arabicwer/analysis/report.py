"""The report of a sweep: the same pairs under several policies, side by side."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, repeat, starmap
from operator import itemgetter
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import numpy as np

from arabicwer.align.path import Unit
from arabicwer.analysis import alerts, bootstrap
from arabicwer.analysis.bootstrap import Resampling, Spread
from arabicwer.analysis.intervals import Estimate
from arabicwer.analysis.key_terms import KeyTerms
from arabicwer.analysis.pair_details import PairDetails, PairRow, Tally, pair_details
from arabicwer.analysis.result import (
    LEVELS,
    METHOD_COLUMNS,
    CorpusResult,
    Format,
    Level,
    at_level,
    identity_columns,
    identity_fields,
    interval_field,
    score_fields,
    signature,
)
from arabicwer.analysis.sampling import clusters_of
from arabicwer.corpus import Corpus, Description
from arabicwer.languages.choice import Choice
from arabicwer.limits import MAX_EXPLORED_PAIRS
from arabicwer.messages import PYTHON, Message, Text, Voice
from arabicwer.policy.document import STANDARD
from arabicwer.policy.loading import PolicyLike, load_policy
from arabicwer.policy.policy import Policy
from arabicwer.render import figures
from arabicwer.render.data import Record, as_csv
from arabicwer.render.tables import Bar, Column, Interval, Noted, Rate, Table, bounds, points, rate, span
from arabicwer.render.text import Block
from arabicwer.scoring.counting import Job, Progress, ratio
from arabicwer.scoring.inputs import check_choice
from arabicwer.scoring.score import Score, percent, scores
from arabicwer.version import __version__

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

_PURPOSES = {
    "raw": Message("No normalisation."),
    "nfc": Message("Unicode NFC only."),
    "dediac": Message("Forgives diacritics, punctuation and case."),
    "strict-orth": Message("Also digit scripts."),
    "bayanat-norm-v1": Message("Also alef variants and alef maqsura."),
    "lenient": Message("Also taa marbuta and Persian letters. The default."),
    "spoken-ar": Message("Also numbers, spacing, tags and transliterations."),
    "urdu-eval": Message("Forgives diacritics, punctuation and listed spacing."),
    "urdu-display": Message("Unifies encodings only."),
    "urdu-lums-compat": Message("Forgives diacritics and five punctuation marks."),
    "spoken-ur": Message("Also numbers, spacing, tags and transliterations."),
    "dialect-ar": Message("Also the spelling variants of the dialects."),
    "quran": Message("Reads Uthmani spelling as the standard one."),
    "sclite": Message("As NIST's sclite scores."),
    "mgb2": Message("As the MGB-2 challenge scores."),
    "persian-eval": Message("Also Persian keyboards, half-spaces and ezafe."),
}
"""What a page says under the name of a built-in policy."""
_EXPLAINED_ROWS = 10

_WORD_COUNTS = [
    Column("words.substitutions", data="S", text="S", html="S", style="count"),
    Column("words.deletions", data="D", text="D", html="D", style="count"),
    Column("words.insertions", data="I", text="I", html="I", style="count"),
    Column("words.reference_units", data="N", text="N", html="N", style="count"),
    Column("words.rate", data="wer"),
]
_CHARACTER_COUNTS = [
    Column("characters.substitutions", data="cS"),
    Column("characters.deletions", data="cD"),
    Column("characters.insertions", data="cI"),
    Column("characters.reference_units", data="cN"),
    Column("characters.rate", data="cer"),
]


@dataclass(frozen=True)
class PolicyResult:
    """One policy's scores on all the pairs or on one group, with their 95% intervals if there are any."""

    words: Score
    characters: Score
    wer_interval: Interval | None
    cer_interval: Interval | None
    resampling: Resampling
    group: str | None
    corpus: Corpus = field(repr=False, compare=False)

    @property
    def policy(self) -> Policy:
        return self.words.policy

    @property
    def level(self) -> Level:
        return "pooled" if self.group is None else "group"

    @property
    def pairs(self) -> int:
        return self.words.pairs

    def __getitem__(self, unit: Unit) -> Score:
        return self.words if unit == "word" else self.characters

    @property
    def description(self) -> Description:
        """That of its own utterances."""
        own = self.corpus if self.group is None else self.corpus.in_groups([self.group])
        return own.description

    @property
    def citation(self) -> str:
        """The line to cite."""
        words, characters = self.words, self.characters
        average = ", mean over utterances," if self.policy.settings["average"] != "pooled" else ""
        return (
            f"{words.measure} {percent(words.rate)} and {characters.measure} {percent(characters.rate)}{average} "
            f"under {signature(self.policy)} on {self.description.test_set}, scored with arabicwer {__version__}."
        )

    def fields(self) -> Record:
        """Its fields in the JSON report."""
        intervals = {"wer_ci95": interval_field(self.wer_interval), "cer_ci95": interval_field(self.cer_interval)}
        return {
            "words": score_fields(self.words) | {"sentence_error_rate": self.words.sentence_error_rate},
            "characters": score_fields(self.characters),
            "bootstrap": self.resampling.to_dict() | intervals if self.resampling.resamples else None,
        }


class GroupMean(NamedTuple):
    """One policy's unweighted mean over the groups that have a rate. It reads as a `PolicyResult` does."""

    policy: Policy
    pairs: int
    words: Tally
    characters: Tally
    wer_interval: None = None
    cer_interval: None = None
    resampling: Resampling = Resampling()
    group: None = None
    level: Level = "mean"


class Group(NamedTuple):
    """The results of some of the pairs, exactly as if they had been scored alone."""

    results: list[PolicyResult]
    resampling: Resampling

    @property
    def pairs(self) -> int:
        return self.results[0].pairs


class Swing(NamedTuple):
    """The highest rate less the lowest."""

    highest: Score
    lowest: Score
    size: float


class _GroupRow(NamedTuple):
    name: Text
    results: Sequence[PolicyResult | GroupMean]
    pairs: int | str


class Report(CorpusResult):
    """What `sweep` returns. Index it by a policy's name for that policy's `words` and `characters`.

    All policies, and the swing, share the same resamples.

    Args:
        corpus: Of one system.
        terms: Any key terms to add.
        split: Whether to count the characters' S, D and I at once, which spares a report that lists them a second pass.
    """

    command = "score"
    template = "report"
    notebook_options: ClassVar = {"pairs": 200, "analyses": False}

    def __init__(
        self,
        corpus: Corpus,
        choice: Choice,
        request: Resampling,
        progress: Progress | None = None,
        *,
        terms: list[str] | None = None,
        split: bool = False,
    ) -> None:
        self.corpus, self.choice = corpus, choice
        jobs = [job for policy in choice.policies for job in (Job(policy), Job(policy, "char", split))]
        scored = scores(corpus, jobs, progress)
        kinds = clusters_of(corpus) if request.resamples else []
        spread = bootstrap.resample(scored, kinds, request, corpus.groups.values())
        self.results, self.resampling = _results(scored, spread, None, corpus), spread.resampling
        chosen = [2 * at for at, policy in enumerate(choice.policies) if policy not in choice.extra]
        self.swing_interval = _swing_interval([spread.estimate(column) for column in chosen])

        self.groups: dict[str, Group] = {}
        for name, rows in corpus.groups.items():
            part = [score.select(rows) for score in scored]
            own = bootstrap.resample(part, [kind.among(rows) for kind in kinds], request)
            self.groups[name] = Group(_results(part, own, name, corpus), own.resampling)
        self.key_terms = None if terms is None else KeyTerms(corpus, choice, terms)

    def __getitem__(self, policy: str) -> PolicyResult:
        """The result under a policy, by its id or its short name."""
        keys = ("name", "short_id", "id")  # two versions of a policy share a name, so the later keys prevail
        return {getattr(result.policy, key): result for key in keys for result in self.results}[policy]

    def __iter__(self) -> Iterator[PolicyResult]:
        return iter(self.results)

    @property
    def pairs(self) -> int:
        return len(self.corpus)

    @property
    def main(self) -> PolicyResult:
        """The result to cite."""
        return self[self.policy.id]

    def alerts(self) -> list[Text]:
        return [
            *alerts.of_hypotheses(self.corpus, self.main.words),
            *alerts.of_policies(self.corpus, [each.words for each in self]),
        ]

    def swing(self, unit: Unit = "word") -> Swing | None:
        """The swing over the policies that were chosen, without those only shown. None with fewer than two rates."""
        chosen = [result[unit] for result in self.results if result.policy not in self.choice.extra]
        rated = [(score.rate, score) for score in chosen if score.rate is not None]
        if len(rated) < 2:
            return None
        (high, highest), (low, lowest) = max(rated, key=itemgetter(0)), min(rated, key=itemgetter(0))
        return Swing(highest, lowest, high - low)

    @cached_property
    def means(self) -> list[GroupMean]:
        """For each policy, the mean over the groups. Empty without groups."""
        means = []
        for results in zip(*(group.results for group in self.groups.values()), strict=True):
            words, characters = _mean([each.words for each in results]), _mean([each.characters for each in results])
            means.append(GroupMean(results[0].policy, self.pairs, words, characters))
        return means

    # Tables

    def totals(self, main: PolicyResult | None = None, *, paper: bool = False) -> Table:
        """A row for each policy. A page makes `main` stand out, and a paper has its hashes in the caption."""
        words, characters = self.main.words, self.main.characters
        most = max(max(result.words.rate or 0, *result.wer_interval or (0,)) for result in self.results)

        def bar(row: PolicyResult) -> Bar:
            return Bar(row.words.rate, most, "strong" if row is main else "plain", row.wer_interval)

        average = [rate("words.average_rate", text="AV-WER", html="AV-WER")] if words.by_reference else []
        columns = [
            *identity_columns(),
            Column("policy.id", text="policy", style="name"),
            Column(self._noted_policy, html=Message("Policy"), style="code"),
            Column("level", data="level"),
            Column("group", data="group"),
            Column("pairs", data="pairs"),
            *self._rate_columns(_wer, words.measure, together=paper),
            Column(_wer, html=words.measure),
            Column(bar, html="", style="bar"),
            *average,
            Column(_cer, html=characters.measure),
            *_WORD_COUNTS,
            *_CHARACTER_COUNTS,
            *self._rate_columns(_cer, characters.measure, together=paper),
            Column(lambda row: row.policy.sha256[:12], text=None if paper else "SHA-256"),
            *bounds("wer_interval", "wer"),
            *bounds("cer_interval", "cer"),
            *METHOD_COLUMNS,
        ]
        caption = f"{words.measure} and {characters.measure} on {self.pairs:,} pairs, {self._under}"
        return Table(
            self.results,
            columns,
            caption,
            words.measure,
            is_main=lambda row: row is main,
            key=Column("policy.id", "policy"),
        )

    def _rate_columns(self, cell: Callable[[Any], Rate], measure: str, *, together: bool) -> list[Column]:
        if together or not any(cell(result).interval for result in self.results):
            return [Column(cell, text=measure)]
        return [
            Column(lambda row: Rate(cell(row).value), text=measure),
            Column(lambda row: span(cell(row).interval), text="95% interval"),
        ]

    def _noted_policy(self, row: PolicyResult) -> Noted:
        notes: list[Text] = []
        if not row.policy.base and row.policy.name in _PURPOSES:
            notes.append(_PURPOSES[row.policy.name])
        if self.swing() and row.policy in self.choice.extra:
            notes.append(Message("Not in the swing."))
        return Noted(row.policy.id, notes)

    @property
    def _under(self) -> str:
        return f"under {signature(*self.choice.policies)}."

    def by_reference(self) -> Table:
        """A row for each policy, with the WER against each reference alone."""

        def against(number: int) -> Column:
            return Column(lambda row: Rate(row.words.by_reference[number].rate), text=str(number + 1))

        names = Column("policy.id", text="WER against reference", style="name")
        columns = [names, *map(against, range(len(self.main.words.by_reference)))]
        return Table(self.results, columns, f"WER {self._under}", "WER")

    def by_group(self, unit: Unit = "word", *, page: bool = False) -> Table:
        """A row for each group and a column for each policy. A page shows both units, and starts with the totals."""

        def under(number: int, policy: Policy) -> Column:
            def cell(row: _GroupRow) -> Rate:
                result = row.results[number]
                return (_wer if unit == "word" else _cer)(result)._replace(note=percent(result.characters.rate))

            return Column(cell, text=policy.short_id, html=policy.name)

        rows = [_GroupRow(name, group.results, group.pairs) for name, group in self.groups.items()]
        pooled = _GroupRow(Message("Pooled") if page else "(pooled)", self.results, self.pairs)
        mean = _GroupRow(Message("Unweighted mean") if page else "(unweighted mean)", self.means, "")
        title = f"{self.main[unit].measure} by group"
        columns = [
            Column("name", text=title, html=Message("Group"), style="name"),
            Column("pairs", html=Message("Pairs")),
            *starmap(under, enumerate(self.choice.policies)),
            Column("pairs", text="pairs"),
        ]
        return Table(
            [pooled, mean, *rows] if page else [*rows, pooled, mean],
            columns,
            f"{title}, {self._under}",
            self.main[unit].measure,
            names_last=True,
            is_main=lambda row: row is pooled or row is mean,
            query=lambda row: None if row is pooled or row is mean else {"group": row.name},
        )

    def data(self) -> list[Table]:
        """The totals, which follow the pairs in the CSV that arabicwer-spec-1 lays out."""

        def name(row: PolicyResult | GroupMean) -> str:
            return {"group": f"*group* {row.group}", "mean": "*group mean*", "pooled": "*corpus*"}[row.level]

        totals = self.totals()
        rows = [*(result for group in self.groups.values() for result in group.results), *self.means, *self.results]
        return [replace(totals, rows=rows, columns=[Column(name, data="pair_id"), *totals.columns])]

    def _pair_table(self, rows: list[PairRow]) -> Table:
        texts = [Column("reference", data="ref_norm"), Column("hypothesis", data="hyp_norm")]
        columns = [Column("id", data="pair_id"), *identity_columns(), *texts, *_WORD_COUNTS, *_CHARACTER_COUNTS]
        return Table(rows, columns, measure=self.main.words.measure)

    # Formats

    def to_pandas(self, level: Level = "utterance") -> "pd.DataFrame":
        """A row for each policy and each "utterance" or "group"; or each policy's "pooled" or "mean" rates."""
        import pandas as pd

        check_choice("level", level, LEVELS)
        if level != "utterance":
            return at_level(replace(self.totals(), rows=self.data()[0].rows), level)
        frames = []
        for result in self.results:
            characters = result.characters.columns()
            counts = {f"c{letter}": characters[letter] for letter in "NSDI"}
            frames.append(result.words.to_pandas().assign(**counts, cer=characters["cer"]))
        return pd.concat(frames, ignore_index=True)

    def plot(self) -> "Figure":
        """WER and CER under each policy, with their intervals if there are any."""
        series = {self.main.words.measure: list(map(_wer, self)), self.main.characters.measure: list(map(_cer, self))}
        axis = "Error rate (%), with 95% intervals" if self.resampling.resamples else "Error rate (%)"
        return figures.dots([result.policy.id for result in self], series, axis, self.source())

    def pair_records(self, progress: Progress | None = None) -> Iterable[Record]:
        return chain.from_iterable(map(PairDetails.records, self._details(progress)))

    def written(self, kind: Format, voice: Voice = PYTHON, progress: Progress | None = None) -> Iterable[str]:
        if kind == "csv":
            return as_csv(self.csv_header(), self.csv_tables(progress))
        return super().written(kind, voice, progress)

    def csv_header(self) -> list[str]:
        return list(self._pair_table([]).data())

    def csv_tables(self, progress: Progress | None) -> Iterator[Table]:
        """The pairs, a batch at a time, and then the totals."""
        return chain((self._pair_table(details.rows()) for details in self._details(progress)), self.data())

    def _details(self, progress: Progress | None) -> Iterator[PairDetails]:
        return pair_details(self.corpus, [(result.words, result.characters) for result in self.results], progress)

    def blocks(self, voice: Voice, *, paper: bool) -> Iterator[Block]:
        yield self.totals(paper=paper).continued(self.resampling.method(voice, {}))
        if self.main.words.by_reference:
            yield self.by_reference()
        method = self.resampling.method(voice, {name: group.resampling for name, group in self.groups.items()})
        if self.groups:
            yield self.by_group("word").continued(method)
            yield self.by_group("char").continued(method)
        if self.key_terms:
            yield self.key_terms.by_term()
        yield from self.closing(voice, *self._swing_lines(), *([] if paper else method), f"Cite: {self.main.citation}")

    def _swing_lines(self) -> Iterator[str]:
        words, characters = self.swing("word"), self.swing("char")
        if words and characters:
            interval = f" {span(self.swing_interval)}" if self.swing_interval else ""
            yield (
                f"Swing: {points(words.size)} points of {words.highest.measure}{interval}, "
                f"{points(characters.size)} of {characters.highest.measure}"
            )

    def options(self) -> Record:
        return {
            "bootstrap": self.resampling.resamples,
            "seed": self.resampling.seed,
            "terms": self.key_terms and self.key_terms.given,
        }

    def fields(self) -> Record:
        """Those of arabicwer-spec-1, and more."""
        policies = [
            {
                **identity_fields(result.policy),
                "name": result.policy.name,
                **result.fields(),
                "empty_references": int((result.words.pair_units == 0).sum()),
            }
            for result in self.results
        ]
        swing = {"wer": self._swing_fields("word"), "cer": self._swing_fields("char")}
        record: Record = {"spec": STANDARD, "pairs_total": self.pairs, "policies": policies, "swing": swing}
        if self.groups:
            record["groups"] = [
                {"group": name, "pairs": group.pairs, "scores": {r.policy.id: r.fields() for r in group.results}}
                for name, group in self.groups.items()
            ]
            record["group_mean"] = {m.policy.id: {"wer": m.words.rate, "cer": m.characters.rate} for m in self.means}
        if self.key_terms:
            record["key_terms"] = self.key_terms.fields()
        return record | {"citation": self.main.citation}

    def _swing_fields(self, unit: Unit) -> Record | None:
        swing = self.swing(unit)
        if not swing:
            return None
        record = {
            "max": swing.highest.rate,
            "max_policy": swing.highest.policy_id,
            "min": swing.lowest.rate,
            "min_policy": swing.lowest.policy_id,
            "swing": swing.size,
        }
        return record | {"swing_ci95": interval_field(self.swing_interval)} if unit == "word" else record

    def page(
        self,
        policy: PolicyLike | None = None,
        pairs: int = MAX_EXPLORED_PAIRS,
        analyses: bool = True,
        audio_folders: Sequence[str] = ("",),
    ) -> dict[str, Any]:
        """What the template needs.

        Args:
            policy: The one to align, ablate and explain under. Left out, it is the main one.
            pairs: The most utterances that the explorer holds; it keeps the worst.
            analyses: Whether to work out the ablation and the causes of errors.
            audio_folders: Where relative paths to audio may start, as seen from the report. Each is tried in turn.
        """
        from arabicwer.analysis.ablation import Ablation
        from arabicwer.analysis.explanation import Explanation
        from arabicwer.render.explorer.packing import explorer_of

        choice = Choice.of(self.policy if policy is None else load_policy(policy))
        if choice.main not in self.choice.policies:  # its row is added, so that the top of the page can follow it
            shown = Report(self.corpus, self.choice.showing(choice.main), bootstrap.asked(*self.resampling[:2]))
            shown.key_terms = self.key_terms
            return shown.page(choice.main, pairs, analyses, audio_folders)
        explanation = Explanation(self.corpus, choice, _EXPLAINED_ROWS)
        system = explanation.aligned(with_causes=analyses)
        return {
            "report": self,
            "main": self[choice.main.id],
            "ablation": Ablation(self.corpus.batches(), choice) if analyses else None,
            "explanation": explanation if analyses else None,
            "explorer": explorer_of(self.corpus, {"": system}, pairs, audio_folders),
        }


def _wer(row: PolicyResult | GroupMean) -> Rate:
    return Rate(row.words.rate, row.wer_interval)


def _cer(row: PolicyResult | GroupMean) -> Rate:
    return Rate(row.characters.rate, row.cer_interval)


def _mean(scored: Sequence[Score]) -> Tally:
    rates = [score.rate for score in scored if score.rate is not None]
    return Tally(None, None, None, None, ratio(sum(rates), len(rates)))


def _results(scored: Sequence[Score], spread: Spread, group: str | None, corpus: Corpus) -> list[PolicyResult]:
    """From the scores of words and of characters under each policy in turn."""
    intervals = [spread.estimate(column).interval for column in range(len(scored))]
    columns = scored[::2], scored[1::2], intervals[::2], intervals[1::2]
    return list(map(PolicyResult, *columns, repeat(spread.resampling), repeat(group), repeat(corpus)))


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
