"""Pair the Latin words of a batch with those of the other side, and follow each pair that may match."""

from collections.abc import Iterator
from functools import cached_property
from typing import ClassVar

from arabicwer.messages import Message
from arabicwer.rules.readings import check_size
from arabicwer.rules.rule import Definition, Matches, Rule, by_role
from arabicwer.rules.transliteration.candidates import latin_words, screened_pairs
from arabicwer.rules.transliteration.screen import Screen
from arabicwer.rules.transliteration.search import Lists, Search
from arabicwer.rules.transliteration.sounds import Speller, readings_of, spellings_of
from arabicwer.rules.word_pairs import WordPairs

_MATCHES_FOR_A_CANDIDATE = 4
"""What a candidate counts for against the limit on matches, as following it takes longer than listing a match."""


class Transliteration(Rule):
    """Latin words equal the native words that spell their sounds. Clitics must be the same on both sides.

    The table `words` gives the `proclitic` and `suffix` words that may stand apart from a Latin word, and the `common`
    native words. One of those is taken for a transliteration only next to another transliteration, as in "I can see".

    With the option `listed_affixes`, only those proclitics and suffixes may be attached to a Latin word. Any other word
    in two scripts is a recogniser's slip, and matches nothing.
    """

    cause, label = "transliteration", Message("Transliteration")
    columns: ClassVar = {
        "readings": ("letters", "sounds", "before", "after"),
        "spellings": ("sound", "start", "middle", "end"),
        "words": ("role", "words"),
    }
    options: ClassVar = {"listed_affixes": False}

    def __init__(self, definition: Definition) -> None:
        super().__init__(definition)
        spellings = spellings_of(definition.tables["spellings"])
        readings = readings_of(definition.tables["readings"], spellings)
        lists = by_role(definition, "words", ("common", "proclitic", "suffix"))
        self.language, self._tables = Lists(Speller(readings, spellings), *lists), (readings, spellings)
        self.listed_affixes: bool = definition.options["listed_affixes"]

    @cached_property
    def screen(self) -> Screen:
        """Made at the first Latin word, as many corpora have none."""
        return Screen(*self._tables)

    def matches(self, pairs: WordPairs) -> Iterator[Matches]:
        language = self.language
        mixed = latin_words(pairs, language.speller)
        if self.listed_affixes:
            prefixes, suffixes = {"", *language.proclitics}, {"", *language.suffixes}
            mixed = {at: word for at, word in mixed.items() if word.prefix in prefixes and word.suffix in suffixes}
        if not mixed:
            return
        candidates: list[tuple[int, int]] = []
        clitics = language.proclitics | language.suffixes
        for latin, natives in screened_pairs(pairs, mixed, self.screen, clitics):
            candidates += zip(latin.tolist(), natives.tolist(), strict=True)
            check_size(_MATCHES_FOR_A_CANDIDATE * len(candidates))
        spans = Search(language, pairs, mixed).spans(candidates)
        yield Matches.of(self.name, [span if span[0] < span[2] else (*span[2:], *span[:2]) for span in spans])
