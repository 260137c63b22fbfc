"""The patterns in the tables of rules: which words a row is for, and where in a word it applies.

The `before` and `after` columns are regular expressions without repetition, in which `{name}` stands for a named
pattern. Leaving repetition out keeps the time to test a row short, and the syntax is then the same in every engine.
"""

import fnmatch
import re
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache

from arabicwer.errors import PolicyError
from arabicwer.rules import clitics

_REMEMBERED_WORDS = 1 << 16

_NAME = re.compile(r"\{([^{}]*)\}")
_NOT_ALLOWED = re.compile(r"[*+{}\\]|\(\?(?![:!=])")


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
        self._stems: dict[str, list[tuple[int, bool]]] = {}
        wildcards: dict[str, list[tuple[int, bool]]] = {}
        for index, field in enumerate(fields):
            for written in field.split():
                pattern, effect = written.removeprefix("!"), (index, not written.startswith("!"))
                if any(sign in pattern for sign in "*?["):
                    wildcards.setdefault(pattern, []).append(effect)
                    continue
                words = normalize(pattern.removeprefix("+"))
                if len(words) == 1:
                    listed = self._stems if pattern.startswith("+") else self._words
                    listed.setdefault(words[0], []).append(effect)
        self._tests = [(re.compile(fnmatch.translate(glob)).match, effects) for glob, effects in wildcards.items()]
        self.matching = lru_cache(_REMEMBERED_WORDS)(self._matching)
        """The indices of the fields that a word matches."""

    def _matching(self, word: str) -> frozenset[int]:
        effects = [*self._words.get(word, ())]
        effects += (each for _, stem in clitics.proclitic_splits(word) for each in self._stems.get(stem, ()))
        effects += (each for test, some in self._tests if test(word) for each in some)
        return frozenset(index for index, lets_in in effects if lets_in and (index, False) not in effects)


def expanded(pattern: str, classes: Mapping[str, str]) -> str:
    """Put each class in place of its name, and check the result.

    >>> expanded("^{vowel}?t", {"vowel": "a|e"})
    '^(?:a|e)?t'

    Raises:
        PolicyError: If a name is unknown, or the pattern is not valid.
    """
    unknown = [name for name in _NAME.findall(pattern) if name not in classes]
    if unknown:
        raise PolicyError(f"The pattern {pattern!r} names {{{unknown[0]}}}, which is not one of {', '.join(classes)}.")
    whole = _NAME.sub(lambda name: f"(?:{classes[name[1]]})", pattern)
    found = _NOT_ALLOWED.search(whole)
    if found:
        raise PolicyError(f"The pattern {pattern!r} may not hold {found[0]!r}.")
    return whole


def compiled(pattern: str) -> re.Pattern[str]:
    """Compile a pattern that was made from a table.

    Raises:
        PolicyError: If it is not valid.
    """
    try:
        return re.compile(pattern)
    except re.error as error:
        raise PolicyError(f"The pattern {pattern!r} is not valid: {error.msg}.") from None


class Context:
    """What must stand before some letters of a word, and after them. An empty pattern asks for nothing.

    A `before` that starts with "!" names what must not stand there. `may_start` says whether the context can hold at
    the start of a word.

    >>> soft = Context("", "[ei]", {})
    >>> soft.holds("city", 0, 1), soft.holds("cat", 0, 1)
    (True, False)
    """

    def __init__(self, before: str, after: str, classes: Mapping[str, str]) -> None:
        self._negated, before = before.startswith("!"), before.removeprefix("!")
        self._before = compiled(f"(?:{expanded(before, classes)})$").search if before else None
        self.after = expanded(after, classes)
        self._after = compiled(self.after).match if after else None
        self.may_start = not self._before or (self._before("") is None) == self._negated

    def holds(self, word: str, start: int, stop: int) -> bool:
        """Whether `word[start:stop]` stands in this context."""
        if self._after and not self._after(word, stop):
            return False
        return not self._before or (self._before(word, 0, start) is None) == self._negated
