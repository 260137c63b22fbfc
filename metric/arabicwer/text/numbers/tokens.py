"""Cut words into the tokens that the grammar reads, wherever their writer put the spaces."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice, product
from string import digits as DIGITS
from typing import NamedTuple

from arabicwer.text.numbers.vocabulary import TENS, UNITS, Vocabulary
from arabicwer.text.word_steps import Lexicon

_OPENING_ROLES = ("number", "bound", "scale", "minus", "plus", "percent")
_FOLLOWING_ROLES = ("bound-scale", "teen", "point")
_MOST_FORMS = 200_000


class Token(NamedTuple):
    prefix: str
    stem: str


def is_digits(word: str) -> bool:
    return word.isascii() and word.isdigit()


class Tokenizer:
    """Listed phrases become one token, prefixes join the number after them, and fused pairs come apart.

    Args:
        listed: The number words.
        others: Further words that may have a prefix.
    """

    def __init__(self, listed: Vocabulary, others: Sequence[str] = ()) -> None:
        self.vocabulary = vocabulary = listed.without_spaces()
        self.prefixes = sorted(dict.fromkeys(["", *vocabulary.words("and", "prefix")]), key=len, reverse=True)

        readings = list(islice(_readings(vocabulary, self.prefixes, others), _MOST_FORMS + 1))
        if max(len(readings), len(self.prefixes) * len(listed.words(*_FOLLOWING_ROLES))) > _MOST_FORMS:
            raise ValueError(f"the words and prefixes of the lexicon combine into over {_MOST_FORMS:,} forms")
        self.forms = {"".join(chain(*tokens)): tokens for tokens in readings}

        phrases = [phrase for phrase in listed.words(*_OPENING_ROLES, *_FOLLOWING_ROLES) if " " in phrase]
        spaced = [tuple((prefix + phrase).split(" ")) for prefix, phrase in product(self.prefixes, phrases)]
        self.join_phrases = Lexicon({words: ("".join(words),) for words in spaced})

        self.known = frozenset(self.forms).union(self.prefixes, vocabulary.words(*_FOLLOWING_ROLES), *spaced)
        """Every word that can be part of a number."""

    def __call__(self, words: Sequence[str]) -> list[Token]:
        backwards: list[str] = []
        for word in reversed(self.join_phrases(list(words))):
            if backwards and self._attaches(word, backwards[-1]):
                backwards[-1] = word + backwards[-1]
            else:
                backwards.append(word)
        return [token for word in reversed(backwards) for token in self._cut(word)]

    def _cut(self, word: str) -> tuple[Token, ...]:
        if (prefix := word.rstrip(DIGITS)) != word and prefix in self.prefixes:
            return (Token(prefix, word[len(prefix) :]),)
        return self.forms.get(word) or (Token("", word),)

    def _attaches(self, prefix: str, word: str) -> bool:
        if prefix not in self.prefixes:
            return False
        first = self._cut(word)[0]
        return (word in self.forms or is_digits(first.stem)) and prefix + first.prefix in self.prefixes


def _readings(vocabulary: Vocabulary, prefixes: list[str], others: Sequence[str]) -> Iterator[tuple[Token, ...]]:
    """Where two are spelled alike the later wins: a listed word over a fused pair, a short prefix over a long one."""
    yield from _fused_pairs(vocabulary, prefixes)
    stems = [*others, *vocabulary.words(*_OPENING_ROLES)]
    yield from ((Token(prefix, stem),) for prefix, stem in product(prefixes, stems))


def _fused_pairs(vocabulary: Vocabulary, prefixes: list[str]) -> Iterator[tuple[Token, ...]]:
    """Hundreds and teens are often written as one word. Other pairs seldom are, and are known only without a prefix."""
    units = [word for word, value in (vocabulary["bound"] | vocabulary["number"]).items() if value in UNITS]
    counts = [word for word, value in vocabulary["number"].items() if 0 < value < vocabulary.hundreds]
    tens = [word for word, value in vocabulary["number"].items() if value in TENS]
    scales = vocabulary["scale"] | vocabulary["bound-scale"]
    hundreds = [word for word, value in scales.items() if value == 100]
    links = vocabulary.words("and")[:1]
    percents = [] if links else vocabulary.words("percent")
    for prefix, first, link, second in chain(
        product(prefixes, units, [""], vocabulary["teen"]),
        product(prefixes, counts, [""], hundreds),
        product([""], units, links, tens),
        product([""], counts, [""], scales),
        product([""], [*counts, *vocabulary["scale"]], [""], percents),
    ):
        yield Token(prefix, first), Token(link, second)
