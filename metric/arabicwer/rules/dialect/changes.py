"""Compare two spellings letter by letter, allowing the changes that a table lists."""

import zlib
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from arabicwer.errors import PolicyError
from arabicwer.rules import patterns
from arabicwer.rules.dialect import conditions
from arabicwer.sequences import Indices, Sequences

MAX_CHANGES = 3
NO_LETTER = "-"
_WEIGHED = 0x800
"""Code points below this, which take in the Arabic letters, have a weight of their own."""

_Row = tuple[patterns.Context, str, int]


class Change(NamedTuple):
    """One word has `letter` at `i`, where the other has `other_letter` at `j`. Either may be empty."""

    i: int
    j: int
    letter: str
    other_letter: str
    rule: str
    conditions: int


class LetterChanges:
    """The changes of one letter that leave a word the same word.

    Args:
        rows: A rule's name, two letters (or a letter and "-"), the context that both words must have, and conditions.
        classes: The named patterns that contexts may use.

    Raises:
        PolicyError: If a row is not valid.

    >>> letters = LetterChanges([["stops", "ث", "ت", "", "", ""]], {})
    >>> [[change.i for change in way] for way in letters.ways("تلات", "ثلاث")]
    [[0, 3]]
    """

    def __init__(self, rows: Iterable[list[str]], classes: Mapping[str, str]) -> None:
        self._rows: dict[tuple[str, str], list[_Row]] = {}
        for rule, one, other, before, after, cell in rows:
            if len(one) != 1 or len(other) != 1 or one == other:
                raise PolicyError(f"{one!r} and {other!r} are not two letters, or a letter and {NO_LETTER!r}.")
            row = patterns.Context(before, after, classes), rule, conditions.parse(cell)
            letters = one.replace(NO_LETTER, ""), other.replace(NO_LETTER, "")
            self._rows.setdefault(letters, []).append(row)
            self._rows.setdefault((letters[1], letters[0]), []).append(row)
        self._weights = _weights(self._rows)
        self._choices = lru_cache(1 << 12)(self._list_choices)

    def keys(self, words: Sequences) -> Indices:
        """A number for each word that no listed change alters. The key of joined words is the sum of their keys."""
        sums = np.concatenate(([0], self._weights.take(words.values, mode="clip").cumsum()))
        return sums[words.starts + words.lengths] - sums[words.starts]

    def ways(self, one: str, other: str, i: int = 0, j: int = 0, left: int = MAX_CHANGES) -> list[tuple[Change, ...]]:
        """Each series of changes that turns one word into the other. A change is made only where they first differ.

        Contexts are the slow part, so they are tested only once the rest of the words is known to agree.
        """
        if one[i:] == other[j:]:
            return [()]
        while one[i : i + 1] == other[j : j + 1]:
            i, j = i + 1, j + 1
        letter, other_letter = one[i : i + 1], other[j : j + 1]
        found: list[tuple[Change, ...]] = []
        for lost, gained, rows in self._choices(letter, other_letter, not (i and j)):
            next_i, next_j = i + len(lost), j + len(gained)
            if abs(len(one) - next_i - len(other) + next_j) >= left:
                continue
            rests = self.ways(one, other, next_i, next_j, left - 1)
            if rests:
                for context, rule, needs in rows:
                    if context.holds(one, i, next_i) and context.holds(other, j, next_j):
                        found += [(Change(i, j, lost, gained, rule, needs), *rest) for rest in rests]
        return found

    def _list_choices(self, letter: str, other_letter: str, at_start: bool) -> list[tuple[str, str, list[_Row]]]:
        """What may be done where two words have these letters: change the one for the other, or pass over either."""
        choices = []
        for change in dict.fromkeys(((letter, other_letter), (letter, ""), ("", other_letter))):
            rows = [row for row in self._rows.get(change, ()) if row[0].may_start or not at_start]
            if rows:
                choices.append((*change, rows))
        return choices


def _weights(changes: Iterable[tuple[str, str]]) -> Indices:
    """A weight for each code point, the same for letters that changes link, and 0 for those linked to no letter."""
    groups: dict[str, set[str]] = {}
    for one, other in changes:
        group = groups.get(one, {one}) | groups.get(other, {other})
        groups |= dict.fromkeys(group, group)
    weights = np.zeros(_WEIGHED + 1, np.int64)
    for point in range(_WEIGHED):
        leader = min(groups.get(chr(point), {chr(point)}))
        if leader:
            weights[point] = zlib.crc32(leader.encode()) % 1_000_003
    if any(ord(letter) >= _WEIGHED for letter in groups if letter):
        raise PolicyError(f"Only letters below U+{_WEIGHED:04X} can be changed.")
    return weights
