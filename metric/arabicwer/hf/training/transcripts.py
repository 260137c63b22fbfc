"""Turn rows of token ids into the text that is scored, as each family of models does."""

import re
from itertools import dropwhile
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arabicwer.hf.training.vocabulary import Vocabulary, takes

Row = NDArray[Any]
"""One utterance: its ids, or the logits of its frames. Negative ids are padding."""

_UNKNOWN = "\N{REPLACEMENT CHARACTER}"
_ANSWER_OPENING = "The "
"""How the sentences start in which some audio language models quote a transcript."""


def collapsed(row: Row) -> Row:
    """CTC's first step. It comes before blanks go, and never touches labels: either mistake turns الله into اله.

    >>> collapsed(np.array([5, 5, 0, 5, 7, 7])).tolist()
    [5, 0, 5, 7]
    """
    return np.append(row[:1], row[1:][row[1:] != row[:-1]])


def spelled(vocabulary: Vocabulary, rows: list[Row]) -> list[str]:
    """The text of CTC labels, or of collapsed frames. An unknown token is one wrong character, not a bracketed word."""
    tokenizer = vocabulary.tokenizer
    rows = [row[row >= 0].astype(np.intp) for row in rows]
    ids = list(range(1 + max((row.max(initial=0) for row in rows), default=0)))
    kept = {tokenizer.unk_token_id, getattr(tokenizer, "word_delimiter_token_id", None)}
    control = {token for token, added in tokenizer.added_tokens_decoder.items() if added.special}
    silent = (control | set(tokenizer.all_special_ids)) - kept | {tokenizer.pad_token_id}
    spoken = np.isin(ids, list(silent - {None}), invert=True)
    rows = [row[spoken[row]] for row in rows]
    if vocabulary.spells_letters:
        # Such a tokenizer is slow for each token, so it is asked once how each id is spelled after a letter.
        join, tokens = tokenizer.convert_tokens_to_string, tokenizer.convert_ids_to_tokens(ids)
        pieces = np.array([join(["_", token, "_"], group_tokens=False)["text"][1:-1] for token in tokens], object)
        texts = ["".join(pieces[row].tolist()) for row in rows]
    else:
        texts = [_decoded(vocabulary, row.tolist(), skip_special_tokens=False) for row in rows]
    unknown = re.compile(re.escape(str(tokenizer.unk_token or _UNKNOWN)), re.IGNORECASE)
    return [unknown.sub(_UNKNOWN, text) for text in texts]


def searched(vocabulary: Vocabulary, rows: list[Row]) -> list[str]:
    """The text that a processor's language model finds in CTC logits, from which the padded frames have gone."""
    return [vocabulary.processor.decode(row).text for row in rows]


def written(vocabulary: Vocabulary, rows: list[Row], *, labels: bool) -> list[str]:
    """The text of a decoder's or a transducer's ids, without prompts, blanks, timestamps and speaker tags."""
    blank = getattr(vocabulary.processor, "blank_token_id", None)
    blank = None if blank == vocabulary.tokenizer.unk_token_id else blank
    sequences = ([token for token in row.astype(np.intp).tolist() if token >= 0 and token != blank] for row in rows)
    return [_transcript(vocabulary, _without_prompt(vocabulary, ids, labels=labels)).strip() for ids in sequences]


def _without_prompt(vocabulary: Vocabulary, ids: list[int], *, labels: bool) -> list[int]:
    """Drop a Whisper prompt. In labels its opening token is often gone, as the collator shifts or masks it."""
    if vocabulary.whisper_start is None:
        return ids
    ids = list(dropwhile(vocabulary.padding.__contains__, ids))
    if labels and vocabulary.whisper_start in ids:
        return ids[ids.index(vocabulary.whisper_start) :]
    return ids  # the tokenizer's `decode` drops a prompt that has its opening token, though `batch_decode` may not


def _transcript(vocabulary: Vocabulary, ids: list[int]) -> str:
    """Audio language models wrap the transcript in a form of their own, which their processors can take off."""
    processor, text = vocabulary.processor, _decoded(vocabulary, ids, skip_special_tokens=True)
    if hasattr(processor, "extract_transcription"):
        return processor.extract_transcription(text)
    if hasattr(processor, "extract_speaker_dict"):
        return " ".join(turn["Content"] for turn in processor.extract_speaker_dict(text))
    if text.lstrip().startswith(_ANSWER_OPENING) and takes(processor.decode, "strip_prefix"):
        return processor.decode([ids], skip_special_tokens=True, strip_prefix=True)[0]
    return text


def _decoded(vocabulary: Vocabulary, ids: list[int], *, skip_special_tokens: bool) -> str:
    repeats = {"group_tokens": False} if vocabulary.can_collapse else {}
    return vocabulary.tokenizer.decode(
        ids, skip_special_tokens=skip_special_tokens, clean_up_tokenization_spaces=False, **repeats
    )
