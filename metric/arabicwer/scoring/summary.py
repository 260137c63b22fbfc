"""Word counts and the character rate in one pass: what a training loop logs."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from arabicwer.policy import Policy
from arabicwer.scoring import counting
from arabicwer.scoring.engine import pairings
from arabicwer.scoring.inputs import Chunk
from arabicwer.scoring.result import Score, ratio, terms, total
from arabicwer.scoring.threads import ordered_map


class _Part(NamedTuple):
    words: Score
    character_errors: float
    characters: float


def summarize(chunks: Iterable[Chunk], policy: Policy) -> dict[str, Any]:
    """Characters need only their distances here, which are much cheaper than their alignments."""

    def part(chunk: Chunk) -> _Part:
        if chunk.several:
            words, characters = counting.count_chunk(chunk, [(policy, "word"), (policy, "char")])
            above, below = characters.terms
        else:
            (pairing,) = pairings(chunk)
            words = Score(policy, "word", counting.pair_counts(pairing, policy, "word"))
            above, below = terms(policy, *counting.pair_errors(pairing, policy, "char"))
        return _Part(words, above.sum().item(), below.sum().item())

    parts = list(ordered_map(part, chunks))
    words = total([each.words for each in parts] or counting.count([], [(policy, "word")]))
    summary = {
        "wer": words.rate,
        "cer": ratio(sum(each.character_errors for each in parts), sum(each.characters for each in parts)),
        "hits": words.hits,
        "substitutions": words.substitutions,
        "deletions": words.deletions,
        "insertions": words.insertions,
        "reference_words": words.reference_units,
        "policy": policy.id,
        "policy_sha256": policy.sha256,
    }
    return summary | {"mr_wer": words.rate, "av_wer": words.average_rate} if words.several_references else summary
