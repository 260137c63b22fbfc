"""The rule that a word in Latin script equals its transliteration in Arabic script."""

from collections.abc import Iterator

import numpy as np

from arabicwer.equivalences.pairs import Flags, Pairs
from arabicwer.equivalences.readings import check_size
from arabicwer.equivalences.rule import Definition, Matches, Rule
from arabicwer.equivalences.transliteration.search import FIRST_LATIN, LAST_LATIN, Language, Search
from arabicwer.equivalences.transliteration.sounds import Speller
from arabicwer.equivalences.word_lists import by_role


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
        speller = Speller(definition.tables["readings"], definition.tables["spellings"])
        self.language = Language(speller, *by_role(definition, "words", ("common", "proclitic", "suffix")))

    def matches(self, pairs: Pairs) -> Iterator[Matches]:
        rows: list[tuple[int, int, int, int]] = []
        for text in pairs.texts_with(pairs.positions(_may_hold_latin(pairs))).nonzero()[0].tolist():
            other = (text + len(pairs)) % (2 * len(pairs))
            ours, theirs = int(pairs.firsts[text]), int(pairs.firsts[other])
            for i, end_i, j, end_j in Search(self.language, pairs, text, other).spans():
                latin, native = (ours + i, ours + end_i), (theirs + j, theirs + end_j)
                rows.append((*latin, *native) if text < other else (*native, *latin))
            check_size(len(rows))
        yield Matches.of(self.name, rows)


def _may_hold_latin(pairs: Pairs) -> Flags:
    """A screen of the vocabulary, so that pairs in one script cost no more than this."""
    points, starts = pairs.spellings.values, pairs.spellings.starts
    found = ((points >= ord(FIRST_LATIN)) & (points <= ord(LAST_LATIN))).nonzero()[0]
    flags = np.zeros(len(starts), bool)
    flags[starts.searchsorted(found, side="right") - 1] = True
    return flags
