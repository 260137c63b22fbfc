"""What a run of character steps makes of each character: its image. Images are derived from the steps themselves."""

from arabicwer.text import unicode
from arabicwer.text.alphabet import COMMON_MARKS
from arabicwer.text.steps import Map, Step, UnicodeForm


class Images:
    """In a text whose characters all have images, and whose common marks are in order, the steps just write those.

    Attributes:
        keeps_marks: Whether a Unicode form sorts the common marks and some of them stay, so that their order matters.
    """

    def __init__(self, steps: list[Step]) -> None:
        self._steps = [*steps, Map.onto(unicode.WHITE_SPACE, " ")]
        self._sorting = {number for number, step in enumerate(steps) if isinstance(step, UnicodeForm)}
        self._known: dict[tuple[str, int], str | None] = {}
        self.keeps_marks = bool(self._sorting) and any(
            all(step.image(mark) == mark for step in steps) for mark in COMMON_MARKS
        )

    def of(self, char: str, first: int = 0) -> str | None:
        """What the steps from number `first` on make of `char`, or None if that depends on its neighbours."""
        if (char, first) not in self._known:
            self._known[char, first] = self._derive(char, first)
        return self._known[char, first]

    def in_any_order(self, char: str) -> str | None:
        """The image, or None if it holds a mark whose place among its neighbours has to be checked."""
        image = self.of(char)
        return None if image and self.keeps_marks and any(part in COMMON_MARKS for part in image) else image

    def _derive(self, char: str, first: int) -> str | None:
        """Find the first step that changes or moves the character, and follow each part of what it gives."""
        is_mark = char in unicode.COMBINING_CLASS
        for number, step in enumerate(self._steps[first:], first):
            parts = step.image(char)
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
