"""Several systems under each policy: on all the pairs, on each group of them, and in the mean over the groups."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple

import numpy as np

from arabicwer.align.path import Unit
from arabicwer.analysis import alerts
from arabicwer.analysis import gate as gates
from arabicwer.analysis.bootstrap import Resampling, asked
from arabicwer.analysis.explanations import Explanations
from arabicwer.analysis.gate import Change, Gate, Move
from arabicwer.analysis.key_terms import KeyTerms
from arabicwer.analysis.ranking import Cell, Difference, Ranking, Reversal, Standing, rank_systems
from arabicwer.analysis.result import (
    LEVELS,
    METHOD_COLUMNS,
    CorpusResult,
    Level,
    at_level,
    identity_columns,
    interval_field,
    signature,
)
from arabicwer.analysis.suspects import Suspect, suspect_table, suspects_of
from arabicwer.analysis.systems import part_of, rows_by_system
from arabicwer.analysis.utterances import excerpt
from arabicwer.corpus import Corpus
from arabicwer.errors import InputError
from arabicwer.languages.choice import Choice
from arabicwer.limits import MAX_EXPLORED_PAIRS
from arabicwer.messages import Message, Text, Voice
from arabicwer.policy.loading import PolicyLike, load_policy
from arabicwer.policy.policy import Policy
from arabicwer.render import figures
from arabicwer.render.data import Record
from arabicwer.render.explorer.packing import explorer_of, worst_rows
from arabicwer.render.tables import Column, Interval, Rate, Table, bounds, points, probability, span
from arabicwer.render.text import BEST, CLOSE, Block
from arabicwer.scoring.counting import Job, Progress
from arabicwer.scoring.inputs import check_choice
from arabicwer.scoring.score import Score, scores

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

_SHOWN_SUSPECTS = 20
_LISTED_REVERSALS = 5
_LISTED_DIFFERENCES = 10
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
            Column(lambda system: excerpt(self.hypotheses[system]), text=excerpt(self.reference), style="words"),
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


class Comparison(CorpusResult):
    """What `compare` returns: a ranking for each policy, and the utterances on which the systems differ most.

    Args:
        top: How many of those utterances to list.
        split: Whether to count S, D and I at once, which spares a report that lists them a second pass.
        gate: Any baseline to measure the other systems from.
        terms: Any key terms to add.
        listed_suspects: How many suspect references to print.
    """

    command = "compare"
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
        gate: Gate | None = None,
        terms: list[str] | None = None,
        listed_suspects: int = 0,
    ) -> None:
        if len(corpus.systems) < 2:
            raise InputError(Message("Give two or more systems to compare."))
        self.corpus, self.choice, self.unit, self.top = corpus, choice, unit, top
        self.gate, self.terms, self.listed_suspects = gate, terms, listed_suspects
        self._rows = rows_by_system(corpus)
        lacking = {
            name: {group for group, own in corpus.groups.items() if len(rows) < len(corpus) and own[0] not in rows}
            for name, rows in self._rows.items()
        }
        jobs = [Job(policy, unit, split) for policy in choice.policies]
        scored = {name: _scored(corpus, name, bool(lacking[name]), jobs, progress) for name in corpus.systems}
        first = next(iter(scored.values()))[0]
        self.measure, self._rate_name = first.measure, first.rate_name
        self.rankings = rank_systems(corpus, choice.policies, scored, lacking, request)
        self._scored = scored
        self._ungated = [group for group in corpus.groups if gate and group in lacking[gate.baseline]]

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

    @cached_property
    def _explanations(self) -> Explanations:
        return Explanations(self.corpus, Choice.of(self.policy), terms=self.terms)

    @cached_property
    def suspects(self) -> list[Suspect]:
        """The utterances on which the systems agree with each other against the reference, the most telling first."""
        tables = {name: (each.table, self._rows[name]) for name, each in self._explanations.systems.items()}
        return suspects_of(self.corpus, tables)

    @property
    def key_terms(self) -> dict[str, KeyTerms]:
        """Those of each system that has all the utterances, if any terms were given."""
        systems = self._explanations.systems if self.terms else {}
        whole = {name: each for name, each in systems.items() if len(each.corpus) == len(self.corpus)}
        return {name: each.key_terms for name, each in whole.items() if each.key_terms}

    def alerts(self) -> list[Text]:
        found, main = list[Text](), self.choice.policies.index(self.policy)
        for name, rows in self._rows.items():
            own = alerts.of_hypotheses(part_of(self.corpus, name, rows), self._scored[name][main].select(rows))
            found += [Message("{system}: {note}", system=name, note=note) for note in own]
        if self.unit == "word":
            found += alerts.of_policies(self.corpus, next(iter(self._scored.values())))
        if self._ungated:
            names = ", ".join(map(repr, self._ungated))
            found.append(
                Message("The baseline lacks {names}, so the changes are those of the other sets.", names=names)
            )
        return found

    # Against a baseline

    @cached_property
    def changes(self) -> list[Change]:
        """Each system's change under the main policy, in each group that the baseline has and in their pool."""
        groups = [group for group in self.corpus.groups if group not in self._ungated]
        if not self.gate or (self._ungated and not groups):
            return []
        ranking = self.main
        if self._ungated:
            shared, request = self.corpus.in_groups(groups), ranking.pooled.resampling
            ranking = Comparison(shared, Choice.of(self.policy), asked(*request[:2]), self.unit).main
        return gates.changes_from(self.gate.baseline, list(self.corpus.systems), ranking)

    @property
    def verdict(self) -> list[Message]:
        """Whether the gate is passed, and each place where it is not."""
        return gates.verdict(self.changes, self.gate, self.measure) if self.gate else []

    @property
    def passed(self) -> bool:
        """Whether no change is over `max_rise`."""
        if not self.gate or self.gate.max_rise is None:
            raise InputError(
                Message("There is no gate to pass."), remedy=Message("Give {option:baseline} and {option:max_rise}.")
            )
        return bool(self.changes) and not any(change.exceeds(self.gate.max_rise) for change in self.changes)

    @cached_property
    def moves(self) -> dict[str, tuple[list[Move], list[Move]]]:
        """For each system, the utterances that got worse than the baseline's, and those that got better."""
        if not self.gate:
            return {}
        baseline, main = self.gate.baseline, self.choice.policies.index(self.policy)
        errors = {name: scored[main].pair_errors for name, scored in self._scored.items()}
        shared = {
            name: np.intersect1d(rows, self._rows[baseline]) for name, rows in self._rows.items() if name != baseline
        }
        return {
            name: gates.moves(self.corpus, (baseline, name), (errors[baseline], errors[name]), rows)
            for name, rows in shared.items()
        }

    def change_table(self) -> Table:
        """A row for each change."""
        gate = self.gate or Gate("")
        return gates.change_table(
            self.changes,
            gate,
            self.measure,
            f"{self.measure} under {signature(self.policy)}, and its change in points from {gate.baseline}.",
        )

    def movements(self) -> Iterator[Block]:
        """For each system, the utterances and the causes that moved most from the baseline's."""
        for name, (worse, better) in self.moves.items():
            yield [f"{name}: {len(worse):,} utterances got worse, and {len(better):,} got better."]
            tables = [gates.move_table(worse, self.top, "worse"), gates.move_table(better, self.top, "better")]
            if self.gate and (worse or better) and np.array_equal(self._rows[name], self._rows[self.gate.baseline]):
                tables.append(gates.cause_table(self._explanations[self.gate.baseline], self._explanations[name]))
            yield from (table for table in tables if table.rows)

    # Across policies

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

    def by_system(self, standings: Mapping[str, Standing], policies: Sequence[Policy]) -> Table:
        """A row for each system, and a column for each of some named standings under these policies."""
        title = f"{self.measure} under {signature(*policies)}"
        columns = [Column(standing.shown, text=name) for name, standing in standings.items()]
        table = Table(
            self.systems, [Column(str, text="system", style="name"), *columns], f"{title}.", self.measure, title
        )
        if len(self.main.groups) > 1:
            table = table.continued(["The mean over groups is unweighted."])
        if not self.main.pooled.resampling.resamples:
            return table.continued(["The best is bold."])
        test = "paired jackknife t-test, 5%, Holm-adjusted in each column"
        return table.continued([f"The best is bold; {CLOSE} is not significantly worse ({test})."])

    def standings(self, ranking: Ranking) -> dict[str, Standing]:
        """The columns of a ranking's table. With one test set, the pool and the mean would only repeat it."""
        if ranking.mean and len(ranking.groups) > 1:
            return {
                **ranking.groups,
                "(pooled)" if "pooled" in ranking.groups else "pooled": ranking.pooled,
                "(mean)" if "mean" in ranking.groups else "mean": ranking.mean,
            }
        return ranking.groups or {self.measure: ranking.pooled}

    def other_policies(self) -> Table:
        """A line for each policy but the main one, with each system's pooled rate."""

        def column(system: str) -> Column:
            def cell(row: Ranking) -> Rate | None:
                shown = row.pooled.shown(system)
                return shown and shown._replace(interval=None)

            return Column(cell, text=system)

        rows = [ranking for ranking in self.rankings if ranking is not self.main and ranking.scores]
        names = Column("policy.id", text="pooled, under" if len(self.main.groups) > 1 else "under", style="name")
        return Table(rows, [names, *map(column, self.main.scores)])

    def suspect_table(self, top: int | None = None) -> Table:
        return suspect_table(
            self.suspects[:top], f"The references that the systems agree against, under {signature(self.policy)}."
        )

    def term_table(self) -> Table:
        """A row for each system, with its recall and precision on all the key terms."""
        totals = {name: terms.total for name, terms in self.key_terms.items()}
        columns = [
            Column(str, text="key terms", html=Message("System"), style="name"),
            Column(lambda name: Rate(totals[name].recall), text="recall", html=Message("Recall")),
            Column(lambda name: Rate(totals[name].precision), text="precision", html=Message("Precision")),
        ]
        return Table(list(totals), columns, f"Key terms under {signature(self.policy)}.")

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
        rows = rows if len(ranking.groups) > 1 else rows[-1:]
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

    def to_pandas(self, level: Level | Literal["suspects", "changes"] = "utterance") -> "pd.DataFrame":
        """A row for each policy, system and "utterance" or "group"; or each system's "pooled" or "mean" rate.

        Or a row for each of the "suspects", or of the "changes" from a baseline.
        """
        import pandas as pd

        check_choice("level", level, (*LEVELS, "suspects", "changes"))
        if level == "suspects":
            return self.suspect_table().to_pandas()
        if level == "changes":
            return self.change_table().to_pandas()
        if level != "utterance":
            return at_level(self.cells(), level)
        frames, groups = [], self.corpus.groups
        for system in self.corpus.systems:
            texts = pd.DataFrame(self.corpus.of(system).columns()).assign(system=system)
            for ranking in self.rankings:
                parts = [(texts.take(groups[name]), standing) for name, standing in ranking.groups.items()]
                for part, standing in parts or [(texts, ranking.pooled)]:
                    cell = standing.cells.get(system)
                    if cell and cell.score:
                        frames.append(part.assign(**cell.score.columns()))
        return pd.concat(frames, ignore_index=True)

    def plot(self) -> "Figure":
        """The systems on each test set, under the main policy."""
        return plot_standings(self.standings(self.main), self.systems, self.measure, self.source())

    def method(self, voice: Voice) -> list[str]:
        """What the intervals rest on."""
        groups = self.main.groups if len(self.main.groups) > 1 else {}
        return self.main.pooled.resampling.method(voice, {name: each.resampling for name, each in groups.items()})

    def blocks(self, voice: Voice, *, paper: bool) -> Iterator[Block]:
        method = self.method(voice)
        if self.gate:
            yield list(map(voice, self.verdict))
            yield replace(self.change_table(), heading=f"{self.measure} under {signature(self.policy)}").continued(
                method
            )
            yield from self.movements()
        elif paper and not self.main.groups:
            pools = {ranking.policy.short_id: ranking.pooled for ranking in self.rankings}
            yield self.by_system(pools, self.choice.policies).continued(method)
        else:
            for ranking in self.rankings if paper else [self.main]:
                yield self.by_system(self.standings(ranking), [ranking.policy]).continued(method)
        if not (paper or self.gate):
            yield from self._details(voice)
        if self.key_terms:
            yield self.term_table()
        if self.listed_suspects:
            yield self.suspect_table(self.listed_suspects) if self.suspects else ["No reference is suspect."]
        yield from self.closing(voice, *([] if paper else method))

    def _details(self, voice: Voice) -> Iterator[Block]:
        yield [legend(self.main.pooled)]
        differences = self.differences(self.main)
        if len(differences.rows) > _LISTED_DIFFERENCES:
            differences = replace(differences, rows=differences.rows[: len(self.main.scores) - 1])
        yield from (table for table in (differences, self.other_policies()) if table.rows)
        yield list(map(voice, self.stability))
        heading = "Where the systems differ most:"
        for divergence in self.divergences:
            yield replace(divergence.table(), heading=heading)
            heading = ""

    def options(self) -> Record:
        resampling, (baseline, max_rise) = self.main.pooled.resampling, self.gate or (None, None)
        return {
            "bootstrap": resampling.resamples,
            "seed": resampling.seed,
            "unit": self.unit,
            "top": self.top,
            "terms": self.terms,
            "baseline": baseline,
            "max_rise": max_rise,
            "suspects": self.listed_suspects,
        }

    def fields(self) -> Record:
        record: Record = {
            "bootstrap": self.main.pooled.resampling.to_dict(),
            "systems": self.systems,
            "policies": [ranking.fields(self._rate_name) for ranking in self.rankings],
            "depends_on_policy": self.depends_on_policy,
            "reversals": [reversal._asdict() for reversal in self.reversals],
            "divergences_policy_id": self.policy.id,
            "divergences": [divergence._asdict() for divergence in self.divergences],
        }
        if self.gate:
            record["changes"] = [change._asdict() | {"ci95": interval_field(change.ci95)} for change in self.changes]
            record["moves"] = {
                name: {"worse": len(worse), "better": len(better)} for name, (worse, better) in self.moves.items()
            }
            record["passed"] = None if self.gate.max_rise is None else self.passed
        if self.terms:
            record["key_terms"] = {name: terms.fields() for name, terms in self.key_terms.items()}
        if self.listed_suspects:
            record["suspects"] = [suspect._asdict() for suspect in self.suspects[: self.listed_suspects]]
        return record

    def page(
        self,
        policy: PolicyLike | None = None,
        pairs: int = MAX_EXPLORED_PAIRS,
        analyses: bool = True,
        audio_folders: Sequence[str] = ("",),
        with_verdict: bool = True,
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
        explanations = (
            self._explanations if corpus is self.corpus and choice.main == self.policy else Explanations(corpus, choice)
        )
        aligned = explanations.aligned(with_causes=analyses)
        systems = {name: aligned[name] for name in self.systems if name in aligned}
        main = next((ranking for ranking in self.rankings if ranking.policy == choice.main), self.main)
        suspects = self.suspect_table(_SHOWN_SUSPECTS) if analyses and corpus is self.corpus else None
        suspect_rows = [suspect.row for suspect in self.suspects] if suspects else []
        return {
            "main": main,
            "verdict": self.verdict if with_verdict else [],
            "suspects": suspects,
            "causes": explanations if suspects else None,
            "explorer": explorer_of(corpus, systems, pairs, audio_folders, suspect_rows),
        }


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


def legend(standing: Standing) -> str:
    """What the marks of a table mean."""
    return f"{BEST} the best; {CLOSE} not significantly worse" if standing.resampling.resamples else f"{BEST} the best"


def plot_standings(standings: Mapping[str, Standing], systems: list[str], measure: str, source: str) -> "Figure":
    """The systems in each of some standings. With only one, each system has a row of its own."""
    axis = (
        f"{measure} (%), with 95% intervals"
        if any(each.resampling.resamples for each in standings.values())
        else f"{measure} (%)"
    )
    if len(standings) == 1:
        return figures.dots(
            systems, {name: list(map(each.shown, systems)) for name, each in standings.items()}, axis, source
        )
    series = {system: [standing.shown(system) for standing in standings.values()] for system in systems}
    return figures.dots(list(standings), series, axis, source)
