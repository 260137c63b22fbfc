"""Read what the Trainer hands to `compute_metrics`, and refuse predictions that were made from the reference.

NumPy arrays and torch tensors are handled alike, so torch is never imported.
"""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

import numpy as np

from arabicwer.errors import InputError
from arabicwer.hf.training.transcripts import Row
from arabicwer.hf.training.vocabulary import IGNORED, Vocabulary

_PER_LABEL = -101
"""Ends the best ids of logits that had one position for each label, as a decoder's have. CTC reads it as padding."""
UNTRANSCRIBED = -102
"""Stands for the prediction of a row that could not be transcribed, so that every process learns of it."""
_TRANSDUCER_AXES = 4
"""Utterance, frame, label and token."""
_AUDIO_RUN = 3
"""So many of one control token in a row, before the transcript, stand for audio."""
_ALIKE = 3
"""So many predictions that start alike do not do so by chance."""
_ATTACH = "Call arabicwer.attach(trainer), which generates from the audio alone"


def preprocess_logits_for_metrics(logits: Any, labels: Any = None) -> Any:
    """Keep only each frame's best id, so that a CTC model's logits do not fill memory. Generated ids pass unchanged.

    Args:
        logits: One batch of the model's output.
        labels: That batch's labels. If the logits have their length, one position of padding is added, by which
            `make_compute_metrics` later knows the output of a decoder that was shown the reference.

    Raises:
        InputError: The logits are a transducer's, which have no best id for each frame.
    """
    logits, labels = _first(tuple(logits) if isinstance(logits, list) else logits), _first(labels)
    if logits.ndim < 3:
        return logits
    ids = logits.argmax(-1)
    ids[_is_padding(logits)] = IGNORED
    if labels is not None and ids.shape == labels.shape:
        ids = ids[:, [*range(ids.shape[1]), 0]]
        ids[:, -1] = _PER_LABEL
    return ids


def batches(prediction: Any) -> Iterator[tuple[Any, Any]]:
    """The predictions and the labels of each batch. There are several with `eval_do_concat_batches=False`."""
    both = (prediction.predictions, prediction.label_ids) if hasattr(prediction, "label_ids") else prediction[:2]
    several = isinstance(both[1], list) and any(getattr(_first(item), "ndim", 1) > 1 for item in both[1][:1])
    for predicted, labels in zip(*both, strict=True) if several else [both]:
        yield _first(predicted), _first(labels)


def are_logits(predicted: Any) -> bool:
    """Whether a batch holds scores for every token, and not ids."""
    return len(predicted) > 0 and getattr(predicted[0], "ndim", 1) > 1


def rows(batch: Any) -> list[Row]:
    """A batch as NumPy rows. Logits lose the frames that the Trainer padded them with."""
    if hasattr(batch, "cpu"):
        batch = (batch.float() if batch.is_floating_point() else batch).detach().cpu().numpy()
    return [row[~_is_padding(row)] if row.ndim == 2 else row for row in map(np.asarray, batch)]


def check_generated(predicted: Any) -> None:
    """Refuse a decoder's logits, and their best ids: each position was shown the reference up to there."""
    if are_logits(predicted) or any(_PER_LABEL in row for row in rows(predicted)):
        raise InputError(
            "The predictions come from the logits of a decoder that was shown the reference, so their error rate "
            "would be far too low.",
            remedy=f"{_ATTACH}; or use Seq2SeqTrainer with predict_with_generate=True. For a CTC model, pass ctc=True.",
        )


def check_transcribed(predicted: list[Row]) -> None:
    """Refuse a set of which some rows have no hypothesis."""
    if any(UNTRANSCRIBED in row for row in predicted):
        raise InputError("Some rows could not be transcribed.")


def check_not_a_decoders(vocabulary: Vocabulary, predicted: list[Row], labels: list[Row]) -> None:
    """Refuse to collapse what a decoder wrote with the letters of a CTC tokenizer, as `SpeechEncoderDecoderModel` may.

    A decoder's labels end in an end token, and its output starts with a start token. CTC needs neither.
    """
    tokenizer = vocabulary.tokenizer
    start, end = (
        {token} - {None, tokenizer.pad_token_id} for token in (tokenizer.bos_token_id, tokenizer.eos_token_id)
    )
    ended = (end.intersection(row.tolist()) for row in labels)
    started = (np.flatnonzero(np.isin(row, list(start))).tolist() == [0] for row in predicted)
    if vocabulary.spells_letters and labels and (all(ended) or (len(predicted) >= _ALIKE and all(started))):
        raise InputError(
            "The tokenizer is a CTC one, but its start or end tokens are used as a decoder uses them.",
            remedy="Pass ctc=False for a decoder or ctc=True for CTC, or call arabicwer.attach(trainer).",
        )


def check_not_echoed(vocabulary: Vocabulary, predicted: list[Row], labels: list[Row]) -> None:
    """Refuse the output of a decoder-only model that starts with its input, and so with the reference."""
    if not predicted or len(predicted) != len(labels):
        return
    pairs = [(row.tolist(), targets.tolist()) for row, targets in zip(predicted, labels, strict=True)]
    holds_audio = all(not vocabulary.audio.isdisjoint(predicted_ids) for predicted_ids, _ in pairs)
    in_place = all(_in_place(vocabulary, *pair) for pair in pairs)
    if holds_audio or (in_place and any(_is_input(vocabulary, *pair) for pair in pairs)):
        raise InputError(
            "The predictions repeat the model's input: Seq2SeqTrainer hands a decoder-only model its whole input, "
            "reference included, and the output starts with it.",
            remedy=f"{_ATTACH}.",
        )


def _in_place(vocabulary: Vocabulary, predicted_ids: list[int], label_ids: list[int]) -> bool:
    """Whether each label stands at its own position in the prediction. A perfect transcript may do so too."""
    return all(
        predicted_ids[at : at + 1] == [token] for at, token in enumerate(label_ids) if token not in vocabulary.padding
    )


def _is_input(vocabulary: Vocabulary, predicted_ids: list[int], label_ids: list[int]) -> bool:
    """Whether a prediction has, around the labels, what only an input has: audio, a prompt, or text after the end."""
    text = [at for at, token in enumerate(label_ids) if vocabulary.is_text(token)]
    if not text:
        return False
    before, after = predicted_ids[: text[0]], predicted_ids[text[-1] + 1 :]
    audio = any(len(list(run)) >= _AUDIO_RUN and token not in vocabulary.padding for token, run in groupby(before))
    masked = [token for token, label in zip(before, label_ids, strict=False) if label == IGNORED]
    prompt = (
        bool(set(masked) - vocabulary.padding - {vocabulary.tokenizer.bos_token_id})
        and vocabulary.whisper_start not in before
    )
    runs_on = after[:1] == [vocabulary.tokenizer.eos_token_id] and any(map(vocabulary.is_text, after))
    return (audio and vocabulary.whisper_prompt not in before) or prompt or runs_on


def _is_padding(logits: Any) -> Any:
    return (logits[..., 0] == IGNORED) & (logits[..., -1] == IGNORED)


def _first(outputs: Any) -> Any:
    """A model's logits come before its other outputs, except a transducer's, which are refused."""
    outputs = outputs if isinstance(outputs, tuple) else (outputs,)
    if any(getattr(output, "ndim", 0) == _TRANSDUCER_AXES for output in outputs):
        raise InputError("These are a transducer's logits, made from the reference.", remedy=f"{_ATTACH}.")
    return outputs[0]
