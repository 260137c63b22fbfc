"""Word counts and the character rate in one pass: what a training loop logs."""

from collections.abc import Iterable
from typing import Any

from arabicwer.corpus import Corpus
from arabicwer.policy import Policy
from arabicwer.scoring.counting import Job, count
from arabicwer.scoring.result import Score


def summarize(batches: Iterable[Corpus], policy: Policy) -> dict[str, Any]:
    """The metric's result, which metric/README.md describes."""
    counted_words, counted_characters = count(batches, [Job(policy), Job(policy, "char", split=False)])
    words = Score(policy, "word", counted_words)
    summary = {
        "wer": words.rate,
        "cer": Score(policy, "char", counted_characters).rate,
        "hits": words.hits,
        "substitutions": words.substitutions,
        "deletions": words.deletions,
        "insertions": words.insertions,
        "reference_words": words.reference_units,
        "policy": policy.id,
        "policy_sha256": policy.sha256,
    }
    return summary | {"mr_wer": words.rate, "av_wer": words.average_rate} if words.several_references else summary
