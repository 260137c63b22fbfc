"""Find and check the tokens of a batch of texts, all at once."""

import re
from collections.abc import Callable

import numpy as np

from arabicwer.align.syntax.signs import SIGNS, Kind, Mark, with_bare_signs
from arabicwer.errors import InputError, LimitError
from arabicwer.sequences import code_points
from arabicwer.text import unicode
from arabicwer.wording import Message, Text

Place = Callable[[int], Text]
"""Names a row, for errors."""

MOST_NESTING = 30
"""Alternatives inside alternatives."""

_KINDS = np.zeros(128, np.uint8)
_KINDS[list(SIGNS.encode())] = Kind.OPEN, Kind.BAR, Kind.CLOSE, Kind.NOTHING
_IS_SPACE = np.zeros(unicode.WHITE_SPACE.edges[-1] + 1, bool)
_IS_SPACE[[point for span in unicode.WHITE_SPACE.spans for point in range(*span)]] = True
_JOINED_BRACES = re.compile(r"\{[^{}/]*+/[^{}]*+(?<!\s)\}(?!\S)")
"""From a brace at the start of a word, over a slash, to a brace at the end of one."""


class Tokens:
    """The tokens of some texts, each with its kind, its marks and its span with and without them."""

    def __init__(self, references: list[str], hypotheses: list[str], place: Place, sclite: bool) -> None:
        texts = references + hypotheses
        self.joined, self.place = with_bare_signs(" ".join(["", *texts, ""])), place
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


def _is_fragment(from_the_hyphen: str) -> bool:
    """Whether a hyphen cuts a word short, and is not a minus sign or part of a dash."""
    return any(map(str.isalpha, from_the_hyphen)) and not (from_the_hyphen[0].isdecimal() or from_the_hyphen[0] == "-")
