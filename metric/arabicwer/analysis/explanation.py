"""What went wrong: the causes of errors, the words and utterances that have them, and what the policy forgave."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, Any, ClassVar, Literal, get_args

import numpy as np
from numpy.typing import NDArray

from arabicwer.align.path import DELETE, INSERT, SUBSTITUTE
from arabicwer.analysis import breakdown, utterances
from arabicwer.analysis.alerts import cost_of
from arabicwer.analysis.breakdown import KINDS, Share, shares_of
from arabicwer.analysis.causes import (
    CAUSES,
    LABELS,
    RECOGNITION,
    Blame,
    Forgiven,
    blame_of,
    commonest_forgiven,
    forgiven_by,
)
from arabicwer.analysis.confusions import Confusion, Confusions, Mistake, WordRate, WordRates, commonest
from arabicwer.analysis.diacritics import DiacriticScore, if_vocalised
from arabicwer.analysis.key_terms import KeyTerms
from arabicwer.analysis.loops import looping_rows
from arabicwer.analysis.result import Plotted, WordResult, identity_columns, identity_fields, points_between, signature
from arabicwer.analysis.scripts import ScriptScore, SwitchScore, at_switches, by_script, scripts_of_vocabulary
from arabicwer.analysis.utterances import Band, Utterance, excerpt
from arabicwer.corpus import Corpus
from arabicwer.languages.choice import Choice
from arabicwer.limits import MAX_EXPLORED_PAIRS
from arabicwer.messages import Message, Option, Text, Voice
from arabicwer.policy.loading import load_policy
from arabicwer.render import figures
from arabicwer.render.data import Record
from arabicwer.render.explorer.packing import Aligned, RawErrors, Reasons, explorer_of, worst_first
from arabicwer.render.tables import Bar, Column, Query, Table, fixed, rate, starred
from arabicwer.render.text import Block
from arabicwer.scoring import counting
from arabicwer.scoring.counting import Job, Progress
from arabicwer.scoring.inputs import check_choice
from arabicwer.scoring.score import Score, percent, scores
from arabicwer.scoring.word_table import ERRORS, WordTable
from arabicwer.sequences import Indices

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

_BAR_CHARACTERS, _LISTED_IDS = 30, 5
_USUAL_ROWS, _BRIEF_ROWS, _PLOTTED_LETTERS = 20, 3, 12
_SCRIPT_LABELS = {
    "arabic": Message("Arabic script"),
    "latin": Message("Latin script"),
    "devanagari": Message("Devanagari"),
    "other": Message("Numbers and other"),
}
Rows = Literal["words", "letters", "causes"]
_REFERENCE, _HYPOTHESIS = Message("Reference"), Message("Hypothesis")


class Explanation(WordResult):
    """What `explain` returns. Each member is worked out when it is first asked for.

    `causes` is about the errors under `raw`, and all else about those under the policy.

    Args:
        corpus: Of one system.
        top: How many rows each list of the commonest or the worst may have. Left out, it is 20, and the printed report
            keeps to about a screen.
        terms: Any key terms to add.
    """

    command = "explain"
    template = "explanation"
    notebook_options: ClassVar = {"pairs": 200}

    def __init__(
        self,
        corpus: Corpus,
        choice: Choice,
        top: int | None = None,
        terms: list[str] | None = None,
        progress: Progress | None = None,
    ) -> None:
        super().__init__(corpus, choice, WordTable.of(corpus, choice.main, progress))
        self.top, self._is_brief = _USUAL_ROWS if top is None else top, top is None
        self.key_terms = None if terms is None else KeyTerms(corpus, choice, terms, self.table)

    @property
    def system(self) -> str:
        return next(iter(self.corpus.systems))

    @cached_property
    def score(self) -> Score:
        return Score.of_words(self.table)

    @property
    def sentence_error_rate(self) -> float | None:
        return self.score.sentence_error_rate

    # Causes

    @cached_property
    def blame(self) -> Blame:
        """Each raw error's utterance and cause."""
        return blame_of(self.table)

    @cached_property
    def causes(self) -> dict[str, int]:
        """How many raw errors have each cause."""
        return self.blame.totals()

    @property
    def raw_errors(self) -> int:
        return len(self.blame.cause)

    @cached_property
    def shares(self) -> dict[str | None, list[Share]]:
        """Each cause's errors and points: under None in all the utterances, and then in each group."""
        parts = [(None, None), *self.corpus.groups.items()]
        return {group: shares_of(self.blame, self.system, group, rows) for group, rows in parts}

    @property
    def by_group(self) -> dict[str, list[Share]]:
        return {group: shares for group, shares in self.shares.items() if group is not None}

    @property
    def counted_causes(self) -> set[str]:
        """The causes that occur, but for the ways of writing whose commonest case the policy forgives."""
        blame, counted = self.blame, {cause for cause in RECOGNITION if self.causes[cause]}
        for number in np.flatnonzero(np.bincount(blame.cause)).tolist():
            pair = commonest(blame.reference[blame.cause == number], blame.hypothesis[blame.cause == number])
            example = Corpus(([blame.words[pair[0][0]]],), {"": [blame.words[pair[1][0]]]})
            if CAUSES[number] not in counted and scores(example, [Job(self.policy)])[0].errors:
                counted.add(CAUSES[number])
        return counted

    @property
    def findings(self) -> list[Text]:
        """The named errors of recognition that cost most, as sentences."""
        return list(breakdown.findings(self.blame, self.corpus, self.by_group))

    @cached_property
    def forgiven(self) -> list[Forgiven]:
        """The commonest differences beyond punctuation and diacritics that count as equal."""
        return commonest_forgiven(self.table, self.top)

    @cached_property
    def annotation_points(self) -> float | None:
        """How far WER would fall if tags such as [music] cost nothing, in percentage points."""
        if not self.causes["annotation"] or "tags" in self.policy.rules:
            return 0.0
        (with_tags,) = counting.rates(self.table.corpus.batches(), [self.policy.with_(tags=True)], "word")
        return points_between(with_tags, self.score.rate)

    # Words

    @cached_property
    def _confusions(self) -> Confusions:
        return Confusions(self.table)

    @cached_property
    def confusions(self) -> list[Confusion]:
        """The commonest errors of any kind."""
        return self._confusions.top(self.top)

    @cached_property
    def substitutions(self) -> list[Mistake]:
        """The commonest substitutions, out of how often their reference word was said."""
        return self._confusions.of_kind(SUBSTITUTE, self.top)

    @cached_property
    def deletions(self) -> list[Mistake]:
        return self._confusions.of_kind(DELETE, self.top)

    @cached_property
    def insertions(self) -> list[Mistake]:
        return self._confusions.of_kind(INSERT, self.top)

    @cached_property
    def words(self) -> WordRates:
        """Every reference word, the most often missed first."""
        return self._confusions.by_word()

    @cached_property
    def letters(self) -> list[Mistake]:
        """Which letter became which, the commonest first, out of how often the references have it."""
        return self._confusions.letters()

    @cached_property
    def _scripts(self) -> NDArray[np.uint8]:
        return scripts_of_vocabulary(self.table)

    @cached_property
    def scripts(self) -> list[ScriptScore]:
        """The WER of each script."""
        return by_script(self.table, self._scripts)

    @cached_property
    def switches(self) -> SwitchScore | None:
        """The errors on code-switched words, if there are any."""
        return at_switches(self.table, self._scripts)

    @property
    def pier(self) -> float | None:
        """The error rate on the code-switched words alone."""
        return self.switches.pier if self.switches else None

    @cached_property
    def diacritics(self) -> DiacriticScore | None:
        """The diacritic error rate, if the references are vocalised."""
        return if_vocalised(self.table)

    # Utterances

    @cached_property
    def worst_by_errors(self) -> list[Utterance]:
        return self._listed((-self.score.pair_errors).argsort(kind="stable"))

    @cached_property
    def worst_by_rate(self) -> list[Utterance]:
        return self._listed(worst_first(self.score.pair_units, self.score.pair_errors))

    def _listed(self, order: Indices) -> list[Utterance]:
        return utterances.listed(self.table.corpus, self.score.pair_units, self.score.pair_errors, order[: self.top])

    @cached_property
    def by_length(self) -> list[Band]:
        """The WER by the length of the reference."""
        return utterances.by_length(self.score.pair_units, self.score.pair_errors)

    @cached_property
    def _looping_rows(self) -> list[int]:
        return looping_rows(self.table).tolist()

    @cached_property
    def looping(self) -> list[str]:
        """The ids of hypotheses that repeat themselves."""
        return self._ids(self._looping_rows)

    @cached_property
    def looping_points(self) -> float | None:
        """How far WER would fall without those utterances, in percentage points."""
        return cost_of(self.score, self._looping_rows)

    @cached_property
    def over_silence(self) -> list[str]:
        """The ids of hypotheses that have words where the reference has none."""
        return self._ids(np.flatnonzero((self.score.pair_units == 0) & (self.score.pair_errors > 0)).tolist())

    def _ids(self, rows: list[int]) -> list[str]:
        names = self.table.corpus.names() if rows else []
        return [names[row] for row in rows]

    # Tables. Users' words go last on a line of text, where their direction disturbs no other column.

    def _table(self, kind: str, title: str, rows: Sequence[Any], columns: list[Column], **options: Any) -> Table:
        """The CSV report has the rows of several tables, each under its `kind`."""
        columns = [*identity_columns(self.policy), fixed(kind, "kind"), *columns]
        return Table(rows, columns, f"{title} under {signature(self.policy)}.", self.score.measure, **options)

    def cause_table(self) -> Table:
        """A row for each cause that occurs, the commonest first, under the total of its kind."""
        total, most = self.raw_errors, max(self.causes.values())

        def bar(row: Share) -> Bar | str:
            return (
                "" if row.cause in KINDS else Bar(row.errors, most, "strong" if row.cause in RECOGNITION else "striped")
            )

        def hashes(row: Share) -> str:
            return "" if row.cause in KINDS else "#" * math.ceil(_BAR_CHARACTERS * row.errors / most)

        columns = [
            fixed(None, "reference"),
            fixed(None, "hypothesis"),
            Column("cause", data="cause"),
            Column(breakdown.indented, text="Cause of raw errors", style="name"),
            Column("label", html=Message("Cause"), style="name"),
            Column("errors", data="times", text=f"{total:,}", html=Message("Errors")),
            fixed(total, "out_of"),
            Column(breakdown.points_of, text="points", html=Message("Points")),
            Column(hashes, text="", style="bar"),
            Column(bar, html="", style="bar"),
        ]
        table = self._table(
            "raw errors", "", breakdown.with_totals(self.shares[None]), columns, key=Column("cause", "cause")
        )
        return replace(
            table,
            caption="The causes of the errors under raw, in points of its WER.",
            is_main=lambda row: row.cause in KINDS,
            query=lambda row: None if row.cause in KINDS else {"cause": row.cause},
        )

    def group_table(self) -> Table:
        """The same in points, with a column for each group."""
        return breakdown.side_by_side(self.by_group)

    def letter_table(self) -> Table:
        columns = [
            Column("reference", data="reference", html=_REFERENCE, style="words"),
            Column("hypothesis", data="hypothesis", html=_HYPOTHESIS, style="words"),
            *_times_out_of("times", "out_of"),
            Column(_starred_sides, text="letter (reference / hypothesis)", style="words"),
        ]
        return self._table("letter", "Letters that became others", self.letters[: self.top], columns)

    def mistake_table(self, step: str) -> Table:
        """A row for each of the commonest errors of one kind: "S", "D" or "I"."""
        kind, rows, heading = {
            SUBSTITUTE: ("substitution", self.substitutions, "substituted (reference / hypothesis)"),
            DELETE: ("deletion", self.deletions, "deleted"),
            INSERT: ("insertion", self.insertions, "inserted"),
        }[step]
        columns = [
            Column("reference", data="reference", html=None if step == INSERT else _REFERENCE, style="words"),
            Column("hypothesis", data="hypothesis", html=None if step == DELETE else _HYPOTHESIS, style="words"),
            *_times_out_of("times", "out_of"),
            Column(lambda row: " / ".join(_sides(row)), text=heading, style="words"),
        ]

        def query(row: Mistake) -> Query:
            reference, hypothesis = (
                side.normalised(word) for side, word in zip(self._confusions.spellings, row[:2], strict=True)
            )
            return {"kind": step, "ref": reference, "hyp": hypothesis, "label": _sides(row)}

        return self._table(kind, f"{kind.title()}s", rows, columns, query=query)

    def missed_table(self) -> Table:
        """A row for each of the reference words that were missed most."""
        columns = [
            Column("word", data="reference", html=Message("Word"), style="words"),
            Column(lambda row: [word for word, _ in row.became], html=Message("Became"), style="words"),
            *_times_out_of("missed", "occurrences"),
            rate("miss_rate", text="rate"),
            Column(_outcomes, text="word: what it became", style="words"),
        ]

        def query(row: WordRate) -> Query:
            return {"kind": "error", "ref": self._confusions.spellings[0].normalised(row.word), "label": row.word}

        rows = [row for row in self.words[: self.top] if row.missed]
        return self._table("word", "Words missed most", rows, columns, query=query)

    def forgiven_table(self) -> Table:
        columns = [
            Column("reference", data="reference", html=_REFERENCE, style="words"),
            Column("hypothesis", data="hypothesis", html=_HYPOTHESIS, style="words"),
            Column("cause", data="cause"),
            Column(lambda row: LABELS[row.cause], html=Message("Cause"), style="remark"),
            Column("times", data="times", text="times", html=Message("Times")),
            Column(lambda row: LABELS[row.cause], text="forgiven as", style="remark"),
            Column(_starred_sides, text="reference / hypothesis", style="words"),
        ]

        def query(row: Forgiven) -> Query:
            return {"kind": "F", "spelling": [row.reference, row.hypothesis], "label": _sides(row)}

        return self._table("forgiven", "Differences forgiven", self.forgiven, columns, query=query)

    def script_table(self) -> Table:
        names = Column(lambda row: _SCRIPT_LABELS[row.script], None, "script", Message("Script"), "name")
        return self._table("script", "WER by script", self.scripts, [names, *_rate_columns()])

    def length_table(self) -> Table:
        columns = [
            Column(lambda row: row.lengths("-"), text="words", style="name"),
            Column(lambda row: row.lengths("\N{EN DASH}"), html=Message("Words")),
            *_rate_columns(),
            Column("pairs", text="pairs"),
        ]
        return self._table("length", "WER by length", self.by_length, columns)

    def worst_table(self) -> Table:
        columns = [
            Column("errors", text="errors"),
            Column("reference_words", text="N"),
            Column("id", text="worst", style="name"),
            Column(lambda row: excerpt(row.hypothesis) or "*", text="hypothesis", style="words"),
        ]
        return self._table("utterance", "The utterances with the most errors", self.worst_by_errors, columns)

    def lists(self) -> list[Table]:
        """All the tables of words, letters and utterances that have any rows."""
        tables = [*map(self.mistake_table, ERRORS), self.missed_table(), self.letter_table(), self.forgiven_table()]
        return [
            table for table in (*tables, self.script_table(), self.length_table(), self.worst_table()) if table.rows
        ]

    def data(self) -> list[Table]:
        """The causes and the lists of words, with the rows that a terminal leaves out."""
        pair = [Column(name, data=name) for name in Confusion._fields]
        tables = [
            replace(self.cause_table(), rows=self.shares[None]),
            self._table("confusion", "Confusions", self.confusions, pair),
            *map(self.mistake_table, ERRORS),
            self.forgiven_table(),
            replace(self.missed_table(), rows=self.words[:]),
            replace(self.letter_table(), rows=self.letters),
        ]
        for shares in self.by_group.values():
            columns = [Column(name, data=name) for name in ("group", "cause", "points")] + [
                Column("errors", data="times")
            ]
            tables.append(self._table("raw errors of a group", "", shares, columns))
        if self.key_terms:
            found = [Column("term", data="reference"), Column("found", data="times")]
            recall = [*found, Column("said", data="out_of")]
            precision = [*found, Column(lambda row: row.found + row.invented, data="out_of")]
            for term in self.key_terms.terms:
                tables.append(self._table("term recall", "Recall", [term], recall))
                tables.append(self._table("term precision", "Precision", [term], precision))
        return tables

    # Formats

    def tidy(self, rows: Rows) -> Table:
        """The table of `to_pandas`."""
        check_choice("rows", rows, get_args(Rows))
        if rows == "causes":
            return breakdown.tidy(list(chain(*self.by_group.values())) or self.shares[None], self.score.measure)
        listed, fields = (self.words[:], WordRate._fields) if rows == "words" else (self.letters, Mistake._fields)
        return Table(listed, [Column(name, data=name) for name in fields], measure=self.score.measure)

    def to_pandas(self, rows: Rows = "words") -> "pd.DataFrame":
        """A row for each of the reference's "words", each change of "letters", or each group's "causes"."""
        return self.tidy(rows).to_pandas()

    def plot(self, what: Plotted = "causes") -> "Figure":
        """The "causes", stacked for each group if there are any; or the commonest changes of "letters" as a matrix."""
        check_choice("what", what, get_args(Plotted))
        if what == "letters":
            return letter_matrix(self.letters, self.source())
        source = self.source(load_policy("raw"))
        if len(self.by_group) > 1:
            return breakdown.stacked(self.by_group, source)
        rows = [share for share in breakdown.with_totals(self.shares[None]) if share.cause not in KINDS]
        series = {
            str(label): [(row.points or 0) * (row.kind == kind) for row in rows]
            for kind, label in reversed(KINDS.items())
        }
        return figures.bars([str(row.label) for row in rows], series, "Points of WER without normalisation", source)

    @property
    def headline(self) -> str:
        return f"{self.score.with_counts()}; {percent(self.sentence_error_rate)} of the utterances have an error"

    def blocks(self, voice: Voice, *, paper: bool) -> Iterator[Block]:
        yield [self.headline, *map(voice, self.findings), *self._remarks(voice)]
        yield self.cause_table()
        if len(self.by_group) > 1:
            yield self.group_table()
        if self._is_brief and not paper:
            lists = self.mistake_table(SUBSTITUTE), self.letter_table(), self.worst_table()
            tables = [replace(table, rows=table.rows[:_BRIEF_ROWS]) for table in lists]
            more = [f"{voice.option(Option('top', str(self.top)))} prints all the lists."]
        else:
            tables, more = self.lists(), []
        yield from (table for table in tables if table.rows)
        if self.key_terms:
            yield self.key_terms.by_term()
        yield from self.closing(voice, f"Policy: {signature(self.policy)}", *more)

    def _remarks(self, voice: Voice) -> Iterator[str]:
        if self.looping:
            cost = "" if self.looping_points is None else f"; they cost {self.looping_points:.2f} points"
            count = Message("Hypotheses that loop: {count}", count=len(self.looping))
            yield f"{voice(count)} ({_first_ids(self.looping)}){cost}"
        if self.over_silence:
            count = Message("Hypotheses that speak over silence: {count}", count=len(self.over_silence))
            yield f"{voice(count)} ({_first_ids(self.over_silence)})"
        if self.annotation_points:
            yield f"Annotation costs {self.annotation_points:.2f} points; the setting tags=true forgives it"
        if self.switches:
            yield f"PIER {percent(self.pier)} on {self.switches.switched_words:,} code-switched words"
        if self.diacritics:
            yield str(self.diacritics)

    def options(self) -> Record:
        return {"top": None if self._is_brief else self.top, "terms": self.key_terms and self.key_terms.given}

    def fields(self) -> Record:
        record = identity_fields(self.policy) | {"measure": self.score.measure, "wer": self.score.rate}
        figures = "raw_errors causes sentence_error_rate looping looping_points annotation_points over_silence"
        lists = "confusions substitutions deletions insertions letters forgiven scripts by_length worst_by_errors"
        record |= {name: getattr(self, name) for name in figures.split()}
        record |= {name: [row._asdict() for row in getattr(self, name)] for name in [*lists.split(), "worst_by_rate"]}
        record["raw_words"] = self.shares[None][0].words
        record["groups"] = [
            {"group": group, "raw_words": shares[0].words, "causes": {share.cause: share.errors for share in shares}}
            for group, shares in self.by_group.items()
        ]
        record["switches"] = self.switches._asdict() if self.switches else None
        record["diacritics"] = self.diacritics.fields() if self.diacritics else None
        if self.key_terms:
            record["key_terms"] = self.key_terms.fields()
        return record | {"words": [word._asdict() | {"became": dict(word.became)} for word in self.words]}

    def aligned(self, *, with_causes: bool = True) -> Aligned:
        """Its alignments, for the explorer."""
        raw = RawErrors(*self.blame[:5], labels=LABELS) if with_causes else None
        return Aligned(self.table, raw, np.arange(len(self.table.corpus)), Reasons(forgiven_by, LABELS))

    def page(self, pairs: int = MAX_EXPLORED_PAIRS, audio_folders: Sequence[str] = ("",)) -> dict[str, Any]:
        """As `Report.page`."""
        return {"explorer": explorer_of(self.table.corpus, {"": self.aligned()}, pairs, audio_folders)}


def _times_out_of(times: str, out_of: str) -> list[Column]:
    """Two columns, since a fraction would read the wrong way round under an Arabic heading."""
    return [
        Column(times, data="times", text="times", html=Message("Times")),
        Column(out_of, data="out_of", text="out of", html=Message("Out of")),
    ]


def _rate_columns() -> list[Column]:
    return [
        rate("wer", text="WER", html=Message("WER")),
        Column("errors", text="errors", html=Message("Errors")),
        Column("reference_words", text="N", html="N"),
    ]


def _sides(row: Mistake | Forgiven) -> list[str]:
    return [side for side in (row.reference, row.hypothesis) if side]


def _starred_sides(row: Mistake | Forgiven) -> str:
    return starred(row.reference, row.hypothesis)


def _outcomes(row: WordRate) -> str:
    return f"{row.word}: " + ", ".join(f"{word or '*'} ({times:,})" for word, times in row.became)


def _first_ids(ids: list[str]) -> str:
    return ", ".join(ids if len(ids) <= _LISTED_IDS else [*ids[:_LISTED_IDS], "..."])


def letter_matrix(letters: Iterable[Mistake], source: str) -> "Figure":
    """The letters that change most, by those that they most often become."""
    times: Counter[tuple[str, str]] = Counter()
    for letter in letters:
        times[letter.reference, letter.hypothesis] += letter.times
    commonest = [key for key, _ in times.most_common()]
    rows, columns = (list(dict.fromkeys(key[side] for key in commonest))[:_PLOTTED_LETTERS] for side in (0, 1))
    cells = {(row, column): times[row, column] for row in rows for column in columns}
    return figures.matrix(cells, ("Reference letter", "Hypothesis letter"), source)
