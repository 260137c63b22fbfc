"""`compute_metrics` for the Trainer. NumPy arrays and torch tensors are handled alike, so torch is never imported."""

import inspect
import math
import re
from typing import Any

import numpy as np

from arabicwer.errors import InputError
from arabicwer.languages import Policies, assumed_policy, choose
from arabicwer.scoring import inputs
from arabicwer.scoring.summary import summarize

_IGNORED = -100


def preprocess_logits_for_metrics(logits: Any, labels: Any = None) -> Any:
    """Keep only each frame's best id, so that a CTC model's logits do not fill memory."""
    logits = logits[0] if isinstance(logits, tuple | list) else logits
    ids = logits.argmax(-1)
    ids[(logits[..., 0] == _IGNORED) & (logits[..., -1] == _IGNORED)] = _IGNORED
    return ids


def make_compute_metrics(
    processor_or_tokenizer: Any, policy: Policies | None = None, *, ctc: bool | None = None
) -> "ComputeMetrics":
    """Return `wer`, `cer` and the word counts. With a list of policies, those are the first one's, and each adds
    `wer_<name>` and `cer_<name>`. Whether the model is CTC is told from the tokenizer, unless `ctc` says.
    """
    return ComputeMetrics(getattr(processor_or_tokenizer, "tokenizer", processor_or_tokenizer), policy, ctc)


def _groups_tokens(method: Any) -> bool:
    """CTC tokenizers are known by their option to collapse repeats."""
    return "group_tokens" in inspect.signature(method).parameters


class ComputeMetrics:
    def __init__(self, tokenizer: Any, policy: Policies | None, ctc: bool | None) -> None:
        if not hasattr(tokenizer, "batch_decode"):
            raise InputError(f"a processor or a tokenizer is needed, not {type(tokenizer).__name__}")
        self.tokenizer = tokenizer
        self.groups_tokens = _groups_tokens(getattr(tokenizer, "_decode", tokenizer.batch_decode))
        self.ctc = self.groups_tokens if ctc is None else ctc
        self.policies = None if policy is None else choose(policy, []).policies
        self.labelled = isinstance(policy, list | tuple)
        if len({each.name for each in self.policies or ()}) < len(self.policies or ()):
            raise InputError("the policies need different names, which label their metrics")
        self._references: list[str] = []
        self._hypotheses: list[str] = []

    def __call__(self, prediction: Any, compute_result: bool = True) -> dict[str, float]:
        """With `batch_eval_metrics`, texts gather until the call that asks for the result."""
        references, hypotheses = self._references, self._hypotheses
        self._references, self._hypotheses = [], []
        predicted, labels = (
            (prediction.predictions, prediction.label_ids) if hasattr(prediction, "label_ids") else prediction[:2]
        )
        hypotheses += self._decode(self._predicted_ids(predicted), collapse=self.ctc)
        references += self._decode(labels[0] if isinstance(labels, tuple) else labels, collapse=False)
        if compute_result:
            return self._metrics(references, hypotheses)
        self._references, self._hypotheses = references, hypotheses
        return {}

    def _predicted_ids(self, predicted: Any) -> Any:
        predicted = predicted[0] if isinstance(predicted, tuple) else predicted
        if getattr(predicted, "ndim", 2) < 3:
            return predicted
        if not self.ctc:
            raise InputError(
                "the predictions are logits of a decoder that was shown the reference, so their error rate would be "
                "far too low: use Seq2SeqTrainer with predict_with_generate=True, or pass ctc=True for a CTC model"
            )
        return preprocess_logits_for_metrics(predicted)

    def _decode(self, batch: Any, *, collapse: bool) -> list[str]:
        """Repeats collapse before blanks go, and never in labels: either mistake turns الله into اله."""
        rows = list(map(np.asarray, batch.cpu() if hasattr(batch, "cpu") else batch))
        if collapse:
            rows = [np.append(row[:1], row[1:][row[1:] != row[:-1]]) for row in rows]
        rows = [row[row != _IGNORED].astype(np.intp) for row in rows]
        return self._spell_out(rows) if self.ctc else self._batch_decode(rows, skip_special_tokens=True)

    def _batch_decode(self, rows: list[Any], **options: bool) -> list[str]:
        ids = [row.tolist() for row in rows]
        return self.tokenizer.batch_decode(ids, clean_up_tokenization_spaces=False, **options) if ids else []

    def _spell_out(self, rows: list[Any]) -> list[str]:
        """CTC text. An unknown token is one wrong character, not a word in brackets."""
        tokenizer = self.tokenizer
        ids = list(range(1 + max((row.max(initial=0) for row in rows), default=0)))
        kept = {tokenizer.unk_token_id, getattr(tokenizer, "word_delimiter_token_id", None)} - {tokenizer.pad_token_id}
        spoken = np.isin(ids, list(set(tokenizer.all_special_ids) - kept), invert=True)
        rows = [row[spoken[row]] for row in rows]
        if _groups_tokens(join := tokenizer.convert_tokens_to_string):
            # A letter-level tokenizer is slow for each token, so it is asked once how each id is spelled inside a text.
            tokens = tokenizer.convert_ids_to_tokens(ids)
            pieces = np.array([join(["_", token, "_"], group_tokens=False)["text"][1:-1] for token in tokens], object)
            texts = ["".join(pieces[row].tolist()) for row in rows]
        else:
            texts = self._batch_decode(rows, **({"group_tokens": False} if self.groups_tokens else {}))
        unknown = re.compile(re.escape(str(tokenizer.unk_token or "\N{REPLACEMENT CHARACTER}")), re.IGNORECASE)
        return [unknown.sub("\N{REPLACEMENT CHARACTER}", text) for text in texts]

    def _metrics(self, references: list[str], hypotheses: list[str]) -> dict[str, float]:
        metrics: dict[str, float] = {}
        for policy in self.policies or [assumed_policy(None, references)]:
            summary = summarize(inputs.batches(references, hypotheses), policy)
            numbers = {k: math.nan if v is None else v for k, v in summary.items() if not isinstance(v, str)}
            metrics = metrics or dict(numbers)
            if self.labelled:
                metrics |= {f"{rate}_{policy.name}": numbers[rate] for rate in ("wer", "cer")}
        return metrics
