"""Decide whether letters in Arabic script spell the sounds of a word in Latin script.

Two tables meet at a set of named sounds. One says how Latin letters may be read, the other how a sound may be written.
Both offer several choices, and an unusual choice has a cost. No pronunciation is ever chosen: the search asks whether
*some* reading of the Latin word has *some* spelling that is the other word.
"""

import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from arabicwer.errors import PolicyError
from arabicwer.rules import patterns

NOTHING = "-"
"""In a table, no sound or no letter."""
_CLASSES = {"V": "[aeiouyàâäéèêëîïôöùûü]", "C": "[bcçdfghjklmnñpqrstvwxz]"}

Sounds = tuple[str, ...]

MAX_COST = 3
"""No match may cost more, however long its words."""
MAX_ACRONYM_LETTERS = 6
_CACHED = 1 << 16


class Pronunciation(NamedTuple):
    """Latin letters may be read as any of some sounds, each at its cost. The name of a letter has no context."""

    letters: str
    choices: list[tuple[Sounds, int]]
    context: patterns.Context | None


class Spelling(NamedTuple):
    """A sound may be written with these letters, or left out if there are none, in one `column` of the table."""

    letters: str
    column: str
    cost: int


def spellings_of(rows: list[list[str]]) -> dict[str, list[Spelling]]:
    """From rows of a sound and its letters at the start of a word, in the middle and at the end."""
    spellings: dict[str, list[Spelling]] = {}
    for sound, *cells in rows:
        for column, cell in zip(("start", "middle", "end"), cells, strict=True):
            spellings.setdefault(sound, []).extend(Spelling(letters, column, cost) for letters, cost in _choices(cell))
    return spellings


def readings_of(rows: list[list[str]], spellings: dict[str, list[Spelling]]) -> list[Pronunciation]:
    """From rows of Latin letters, their sounds, and the context before and after. A `before` of "name" marks a name.

    Raises:
        PolicyError: If a sound has no spelling, or a context is not valid.
    """
    readings = []
    for groups, cell, before, after in rows:
        choices = [(tuple(sounds.split()), cost) for sounds, cost in _choices(cell)]
        unknown = [sound for sounds, _ in choices for sound in sounds if sound not in spellings]
        if unknown:
            raise PolicyError(f"{groups!r} is read as the sound {unknown[0]!r}, which has no row among the spellings.")
        context = None if before == "name" else patterns.Context(before, after, _CLASSES)
        readings += [Pronunciation(letters, choices, context) for letters in groups.split()]
    return readings


def _choices(cell: str) -> Iterator[tuple[str, int]]:
    """The choices in a cell, each with its cost.

    >>> list(_choices("k s, z 1, - 2"))
    [('k s', 0), ('z', 1), ('', 2)]
    """
    for choice in filter(None, map(str.strip, cell.split(","))):
        text, _, cost = choice.rpartition(" ")
        if not (cost.isascii() and cost.isdigit()):
            text, cost = choice, "0"
        yield "" if text == NOTHING else text, int(cost)


class Point(NamedTuple):
    """A point in a Latin word: after `letters` letters, with some of their sounds still to be written."""

    letters: int = 0
    pending: Sounds = ()
    spelled_out: bool = False
    """Whether the word is being read as the names of its letters."""


START = Point()


class Reached(NamedTuple):
    """How far two words agree: up to `place` in the Latin one, and for `written` letters of the native one."""

    place: Point
    written: int
    cost: int


class Speller:
    """The two tables, indexed by first letter for the search."""

    def __init__(self, readings: list[Pronunciation], spellings: dict[str, list[Spelling]]) -> None:
        self._readings: dict[str, list[Pronunciation]] = {}
        for reading in readings:
            self._readings.setdefault(reading.letters[0], []).append(reading)
        self._spellings: dict[str, dict[str, list[Spelling]]] = {sound: {} for sound in spellings}
        for sound, choices in spellings.items():
            for spelling in choices:
                self._spellings[sound].setdefault(spelling.letters[:1], []).append(spelling)
        self._next_sounds = lru_cache(_CACHED)(self._list_next_sounds)
        self.follow = lru_cache(_CACHED)(self._search)

    def plain(self, word: str) -> str:
        """A Latin word in lower case, without the accents and apostrophes that the readings do not mention."""
        if word.isascii() and word.isalpha():
            return word.lower()
        letters = (char if char in self._readings else unicodedata.normalize("NFD", char)[0] for char in word.lower())
        return "".join(char for char in letters if char not in "'-\N{RIGHT SINGLE QUOTATION MARK}")

    def _list_next_sounds(self, word: str, place: Point) -> list[tuple[str, Point, int]]:
        """Each sound that may come next, the place after it and its cost. Silent letters give the sound ""."""
        at, pending, spelled_out = place
        if pending:
            return [(pending[0], Point(at, pending[1:], spelled_out), 0)]
        found = []
        by_name = spelled_out or (at == 0 and len(word) <= MAX_ACRONYM_LETTERS)
        for letters, choices, context in self._readings.get(word[at : at + 1], ()):
            if word.startswith(letters, at):
                stop = at + len(letters)
                if by_name if context is None else not spelled_out and context.holds(word, at, stop):
                    for sounds, cost in choices:
                        found.append((sounds[0] if sounds else "", Point(stop, sounds[1:], context is None), cost))
        return found

    def _search(self, word: str, place: Point, native: str, start: int) -> list[Reached]:
        """Follow a Latin word from `place`, and a native word from `start`, until either ends.

        This is a shortest-path search over (place, letters written). `best` holds the least cost found for each, and a
        state is visited again only when that falls. At least one letter is written, so no word passes as silent.
        """
        best = {(place, start): 0}
        waiting = [(place, start, 0)]
        while waiting:
            place, at, spent = waiting.pop()
            letter = native[at : at + 1]
            for sound, following, cost in self._next_sounds(word, place):
                if sound:
                    spellings = self._spellings[sound]
                    if letter not in spellings and "" not in spellings:
                        continue
                for stop, more in self._written(sound, native, at) if sound else ((at, 0),):
                    total = spent + cost + more
                    if total < best.get((following, stop), MAX_COST + 1):
                        best[following, stop] = total
                        waiting.append((following, stop, total))
        return [
            Reached(place, at, cost)
            for (place, at), cost in best.items()
            if at > start and (at == len(native) or is_finished(word, place))
        ]

    def _written(self, sound: str, native: str, at: int) -> list[tuple[int, int]]:
        """Where a sound written at `native[at]` may end, and at what cost. It is left out only inside a word."""
        if at == len(native):
            return []
        spellings = self._spellings[sound]
        found = [(at, cost) for _, _, cost in spellings[""]] if at and "" in spellings else []
        for letters, column, cost in spellings.get(native[at], ()):
            stop = at + len(letters)
            if native.startswith(letters, at):
                if column == ("start" if at == 0 else "end" if stop == len(native) else "middle"):
                    found.append((stop, cost))
                elif column == "start" and len(letters) > 1:  # a compound keeps the spelling of its parts: وركاوت
                    found.append((stop, cost + 1))
        return found


def is_finished(word: str, place: Point) -> bool:
    """Whether all of a Latin word has been read and written."""
    return place.letters == len(word) and not place.pending
