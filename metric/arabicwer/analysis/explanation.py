"""What went wrong: the causes of errors, the words and utterances that have them, and what the policy forgave."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import starmap
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arabicwer.align.path import DELETE, INSERT, SUBSTITUTE
from arabicwer.analysis import utterances
from arabicwer.analysis.causes import LABELS, REAL, Blame, Forgiven, blame_of, commonest_forgiven
from arabicwer.analysis.confusions import Confusion, Confusions, Mistake, WordRate, WordRates
from arabicwer.analysis.diacritics import DiacriticScore, if_vocalised
from arabicwer.analysis.key_terms import KeyTerms
from arabicwer.analysis.result import WordResult, identity_columns, identity_fields, points_between, signature
from arabicwer.analysis.scripts import ScriptScore, SwitchScore, at_switches, by_script, scripts_of_vocabulary
from arabicwer.analysis.utterances import Band, Utterance
from arabicwer.languages.choice import Choice
from arabicwer.messages import Message, Voice
from arabicwer.render.data import Record
from arabicwer.render.explorer.packing import MAX_EXPLORED_PAIRS, Aligned, RawErrors, explorer_of, worst_first
from arabicwer.render.tables import Bar, Column, Query, Rate, Table, fixed, rate
from arabicwer.render.text import Block
from arabicwer.scoring import counting
from arabicwer.scoring.counting import ratio
from arabicwer.scoring.score import Score, percent
from arabicwer.scoring.word_table import ERRORS, WordTable
from arabicwer.sequences import Indices

if TYPE_CHECKING:
    import pandas as pd

_BAR_CHARACTERS, _LISTED_IDS, _EXCERPT_CHARACTERS = 30, 10, 60
_SCRIPT_LABELS = {
    "arabic": Message("Arabic script"),
    "latin": Message("Latin script"),
    "devanagari": Message("Devanagari"),
    "other": Message("Numbers and other"),
}
_REFERENCE, _HYPOTHESIS = Message("Reference"), Message("Hypothesis")
_TIMES_OF = Message("Times / of")


class _CauseRow(NamedTuple):
    cause: str
    times: int


class Explanation(WordResult):
    """What `explain` returns. Each member is worked out when it is first asked for.

    `causes` is about the errors under `raw`, and all else about those under the policy.

    Args:
        table: The word table under the policy.
        top: How many rows each list of the commonest or the worst may have.
        terms: Any key terms to add.
    """

    template = "explanation"
    notebook_options: ClassVar = {"pairs": 200}

    def __init__(self, table: WordTable, choice: Choice, top: int = 20, terms: list[str] | None = None) -> None:
        super().__init__(table, choice)
        self.top = top
        self.key_terms = None if terms is None else KeyTerms(table, choice, terms)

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
        return utterances.looping(self.table)

    @cached_property
    def looping(self) -> list[str]:
        """The ids of hypotheses that repeat themselves."""
        return self._ids(self._looping_rows)

    @cached_property
    def looping_points(self) -> float | None:
        """How far WER would fall without those utterances, in percentage points."""
        others = np.delete(np.arange(self.score.pairs), self._looping_rows)
        return points_between(self.score.select(others).rate, self.score.rate)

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

    def cause_table(self, *, page: bool = False) -> Table:
        """A row for each cause that occurs. A page has the commonest first."""
        total, most = self.raw_errors, max(self.causes.values())

        def bar(row: _CauseRow) -> Bar:
            return Bar(row.times, most, "strong" if row.cause in REAL else "striped")

        columns = [
            fixed(None, "reference"),
            fixed(None, "hypothesis"),
            Column("cause", data="cause"),
            Column(lambda row: LABELS[row.cause], text="Cause of raw errors", html="", style="name"),
            Column("times", data="times", text=f"{total:,}", html=""),
            fixed(total, "out_of"),
            Column(lambda row: Rate(ratio(row.times, total)), text=""),
            Column(lambda row: "#" * math.ceil(_BAR_CHARACTERS * row.times / most), text="", style="bar"),
            Column(bar, html="", style="bar"),
        ]
        rows = [_CauseRow(cause, times) for cause, times in self.causes.items() if times]
        if page:
            rows.sort(key=lambda row: -row.times)
        table = self._table("raw errors", "", rows, columns, query=lambda row: {"cause": row.cause})
        return replace(table, caption="The causes of the errors under raw.", key=Column("cause", "cause"))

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
            Column("times", data="times", text="times"),
            Column("out_of", data="out_of", text="out of"),
            Column(lambda row: _share(row.times, row.out_of), html=_TIMES_OF),
            Column(lambda row: " / ".join(_sides(row)), text=heading, style="words"),
        ]

        def query(row: Mistake) -> Query:
            return {"kind": step, "ref": row.reference, "hyp": row.hypothesis, "label": _sides(row)}

        return self._table(kind, f"{kind.title()}s", rows, columns, query=query)

    def missed_table(self) -> Table:
        """A row for each of the reference words that were missed most."""
        columns = [
            Column("word", data="reference", html=Message("Word"), style="words"),
            Column(lambda row: [word for word, _ in row.became], html=Message("Became"), style="words"),
            Column("missed", data="times", text="missed"),
            Column("occurrences", data="out_of", text="said"),
            Column(lambda row: _share(row.missed, row.occurrences), html=_TIMES_OF),
            rate("miss_rate", text="rate"),
            Column(_outcomes, text="word: what it became", style="words"),
        ]

        def query(row: WordRate) -> Query:
            return {"kind": "error", "ref": row.word, "label": row.word}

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

    def worst_table(self, order: Literal["errors", "rate"]) -> Table:
        columns = [
            Column("errors", text="errors"),
            Column("reference_words", text="N"),
            rate("wer", text="WER"),
            Column("id", text=f"worst by {order}", style="name"),
            Column(lambda row: _excerpt(row.reference), text="reference", style="words"),
        ]
        rows = self.worst_by_errors if order == "errors" else self.worst_by_rate
        return self._table("utterance", f"The worst utterances by {order}", rows, columns)

    def data(self) -> list[Table]:
        """The causes and the lists of words, with the rows that a terminal leaves out."""
        pair = [Column(name, data=name) for name in Confusion._fields]
        tables = [
            replace(self.cause_table(), rows=list(starmap(_CauseRow, self.causes.items()))),
            self._table("confusion", "Confusions", self.confusions, pair),
            *map(self.mistake_table, ERRORS),
            self.forgiven_table(),
            replace(self.missed_table(), rows=self.words[:]),
        ]
        if self.key_terms:
            found = [Column("term", data="reference"), Column("found", data="times")]
            recall = [*found, Column("said", data="out_of")]
            precision = [*found, Column(lambda row: row.found + row.invented, data="out_of")]
            for term in self.key_terms.terms:
                tables.append(self._table("term recall", "Recall", [term], recall))
                tables.append(self._table("term precision", "Precision", [term], precision))
        return tables

    # Formats

    def to_pandas(self) -> "pd.DataFrame":
        """A row for each distinct reference word, the most often missed first."""
        columns = [Column(name, data=name) for name in WordRate._fields]
        return Table(self.words[:], columns, measure=self.score.measure).to_pandas()

    def blocks(self, voice: Voice, *, paper: bool) -> Iterator[Block]:
        yield self.cause_table()
        with_errors = f"{percent(self.sentence_error_rate)} of the utterances have an error"
        yield [f"{self.score.with_counts()}; {with_errors}", *self._remarks(voice)]
        tables = [*map(self.mistake_table, ERRORS), self.missed_table(), self.forgiven_table()]
        tables += [self.script_table(), self.length_table(), self.worst_table("errors"), self.worst_table("rate")]
        yield from (table for table in tables if table.rows)
        if self.key_terms:
            yield self.key_terms.by_term()
        yield from self.closing(voice, f"Policy: {signature(self.policy)}")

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

    def fields(self) -> Record:
        record = identity_fields(self.policy) | {"measure": self.score.measure, "wer": self.score.rate}
        figures = "raw_errors causes sentence_error_rate looping looping_points annotation_points over_silence"
        lists = "confusions substitutions deletions insertions forgiven scripts by_length worst_by_errors worst_by_rate"
        record |= {name: getattr(self, name) for name in figures.split()}
        record |= {name: [row._asdict() for row in getattr(self, name)] for name in lists.split()}
        record["switches"] = self.switches._asdict() if self.switches else None
        record["diacritics"] = self.diacritics.fields() if self.diacritics else None
        if self.key_terms:
            record["key_terms"] = self.key_terms.fields()
        return record | {"words": [word._asdict() | {"became": dict(word.became)} for word in self.words]}

    def aligned(self, *, with_causes: bool = True) -> Aligned:
        """Its alignments, for the explorer."""
        raw = RawErrors(*self.blame, labels=LABELS) if with_causes else None
        return Aligned(self.table, raw, np.arange(len(self.table.corpus)))

    def page(self, pairs: int = MAX_EXPLORED_PAIRS, audio_folders: Sequence[str] = ("",)) -> dict[str, Any]:
        """As `Report.page`."""
        return {"explorer": explorer_of(self.table.corpus, {"": self.aligned()}, pairs, audio_folders)}


def _rate_columns() -> list[Column]:
    return [
        rate("wer", text="WER", html=Message("WER")),
        Column("errors", text="errors"),
        Column("reference_words", text="N"),
        Column(lambda row: _share(row.errors, row.reference_words), html=Message("Errors / words")),
    ]


def _share(times: int, out_of: int) -> str:
    return f"{times:,} / {out_of:,}"


def _sides(row: Mistake | Forgiven) -> list[str]:
    return [side for side in (row.reference, row.hypothesis) if side]


def _starred_sides(row: Forgiven) -> str:
    return f"{row.reference or '*'} / {row.hypothesis or '*'}"


def _outcomes(row: WordRate) -> str:
    return f"{row.word}: " + ", ".join(f"{word or '*'} ({times:,})" for word, times in row.became)


def _excerpt(text: str) -> str:
    return text if len(text) <= _EXCERPT_CHARACTERS else f"{text[:_EXCERPT_CHARACTERS]}..."


def _first_ids(ids: list[str]) -> str:
    return ", ".join(ids if len(ids) <= _LISTED_IDS else [*ids[:_LISTED_IDS], "..."])
