"""The metric that picks a Trainer's best checkpoint, and that early stopping and some schedulers follow too."""

import logging
from typing import Any, NamedTuple

from arabicwer.errors import InputError
from arabicwer.hf.training.preview import evaluation_sets

_SCHEDULERS_THAT_FOLLOW_A_METRIC = ("reduce_lr_on_plateau", "greedy")
_logger = logging.getLogger("arabicwer")


class Criterion(NamedTuple):
    """What picks the best checkpoint.

    Attributes:
        metric: The value for `metric_for_best_model`, or None if no checkpoint is the best.
        is_rate: Whether it is one of our rates.
    """

    metric: str | None
    is_rate: bool = False


def criterion(trainer: Any, rate_names: list[str], *, has_own_metrics: bool) -> Criterion:
    """The metric that the user named, or WER where they left it open. Of several sets it is the first one's.

    Raises:
        InputError: No evaluation will log the metric.
    """
    named = "wer" if _is_left_open(trainer) else trainer.args.metric_for_best_model
    if named is None:
        return Criterion(None)
    prefixes = [f"{name}_" if name else "" for name in evaluation_sets(trainer) or [None]]
    rates = [prefix + rate for prefix in prefixes for rate in rate_names]
    losses = [prefix + "loss" for prefix in prefixes]
    key = named.removeprefix("eval_")
    if not key.startswith(tuple(prefixes)):
        key = prefixes[0] + key
        named = key
    if key not in rates + losses and not has_own_metrics:
        raise InputError(
            f"metric_for_best_model is {trainer.args.metric_for_best_model!r}.",
            remedy=f"Leave it out, or name one of {', '.join(rates + losses)}.",
        )
    return Criterion(named, is_rate=key in rates)


def apply(trainer: Any, chosen: Criterion) -> None:
    """Enter the criterion in the arguments, and log each default that it replaces."""
    arguments = trainer.args
    if _is_left_open(trainer):
        _logger.warning(
            "arabicwer.attach: the best checkpoint, and any early stopping, now go by the lowest %s. "
            'To go by the loss, set metric_for_best_model="eval_loss".',
            chosen.metric,
        )
    elif chosen.is_rate and arguments.greater_is_better:
        _logger.warning(
            "arabicwer.attach: greater_is_better is now False, so the best checkpoint has the lowest %s.", chosen.metric
        )
    arguments.metric_for_best_model = chosen.metric
    if chosen.is_rate:
        arguments.greater_is_better = False


def _is_left_open(trainer: Any) -> bool:
    """Whether the run needs a best checkpoint, and nothing shows that the user chose its metric.

    TrainingArguments writes "loss" for `load_best_model_at_end` and for a scheduler that follows a metric. Any other
    "loss" is the user's. The scheduler's stays, as another metric would change the learning rate.
    """
    arguments = trainer.args
    if arguments.greater_is_better:
        return False
    if arguments.metric_for_best_model is None:
        return _stops_early(trainer) or _scheduler_follows_the_metric(trainer)
    may_be_the_default = arguments.metric_for_best_model == "loss" and arguments.load_best_model_at_end
    return may_be_the_default and not _scheduler_follows_the_metric(trainer)


def _stops_early(trainer: Any) -> bool:
    from transformers import EarlyStoppingCallback

    return any(isinstance(callback, EarlyStoppingCallback) for callback in trainer.callback_handler.callbacks)


def _scheduler_follows_the_metric(trainer: Any) -> bool:
    from torch.optim.lr_scheduler import ReduceLROnPlateau

    if isinstance(trainer.lr_scheduler, ReduceLROnPlateau):
        return True
    return trainer.args.lr_scheduler_type in _SCHEDULERS_THAT_FOLLOW_A_METRIC
