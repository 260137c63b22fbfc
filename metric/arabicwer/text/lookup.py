"""Apply a function of one character to a whole array of code points."""

from collections.abc import Callable

import numpy as np

from arabicwer.sequences import Symbols, code_points
from arabicwer.text.identity import distinct_characters

_FIRST_PLANE = 0x10000
_BLOCK = 1 << 15
"""The code points looked up at once: few enough to stay in the processor's cache."""
_SAMPLE = 1 << 10


class Lookup:
    """A table of `function`, which gives a number from 1 to 255. It is filled in as characters are met.

    Zero stands for a character that has not been met. The table covers Unicode's first plane, and the rare characters
    past that are looked up afresh. Threads may share a table, as they can only write the same values.

    >>> Lookup(lambda char: 1 + char.isdigit())(np.array([65, 49, 0x1D7CE], np.uint32)).tolist()
    [1, 2, 2]
    """

    def __init__(self, function: Callable[[str], int]) -> None:
        self._function = function
        self._table = np.zeros(_FIRST_PLANE + 1, np.uint8)

    def __call__(self, points: Symbols) -> Symbols:
        found = np.empty(len(points), np.uint8)
        if len(points) > _SAMPLE:
            self(points[:: len(points) // _SAMPLE + 1])  # meeting the frequent characters first is cheaper
        for start in range(0, len(points), _BLOCK):
            self._table.take(points[start : start + _BLOCK], out=found[start : start + _BLOCK], mode="clip")
        if not found.min(initial=1):
            places = (found == 0).nonzero()[0]
            which, characters = distinct_characters(points[places])
            values = np.array(list(map(self._function, characters)), np.uint8)
            met = code_points("".join(characters))
            self._table[met[met < _FIRST_PLANE]] = values[met < _FIRST_PLANE]
            found[places] = values[which]
        return found
