"""Cut words into the tokens that the grammar reads, wherever their writer put the spaces."""

import string
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from arabicwer.errors import PolicyError
from arabicwer.numbers.vocabulary import TENS, UNITS, Vocabulary
from arabicwer.sequences import Flags
from arabicwer.text.word_filter import WordFilter
from arabicwer.text.word_steps import Lexicon

_OPENING_ROLES = ("number", "bound", "scale", "minus", "plus", "percent")
_FOLLOWING_ROLES = ("bound-scale", "teen", "point")
_MAX_PHRASES = 200_000
_REMEMBERED_WORDS = 1 << 16


class Token(NamedTuple):
    prefix: str
    stem: str


def is_digits(word: str) -> bool:
    return word.isascii() and word.isdigit()


class _Fusion(NamedTuple):
    """Two words that may be written as one, with a link between them. Each first word has its rank in the lexicon."""

    firsts: dict[str, int]
    link: str
    seconds: Collection[str]
    takes_prefix: bool = False


class Tokenizer:
    """Listed phrases become one token, prefixes join the number after them, and fused pairs come apart.

    Args:
        listed: The number words.
        others: Further words that may have a prefix.

    Attributes:
        form: Gives the tokens of a word that is a stem or a fused pair, with any prefix; for any other word, none.
        apart: The other words that can be part of a number.
        lasts: What a word that has a form ends with.
    """

    def __init__(self, listed: Vocabulary, others: Sequence[str] = ()) -> None:
        self.vocabulary = vocabulary = listed.without_spaces()
        self.prefixes = frozenset(["", *vocabulary.words("and", "prefix")])
        self._longest_prefix = max(map(len, self.prefixes))
        self._stems = frozenset([*others, *vocabulary.words(*_OPENING_ROLES)])
        self._fusions = _fusions(vocabulary)
        self._longest_first = max((len(first) for fusion in self._fusions for first in fusion.firsts), default=0)
        self.form = lru_cache(_REMEMBERED_WORDS)(self._form)

        phrases = [phrase for phrase in listed.words(*_OPENING_ROLES, *_FOLLOWING_ROLES) if " " in phrase]
        if len(self.prefixes) * len(phrases) > _MAX_PHRASES:
            raise PolicyError(f"The phrases and prefixes of the lexicon combine into over {_MAX_PHRASES:,} forms.")
        spaced = [tuple((prefix + phrase).split(" ")) for prefix, phrase in product(self.prefixes, phrases)]
        self.join_phrases = Lexicon({words: ("".join(words),) for words in spaced})
        self.apart = self.prefixes.union(vocabulary.words(*_FOLLOWING_ROLES), *spaced)
        self.lasts = self._stems.union(*(fusion.seconds for fusion in self._fusions))
        self._longest_last = max(map(len, self.lasts), default=0)
        links = [fusion.link + second for fusion in self._fusions for second in fusion.seconds]
        firsts = self._stems.union(*(fusion.firsts for fusion in self._fusions))
        self._may_have_form = WordFilter(self.prefixes, firsts, ["", *links])

    def knows(self, word: str) -> bool:
        """Whether a word can be part of a number."""
        return word in self.apart or bool(self.form(word))

    def known_among(self, words: list[str]) -> Flags:
        """`knows`, for many words of which few are known."""
        known = np.fromiter(map(self.apart.__contains__, words), bool, len(words))
        known[[at for at in self._may_have_form.among(words) if self.form(words[at])]] = True
        return known

    def __call__(self, words: Sequence[str]) -> list[Token]:
        backwards: list[str] = []
        for word in reversed(self.join_phrases(list(words))):
            if backwards and self._attaches(word, backwards[-1]):
                backwards[-1] = word + backwards[-1]
            else:
                backwards.append(word)
        return [token for word in reversed(backwards) for token in self._cut(word)]

    def _form(self, word: str) -> tuple[Token, ...]:
        """Of several readings, a listed word comes before a fused pair, and a short prefix before a long one."""
        if self.lasts.isdisjoint([word[at:] for at in range(max(len(word) - self._longest_last, 0), len(word))]):
            return ()
        splits = [
            (word[:size], word[size:]) for size in range(self._longest_prefix + 1) if word[:size] in self.prefixes
        ]
        for prefix, stem in splits:
            if stem in self._stems:
                return (Token(prefix, stem),)
        for firsts, link, seconds, takes_prefix in self._fusions:
            for prefix, rest in splits if takes_prefix else splits[:1]:
                sizes = range(1, min(len(rest), self._longest_first + 1))
                heads = [rest[:size] for size in sizes if rest[size + len(link) :] in seconds]
                heads = [head for head in heads if head in firsts and rest.startswith(link, len(head))]
                if heads:
                    first = max(heads, key=firsts.__getitem__)
                    return Token(prefix, first), Token(link, rest[len(first + link) :])
        return ()

    def _cut(self, word: str) -> tuple[Token, ...]:
        prefix = word.rstrip(string.digits)
        if prefix != word and prefix in self.prefixes:
            return (Token(prefix, word[len(prefix) :]),)
        return self.form(word) or (Token("", word),)

    def _attaches(self, prefix: str, word: str) -> bool:
        if prefix not in self.prefixes:
            return False
        first = self._cut(word)[0]
        return bool(self.form(word) or is_digits(first.stem)) and prefix + first.prefix in self.prefixes


def _fusions(vocabulary: Vocabulary) -> list[_Fusion]:
    """In order of precedence. Hundreds and teens are often one word. Other pairs seldom are, and take no prefix."""

    def ranked(words: Iterable[str]) -> dict[str, int]:
        return {word: rank for rank, word in enumerate(words)}

    units = ranked(word for word, value in (vocabulary["bound"] | vocabulary["number"]).items() if value in UNITS)
    counts = ranked(word for word, value in vocabulary["number"].items() if 0 < value < vocabulary.hundreds)
    tens = {word for word, value in vocabulary["number"].items() if value in TENS}
    scales = vocabulary["scale"] | vocabulary["bound-scale"]
    hundreds = {word for word, value in scales.items() if value == 100}
    links = vocabulary.words("and")[:1]
    return [
        _Fusion(ranked([*counts, *vocabulary["scale"]]), "", () if links else vocabulary["percent"]),
        _Fusion(counts, "", scales),
        *(_Fusion(units, link, tens) for link in links),
        _Fusion(counts, "", hundreds, takes_prefix=True),
        _Fusion(units, "", vocabulary["teen"], takes_prefix=True),
    ]
