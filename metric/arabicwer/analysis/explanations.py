"""The explanations of several systems, side by side."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING, Any, ClassVar, get_args

from arabicwer.analysis import breakdown
from arabicwer.analysis.breakdown import Share
from arabicwer.analysis.confusions import Mistake
from arabicwer.analysis.explanation import Explanation, Rows, letter_matrix
from arabicwer.analysis.result import CorpusResult, Plotted, identity_fields, signature
from arabicwer.analysis.systems import part_of, rows_by_system
from arabicwer.corpus import Corpus
from arabicwer.languages.choice import Choice
from arabicwer.limits import MAX_EXPLORED_PAIRS
from arabicwer.messages import Message, Text, Voice
from arabicwer.policy.loading import load_policy
from arabicwer.render.data import Record
from arabicwer.render.explorer.packing import Aligned, explorer_of
from arabicwer.render.tables import Table, fixed
from arabicwer.render.text import Block
from arabicwer.scoring.counting import Progress
from arabicwer.scoring.inputs import check_choice

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure


class Explanations(CorpusResult):
    """What `explain` returns for several systems. Index it by a system's name for that one's `Explanation`."""

    command = "explain"
    template = "explanations"
    notebook_options: ClassVar = {"pairs": 200}

    def __init__(
        self,
        corpus: Corpus,
        choice: Choice,
        top: int | None = None,
        terms: list[str] | None = None,
        progress: Progress | None = None,
    ) -> None:
        self.corpus, self.choice, self.top = corpus, choice, top
        self._rows = rows_by_system(corpus)
        self.systems = {
            system: Explanation(part_of(corpus, system, rows), choice, top, terms, progress)
            for system, rows in self._rows.items()
            if len(rows)
        }

    def __getitem__(self, system: str) -> Explanation:
        return self.systems[system]

    def alerts(self) -> list[Text]:
        lacking = [system for system, rows in self._rows.items() if len(rows) < len(self.corpus)]
        notes = [
            Message("{system} lacks some test sets, and its figures are those of the others.", system=system)
            for system in lacking
        ]
        return [*next(iter(self.systems.values())).alerts(), *notes]

    @property
    def causes(self) -> dict[str, dict[str, int]]:
        """For each system, how many raw errors have each cause."""
        return {system: each.causes for system, each in self.systems.items()}

    @property
    def letters(self) -> dict[str, list[Mistake]]:
        """For each system, which letter became which."""
        return {system: each.letters for system, each in self.systems.items()}

    def by_system(self, group: str | None = None) -> Table:
        """A row for each cause and a column for each system that has all the utterances, or all those of a group."""
        table = breakdown.side_by_side(self._shares(group))
        return table if group is None else replace(table, heading=group).continued([f"The group is {group}."])

    def _shares(self, group: str | None) -> dict[str, list[Share]]:
        whole = [system for system, rows in self._rows.items() if group or len(rows) == len(self.corpus)]
        return {
            system: self[system].shares[group]
            for system in whole
            if system in self.systems and group in self[system].shares
        }

    def cause_tables(self) -> list[Table]:
        """`by_system` for all the utterances, and for each of several groups."""
        groups = list(self.corpus.groups) if len(self.corpus.groups) > 1 else []
        return [self.by_system(group) for group in [None, *groups] if self._shares(group)]

    def data(self) -> list[Table]:
        return [_with_system(table, system) for system, each in self.systems.items() for table in each.data()]

    def to_pandas(self, rows: Rows = "words") -> "pd.DataFrame":
        """As `Explanation.to_pandas`, with the rows of each system in turn."""
        import pandas as pd

        tables = (_with_system(each.tidy(rows), system) for system, each in self.systems.items())
        return pd.concat(map(Table.to_pandas, tables), ignore_index=True)

    def plot(self, what: Plotted = "causes") -> "Figure":
        """The "causes" stacked for each system, by group if one lacks some; or all the systems' "letters"."""
        check_choice("what", what, get_args(Plotted))
        if what == "letters":
            return letter_matrix(chain(*self.letters.values()), f"All systems together; {self.source()}")
        bars = self._shares(None)
        if len(bars) < len(self.systems):
            bars = {
                f"{system}, {group}": shares
                for group in self.corpus.groups
                for system, shares in self._shares(group).items()
            }
        return breakdown.stacked(bars, self.source(load_policy("raw")))

    def blocks(self, voice: Voice, *, paper: bool) -> Iterator[Block]:
        for system, each in self.systems.items():
            yield [f"{system}: {each.headline}", *(f"  {voice(finding)}" for finding in each.findings)]
        yield from self.cause_tables()
        for system, each in self.systems.items():
            tables = each.lists() if self.top is not None else []
            for table in [*tables, each.key_terms.by_term()] if each.key_terms else tables:
                yield replace(table, heading=system).continued([f"The system is {system}."])
        yield from self.closing(voice, f"Policy: {signature(self.policy)}")

    def options(self) -> Record:
        return next(iter(self.systems.values())).options()

    def fields(self) -> Record:
        systems = [{"system": system, **each.fields()} for system, each in self.systems.items()]
        return identity_fields(self.policy) | {"systems": systems}

    def page(self, pairs: int = MAX_EXPLORED_PAIRS, audio_folders: Sequence[str] = ("",)) -> dict[str, Any]:
        """As `Report.page`."""
        return {"explorer": explorer_of(self.corpus, self.aligned(), pairs, audio_folders)}

    def aligned(self, *, with_causes: bool = True) -> dict[str, Aligned]:
        """Each system's alignments, for the explorer."""
        return {
            name: each.aligned(with_causes=with_causes)._replace(rows=self._rows[name])
            for name, each in self.systems.items()
        }


def _with_system(table: Table, system: str) -> Table:
    return replace(table, columns=[fixed(system, "system"), *table.columns])
