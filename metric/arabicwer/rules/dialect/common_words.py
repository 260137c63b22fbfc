"""The guard against false merges: two spellings are not variants if each is a common word in its own right."""

from arabicwer.rules.dialect.changes import Change
from arabicwer.rules.dialect.conditions import EVEN_IF_COMMON

MIN_STEM_LETTERS = 3
"""Letters. Taking affixes off a word may leave a shorter common word by chance."""


class CommonWords:
    """The common words, which are also recognised between affixes.

    Args:
        words: Normalised.
        articles: Prefixes that can be taken off whatever follows.
        prefixes: Those that are taken off only if the same letter follows in both words. So بحب and باحب are not taken
            for حب and احب.
        suffixes: Likewise at the end.

    >>> common = CommonWords({"قلم", "الم"}, {"ال"}, set(), {"ي"})
    >>> common.both("قلمي", "المي"), common.both("قوي", "اوي")
    (True, False)
    """

    def __init__(
        self, words: frozenset[str], articles: frozenset[str], prefixes: frozenset[str], suffixes: frozenset[str]
    ) -> None:
        self._words, self._articles, self._prefixes, self._suffixes = words, articles, prefixes, suffixes

    def holds(self, word: str) -> bool:
        """Whether a word is common, alone or after و."""
        return word in self._words or (word[0] == "و" and word[1:] in self._words)

    def both(self, one: str, other: str) -> bool:
        """Whether two different words are both common, as they are or without the same affixes."""
        words = self._words
        if one in words and other in words:
            return True
        shortest = min(len(one), len(other))
        starts, ends = [0], [0]
        for size in range(1, shortest - 1):
            if one[size - 1] != other[size - 1]:
                break
            if one[:size] in self._articles or (one[size] == other[size] and one[:size] in self._prefixes):
                starts.append(size)
        for size in range(1, shortest - MIN_STEM_LETTERS + 1):
            if one[-size] != other[-size]:
                break
            if one[-size:] in self._suffixes:
                ends.append(size)
        return any(
            one[start : len(one) - end] in words and other[start : len(other) - end] in words
            for start in starts
            for end in ends
            if shortest - start - end >= MIN_STEM_LETTERS or (not end and one[:start] in self._articles)
        )

    def forbid(self, one: str, other: str, changes: tuple[Change, ...]) -> bool:
        """Whether the changes, together or any one alone, lead from a common word to another.

        One alone matters because a second change would hide it: كاتبو is not common, but it is no variant of كتبه.
        """
        guarded = [change for change in changes if not change.conditions & EVEN_IF_COMMON]
        if guarded and self.both(one, other):
            return True
        return len(changes) > 1 and any(
            self.both(one, one[:i] + other_letter + one[i + len(letter) :])
            or self.both(other, other[:j] + letter + other[j + len(other_letter) :])
            for i, j, letter, other_letter, _, _ in guarded
        )
