"""The engine: a policy's steps, run over one text or over a batch."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from arabicwer.sequences import Flags
from arabicwer.text import unicode
from arabicwer.text.alphabet import COMMON_SYMBOLS, LAST_BYTE, SPACE, Alphabet
from arabicwer.text.engine.table import Batch, SymbolTable
from arabicwer.text.identity import KEY_BYTES, slots
from arabicwer.text.steps import Step, TextStep
from arabicwer.text.unicode import CharSet
from arabicwer.text.word_steps import WordStep
from arabicwer.text.words import Words

_SCREEN_BITS = 18


class Normalizer:
    """Text steps, then character steps, then word steps. Where other steps follow, another normaliser takes over."""

    def __init__(self, steps: Sequence[Step | WordStep]) -> None:
        rest = list(steps)
        self.text_steps: list[TextStep] = []
        character_steps: list[Step] = []
        self.word_steps: list[WordStep] = []
        while rest and isinstance(rest[0], TextStep):
            self.text_steps.append(rest[0])
            del rest[0]
        while rest and isinstance(rest[0], Step):
            character_steps.append(rest[0])
            del rest[0]
        while rest and isinstance(rest[0], WordStep):
            self.word_steps.append(rest[0])
            del rest[0]
        self.table = SymbolTable(character_steps)
        self.following = Normalizer(rest) if rest else None

    def words(self, text: str) -> list[str]:
        """The normalised words of one text."""
        for text_step in self.text_steps:
            text = text_step(text)
        words = self.table.words(text)
        for step in self.word_steps:
            words = step(words)
        return self.following.words(" ".join(words)) if self.following else words

    def encode(self, batch: Batch, alphabet: Alphabet) -> Words:
        """The normalised words of many texts. The alphabet gains the characters that they need."""
        texts = batch.texts
        for step in self.text_steps:
            texts = step.over(texts)
        words = self.table.encode(batch if texts is batch.texts else Batch(texts), alphabet)
        if self.word_steps:
            flagged = self._involved(words)
            if flagged.any():
                words = words.rewritten(flagged, self._rewrite)
        return self.following.encode(Batch(words.texts()), alphabet) if self.following else words

    def _rewrite(self, run: str) -> str:
        words = unicode.split(run)
        for step in self.word_steps:
            words = step(words)
        return " ".join(words)

    def _involved(self, words: Words) -> Flags:
        """The words that a word step might read. Flagging too many costs time, and changes no result."""
        flagged = self._known_keys.take(slots(words.keys(), _SCREEN_BITS))
        letters = np.frombuffer(words.as_bytes().tobytes().translate(self._known_symbols), bool)
        flagged[words.holding(letters | (words.symbols > LAST_BYTE))] = True
        for step in self.word_steps:
            flagged[step.concerned(words)] = True
        for _ in range(sum(step.reach for step in self.word_steps)):
            flagged[1:] |= flagged[:-1].copy()
        return flagged

    @cached_property
    def _known_keys(self) -> Flags:
        """A flag for each slot of a hash table: whether the key of a word that some step knows falls there."""
        heads = {word[:KEY_BYTES] for step in self.word_steps for word in step.known_words}
        keys = [int.from_bytes([COMMON_SYMBOLS.get(char, 0) for char in head], "little") for head in heads]
        table = np.zeros(1 << _SCREEN_BITS, bool)
        table[slots(np.array(keys, np.uint64), _SCREEN_BITS)] = True
        return table

    @cached_property
    def _known_symbols(self) -> bytes:
        """A flag for each byte: whether it is a letter that some step knows, or is uncommon and so might be."""
        letters = CharSet.union(step.known_letters for step in self.word_steps)
        flags = bytearray(symbol > SPACE for symbol in range(LAST_BYTE + 1))
        for char, symbol in COMMON_SYMBOLS.items():
            flags[symbol] &= char in letters
        return bytes(flags)
