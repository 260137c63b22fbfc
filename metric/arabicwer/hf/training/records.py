"""Keep the policies of a run beside its rates: in the Trainer's state, and in the model card."""

from pathlib import Path
from typing import Any

from transformers import TrainerCallback

from arabicwer.errors import InputError
from arabicwer.hf.training.best_model import Criterion
from arabicwer.policy import Policy
from arabicwer.version import __version__

_KEY = "arabicwer"


class PolicyRecord(TrainerCallback):
    """Writes the record into each new state, since `train` starts with a new one or with a checkpoint's."""

    def __init__(self, policies: tuple[Policy, ...], criterion: Criterion, *, percent: bool) -> None:
        self.policies, self.percent = policies, percent
        self.best_by = criterion.metric and criterion.metric.removeprefix("eval_")
        self.best_by_rate = criterion.is_rate

    def write(self, state: Any) -> None:
        """Put the record where `trainer_state.json` keeps the data of callbacks."""
        state.stateful_callbacks[_KEY] = self._record()

    def on_train_begin(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        """Refuse to compare new rates with a resumed best value that was measured another way."""
        stored = state.stateful_callbacks.get(_KEY)
        if state.best_metric is not None and not self._is_comparable(stored):
            raise InputError(
                f"The checkpoint's best value, {state.best_metric:g}, was measured with "
                f"{stored or 'settings that it does not record'}, and cannot be compared with {self._record()}.",
                remedy="Resume with the same settings, or set best_metric, best_global_step and best_model_checkpoint "
                "to null in its trainer_state.json.",
            )
        self.write(state)

    def create_model_card(self, trainer: Any, create: Any, *args: Any, **kwargs: Any) -> None:
        """Have the Trainer `create` its card, and add the policies to it."""
        create(*args, **kwargs)
        if trainer.is_world_process_zero():
            with Path(trainer.args.output_dir, "README.md").open("a", encoding="utf-8") as card:
                card.write(self._section())

    def _is_comparable(self, stored: dict[str, Any] | None) -> bool:
        """A rate needs the same record. Another metric does not depend on the policies, and needs the same name."""
        if self.best_by_rate:
            return stored == self._record()
        if self.best_by is None or stored is None:
            return True
        return stored["metric_for_best_model"] == self.best_by

    def _record(self) -> dict[str, Any]:
        policies = [{"policy": policy.id, "policy_sha256": policy.sha256} for policy in self.policies]
        return {"policies": policies, "metric_for_best_model": self.best_by, "percent": self.percent}

    def _section(self) -> str:
        rows = "".join(f"| `{policy.id}` | `{policy.sha256}` |\n" for policy in self.policies)
        scale = "in percent" if self.percent else "as fractions"
        return (
            f"\n### Scoring\n\nWER and CER are given {scale}, and were computed by arabicwer {__version__}. "
            f"A rate that names no policy is under `{self.policies[0].id}`.\n\n| Policy | SHA-256 |\n|---|---|\n{rows}"
        )
