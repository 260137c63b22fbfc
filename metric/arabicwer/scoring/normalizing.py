"""Normalise the texts of a batch within the limits, and name the place of any that cannot be."""

import numpy as np

from arabicwer import limits
from arabicwer.align.path import Unit
from arabicwer.errors import InputError, LimitError, Place
from arabicwer.messages import Message
from arabicwer.policy import Policy
from arabicwer.sequences import Indices
from arabicwer.text.alphabet import Alphabet
from arabicwer.text.engine.normalizer import Normalizer
from arabicwer.text.engine.table import Batch
from arabicwer.text.words import Words


def normalized(normalizer: Normalizer, batch: Batch, alphabet: Alphabet, place: Place, limit: int = 0) -> Words:
    """Normalise a batch within the limits. `place` names a row, for messages, and `limit` replaces the usual one."""
    limit = limit or limits.MAX_TRANSCRIPT_CHARACTERS
    check_sizes(batch.ends[1:] - batch.ends[:-1] - 1, place, limit)
    try:
        words = normalizer.encode(batch, alphabet)
    except InputError:
        for row, text in enumerate(batch.texts):
            try:
                normalizer.words(text)
            except InputError as error:
                raise error.at(place(row)) from None
        raise
    if len(words.symbols) > max(limit, 2 * len(batch.points)):
        check_sizes(words.characters().lengths, place, limit, normalised=True)
    return words


def check_sizes(sizes: Indices, place: Place, limit: int, *, normalised: bool = False) -> None:
    """Refuse a text that has too many characters."""
    if sizes.max(initial=0) > limit:
        cause = Message(
            "It has {size:,} characters; the limit for one transcript is {limit:,}.", size=int(sizes.max()), limit=limit
        )
        if normalised:
            cause = Message(
                "It has {size:,} characters once normalised; the limit for one transcript is {limit:,}.",
                size=int(sizes.max()),
                limit=limit,
            )
        raise LimitError(cause, place(int(sizes.argmax())), Message("Split it into parts."))


def normalized_sides(policy: Policy, batch: Batch, references: int, alphabet: Alphabet, place: Place) -> Words:
    """Normalise a batch that holds some references and then hypotheses."""
    for_references, for_hypotheses = policy.normalizers
    if for_references is for_hypotheses:
        return normalized(for_references, batch, alphabet, place)
    first = normalized(for_references, Batch(batch.texts[:references]), alphabet, place)
    return first + normalized(
        for_hypotheses, Batch(batch.texts[references:]), alphabet, lambda row: place(row + references)
    )


def counted_spaces(words: Words, policy: Policy) -> np.ndarray | None:
    """Where spacing is no error, a space counts as a character only where it keeps two numbers apart."""
    if not policy.settings["count_spaces"]:
        return np.zeros(len(words.starts), bool)
    return None if policy.alignment.spacing == "strict" else words.between_digits()


def tokens(text: str, unit: Unit = "word") -> list[str]:
    """The units of a normalised text."""
    return text.split(" ") if text and unit == "word" else list(text)
