"""The words of numbers, and of what is said with them."""

import re
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from fractions import Fraction
from typing import NamedTuple

from arabicwer.equivalences.numbers.meanings import Value
from arabicwer.text.numbers import vocabulary
from arabicwer.text.numbers.signs import MINUS, POINT
from arabicwer.text.numbers.tokens import Tokenizer

_OPENING_ROLES = ("ordinal", "fraction", "adds")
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
_CLOCK_ROLES = ("hour", "oclock", "past", "before", "minute")
ROLES = (*_VALUED_ROLES, *_OTHER_ROLES, *_CLOCK_ROLES)
"""The roles of terms, beside those of `vocabulary.ROLES`. policies/lexicons/REVIEWING.md explains them."""
MEASURE_KINDS = ("currencies", "units", "percent", "counted")
_SIGNS = [(POINT, "point", ""), (MINUS, "minus", ""), ("+", "plus", "")]
_VALUE = re.compile(r"-?[0-9]{1,18}(\.[0-9]{1,6}|/[1-9][0-9]{0,5})?")


class Measure(NamedTuple):
    """One use of a word for a currency or a unit. Its `form` is "name", "dual" or "symbol"."""

    identity: str
    kind: str
    form: str


class Lexicon:
    """The three tables of a rule, normalised. Phrases are held without their spaces.

    Attributes:
        terms: For each role, its words and their values.
        measures: The uses of each word. The first is what the word means; the rest are what it may be short for.
        teens: The two words of each listed phrase that is a unit and a ten.
        beginnings: Every way in which a term or a measure begins.
        known: Every word that can take part in a reading.
        openers: Those of which a reading needs at least one, unless it has digits.
        counting: The openers that are not ordinals.

    Raises:
        ValueError: If a row is not valid.
    """

    def __init__(self, tables: Mapping[str, list[list[str]]], normalize: Callable[[str], list[str]]) -> None:
        self._normalize = normalize
        self._words: set[str] = set()
        self.terms: dict[str, dict[str, list[Value]]] = {role: {} for role in ROLES}
        self.measures: dict[str, list[Measure]] = {}
        numbers = [*_SIGNS, *self._read_terms([*tables["numbers"], *tables["terms"]])]
        self._read_measures(tables["measures"])

        teens = {word for word, role, _ in numbers if role == "teen"}
        phrases = (word.split(" ") for word, _, _ in numbers)
        self.teens = {"".join(words): words for words in phrases if len(words) == 2 and words[1] in teens}
        duals = self._measure_words("dual")
        prefixed = [word for role in _PREFIXED_ROLES for word in self.terms[role]]
        prefixed += [*duals, *self._measure_words("name")]
        self.tokenize = Tokenizer(vocabulary.Vocabulary(numbers), prefixed)
        self.vocabulary = self.tokenize.vocabulary

        counting = {*self.vocabulary.words("number", "bound", "scale"), *duals, *self.terms["fraction"]}
        self.counting = self._forms_of({*counting, *self.terms["adds"]})
        self.openers = self.counting | self._forms_of(self.terms["ordinal"])
        listed = [*self.measures, *(word for words in self.terms.values() for word in words)]
        self.beginnings = frozenset(word[:size] for word in listed for size in range(1, len(word) + 1))
        self.known = self.tokenize.known | self._words

    def _forms_of(self, stems: Container[str]) -> frozenset[str]:
        return frozenset(word for word, tokens in self.tokenize.forms.items() if tokens[0].stem in stems)

    def _spellings(self, listed: str) -> Iterator[str]:
        """Each of a row's words. A symbol that the policy removes is kept as written: it is found in the gaps."""
        for written in filter(None, map(str.strip, listed.split(","))):
            words = self._normalize(written) or [written]
            self._words.update(words, ["".join(words)])
            yield " ".join(words)

    def _read_terms(self, rows: Iterable[list[str]]) -> Iterator[tuple[str, str, str]]:
        """Fill `terms`, and pass on the rows that are for the grammar of cardinals."""
        for listed, role, value in rows:
            if role in vocabulary.ROLES:
                vocabulary.check_row(role, value)
                yield from ((word, role, value) for word in self._spellings(listed))
                continue
            if role not in ROLES:
                raise ValueError(f"the role {role!r} is not one of {', '.join((*vocabulary.ROLES, *ROLES))}")
            if role in _VALUED_ROLES and not (_VALUE.fullmatch(value) and Fraction(value)):
                raise ValueError(f"the value {value!r} of {listed!r} is not a number such as 3, -0.25 or 1/3")
            number = Fraction(value) if role in _VALUED_ROLES else Fraction()
            for word in self._spellings(listed):
                self.terms[role].setdefault(word.replace(" ", ""), []).append(simplified(number))

    def _read_measures(self, rows: Iterable[list[str]]) -> None:
        for identity, kind, *listed in rows:
            if kind not in MEASURE_KINDS:
                raise ValueError(f"the kind {kind!r} of {identity!r} is not one of {', '.join(MEASURE_KINDS)}")
            for form, words in zip(("name", "dual", "symbol"), listed, strict=True):
                for word in dict.fromkeys(word.replace(" ", "") for word in self._spellings(words)):
                    self.measures.setdefault(word, []).append(Measure(identity, kind, form))

    def _measure_words(self, form: str) -> list[str]:
        return [word for word, uses in self.measures.items() if uses[0].form == form]


def simplified(value: Value) -> Value:
    """A whole number as an int, which is many times quicker to hash and to compare."""
    return value.numerator if value.denominator == 1 else value
