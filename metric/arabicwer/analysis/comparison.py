"""Several systems under each policy: on all the pairs, on each group of them, and in the mean over the groups."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arabicwer import limits
from arabicwer.align.path import Unit
from arabicwer.analysis.bootstrap import Resampling
from arabicwer.analysis.explanation import Explanation
from arabicwer.analysis.ranking import Cell, Difference, Ranking, Reversal, Standing, rank_systems
from arabicwer.analysis.result import LEVELS, METHOD_COLUMNS, Level, Result, at_level, identity_columns, signature
from arabicwer.corpus import Corpus, Description
from arabicwer.errors import InputError
from arabicwer.languages.choice import Choice
from arabicwer.messages import Message, Text, Voice
from arabicwer.policy.loading import PolicyLike, load_policy
from arabicwer.policy.policy import Policy
from arabicwer.render.data import Record
from arabicwer.render.explorer.packing import MAX_EXPLORED_PAIRS, explorer_of, worst_rows
from arabicwer.render.tables import Column, Interval, Table, bounds, points, probability, span
from arabicwer.render.text import BEST, CLOSE, Block
from arabicwer.scoring.counting import Job, Progress
from arabicwer.scoring.inputs import check_choice
from arabicwer.scoring.score import Score, scores
from arabicwer.scoring.word_table import WordTable
from arabicwer.sequences import Indices

if TYPE_CHECKING:
    import pandas as pd

_LISTED_REVERSALS = 20
_LISTED_DIFFERENCES = 20
"""With more, the text keeps to those from the best system under the main policy. JSON has them all."""
_VERDICTS = {
    "tie": Message("a tie"),
    "untested": Message("not tested"),
    "significant": Message("significant"),
    "chance": Message("could be chance"),
}


class Divergence(NamedTuple):
    """An utterance, with each system's hypothesis and errors."""

    id: str
    reference: str
    hypotheses: dict[str, str]
    errors: dict[str, int]

    def table(self) -> Table:
        """A row for each system, under the id and the reference."""
        columns = [
            Column(str, text=self.id, style="name"),
            Column(self.errors.get, text="errors"),
            Column(self.hypotheses.get, text=self.reference, style="words"),
        ]
        return Table(list(self.hypotheses), columns)


class _CellRow(NamedTuple):
    """One system in one standing, with its test against the best there."""

    policy: Policy
    level: Level
    group: str | None
    system: str
    cell: Cell
    behind: Difference | None
    resampling: Resampling

    @property
    def behind_interval(self) -> Interval | None:
        return self.behind.ci95 if self.behind else None


class _DifferenceRow(NamedTuple):
    policy: Policy
    test: Difference


class _StandingRow(NamedTuple):
    name: Text
    standing: Standing


class Comparison(Result):
    """What `compare` returns: a ranking for each policy, and the utterances on which the systems differ most.

    Args:
        top: How many of those utterances to list.
        split: Whether to count S, D and I at once, which spares a report that lists them a second pass.
    """

    template = "comparison"
    notebook_options: ClassVar = {"pairs": 200, "analyses": False}

    def __init__(
        self,
        corpus: Corpus,
        choice: Choice,
        request: Resampling,
        unit: Unit = "word",
        top: int = 10,
        progress: Progress | None = None,
        *,
        split: bool = False,
    ) -> None:
        if len(corpus.systems) < 2:
            raise InputError(Message("Give two or more systems to compare."))
        self.corpus, self.choice, self.top = corpus, choice, top
        lacking = {name: _lacking(corpus.of(name), corpus.groups) for name in corpus.systems}
        jobs = [Job(policy, unit, split) for policy in choice.policies]
        scored = {name: _scored(corpus, name, bool(lacking[name]), jobs, progress) for name in corpus.systems}
        first = next(iter(scored.values()))[0]
        self.measure, self._rate_name = first.measure, first.rate_name
        self.rankings = rank_systems(corpus, choice.policies, scored, lacking, request)

    @property
    def description(self) -> Description:
        return self.corpus.description

    @property
    def main(self) -> Ranking:
        """The ranking to cite."""
        return self.rankings[self.choice.policies.index(self.policy)]

    @property
    def systems(self) -> list[str]:
        """All of them: by their pooled rates under the main policy, and then those that have none."""
        return list(dict.fromkeys([*self.main.pooled.cells, *self.corpus.systems]))

    @cached_property
    def divergences(self) -> list[Divergence]:
        """The utterances on which the systems differ most under the main policy."""
        return _divergences(self.corpus, self.main.scores, self.top)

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
            return [
                Message(
                    "The ranking is the same under every policy. Ties aside, no two systems change places in any "
                    "column."
                )
            ]
        lines = [each.sentence(has_groups=bool(self.main.groups)) for each in reversals[:_LISTED_REVERSALS]]
        if len(reversals) > _LISTED_REVERSALS:
            lines.append(
                Message(
                    "Further changes of place, which the JSON report lists: {more:,}.",
                    more=len(reversals) - _LISTED_REVERSALS,
                )
            )
        return [Message("The ranking depends on the policy."), *lines]

    # Tables

    def cells(self) -> Table:
        """A row for each system in each standing."""
        rows = []
        for ranking in self.rankings:
            groups_first = sorted(ranking.columns.items(), key=lambda column: column[0][0] != "group")
            for (level, group), standing in groups_first:
                behind = standing.behind_best
                for system, cell in standing.cells.items():
                    row = _CellRow(ranking.policy, level, group, system, cell, behind.get(system), standing.resampling)
                    rows.append(row)
        columns = [
            *identity_columns(),
            Column("level", data="level"),
            Column("group", data="group"),
            Column("system", data="system"),
            Column(lambda row: row.cell.score and row.cell.score.pairs, data="pairs"),
            Column(lambda row: row.cell.score and row.cell.score.errors, data="errors"),
            Column(lambda row: row.cell.score and row.cell.score.reference_units, data="N"),
            Column("cell.rate", data=self._rate_name),
            *bounds("cell.ci95", self._rate_name),
            Column(lambda row: row.cell.mark or None, data="mark"),
            Column(lambda row: row.behind and row.behind.difference, data="behind_best"),
            *bounds("behind_interval", "behind"),
            Column(lambda row: row.behind and row.behind.p_value, data="p_value"),
            Column(lambda row: row.behind and row.behind.p_holm, data="p_holm"),
            *METHOD_COLUMNS,
        ]
        return Table(rows, columns, measure=self.measure)

    def by_system(self, standings: Iterable[tuple[str, Standing]], policies: Sequence[Policy]) -> Table:
        """A row for each system, and a column for each of some named standings under these policies."""
        title = f"{self.measure} under {signature(*policies)}"
        names = Column(str, text="system" if self.main.groups else self.measure, style="name")
        columns = [names, *(Column(standing.shown, text=name) for name, standing in standings)]
        table = Table(self.systems, columns, f"{title}.", self.measure)
        if self.main.groups:
            table = replace(table, heading=title).continued(["The mean over groups is unweighted."])
        if not self.main.pooled.resampling.resamples:
            return table.continued(["The best is bold."])
        test = "paired jackknife t-test, 5%, Holm-adjusted in each column"
        return table.continued([f"The best is bold; {CLOSE} is not significantly worse ({test})."])

    def by_policy(self, main: Ranking) -> Table:
        """A row for each policy and a column for each system, in the order of `main`."""
        rows = [_StandingRow(ranking.policy.id, ranking.pooled) for ranking in self.rankings]
        columns = [Column("name", html=Message("Policy"), style="code"), *self._system_columns(main)]
        return Table(
            rows,
            columns,
            measure=self.measure,
            is_main=lambda row: row.standing is main.pooled,
            key=Column("name", "policy"),
        )

    def by_group(self, ranking: Ranking, main: Ranking) -> Table:
        """Likewise a row for each group of one ranking, after the pool and the mean."""
        totals = {"pooled": Message("Pooled"), "mean": Message("Unweighted mean")}
        rows = [_StandingRow(group or totals[level], standing) for (level, group), standing in ranking.columns.items()]
        return Table(
            rows,
            [Column("name", html=Message("Group"), style="name"), *self._system_columns(main)],
            measure=self.measure,
            is_main=lambda row: isinstance(row.name, Message),
            query=lambda row: {"group": row.name} if isinstance(row.name, str) else None,
        )

    def _system_columns(self, main: Ranking) -> list[Column]:
        def column(system: str) -> Column:
            return Column(lambda row: row.standing.shown(system), html=system)

        return list(map(column, dict.fromkeys([*main.pooled.cells, *self.systems])))

    def differences(self, *rankings: Ranking) -> Table:
        """A row for each two systems in the pool of each ranking."""
        rows = [_DifferenceRow(ranking.policy, test) for ranking in rankings for test in ranking.differences]
        columns = [
            Column("policy.id", text="policy", style="name"),
            Column("test.better", html=Message("Better"), style="name"),
            Column("test.worse", html=Message("Worse"), style="name"),
            Column(lambda row: points(row.test.difference), text="points", html=Message("By, in points")),
            Column(lambda row: span(row.test.ci95), text="95% interval", html=Message("95% interval")),
            Column(lambda row: probability(row.test.p_holm), text="p", html=Message("p")),
            Column(lambda row: _VERDICTS[row.test.verdict], text="", html=Message("Verdict"), style="name"),
            Column("test.better", text="better", style="name"),
            Column("test.worse", text="worse", style="name"),
        ]
        heading = (
            str(Message("The p-values are Holm-adjusted within each policy.")) if len(self.main.scores) > 2 else ""
        )
        return Table(rows, columns, measure=self.measure, heading=heading)

    def data(self) -> list[Table]:
        return [self.cells()]

    # Formats

    def to_pandas(self, level: Level = "utterance") -> "pd.DataFrame":
        """A row for each policy, system and "utterance" or "group"; or each system's "pooled" or "mean" rate."""
        import pandas as pd

        check_choice("level", level, LEVELS)
        if level != "utterance":
            return at_level(self.cells(), level)
        frames, rows_of = [], self.corpus.groups
        for system in self.corpus.systems:
            texts = pd.DataFrame(self.corpus.of(system).columns()).assign(system=system)
            for ranking in self.rankings:
                parts = [(texts.take(rows_of[name]), standing) for name, standing in ranking.groups.items()]
                for part, standing in parts or [(texts, ranking.pooled)]:
                    cell = standing.cells.get(system)
                    if cell and cell.score:
                        frames.append(part.assign(**cell.score.columns()))
        return pd.concat(frames, ignore_index=True)

    def blocks(self, voice: Voice, *, paper: bool) -> Iterator[Block]:
        resamplings = {name: standing.resampling for name, standing in self.main.groups.items()}
        method = self.main.pooled.resampling.method(voice, resamplings)
        if not self.main.groups:
            pools = [(ranking.policy.short_id, ranking.pooled) for ranking in self.rankings]
            yield self.by_system(pools, self.choice.policies).continued(method)
        for ranking in self.rankings:
            if ranking.mean:
                standings = [*ranking.groups.items(), ("pooled", ranking.pooled), ("mean", ranking.mean)]
                yield self.by_system(standings, [ranking.policy]).continued(method)
        if paper:
            yield from self.closing(voice)
            return

        yield [f"{BEST} the best; {CLOSE} not significantly worse" if method else f"{BEST} the best"]
        yield list(map(voice, self.stability))
        differences = self.differences(*self.rankings)
        if len(differences.rows) > _LISTED_DIFFERENCES:
            differences = replace(differences, rows=self.differences(self.main).rows[: len(self.main.scores) - 1])
        if differences.rows:
            yield differences
        heading = f"Where the systems differ most, under {self.policy.id}:"
        for divergence in self.divergences:
            yield replace(divergence.table(), heading=heading)
            heading = ""
        yield from self.closing(voice, *method)

    def fields(self) -> Record:
        return {
            "bootstrap": self.main.pooled.resampling.to_dict(),
            "systems": self.systems,
            "policies": [ranking.fields(self._rate_name) for ranking in self.rankings],
            "depends_on_policy": self.depends_on_policy,
            "reversals": [reversal._asdict() for reversal in self.reversals],
            "divergences_policy_id": self.policy.id,
            "divergences": [divergence._asdict() for divergence in self.divergences],
        }

    def page(
        self,
        policy: PolicyLike | None = None,
        pairs: int = MAX_EXPLORED_PAIRS,
        analyses: bool = True,
        audio_folders: Sequence[str] = ("",),
    ) -> dict[str, Any]:
        """As `Report.page`. Only the utterances that the explorer has room for are aligned."""
        choice = Choice.of(self.policy if policy is None else load_policy(policy))
        corpus = self.corpus
        if len(corpus) > pairs:
            words, errors = np.zeros((2, len(corpus)), np.intp)
            for score in self.main.scores.values():
                words += score.pair_units
                errors += score.pair_errors
            corpus = corpus.take(np.sort(worst_rows(words, errors, pairs)).tolist())
        systems = {}
        for name in self.systems:
            rows = np.flatnonzero([text is not None for text in corpus.systems[name][:]])
            if len(rows):
                own = corpus.of(name) if len(rows) == len(corpus) else corpus.of(name).take(rows.tolist())
                explanation = Explanation(WordTable.of(own, choice.main), choice)
                systems[name] = explanation.aligned(with_causes=analyses)._replace(rows=rows)
        main = next((ranking for ranking in self.rankings if ranking.policy == choice.main), self.main)
        return {"main": main, "explorer": explorer_of(corpus, systems, pairs, audio_folders)}


def _scored(corpus: Corpus, system: str, partial: bool, jobs: list[Job], progress: Progress | None) -> list[Score]:
    """Scores on all the rows. Those of a group that the system lacks only hold its place, and are never selected."""
    column = corpus.systems[system]
    filled = replace(corpus, systems={system: [text or "" for text in column[:]] if partial else column})
    try:
        return scores(filled, jobs, progress)
    except InputError as error:
        place = (
            Message("system {system}, {place}", system=system, place=error.place)
            if error.place
            else f"system {system!r}"
        )
        raise error.at(place) from None


def _lacking(corpus: Corpus, groups: dict[str, Indices]) -> set[str]:
    """The groups that a system has no hypotheses for. To lack only some utterances is an error."""
    missing: NDArray[np.bool_] = np.zeros(len(corpus), bool)
    step = limits.BATCH_PAIRS
    for start in range(0, len(corpus), step):
        texts = corpus.hypotheses[start : start + step]
        if None in texts:
            missing[start : start + step] = [text is None for text in texts]
    lacking = {group for group, rows in groups.items() if missing[rows].all()}
    for group in lacking:
        missing[groups[group]] = False
    if missing.any():
        place = f"system {next(iter(corpus.systems))!r}: hypotheses[{missing.argmax()}]"
        raise InputError(
            Message("It is missing, though the system has other hypotheses of its group."),
            place,
            Message('Write "" for an empty transcript. Only a whole group may be left out.'),
        )
    return lacking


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
