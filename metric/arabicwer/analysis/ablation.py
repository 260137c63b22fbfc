"""The ablation: how many points of WER each of a policy's rules forgives."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

from arabicwer.analysis.reading import Reading, empty_references
from arabicwer.corpus import Corpus, Provenance
from arabicwer.languages import Choice
from arabicwer.policy import Policy
from arabicwer.policy.document import STANDARD, format_file
from arabicwer.scoring import counting
from arabicwer.scoring.counting import Progress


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


@dataclass(frozen=True, eq=False, repr=False)
class Effects:
    """The effect of each rule, the largest first. Rules overlap, so the effects need not add up to the swing."""

    reading: Reading
    measure: str
    wer: float | None
    effects: list[Effect]

    @classmethod
    def of(cls, batches: Iterable[Corpus], choice: Choice, progress: Progress | None = None) -> Self:
        """Ablate the main policy, reading the batches once."""
        provenance, pairs, empty, measure = Provenance(), 0, 0, "WER"

        def tallied() -> Iterator[Corpus]:
            nonlocal provenance, pairs, empty, measure
            for batch in batches:
                provenance, pairs = batch.provenance, pairs + len(batch)
                empty += empty_references(batch)
                measure = "MR-WER" if len(batch.references) > 1 else measure
                yield batch

        policy = choice.main
        whole, *rates = counting.rates(tallied(), [policy, *map(policy.without, policy.rules)], "word", progress)
        codes = format_file(STANDARD)["meta"]["codes"] if (policy.base or policy).spec == STANDARD else {}
        effects = [
            Effect(codes.get(rule, rule), rule, rate, None if rate is None or whole is None else 100 * (rate - whole))
            for rule, rate in zip(policy.rules, rates, strict=True)
        ]
        effects.sort(key=lambda effect: -(effect.delta_points or 0))
        return cls(Reading(provenance, choice, pairs, empty), measure, whole, effects)

    @property
    def policy(self) -> Policy:
        return self.reading.choice.main

    def __getitem__(self, rule: str) -> Effect:
        """An effect, by its rule's name or number."""
        return {name: effect for effect in self.effects for name in (effect.rule, effect.stage)}[rule]
