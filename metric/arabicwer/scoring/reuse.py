"""Align pairs of plain texts under policy after policy, doing again only those that have changed."""

import operator
from collections.abc import Callable
from itertools import compress

import numpy as np

from arabicwer.align.path import Rules, Unit
from arabicwer.align.plain import PlainAligner
from arabicwer.lazy import lazy
from arabicwer.sequences import Flags, Sequences
from arabicwer.text.alphabet import Alphabet
from arabicwer.text.words import Words


class PlainTexts:
    """Plain texts as one policy left them, to align and to compare with what the next policy makes of them."""

    def __init__(self, words: Words, unit: Unit, rules: Rules, spaces: Flags | None) -> None:
        self.words, self.unit, self.rules, self.spaces = words, unit, rules, spaces

    @lazy
    def characters(self) -> Sequences:
        return self.words.characters(self.spaces)

    @property
    def strings(self) -> list[str]:
        return self.characters.strings()

    def aligner(self, pairs: Flags | None = None) -> PlainAligner:
        """An aligner for all the pairs, or for some."""
        if pairs is None or pairs.all():
            return PlainAligner(self.words.identities() if self.unit == "word" else self.characters, self.rules)
        both = np.tile(pairs, 2)
        if self.unit == "word":
            return PlainAligner(self.words.only(both).identities(), self.rules)
        return PlainAligner(
            self.characters[both.nonzero()[0]], self.rules, list(compress(self.strings, both.tobytes()))
        )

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

    @lazy
    def of_expansions(self) -> "Memory":
        """The memory of the same pairs once their alternatives are chosen, which have other pieces."""
        return Memory()

    def do(self, task: Callable[[PlainAligner], np.ndarray], texts: PlainTexts) -> np.ndarray:
        """Do a task that gives a column for each pair, on the pairs that have changed since it was last done."""
        key = task, texts.unit, texts.rules
        if key in self._last:
            earlier, result = self._last[key]
            result, changed = result.copy(), texts.changed_pairs(earlier)
            if changed.any():
                result[..., changed] = task(texts.aligner(changed))
        else:
            result = task(texts.aligner())
        self._last[key] = texts, result
        return result
