"""What all results share: they offer tables, and every format draws those."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from arabicwer import reports
from arabicwer.corpus import Corpus, Description
from arabicwer.languages.choice import Choice
from arabicwer.languages.sets import SetChoices
from arabicwer.messages import PYTHON, Message, Text, Voice
from arabicwer.policy.catalogue import CATALOGUE
from arabicwer.policy.policy import Policy
from arabicwer.render.data import Record, as_csv, as_json
from arabicwer.render.tables import Column, Interval, Table, fixed
from arabicwer.render.text import Block, as_latex, as_markdown, as_text
from arabicwer.scoring.counting import Progress
from arabicwer.scoring.score import Score
from arabicwer.scoring.word_table import WordTable
from arabicwer.version import __version__

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

Format = Literal["text", "markdown", "latex", "json", "csv"]
Plotted = Literal["causes", "letters"]
Level = Literal["utterance", "group", "pooled", "mean"]
_ON_TEST_SET = "On test set"
LEVELS = ("utterance", "group", "pooled", "mean")


class Result(ABC):
    """A result that prints as tables, displays itself in a notebook, and converts to the usual formats.

    Attributes:
        choice: The policies that it is under.
    """

    choice: Choice
    command: str
    """That of `runs.run` which makes it."""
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

    @abstractmethod
    def plot(self) -> "Figure":
        """A matplotlib figure for a paper. It needs the extra `plot`."""

    def source(self, *policies: Policy) -> str:
        """What a figure says it rests on: some policies, or else the one to cite, and the test set."""
        cited = "; ".join(f"{policy.id} ({policy.sha256[:12]})" for policy in policies or [self.policy])
        return f"{cited}; {self.description.test_set}"

    def page(self) -> dict[str, Any]:
        """What its template needs besides the result itself. The keywords of an override are those of `to_html`."""
        return {}

    @property
    def policy(self) -> Policy:
        """The policy to cite."""
        return self.choice.main

    @cached_property
    def caveats(self) -> list[Text]:
        """The choices, in reading the files or in picking the policies, that could change a score; then `alerts`."""
        return [*self.description.provenance.notes, *self.choice.notes, *self.alerts()]

    def alerts(self) -> list[Text]:
        """What a reader of its own figures must know."""
        return []

    @property
    def notes(self) -> list[str]:
        """`caveats`, as sentences."""
        return list(map(PYTHON, self.caveats))

    def to_dict(self, pairs: bool = True) -> Record:
        """The JSON report, as data. `pairs=False` leaves out the record of each pair, which is most of its size."""
        records = self.pair_records() if pairs else None
        return self.record(PYTHON) if records is None else self.record(PYTHON) | {"pairs": list(records)}

    def to_json(self) -> str:
        """The JSON report, which `read_corpus` and `arabicwer verify` read."""
        return "".join(self.written("json"))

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
        return "".join(self.written_html(language, **options))

    def written_html(self, language: str = "en", **options: Any) -> list[str]:
        """`to_html` in pieces."""
        from arabicwer.render import html

        files = [str(file.fields["file"]) for file in self.description.provenance.files if isinstance(file, Message)]
        policies = [choice.main.name for choice, _ in self.choices()]
        return html.standalone(self.fragment(language, **options), language, [*files[::-1][:3], *policies])

    def record(self, voice: Voice) -> Record:
        """The JSON report, with its notes in one interface's voice."""
        description, provenance = self.description, self.description.provenance
        read = {
            "files": list(map(voice, provenance.files)),
            "pairing": provenance.pairing and voice(provenance.pairing),
            "pairs": description.pairs,
            "dropped": provenance.dropped,
            "empty_references": description.empty_references,
            "notes": list(map(voice, provenance.notes)),
            "names": dict(provenance.names),
            "alternatives": description.alternatives,
            "systems": list(description.systems),
        }
        choices = [choice_fields(choice, groups, voice) for choice, groups in self.choices()]
        run = {"command": self.command, "options": self.options(), "choices": choices}
        stated = {"input": read, "run": run, "notes": list(map(voice, self.caveats))}
        return {
            "arabicwer_version": __version__,
            "format": reports.FORMAT,
            "test_set": {"fingerprint": description.fingerprint, "utterances": description.pairs},
            **stated,
            "checksum": reports.checksum(stated),
            **self.fields(),
        }

    def options(self) -> Record:
        """The keywords of `runs.run` that make it again."""
        return {}

    def choices(self) -> SetChoices:
        """Its policies, and the groups that they are for."""
        return [(self.choice, None)]

    def pair_records(self, progress: Progress | None = None) -> Iterable[Record] | None:
        """The utterances of the JSON report. None if they were not kept."""
        return None

    def written(self, kind: Format, voice: Voice = PYTHON, progress: Progress | None = None) -> Iterable[str]:
        """A report in pieces, so that a long one need not be in memory."""
        if kind == "csv":
            tables = self.data()
            return as_csv(dict.fromkeys(name for table in tables for name in table.data()), tables)
        if kind == "json":
            return as_json(self.record(voice), self.pair_records(progress))
        if kind == "text":
            return [as_text(self.blocks(voice, paper=False)), "\n"]
        write = as_latex if kind == "latex" else as_markdown
        return [write(self.captioned(voice))]

    def captioned(self, voice: Voice) -> Iterator[Block]:
        """The blocks of a paper, with a test set in each caption."""
        for block in self.blocks(voice, paper=True):
            if isinstance(block, Table) and block.caption and _ON_TEST_SET not in block.caption:
                yield block.continued([f"On {self.description.test_set}."])
            else:
                yield block

    def fragment(self, language: str = "en", voice: Voice = PYTHON, **options: Any) -> list[str]:
        """The body of `to_html`, in pieces."""
        from arabicwer.render import html

        context = self.page(**options)
        body, explorer = html.fragment(self.template, language, voice, result=self, **context), context.get("explorer")
        del context  # its word tables make room for the page
        return html.with_data(body, explorer, language) if explorer else [body]

    def closing(self, voice: Voice, *lines: str) -> Iterator[Block]:
        """What was read, some last lines, and the notes."""
        yield [*map(voice, self.description.statement), *lines]
        yield [f"Note: {voice(note)}" for note in self.caveats]

    def _repr_html_(self) -> str:
        from arabicwer.render import html

        return html.embedded("".join(self.fragment(**self.notebook_options)))

    def __str__(self) -> str:
        return as_text(self.blocks(PYTHON, paper=False))

    __repr__ = __str__


class CorpusResult(Result):
    """A result that keeps its corpus."""

    corpus: Corpus

    @property
    def description(self) -> Description:
        return self.corpus.description

    def pair_records(self, progress: Progress | None = None) -> Iterable[Record]:
        return chain.from_iterable(map(reports.pair_records, self.corpus.batches()))


class WordResult(CorpusResult):
    """A result that is read from the word table of a corpus of one system."""

    def __init__(self, corpus: Corpus, choice: Choice, table: WordTable | None = None) -> None:
        self.corpus, self.choice = corpus, choice
        self.table = WordTable.of(corpus, choice.main) if table is None else table

    def alerts(self) -> list[Text]:
        closest = Message(
            "Of each utterance's references, only the closest was used: the one that leaves the fewest word errors."
        )
        return [closest] if self.table.closest else []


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


def choice_fields(choice: Choice, groups: list[str] | None, voice: Voice) -> Record:
    """Some policies in a JSON report. One that its id does not give stands there whole, with its lexicons."""
    policies = [identity_fields(policy) for policy in choice.policies]
    for record, policy in zip(policies, choice.policies, strict=True):
        if (policy.base or policy).id not in CATALOGUE.released:
            record["definition"] = json.loads(policy.canonical)
    extra, notes = [policy.id for policy in choice.extra], list(map(voice, choice.notes))
    return {"groups": groups, "policies": policies, "main": choice.main.id, "extra": extra, "notes": notes}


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
