"""sclite's syntax for references: `{ a / b c / @ }`, optional words in `(brackets)`, and `frag-` `-ments`.

All of it is made of whole tokens, so a brace inside a word is a letter, as it is in Buckwalter's transliteration.
"""

import re
from enum import IntEnum, IntFlag
from functools import lru_cache
from itertools import chain, compress, pairwise
from operator import itemgetter

import numpy as np

from arabicwer.errors import InputError, LimitError, Place
from arabicwer.messages import Message
from arabicwer.sequences import Flags
from arabicwer.text import unicode


class Kind(IntEnum):
    """What an item is. The signs are in the order of `SIGNS`."""

    WORDS = 0
    OPEN = 1
    BAR = 2
    CLOSE = 3
    NOTHING = 4


class Mark(IntFlag):
    """What is written on a single word."""

    OPTIONAL = 1
    BEGINNING = 2
    ENDING = 4


SIGNS = "{/}@"
_DIRECTION_MARKS = "\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
_DIRECTED_SIGN = rf"(?<!\S)[{_DIRECTION_MARKS}]*+([{SIGNS}])[{_DIRECTION_MARKS}]*+(?!\S)"
MAX_NESTING = 30
"""Of alternatives inside alternatives."""

_SPACE, _LETTER = unicode.WHITE_SPACE.pattern, (~unicode.WHITE_SPACE).pattern
_MAY_BE_SYNTAX = re.compile(rf"{_SPACE}([{SIGNS}(-]{_LETTER}*+|{_LETTER}++(?<=-))")
_JOINED_BRACES = re.compile(rf"\{{(?<!{_LETTER}.)(?={_LETTER})[^{{}}/]*+/[^{{}}]*+(?<!\s)\}}(?!\S)")
"""From a brace at the start of a word, over a slash, to a brace at the end of one."""
_SPACES = "".join(chr(point) for span in unicode.WHITE_SPACE.spans for point in range(*span))

Item = tuple[int, int, str, str]
"""A sign, a marked word or a run of plain words: its `Kind`, its `Mark`s, and its text with and without them."""

_WORDS, _OPEN, _BAR, _CLOSE, _NOTHING = map(int, Kind)  # many times quicker to reach than the members
OPEN, BAR, CLOSE, NOTHING = _SIGN_ITEMS = [(kind, 0, sign, sign) for kind, sign in enumerate(SIGNS, 1)]
_BY_SIGN = dict(zip(SIGNS, _SIGN_ITEMS, strict=True))


def split(text: str, *, sclite: bool, signs: bool = True) -> list[Item]:
    """The items of a text, unchecked. A slash outside braces is an ordinary word, as it is to sclite.

    Args:
        text: A reference or, without `signs`, a hypothesis.
        sclite: Whether to follow sclite, to which `-5` is a fragment too.
        signs: Whether braces are syntax.

    >>> [written for _, _, written, _ in split("a / b { c / @ } (d) e- -5", sclite=False)]
    ['a / b', '{', 'c', '/', '@', '}', '(d)', 'e-', '-5']
    """
    items: list[Item] = []
    parts = iter(_MAY_BE_SYNTAX.split(" " + with_bare_signs(text)))
    run, depth = next(parts), 0
    for token, following in zip(parts, parts, strict=True):
        item = _BY_SIGN.get(token) if signs else None
        if item is OPEN:
            depth += 1
        elif item is CLOSE:
            depth -= 1
        elif item is None:
            item = _marked_word(token, sclite)
        if item is None or (item is BAR and not depth):
            run = f"{run} {token}{following}"
            continue
        run = run.strip(_SPACES)
        if run:
            items.append((_WORDS, 0, run, run))
        items.append(item)
        run = following
    run = run.strip(_SPACES)
    return [*items, (_WORDS, 0, run, run)] if run else items


@lru_cache(maxsize=1 << 14)
def _marked_word(token: str, sclite: bool) -> Item | None:
    if token == "@":  # in a hypothesis, sclite's empty word is simply no word
        return _WORDS, Mark.OPTIONAL.value, token, ""
    marks, stem, inner = Mark(0), token, token[1:-1]
    # By our conventions the word that is chosen is read again, and must not turn out to be syntax.
    if inner and token == f"({inner})" and (sclite or not (inner in _BY_SIGN or inner[0] == "(")):
        marks, stem = Mark.OPTIONAL, inner
    if len(stem) > 1 and stem[0] == "-" and not (sclite and marks):  # sclite sees no hyphen behind a bracket
        if sclite or _is_fragment(stem[1:]):
            marks, stem = marks | Mark.ENDING, stem[1:]
    elif len(stem) > 1 and stem[-1] == "-" and (sclite or _is_fragment(stem[-2::-1])):
        marks, stem = marks | Mark.BEGINNING, stem[:-1]
    return (_WORDS, marks.value, token, stem) if marks else None


def _is_fragment(from_the_hyphen: str) -> bool:
    """Whether a hyphen cuts a word short, and is not a minus sign or part of a dash."""
    return any(map(str.isalpha, from_the_hyphen)) and not (from_the_hyphen[0].isdecimal() or from_the_hyphen[0] == "-")


def parse_reference(text: str, *, sclite: bool) -> list[Item]:
    """The items of a reference. By our own conventions, `(a)` is read as `{ a / @ }`.

    Raises:
        InputError: Its braces do not match or are joined to words, or an alternative is empty.
        LimitError: Alternatives nest deeper than `MAX_NESTING`.
    """
    items = split(text, sclite=sclite)
    if "{" in text or "}" in text:
        _check_braces([item[0] for item in items], text)
    if sclite or "(" not in text:
        return items
    written_out: list[Item] = []
    for kind, marks, written, stem in items:
        if marks & Mark.OPTIONAL.value:
            written_out += OPEN, (kind, marks - Mark.OPTIONAL.value, written[1:-1], stem), BAR, NOTHING, CLOSE
        else:
            written_out.append((kind, marks, written, stem))
    return written_out


def parse_hypothesis(text: str, *, sclite: bool) -> list[Item]:
    """The items of a hypothesis, in which only sclite reads optional words and fragments."""
    if sclite and ("(" in text or "-" in text or "@" in text):
        return split(text, sclite=True, signs=False)
    text = text.strip(_SPACES)
    return [(_WORDS, 0, text, text)] if text else []


def _check_braces(kinds: list[int], text: str) -> None:
    depth, previous, has_empty = 0, _WORDS, False
    for kind in kinds:
        if kind == _OPEN:
            depth += 1
            if depth > MAX_NESTING:
                raise LimitError(
                    Message(
                        "Its alternatives are nested more than {limit} deep, which is the limit.", limit=MAX_NESTING
                    ),
                    remedy=Message("Write the inner alternatives out in full."),
                )
        elif kind in (_BAR, _CLOSE):
            depth -= kind == _CLOSE
            has_empty = has_empty or previous in (_OPEN, _BAR)
            if depth < 0:
                raise InputError(
                    Message("A closing brace has no opening brace."),
                    remedy=Message("Open it with a brace that has a space on each side: {{ a / b }}."),
                )
        previous = kind
    if depth:
        raise InputError(
            Message("An opening brace has no closing brace."),
            remedy=Message("Close it with a brace that has a space on each side: {{ a / b }}."),
        )
    if _JOINED_BRACES.search(with_bare_signs(text)):  # sclite would read `{a / b}` as alternatives, and we as words
        raise InputError(
            Message("The braces of some alternatives are joined to their words."),
            remedy=Message("Put a space on each side of every brace and slash: {{ a / b }}."),
        )
    if has_empty:
        raise InputError(
            Message("An alternative is empty."),
            remedy=Message("Write @ for an alternative that has no words: {{ a / @ }}."),
        )


class Items:
    """The items of a batch, as columns: those of some references, and then of their hypotheses if there are any.

    A *piece* is an item that is words and not a sign.

    Attributes:
        by_text: The items of each text.
        references: How many of the texts are references.
        owner: The text of each item.
        kind: The `Kind` of each item.
        marks: The `Mark`s of each item.

    >>> items = Items.read(["a { b c / @ } (d) e-"], [], str, sclite=True)
    >>> items.pieces()
    ['a', 'b c', 'd', 'e']
    >>> items.written(np.array([True, False, True, True]))
    ['a (d) e-']
    """

    def __init__(self, by_text: list[list[Item]], references: int) -> None:
        self.by_text, self.references, self.texts = by_text, references, len(by_text)
        self._items = items = list(chain.from_iterable(by_text))
        self.owner = np.arange(self.texts).repeat(list(map(len, by_text)))
        self.kind = np.frombuffer(bytes(map(itemgetter(0), items)), np.uint8)
        self.marks = np.frombuffer(bytes(map(itemgetter(1), items)), np.uint8)
        self.is_piece: Flags = self.kind == _WORDS
        self.branching = not self.is_piece.all()

    @classmethod
    def read(cls, references: list[str], hypotheses: list[str], place: Place, *, sclite: bool) -> "Items":
        """Parse some texts. `place` names one for an error, counting the references and then the hypotheses."""
        by_text: list[list[Item]] = []
        try:
            for text in references:
                by_text.append(parse_reference(text, sclite=sclite))
        except InputError as error:
            raise error.at(place(len(by_text))) from None
        return cls(by_text + [parse_hypothesis(text, sclite=sclite) for text in hypotheses], len(references))

    def branching_rows(self) -> list[int]:
        """The references that have any signs."""
        return np.bincount(self.owner[~self.is_piece]).nonzero()[0].tolist()

    def marked_rows(self) -> list[int]:
        """The texts that have a marked word."""
        return np.bincount(self.owner[self.marks > 0]).nonzero()[0].tolist()

    def pieces(self) -> list[str]:
        """The words of each piece, without their marks."""
        return list(map(itemgetter(3), compress(self._items, self.is_piece.tobytes())))

    def written(self, chosen: Flags | None = None, *, marks: bool = True) -> list[str]:
        """Each text, made of its pieces or of the `chosen` ones, with or without the marks on its words."""
        kept = self.is_piece.copy()
        if chosen is not None:
            kept[self.is_piece] = chosen
        pieces = list(map(itemgetter(2 if marks else 3), compress(self._items, kept.tobytes())))
        bounds = self.owner[kept].searchsorted(np.arange(self.texts + 1)).tolist()
        return [" ".join(pieces[start:stop]) for start, stop in pairwise(bounds)]


def with_bare_signs(text: str) -> str:
    """Turn into spaces the invisible marks that editors put around a sign in right-to-left text."""
    if not text.isprintable():
        return re.sub(_DIRECTED_SIGN, lambda sign: sign[1].ljust(len(sign[0])), text)
    return text


def holds_alternatives(text: str) -> bool:
    """Whether a text has the tokens `{`, `/` and `}` in that order, as speech never does.

    >>> holds_alternatives("a { b / c }"), holds_alternatives("{ music } 1 / 2"), holds_alternatives("{bn / $y}")
    (True, False, False)
    """
    if "{" not in text or "/" not in text:
        return False
    tokens = iter(unicode.split(with_bare_signs(text)))
    return all(sign in tokens for sign in "{/}")


def first_with_alternatives(texts: list[str]) -> int | None:
    """The first text that `holds_alternatives`. Ordinary text costs one join and one search for a character."""
    joined = "".join(texts)
    if "{" not in joined or "/" not in joined:
        return None
    return next((row for row, text in enumerate(texts) if holds_alternatives(text)), None)


def has_syntax(text: str) -> bool:
    """Whether a text means something else as sclite's syntax than as words."""
    return any(sign in text for sign in "{(-@") and any(kind or marks for kind, marks, _, _ in split(text, sclite=True))
