"""Set up a Trainer to log the right error rates for its model, and to keep the checkpoint with the lowest."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from arabicwer.errors import InputError
from arabicwer.hf import evaluation, preview
from arabicwer.hf.families import Family, bare_model, family_of
from arabicwer.hf.predictions import preprocess_logits_for_metrics
from arabicwer.hf.prompts import Prompter
from arabicwer.hf.trainer import ComputeMetrics
from arabicwer.hf.vocabulary import Vocabulary, tokenizer_of
from arabicwer.languages import ARABIC, Policies
from arabicwer.policy import load_policy

Trainer = TypeVar("Trainer")


def attach(
    trainer: Trainer, policy: Policies | None = None, *, processor: Any = None, percent: bool = False
) -> Trainer:
    """Set up a Trainer for its kind of speech model, or refuse before any training.

    It replaces `compute_metrics` and `preprocess_logits_for_metrics`, has decoders generate from the audio alone, makes
    the lowest rate the best, and records the policies in the Trainer's state and in its model card.

    Args:
        trainer: A `Trainer` or a `Seq2SeqTrainer`.
        policy: A policy, or a list of them, as for `make_compute_metrics`.
        processor: What decodes the model's ids. By default, that of the Trainer or of its collator.
        percent: Log the rates in percent.

    Returns:
        The same Trainer. After a refusal it is unchanged.

    Raises:
        InputError: The model, the batches or the arguments cannot give a true rate.
        PolicyRequiredError: No policy was named, and the default does not fit the language.
    """
    if not hasattr(trainer, "prediction_step"):
        raise InputError(f"A Trainer is needed, not {type(trainer).__name__}.")
    vocabulary = Vocabulary(_processor(trainer) if processor is None else processor)
    model = bare_model(trainer)
    prompter = Prompter(model, family_of(model, vocabulary), vocabulary)
    metrics = ComputeMetrics(vocabulary, policy, ctc=prompter.family is Family.CTC, percent=percent)
    metrics.from_audio = True
    sets = [preview.references(trainer, name, prompter, metrics) for name in preview.evaluation_sets(trainer)]
    preview.check_languages(metrics.policies, prompter, sets)
    best_by = _best_by(trainer, metrics)

    if sets:  # the default has been checked, and must not be refused hours into the run
        metrics.policies = metrics.policies or (load_policy(ARABIC.default),)
    _set_evaluation(trainer, prompter, metrics)
    _set_choice(trainer, metrics, best_by)
    return trainer


def _processor(trainer: Any) -> Any:
    """Many scripts give the Trainer only the feature extractor, and the processor to the collator."""
    collator = trainer.data_collator
    held = [trainer.processing_class, getattr(collator, "processor", None), getattr(collator, "tokenizer", None)]
    if isinstance(trainer.compute_metrics, ComputeMetrics):
        held.append(trainer.compute_metrics.vocabulary.processor)
    if found := [each for each in held if tokenizer_of(each) is not None]:
        return max(found, key=lambda each: each is not tokenizer_of(each))  # a processor knows more than its tokenizer
    raise InputError("The Trainer has no tokenizer.", remedy="Pass one: attach(trainer, processor=processor).")


def _best_by(trainer: Any, metrics: ComputeMetrics) -> str:
    """The rate that picks the checkpoint: the one that the arguments name, or else WER. The loss is only a default."""
    prefixes = [f"{name}_" if name else "" for name in preview.evaluation_sets(trainer) or [None]]
    rates = [prefix + rate for prefix in prefixes for rate in metrics.rate_names]
    named = trainer.args.metric_for_best_model or "loss"
    key = named.removeprefix("eval_")
    if key in rates:
        return named
    if key in metrics.rate_names:
        return prefixes[0] + key
    if key.endswith("loss"):
        return f"{prefix if (prefix := key.removesuffix('loss')) in prefixes else prefixes[0]}wer"
    raise InputError(f"metric_for_best_model is {named!r}.", remedy=f"Leave it out, or name one of {', '.join(rates)}.")


def _set_evaluation(trainer: Any, prompter: Prompter, metrics: ComputeMetrics) -> None:
    ctc = prompter.family is Family.CTC
    trainer.compute_metrics = metrics
    greedy = ctc and not metrics.vocabulary.has_language_model
    trainer.preprocess_logits_for_metrics = preprocess_logits_for_metrics if greedy else None
    trainer.label_names = trainer.label_names or ["labels"]
    trainer.args.prediction_loss_only = False
    if hasattr(trainer.args, "predict_with_generate"):
        trainer.args.predict_with_generate = not ctc and hasattr(trainer, "load_generation_config")
    step = partial(evaluation.ctc_step, trainer) if ctc else partial(evaluation.generating_step, trainer, prompter)
    _wrap(trainer, "prediction_step", step)
    _wrap(trainer, "evaluation_loop", partial(evaluation.evaluation_loop, trainer, metrics))


def _set_choice(trainer: Any, metrics: ComputeMetrics, best_by: str) -> None:
    from arabicwer.hf.records import PolicyRecord  # it imports transformers

    trainer.args.metric_for_best_model, trainer.args.greater_is_better = best_by, False
    policies = metrics.policies or (load_policy(ARABIC.default),)
    record = PolicyRecord(policies, best_by.removeprefix("eval_"), percent=metrics.percent)
    record.write(trainer.state)
    trainer.pop_callback(PolicyRecord)
    trainer.add_callback(record)
    _wrap(trainer, "create_model_card", partial(record.create_model_card, trainer))


class _Wrapped(partial[Any]):
    """A method of ours around one of the Trainer's, which is the last of its arguments."""


def _wrap(trainer: Any, name: str, wrapper: Callable[..., Any]) -> None:
    """Have `wrapper` called in place of a method, and given that method. A second `attach` replaces the first's."""
    method = getattr(trainer, name)
    setattr(trainer, name, _Wrapped(wrapper, method.args[-1] if isinstance(method, _Wrapped) else method))
