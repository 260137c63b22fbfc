"""Per-utterance rates for `datasets.map`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from arabicwer.errors import InputError
from arabicwer.policy import Policy, PolicyLike, load_policy
from arabicwer.scoring import counting, inputs
from arabicwer.scoring.defaults import one_policy, peek
from arabicwer.scoring.engine import Unit


def make_map_function(
    reference_column: str, hypothesis_column: str, policy: PolicyLike | None = None, unit: Unit = "word"
) -> "PairRates":
    """A function for `dataset.map(..., batched=True)` that adds the column `wer`, or `cer` with `unit="char"`.

    So that every row can be filtered, an empty reference gets 0.0 if the hypothesis is empty too, and else infinity.
    """
    inputs.check_choice("unit", unit, ("word", "char"))
    return PairRates(reference_column, hypothesis_column, None if policy is None else load_policy(policy), unit)


@dataclass(frozen=True)
class PairRates:
    """It pickles as its policy's content, so datasets' cache is reused exactly when the scores would be the same."""

    reference_column: str
    hypothesis_column: str
    policy: Policy | None
    unit: Unit

    def __call__(self, batch: Mapping[str, Any]) -> dict[str, Any]:
        try:
            references, hypotheses = batch[self.reference_column], batch[self.hypothesis_column]
        except KeyError as error:
            raise InputError(f"the dataset has no column {error}") from None
        if one_row := isinstance(hypotheses, str):
            references, hypotheses = [references], [hypotheses]
        sample, chunks = peek(inputs.chunks(references, hypotheses))
        policy = one_policy(self.policy, sample)
        rates: list[float] = []
        for chunk in chunks:
            ((units, errors),) = counting.chunk_errors(chunk, [policy], self.unit)
            rates += np.divide(errors, units, out=np.where(errors, np.inf, 0.0), where=units > 0).tolist()
        return {"wer" if self.unit == "word" else "cer": rates[0] if one_row else rates}
