"""Rule out, with arrays, nearly all pairs of a Latin and a native word, so that few need the search by sound.

The screen knows which native letters each Latin letter can give, and whether it can be silent. It ignores costs and
most of what a reading asks of the letters before it. A set of native letters is a 64-bit mask. Letters that no spelling
uses share a bit, which only lets more pairs through.
"""

import re
from itertools import cycle
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arabicwer.rules.patterns import Context
from arabicwer.rules.transliteration.sounds import Pronunciation, Spelling
from arabicwer.sequences import Flags, Indices, code_points, ranges

Masks = NDArray[np.uint64]
WORD_START = np.uint64(1)
"""The bit that marks the first letter of a word in a text."""
_OTHER_LETTERS = 2
_LETTER_BITS = [1 << bit for bit in range(2, 64)]
_POINTS = 0x800
"""The code points that have a mask of their own. Arabic letters are all below this."""
_LETTERS_FOLLOWED = 8
"""Few pairs agree for so long by chance."""


class Slots(NamedTuple):
    """Latin words in a row. Each has a slot for its proclitics, one for each letter, and one for its end.

    Attributes:
        gives: The native letters that each slot can give.
        needs: Those of which it must give one, unless it is silent. They leave out the sounds that may go unwritten.
        reach: For each slot, the next that cannot be silent. The last slot of a word leads to itself.
        firsts: The first slot of each word, and `lasts` the last.
    """

    gives: Masks
    needs: Masks
    reach: Indices
    firsts: Indices
    lasts: Indices

    def given(self) -> Masks:
        """The native letters that the letters of each word can give."""
        return np.bitwise_or.reduceat(self.gives, self.firsts)

    def spelled(self, words: Indices, before: Masks, after: Masks, text: Masks, starts: Indices) -> Flags:
        """Whether the letters of a text from each start may spell a word, between letters of `before` and `after`.

        All are followed at once, a native letter at a time. Wherever a word is so spelled, that letter comes from a
        slot between `low` and `high`.
        """
        is_spelled = np.zeros(len(words), bool)
        alive, low = np.arange(len(words)), self.firsts[words]
        high = self.reach[low]
        for step in range(_LETTERS_FOLLOWED):
            if not len(alive):
                break
            letters, lasts = text.take(starts[alive] + step, mode="clip"), self.lasts[words[alive]]
            if step:
                is_spelled[alive[(high == lasts) & (letters & (after[alive] | WORD_START) != 0)]] = True
            sizes = high - low + 1
            rows, slots = np.arange(len(alive)).repeat(sizes), ranges(low, sizes)
            gives = self.gives[slots]
            gives[sizes.cumsum() - sizes] |= before[alive] * (low == self.firsts[words[alive]])
            fits = (gives & letters[rows] != 0).nonzero()[0]
            rows, slots = rows[fits], slots[fits]
            is_first, is_last = np.diff(rows, prepend=-1) != 0, np.diff(rows, append=-1) != 0
            rows, low, last = rows[is_first], slots[is_first], slots[is_last]
            is_unmet = (last == high[rows]) & (self.needs[last] & letters[rows] == 0)
            alive, high = alive[rows], np.where(is_unmet, last, self.reach[last])
        is_spelled[alive] = True
        return is_spelled


class Screen:
    """What the two tables imply about single letters. What a group of letters gives is put down to its first."""

    def __init__(self, readings: list[Pronunciation], spellings: dict[str, list[Spelling]]) -> None:
        letters = {sound: "".join(choice.letters for choice in choices) for sound, choices in spellings.items()}
        weak = {sound for sound, choices in spellings.items() if not all(choice.letters for choice in choices)}
        self._masks = np.full(_POINTS, _OTHER_LETTERS, np.uint64)
        for letter, bit in zip(sorted(set("".join(letters.values()))), cycle(_LETTER_BITS)):
            self._masks[min(ord(letter), _POINTS - 1)] = bit
        self._masks[ord(" ")] = 0
        self._readings = []
        for reading in readings:
            group, sounds = reading.letters, {sound for choice, _ in reading.choices for sound in choice}
            after = reading.context.after if reading.context else ""
            pattern = re.compile(f"{re.escape(group[0])}(?={re.escape(group[1:])}(?:{after}))", re.MULTILINE)
            gives, needs = self.letters_of(
                ["".join(map(letters.__getitem__, some)) for some in (sounds, sounds - weak)]
            )
            is_weak = any(weak.issuperset(choice) for choice, _ in reading.choices)
            self._readings.append((pattern, reading, gives, needs, is_weak))

    def masks_of(self, points: NDArray[np.unsignedinteger]) -> Masks:
        """A mask for each code point. That of a space is empty."""
        return self._masks.take(points, mode="clip")

    def letters_of(self, words: list[str]) -> Masks:
        """The letters of each word."""
        points = code_points(" ".join(["", *words]))
        return np.bitwise_or.reduceat(self.masks_of(points), (points == ord(" ")).nonzero()[0])

    def slots(self, latin: list[str]) -> Slots:
        """The slots of some Latin words."""
        lines = " " + "\n ".join(latin) + "\n"
        points = code_points(lines)
        is_first, is_last = points == ord(" "), points == ord("\n")
        (gives, needs), is_sounded = np.zeros((2, len(points)), np.uint64), ~is_first
        for pattern, (group, choices, context), given, needed, is_weak in self._readings:
            found = list(map(re.Match.start, pattern.finditer(lines)))
            if context and is_weak and not all(sounds for sounds, _ in choices):
                found = [at for at in found if _holds(context, lines, at, at + len(group))]  # silence is rare
            if found:
                starts = np.array(found)
                gives[starts] |= given
                needs[starts] |= needed
                for at in range(0 if is_weak else 1, len(group)):
                    is_sounded[starts + at] = False
        reach = is_sounded.nonzero()[0][is_sounded.cumsum() - is_last]
        return Slots(gives, needs, reach, is_first.nonzero()[0], is_last.nonzero()[0])


def _holds(context: Context, lines: str, start: int, stop: int) -> bool:
    first = lines.rfind(" ", 0, start) + 1
    return context.holds(lines[first : lines.find("\n", stop)], start - first, stop - first)
