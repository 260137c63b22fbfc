"""Rule out, with arrays, nearly all pairs of a Latin and a native word, so that few need the search by sound.

The screen compares sets of letters and ignores their order. Every letter of the native word must be one that the Latin
word can give, and every Latin letter that cannot be silent must have a native letter to stand for it. A set is a 64-bit
mask with a bit for each code point modulo 64. Letters that share a bit only let more pairs through.
"""

import re
from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import NDArray

from arabicwer.equivalences.transliteration.tables import Reading, Spelling
from arabicwer.sequences import code_points

Masks = NDArray[np.uint64]
_BITS = 64
_POINTS = 0x800
"""The code points that the tables of masks hold. Latin and Arabic letters are all below this."""


def _mask(letters: Iterable[str]) -> int:
    return sum({1 << ord(letter) % _BITS for letter in letters})


def _table(masks: Mapping[str, int]) -> Masks:
    return np.array([masks.get(chr(point), 0) for point in range(_POINTS)], np.uint64)


_ITSELF = _table({chr(point): _mask(chr(point)) for point in range(ord("!"), _POINTS)})


def _union(table: Masks, lines: str) -> Masks:
    """For each line of a text that has a line feed before each, the union of its letters' masks."""
    points = code_points(lines)
    return np.bitwise_or.reduceat(table.take(points, mode="clip"), (points == ord("\n")).nonzero()[0])


def _lines(words: list[str]) -> str:
    return "\n".join(["", *words])


def letters_of(words: list[str]) -> Masks:
    """The letters of each word."""
    return _union(_ITSELF, _lines(words))


def _any_letter_of(readings: list[Reading]) -> re.Pattern[str]:
    """Matches each letter, in words a line each, that one of the readings may cover. `before` is not looked at."""
    places: dict[str, list[str]] = {}
    for group, _, context in readings:
        for at, letter in enumerate(group, 1):
            seen, ahead, after = re.escape(group[:at]), re.escape(group[at:]), context.after if context else ""
            places.setdefault(letter, []).append(f"(?<={seen})(?={ahead}(?:{after}))")
    return re.compile("|".join(f"{re.escape(letter)}(?:{'|'.join(places[letter])})" for letter in places), re.MULTILINE)


class Screen:
    """What the two tables imply about sets of letters."""

    def __init__(self, readings: list[Reading], spellings: dict[str, list[Spelling]]) -> None:
        letters = {sound: "".join(choice.letters for choice in choices) for sound, choices in spellings.items()}
        weak = {sound for sound, choices in spellings.items() if not all(choice.letters for choice in choices)}
        gives: dict[str, int] = {}
        stands_for: dict[str, int] = {}
        for group, choices, _ in sorted(readings, key=lambda reading: len(reading.letters)):
            sounds = {sound for choice, _ in choices for sound in choice}
            # What a group of letters gives beyond what they give alone is put down to its last letter.
            given = _mask("".join(map(letters.__getitem__, sounds)))
            for letter in group:
                given &= ~gives.setdefault(letter, 0)
            gives[group[-1]] |= given
            for native in "".join(map(letters.__getitem__, sounds - weak)):
                stands_for[native] = stands_for.get(native, 0) | _mask(group)
        self._gives, self._stands_for = _table(gives), _table(stands_for)
        unwritten = [reading for reading in readings if any(weak.issuperset(sounds) for sounds, _ in reading.choices)]
        self._may_be_unwritten = _any_letter_of(unwritten)

    def given_by(self, latin: list[str]) -> Masks:
        """The native letters that each Latin word can give."""
        return _union(self._gives, _lines(latin))

    def sounded_in(self, latin: list[str]) -> Masks:
        """The letters of each Latin word that must show in any spelling of it."""
        return _union(_ITSELF, self._may_be_unwritten.sub("", _lines(latin)))

    def stood_for(self, natives: list[str]) -> Masks:
        """The Latin letters that the letters of each native word can stand for."""
        return _union(self._stands_for, _lines(natives))
