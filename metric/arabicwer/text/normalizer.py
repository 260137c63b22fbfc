"""The engine: a policy's steps, run over one text or over a batch."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from arabicwer.text import unicode
from arabicwer.text.alphabet import COMMON, COMMON_SYMBOLS, Alphabet
from arabicwer.text.charset import CharSet
from arabicwer.text.identity import slots
from arabicwer.text.steps import Step
from arabicwer.text.table import Batch, Table
from arabicwer.text.word_steps import WordStep
from arabicwer.text.words import Words

_SCREEN_BITS = 20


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
        if self.word_steps and (flagged := self._involved(words)).any():
            words = words.rewritten(flagged, self._rewrite)
        return self.following.encode(Batch(words.texts()), alphabet) if self.following else words

    def _rewrite(self, run: str) -> str:
        words = unicode.split(run)
        for step in self.word_steps:
            words = step(words)
        return " ".join(words)

    def _involved(self, words: Words) -> NDArray[np.bool_]:
        """The words that a word step might read. Uncommon characters are always given the benefit of the doubt."""
        if words.symbols.itemsize > 1:
            return np.ones(len(words.starts), bool)
        flagged = self._known_keys.take(slots(words.keys(), _SCREEN_BITS))
        letters = np.frombuffer(words.symbols.tobytes().translate(self._known_symbols), bool).nonzero()[0]
        flagged[words.starts.searchsorted(letters, side="right") - 1] = True
        for _ in range(sum(step.reach for step in self.word_steps)):
            flagged[1:] |= flagged[:-1].copy()
        return flagged

    @cached_property
    def _known_keys(self) -> NDArray[np.bool_]:
        heads = {word[:8] for step in self.word_steps for word in step.known_words}
        keys = [int.from_bytes([COMMON_SYMBOLS.get(char, 0) for char in head], "little") for head in heads]
        table = np.zeros(1 << _SCREEN_BITS, bool)
        table[slots(np.array(keys, np.uint64), _SCREEN_BITS)] = True
        return table

    @cached_property
    def _known_symbols(self) -> bytes:
        letters = CharSet.union(step.known_letters for step in self.word_steps)
        return bytes(char in letters and char not in "\0 \n" for char in COMMON).ljust(256, b"\1")
