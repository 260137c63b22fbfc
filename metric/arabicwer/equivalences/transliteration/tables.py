"""Read the two tables of a transliteration rule, which meet at a set of named sounds.

One says how Latin letters may be read, the other how a sound may be written. Both offer several choices, and an unusual
choice has a cost.
"""

from collections.abc import Iterator
from typing import NamedTuple

from arabicwer.equivalences import contexts

NOTHING = "-"
"""In a table, no sound or no letter."""
_CLASSES = {"V": "[aeiouyàâäéèêëîïôöùûü]", "C": "[bcçdfghjklmnñpqrstvwxz]"}

Sounds = tuple[str, ...]


class Reading(NamedTuple):
    """Latin letters may be read as any of some sounds, each at its cost. The name of a letter has no context."""

    letters: str
    choices: list[tuple[Sounds, int]]
    context: contexts.Context | None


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


def readings_of(rows: list[list[str]], spellings: dict[str, list[Spelling]]) -> list[Reading]:
    """From rows of Latin letters, their sounds, and the context before and after. A `before` of "name" marks a name.

    Raises:
        ValueError: If a sound has no spelling, or a context is not valid.
    """
    readings = []
    for groups, cell, before, after in rows:
        choices = [(tuple(sounds.split()), cost) for sounds, cost in _choices(cell)]
        if unknown := [sound for sounds, _ in choices for sound in sounds if sound not in spellings]:
            raise ValueError(f"{groups!r} is read as the sound {unknown[0]!r}, which has no row among the spellings")
        context = None if before == "name" else contexts.Context(before, after, _CLASSES)
        readings += [Reading(letters, choices, context) for letters in groups.split()]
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
