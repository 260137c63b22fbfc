"""Test sets under different policies, in one report. Their rates are never pooled."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, get_args

import numpy as np

from arabicwer.analysis import breakdown, gate
from arabicwer.analysis.comparison import Comparison, legend, plot_standings
from arabicwer.analysis.explanation import letter_matrix
from arabicwer.analysis.gate import Change
from arabicwer.analysis.ranking import Standing
from arabicwer.analysis.report import Report
from arabicwer.analysis.result import CorpusResult, Format, Plotted
from arabicwer.corpus import Corpus, Provenance
from arabicwer.errors import InputError
from arabicwer.languages.choice import Choice
from arabicwer.languages.sets import SetChoices
from arabicwer.messages import PYTHON, Message, Text, Voice
from arabicwer.policy.loading import load_policy
from arabicwer.policy.policy import Policy
from arabicwer.render import figures, html
from arabicwer.render.data import Record, as_csv
from arabicwer.render.tables import Rate, Table, fixed
from arabicwer.render.text import Block
from arabicwer.scoring.counting import Progress
from arabicwer.scoring.inputs import check_choice

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure


class BySet(CorpusResult):
    """What `sweep`, `compare` and `explain` return where test sets have different policies.

    Index it by a test set's name for the part that holds it.

    Attributes:
        parts: The usual result for each policy, on just its test sets.
    """

    def __init__(self, corpus: Corpus, choices: SetChoices, make: Callable[[Corpus, Choice], CorpusResult]) -> None:
        self.corpus, self._choices, self.choice = corpus, choices, choices[0][0]
        unread = replace(corpus, provenance=Provenance(names=corpus.provenance.names))
        self.parts = [make(unread.in_groups(groups or ()), choice) for choice, groups in choices]
        self.command = self.parts[0].command
        self._comparisons = [part for part in self.parts if isinstance(part, Comparison)]
        self._reports = [part for part in self.parts if isinstance(part, Report)]

    def __getitem__(self, group: str) -> Any:
        return {name: part for part in self.parts for name in part.corpus.groups}[group]

    @property
    def policy(self) -> Policy:
        raise self._undefined("policy")

    @property
    def main(self) -> Any:
        raise self._undefined("main")

    def _undefined(self, name: str) -> InputError:
        remedy = f"Index it by a test set, as in result[{next(iter(self.corpus.groups))!r}].{name}."
        return InputError(f"The test sets have different policies, so there is no one `{name}`.", remedy=remedy)

    @property
    def changes(self) -> list[Change]:
        """Those of each part of a comparison."""
        return [change for part in self._comparisons for change in part.changes]

    @property
    def passed(self) -> bool:
        """Whether there is a change to judge, and every part of a comparison that has one passes its gate."""
        if not self._comparisons:
            raise self._undefined("passed")
        judged = [part for part in self._comparisons if part.changes]
        return all(part.passed for part in judged or self._comparisons)

    @property
    def verdict(self) -> list[Message]:
        """That of the gate on all the parts. A part's pool is named after its test sets."""
        first = self.parts[0]
        if not (isinstance(first, Comparison) and first.gate):
            return []
        changes = [
            change._replace(group=change.group or " and ".join(part.corpus.groups))
            for part in self._comparisons
            for change in part.changes
        ]
        return gate.verdict(changes, first.gate, first.measure)

    @cached_property
    def caveats(self) -> list[Text]:
        return [*self._own_notes, *(self._about(part, note) for part in self.parts for note in part.caveats)]

    @property
    def _own_notes(self) -> list[Text]:
        note = Message("The test sets have different policies, so their rates are not pooled.")
        return [*self.description.provenance.notes, note]

    @staticmethod
    def _about(part: CorpusResult, note: Text) -> Message:
        return Message("{system}: {note}", system=", ".join(part.corpus.groups), note=note)

    def _standings(self) -> dict[str, Standing]:
        """The columns of all the comparisons, each with the name of its policy."""
        return {
            f"{name} ({part.policy.short_id})": standing
            for part in self._comparisons
            for name, standing in part.standings(part.main).items()
        }

    def blocks(self, voice: Voice, *, paper: bool) -> Iterator[Block]:
        first = self.parts[0]
        if isinstance(first, Comparison) and not (first.gate or first.terms or first.listed_suspects):
            methods = [
                f"{', '.join(part.corpus.groups)}: {' '.join(part.method(voice))}"
                for part in self._comparisons
                if part.method(voice)
            ]
            table = first.by_system(self._standings(), [part.policy for part in self.parts])
            yield table.continued(methods)
            if not paper:
                yield [legend(first.main.pooled)]
                yield from (
                    replace(table, heading=", ".join(part.corpus.groups))
                    for part in self._comparisons
                    for table in [part.other_policies()]
                    if table.rows
                )
            yield from self.closing(voice, *([] if paper else methods))
            return
        yield list(map(voice, self.verdict))
        for part in self.parts:
            yield [f"Under {part.policy.id}: {', '.join(part.corpus.groups)}"]
            blocks = part.captioned(voice) if paper else part.blocks(voice, paper=False)
            yield from islice(blocks, bool(self.verdict), None)  # without its own verdict
        yield [*map(voice, self.description.statement), *(f"Note: {voice(note)}" for note in self._own_notes)]

    def data(self) -> list[Table]:
        return [_with_test_sets(table, part) for part in self.parts for table in part.data()]

    def written(self, kind: Format, voice: Voice = PYTHON, progress: Progress | None = None) -> Iterable[str]:
        if kind != "csv" or not self._reports:
            return super().written(kind, voice, progress)
        tables = (_with_test_sets(table, part) for part in self._reports for table in part.csv_tables(progress))
        return as_csv([*self._reports[0].csv_header(), "test_sets"], tables)

    def pair_records(self, progress: Progress | None = None) -> Iterable[Record]:
        """In the order of the corpus, each from its own part."""
        sources = [iter(part.pair_records(progress)) for part in self.parts]
        owners = np.empty(len(self.corpus), np.intp)
        for number, part in enumerate(self.parts):
            for group in part.corpus.groups:
                owners[self.corpus.groups[group]] = number
        return (next(sources[number]) for number in owners.tolist())

    def to_pandas(self, *rows: str, **keywords: str) -> "pd.DataFrame":
        """The frames of the parts in turn, each with its `test_sets`."""
        import pandas as pd

        parts: list[Any] = self.parts
        frames = [part.to_pandas(*rows, **keywords).assign(test_sets=", ".join(part.corpus.groups)) for part in parts]
        for frame, part in zip(frames, parts, strict=True):
            if "policy_id" not in frame:
                frame["policy_id"] = part.policy.id
        return pd.concat(frames, ignore_index=True)

    def plot(self, what: Plotted = "causes") -> "Figure":
        """The systems, the WER or the "causes" of each test set under its own policy; or the "letters" of them all."""
        source, first = self.source(*(part.policy for part in self.parts)), self.parts[0]
        if isinstance(first, Comparison):
            return plot_standings(self._standings(), list(self.corpus.systems), first.measure, source)
        if not isinstance(first, Report):
            return self._plot_errors(what, source)
        rates = {}
        for group in self.corpus.groups:
            result = self[group].groups[group].results[self[group].choice.policies.index(self[group].policy)]
            rates[f"{group} ({result.policy.short_id})"] = Rate(result.words.rate, result.wer_interval)
        return figures.dots(list(rates), {"": list(rates.values())}, f"{first.main.words.measure} (%)", source)

    def _plot_errors(self, what: Plotted, source: str) -> "Figure":
        check_choice("what", what, get_args(Plotted))
        parts: list[Any] = self.parts
        several = len(self.corpus.systems) > 1
        explanations = [each for part in parts for each in (part.systems.values() if several else [part])]
        if what == "letters":
            return letter_matrix(chain.from_iterable(each.letters for each in explanations), source)
        bars = {
            f"{each.system}, {group}" if several else group: shares
            for each in explanations
            for group, shares in each.by_group.items()
        }
        return breakdown.stacked(bars, self.source(load_policy("raw")))

    def options(self) -> Record:
        return self.parts[0].options()

    def choices(self) -> SetChoices:
        return self._choices

    def fields(self) -> Record:
        parts = [
            {"test_sets": list(part.corpus.groups), "fingerprint": part.description.fingerprint, **part.fields()}
            for part in self.parts
        ]
        if not self.verdict:
            return {"parts": parts}
        for part in parts:
            del part["passed"]
        return {"parts": parts, "passed": self.passed}

    def fragment(self, language: str = "en", voice: Voice = PYTHON, **options: Any) -> list[str]:
        pieces = [html.fragment("frame", language, voice, result=self, verdict=self.verdict)]
        options |= {"with_verdict": False} if self.verdict else {}
        for part in self.parts:
            pieces += [
                html.fragment("set_heading", language, voice, result=part),
                *part.fragment(language, voice, **options),
            ]
        return pieces


def _with_test_sets(table: Table, part: CorpusResult) -> Table:
    return replace(table, columns=[*table.columns, fixed(", ".join(part.corpus.groups), "test_sets")])
