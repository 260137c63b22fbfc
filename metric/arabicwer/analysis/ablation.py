"""The ablation: how many points of WER each of a policy's rules forgives."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from arabicwer.analysis.display import Displayable
from arabicwer.policy import Policy, PolicyLike
from arabicwer.policy.document import STANDARD, format_file
from arabicwer.scoring import counting, inputs
from arabicwer.scoring.counting import Progress
from arabicwer.scoring.defaults import one_policy, peek
from arabicwer.scoring.inputs import Chunk, References, Texts
from arabicwer.version import __version__


class Effect(NamedTuple):
    rule: str
    """Its number in the standard, such as R17, or else its name again."""
    stage: str
    wer_without_rule: float | None
    delta_points: float | None
    """The rise in WER, in percentage points, when this rule alone is turned off."""


@dataclass(repr=False)
class Ablation(Displayable):
    policy: Policy
    wer: float | None
    effects: list[Effect]
    """The largest first. Rules overlap, so the effects need not add up to the swing."""
    notes: list[str] = field(default_factory=list)

    @classmethod
    def measure(cls, chunks: Iterable[Chunk], policy: Policy, progress: Progress | None = None) -> "Ablation":
        whole, *rates = counting.rates(chunks, [policy, *map(policy.without, policy.rules)], "word", progress)
        codes = format_file(STANDARD)["meta"]["codes"] if (policy.base or policy).spec == STANDARD else {}
        effects = [
            Effect(codes.get(rule, rule), rule, rate, None if rate is None or whole is None else 100 * (rate - whole))
            for rule, rate in zip(policy.rules, rates, strict=True)
        ]
        return cls(policy, whole, sorted(effects, key=lambda effect: -(effect.delta_points or 0)))

    def __getitem__(self, rule: str) -> Effect:
        return {name: effect for effect in self.effects for name in effect[:2]}[rule]

    def to_dict(self) -> dict[str, Any]:
        return {
            "arabicwer_version": __version__,
            "policy_id": self.policy.id,
            "policy_sha256": self.policy.sha256,
            "wer": self.wer,
            "ablation": [effect._asdict() for effect in self.effects],
            "notes": self.notes,
        }


def ablate(references: References, hypotheses: Texts, policy: PolicyLike | None = None) -> Ablation:
    """Turn each rule off in turn, and measure the change in corpus WER."""
    sample, chunks = peek(inputs.chunks(references, hypotheses))
    return Ablation.measure(chunks, one_policy(policy, sample))
