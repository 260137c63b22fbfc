"""A run of words and the marks between them, as the tokens that the readers work on; and what the readers give back."""

from bisect import bisect_right
from collections.abc import Hashable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from arabicwer.numbers.glued import Cutter
from arabicwer.numbers.lexicon import Lexicon, Measure, Value
from arabicwer.numbers.tokens import Token, is_digits
from arabicwer.rules.clitics import ARTICLE
from arabicwer.rules.gaps import JOINING_BREAKS

KINDS = (
    "numbers",
    "decimals",
    "signs",
    "ordinals",
    "fractions",
    "digit_sequences",
    "ranges",
    "percent",
    "units",
    "currencies",
    "dates",
    "times",
)
"""The names of the rules. Where a match needs several, it is named after the last of them."""
NEED_DIGITS = frozenset(["ordinals", "digit_sequences", "ranges", "dates", "times"])
"""The kinds whose readings are sure only in digits. A pair without digits is spared them."""
YEARS = range(1000, 2101)
YEARS_APART = "years_apart"
"""The option under which a year does not multiply the scale word after it. The readers find it among the kinds."""

_SYMBOLS = "%$"
"""Part of a numeral, though a policy may have removed them."""
_INSIDE_ABBREVIATIONS = frozenset("./")
_LONGEST_ABBREVIATION = 3
_PAST_THE_END = [Token("", "")] * 8
"""More empty tokens than any reader looks ahead, so that none has to watch for the end."""


class Amount(NamedTuple):
    """A value that ends before token `end`. For `kind` and `sure`, see `Reading`."""

    value: Value
    end: int
    kind: str = "numbers"
    sure: bool = True


class Reading(NamedTuple):
    """The tokens from `start` up to `end` can have this `meaning`.

    Attributes:
        kind: The rule that reads them so.
        sure: Two readings match only if one of them is sure. Words that a numeral merely can stand for are not:
            الخامس and الخامسة may both be written 5, but are not each other.
        keeps_article: False if a numeral would be written without the article that the first word has.
    """

    start: int
    end: int
    meaning: Hashable
    kind: str
    sure: bool = True
    keeps_article: bool = True


class Position(NamedTuple):
    """Some tokens lie in the words from `start` up to `stop`, with `lead` before them and `tail` after them."""

    start: int
    stop: int
    lead: str
    tail: str


class Line:
    """The tokens of a run. Each mark between two words is a token too, so no number runs across one unawares.

    Args:
        words: Normalised words.
        gaps: What stood before each, and after the last.
    """

    def __init__(self, words: Sequence[str], gaps: Sequence[str], lexicon: Lexicon, cut: Cutter) -> None:
        self.lexicon = lexicon
        self._measures: dict[int, list[tuple[int, Measure]]] = {}
        self._terms: dict[int, list[tuple[int, str]]] = {}
        pieces: list[str] = []
        self._starts: list[int] = []
        self._ends: list[int] = []
        size = 0
        parts = [self._gap(*around) for around in zip(["", *words], gaps, [*words, ""], strict=True)]
        for word, (_, mark, before), (after, _, _) in zip(words, parts, parts[1:], strict=False):
            own = [*before, *cut(word), *after]
            if mark:
                pieces.append(mark)
                size += len(mark)
            pieces += own
            self._starts.append(size)
            size += sum(map(len, own))
            self._ends.append(size)
        self._text = "".join(pieces)
        tokens: list[Token] = []
        for prefix, stem in lexicon.tokenize(pieces):
            first, *rest = lexicon.teens.get(stem, [stem])  # the first word of أحد عشر can be Sunday
            tokens += [Token(prefix, first), *(Token("", word) for word in rest)]
        self._size, self.tokens = len(tokens), tokens + _PAST_THE_END
        self._offsets = [0, *accumulate(len(prefix) + len(stem) for prefix, stem in tokens)]

    def _gap(self, before: str, gap: str, after: str) -> tuple[str, str, str]:
        """A gap as a symbol of the word before, a mark, and a symbol of the word after. Each may be empty."""
        if not is_marked(gap):
            return "", "", ""
        gap = gap.replace("٪", "%").replace("٫", ".").removesuffix(after[:1])
        trailing = leading = ""
        for symbol in _SYMBOLS:
            if symbol in gap and symbol not in before and symbol not in after:
                is_trailing = not after[:1].isdigit() or (before[-1:].isdigit() and not gap.endswith(symbol))
                trailing, leading = (symbol, "") if is_trailing else ("", symbol)
            gap = gap.replace(symbol, "")
        joins_prefix = gap == "-" and before in self.lexicon.tokenize.prefixes
        return trailing, gap if is_marked(gap) and not joins_prefix else "", leading

    def __len__(self) -> int:
        return self._size

    def bare(self, at: int) -> str:
        """The token's word, unless it has a prefix."""
        prefix, stem = self.tokens[at]
        return "" if prefix else stem

    def digits(self, at: int) -> str:
        """The token, if it is digits without a prefix."""
        word = self.bare(at)
        return word if is_digits(word) else ""

    def text(self, start: int, end: int) -> str:
        """Some tokens, without spaces."""
        return self._text[self._offsets[start] : self._offsets[end]]

    def has_article(self, at: int) -> bool:
        return without_article(self.tokens[at].prefix) != self.tokens[at].prefix

    def is_linked(self, at: int) -> bool:
        """Whether the token begins with "and"."""
        return self.tokens[at].prefix in self.lexicon.vocabulary["and"]

    def measures(self, at: int) -> list[tuple[int, Measure]]:
        """The end and each use of every word or symbol for a measure that starts at a token's stem."""
        if at not in self._measures:
            table = self.lexicon.measures
            found = self._phrases(at, self.tokens[at].stem)
            self._measures[at] = [(end, measure) for end, phrase in found for measure in table.get(phrase, ())]
        return self._measures[at]

    def terms(self, at: int, role: str) -> list[tuple[int, Value]]:
        """The end and the value of each term in this role that starts at a token, prefix and all."""
        phrases = self._terms.get(at)
        if phrases is None:
            phrases = self._terms[at] = list(self._phrases(at, "".join(self.tokens[at])))
        table = self.lexicon.terms[role]
        return [(end, value) for end, phrase in phrases for value in table.get(phrase, ())] if phrases else []

    def _phrases(self, at: int, phrase: str) -> Iterator[tuple[int, str]]:
        """The text from a token on, without spaces, for as long as something listed begins so."""
        end = at + 1
        while end <= len(self) and phrase in self.lexicon.beginnings:
            yield end, phrase
            end += self.tokens[end].stem in _INSIDE_ABBREVIATIONS
            following = "".join(self.tokens[end])
            if len(following) == 1 and len(phrase) > _LONGEST_ABBREVIATION:  # a stray letter does not end a name
                return
            phrase, end = phrase + following, end + 1

    def values(self, at: int, role: str) -> list[Value]:
        """The values that a token's stem has in this role. The list is empty if it does not have the role."""
        return self.lexicon.terms[role].get(self.tokens[at].stem, [])

    def past(self, at: int, *roles: str) -> int:
        """The position after the longest term of each role in turn. Any of them may be missing."""
        for role in roles:
            found = self.terms(at, role)
            if found:
                at = found[-1][0]
        return at

    def place(self, start: int, end: int) -> Position | None:
        """Where some tokens lie, less the prefix of the first. None if they are part of a numeral, or of mp3."""
        first, last = self._offsets[start] + len(self.tokens[start].prefix), self._offsets[end]
        word, stop = bisect_right(self._starts, first) - 1, bisect_right(self._starts, last - 1)
        lead, tail = self._text[self._starts[word] : first], self._text[last : self._ends[stop - 1]]
        is_name = lead and lead.isascii()
        return (
            Position(word, stop, lead, tail) if not is_name and (not lead + tail or (lead + tail).isalpha()) else None
        )


def is_marked(gap: str) -> bool:
    """Whether a gap holds a mark. Between numbers even a hyphen matters; the brackets that mark English do not."""
    return bool(gap.strip(JOINING_BREAKS + "[]").strip())


def without_article(prefix: str) -> str:
    """Some clitics, less the article that ends them.

    >>> [without_article(prefix) for prefix in ("وال", "لل", "ب")]
    ['و', 'ل', 'ب']
    """
    return prefix[:-1] if prefix.endswith("لل") else prefix.removesuffix(ARTICLE)
