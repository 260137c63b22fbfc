"""The everyday functions: rates, scores and normalised text.

References come first. Each side is a string or any iterable of strings; references may also be a list of strings for
each utterance. `policy` is a name, an id, a path, a dict or a Policy. Left out, it is `lenient`, except that plainly
Urdu text must name one.
"""

from collections.abc import Callable, Iterable
from typing import overload

from arabicwer.align.distance import distance
from arabicwer.policy import Policy, PolicyLike, load_policy
from arabicwer.policy.policy import Side
from arabicwer.scoring import counting, few, inputs
from arabicwer.scoring.defaults import one_policy, peek
from arabicwer.scoring.engine import Unit, counted_spaces, normalized, tokens
from arabicwer.scoring.inputs import References, Texts
from arabicwer.scoring.result import Score
from arabicwer.text.alphabet import Alphabet
from arabicwer.text.table import Batch


def wer(references: References, hypotheses: Texts, policy: PolicyLike | None = None) -> float | None:
    """The word error rate, or None if the references have no words. With several references it is MR-WER."""
    return _rate(references, hypotheses, policy, "word")


def cer(references: References, hypotheses: Texts, policy: PolicyLike | None = None) -> float | None:
    """The character error rate, or None if the references have no characters."""
    return _rate(references, hypotheses, policy, "char")


def _rate(references: References, hypotheses: Texts, policy: PolicyLike | None, unit: Unit) -> float | None:
    if texts := few.only_pair(references, hypotheses):
        policy = one_policy(policy, texts[:1])
        if pair := few.sequences(policy, unit, *texts):
            return distance(*pair) / len(pair[0]) if pair[0] else None
    sample, chunks = peek(inputs.chunks(references, hypotheses))
    return counting.rates(chunks, [one_policy(policy, sample)], unit)[0]


def score(references: References, hypotheses: Texts, policy: PolicyLike | None = None, unit: Unit = "word") -> Score:
    """The rate with its substitutions, deletions and insertions, for the corpus and for each pair."""
    inputs.check_choice("unit", unit, ("word", "char"))
    if texts := few.only_pair(references, hypotheses):
        policy, shard = one_policy(policy, texts[:1]), ([texts[0]], [texts[1]])
        if (counts := few.counts(policy, unit, *shard)) is not None:
            return Score(policy, unit, counts, shards=(shard,))
    shard = inputs.rereadable(references, "references"), inputs.rereadable(hypotheses, "hypotheses")
    sample, chunks = peek(inputs.chunks(*shard))
    (counted,) = counting.count(chunks, [(one_policy(policy, sample), unit)])
    return counting.with_texts(counted, shard)


def process_words(references: References, hypotheses: Texts, policy: PolicyLike | None = None) -> Score:
    """`score`, under jiwer's name."""
    return score(references, hypotheses, policy, "word")


def process_characters(references: References, hypotheses: Texts, policy: PolicyLike | None = None) -> Score:
    """`score` with `unit="char"`, under jiwer's name."""
    return score(references, hypotheses, policy, "char")


@overload
def normalize(text: str, policy: PolicyLike | None = None, side: Side = "reference") -> str: ...  # type: ignore[overload-overlap]
@overload
def normalize(text: Iterable[str], policy: PolicyLike | None = None, side: Side = "reference") -> list[str]: ...
def normalize(text: Texts, policy: PolicyLike | None = None, side: Side = "reference") -> str | list[str]:
    """The words that get scored, joined by one space. `side` matters only to a policy with one-sided steps."""
    if not isinstance(text, str):
        return _normalize(text, policy, side, "word")
    inputs.check_choice("side", side, ("reference", "hypothesis"))
    if len(text) > few.MOST_CHARACTERS:
        return _normalize([text], policy, side, "word")[0]
    return " ".join(one_policy(policy, (text,)).normalizers[side == "hypothesis"].words(text))


def _normalize(texts: Iterable[str], policy: PolicyLike | None, side: Side, unit: Unit) -> list[str]:
    inputs.check_choice("side", side, ("reference", "hypothesis"))
    policy = policy if policy is None else load_policy(policy)
    result: list[str] = []

    def place(row: int) -> str:
        return f"text[{len(result) + row}]"

    for block in inputs.blocks(texts, "text"):
        inputs.check_strings(block, "text", len(result))
        policy = one_policy(policy, block)
        result += normalized_block(block, policy, side, place, unit)
    return result


def normalized_block(
    texts: list[str], policy: Policy, side: Side, place: Callable[[int], str], unit: Unit = "word"
) -> list[str]:
    words = normalized(policy.normalizers[side == "hypothesis"], Batch(texts), Alphabet(), place)
    return words.texts(counted_spaces(words, policy) if unit == "char" else None)


def jiwer_transform(
    policy: PolicyLike | None = None, unit: Unit = "word", side: Side = "reference"
) -> Callable[[Texts], list[list[str]]]:
    """A `reference_transform` or `hypothesis_transform` for jiwer. jiwer then aligns by its own rules."""
    inputs.check_choice("unit", unit, ("word", "char"))
    policy = policy if policy is None else load_policy(policy)

    def transform(texts: Texts) -> list[list[str]]:
        return [
            tokens(text, unit) for text in _normalize([texts] if isinstance(texts, str) else texts, policy, side, unit)
        ]

    return transform
