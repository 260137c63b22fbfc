"""Which family a speech model belongs to, and so how it must be run to get a transcript."""

from enum import Enum
from typing import Any

from arabicwer.errors import InputError
from arabicwer.hf.training.vocabulary import Vocabulary, takes

_STREAMING = ("kyutai_speech_to_text", "voxtral_realtime")
"""Their input holds a token of the reference for each frame of audio, so no part of it is a prompt."""
_OTHER_OUTPUT = ("csm", "dia", "higgs_audio_v2", "moshi", "pop2piano", "vibevoice")
"""They generate audio or music."""
_SPEECH_OUTPUT = (
    "SeamlessM4TModel",
    "SeamlessM4Tv2Model",
    "ToSpeech",
    "OmniForConditionalGeneration",
    "OmniMoeForConditionalGeneration",
)
"""Endings of the names of classes that speak, though another class of the same model writes."""


class Family(Enum):
    CTC = "CTC"
    TRANSDUCER = "transducer"
    ENCODER_DECODER = "encoder-decoder"
    DECODER_ONLY = "decoder-only"


def bare_model(trainer: Any) -> Any:
    """The Trainer's model, without the wrappers of distributed training, `torch.compile` and PEFT."""
    model = trainer.accelerator.unwrap_model(trainer.model)
    model = getattr(model, "_orig_mod", model)
    return model.get_base_model() if hasattr(model, "get_base_model") else model


def family_of(model: Any, vocabulary: Vocabulary) -> Family:
    """Tell the family from the model's class and configuration. A user's own module is CTC if its processor is.

    Raises:
        InputError: The model is not one that we can make transcribe.
    """
    name, config = type(model).__name__, getattr(model, "config", None)
    classes = [kind.__name__ for kind in type(model).__mro__]
    if any(each.endswith("ForCTC") for each in classes):
        return Family.CTC
    if any(each.endswith(("ForRNNT", "ForTDT")) for each in classes):
        return Family.TRANSDUCER
    if getattr(config, "model_type", None) in _STREAMING:
        raise InputError(
            f"{name} reads the reference frame by frame, so the Trainer's batches cannot give a fair transcript.",
            remedy="Transcribe with its own `generate`, and score the texts with arabicwer.score.",
        )
    if getattr(config, "model_type", None) in _OTHER_OUTPUT or any(each.endswith(_SPEECH_OUTPUT) for each in classes):
        raise InputError(
            f"{name} generates audio.",
            remedy="Train its speech-to-text class (ForSpeechToText, Thinker) if it has one.",
        )
    if hasattr(model, "can_generate") and model.can_generate():
        if model.config.is_encoder_decoder:
            return Family.ENCODER_DECODER
        if takes(model.forward, "input_ids"):
            return Family.DECODER_ONLY
    elif vocabulary.is_ctc and not type(model).__module__.startswith("transformers."):
        return Family.CTC
    raise InputError(
        f"{name} is not a CTC model and cannot generate text.",
        remedy="For a CTC model of your own, use make_compute_metrics(processor, ctc=True).",
    )
