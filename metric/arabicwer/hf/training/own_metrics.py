"""Run the user's own `compute_metrics` beside ours, on what the Trainer would give it without `attach`.

One pass over the set serves both. Its predictions and labels are dicts with a side for each, which the Trainer pads,
gathers and joins like any nested output.
"""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass
from functools import partial
from typing import Any

_RATES, _OWN = "arabicwer", "own"


@dataclass(frozen=True)
class OwnMetrics:
    """The hooks that the user gave the Trainer."""

    compute_metrics: Callable[..., dict[str, Any]]
    preprocess_logits: Callable[[Any, Any], Any] | None

    def evaluate(self, trainer: Any, loop: Callable[[], Any], own_step: Any, our_step: Any) -> Any:
        """The output of an evaluation `loop`, with our predictions and the metrics of both sides."""
        with temporarily(
            trainer,
            prediction_step=partial(_both_steps, own_step, our_step),
            preprocess_logits_for_metrics=partial(self._preprocess_both, trainer.preprocess_logits_for_metrics),
            compute_metrics=partial(self._compute_both, trainer.compute_metrics),
        ):
            output = loop()
        return output._replace(predictions=_side(output.predictions, _RATES), label_ids=_side(output.label_ids, _RATES))

    def _preprocess_both(self, preprocess_for_rates: Any, logits: Any, labels: Any) -> dict[str, Any]:
        processed = dict(logits)
        for side, preprocess in ((_RATES, preprocess_for_rates), (_OWN, self.preprocess_logits)):
            if preprocess is not None:
                processed[side] = preprocess(logits[side], _side(labels, side))
        return processed

    def _compute_both(self, compute_rates: Any, prediction: Any, **options: Any) -> dict[str, Any]:
        rates = compute_rates(_prediction_of(prediction, _RATES), **options)
        own = self.compute_metrics(_prediction_of(prediction, _OWN), **options)
        metrics = dict(rates)
        for key, value in (own or {}).items():
            name = key.removeprefix("eval_")
            if name in rates:
                warnings.warn(f"{name} is arabicwer's, so your compute_metrics logs it as own_{name}.", stacklevel=1)
                metrics[f"own_{name}"] = value
            else:
                metrics[key] = value
        return metrics


def _both_steps(
    own_step: Any, our_step: Any, model: Any, inputs: Any, prediction_loss_only: bool, **options: Any
) -> tuple[Any, Any, Any]:
    own = own_step(model, copy(inputs), prediction_loss_only, **options)
    if prediction_loss_only:
        return own
    loss, own_predictions, own_labels = own
    _, predictions, labels = our_step(model, inputs, False, already_run=own, **options)
    both_labels = None if labels is None else {_RATES: labels, _OWN: own_labels}
    return loss, {_RATES: predictions, _OWN: own_predictions}, both_labels


def _prediction_of(prediction: Any, side: str) -> Any:
    predictions, labels = _side(prediction.predictions, side), _side(prediction.label_ids, side)
    return type(prediction)(predictions, labels, inputs=prediction.inputs, losses=prediction.losses)


def _side(both: Any, side: str) -> Any:
    """One side of the predictions or the labels. With `eval_do_concat_batches=False` they are a list of batches."""
    if both is None:
        return None
    if isinstance(both, list):
        return [batch[side] for batch in both]
    return both[side]


@contextmanager
def temporarily(holder: Any, **values: Any) -> Iterator[None]:
    """Set those of the attributes that the holder has, and put their old values back afterwards."""
    before = {name: getattr(holder, name) for name in values if hasattr(holder, name)}
    try:
        for name in before:
            setattr(holder, name, values[name])
        yield
    finally:
        for name, value in before.items():
            setattr(holder, name, value)
