"""Make a Trainer's evaluation give each utterance once, transcribed as the model's family does it."""

import inspect
from contextlib import nullcontext
from copy import copy
from functools import partial
from typing import Any

from arabicwer.errors import ArabicwerError, InputError
from arabicwer.hf.training.compute_metrics import ComputeMetrics, warn_of_no_rates
from arabicwer.hf.training.families import Family, bare_model
from arabicwer.hf.training.own_metrics import temporarily
from arabicwer.hf.training.predictions import UNTRANSCRIBED
from arabicwer.hf.training.prompts import Batch, Prompter, Request
from arabicwer.hf.training.vocabulary import IGNORED

GENERATED_TOKENS = 448
"""The most tokens to generate where the user has set no limit. It is Whisper's."""
_STOCK_LENGTHS = (None, 20)
"""What transformers has for `max_length` when none is set. Both mean 20 tokens, which cuts most transcripts short."""

Step = tuple[Any, Any, Any]
"""The loss, the predictions and the labels of a batch."""


def check_nothing_dropped(trainer: Any, dataset: Any) -> None:
    """Refuse `dataloader_drop_last` where it would leave utterances out of the rate."""
    size = trainer.args.eval_batch_size * trainer.args.world_size
    if trainer.args.dataloader_drop_last and (not hasattr(dataset, "__len__") or len(dataset) % size):
        raise InputError(
            "dataloader_drop_last=True would leave the last utterances of the evaluation set unscored.",
            remedy=f"Turn it off, or give the set a length that is a multiple of {size}.",
        )


def evaluation_loop(
    trainer: Any, metrics: ComputeMetrics, steps: tuple[Any, Any], loop: Any, dataloader: Any, *args: Any, **kwargs: Any
) -> Any:
    """The Trainer's `loop`, without the utterances of an interrupted evaluation and without duplicates.

    Across processes the last batch is filled up with repeats. Trainer drops them, but Seq2SeqTrainer scores them.

    Args:
        steps: The Trainer's own `prediction_step`, and ours.
    """
    metrics.reset()
    metrics.survivable = (ArabicwerError,) if trainer.is_in_train else ()
    try:
        check_nothing_dropped(trainer, dataloader.dataset)
    except metrics.survivable as refusal:
        metrics.refuse(refusal)
    if trainer.gather_function == trainer.accelerator.gather:
        trainer.gather_function = trainer.accelerator.gather_for_metrics
    run = partial(loop, dataloader, *args, **kwargs)
    needed = {"predict_with_generate": False} if metrics.ctc else {}
    with temporarily(trainer.args, prediction_loss_only=False, **needed):
        return metrics.own.evaluate(trainer, run, *steps) if metrics.own else run()


def ctc_step(
    trainer: Any, step: Any, model: Any, inputs: Batch, *args: Any, already_run: Step | None = None, **kwargs: Any
) -> Step:
    """The Trainer's `step`, with the frames past each utterance's end marked as padding.

    The loss never sees those frames, so the model may write anything there.

    Args:
        already_run: What `step` gave for this batch, if it was run for the user's own metrics.
    """
    loss, logits, labels = already_run or step(model, copy(inputs), *args, **kwargs)
    logits = logits[0] if isinstance(logits, tuple) else logits
    mask = inputs.get("attention_mask", inputs.get("padding_mask"))
    if logits is not None and mask is not None:
        logits = logits.clone()
        for row, frames in enumerate(_frame_counts(bare_model(trainer), mask)):
            logits[row, frames:] = IGNORED
    return loss, logits, labels


def _frame_counts(model: Any, mask: Any) -> list[int]:
    if hasattr(model, "_get_output_attention_mask"):
        return model._get_output_attention_mask(mask).sum(-1).tolist()
    if hasattr(model, "_get_feat_extract_output_lengths"):
        return model._get_feat_extract_output_lengths(mask.sum(-1)).long().tolist()
    return []


def generating_step(
    trainer: Any,
    prompter: Prompter,
    step: Any,
    model: Any,
    inputs: Batch,
    prediction_loss_only: bool,
    ignore_keys: list[str] | None = None,
    already_run: Step | None = None,
    **options: Any,
) -> Step:
    """The loss of the Trainer's `step`, with what the model generates when it is not shown the reference.

    Args:
        already_run: What `step` gave for this batch, if it was run for the user's own metrics.
    """

    def loss() -> Any:
        return (already_run or step(model, copy(inputs), True, ignore_keys=ignore_keys))[0]

    if prediction_loss_only:
        return loss(), None, None
    prepared = trainer._prepare_inputs(inputs)
    try:
        request = prompter.request(prepared)
    except InputError as refusal:
        if not trainer.is_in_train:
            raise
        warn_of_no_rates(refusal)
        labels = prepared["labels"]
        return loss(), labels.new_full(labels.shape, UNTRANSCRIBED), labels
    options = _generation_options(trainer, options)
    limit = _length_limit(bare_model(trainer), prompter.family, request, options)
    plain = prompter.family is Family.ENCODER_DECODER and "decoder_input_ids" not in request.inputs
    is_seq2seq_trainer = hasattr(trainer, "load_generation_config")
    if plain and is_seq2seq_trainer:  # a subclass's own generation is kept
        if already_run and trainer.args.predict_with_generate and not limit:
            result = already_run
        else:
            result = _seq2seq_step(trainer, step, model, inputs, ignore_keys, options | limit)
        if _has_generated(result, request):
            return result
    batch_loss = None if request.labels is None else loss()
    gathered = getattr(type(trainer.model), "summon_full_params", None)  # FSDP
    with gathered(trainer.model) if gathered else nullcontext():
        output = trainer.model.generate(**request.inputs, **options, **limit)
    return batch_loss, getattr(output, "sequences", output)[:, request.prompt_length :].contiguous(), request.labels


def _seq2seq_step(
    trainer: Any, step: Any, model: Any, inputs: Batch, ignore_keys: list[str] | None, options: dict[str, Any]
) -> Step:
    """Have a Seq2SeqTrainer's `step` generate. One that takes no options finds the length in the model's settings."""
    run = partial(step, model, copy(inputs), False, ignore_keys=ignore_keys)
    with temporarily(trainer.args, predict_with_generate=True):
        if inspect.getfullargspec(step).varkw:
            return run(**options)
        config = bare_model(trainer).generation_config
        with temporarily(config, max_length=options.get("max_length", config.max_length)):
            return run()


def _has_generated(result: Step, request: Request) -> bool:
    """Whether a step gave ids and any labels. A subclass's may give logits, or only the loss."""
    _, predictions, labels = result
    lost_the_labels = labels is None and request.labels is not None
    return getattr(predictions, "ndim", None) == 2 and not lost_the_labels


def _generation_options(trainer: Any, given: dict[str, Any]) -> dict[str, Any]:
    """Those of this call, or those that Seq2SeqTrainer keeps from `evaluate`, or else those of the arguments."""
    arguments = {name: getattr(trainer.args, f"generation_{name}", None) for name in ("max_length", "num_beams")}
    options = given or getattr(trainer, "_gen_kwargs", arguments)
    return {name: value for name, value in options.items() if value is not None}


def _length_limit(model: Any, family: Family, request: Request, options: dict[str, Any]) -> dict[str, int]:
    """Our limit, if there is no other. A transducer stops at the end of its audio."""
    config = model.generation_config
    given = options.keys() & {"max_length", "max_new_tokens", "generation_config"}
    if family is Family.TRANSDUCER or given or config.max_new_tokens or config.max_length not in _STOCK_LENGTHS:
        return {}
    decoder = model.config.get_text_config(decoder=True)
    names = "max_target_positions", "max_text_positions", "max_position_embeddings"
    positions = filter(None, (getattr(each, name, None) for each in (model.config, decoder) for name in names))
    return {"max_length": min([request.prompt_length + GENERATED_TOKENS, *positions])}
