"""What all results share: they offer tables, and every format draws those."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from arabicwer.corpus import Description
from arabicwer.languages.choice import Choice
from arabicwer.messages import PYTHON, Message, Text, Voice
from arabicwer.policy.policy import Policy
from arabicwer.render import html
from arabicwer.render.data import Record, as_csv, as_json
from arabicwer.render.tables import Column, Interval, Table, fixed
from arabicwer.render.text import Block, as_latex, as_markdown, as_text
from arabicwer.scoring.counting import Progress
from arabicwer.scoring.score import Score
from arabicwer.scoring.word_table import WordTable
from arabicwer.version import __version__

if TYPE_CHECKING:
    import pandas as pd

Format = Literal["text", "markdown", "latex", "json", "csv"]
Level = Literal["utterance", "group", "pooled", "mean"]
LEVELS = ("utterance", "group", "pooled", "mean")


class Result(ABC):
    """A result that prints as tables, displays itself in a notebook, and converts to the usual formats.

    Attributes:
        choice: The policies that it is under.
    """

    choice: Choice
    template: ClassVar[str]
    notebook_options: ClassVar[dict[str, Any]] = {}
    """For `to_html`. A notebook's display must come at once, and is saved with the notebook."""

    @property
    @abstractmethod
    def description(self) -> Description:
        """What was read."""

    @abstractmethod
    def blocks(self, voice: Voice, *, paper: bool) -> Iterator[Block]:
        """The tables and lines of a terminal or, with `paper`, of Markdown and LaTeX."""

    @abstractmethod
    def data(self) -> list[Table]:
        """The tables of the CSV report."""

    @abstractmethod
    def fields(self) -> Record:
        """Its own fields in the JSON report."""

    def page(self) -> dict[str, Any]:
        """What its template needs besides the result itself. The keywords of an override are those of `to_html`."""
        return {}

    @property
    def policy(self) -> Policy:
        """The policy to cite."""
        return self.choice.main

    @property
    def caveats(self) -> list[Text]:
        """The choices, in reading the files or in picking the policies, that could change a score."""
        return [*self.description.provenance.notes, *self.choice.notes]

    @property
    def notes(self) -> list[str]:
        """`caveats`, as sentences."""
        return list(map(PYTHON, self.caveats))

    def to_dict(self) -> Record:
        """The JSON report, as data."""
        return self.record(PYTHON)

    def to_csv(self) -> str:
        """The CSV report."""
        return "".join(self.written("csv"))

    def to_markdown(self) -> str:
        """The tables, each with the policy's id and hash in its caption."""
        return "".join(self.written("markdown"))

    def to_latex(self) -> str:
        """The tables for a paper. They need the package booktabs."""
        return "".join(self.written("latex"))

    def to_html(self, language: str = "en", **options: Any) -> str:
        """One self-contained page, in English ("en") or Arabic ("ar").

        A sweep and a comparison take `policy`, the one to align under. They and an explanation take `pairs`, the most
        utterances that the explorer holds.
        """
        return html.standalone(self.fragment(language, **options), language)

    def record(self, voice: Voice) -> Record:
        """The JSON report, with its notes in one interface's voice."""
        provenance = self.description.provenance
        read = {
            "files": list(map(voice, provenance.files)),
            "pairing": provenance.pairing and voice(provenance.pairing),
            "pairs": self.description.pairs,
            "dropped": provenance.dropped,
            "empty_references": self.description.empty_references,
        }
        notes = list(map(voice, self.caveats))
        return {"arabicwer_version": __version__, "input": read, "notes": notes, **self.fields()}

    def written(self, kind: Format, voice: Voice = PYTHON, progress: Progress | None = None) -> Iterable[str]:
        """A report in pieces, so that a long one need not be in memory."""
        if kind == "csv":
            tables = self.data()
            return as_csv(dict.fromkeys(name for table in tables for name in table.data()), tables)
        if kind == "json":
            return as_json(self.record(voice))
        if kind == "text":
            return [as_text(self.blocks(voice, paper=False)), "\n"]
        write = as_latex if kind == "latex" else as_markdown
        return [write(self.blocks(voice, paper=True))]

    def fragment(self, language: str = "en", voice: Voice = PYTHON, **options: Any) -> str:
        """The body of `to_html`."""
        context = self.page(**options)
        body, explorer = html.fragment(self.template, language, voice, result=self, **context), context.get("explorer")
        del context  # its word tables make room for the page
        return html.with_data(body, explorer, language) if explorer else body

    def closing(self, voice: Voice, *lines: str) -> Iterator[Block]:
        """What was read, some last lines, and the notes."""
        yield [*map(voice, self.description.statement), *lines]
        yield [f"Note: {voice(note)}" for note in self.caveats]

    def _repr_html_(self) -> str:
        return html.embedded(self.fragment(**self.notebook_options))

    def __str__(self) -> str:
        return as_text(self.blocks(PYTHON, paper=False))

    __repr__ = __str__


class WordResult(Result):
    """A result that is read from one word table."""

    def __init__(self, table: WordTable, choice: Choice) -> None:
        self.table, self.choice = table, choice

    @property
    def description(self) -> Description:
        return self.table.corpus.description

    @property
    def caveats(self) -> list[Text]:
        closest = (
            [
                Message(
                    "Of each utterance's references, only the closest was used: the one that leaves the fewest word "
                    "errors."
                )
            ]
            if self.table.closest
            else []
        )
        return [*super().caveats, *closest]


def signature(*policies: Policy) -> str:
    """The ids and hashes of policies, for a caption."""
    return "; ".join(f"{policy.id} (SHA-256 {policy.sha256})" for policy in policies)


def identity_columns(policy: Policy | None = None) -> list[Column]:
    """What every row of data starts with: this policy, or else the row's own."""
    return [
        Column(lambda row: (policy or row.policy).id, "policy_id"),
        Column(lambda row: (policy or row.policy).sha256, "policy_sha256"),
        fixed(__version__, "arabicwer_version"),
    ]


METHOD_COLUMNS = [
    Column(lambda row: row.resampling.unit_name if row.resampling.resamples else None, "resampled_by"),
    Column(lambda row: row.resampling.units if row.resampling.resamples else None, "units"),
]
"""What each row's interval rests on."""


def at_level(table: Table, level: Level) -> "pd.DataFrame":
    """The rows of one level, so that no frame mixes totals with their parts."""
    idle = {"level"} if level == "group" else {"level", "group"}
    columns = [column for column in table.columns if column.data not in idle]
    return replace(table, rows=[row for row in table.rows if row.level == level], columns=columns).to_pandas()


def identity_fields(policy: Policy) -> Record:
    return {"policy_id": policy.id, "policy_sha256": policy.sha256}


def score_fields(score: Score) -> Record:
    """A score's counts and rates in a JSON report."""
    counts = ("substitutions", "deletions", "insertions", "hits", "reference_units")
    record = {name: getattr(score, name) for name in counts}
    name = score.rate_name
    record |= {name: score.rate, f"mean_pair_{name}": score.mean_pair_rate}
    if score.several_references:
        record |= {f"mr_{name}": score.rate, f"av_{name}": score.average_rate}
        record["by_reference"] = list(map(score_fields, score.by_reference))
    return record


def interval_field(interval: Interval | None) -> list[float] | None:
    return list(interval) if interval else None


def points_between(low: float | None, high: float | None) -> float | None:
    """How far one rate is above another, in percentage points."""
    return None if low is None or high is None else 100 * (high - low)
