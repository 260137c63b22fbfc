"""Align pairs of plain texts under policy after policy, doing again only those that have changed."""

import operator
from collections.abc import Callable
from itertools import compress

import numpy as np

from arabicwer.align.batch import Aligner
from arabicwer.align.path import Rules, Unit
from arabicwer.sequences import Flags, Sequences
from arabicwer.text.alphabet import Alphabet
from arabicwer.text.words import Words


class PlainTexts:
    """Plain texts as one policy left them, to align and to compare with what the next policy makes of them."""

    def __init__(self, words: Words, unit: Unit, rules: Rules, spaces: Flags | None) -> None:
        self.words, self.unit, self.rules, self.spaces = words, unit, rules, spaces
        self._characters: Sequences | None = None

    @property
    def characters(self) -> Sequences:
        if self._characters is None:
            self._characters = self.words.characters(self.spaces)
        return self._characters

    @property
    def strings(self) -> list[str]:
        return self.characters.strings()

    def aligner(self, pairs: Flags | None = None) -> Aligner:
        """An aligner for all the pairs, or for some."""
        if pairs is None or pairs.all():
            return Aligner(self.words.identities() if self.unit == "word" else self.characters, self.rules)
        both = np.tile(pairs, 2)
        if self.unit == "word":
            return Aligner(self.words.only(both).identities(), self.rules)
        return Aligner(self.characters[both.nonzero()[0]], self.rules, list(compress(self.strings, both.tobytes())))

    def changed_pairs(self, earlier: "PlainTexts") -> Flags:
        """Which pairs are not as an earlier policy left them."""
        if self.spaces is None and earlier.spaces is None and np.array_equal(self.words.symbols, earlier.words.symbols):
            self.words = earlier.words  # with all that has been worked out for them
            return np.zeros(len(self.characters) // 2, bool)
        changed = np.fromiter(map(operator.ne, self.strings, earlier.strings), bool, len(self.strings))
        result: Flags = np.logical_or(*changed.reshape(2, -1))
        return result


class Memory:
    """The last results for some pairs. Their texts must all be in its alphabet, so that they can be compared."""

    def __init__(self) -> None:
        self.alphabet = Alphabet()
        self._last: dict[tuple[object, ...], tuple[PlainTexts, np.ndarray]] = {}

    def do(self, task: Callable[[Aligner], np.ndarray], texts: PlainTexts) -> np.ndarray:
        """Do a task that gives a column for each pair, on the pairs that have changed since it was last done."""
        if last := self._last.get(key := (task, texts.unit, texts.rules)):
            result, changed = last[1].copy(), texts.changed_pairs(last[0])
            if changed.any():
                result[..., changed] = task(texts.aligner(changed))
        else:
            result = task(texts.aligner())
        self._last[key] = texts, result
        return result
