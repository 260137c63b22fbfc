"""The engine: a policy's steps, run over one text or over a batch."""

import operator
from collections.abc import Sequence
from functools import cached_property
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from arabicwer.sequences import Indices
from arabicwer.text.alphabet import COMMON, COMMON_SYMBOLS, Alphabet
from arabicwer.text.charset import CharSet
from arabicwer.text.identity import slots
from arabicwer.text.steps import Step
from arabicwer.text.table import Batch, Table
from arabicwer.text.word_steps import WordStep
from arabicwer.text.words import Words

_SCREEN_BITS = 18


class Normalizer:
    """Character steps, then word steps. Where character steps follow again, another normaliser takes over."""

    def __init__(self, steps: Sequence[Step | WordStep]) -> None:
        rest = list(steps)
        character_steps: list[Step] = []
        self.word_steps: list[WordStep] = []
        while rest and isinstance(rest[0], Step):
            character_steps.append(rest[0])
            del rest[0]
        while rest and isinstance(rest[0], WordStep):
            self.word_steps.append(rest[0])
            del rest[0]
        self.table = Table(character_steps)
        self.following = Normalizer(rest) if rest else None

    def words(self, text: str) -> list[str]:
        words = self.table.words(text)
        for step in self.word_steps:
            words = step(words)
        return self.following.words(" ".join(words)) if self.following else words

    def encode(self, batch: Batch, alphabet: Alphabet) -> Words:
        words = self.table.encode(batch, alphabet)
        if self.word_steps and len(rows := self._screen(words)):
            before = after = words.word_lists(rows)
            for step in self.word_steps:
                after = list(map(step, after))
            changed = np.fromiter(map(operator.ne, before, after), bool, len(rows))
            words = words.replacing(rows[changed], list(map(" ".join, compress(after, changed.tolist()))))
        return self.following.encode(Batch(words.texts()), alphabet) if self.following else words

    def _screen(self, words: Words) -> Indices:
        """The texts that a word step might change. Uncommon characters are always given the benefit of the doubt."""
        flagged = self._trigger_keys.take(slots(words.keys, _SCREEN_BITS))
        letters = self._trigger_symbols.take(words.symbols, mode="clip").nonzero()[0]
        flagged[words.starts.searchsorted(letters, side="right") - 1] = True
        return words.rows_with(flagged | (words.symbols.itemsize > 1))

    @cached_property
    def _trigger_keys(self) -> NDArray[np.bool_]:
        triggers = {word[:8] for step in self.word_steps for word in step.trigger_words}
        keys = [int.from_bytes([COMMON_SYMBOLS.get(char, 0) for char in word], "little") for word in triggers]
        table = np.zeros(1 << _SCREEN_BITS, bool)
        table[slots(np.array(keys, np.uint64), _SCREEN_BITS)] = True
        return table

    @cached_property
    def _trigger_symbols(self) -> NDArray[np.bool_]:
        letters = CharSet.union(step.trigger_letters for step in self.word_steps)
        return np.array([char in letters and char not in "\0 \n" for char in COMMON] + [True])
