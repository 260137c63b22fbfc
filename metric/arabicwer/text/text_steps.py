"""Steps that read whole written texts, and concern few of them."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import cached_property
from itertools import compress, repeat
from operator import contains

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
        """The indices of the texts that hold a sign."""
        present = filter("".join(texts).__contains__, self.signs)
        return {at for sign in present for at in compress(range(len(texts)), map(contains, texts, repeat(sign)))}

    def over(self, texts: list[str]) -> list[str]:
        """Rewrite many texts. If none changes, the result is the list itself."""
        changed = {at: new for at in self.concerned(texts) if (new := self.apply(texts[at])) != texts[at]}
        return list(map(changed.get, range(len(texts)), texts)) if changed else texts
