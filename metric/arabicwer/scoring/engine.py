"""One chunk of pairs, from texts to counts."""

from collections.abc import Callable
from typing import Literal

import numpy as np

from arabicwer import limits
from arabicwer.align.batch import Aligner, Recounter, tally
from arabicwer.align.path import Rules
from arabicwer.align.references import merge
from arabicwer.align.spacing import find_joins
from arabicwer.errors import InputError, LimitError
from arabicwer.policy import Policy
from arabicwer.scoring.inputs import Chunk
from arabicwer.sequences import Indices, Sequences
from arabicwer.text.alphabet import Alphabet
from arabicwer.text.normalizer import Normalizer
from arabicwer.text.table import Batch
from arabicwer.text.words import Words

Unit = Literal["word", "char"]


def normalized(normalizer: Normalizer, batch: Batch, alphabet: Alphabet, place: Callable[[int], str]) -> Words:
    """Normalise a batch within the limits. `place` names a row, for messages."""
    _check_sizes(batch.ends[1:] - batch.ends[:-1] - 1, place, "")
    try:
        words = normalizer.encode(batch, alphabet)
    except InputError:
        for row, text in enumerate(batch.texts):
            try:
                normalizer.words(text)
            except InputError as error:
                raise InputError(f"{place(row)}: {error}") from None
        raise
    if len(words.symbols) > max(limits.TEXT_CHARACTERS, 2 * len(batch.points)):
        _check_sizes(words.characters().lengths, place, " once normalised")
    return words


def _check_sizes(sizes: Indices, place: Callable[[int], str], when: str) -> None:
    if sizes.max(initial=0) > limits.TEXT_CHARACTERS:
        raise LimitError(
            f"{place(int(sizes.argmax()))} has {sizes.max():,} characters{when}; the limit for one transcript is "
            f"{limits.TEXT_CHARACTERS:,}, so split it into parts"
        )


class Pairing:
    """A chunk's hypotheses with one column of its references. Policies share the joined texts and the alphabet."""

    def __init__(self, references: list[str], hypotheses: list[str], offset: int = 0) -> None:
        self.references, self.hypotheses, self.offset = references, hypotheses, offset
        self.alphabet = Alphabet()
        self._last: tuple[Policy, Words] | None = None
        self._batch: Batch | None = None
        self._recounters: dict[Rules, Recounter] = {}

    def _place(self, row: int) -> str:
        side, index = divmod(row, len(self.references))
        return f"{('references', 'hypotheses')[side]}[{self.offset + index}]"

    def words(self, policy: Policy) -> Words:
        """The references, then the hypotheses."""
        if not self._last or self._last[0] is not policy:
            ours, theirs = policy.normalizers
            if ours is theirs:
                self._batch = self._batch or Batch(self.references + self.hypotheses)
                words = normalized(ours, self._batch, self.alphabet, self._place)
            else:
                words = normalized(ours, Batch(self.references), self.alphabet, self._place) + normalized(
                    theirs, Batch(self.hypotheses), self.alphabet, lambda row: self._place(row + len(self.references))
                )
            self._last = policy, words
        return self._last[1]

    def aligner(self, policy: Policy, unit: Unit) -> Aligner:
        if unit == "char":
            return Aligner(*self._characters(policy))
        words, rules = self.words(policy), policy.alignment
        joins = None if rules.spacing == "strict" else find_joins(words, one_to_many=rules.spacing == "compounds")
        return Aligner(words.identities(), rules, joins)

    def counts(self, policy: Policy, unit: Unit) -> Indices:
        """N, S, D and I. Characters are dear to align, so pairs that an earlier policy left the same are not redone."""
        if unit == "word":
            return self.aligner(policy, unit).counts()
        characters, rules = self._characters(policy)
        return self._recounters.setdefault(rules, Recounter(rules)).counts(characters)

    def _characters(self, policy: Policy) -> tuple[Sequences, Rules]:
        """Costs and spacing are for words; characters take only the tie-break."""
        words = self.words(policy)
        return words.characters(counted_spaces(words, policy)), Rules(policy.alignment.tie_break)

    def texts(self, policy: Policy, unit: Unit = "word") -> tuple[list[str], list[str]]:
        """The normalised references and hypotheses; for characters, with only the spaces that count."""
        words = self.words(policy)
        texts = words.texts(spaces=counted_spaces(words, policy) if unit == "char" else None)
        return texts[: len(self.references)], texts[len(self.references) :]


def counted_spaces(words: Words, policy: Policy) -> np.ndarray | None:
    """Where spacing is no error, a space counts as a character only where it keeps two numbers apart."""
    if not policy.settings["count_spaces"]:
        return np.zeros(len(words.starts), bool)
    return None if policy.alignment.spacing == "strict" else words.between_digits()


def tokens(text: str, unit: Unit = "word") -> list[str]:
    """The units of a normalised text."""
    return text.split(" ") if text and unit == "word" else list(text)


def pairings(chunk: Chunk) -> list[Pairing]:
    return [Pairing(column, chunk.hypotheses, chunk.offset) for column in chunk.references]


def counts_by_reference(columns: list[Pairing], policy: Policy, unit: Unit) -> list[Indices]:
    """N, S, D and I against all the references together, and then against each."""
    aligners = [pairing.aligner(policy, unit) for pairing in columns]
    paths = [aligner.paths() for aligner in aligners]
    each = [np.vstack((a.references.lengths, tally(p))) for a, p in zip(aligners, paths, strict=True)]
    return [merge(paths), *each]
