"""Steps that read whole written texts, and concern few of them."""

from abc import abstractmethod
from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate

from arabicwer.text.charset import CharSet
from arabicwer.text.steps import Step


class TextStep(Step):
    """A step that leaves a text alone unless it holds one of the `signs`.

    Inside the engine's table, a step that looks across spaces sends every text that triggers it through all the steps,
    one by one. So the engine runs this kind first, on the few texts concerned, and gives the table the result.
    """

    crosses_spaces = True
    signs: Sequence[str]

    @abstractmethod
    def apply(self, text: str) -> str:
        """Rewrite a text that holds a sign."""

    def __call__(self, text: str) -> str:
        return self.apply(text) if any(map(text.__contains__, self.signs)) else text

    def image(self, char: str) -> str | None:
        return None if char in self._triggers else char

    @cached_property
    def _triggers(self) -> CharSet:
        return CharSet.of(sign[0] for sign in self.signs)

    def concerned(self, texts: Sequence[str]) -> set[int]:
        """The indices of the texts that hold a sign, and of any at whose end one only seems to start."""
        joined, found = "".join(texts), set()
        if present := list(filter(joined.__contains__, self.signs)):
            ends = list(accumulate(map(len, texts)))
            for sign in present:
                start = 0
                while (place := joined.find(sign, start)) >= 0:
                    found.add(text := bisect_right(ends, place))
                    start = ends[text]
        return found

    def over(self, texts: list[str]) -> list[str]:
        """Rewrite many texts. If none changes, the result is the list itself."""
        changed = {at: new for at in self.concerned(texts) if (new := self.apply(texts[at])) != texts[at]}
        return list(map(changed.get, range(len(texts)), texts)) if changed else texts
