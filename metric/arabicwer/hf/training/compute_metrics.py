"""`compute_metrics` for the Trainer."""

import math
import warnings
from collections.abc import Mapping
from os import PathLike
from typing import Any

from arabicwer.errors import ArabicwerError, InputError, PolicyRequiredError
from arabicwer.hf.training import predictions, transcripts
from arabicwer.hf.training.language_checks import check_languages, declared_languages
from arabicwer.hf.training.own_metrics import OwnMetrics
from arabicwer.hf.training.vocabulary import Vocabulary
from arabicwer.languages import ARABIC, Policies, language_of
from arabicwer.languages.choice import choose
from arabicwer.policy import Policy, load_policy
from arabicwer.scoring import inputs
from arabicwer.scoring.score import summarize

RATES = ("wer", "cer")


def make_compute_metrics(
    processor_or_tokenizer: Any, policy: Policies | None = None, *, ctc: bool | None = None, percent: bool = False
) -> "ComputeMetrics":
    """Make a `compute_metrics` for the Trainer. `attach` does more, as it can also see the model and the arguments.

    Args:
        processor_or_tokenizer: What decodes the model's ids.
        policy: A policy, or a list of them.
        ctc: Whether the predictions are CTC frames, whose repeats collapse. By default the processor decides.
        percent: Give the rates in percent.

    Returns:
        A function that gives `wer`, `cer` and the word counts. With a list of policies those are the first one's, and
        each adds `wer_<name>` and `cer_<name>`. It raises InputError for predictions that were made from the reference.
        It cannot tell whether a run is under way, so for text that the default policy does not fit it warns and gives
        NaN.

    Raises:
        PolicyRequiredError: No policy was named, and the default does not fit the processor's language.
    """
    metrics = ComputeMetrics(Vocabulary(processor_or_tokenizer), policy, ctc=ctc, percent=percent)
    check_languages(metrics.named_policies, declared_languages(metrics.vocabulary.tokenizer))
    return metrics


def warn_of_no_rates(refusal: ArabicwerError) -> None:
    """Report a refusal without ending the run."""
    warnings.warn(f"The error rates of this evaluation are NaN. {refusal}", stacklevel=2)


class ComputeMetrics:
    """Decodes predictions and labels, and scores them.

    Attributes:
        named_policies: Those that the user named. If there are none, each evaluation checks that the default fits.
        policies: Those to score under.
        from_audio: Whether the predictions are known to be generated from the audio alone.
        own: The user's own hooks, which `attach` runs beside this one.
        survivable: The refusals that give NaN and a warning, because raising them could end a training run.
    """

    def __init__(self, vocabulary: Vocabulary, policy: Policies | None, *, ctc: bool | None, percent: bool) -> None:
        self.vocabulary, self.percent = vocabulary, percent
        self.ctc = vocabulary.is_ctc if ctc is None else ctc
        self.from_audio, self._told = False, ctc is not None
        self.own: OwnMetrics | None = None
        self.survivable: tuple[type[ArabicwerError], ...] = (PolicyRequiredError,)
        self.named_policies: tuple[Policy, ...] = () if policy is None else choose(policy, []).policies
        self.policies = self.named_policies or (load_policy(ARABIC.default),)
        self._labelled = not isinstance(policy, str | PathLike | Mapping | Policy | None)
        if len({each.name for each in self.policies}) < len(self.policies):
            raise InputError("The policies need different names, which label their metrics.")
        self.reset()

    @property
    def rate_names(self) -> list[str]:
        """The keys of the result that hold rates."""
        return [*RATES, *(f"{rate}_{policy.name}" for policy in self.policies for rate in RATES if self._labelled)]

    def reset(self) -> None:
        """Forget the batches of an evaluation that did not finish."""
        self._references: list[str] = []
        self._hypotheses: list[str] = []
        self._refused = False

    def refuse(self, refusal: ArabicwerError) -> None:
        """Have the evaluation that is under way give NaN."""
        warn_of_no_rates(refusal)
        self._refused = True

    def __call__(self, prediction: Any, compute_result: bool = True) -> dict[str, float]:
        """With `batch_eval_metrics`, texts gather until the call that asks for the result."""
        references, hypotheses, refused = self._references, self._hypotheses, self._refused
        self.reset()
        try:
            for predicted, labels in predictions.batches(prediction):
                hypotheses += self._transcribed(predicted, labels)
                references += self.references(labels)
            if compute_result and not refused:
                if references:
                    check_languages(self.named_policies, [language_of(references)])
                return self._metrics(references, hypotheses)
        except self.survivable as refusal:
            warn_of_no_rates(refusal)
            refused = True
        if compute_result:
            return dict.fromkeys(self._metrics([""], [""]), math.nan)
        self._references, self._hypotheses, self._refused = references, hypotheses, refused
        return {}

    def references(self, labels: Any) -> list[str]:
        """The text of a batch of labels."""
        rows = predictions.rows(labels)
        if self.ctc is False:
            return transcripts.written(self.vocabulary, rows, labels=True)
        return transcripts.spelled(self.vocabulary, rows)

    def _transcribed(self, predicted: Any, labels: Any) -> list[str]:
        if self.ctc is False:
            predictions.check_generated(predicted)
            rows = predictions.rows(predicted)
            predictions.check_transcribed(rows)
            if not self.from_audio:
                predictions.check_not_echoed(self.vocabulary, rows, predictions.rows(labels))
            return transcripts.written(self.vocabulary, rows, labels=False)
        if not predictions.are_logits(predicted):
            self._check_ids_suffice()
        elif self.vocabulary.has_language_model:
            return transcripts.searched(self.vocabulary, predictions.rows(predicted))
        else:
            predicted = predictions.preprocess_logits_for_metrics(predicted)
        rows = predictions.rows(predicted)
        if not self._told:
            predictions.check_not_a_decoders(self.vocabulary, rows, predictions.rows(labels))
        return transcripts.spelled(self.vocabulary, list(map(transcripts.collapsed, rows)))

    def _check_ids_suffice(self) -> None:
        if self.ctc is None:
            raise InputError(
                "CTC models and transducers share this tokenizer, and only the former collapse repeated ids.",
                remedy="Pass the processor in its place, or pass ctc=True or ctc=False.",
            )
        if self.vocabulary.has_language_model:
            raise InputError(
                "This processor's language model needs logits, but the predictions are ids.",
                remedy="Remove preprocess_logits_for_metrics, or pass processor.tokenizer to score without the "
                "language model.",
            )

    def _metrics(self, references: list[str], hypotheses: list[str]) -> dict[str, float]:
        metrics: dict[str, float] = {}
        for policy in self.policies:
            summary = summarize(inputs.batches(references, hypotheses), policy)
            numbers = {k: math.nan if v is None else v for k, v in summary.items() if not isinstance(v, str)}
            numbers |= {rate: 100 * numbers[rate] for rate in RATES if self.percent}
            metrics = metrics or dict(numbers)
            if self._labelled:
                metrics |= {f"{rate}_{policy.name}": numbers[rate] for rate in RATES}
        return metrics
