"""The results that callers get: the analyses' own, with the ways to show them."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from arabicwer.analysis import pairs as pair_details
from arabicwer.analysis.ablation import Effects
from arabicwer.analysis.comparison import Rankings
from arabicwer.analysis.explanation import Findings
from arabicwer.analysis.reading import Reading
from arabicwer.analysis.sweep import Sweep
from arabicwer.analysis.terms import TermScores
from arabicwer.api import dossiers
from arabicwer.api.dossiers import Dossier
from arabicwer.render import error_sheets, frames, html, markup, rate_sheets, records, spreadsheet
from arabicwer.render.markup import Block
from arabicwer.render.records import Record
from arabicwer.render.spreadsheet import Row
from arabicwer.scoring import inputs
from arabicwer.scoring.counting import Progress
from arabicwer.wording import PYTHON, Voice

if TYPE_CHECKING:
    import pandas as pd

Format = Literal["text", "markdown", "latex", "json", "csv"]
Level = Literal["utterance", "group", "pooled", "mean"]
_LEVELS = ("utterance", "group", "pooled", "mean")


class Shown(ABC):
    """A result that prints as tables, displays itself in a notebook, and converts to the usual formats."""

    reading: Reading
    _in_notebook: ClassVar[dict[str, Any]] = {"pairs": 200, "analyses": False}
    """A notebook's display must come at once, and is saved with the notebook."""

    @property
    def notes(self) -> list[str]:
        """The choices, in reading the files or in picking the policies, that could change a score."""
        return list(map(PYTHON, self.reading.notes))

    def to_dict(self) -> Record:
        """The JSON report, as data."""
        return records.opening(self.reading, PYTHON) | self._record()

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
        utterances that the explorer holds. `api.dossiers.of_sweep` lists the other options.
        """
        return html.standalone(self.fragment(language, **options), language)

    def written(self, kind: Format, voice: Voice = PYTHON, progress: Progress | None = None) -> Iterator[str]:
        """A report in pieces, so that a long one need not be in memory. `voice` words its notes."""
        if kind == "csv":
            return spreadsheet.as_csv(self._rows(progress))
        if kind == "json":
            return records.as_json(records.opening(self.reading, voice) | self._record(), self._pairs(progress))
        if kind == "text":
            return iter([markup.as_text(self._blocks(voice)), "\n"])
        return iter([(markup.as_latex if kind == "latex" else markup.as_markdown)(self._tables(voice))])

    def fragment(self, language: str = "en", voice: Voice = PYTHON, **options: Any) -> str:
        """The body of `to_html`. `voice` words its notes."""
        template, dossier = self._dossier(**options)
        body, explorer = html.fragment(template, language, voice, result=self, **dossier), dossier.get("explorer")
        del dossier  # its word tables make room for the page
        return html.with_data(body, explorer, language) if explorer else body

    def _repr_html_(self) -> str:
        return html.embedded(self.fragment(**self._in_notebook))

    def __str__(self) -> str:
        return markup.as_text(self._blocks(PYTHON))

    __repr__ = __str__

    @abstractmethod
    def _dossier(self, **options: Any) -> tuple[str, Dossier]: ...

    @abstractmethod
    def _blocks(self, voice: Voice) -> Iterator[Block]: ...

    @abstractmethod
    def _record(self) -> Record: ...

    @abstractmethod
    def _rows(self, progress: Progress | None = None) -> Iterator[Row]: ...

    def _tables(self, voice: Voice) -> Iterator[Block]:
        return self._blocks(voice)

    def _pairs(self, progress: Progress | None) -> Iterator[Record] | None:
        return None


class Report(Sweep, Shown):
    """What `sweep` returns. Index it by a policy's name for that policy's `words` and `characters`."""

    def to_dict(self, pairs: bool = True) -> Record:
        """The JSON report, as data. `pairs=False` leaves out the record of each pair, which is most of its size."""
        return super().to_dict() | ({"pairs": list(self._pairs(None))} if pairs else {})

    def summary(self, voice: Voice = PYTHON) -> Iterator[str]:
        """The JSON report without its pairs."""
        return records.as_json(records.opening(self.reading, voice) | self._record())

    def to_pandas(self, level: Level = "utterance") -> "pd.DataFrame":
        """A row for each policy and each "utterance" or "group"; or each policy's "pooled" or "mean" rates."""
        inputs.check_choice("level", level, _LEVELS)
        totals = spreadsheet.with_measure(spreadsheet.of_totals(self), self.main.words.measure)
        return frames.of_sweep(self) if level == "utterance" else frames.of_rows(totals, level)

    def _dossier(self, **options: Any) -> tuple[str, Dossier]:
        return "report", dossiers.of_sweep(self, **options)

    def _blocks(self, voice: Voice) -> Iterator[Block]:
        return rate_sheets.sweep_blocks(self, voice)

    def _tables(self, voice: Voice) -> Iterator[Block]:
        return rate_sheets.sweep_blocks(self, voice, paper=True)

    def _record(self) -> Record:
        return records.of_sweep(self)

    def _pairs(self, progress: Progress | None) -> Iterator[Record]:
        return records.of_pairs(self, pair_details.details(self, progress))

    def _rows(self, progress: Progress | None = None) -> Iterator[Row]:
        pairs = records.of_pairs(self, pair_details.details(self, progress), alignments=False)
        return spreadsheet.with_measure(spreadsheet.of_sweep(self, pairs), self.main.words.measure)


class Comparison(Rankings, Shown):
    """What `compare` returns."""

    def to_pandas(self, level: Level = "utterance") -> "pd.DataFrame":
        """A row for each policy, system and "utterance" or "group"; or each system's "pooled" or "mean" rate."""
        inputs.check_choice("level", level, _LEVELS)
        return frames.of_comparison(self) if level == "utterance" else frames.of_rows(self._rows(), level)

    def _dossier(self, **options: Any) -> tuple[str, Dossier]:
        return "comparison", dossiers.of_rankings(self, **options)

    def _blocks(self, voice: Voice) -> Iterator[Block]:
        return rate_sheets.comparison_blocks(self, voice)

    def _tables(self, voice: Voice) -> Iterator[Block]:
        return rate_sheets.comparison_tables(self, voice)

    def _record(self) -> Record:
        return records.of_comparison(self)

    def _rows(self, progress: Progress | None = None) -> Iterator[Row]:
        return spreadsheet.with_measure(spreadsheet.of_comparison(self), self.measure)


class Explanation(Findings, Shown):
    """What `explain` returns."""

    _in_notebook: ClassVar[dict[str, Any]] = {"pairs": 200}

    def to_pandas(self) -> "pd.DataFrame":
        """A row for each distinct reference word, the most often missed first."""
        return frames.of_explanation(self)

    def _dossier(self, **options: Any) -> tuple[str, Dossier]:
        return "single", {"section": "explanation", "explanation": self, **dossiers.of_findings(self, **options)}

    def _blocks(self, voice: Voice) -> Iterator[Block]:
        return error_sheets.explanation_blocks(self, voice)

    def _record(self) -> Record:
        return records.of_explanation(self)

    def _rows(self, progress: Progress | None = None) -> Iterator[Row]:
        return spreadsheet.with_measure(spreadsheet.of_explanation(self), self.score.measure)


class Ablation(Effects, Shown):
    """What `ablate` returns. Index it by a rule's name."""

    def to_pandas(self) -> "pd.DataFrame":
        """A row for each rule."""
        return frames.of_rows(self._rows())

    def _dossier(self, **options: Any) -> tuple[str, Dossier]:
        return "single", {"section": "ablation", "ablation": self}

    def _blocks(self, voice: Voice) -> Iterator[Block]:
        return error_sheets.ablation_blocks(self, voice)

    def _record(self) -> Record:
        return records.of_ablation(self)

    def _rows(self, progress: Progress | None = None) -> Iterator[Row]:
        return spreadsheet.with_measure(spreadsheet.of_ablation(self), self.measure)


class KeyTerms(TermScores, Shown):
    """What `key_terms` returns. Index it by a term."""

    def to_pandas(self) -> "pd.DataFrame":
        """A row for each term."""
        return frames.of_rows(self._rows())

    def _dossier(self, **options: Any) -> tuple[str, Dossier]:
        return "single", {"section": "terms", "terms": self}

    def _blocks(self, voice: Voice) -> Iterator[Block]:
        return error_sheets.term_blocks(self, voice)

    def _record(self) -> Record:
        return records.of_terms(self)

    def _rows(self, progress: Progress | None = None) -> Iterator[Row]:
        return spreadsheet.of_terms(self)
