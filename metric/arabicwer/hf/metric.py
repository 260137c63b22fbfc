"""The `evaluate` metric. Its config name is the policy."""

import inspect
import json
import os
import threading
from collections import deque
from pathlib import Path
from typing import Any

import datasets
import evaluate

from arabicwer.errors import InputError, InputTypeError, PolicyError
from arabicwer.languages import vetted
from arabicwer.policy import PolicyLike, load_policy
from arabicwer.scoring import inputs
from arabicwer.scoring.score import summarize

_DESCRIPTION = "Word and character error rates for Arabic and Urdu, under named, versioned, hash-identified policies."
_INPUTS = """
Args:
    predictions: a string, or a string for each utterance.
    references: likewise; or a list of strings for each utterance, which gives MR-WER.
    policy: a name, an id, a path, a dict or a Policy, in place of the config name's.
    alternatives: whether the references are in sclite's syntax.
Returns:
    wer, cer (None if the references are empty), hits, substitutions, deletions, insertions, reference_words,
    policy, policy_sha256; with several references, also mr_wer and av_wer.
"""
_BASE_OPTIONS = inspect.signature(evaluate.EvaluationModule).parameters.keys() - {"kwargs"}
"""The keywords that the base class knows. It discards any other in silence."""


class Arabicwer(evaluate.Metric):  # type: ignore[misc]
    """Added texts wait in memory. Only with `num_process` above 1 do they go through evaluate's Arrow files."""

    def __init__(
        self,
        config_name: PolicyLike | None = None,
        *,
        policy: PolicyLike | None = None,
        alternatives: bool = False,
        **options: Any,
    ) -> None:
        unknown = sorted(options.keys() - _BASE_OPTIONS)
        if unknown:
            raise InputTypeError(
                f"The metric has no keyword {unknown[0]!r}.", remedy="Its own are `policy` and `alternatives`."
            )
        named = [each for each in (None if config_name == "default" else config_name, policy) if each is not None]
        if len(set(map(load_policy, named))) > 1:
            raise PolicyError("The config name and `policy` name different policies.", remedy="Give only one.")
        config_name = named[0] if named else None
        self.policy = None if config_name is None else load_policy(config_name)
        self.alternatives = alternatives
        self._lock = threading.RLock()
        self._references: list[Any] = []
        self._predictions: list[str] = []
        super().__init__(config_name=os.fspath(config_name) if isinstance(config_name, str | Path) else None, **options)

    def _info(self) -> Any:
        features = datasets.Features({"predictions": datasets.Value("string"), "references": datasets.Value("string")})
        return evaluate.MetricInfo(
            description=_DESCRIPTION, citation="", inputs_description=_INPUTS, features=features, license="Apache-2.0"
        )

    def _build_data_dir(self) -> str:
        """The base class would name the folder after the config, which may be a path."""
        folder = Path(self._data_dir_root, self.name, self.policy.sha256[:16] if self.policy else "default")
        if self.num_process > 1:
            folder.mkdir(parents=True, exist_ok=True)
        return str(folder)

    def __len__(self) -> int:
        return len(self._predictions) + int(super().__len__())

    def __getstate__(self) -> dict[str, Any]:
        """Neither a lock nor the base class's per-instance copies of methods can be pickled."""
        return {
            name: value for name, value in vars(self).items() if name not in ("_lock", "add", "add_batch", "compute")
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__ = state | {"_lock": threading.RLock()}

    def add(
        self, *, prediction: Any = None, reference: Any = None, predictions: Any = None, references: Any = None
    ) -> None:
        """Add one utterance. `evaluate.combine` uses the plural keywords."""
        self.add_batch(
            predictions=[predictions if prediction is None else prediction],
            references=[references if reference is None else reference],
        )

    def add_batch(self, *, predictions: Any = None, references: Any = None) -> None:
        """Add utterances. A batch with a fault is refused whole, and what was added before it is kept."""
        references, predictions = inputs.listed(references, "references"), inputs.listed(predictions, "predictions")
        deque(inputs.batches(references, predictions, "predictions"), maxlen=0)  # reading them checks them
        several = bool(references) and not isinstance(references[0], str)
        references = list(map(list, references)) if several else references
        with self._lock:
            if self._references and references and several != isinstance(self._references[0], list):
                raise InputError("references must be strings in every batch, or lists of strings in every batch.")
            if self.num_process == 1:
                self._references += references
                self._predictions += predictions
            else:  # As JSON, lists and lone surrogates fit a column of strings.
                packed = [list(map(json.dumps, column)) for column in (predictions, references)]
                super().add_batch(predictions=packed[0], references=packed[1])

    def compute(
        self,
        *,
        predictions: Any = None,
        references: Any = None,
        policy: PolicyLike | None = None,
        alternatives: bool | None = None,
        concatenate_texts: bool = False,
    ) -> dict[str, Any] | None:
        """Score what is given, after anything added before."""
        if concatenate_texts:
            raise InputError(
                "concatenate_texts=True is not supported: the rates are already pooled over all utterances.",
                remedy='Leave it out. To align across utterances, pass " ".join(texts) for each side.',
            )
        how: dict[str, Any] = {
            "policy": self.policy if policy is None else policy,
            "alternatives": self.alternatives if alternatives is None else alternatives,
        }
        given = predictions is not None or references is not None
        with self._lock:
            if self.num_process > 1:
                self.add_batch(predictions=predictions if given else [], references=references if given else [])
                result: dict[str, Any] | None = super().compute(**how)
                return result
            if self._predictions or not given:
                return self._compute_pending(predictions if given else [], references if given else [], **how)
        return _score(references, predictions, **how)

    def _compute_pending(self, predictions: Any, references: Any, **how: Any) -> dict[str, Any]:
        """Score the added texts with the given ones. If that fails, the added ones are kept."""
        kept = len(self._predictions)
        if not kept:
            raise InputError("There is nothing to score: give predictions and references, or add some first.")
        try:
            self.add_batch(predictions=predictions, references=references)
            result = _score(self._references, self._predictions, **how)
            kept = 0
        finally:
            del self._references[kept:], self._predictions[kept:]
        return result

    def _compute(self, *, predictions: list[str], references: list[str], **how: Any) -> dict[str, Any]:
        return _score(list(map(json.loads, references)), list(map(json.loads, predictions)), **how)


def _score(references: Any, predictions: Any, policy: PolicyLike | None, alternatives: bool) -> dict[str, Any]:
    chosen, batches = vetted(policy, inputs.batches(references, predictions, "predictions", alternatives))
    return summarize(batches, chosen)
