"""What a run of character steps makes of each character, derived from the steps themselves."""

from functools import cached_property

from arabicwer.text import unicode
from arabicwer.text.alphabet import COMMON_MARKS
from arabicwer.text.steps import Map, Step, UnicodeForm, fuse


class Images:
    def __init__(self, steps: list[Step]) -> None:
        self.steps = fuse([*steps, Map.onto(unicode.WHITE_SPACE, " ")])
        self._known: dict[tuple[str, int], str | None] = {}

    def of(self, char: str, first: int = 0) -> str | None:
        """What the steps from `first` on make of `char`, or None if that depends on its neighbours."""
        if first == len(self.steps):
            return char
        if (char, first) not in self._known:
            self._known[char, first] = self._derive(char, first)
        return self._known[char, first]

    def in_any_order(self, char: str) -> str | None:
        """The image, unless it holds a mark whose place among its neighbours has to be checked."""
        image = self.of(char)
        return None if image and self.keeps_marks and any(part in COMMON_MARKS for part in image) else image

    @cached_property
    def word_by_word(self) -> bool:
        return all(not step.crosses_spaces and step.image(" ") == " " for step in self.steps)

    def _derive(self, char: str, first: int) -> str | None:
        step = self.steps[first]
        if (parts := step.image(char)) is None:
            return None
        image = ""
        for part in parts:
            fate = self.of(part, first + 1)
            reordered = isinstance(step, UnicodeForm) and part in unicode.COMBINING_CLASS
            if fate is None or (reordered and not self._order_is_safe(part, fate)):
                return None
            image += fate
        return image

    def _order_is_safe(self, mark: str, fate: str) -> bool:
        """A Unicode form sorts marks. That is harmless if a mark vanishes, or if the table can see the disorder."""
        return not fate or (fate == mark and mark in COMMON_MARKS if self.keeps_marks else fate == " ")

    @cached_property
    def keeps_marks(self) -> bool:
        """Whether common marks are sorted and stay. If none does, marks that become spaces need no order."""
        stay = any(all(step.image(mark) == mark for step in self.steps) for mark in COMMON_MARKS)
        return stay and any(isinstance(step, UnicodeForm) for step in self.steps)
