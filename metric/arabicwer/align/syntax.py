"""Read sclite's syntax for references: `{ a / b c / @ }`, optional words in `(brackets)`, and `frag-` `-ments`.

All of it is made of whole tokens, so a brace inside a word is a letter, as it is in Buckwalter's transliteration. A
batch is read at once into *items*: runs of plain words, single marked words, and the signs between them.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from enum import IntEnum, IntFlag
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from arabicwer.errors import InputError, LimitError
from arabicwer.sequences import Indices, code_points
from arabicwer.text import unicode
from arabicwer.wording import Message, Text

Flags = NDArray[np.bool_]
Place = Callable[[int], Text]
"""Names a row, for errors."""

MOST_NESTING = 30
"""Alternatives inside alternatives."""


class Kind(IntEnum):
    """What an item is. The signs are in the order of `_SIGNS`."""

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


_SIGNS = "{/}@"
_KINDS = np.zeros(128, np.uint8)
_KINDS[list(_SIGNS.encode())] = Kind.OPEN, Kind.BAR, Kind.CLOSE, Kind.NOTHING
_OPTIONAL_AS_ALTERNATIVES = np.array([Kind.OPEN, Kind.WORDS, Kind.BAR, Kind.NOTHING, Kind.CLOSE], np.uint8)
_IS_SPACE = np.zeros(unicode.WHITE_SPACE.edges[-1] + 1, bool)
_IS_SPACE[[point for span in unicode.WHITE_SPACE.spans for point in range(*span)]] = True

_DIRECTION_MARKS = "\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
_DIRECTED_SIGN = rf"(?<!\S)[{_DIRECTION_MARKS}]*+([{_SIGNS}])[{_DIRECTION_MARKS}]*+(?!\S)"


def _with_bare_signs(text: str) -> str:
    """Turn into spaces the invisible marks that editors put around a sign in right-to-left text."""
    if any(mark in text for mark in _DIRECTION_MARKS):
        return re.sub(_DIRECTED_SIGN, lambda sign: sign[1].ljust(len(sign[0])), text)
    return text


def holds_alternatives(text: str) -> bool:
    """Whether a text has the tokens `{`, `/` and `}` in that order, as speech never does.

    >>> holds_alternatives("a { b / c }"), holds_alternatives("{ music } 1 / 2"), holds_alternatives("{bn / $y}")
    (True, False, False)
    """
    if "{" not in text or "/" not in text:
        return False
    tokens = iter(unicode.split(_with_bare_signs(text)))
    return all(sign in tokens for sign in "{/}")


def first_with_alternatives(texts: list[str]) -> int | None:
    """The first text that `holds_alternatives`. Ordinary text costs one join and one search for a character."""
    joined = "".join(texts)
    if "{" not in joined or "/" not in joined:
        return None
    return next((row for row, text in enumerate(texts) if holds_alternatives(text)), None)


@dataclass(frozen=True)
class Items:
    """Texts in sclite's syntax: some references, and then their hypotheses if there are any.

    Attributes:
        joined: All the texts in one string.
        references: How many of the texts are references.
        texts: How many texts there are.
        owner: The text of each item.
        kind: The `Kind` of each item.
        marks: The `Mark`s of each item.
        spans: Four rows of offsets into `joined`: where each item starts and stops, with and then without its marks.

    >>> items = Items.read(["a { b c / @ } (d) e-"], [], str, sclite=True)
    >>> items.pieces()
    ['a', 'b c', 'd', 'e']
    >>> items.written(np.array([True, False, True, True]))
    ['a (d) e-']
    """

    joined: str
    references: int
    texts: int
    owner: Indices
    kind: NDArray[np.uint8]
    marks: NDArray[np.uint8]
    spans: Indices

    @classmethod
    def read(cls, references: list[str], hypotheses: list[str], place: Place, *, sclite: bool) -> "Items":
        """Find the items of some texts.

        Args:
            references: Texts that may hold all of the syntax.
            hypotheses: Texts that are plain, but that sclite's conventions read optional words and fragments in.
            place: Names a text, counting the references and then the hypotheses.
            sclite: Whether to follow sclite. Otherwise `(a)` is read as `{ a / @ }`, and `-5` is no fragment.

        Raises:
            InputError: If the braces of a reference do not match, or an alternative is empty.
            LimitError: If alternatives nest deeper than `MOST_NESTING`.
        """
        tokens = _Tokens(references, hypotheses, place, sclite)
        special = (tokens.kind | tokens.marks) > 0
        begins = special.copy()
        begins[1:] |= special[:-1]
        begins[tokens.firsts[tokens.firsts < len(begins)]] = True
        first = begins.nonzero()[0]
        last = np.append(first[1:], len(begins))[: len(first)] - 1
        spans = np.array([tokens.starts[first], tokens.stops[last], tokens.stem_starts[first], tokens.stem_stops[last]])
        owner = tokens.firsts.searchsorted(first, side="right") - 1
        items = cls(
            tokens.joined, len(references), len(tokens.firsts), owner, tokens.kind[first], tokens.marks[first], spans
        )
        items._check_alternatives(place)
        return items if sclite else items._with_optional_words_as_alternatives()

    def _check_alternatives(self, place: Place) -> None:
        ends = (self.kind[1:] == Kind.BAR) | (self.kind[1:] == Kind.CLOSE)
        if len(empty := (ends & ((self.kind[:-1] == Kind.OPEN) | (self.kind[:-1] == Kind.BAR))).nonzero()[0]):
            raise InputError(Message("syntax.empty"), place(int(self.owner[empty[0]])), Message("syntax.empty.remedy"))

    def _with_optional_words_as_alternatives(self) -> "Items":
        optional = self.marks & Mark.OPTIONAL > 0
        if not optional.any():
            return self
        source = np.arange(len(optional)).repeat(np.where(optional, len(_OPTIONAL_AS_ALTERNATIVES), 1))
        kind, marks, spans = self.kind[source], self.marks[source], self.spans[:, source]
        made = optional[source]
        kind[made] = np.tile(_OPTIONAL_AS_ALTERNATIVES, np.count_nonzero(optional))
        marks[made] -= np.uint8(Mark.OPTIONAL)
        spans[0, made] += 1
        spans[1, made] -= 1
        return replace(self, owner=self.owner[source], kind=kind, marks=marks, spans=spans)

    @property
    def branching(self) -> bool:
        """Whether there are any signs."""
        return bool(self.kind.any())

    def branching_rows(self) -> list[int]:
        """The references that have any signs."""
        rows: list[int] = np.bincount(self.owner[~self.is_piece]).nonzero()[0].tolist()
        return rows

    @property
    def is_piece(self) -> Flags:
        """Which items are words and not signs."""
        return np.logical_not(self.kind)

    def pieces(self) -> list[str]:
        """The words of each item that has any, without their marks."""
        return self._cut(*self.spans[2:, self.is_piece])

    def _cut(self, starts: Indices, stops: Indices) -> list[str]:
        joined = self.joined
        return [joined[start:stop] for start, stop in zip(starts.tolist(), stops.tolist(), strict=True)]

    def written(self, chosen: Flags | None = None, *, marks: bool = True) -> list[str]:
        """Each text, made of its pieces or of the `chosen` ones, with or without the marks on its words."""
        items = self.is_piece.nonzero()[0][slice(None) if chosen is None else chosen]
        pieces = self._cut(*self.spans[slice(0, 2) if marks else slice(2, 4), items])
        bounds = self.owner[items].searchsorted(np.arange(self.texts + 1)).tolist()
        return [" ".join(pieces[start:stop]) for start, stop in pairwise(bounds)]

    def by_reference(self) -> Iterator[list[tuple[int, str]]]:
        """The items of each reference: the kind of each, and what is written."""
        count = self.owner.searchsorted(self.references)
        items = list(zip(self.kind[:count].tolist(), self._cut(*self.spans[:2, :count]), strict=True))
        bounds = self.owner.searchsorted(np.arange(self.references + 1)).tolist()
        return (items[start:stop] for start, stop in pairwise(bounds))

    def grouped(self, options: Indices, groups: Indices) -> "Items":
        """Make new references in which these ones, which must not branch, are the alternatives.

        Args:
            options: How many of these references each group of alternatives takes, in order.
            groups: How many groups each new reference takes.
        """
        lasts = options.cumsum() - 1
        closing = np.full(self.references, Kind.BAR, np.uint8)
        closing[lasts] = Kind.CLOSE
        texts = np.concatenate((lasts - options + 1, self.owner, np.arange(self.references)))
        order = texts.argsort(kind="stable")  # so within each text: an OPEN, its own items, a BAR or a CLOSE

        def placed(own: np.ndarray, opens: int = 0, closes: np.ndarray | int = 0) -> np.ndarray:
            around = np.full(len(options), opens), own, np.broadcast_to(closes, self.references)
            return np.concatenate(around).astype(own.dtype)[order]

        references = np.arange(len(groups)).repeat(groups).repeat(options)
        owners = np.append(references, np.arange(self.texts - self.references) + len(groups))
        return Items(
            self.joined,
            len(groups),
            len(groups) + self.texts - self.references,
            owners[texts[order]],
            placed(self.kind, Kind.OPEN, closing),
            placed(self.marks),
            np.array([placed(row) for row in self.spans]),
        )


class _Tokens:
    """The tokens of some texts, each with its kind, its marks and its span with and without them."""

    def __init__(self, references: list[str], hypotheses: list[str], place: Place, sclite: bool) -> None:
        texts = references + hypotheses
        self.joined, self.place = _with_bare_signs(" ".join(["", *texts, ""])), place
        self.points = code_points(self.joined)
        spaces = _IS_SPACE.take(self.points, mode="clip")
        bounds = (spaces[1:] != spaces[:-1]).nonzero()[0] + 1
        self.starts, self.stops = bounds[::2].copy(), bounds[1::2].copy()
        self.stem_starts, self.stem_stops = self.starts.copy(), self.stops.copy()
        sizes = np.fromiter(map(len, texts), np.intp, len(texts)) + 1
        self.firsts = self.starts.searchsorted(sizes.cumsum() - sizes)
        """The first token of each text."""
        self.said = int(self.firsts[len(references)]) if hypotheses else len(self.starts)
        """How many tokens the references have."""

        self.kind = _KINDS.take(self.points.take(self.starts), mode="clip") * (self.stops - self.starts == 1)
        self.kind[self.said :] *= (self.kind[self.said :] == Kind.NOTHING) & sclite
        self._match_braces()
        self.marks = np.zeros(len(self.starts), np.uint8)
        marked = len(self.starts) if sclite else self.said
        if "(" in self.joined:
            self._find_optional_words(marked, sclite)
        if "-" in self.joined:
            self._find_fragments(marked, sclite)
        if sclite and len(nothing := self.said + self.kind[self.said :].nonzero()[0]):
            # In a hypothesis, sclite's empty word is simply no word.
            self.kind[nothing], self.marks[nothing] = Kind.WORDS, Mark.OPTIONAL
            self.stem_stops[nothing] -= 1

    def _refuse(self, key: str, token: int, error: type[InputError] = InputError) -> InputError:
        row = int(self.firsts.searchsorted(token, side="right")) - 1
        cause = Message(f"syntax.{key}", limit=MOST_NESTING)
        return error(cause, self.place(row), Message(f"syntax.{key}.remedy"))

    def _match_braces(self) -> None:
        """Check the braces of each text. A slash outside them is an ordinary word, as it is to sclite."""
        signs = self.kind.nonzero()[0]
        kinds = self.kind[signs]
        depth = ((kinds == Kind.OPEN).astype(np.intp) - (kinds == Kind.CLOSE)).cumsum()
        is_last = np.diff(self.firsts.searchsorted(signs, side="right"), append=-1) != 0
        if len(wrong := ((depth < 0) | (is_last & (depth > 0))).nonzero()[0]):
            raise self._refuse("unopened" if depth[wrong[0]] < 0 else "unclosed", signs[wrong[0]])
        if depth.max(initial=0) > MOST_NESTING:
            raise self._refuse("deep", signs[depth.argmax()], LimitError)
        self.kind[signs[(kinds == Kind.BAR) & (depth == 0)]] = Kind.WORDS
        if "/" in self.joined:
            self._check_joined_braces()

    def _check_joined_braces(self) -> None:
        """Refuse `{a / b}`, which sclite would read as alternatives and we as words."""
        words = (self.kind[: self.said] == Kind.WORDS).nonzero()[0]
        opening = words[self.points.take(self.starts[words]) == ord("{")]
        rows = self.firsts.searchsorted(opening, side="right")
        stops = self.stops[np.append(self.firsts, len(self.stops))[rows] - 1]
        for token, start, stop in zip(opening.tolist(), self.starts[opening].tolist(), stops.tolist(), strict=True):
            if _JOINED_BRACES.match(self.joined, start, stop):
                raise self._refuse("joined", token)

    def _stem(self, token: int) -> str:
        return self.joined[self.stem_starts[token] : self.stem_stops[token]]

    def _find_optional_words(self, count: int, sclite: bool) -> None:
        starts, stops = self.starts[:count], self.stops[:count]
        bracketed = (self.points.take(starts) == ord("(")) & (self.points.take(stops - 1) == ord(")"))
        found = (bracketed & (stops - starts > len("()"))).nonzero()[0]
        if not sclite:  # the word that is chosen is read again, and must not turn out to be syntax
            inner = self.points.take(starts[found] + 1)
            is_sign = (_KINDS.take(inner, mode="clip") > 0) & (stops[found] - starts[found] == len("(@)"))
            found = found[~is_sign & (inner != ord("("))]
        self.marks[found] = Mark.OPTIONAL
        self.stem_starts[found] += 1
        self.stem_stops[found] -= 1

    def _find_fragments(self, count: int, sclite: bool) -> None:
        starts, stops = self.stem_starts[:count], self.stem_stops[:count]
        leads, trails = ((self.points.take(at) == ord("-")) & (stops - starts > 1) for at in (starts, stops - 1))
        if sclite:  # which sees no leading hyphen behind a bracket
            leads &= self.marks[:count] == 0
        endings, beginnings = leads.nonzero()[0], (trails & ~leads).nonzero()[0]
        if not sclite:
            endings = endings[np.array([_is_fragment(self._stem(token)[1:]) for token in endings], bool)]
            beginnings = beginnings[np.array([_is_fragment(self._stem(token)[-2::-1]) for token in beginnings], bool)]
        self.marks[endings] |= np.uint8(Mark.ENDING)
        self.marks[beginnings] |= np.uint8(Mark.BEGINNING)
        self.stem_starts[endings] += 1
        self.stem_stops[beginnings] -= 1


_JOINED_BRACES = re.compile(r"\{[^{}/]*+/[^{}]*+(?<!\s)\}(?!\S)")


def _is_fragment(from_the_hyphen: str) -> bool:
    """Whether a hyphen cuts a word short, and is not a minus sign or part of a dash."""
    return any(map(str.isalpha, from_the_hyphen)) and not (from_the_hyphen[0].isdecimal() or from_the_hyphen[0] == "-")
