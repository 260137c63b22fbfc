"""What the ids of a tokenizer stand for."""

import inspect
import re
from functools import cached_property
from typing import Any

from arabicwer.errors import InputError

IGNORED = -100
"""The id that the Trainer pads with, and that keeps a label out of the loss."""

_AUDIO_TOKEN = re.compile(r"[<\[].*(audio|sound|streaming).*[>\]]", re.IGNORECASE)


def tokenizer_of(processor: Any) -> Any:
    """A processor's tokenizer, the argument itself if it is a tokenizer, or else None."""
    tokenizer = getattr(processor, "tokenizer", processor)
    return tokenizer if hasattr(tokenizer, "convert_ids_to_tokens") else None


def takes(method: Any, keyword: str) -> bool:
    """Whether a method names a keyword in its signature."""
    return keyword in inspect.signature(method).parameters


class Vocabulary:
    """A processor or a tokenizer, with the questions that decoding asks of it."""

    def __init__(self, processor: Any) -> None:
        self.processor, self.tokenizer = processor, tokenizer_of(processor)
        if self.tokenizer is None:
            raise InputError(f"A processor or a tokenizer is needed, not {type(processor).__name__}.")
        self._is_text: dict[int, bool] = {}

    def is_text(self, token: int) -> bool:
        """Whether an id writes anything, unlike padding, control tokens and white space."""
        if token not in self._is_text:
            self._is_text[token] = token >= 0 and bool(self.tokenizer.decode([token], skip_special_tokens=True).strip())
        return self._is_text[token]

    @cached_property
    def padding(self) -> set[int]:
        """The ids that fill a row after its end."""
        return {IGNORED, self.tokenizer.pad_token_id, self.tokenizer.eos_token_id} - {None}

    @cached_property
    def audio(self) -> set[int]:
        """The ids that stand for the audio in the input of a decoder-only model."""
        named = {token for name, token in self._ids.items() if _AUDIO_TOKEN.fullmatch(name)}
        declared = self._ids.get(str(getattr(self.processor, "audio_token", None)))
        return named if declared is None else named | {declared}

    @cached_property
    def whisper_start(self) -> int | None:
        """The id that ends a Whisper prompt and starts the transcript. Other tokenizers have none."""
        return self._ids.get("<|startoftranscript|>") if self.whisper_prompt is not None else None

    @cached_property
    def whisper_prompt(self) -> int | None:
        """The id that starts a Whisper prompt."""
        return self._ids.get("<|startofprev|>")

    @cached_property
    def can_collapse(self) -> bool:
        """Whether the tokenizer has CTC's option to collapse repeats."""
        return takes(getattr(self.tokenizer, "_decode", self.tokenizer.decode), "group_tokens")

    @cached_property
    def spells_letters(self) -> bool:
        """Whether the tokenizer is one of Wav2Vec2's, whose tokens are letters or phonemes."""
        return takes(self.tokenizer.convert_tokens_to_string, "group_tokens")

    @cached_property
    def has_language_model(self) -> bool:
        """Whether the processor decodes logits by beam search, as `Wav2Vec2ProcessorWithLM` does."""
        return hasattr(getattr(self.processor, "decoder", None), "decode_beams")

    @cached_property
    def is_ctc(self) -> bool | None:
        """Whether the processor's own decoding collapses repeats.

        It is None for Parakeet's tokenizer without its processor, since CTC models and transducers share that one.
        """
        if not self.can_collapse or self.has_language_model:
            return self.can_collapse
        if self.processor is self.tokenizer and type(self.tokenizer).__name__.startswith("Parakeet"):
            return None
        letter = next(filter(self.is_text, self._ids.values()))
        once, twice = self.processor.batch_decode([[letter], [letter, letter]])
        return bool(once == twice)

    @cached_property
    def _ids(self) -> dict[str, int]:
        return self.tokenizer.get_vocab()
