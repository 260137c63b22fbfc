"""Steps that rewrite numbers: digits as words, and words as values."""

import decimal
import re
from decimal import Decimal
from functools import lru_cache

from arabicwer.errors import PolicyError
from arabicwer.numbers.grammar import EXACT, Reader
from arabicwer.numbers.tokens import Tokenizer, is_digits
from arabicwer.numbers.vocabulary import Vocabulary
from arabicwer.sequences import Indices
from arabicwer.text.steps import Map, Substitute
from arabicwer.text.unicode import characters, digit_value
from arabicwer.text.word_steps import WordStep
from arabicwer.text.words import Words


class SpellNumbers(Substitute):
    """Writes digits out as words, in a language that has one word for each number up to 99.

    Scales descend, each with a multiplier. Fractions and runs that start with zero go digit by digit.
    """

    def __init__(self, vocabulary: Vocabulary) -> None:
        digits, small = characters("{Nd}"), vocabulary.names("number")
        if any(value not in small for value in range(100)) or 100 not in vocabulary.names("scale"):
            raise PolicyError("The lexicon needs a number for each value from 0 to 99, and a scale for 100.")
        if not vocabulary["point"]:
            raise PolicyError("The lexicon needs a word for the decimal point.")
        self.small = [small[Decimal(value)] for value in range(100)]
        self.scales = sorted(((int(value), word) for value, word in vocabulary.names("scale").items()), reverse=True)
        self.point = next(iter(vocabulary["point"]))
        self.ascii = Map(lambda char: str(digit_value(char)) if char in digits else "")
        digit = digits.pattern
        super().__init__(digits, rf"({digit}(?:{digit}|,)*)(?:\.({digit}+))?", self._spell)

    def _spell(self, number: re.Match[str]) -> str:
        whole, fraction = map(self.ascii, number.groups(""))
        if whole[0] == "0":
            words = [self.small[int(digit)] for digit in whole]
        elif Decimal(whole) >= 100 * self.scales[0][0]:
            return number[0]
        else:
            words = self._words(int(whole))
        if fraction:
            words += [self.point, *(self.small[int(digit)] for digit in fraction)]
        return " ".join(words)

    def _words(self, value: int) -> list[str]:
        for scale, word in self.scales:
            if value >= scale:
                return [*self._words(value // scale), word, *self._words(value % scale)]
        return [self.small[value]] if value else []


class NumberValues(WordStep):
    """Numbers become digits, with their prefixes attached.

    With `keep_names`, a value that has a one-word name is written as that word. A word that is a number only
    sometimes then stays as it is, and can still be joined to its neighbour by the spacing tolerance.
    """

    known_letters = characters("U+0030-U+0039")

    def __init__(self, vocabulary: Vocabulary, *, keep_names: bool) -> None:
        self.tokenize = Tokenizer(vocabulary)
        self.vocabulary = self.tokenize.vocabulary
        self.names = self.vocabulary.names("number", "scale") if keep_names else {}
        self.percent = next(iter(self.vocabulary["percent"]), "%") if keep_names else "%"
        self._remembered = lru_cache(maxsize=4096)(self._rewrite)

    def concerned(self, words: Words) -> Indices:
        numbers, vocabulary = words.distinct()
        return self.tokenize.known_among(vocabulary).take(numbers).nonzero()[0]

    def __call__(self, words: list[str]) -> list[str]:
        """Take each run of words that could be part of a number on its own. Short runs recur, and are remembered."""
        knows = self.tokenize.knows
        result: list[str] = []
        start = stop = 0
        for at in [at for at, word in enumerate(words) if knows(word) or is_digits(word[-1])] + [len(words) + 1]:
            if at > stop:
                run = tuple(words[start:stop])
                result += self._remembered(run) if len(run) < 5 else self._rewrite(run)
                result += words[stop:at]
                start = at
            stop = at + 1
        return result

    def _rewrite(self, run: tuple[str, ...]) -> list[str]:
        tokens = self.tokenize(run)
        reader = Reader(self.vocabulary, tokens)
        result: list[str] = []
        at, previous = 0, ""
        with decimal.localcontext(EXACT):
            while at < len(tokens):
                prefix, stem = tokens[at]
                number = reader.read(at)
                if number:
                    at, previous = number.end, self._written(number.value, previous)
                    result += (prefix, previous) if previous[0] == "-" else (prefix + previous,)
                else:
                    at, previous = at + 1, ""
                    result += (prefix, self.percent) if stem in self.vocabulary["percent"] else (prefix + stem,)
        return list(filter(None, result))

    def _written(self, value: decimal.Decimal, previous: str) -> str:
        """The name of the value, unless it would make another number with the number just before it."""
        name = self.names.get(value)
        if name and not (previous and (name in self.vocabulary["scale"] or self.tokenize.knows(previous + name))):
            return name
        return format(value.normalize(), "f")
