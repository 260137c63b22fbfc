"""The words of numbers, and of what is said with them."""

import re
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache
from itertools import filterfalse
from typing import NamedTuple

import numpy as np

from arabicwer.errors import PolicyError
from arabicwer.numbers import vocabulary
from arabicwer.numbers.numerals import MINUS, POINT
from arabicwer.numbers.tokens import Tokenizer
from arabicwer.sequences import Flags

Value = int | Fraction

_OPENING_ROLES = ("ordinal", "foreign", "fraction", "adds")
_PREFIXED_ROLES = (*_OPENING_ROLES, "denominator", "hour", "day", "repeat")
_VALUED_ROLES = (*_OPENING_ROLES, "denominator", "ending", "month", "subunit", "repeat", "period", "period-symbol")
_OTHER_ROLES = (
    "weekday",
    "day",
    "of",
    "over",
    "less",
    "after",
    "to",
    "between",
    "year",
    "month-word",
    "era",
    "doubtful",
)
_CONTEXT_ROLES = ("of", "over", "less", "after", "to", "between", "day", "hour", "year", "month-word", "month")
_CLOCK_ROLES = ("hour", "oclock", "past", "before", "minute")
ROLES = (*_VALUED_ROLES, *_OTHER_ROLES, *_CLOCK_ROLES)
"""The roles of terms, beside those of `vocabulary.ROLES`. policies/lexicons/REVIEWING.md explains them."""
MEASURE_KINDS = ("currencies", "units", "percent", "counted")
_SIGNS = [(POINT, "point", ""), (MINUS, "minus", ""), ("+", "plus", "")]
_VALUE = re.compile(r"-?[0-9]{1,18}(\.[0-9]{1,6}|/[1-9][0-9]{0,5})?")


_TermRow = tuple[str, str, str]
"""A phrase, its role and its value."""


class Measure(NamedTuple):
    """One use of a word for a currency or a unit. Its `form` is "name", "dual" or "symbol"."""

    identity: str
    kind: str
    form: str


class Lexicon:
    """The tables of a rule, normalised; get one from `lexicon_of`. Phrases are held without their spaces.

    Attributes:
        terms: For each role, its words and their values.
        measures: The uses of each word. The first is what the word means; the rest are what it may be short for.
        teens: The two words of each listed phrase that is a unit and a ten.
        beginnings: Every way in which a term or a measure begins.
        context: Common words, such as "from", that are no part of how one number is written.
        counting: The stems that can equal other words, and not only digits.
        opening: The stems of which a reading needs at least one, unless it has digits.
    """

    def __init__(self, terms: tuple[_TermRow, ...], measures: tuple[tuple[str, Measure], ...]) -> None:
        self.terms: dict[str, dict[str, list[Value]]] = {role: {} for role in ROLES}
        self.measures: dict[str, list[Measure]] = {}
        numbers = [*_SIGNS, *(row for row in terms if row[1] in vocabulary.ROLES)]
        for phrase, role, value in terms:
            if role in ROLES:
                self.terms[role].setdefault(phrase.replace(" ", ""), []).append(simplified(Fraction(value or 0)))
        for word, measure in dict.fromkeys((phrase.replace(" ", ""), measure) for phrase, measure in measures):
            self.measures.setdefault(word, []).append(measure)

        teens = {word for word, role, _ in numbers if role == "teen"}
        phrases = (word.split(" ") for word, _, _ in numbers)
        self.teens = {"".join(words): words for words in phrases if len(words) == 2 and words[1] in teens}
        duals = self._measure_words("dual")
        prefixed = [word for role in _PREFIXED_ROLES for word in self.terms[role]]
        prefixed += [*duals, *self._measure_words("name")]
        self.tokenize = Tokenizer(vocabulary.Vocabulary(numbers), prefixed)
        self.vocabulary = self.tokenize.vocabulary

        counting = {*self.vocabulary.words("number", "bound", "scale"), *duals, *self.terms["fraction"]}
        self.counting = frozenset({*counting, *self.terms["adds"]})
        self.opening = self.counting.union(self.terms["ordinal"], self.terms["foreign"])
        listed = [*self.measures, *(word for words in self.terms.values() for word in words)]
        self.beginnings = frozenset(word[:size] for word in listed for size in range(1, len(word) + 1))
        spaced = [row[0] for row in terms] + [phrase for phrase, _ in measures]
        self._listed = frozenset([*listed, *" ".join(spaced).split(" ")])
        context = {word for role in _CONTEXT_ROLES for word in self.terms[role]}
        context |= {phrase.split(" ")[0] for phrase, measure in measures if measure.kind == "percent"}
        self.context = frozenset(filterfalse(self.opens, context - self.measures.keys() - self.tokenize.prefixes))

    def knows(self, word: str) -> bool:
        """Whether a word can take part in a reading."""
        return word in self._listed or self.tokenize.knows(word)

    def known_among(self, words: list[str]) -> Flags:
        """`knows`, for many words of which few are known."""
        return self.tokenize.known_among(words) | np.fromiter(map(self._listed.__contains__, words), bool, len(words))

    def opens(self, word: str) -> bool:
        """Whether a word is a form of one of the `opening` stems."""
        tokens = self.tokenize.form(word)
        return bool(tokens) and tokens[0].stem in self.opening

    def counts(self, word: str) -> bool:
        """Whether a word is a form of one of the `counting` stems."""
        tokens = self.tokenize.form(word)
        return bool(tokens) and tokens[0].stem in self.counting

    def _measure_words(self, form: str) -> list[str]:
        return [word for word, uses in self.measures.items() if uses[0].form == form]


_built = lru_cache(maxsize=8)(Lexicon)


def lexicon_of(tables: Mapping[str, list[list[str]]], normalize: Callable[[str], list[str]]) -> Lexicon:
    """The lexicon of a rule's tables. It is slow to build, so policies that spell its words alike share one.

    Raises:
        PolicyError: If a row is not valid.
    """

    def spellings(listed: str) -> list[str]:
        """A symbol that the policy removes is kept as written, as it is found in the gaps."""
        return [" ".join(normalize(word)) or word for word in map(str.strip, listed.split(",")) if word]

    terms: list[_TermRow] = []
    for listed, role, value in (*tables["numbers"], *tables["terms"]):
        _check_term(role, value)
        terms += [(phrase, role, value) for phrase in spellings(listed)]
    measures: list[tuple[str, Measure]] = []
    for identity, kind, *forms in tables["measures"]:
        if kind not in MEASURE_KINDS:
            raise PolicyError(f"The kind {kind!r} of {identity!r} is not one of {', '.join(MEASURE_KINDS)}.")
        for form, listed in zip(("name", "dual", "symbol"), forms, strict=True):
            measures += [(phrase, Measure(identity, kind, form)) for phrase in spellings(listed)]
    return _built(tuple(terms), tuple(measures))


def _check_term(role: str, value: str) -> None:
    if role in vocabulary.ROLES:
        vocabulary.check_row(role, value)
    elif role not in ROLES:
        raise PolicyError(f"The role {role!r} is not one of {', '.join((*vocabulary.ROLES, *ROLES))}.")
    elif (value or role in _VALUED_ROLES) and not (_VALUE.fullmatch(value) and (Fraction(value) or role == "foreign")):
        raise PolicyError(f"The value {value!r} is not a number such as 3, -0.25 or 1/3.")


def simplified(value: Value) -> Value:
    """A whole number as an int, which is many times quicker to hash and to compare."""
    return value.numerator if value.denominator == 1 else value
