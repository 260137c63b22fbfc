"""A batch of texts as *items*: runs of plain words, single marked words, and the signs between them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from arabicwer.align.syntax.signs import Kind, Mark
from arabicwer.align.syntax.tokens import Place, Tokens
from arabicwer.errors import InputError
from arabicwer.sequences import Flags, Indices
from arabicwer.wording import Message

_OPTIONAL_AS_ALTERNATIVES = np.array([Kind.OPEN, Kind.WORDS, Kind.BAR, Kind.NOTHING, Kind.CLOSE], np.uint8)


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
        tokens = Tokens(references, hypotheses, place, sclite)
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

    def marked_rows(self) -> list[int]:
        """The texts that have a marked word."""
        rows: list[int] = np.bincount(self.owner[self.marks > 0]).nonzero()[0].tolist()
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
