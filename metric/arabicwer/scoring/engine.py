"""One batch of pairs, from texts to counts and alignments."""

import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from arabicwer import limits
from arabicwer.align.batch import Aligner
from arabicwer.align.path import EDGE, Rules, path_counts
from arabicwer.align.path import Unit as Unit
from arabicwer.align.references import merge
from arabicwer.align.spacing import find_joins
from arabicwer.errors import InputError, LimitError
from arabicwer.policy import Policy
from arabicwer.scoring import few
from arabicwer.sequences import Indices, Sequences
from arabicwer.text.alphabet import Alphabet
from arabicwer.text.normalizer import Normalizer
from arabicwer.text.table import Batch
from arabicwer.text.words import Words
from arabicwer.wording import Message, Text

Place = Callable[[int], Text]
"""Names a row, for errors."""


def normalized(normalizer: Normalizer, batch: Batch, alphabet: Alphabet, place: Place) -> Words:
    """Normalise a batch within the limits. `place` names a row, for messages."""
    _check_sizes(batch.ends[1:] - batch.ends[:-1] - 1, place)
    try:
        words = normalizer.encode(batch, alphabet)
    except InputError:
        for row, text in enumerate(batch.texts):
            try:
                normalizer.words(text)
            except InputError as error:
                raise InputError(error.cause, place(row), error.remedy) from None
        raise
    if len(words.symbols) > max(limits.TEXT_CHARACTERS, 2 * len(batch.points)):
        _check_sizes(words.characters().lengths, place, normalised=True)
    return words


def _check_sizes(sizes: Indices, place: Place, *, normalised: bool = False) -> None:
    if sizes.max(initial=0) > limits.TEXT_CHARACTERS:
        key = "size.normalised" if normalised else "size.written"
        cause = Message(key, size=int(sizes.max()), limit=limits.TEXT_CHARACTERS)
        raise LimitError(cause, place(int(sizes.argmax())), Message("size.remedy"))


@dataclass(frozen=True)
class Alignment:
    """How each pair of a batch was aligned.

    Attributes:
        paths: A string of steps for each pair, over words or over characters. `align.path` lists the letters.
        words: The normalised references, with only the chosen alternatives, and then the hypotheses.
        references: The written references, with only the chosen alternatives and no syntax.
        rules: The rule that allowed each `~`, `o`, `x` and `y` of all the paths, in order.
    """

    paths: list[str]
    words: Words
    references: list[str]
    rules: list[str]
    spaces: np.ndarray | None = None

    def texts(self) -> tuple[list[str], list[str]]:
        """The normalised references and hypotheses; for characters, with only the spaces that count."""
        texts = self.words.texts(self.spaces)
        return texts[: len(self.paths)], texts[len(self.paths) :]

    @cached_property
    def counts(self) -> Indices:
        """Four rows: N, S, D and I."""
        return path_counts(self.paths)


class Pairing:
    """A batch of hypotheses, each with one reference.

    Each method takes the cheapest route that is exact. Policies share the joined texts and the alphabet, and a pair
    that the last policy left the same is not aligned again.

    Args:
        references: The written references.
        hypotheses: As many hypotheses.
        offset: The row of the whole corpus at which the batch starts.
        alternatives: Whether the references are in sclite's syntax.
        place: Names the reference in a row of the whole corpus, for errors. Without it, rows go by their index.
    """

    def __init__(
        self,
        references: list[str],
        hypotheses: list[str],
        offset: int = 0,
        alternatives: bool = False,
        place: Place | None = None,
    ) -> None:
        self.references, self.hypotheses, self.offset = references, hypotheses, offset
        self.alternatives, self._locate = alternatives, place
        self._last: tuple[Policy, Words] | None = None
        self._aligned: tuple[Policy, Unit, Alignment] | None = None
        self._earlier: dict[tuple[object, ...], tuple[_Texts, np.ndarray]] = {}

    def errors(self, policy: Policy, unit: Unit) -> Indices:
        """Two rows, with a column for each pair: N, and S + D + I."""
        if (errors := few.counts(policy, unit, self.references, self.hypotheses, split=False)) is not None:
            return errors
        return self.aligner(policy, unit).errors()

    def counts(self, policy: Policy, unit: Unit) -> Indices:
        """Four rows, with a column for each pair: N, S, D and I."""
        if self._aligned and self._aligned[:2] == (policy, unit):
            return self._aligned[2].counts
        if (counts := few.counts(policy, unit, self.references, self.hypotheses)) is not None:
            return counts
        return self._reusing(policy, unit, Aligner.counts)

    def alignment(self, policy: Policy, unit: Unit = "word") -> Alignment:
        """The paths that `counts` counts."""
        if not self._aligned or self._aligned[:2] != (policy, unit):
            paths: list[str] = self._reusing(policy, unit, _paths).tolist()
            rules = []
            if unit == "word" and policy.alignment.spacing != "strict":
                paths = [re.sub("=(?=[rh])", EDGE, path) for path in paths]
                rules = ["spacing"] * "".join(paths).count(EDGE)
            self._aligned = (
                policy,
                unit,
                Alignment(
                    paths,
                    self.words(policy),
                    self.references,
                    rules,
                    counted_spaces(self.words(policy), policy) if unit == "char" else None,
                ),
            )
        return self._aligned[2]

    def _reusing(self, policy: Policy, unit: Unit, work: Callable[[Aligner], np.ndarray]) -> np.ndarray:
        """Do `work`, which gives a column for each pair, on the pairs that have changed since it was last done."""
        if unit == "word" and policy.alignment.spacing != "strict":
            return work(self.aligner(policy, unit))
        words = self.words(policy)
        texts = _Texts(words, counted_spaces(words, policy) if unit == "char" else None)
        rules = policy.alignment if unit == "word" else Rules(policy.alignment.tie_break)
        sequences = words.identities() if unit == "word" else texts.characters
        if earlier := self._earlier.get(key := (unit, rules, work)):
            result, changed = earlier[1].copy(), texts.changed_pairs(earlier[0])
            if changed.any():
                result[..., changed] = work(Aligner(sequences[np.tile(changed, 2).nonzero()[0]], rules))
        else:
            result = work(Aligner(sequences, rules, strings=texts.strings if unit == "char" else None))
        self._earlier[key] = texts, result
        return result

    def _place(self, row: int) -> Text:
        side, index = divmod(row, len(self.references))
        if not self._locate:
            return f"{('references', 'hypotheses')[side]}[{self.offset + index}]"
        place = self._locate(self.offset + index)
        return Message("place.hypothesis", reference=place) if side else place

    @cached_property
    def alphabet(self) -> Alphabet:
        return Alphabet()

    @cached_property
    def _batch(self) -> Batch:
        return Batch(self.references + self.hypotheses)

    def words(self, policy: Policy) -> Words:
        """The normalised references, then the hypotheses."""
        if not self._last or self._last[0] is not policy:
            ours, theirs = policy.normalizers
            if ours is theirs:
                words = normalized(ours, self._batch, self.alphabet, self._place)
            else:
                words = normalized(ours, Batch(self.references), self.alphabet, self._place) + normalized(
                    theirs, Batch(self.hypotheses), self.alphabet, lambda row: self._place(row + len(self.references))
                )
            self._last = policy, words
        return self._last[1]

    def aligner(self, policy: Policy, unit: Unit) -> Aligner:
        words, rules = self.words(policy), policy.alignment
        if unit == "char":  # costs and spacing are for words; characters take only the tie-break
            return Aligner(words.characters(counted_spaces(words, policy)), Rules(rules.tie_break))
        joins = None if rules.spacing == "strict" else find_joins(words, one_to_many=rules.spacing == "compounds")
        return Aligner(words.identities(), rules, joins)

    def texts(self, policy: Policy, unit: Unit = "word") -> tuple[list[str], list[str]]:
        """The normalised references and hypotheses; for characters, with only the spaces that count."""
        words = self.words(policy)
        texts = words.texts(spaces=counted_spaces(words, policy) if unit == "char" else None)
        return texts[: len(self.references)], texts[len(self.references) :]


def _paths(aligner: Aligner) -> np.ndarray:
    return np.array(aligner.paths(), object)


@dataclass
class _Texts:
    """A batch as one policy left it, to compare with what the next policy makes of it."""

    words: Words
    spaces: np.ndarray | None

    @cached_property
    def characters(self) -> Sequences:
        return self.words.characters(self.spaces)

    @cached_property
    def strings(self) -> list[str]:
        return self.characters.strings()

    def changed_pairs(self, earlier: "_Texts") -> np.ndarray:
        changed = np.fromiter(map(operator.ne, self.strings, earlier.strings), bool, len(self.strings))
        return np.logical_or(*changed.reshape(2, -1))


def counted_spaces(words: Words, policy: Policy) -> np.ndarray | None:
    """Where spacing is no error, a space counts as a character only where it keeps two numbers apart."""
    if not policy.settings["count_spaces"]:
        return np.zeros(len(words.starts), bool)
    return None if policy.alignment.spacing == "strict" else words.between_digits()


def tokens(text: str, unit: Unit = "word") -> list[str]:
    """The units of a normalised text."""
    return text.split(" ") if text and unit == "word" else list(text)


def counts_by_reference(columns: list[Pairing], policy: Policy, unit: Unit) -> list[Indices]:
    """N, S, D and I against all the references together (MR-WER), and then against each."""
    alignments = [pairing.alignment(policy, unit) for pairing in columns]
    return [merge([each.paths for each in alignments]), *(each.counts for each in alignments)]
