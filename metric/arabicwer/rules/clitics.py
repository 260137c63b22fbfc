"""Arabic clitics: the particles that are written as part of the word after them, and the pronouns that end a word.

Spelling alone cannot say whether the و of وزير is "and", so these functions give every possible split, and the caller
keeps those whose stem it knows. Released policies depend on the lists, so they do not change.
"""

from collections.abc import Collection, Iterator
from itertools import product

from arabicwer.text.word_filter import WordFilter

ARTICLE = "ال"
CONJUNCTIONS = ("و", "ف")
PREPOSITIONS = ("ب", "ل", "ك")
_DIALECT_ARTICLES = ("عال", "هال", "بهال", "لهال")
"""على ال and هذا ال, as dialects shorten them. فال for في ال is already ف and the article."""


def attach(proclitic: str, stem: str) -> str:
    """Write a proclitic and a stem as one word. After ل the article loses its alef.

    >>> attach("و", "الكتاب"), attach("ول", "الكتاب")
    ('والكتاب', 'وللكتاب')
    """
    if stem.startswith(ARTICLE) and proclitic in ("ل", "ول", "فل"):
        return proclitic + stem[1:]
    return proclitic + stem


_BARE = ["".join(parts) for parts in product(("", *CONJUNCTIONS), ("", *PREPOSITIONS))]
PROCLITICS = frozenset(
    [*_BARE[1:], *(attach(bare, ARTICLE) for bare in _BARE), *map("".join, product(("", "و"), _DIALECT_ARTICLES))]
)
"""Every run of proclitics, as it is written: و, بال, ولل and so on."""
ENCLITICS = frozenset(["ي", "ني", "نا", "ك", "كي", "كما", "كم", "كن", "كو", "ه", "ها", "هما", "هم", "هن"])
"""The attached pronouns."""

_LONGEST_PROCLITIC = max(map(len, PROCLITICS))
_LONGEST_ENCLITIC = max(map(len, ENCLITICS))


def proclitic_splits(word: str) -> list[tuple[str, str]]:
    """Every way to read a word as proclitics and a stem, beginning with no proclitic. `attach` undoes each.

    >>> proclitic_splits("والبيت")
    [('', 'والبيت'), ('و', 'البيت'), ('وال', 'بيت')]
    >>> proclitic_splits("للبيت")
    [('', 'للبيت'), ('ل', 'لبيت'), ('ل', 'البيت'), ('لل', 'بيت')]
    """
    splits = [("", word)]
    for size in range(1, min(_LONGEST_PROCLITIC + 1, len(word))):
        proclitic, stem = word[:size], word[size:]
        if proclitic in PROCLITICS:
            splits.append((proclitic, stem))
            if attach(proclitic, "ا" + stem) == word:
                splits.append((proclitic, "ا" + stem))
    return splits


def enclitic_splits(word: str) -> list[tuple[str, str]]:
    """Every way to read a word as a stem and an attached pronoun, beginning with no pronoun.

    >>> enclitic_splits("بيتها")
    [('بيتها', ''), ('بيت', 'ها')]
    """
    sizes = range(1, min(_LONGEST_ENCLITIC + 1, len(word)))
    return [(word, ""), *((word[:-size], word[-size:]) for size in sizes if word[-size:] in ENCLITICS)]


def splits(word: str) -> Iterator[tuple[str, str, str]]:
    """Every way to read a word as proclitics, a stem and a pronoun.

    >>> list(splits("وبيته"))[-1]
    ('وب', 'يت', 'ه')
    """
    for proclitic, rest in proclitic_splits(word):
        for stem, enclitic in enclitic_splits(rest):
            yield proclitic, stem, enclitic


class Stems:
    """Finds some stems among many words, alone or behind proclitics.

    >>> list(Stems(["بيت"]).among(["بنت", "وللبيت"]))
    [('وللبيت', 'ولل', 'بيت')]
    """

    def __init__(self, stems: Collection[str]) -> None:
        without_alef = [stem[1:] for stem in stems if stem.startswith(ARTICLE)]
        self._stems, self._filter = stems, WordFilter(["", *PROCLITICS], [*stems, *without_alef])

    def among(self, words: list[str]) -> Iterator[tuple[str, str, str]]:
        """Each word that has one of the stems, with its proclitic and that stem."""
        for word in map(words.__getitem__, self._filter.among(words)):
            yield from ((word, proclitic, stem) for proclitic, stem in proclitic_splits(word) if stem in self._stems)
