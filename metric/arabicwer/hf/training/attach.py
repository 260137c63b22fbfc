"""Set up a Trainer to log the right error rates for its model, beside all that the user chose."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from arabicwer.errors import InputError
from arabicwer.hf.training import best_model, evaluation, preview
from arabicwer.hf.training.compute_metrics import ComputeMetrics
from arabicwer.hf.training.families import Family, bare_model, family_of
from arabicwer.hf.training.language_checks import check_languages, declared_languages
from arabicwer.hf.training.own_metrics import OwnMetrics
from arabicwer.hf.training.predictions import preprocess_logits_for_metrics
from arabicwer.hf.training.prompts import Prompter
from arabicwer.hf.training.vocabulary import Vocabulary, tokenizer_of
from arabicwer.languages import Policies, language_of

Trainer = TypeVar("Trainer")


def attach(
    trainer: Trainer, policy: Policies | None = None, *, processor: Any = None, percent: bool = False
) -> Trainer:
    """Set up a Trainer for its kind of speech model, or refuse before any training.

    It logs the rates beside the user's own metrics, has decoders generate from the audio alone, and records the
    policies in the Trainer's state and in its model card. Where a best checkpoint is asked for and no metric is named,
    it is the one with the lowest WER.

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
    metrics.own = _own_metrics(trainer)
    criterion = best_model.criterion(trainer, metrics.rate_names, has_own_metrics=metrics.own is not None)

    # A refusal during training gives NaN, which would spoil a run that a rate steers. So all its rows are read now.
    may_refuse_a_row = not metrics.named_policies or prompter.family is Family.DECODER_ONLY
    whole = criterion.is_rate and may_refuse_a_row
    names = preview.evaluation_sets(trainer)
    sets = [preview.references(trainer, name, prompter, metrics, whole=whole) for name in names]
    languages = [language_of(references) for references in sets if references]
    languages += declared_languages(vocabulary.tokenizer, getattr(model, "generation_config", None))
    check_languages(metrics.named_policies, languages)

    _set_evaluation(trainer, prompter, metrics)
    best_model.apply(trainer, criterion)
    _set_record(trainer, metrics, criterion)
    return trainer


def _processor(trainer: Any) -> Any:
    """Many scripts give the Trainer only the feature extractor, and the processor to the collator."""
    collator = trainer.data_collator
    held = [trainer.processing_class, getattr(collator, "processor", None), getattr(collator, "tokenizer", None)]
    if isinstance(trainer.compute_metrics, ComputeMetrics):
        held.append(trainer.compute_metrics.vocabulary.processor)
    found = [each for each in held if tokenizer_of(each) is not None]
    if found:
        return max(found, key=lambda each: each is not tokenizer_of(each))  # a processor knows more than its tokenizer
    raise InputError("The Trainer has no tokenizer.", remedy="Pass one: attach(trainer, processor=processor).")


def _own_metrics(trainer: Any) -> OwnMetrics | None:
    """The hooks that the user gave the Trainer, which an earlier `attach` may be holding."""
    if isinstance(trainer.compute_metrics, ComputeMetrics):
        return trainer.compute_metrics.own
    if trainer.compute_metrics is None:
        return None
    return OwnMetrics(trainer.compute_metrics, trainer.preprocess_logits_for_metrics)


def _set_evaluation(trainer: Any, prompter: Prompter, metrics: ComputeMetrics) -> None:
    ctc = prompter.family is Family.CTC
    trainer.compute_metrics = metrics
    greedy = ctc and not metrics.vocabulary.has_language_model
    trainer.preprocess_logits_for_metrics = preprocess_logits_for_metrics if greedy else None
    trainer.label_names = trainer.label_names or ["labels"]
    step = partial(evaluation.ctc_step, trainer) if ctc else partial(evaluation.generating_step, trainer, prompter)
    own_step = _wrap(trainer, "prediction_step", step)
    steps = own_step, trainer.prediction_step
    _wrap(trainer, "evaluation_loop", partial(evaluation.evaluation_loop, trainer, metrics, steps))


def _set_record(trainer: Any, metrics: ComputeMetrics, criterion: best_model.Criterion) -> None:
    from arabicwer.hf.training.records import PolicyRecord  # it imports transformers

    record = PolicyRecord(metrics.policies, criterion, percent=metrics.percent)
    record.write(trainer.state)
    trainer.pop_callback(PolicyRecord)
    trainer.add_callback(record)
    _wrap(trainer, "create_model_card", partial(record.create_model_card, trainer))


class _Wrapped(partial[Any]):
    """A method of ours around one of the Trainer's, which is the last of its arguments."""


def _wrap(trainer: Any, name: str, wrapper: Callable[..., Any]) -> Any:
    """Have `wrapper` called in place of a method, and given that method. A second `attach` replaces the first's.

    Returns:
        The Trainer's own method.
    """
    method = getattr(trainer, name)
    if isinstance(method, _Wrapped):
        method = method.args[-1]
    setattr(trainer, name, _Wrapped(wrapper, method))
    return method
