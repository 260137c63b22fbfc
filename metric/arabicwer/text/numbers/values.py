"""Write every number one way, whether it came as words or as digits."""

import decimal
from functools import lru_cache
from string import digits as DIGITS

from arabicwer.text.numbers.grammar import EXACT, Reader
from arabicwer.text.numbers.tokens import Tokenizer
from arabicwer.text.numbers.vocabulary import Vocabulary
from arabicwer.text.unicode import characters
from arabicwer.text.word_steps import WordStep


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
        self.known_words = self.tokenize.known
        self._remembered = lru_cache(maxsize=4096)(self._rewrite)

    def __call__(self, words: list[str]) -> list[str]:
        """Take each run of words that could be part of a number on its own. Short runs recur, and are remembered."""
        known = self.tokenize.known
        result: list[str] = []
        start = stop = 0
        for at in [at for at, word in enumerate(words) if word in known or word[-1] in DIGITS] + [len(words) + 1]:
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
                if number := reader.read(at):
                    at, previous = number.end, self._written(number.value, previous)
                    result += (prefix, previous) if previous[0] == "-" else (prefix + previous,)
                else:
                    at, previous = at + 1, ""
                    result += (prefix, self.percent) if stem in self.vocabulary["percent"] else (prefix + stem,)
        return list(filter(None, result))

    def _written(self, value: decimal.Decimal, previous: str) -> str:
        """The name of the value, unless it would make another number with the number just before it."""
        name = self.names.get(value)
        if name and not (previous and (name in self.vocabulary["scale"] or previous + name in self.tokenize.known)):
            return name
        return format(value.normalize(), "f")
