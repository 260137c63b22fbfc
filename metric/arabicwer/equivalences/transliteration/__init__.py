"""The rule that a word in Latin script equals its transliteration in Arabic script.

The Latin `words` of a batch are paired with those of the other side that pass a `screen`. The `search` then follows
both runs of words, asking of each distinct pair of words once whether their `sounds` agree.
"""

from collections.abc import Iterator
from functools import cached_property

from arabicwer.equivalences.pairs import Pairs
from arabicwer.equivalences.readings import check_size
from arabicwer.equivalences.rule import Definition, Matches, Rule
from arabicwer.equivalences.transliteration import tables, words
from arabicwer.equivalences.transliteration.screen import Screen
from arabicwer.equivalences.transliteration.search import Language, Search
from arabicwer.equivalences.transliteration.sounds import Speller
from arabicwer.equivalences.word_lists import by_role

_MATCHES_FOR_A_CANDIDATE = 4
"""What a candidate counts for against the limit on matches, as following it takes longer than listing a match."""


class Transliteration(Rule):
    """Latin words equal the native words that spell their sounds. Clitics must be the same on both sides.

    The table `words` gives the `proclitic` and `suffix` words that may stand apart from a Latin word, and the `common`
    native words. One of those is taken for a transliteration only next to another transliteration, as in "I can see".
    """

    columns = {  # noqa: RUF012
        "readings": ("letters", "sounds", "before", "after"),
        "spellings": ("sound", "start", "middle", "end"),
        "words": ("role", "words"),
    }

    def __init__(self, definition: Definition) -> None:
        super().__init__(definition)
        spellings = tables.spellings_of(definition.tables["spellings"])
        readings = tables.readings_of(definition.tables["readings"], spellings)
        lists = by_role(definition, "words", ("common", "proclitic", "suffix"))
        self.language, self._tables = Language(Speller(readings, spellings), *lists), (readings, spellings)

    @cached_property
    def screen(self) -> Screen:
        """Made at the first Latin word, as many corpora have none."""
        return Screen(*self._tables)

    def matches(self, pairs: Pairs) -> Iterator[Matches]:
        language = self.language
        if not (mixed := words.latin_words(pairs, language.speller)):
            return
        candidates: list[tuple[int, int]] = []
        clitics = language.proclitics | language.suffixes
        for latin, natives in words.candidates(pairs, mixed, self.screen, clitics):
            candidates += zip(latin.tolist(), natives.tolist(), strict=True)
            check_size(_MATCHES_FOR_A_CANDIDATE * len(candidates))
        spans = Search(language, pairs, mixed).spans(candidates)
        yield Matches.of(self.name, [span if span[0] < span[2] else (*span[2:], *span[:2]) for span in spans])
