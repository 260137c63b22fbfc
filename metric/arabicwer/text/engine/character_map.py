"""What a run of character steps makes of each character, its *image*, and tables that look that up for whole arrays."""

from collections.abc import Callable
from functools import cache

import numpy as np

from arabicwer.sequences import Symbols, code_points
from arabicwer.text import unicode
from arabicwer.text.alphabet import COMMON_MARKS
from arabicwer.text.identity import distinct_characters
from arabicwer.text.steps import Map, Step, UnicodeForm

_FIRST_PLANE = 0x10000
_BLOCK = 1 << 15
"""The code points looked up at once: few enough to stay in the processor's cache."""
_SAMPLE = 1 << 10


class CharacterMap:
    """In a text whose characters all have images, and whose common marks are in order, the steps just write those.

    Attributes:
        of: Gives a character's image, or None if what becomes of it depends on its neighbours.
        in_any_order: As `of`, but also gives None for an image with a mark whose place has to be checked.
        keeps_marks: Whether a Unicode form sorts the common marks and some of them stay, so that their order matters.
    """

    def __init__(self, steps: list[Step]) -> None:
        every = [*steps, Map.onto(unicode.WHITE_SPACE, " ")]
        self._steps = list(enumerate(step.rewrite if isinstance(step, Map) else step.image for step in every))
        self._sorting = {number for number, step in enumerate(steps) if isinstance(step, UnicodeForm)}
        self.of = cache(self._derive)
        self.in_any_order = cache(self._in_any_order)
        self.keeps_marks = bool(self._sorting) and any(
            all(step.image(mark) == mark for step in steps) for mark in COMMON_MARKS
        )

    def _in_any_order(self, char: str) -> str | None:
        image = self.of(char)
        return None if image and self.keeps_marks and any(part in COMMON_MARKS for part in image) else image

    def _derive(self, char: str, first: int = 0) -> str | None:
        """Find the next step from number `first` that changes or moves `char`, and follow each part that it gives."""
        is_mark = char in unicode.COMBINING_CLASS
        for number, image_of in self._steps[first:]:
            parts = image_of(char)
            if parts != char or (is_mark and number in self._sorting):
                break
        else:
            return char
        if parts is None:
            return None
        image = ""
        for part in parts:
            fate = self.of(part, number + 1)
            sorted_here = number in self._sorting and part in unicode.COMBINING_CLASS
            if fate is None or (sorted_here and not self._order_is_safe(part, fate)):
                return None
            image += fate
        return image

    def _order_is_safe(self, mark: str, fate: str) -> bool:
        """Whether a mark may be left unsorted.

        It may if it vanishes. Where marks stay, it must be a common one, whose disorder the table can see. Where none
        stays, it may also become a space.
        """
        if not fate:
            return True
        return fate == mark and mark in COMMON_MARKS if self.keeps_marks else fate == " "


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
