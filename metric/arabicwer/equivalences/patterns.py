"""Match words against the patterns of a table."""

import fnmatch
import re
from collections.abc import Callable, Iterable
from functools import lru_cache

from arabicwer.equivalences import clitics

_REMEMBERED_WORDS = 1 << 16


class Patterns:
    """Tells which of several fields a word matches.

    A field lists patterns, parted by spaces. One with `*`, `?` or `[...]` is matched as the shell does, against the
    normalised word. Any other is a word in ordinary spelling, and with a `+` before it may have Arabic proclitics.
    A `!` before a pattern shuts its words out of the field.

    >>> fields = Patterns(["+عبد أبو", "ال??*", "???* !ال*"], str.split)
    >>> fields.matching("وعبد"), fields.matching("البر"), fields.matching("في")
    (frozenset({0, 2}), frozenset({1}), frozenset())
    """

    def __init__(self, fields: Iterable[str], normalize: Callable[[str], list[str]]) -> None:
        # Each pattern has its effects: the index of a field, and whether it lets words in or shuts them out.
        self._words: dict[str, list[tuple[int, bool]]] = {}
        wildcards: dict[str, list[tuple[int, bool]]] = {}
        for index, field in enumerate(fields):
            for written in field.split():
                pattern, effect = written.removeprefix("!"), (index, not written.startswith("!"))
                if any(sign in pattern for sign in "*?["):
                    wildcards.setdefault(pattern, []).append(effect)
                elif len(words := normalize(pattern.removeprefix("+"))) == 1:
                    for word in clitics.with_proclitics(words[0]) if pattern.startswith("+") else words:
                        self._words.setdefault(word, []).append(effect)
        self._tests = [(re.compile(fnmatch.translate(glob)).match, effects) for glob, effects in wildcards.items()]
        self.matching = lru_cache(_REMEMBERED_WORDS)(self._matching)
        """The indices of the fields that a word matches."""

    def _matching(self, word: str) -> frozenset[int]:
        effects = [*self._words.get(word, ()), *(each for test, some in self._tests if test(word) for each in some)]
        return frozenset(index for index, lets_in in effects if lets_in and (index, False) not in effects)
