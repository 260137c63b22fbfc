"""Find the runs of Latin words in one text whose transliterations stand in the other text of its pair."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from arabicwer.equivalences import clitics
from arabicwer.equivalences.gaps import is_punctuated
from arabicwer.equivalences.pairs import Pairs
from arabicwer.equivalences.readings import check_size
from arabicwer.equivalences.transliteration.sounds import MOST_COST, START, Place, Speller, is_finished

LONGEST_WORD = 40
"""Letters. A longer word is a recogniser's loop, and is not searched."""
LONGEST_RUN = 6
"""Words on each side of a match, besides clitics."""
MOST_PROCLITICS = 2
"""Those that stand apart before one Latin word."""
LETTERS_FOR_A_COST = 3
"""A match may cost 1 for every so many letters of its shorter side: the longer a likeness, the less it is chance."""
_MATCHES_FOR_A_WALK = 8
"""What one walk counts for against the limit on matches, as it takes that much longer than listing one."""

FIRST_LATIN, LAST_LATIN = "A", "\N{LATIN SMALL LETTER Y WITH STROKE}"
_LATIN = f"{FIRST_LATIN}-Za-zÀ-ÖØ-öø-{LAST_LATIN}"
_NATIVE = "\N{ARABIC LETTER HAMZA}-\N{ARABIC LETTER AE}"
_MIXED = re.compile(f"([{_NATIVE}]*)([{_LATIN}][{_LATIN}'\N{RIGHT SINGLE QUOTATION MARK}-]*)([{_NATIVE}]*)")

Span = tuple[int, int, int, int]
"""The start and stop of a run of words that holds Latin, and those of its transliteration, each within its text."""
Start = tuple[int, int]
"""Where a run begins, and where its first word other than a proclitic is."""


class Mixed(NamedTuple):
    """A Latin word, and the native letters that are attached before and after it."""

    prefix: str
    latin: str
    suffix: str


class Language:
    """What the search knows of a language. See `Transliteration` for the three lists of words."""

    def __init__(
        self, speller: Speller, common: frozenset[str], proclitics: frozenset[str], suffixes: frozenset[str]
    ) -> None:
        self.speller, self.common, self.proclitics, self.suffixes = speller, common, proclitics, suffixes
        self.split = lru_cache(1 << 16)(self._split)

    def _split(self, word: str) -> Mixed | None:
        parts = _MIXED.fullmatch(word)
        return Mixed(parts[1], self.speller.plain(parts[2]), parts[3]) if parts else None


class _Progress(NamedTuple):
    """A match under way: at `place` in word `i` of the one text, and after `written` letters of word `j` of the other.

    `letters` counts the Latin letters before word `i`, and `native_letters` those of the other text before word `j`.
    """

    i: int
    place: Place
    j: int
    written: int = 0
    cost: int = 0
    letters: int = 0
    native_letters: int = 0


class Search:
    """The search in one direction: from the Latin words of `text` to the native words of `other`."""

    def __init__(self, language: Language, pairs: Pairs, text: int, other: int) -> None:
        self.language, self.pairs, self.text, self.other = language, pairs, text, other
        self.words, self.natives = (
            [word if len(word) <= LONGEST_WORD else "" for word in pairs.words(side)] for side in (text, other)
        )
        self.mixed = list(map(language.split, self.words))
        self.places: dict[str, list[int]] = {}
        for j, word in enumerate(self.natives):
            self.places.setdefault(word, []).append(j)

    def spans(self) -> list[Span]:
        """All matches. One whose native words are all common is doubtful, and needs a neighbour to vouch for it."""
        openings = [
            (stem, starts, their_starts)
            for (latin, prefix), starts in self._latin_starts().items()
            for stem, their_starts in self._stems(latin, prefix)
        ]
        check_size(_MATCHES_FOR_A_WALK * sum(len(starts) * len(their_starts) for _, starts, their_starts in openings))
        sure: list[Span] = []
        doubtful: list[Span] = []
        for stem, starts, their_starts in openings:
            for (first, i), (their_first, j) in product(starts, their_starts):
                for end_i, end_j, is_doubtful in self._walk(i, j, stem):
                    if self._is_unbroken(self.text, first, end_i) and self._is_unbroken(self.other, their_first, end_j):
                        (doubtful if is_doubtful else sure).append((first, end_i, their_first, end_j))
        return _with_neighbours(sure, doubtful)

    def _latin_starts(self) -> dict[tuple[str, str], list[Start]]:
        """Each Latin word, with each run of proclitics that ends just before it."""
        starts: dict[tuple[str, str], list[Start]] = {}
        for i, word in enumerate(self.mixed):
            if word:
                first, prefix = i, word.prefix
                starts.setdefault((word.latin, prefix), []).append((i, i))
                while first > max(i - MOST_PROCLITICS, 0) and self.words[first - 1] in self.language.proclitics:
                    first -= 1
                    prefix = clitics.attach(self.words[first], prefix)
                    starts.setdefault((word.latin, prefix), []).append((first, i))
        return starts

    def _stems(self, latin: str, prefix: str) -> Iterator[tuple[str, list[Start]]]:
        """Each native stem that follows `prefix`, joined or apart, and agrees with the Latin word while both last."""
        speller = self.language.speller
        letters, sizes = speller.first_letters(latin), [len(prefix)]
        if prefix.endswith(clitics.ARTICLE) and prefix[-1] in letters:
            sizes.append(len(prefix) - 1)  # one ل may serve both the article and the word, as in الابتوب
        for size in sizes:
            for word in [word for word in self.places if word[size : size + 1] in letters]:
                if word.startswith(prefix) and speller.follow(latin, START, word[size:], 0):
                    yield word[size:], [(j, j) for j in self.places[word]]
        for j in self.places.get(prefix, ()) if prefix else ():
            if j + 1 < len(self.natives) and speller.follow(latin, START, self.natives[j + 1], 0):
                yield self.natives[j + 1], [(j, j + 1)]

    def _walk(self, first_i: int, first_j: int, stem: str) -> set[tuple[int, int, bool]]:
        """Follow both texts, taking the next word on whichever side has ended, until both end together.

        Returns:
            Where each side may stop, and whether that match is doubtful.
        """
        ends = set()
        stop_i, stop_j = min(first_i + LONGEST_RUN, len(self.words)), min(first_j + LONGEST_RUN, len(self.natives))
        waiting = [_Progress(first_i, START, first_j)]
        for i, start, j, begun, spent, letters, native_letters in waiting:
            word = self.mixed[i] if i < stop_i and j < stop_j else None
            if word is None or (i > first_i and word.prefix):
                continue
            native, read = stem if j == first_j else self.natives[j], letters + len(word.latin)
            for place, written, more in self.language.speller.follow(word.latin, start, native, begun):
                cost = spent + more
                if not is_finished(word.latin, place):
                    following = _Progress(i, place, j + 1, 0, cost, letters, native_letters + written)
                else:
                    following = _Progress(i + 1, START, j, written, cost, read, native_letters)
                    if cost <= min(min(read, native_letters + written) // LETTERS_FOR_A_COST, MOST_COST):
                        is_acronym = place.spelled_out and j > first_j
                        is_doubtful = not is_acronym and self.language.common.issuperset(self.natives[first_j : j + 1])
                        ends |= {(*stops, is_doubtful) for stops in self._stops(i, j, word.suffix, native[written:])}
                    if written == len(native) or word.suffix:
                        continue
                if cost <= MOST_COST and following not in waiting:
                    waiting.append(following)
        return ends

    def _stops(self, i: int, j: int, suffix: str, rest: str) -> Iterator[tuple[int, int]]:
        """Where a match stops whose last Latin word, `i`, has `suffix` and leaves `rest` of native word `j` over."""
        if rest == suffix:
            yield i + 1, j + 1
        elif not suffix and rest in self.language.suffixes and self.words[i + 1 : i + 2] == [rest]:
            yield i + 2, j + 1
        elif not rest and self.natives[j + 1 : j + 2] == [suffix]:
            yield i + 1, j + 2

    def _is_unbroken(self, text: int, start: int, stop: int) -> bool:
        return stop - start == 1 or not any(map(is_punctuated, self.pairs.gaps(text)[start + 1 : stop]))


def _with_neighbours(sure: list[Span], doubtful: list[Span]) -> list[Span]:
    """The sure spans, and the doubtful ones that a chain of touching spans links to a sure one."""
    starting: dict[tuple[int, int], list[Span]] = {}
    stopping: dict[tuple[int, int], list[Span]] = {}
    for span in doubtful:
        starting.setdefault((span[0], span[2]), []).append(span)
        stopping.setdefault((span[1], span[3]), []).append(span)
    kept = list(sure)
    for i, end_i, j, end_j in kept if doubtful else ():
        kept += starting.pop((end_i, end_j), []) + stopping.pop((i, j), [])
    return kept
