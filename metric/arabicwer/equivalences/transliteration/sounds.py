"""Decide whether letters in Arabic script spell the sounds of a word in Latin script.

Two tables meet at a set of named sounds. One says how Latin letters may be read, the other how a sound may be written.
Both offer several choices, and an unusual choice has a cost. No pronunciation is ever chosen: the search asks whether
*some* reading of the Latin word has *some* spelling that is the other word.
"""

import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from arabicwer.equivalences.contexts import Context

MOST_COST = 3
"""No match may cost more, however long its words."""
NOTHING = "-"
"""In a table, no sound or no letter."""
LONGEST_ACRONYM = 6
_CLASSES = {"V": "[aeiouyàâäéèêëîïôöùûü]", "C": "[bcçdfghjklmnñpqrstvwxz]"}
_A_NAME = "name"
_CACHED = 1 << 16

Sounds = tuple[str, ...]
_Reading = tuple[str, Context, list[tuple[Sounds, int]]]


class Place(NamedTuple):
    """A point in a Latin word: after `letters` letters, with some of their sounds still to be written."""

    letters: int = 0
    pending: Sounds = ()
    spelled_out: bool = False
    """Whether the word is being read as the names of its letters."""


START = Place()


class Reached(NamedTuple):
    """How far two words agree: up to `place` in the Latin one, and for `written` letters of the native one."""

    place: Place
    written: int
    cost: int


def _choices(cell: str) -> Iterator[tuple[str, int]]:
    """Read a cell such as "k, s 1, - 2": choices, each with its cost if it has one."""
    for choice in filter(None, map(str.strip, cell.split(","))):
        text, _, cost = choice.rpartition(" ")
        if not (cost.isascii() and cost.isdigit()):
            text, cost = choice, "0"
        yield "" if text == NOTHING else text, int(cost)


class Speller:
    """The two tables, indexed for the search.

    Args:
        readings: Rows of Latin letters, their sounds, and the context before and after. A row whose `before` is "name"
            gives the name of a letter, for acronyms.
        spellings: Rows of a sound and its letters at the start of a word, in the middle and at the end.

    Raises:
        ValueError: If a reading uses a sound that has no spelling, or a context is not valid.
    """

    def __init__(self, readings: list[list[str]], spellings: list[list[str]]) -> None:
        # For each sound and first letter (none, if the sound is left out): the letters, their column and their cost.
        self._spellings: dict[str, dict[str, list[tuple[str, str, int]]]] = {}
        for sound, *cells in spellings:
            by_letter = self._spellings.setdefault(sound, {})
            for column, cell in zip(("start", "middle", "end"), cells, strict=True):
                for letters, cost in _choices(cell):
                    by_letter.setdefault(letters[:1], []).append((letters, column, cost))
        self._first_letters: dict[str, set[str]] = {
            sound: by_letter.keys() - {""} for sound, by_letter in self._spellings.items()
        } | {"": set()}
        self._second_letters = {
            sound: {letters[1:2] for choices in by_letter.values() for letters, _, _ in choices}
            for sound, by_letter in self._spellings.items()
        }

        self._readings: dict[str, list[_Reading]] = {}
        self._names: dict[str, list[tuple[Sounds, int]]] = {}
        for groups, cell, before, after in readings:
            choices = [(tuple(sounds.split()), cost) for sounds, cost in _choices(cell)]
            if unknown := [sound for sounds, _ in choices for sound in sounds if sound not in self._spellings]:
                raise ValueError(
                    f"{groups!r} is read as the sound {unknown[0]!r}, which has no row among the spellings"
                )
            for letters in groups.split():
                if before == _A_NAME:
                    self._names.setdefault(letters, []).extend(choices)
                else:
                    self._readings.setdefault(letters[0], []).append(
                        (letters, Context(before, after, _CLASSES), choices)
                    )

        self._rows = lru_cache(_CACHED)(self._list_rows)
        self._next_sounds = lru_cache(_CACHED)(self._list_next_sounds)
        self.beginnings = lru_cache(_CACHED)(self._list_beginnings)
        self.follow = lru_cache(_CACHED)(self._search)

    def plain(self, word: str) -> str:
        """A Latin word in lower case, without the accents and apostrophes that the readings do not mention."""
        if word.isascii() and word.isalpha():
            return word.lower()
        letters = (char if char in self._readings else unicodedata.normalize("NFD", char)[0] for char in word.lower())
        return "".join(char for char in letters if char not in "'-\N{RIGHT SINGLE QUOTATION MARK}")

    def _list_next_sounds(self, word: str, place: Place) -> list[tuple[str, Place, int]]:
        """Each sound that may come next, the place after it and its cost. Silent letters give the sound ""."""
        at, pending, spelled_out = place
        if pending:
            return [(pending[0], Place(at, pending[1:], spelled_out), 0)]
        if at == len(word):
            return []
        found: list[tuple[str, Place, int]] = []
        if spelled_out or (at == 0 and len(word) <= LONGEST_ACRONYM):
            found += [(name[0], Place(at + 1, name[1:], True), cost) for name, cost in self._names.get(word[at], ())]
        for letters, context, choices in () if spelled_out else self._rows(word[at : at + 2]):
            stop = at + len(letters)
            if word.startswith(letters, at) and context.holds(word, at, stop):
                for sounds, cost in choices:
                    found.append((sounds[0] if sounds else "", Place(stop, sounds[1:]), cost))
        return found

    def _list_rows(self, letters: str) -> list[_Reading]:
        """The readings that may apply where a word goes on with these two letters."""
        return [row for row in self._readings.get(letters[0], ()) if letters.startswith(row[0][:2])]

    def _list_beginnings(self, word: str) -> tuple[set[str], set[str] | None]:
        """A screen: the letters that may come first in a spelling of the word, and second.

        The second set holds "", for a native word of one letter. It is None if one letter can spell all of the word.
        """
        firsts: set[str] = set()
        later: list[Place] = []
        seconds, places = {""}, [START]
        for place in places:
            for sound, following, _ in self._next_sounds(word, place):
                if sound:
                    firsts |= self._first_letters[sound]
                    seconds |= self._second_letters[sound]
                if following not in (reached := later if sound else places):
                    reached.append(following)
        for place in later:
            if is_finished(word, place):
                return firsts, None
            for sound, following, _ in self._next_sounds(word, place):
                seconds |= self._first_letters[sound]
                if (not sound or "" in self._spellings[sound]) and following not in later:
                    later.append(following)
        return firsts, seconds

    def _search(self, word: str, place: Place, native: str, start: int) -> list[Reached]:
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
                if sound and letter not in (spellings := self._spellings[sound]) and "" not in spellings:
                    continue
                for stop, more in self._written(sound, native, at) if sound else ((at, 0),):
                    total = spent + cost + more
                    if total < best.get((following, stop), MOST_COST + 1):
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


def is_finished(word: str, place: Place) -> bool:
    """Whether all of a Latin word has been read and written."""
    return place.letters == len(word) and not place.pending
