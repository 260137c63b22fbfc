"""Letters that writers use for each other, such as the seats of the hamza."""

from collections.abc import Iterator
from typing import ClassVar

import numpy as np

from arabicwer.equivalences.pairs import Pairs
from arabicwer.equivalences.patterns import Patterns
from arabicwer.equivalences.readings import Readings
from arabicwer.equivalences.rule import Definition, Matches, Rule


class Letters(Rule):
    """Two words are equal if they differ only among `letters`, unless one matches a pattern in `distinct`."""

    options: ClassVar = {"letters": "", "distinct": ""}

    def __init__(self, definition: Definition) -> None:
        super().__init__(definition)
        self.letters: str = definition.options["letters"]
        if len(self.letters) < 2 or " " in self.letters:
            raise ValueError("options.letters: give two letters or more, without spaces")
        self.distinct = Patterns([definition.options["distinct"]], definition.normalize)

    def matches(self, pairs: Pairs) -> Iterator[Matches]:
        spellings = pairs.spellings
        places = np.logical_or.reduce([spellings.values == ord(letter) for letter in self.letters]).nonzero()[0]
        numbers = list(dict.fromkeys((spellings.starts.searchsorted(places, side="right") - 1).tolist()))
        folded = " ".join(map(pairs.vocabulary.__getitem__, numbers))
        for letter in self.letters[1:]:
            folded = folded.replace(letter, self.letters[0])
        groups: dict[str, list[int]] = {}
        for number, key in zip(numbers, folded.split(" "), strict=False):
            groups.setdefault(key, []).append(number)
        rows = [
            (number, group[0])
            for group in groups.values()
            if len(group) > 1
            for number in group
            if not self.distinct.matching(pairs.vocabulary[number])
        ]
        if rows:
            yield Readings.of_words(pairs, *np.array(rows, np.intp).T).matches(self.name, pairs)
