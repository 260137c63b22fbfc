"""The `before` and `after` columns of a table of spelling rules: where in a word a row applies.

Each is a regular expression without repetition, in which `{name}` stands for a named pattern. Leaving repetition out
keeps the time to test a row short, and the syntax is then the same in every regular expression engine.
"""

import re
from collections.abc import Mapping

_NAME = re.compile(r"\{([^{}]*)\}")
_NOT_ALLOWED = re.compile(r"[*+{}\\]|\(\?(?![:!=])")


def expanded(pattern: str, classes: Mapping[str, str]) -> str:
    """Put each class in place of its name, and check the result.

    >>> expanded("^{vowel}?t", {"vowel": "a|e"})
    '^(?:a|e)?t'

    Raises:
        ValueError: If a name is unknown, or the pattern is not valid.
    """
    if unknown := [name for name in _NAME.findall(pattern) if name not in classes]:
        raise ValueError(f"the pattern {pattern!r} names {{{unknown[0]}}}, which is not one of {', '.join(classes)}")
    whole = _NAME.sub(lambda name: f"(?:{classes[name[1]]})", pattern)
    if found := _NOT_ALLOWED.search(whole):
        raise ValueError(f"the pattern {pattern!r} may not hold {found[0]!r}")
    return whole


def compiled(pattern: str) -> re.Pattern[str]:
    """Compile a pattern that was made from a table.

    Raises:
        ValueError: If it is not valid.
    """
    try:
        return re.compile(pattern)
    except re.error as error:
        raise ValueError(f"the pattern {pattern!r} is not valid: {error.msg}") from None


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
