"""Per-utterance rates for `datasets.map`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from arabicwer.align.path import Unit
from arabicwer.api.scores import score
from arabicwer.errors import InputError
from arabicwer.languages import assumed_policy
from arabicwer.policy import Policy, PolicyLike, load_policy
from arabicwer.scoring import inputs, single_pair
from arabicwer.scoring.counting import Job
from arabicwer.scoring.score import scores, sortable_rates

_RATE_NAMES = {"word": "wer", "char": "cer"}


def make_map_function(
    reference_column: str,
    hypothesis_column: str,
    policy: PolicyLike | None = None,
    unit: Unit = "word",
    *,
    alternatives: bool = False,
    column: str | None = None,
) -> "PairRates":
    """A function for `dataset.map(..., batched=True)` that adds each row's rate.

    So that every row can be filtered, an empty reference gets 0.0 if the hypothesis is empty too, and else infinity.
    None, which datasets makes of an empty cell, is an empty transcript.

    Args:
        reference_column: The column of references.
        hypothesis_column: The column of hypotheses.
        policy: As for `wer`. Left out, the language is judged batch by batch, which is all that the function sees.
        unit: "word" adds the column `wer`, and "char" the column `cer`.
        alternatives: Whether the references are in sclite's syntax.
        column: Another name for the new column. Only a column that is named here is ever overwritten.
    """
    inputs.check_choice("unit", unit, ("word", "char"))
    loaded = None if policy is None else load_policy(policy)
    return PairRates(reference_column, hypothesis_column, loaded, unit, alternatives, column)


@dataclass(frozen=True)
class PairRates:
    """It pickles as its policy's content, so datasets' cache is reused exactly when the scores would be the same."""

    reference_column: str
    hypothesis_column: str
    policy: Policy | None
    unit: Unit
    alternatives: bool
    column: str | None

    def __call__(self, batch: Mapping[str, Any]) -> dict[str, Any]:
        try:
            references, hypotheses = batch[self.reference_column], batch[self.hypothesis_column]
        except KeyError as error:
            raise InputError(f"The dataset has no column {error}.") from None
        column = self.column or _RATE_NAMES[self.unit]
        if not self.column and column in batch:
            raise InputError(
                f"The dataset already has a column {column!r}.",
                remedy=f'Name another, as in column="{column}_2", or pass column="{column}" to overwrite it.',
            )
        one_row = isinstance(hypotheses, str | None)
        if one_row:
            references, hypotheses = [references], [hypotheses]
        references, hypotheses = _transcripts(references, "references"), _transcripts(hypotheses, "hypotheses")
        if len(hypotheses) <= single_pair.MAX_PAIRS:
            scored = score(references, hypotheses, self.policy, self.unit, alternatives=self.alternatives)
        else:
            corpus = inputs.corpus(references, hypotheses, alternatives=self.alternatives)
            (scored,) = scores(corpus, [Job(assumed_policy(self.policy, corpus), self.unit, split=False)])
        rates = sortable_rates(scored.pair_errors, scored.pair_units).tolist()
        return {column: rates[0] if one_row else rates}


def _transcripts(cells: Any, side: str) -> list[Any]:
    return ["" if cell is None else cell for cell in inputs.listed(cells, side)]
