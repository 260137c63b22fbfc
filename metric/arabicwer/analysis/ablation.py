"""The ablation: how many points of WER each of a policy's rules forgives."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from arabicwer.analysis.result import Result, identity_columns, identity_fields, points_between, signature
from arabicwer.corpus import Corpus, Description
from arabicwer.languages import Choice
from arabicwer.messages import Message, Voice
from arabicwer.policy.document import STANDARD, format_file
from arabicwer.render import figures
from arabicwer.render.data import Record
from arabicwer.render.tables import Bar, Column, Table, fixed, rate, signed
from arabicwer.render.text import Block
from arabicwer.scoring import counting
from arabicwer.scoring.counting import Progress
from arabicwer.scoring.score import percent

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure


class Effect(NamedTuple):
    """What turning one rule off does.

    Attributes:
        rule: Its number in the standard, such as R17, or else its name.
        stage: Its name.
        wer_without_rule: The corpus WER with this rule alone turned off.
        delta_points: The rise in WER, in percentage points.
    """

    rule: str
    stage: str
    wer_without_rule: float | None
    delta_points: float | None


class Ablation(Result):
    """What `ablate` returns. Index it by a rule's name or number. The batches are read once, and not kept.

    Attributes:
        wer: With every rule on.
        effects: That of each rule, the largest first. Rules overlap, so they need not add up to the swing.
    """

    command = "ablate"
    template = "ablation"

    def __init__(self, batches: Iterable[Corpus], choice: Choice, progress: Progress | None = None) -> None:
        self.choice, self._description = choice, Description()
        policy = choice.main
        policies = [policy, *map(policy.without, policy.rules)]
        self.wer, *rates = counting.rates(map(self._described, batches), policies, "word", progress)
        codes = format_file(STANDARD)["meta"]["codes"] if (policy.base or policy).spec == STANDARD else {}
        self.effects = [
            Effect(codes.get(rule, rule), rule, without, points_between(self.wer, without))
            for rule, without in zip(policy.rules, rates, strict=True)
        ]
        self.effects.sort(key=lambda effect: -(effect.delta_points or 0))

    def _described(self, batch: Corpus) -> Corpus:
        self._description = self._description.plus(batch)
        return batch

    @property
    def description(self) -> Description:
        return self._description

    @property
    def measure(self) -> str:
        return "MR-WER" if self.description.several_references else "WER"

    def __getitem__(self, rule: str) -> Effect:
        return {name: effect for effect in self.effects for name in (effect.rule, effect.stage)}[rule]

    def by_rule(self, *, active: bool = False) -> Table:
        """A row for each rule, or only for those that are `active` on this text."""
        most = max((abs(effect.delta_points or 0) for effect in self.effects), default=0)

        def bar(row: Effect) -> Bar:
            return Bar(row.delta_points, most, "strong" if (row.delta_points or 0) > 0 else "striped")

        columns = [
            *identity_columns(self.policy),
            fixed(self.wer, "wer"),
            Column("rule", data="rule"),
            Column("stage", data="stage", html="", style="code"),
            Column(_full_name, text="rule", style="name"),
            Column("wer_without_rule", data="wer_without_rule"),
            rate("wer_without_rule", text=f"{self.measure} without it"),
            Column("delta_points", data="delta_points"),
            Column(_rise, text="points"),
            Column(lambda row: _rise(row) if round(row.delta_points, 2) else "≈ 0", html=""),
            Column(bar, html="", style="bar"),
        ]
        rows = [effect for effect in self.effects if effect.delta_points or not active]
        title = f"{self.measure} {percent(self.wer)} under {signature(self.policy)}"
        return Table(rows, columns, f"{title}, and without each rule.", self.measure, heading=title)

    def data(self) -> list[Table]:
        return [self.by_rule()]

    def to_pandas(self) -> "pd.DataFrame":
        """A row for each rule."""
        return self.by_rule().to_pandas()

    def plot(self) -> "Figure":
        """A bar for each rule that has an effect."""
        rows = self.by_rule(active=True).rows
        rises = {"": [row.delta_points for row in rows]}
        return figures.bars([row.stage for row in rows], rises, f"Points of {self.measure} forgiven", self.source())

    def blocks(self, voice: Voice, *, paper: bool) -> Iterator[Block]:
        table = self.by_rule()
        yield table if table.rows else [table.heading, voice(Message("This policy has no rules."))]
        yield from self.closing(voice)

    def fields(self) -> Record:
        effects = [effect._asdict() for effect in self.effects]
        return identity_fields(self.policy) | {"measure": self.measure, "wer": self.wer, "ablation": effects}


def _full_name(effect: Effect) -> str:
    return effect.stage if effect.rule == effect.stage else f"{effect.rule} {effect.stage}"


def _rise(effect: Effect) -> str:
    return signed(effect.delta_points)
