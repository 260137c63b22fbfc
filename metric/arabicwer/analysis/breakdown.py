"""The causes of errors by system and group, in points of the raw WER, and the findings that cost most."""

from collections.abc import Iterator, Mapping, Sequence
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from arabicwer.analysis.causes import CAUSES, LABELS, RECOGNITION, UNNAMED, Blame
from arabicwer.analysis.confusions import commonest
from arabicwer.analysis.result import signature
from arabicwer.analysis.spellings import unmarked
from arabicwer.corpus import Corpus
from arabicwer.messages import Message, Text
from arabicwer.policy import load_policy
from arabicwer.render import figures
from arabicwer.render.tables import Column, Table
from arabicwer.sequences import Indices

if TYPE_CHECKING:
    from matplotlib.figure import Figure

KINDS = {"writing": Message("Ways of writing"), "recognition": Message("Errors of recognition")}
_FINDINGS = 3


class Share(NamedTuple):
    """The raw errors of one cause, or of one of `KINDS`, out of the reference words under `raw`."""

    system: str
    group: str | None
    cause: str
    errors: int
    words: int

    @property
    def points(self) -> float | None:
        return 100 * self.errors / self.words if self.words else None

    @property
    def kind(self) -> str:
        if self.cause in KINDS:
            return self.cause
        return "recognition" if self.cause in RECOGNITION else "writing"

    @property
    def label(self) -> Message:
        return (KINDS | LABELS)[self.cause]


def shares_of(blame: Blame, system: str, group: str | None = None, rows: Indices | None = None) -> list[Share]:
    """A share for every cause, in all the utterances or in the rows of one group."""
    words = int((blame.units if rows is None else blame.units[rows]).sum())
    return [Share(system, group, cause, errors, words) for cause, errors in blame.totals(rows).items()]


def with_totals(shares: Sequence[Share]) -> list[Share]:
    """One column's shares that are not zero, the largest first, under the total of their kind."""
    rows = []
    for kind in reversed(KINDS):
        own = sorted(
            (share for share in shares if share.kind == kind and share.errors), key=attrgetter("errors"), reverse=True
        )
        rows += [shares[0]._replace(cause=kind, errors=sum(share.errors for share in own)), *own]
    return rows


def tidy(shares: Sequence[Share], measure: str) -> Table:
    """A row for each system, group and cause."""
    return Table(
        shares,
        [Column(name, data=name) for name in ("system", "group", "cause", "errors", "points", "kind")],
        measure=measure,
    )


def side_by_side(columns: Mapping[str, Sequence[Share]]) -> Table:
    """A row for each cause, and a column of points for each system or group."""
    totals = [
        first._replace(errors=sum(share.errors for share in (first, *rest)))
        for first, *rest in zip(*columns.values(), strict=True)
    ]

    def column(name: str) -> Column:
        by_cause = {share.cause: share for share in (*columns[name], *with_totals(columns[name]))}
        return Column(lambda row: points_of(by_cause[row.cause]), text=name, html=name)

    names = [
        Column(indented, text="Points of raw WER", style="name"),
        Column("label", html=Message("Cause"), style="name"),
    ]
    caption = f"The causes of errors, in points of WER under {signature(load_policy('raw'))}."
    return Table(with_totals(totals), [*names, *map(column, columns)], caption, is_main=lambda row: row.cause in KINDS)


def indented(share: Share) -> str:
    return str(share.label) if share.cause in KINDS else f"  {share.label}"


def points_of(share: Share) -> str:
    return "n/a" if share.points is None else f"{share.points:.2f}"


def stacked(columns: Mapping[str, Sequence[Share]], source: str) -> "Figure":
    """A bar for each system or group: its costliest errors of recognition, the others, and its ways of writing."""
    cost = {cause: sum(shares[CAUSES.index(cause)].points or 0 for shares in columns.values()) for cause in RECOGNITION}
    named = sorted(
        (cause for cause in cost if cost[cause] and cause not in UNNAMED), key=cost.__getitem__, reverse=True
    )
    named = named[: figures.MAX_STACKED - 2]
    parts = {str(LABELS[cause]): [cause] for cause in named}
    parts["Other errors"] = [cause for cause in RECOGNITION if cause not in named]
    parts["Ways of writing"] = [cause for cause in CAUSES if cause not in RECOGNITION]
    series = {
        name: [sum(share.points or 0 for share in shares if share.cause in causes) for shares in columns.values()]
        for name, causes in parts.items()
    }
    return figures.bars(list(columns), series, "Points of WER without normalisation", source)


def findings(blame: Blame, corpus: Corpus, groups: Mapping[str, Sequence[Share]]) -> Iterator[Text]:
    """The named errors of recognition that cost most, each with the group that has it worst and an example."""
    named = [share for share in shares_of(blame, "") if share.cause in RECOGNITION and share.cause not in UNNAMED]
    for share in sorted((share for share in named if share.errors), key=attrgetter("errors"), reverse=True)[:_FINDINGS]:
        number = CAUSES.index(share.cause)
        cost = Message("{cause}: {points} points", cause=share.label, points=points_of(share))
        if len(groups) > 1:
            worst = max((shares[number] for shares in groups.values()), key=lambda own: own.points or 0)
            cost = Message("{cost}, and {points} in {group}", cost=cost, points=points_of(worst), group=worst.group)
        own = blame.cause == number
        examples = own & blame.is_example
        if not examples.any():
            row = int(np.bincount(blame.utterance[own]).argmax())
            yield Message("{cost}. Utterance {id} has the most.", cost=cost, id=corpus[row : row + 1].names()[0])
        else:
            references, hypotheses, _ = commonest(blame.reference[examples], blame.hypothesis[examples])
            reference, hypothesis = (unmarked(blame.words[side[0]]) for side in (references, hypotheses))
            yield Message(
                "{cost}. The commonest is {reference} / {hypothesis}.",
                cost=cost,
                reference=reference,
                hypothesis=hypothesis,
            )
