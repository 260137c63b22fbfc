"""Take the reference out of a training batch, so that a model generates from the audio and its prompt alone."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from itertools import takewhile
from typing import Any, NamedTuple

from arabicwer.errors import InputError
from arabicwer.hf.training.families import Family
from arabicwer.hf.training.vocabulary import IGNORED, Vocabulary

Batch = Mapping[str, Any]

_FROM_REFERENCE = ("labels", "shift_labels", "decoder_input_ids", "decoder_attention_mask", "position_ids")
_PER_TOKEN = ("attention_mask", "token_type_ids", "mm_token_type_ids")
MASK_THE_PROMPT = "Make the labels a copy of input_ids, with -100 everywhere but on the transcript of one utterance."


class Request(NamedTuple):
    """What one batch asks of a model.

    Attributes:
        inputs: The keywords for `generate`.
        labels: The labels of the transcripts alone, or None if the batch has no labels.
        prompt_length: How many ids at the start of the output repeat the prompt.
    """

    inputs: dict[str, Any]
    labels: Any
    prompt_length: int = 0


class Prompter:
    """Makes the requests for one model."""

    def __init__(self, model: Any, family: Family, vocabulary: Vocabulary) -> None:
        self.model, self.family, self.vocabulary = model, family, vocabulary

    def request(self, batch: Batch) -> Request:
        """Raises InputError if the prompt cannot be told from the transcript."""
        labels = batch.get("labels")
        if labels is None:
            prompt = batch["input_ids"].shape[1] if self.family is Family.DECODER_ONLY else 0
            return Request(dict(batch), None, prompt)
        inputs = {name: value for name, value in batch.items() if name not in _FROM_REFERENCE}
        if self.family is Family.DECODER_ONLY:
            return self._split(inputs, labels)
        if self.family is Family.ENCODER_DECODER:
            prompt = self._decoder_prompt(batch)
            if prompt is not None:
                return Request(inputs | {"decoder_input_ids": prompt}, labels)
        return Request(inputs, labels)

    def _decoder_prompt(self, batch: Batch) -> Any:
        """The control tokens that name the language and the task, where `generate` does not add them itself."""
        if self.model.config.model_type == "whisper":
            return None
        codes = getattr(self.model.generation_config, "text_decoder_lang_to_code_id", None)
        if codes:  # SeamlessM4T
            known = set(codes.values())
            languages = [[token for token in row if token in known][:1] for row in batch["labels"].tolist()]
            return batch["labels"].new_tensor(languages) if all(languages) else None
        ids = batch.get("decoder_input_ids")
        if ids is None:
            return None
        length = min(map(self._control_length, ids.tolist()))
        return ids[:, :length] if length > 1 else None

    def _control_length(self, ids: list[int]) -> int:
        """Count the ids up to the last control token before the transcript. White space after it is transcript."""
        vocabulary = self.vocabulary
        ends = vocabulary.padding | {vocabulary.tokenizer.unk_token_id}
        control = [ids[0], *takewhile(lambda token: token not in ends and not vocabulary.is_text(token), ids[1:])]
        while len(control) > 1 and not vocabulary.tokenizer.decode(control[-1:]).strip():
            control.pop()
        return len(control)

    def _split(self, inputs: dict[str, Any], labels: Any) -> Request:
        """Cut each row of a decoder-only batch where its transcript starts, and pad the prompts on the left."""
        ids = inputs.get("input_ids")
        if ids is None or ids.shape != labels.shape or ((labels != ids) & (labels != IGNORED)).any():
            raise InputError("The labels do not repeat input_ids, position by position.", remedy=MASK_THE_PROMPT)
        attended = inputs.setdefault("attention_mask", ids.new_ones(ids.shape))
        labels, prompts = labels.masked_fill(attended == 0, IGNORED), []
        for row, mask in enumerate(attended):
            positions = mask.nonzero()[:, 0]
            prompts.append(
                positions[: self._answer_start(ids[row, positions].tolist(), labels[row, positions].tolist())]
            )
            labels[row, prompts[-1]] = IGNORED
        width = max(map(len, prompts))
        padding = self.vocabulary.tokenizer.pad_token_id or self.vocabulary.tokenizer.eos_token_id or 0
        for name in {"input_ids", *_PER_TOKEN} & inputs.keys():
            cut = inputs[name].new_full((len(ids), width), padding if name == "input_ids" else 0)
            for row, positions in enumerate(prompts):
                cut[row, width - len(positions) :] = inputs[name][row, positions]
            inputs[name] = cut
        return Request(inputs, labels, width)

    def _answer_start(self, ids: list[int], labels: list[int]) -> int:
        """Where the transcript starts: after the assistant's header, and after all that the labels mask before it.

        The header is needed because the processors' own labels mask the audio but not the instruction.
        """
        size = len(self._header)
        turns = [at for at in range(size, len(ids) + 1) if size and ids[at - size : at] == self._header] or [0]
        text = [at for at in range(turns[0], len(ids)) if self.vocabulary.is_text(labels[at])]
        labelled = text or [at for at in range(turns[-1], len(ids)) if labels[at] != IGNORED] or [len(ids)]
        start = max([turns[-1], *(at + 1 for at in range(labelled[0]) if labels[at] == IGNORED)])
        if text and (text[0] < start or IGNORED in labels[start : text[-1]]):
            raise InputError("A row's labels hold several stretches of text.", remedy=MASK_THE_PROMPT)
        if start == 0 or not self._audio.isdisjoint(ids[start:]):
            raise InputError("The labels do not show where the prompt ends.", remedy=MASK_THE_PROMPT)
        return start

    @cached_property
    def _audio(self) -> set[int | None]:
        return {getattr(self.model.config, name, None) for name in ("audio_token_id", "audio_token_index")}

    @cached_property
    def _header(self) -> list[int]:
        """The ids with which the chat template opens the assistant's turn, if there is such a template."""
        from jinja2 import TemplateError

        tokenizer = self.vocabulary.tokenizer
        template = getattr(self.vocabulary.processor, "chat_template", None) or getattr(
            tokenizer, "chat_template", None
        )
        if template:
            for content in ("?", [{"type": "audio"}, {"type": "text", "text": "?"}]):
                with suppress(TypeError, TemplateError):  # a template may take only one form of content
                    closed, opened = (
                        tokenizer.apply_chat_template(
                            [{"role": "user", "content": content}],
                            chat_template=template,
                            tokenize=False,
                            add_generation_prompt=opening,
                        )
                        for opening in (False, True)
                    )
                    if opened.startswith(closed):
                        return tokenizer.encode(opened.removeprefix(closed), add_special_tokens=False)
        return []
