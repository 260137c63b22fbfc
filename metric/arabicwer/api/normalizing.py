"""Text as a policy scores it."""

from collections.abc import Callable, Iterable
from typing import overload

from arabicwer import limits
from arabicwer.align.path import Unit
from arabicwer.languages import assumed_policy
from arabicwer.messages import Text
from arabicwer.policy import Policy, PolicyLike, load_policy
from arabicwer.policy.policy import Side
from arabicwer.scoring import inputs, single_pair
from arabicwer.scoring.inputs import Texts
from arabicwer.scoring.normalizing import counted_spaces, normalized, tokens
from arabicwer.text.alphabet import Alphabet
from arabicwer.text.engine.table import Batch


@overload
def normalize(text: str, policy: PolicyLike | None = None, side: Side = "reference") -> str: ...  # type: ignore[overload-overlap]
@overload
def normalize(text: Iterable[str], policy: PolicyLike | None = None, side: Side = "reference") -> list[str]: ...
def normalize(text: Texts, policy: PolicyLike | None = None, side: Side = "reference") -> str | list[str]:
    """The words that get scored, joined by one space.

    Args:
        text: A string, or any iterable of strings.
        policy: As for `wer`.
        side: "reference" or "hypothesis". It matters only to a policy with one-sided steps.

    Returns:
        A string for a string, and a list for many.

    >>> normalize("أهلًا، بالمدرسة")
    'اهلا بالمدرسه'
    """
    if not isinstance(text, str):
        return _normalize(text, policy, side, "word")
    inputs.check_choice("side", side, ("reference", "hypothesis"))
    if len(text) > single_pair.MAX_CHARACTERS:
        return _normalize([text], policy, side, "word")[0]
    return " ".join(assumed_policy(policy, [text]).normalizers[side == "hypothesis"].words(text))


def jiwer_transform(
    policy: PolicyLike | None = None, unit: Unit = "word", side: Side = "reference"
) -> Callable[[Texts], list[list[str]]]:
    """A `reference_transform` or `hypothesis_transform` for jiwer.

    jiwer then aligns by its own rules, so what a policy forgives in aligning, such as spacing, is an error there.

    Args:
        policy: As for `wer`.
        unit: "word" for jiwer's word measures, or "char" for its CER.
        side: As for `normalize`.
    """
    inputs.check_choice("unit", unit, ("word", "char"))
    loaded = None if policy is None else load_policy(policy)
    return lambda texts: [tokens(text, unit) for text in _normalize(texts, loaded, side, unit)]


def normalized_block(
    texts: list[str], policy: Policy, side: Side, place: Callable[[int], Text], unit: Unit = "word"
) -> list[str]:
    """Normalise one batch. `place` names a row of it, for errors."""
    words = normalized(
        policy.normalizers[side == "hypothesis"], Batch(texts), Alphabet(), place, 10 * limits.MAX_TRANSCRIPT_CHARACTERS
    )
    return words.texts(counted_spaces(words, policy) if unit == "char" else None)


def _normalize(texts: Texts, policy: PolicyLike | None, side: Side, unit: Unit) -> list[str]:
    inputs.check_choice("side", side, ("reference", "hypothesis"))
    texts = inputs.listed(texts, "text")
    inputs.check_strings(texts, "text")
    chosen = assumed_policy(policy, texts)
    result: list[str] = []
    for block in inputs.blocks(texts, "text"):
        result.extend(normalized_block(block, chosen, side, lambda row: f"text[{len(result) + row}]", unit))
    return result


normalise = normalize
