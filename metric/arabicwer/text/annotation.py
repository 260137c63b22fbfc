"""Find what is not speech in a transcript: annotators' tags, and a recogniser's special tokens.

Brackets alone do not make a tag. Code-switching corpora such as Mixat put spoken English in square brackets, and
writers quote in braces. So a span is either certainly a tag, or doubtful, or left alone.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from arabicwer.errors import PolicyError
from arabicwer.text import unicode
from arabicwer.text.steps import TextStep, Translation

ROLES = ("tag", "head", "word", "bare")
"""`tag` is a tag in any marks. `head` is too, and in square brackets or braces more words may follow it. `word` is a
tag in any marks but square brackets, where it may be spoken English. `bare` is a tag even without marks."""

MAX_WORDS = 3
"""In a span that is taken for a tag, or a doubtful one, without being listed."""

_NOTES = "\N{EIGHTH NOTE}\N{BEAMED EIGHTH NOTES}"
_FOLDS = dict(zip("أإآٱىیةہۃھک_-", "ااااييههههك  ", strict=True))


class Span(NamedTuple):
    """A part of a text, what stands inside its marks, and whether it is surely not speech."""

    start: int
    stop: int
    content: str
    certain: bool


def _in_key(char: str) -> str:
    kept = char in unicode.characters("{L} {Nd} {White_Space}") and char != "\N{ARABIC TATWEEL}"
    return _FOLDS.get(char, char if kept else "")


_KEY_CHARACTERS = Translation(_in_key)


def _key(content: str) -> tuple[str, ...]:
    """The words of a tag, without the differences of spelling and case that annotators' keyboards make."""
    return tuple(content.translate(_KEY_CHARACTERS).lower().split())


def _shape(char: str) -> str:
    """A letter is "a", and any other part of a word "0". Unicode's classes would be slow to compile in a pattern."""
    if char in unicode.characters("{L}"):
        return "a"
    return "0" if char in unicode.characters("{M} {Nd} _") else char


_SHAPES = Translation(_shape)
_MARKED = "|".join(
    [
        r"(?P<special><\|[^|<>\s]{1,40}\|>)",
        r"(?<!<)</?(?P<angled>a(?:[^<>\n]{0,58}[^<>\s])?)(?: /)?>(?!>)",
        r"\[(?P<square>[^][\n]{1,60})\]",
        r"\{(?P<braced>[^{}\n]{1,60})\}",
        r"\((?P<round>[^()[\]{}<>\n]{1,60})\)",
        r"(?:\*|\+\+|<<)(?P<marked>[^*+<>[\]{}()\n]{1,30})(?:\*|\+\+|>>)",
        r"(?<![a0])[#%](?P<prefixed>a[a0]{0,59})",
        f"(?P<notes>[{_NOTES}]+)",
    ]
)
"""Matches the shapes of a span. Each form is a group, which holds what stands inside the marks."""
_BEFORE_LETTERS, _LONGEST = "<#%", 70
"""The signs that start the forms with letters in them, and more characters than any of those forms reads."""


class Annotation(TextStep):
    """Finds annotation. As a step, it turns what is certainly annotation into a space.

    Args:
        rows: A word or phrase, and one of `ROLES`.

    >>> step = Annotation([("ضحك", "tag")])
    >>> step("<|ar|>نعم [ضحك] ال[system] <unk>").split()
    ['نعم', 'ال[system]']
    """

    def __init__(self, rows: Iterable[Sequence[str]]) -> None:
        self._roles: dict[tuple[str, ...], str] = {}
        bare = []
        for written, role in rows:
            if role not in ROLES:
                raise PolicyError(f"The role {role!r} is not one of {', '.join(ROLES)}.")
            self._roles[_key(written)] = role
            if role == "bare":
                bare.append(written)
        self.signs = (*"<[{(#%*", "++", *_NOTES, *bare)
        self._bare = bare
        self._next_sign = re.compile("|".join(map(re.escape, self.signs))).search
        self._marked = re.compile(_MARKED).match

    def spans(self, text: str) -> Iterator[Span]:
        """The certain and the doubtful spans of a text, in order."""
        read = 0
        while sign := self._next_sign(text, read):
            start = sign.start()
            # Shapes are slow to find, so they are found only where they matter.
            first, by_shape = max(start - 1, 0), text[start] in _BEFORE_LETTERS
            seen, offset = (text[first : start + _LONGEST].translate(_SHAPES), first) if by_shape else (text, 0)
            match = self._marked(seen, start - offset)
            if match:
                kind, read = str(match.lastgroup), offset + match.end()
                content = text[offset + match.start(kind) : offset + match.end(kind)]
                certain = self._is_certain(kind, _key(content), text[max(start - 2, 0) : start])
                if certain is not None:
                    yield Span(start, read, content, certain)
            elif word := self._bare_word(text, start):
                read = start + len(word)
                yield Span(start, read, word, True)
            else:
                read = start + 1

    def _bare_word(self, text: str, start: int) -> str:
        """The tag without marks that stands at a place as a whole word, if any does."""
        for word in self._bare:
            if text.startswith(word, start):
                neighbours = text[start - 1 : start] + text[start + len(word) : start + len(word) + 1]
                if {"a", "0"}.isdisjoint(neighbours.translate(_SHAPES)):
                    return word
        return ""

    def _is_certain(self, kind: str, words: tuple[str, ...], before: str) -> bool | None:
        """True for a tag, False for a doubtful span, and None for speech."""
        role = self._roles.get(tuple(word for word in words if not word.isdigit()))  # it may give its time
        if kind in ("special", "notes") or (kind == "angled" and len(words) <= MAX_WORDS):
            return True
        if kind == "square" and any(word.isascii() for word in words):
            if not role or (role == "word" and before and before[-1] in unicode.characters("{L}")):
                return None
            return role != "word"
        if role or (kind in ("square", "braced") and self._roles.get(words[:1]) == "head"):
            return True
        if kind == "prefixed" and before.rstrip()[-1:].isdigit():  # the percent sign of a number
            return None
        most = {"square": MAX_WORDS, "braced": 1, "prefixed": MAX_WORDS}.get(kind, 0)
        if kind == "round" and self._roles.get(words[:1]) == "head":
            most = MAX_WORDS
        return False if 0 < len(words) <= most and all(map(str.isalpha, words)) else None

    def apply(self, text: str) -> str:
        cuts = [0, *(end for span in self.spans(text) if span.certain for end in span[:2]), len(text)]
        return " ".join(text[start:stop] for start, stop in zip(cuts[::2], cuts[1::2], strict=True))
