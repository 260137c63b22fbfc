"""The rule that a word in Latin script equals its transliteration in Arabic script."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from arabicwer.equivalences import clitics
from arabicwer.equivalences.gaps import is_punctuated
from arabicwer.equivalences.pairs import Pairs
from arabicwer.equivalences.readings import check_size
from arabicwer.equivalences.rule import Definition, Matches, Rule
from arabicwer.equivalences.transliteration.sounds import MOST_COST, Place, Speller, is_finished
from arabicwer.equivalences.word_lists import by_role

LONGEST_WORD = 40
"""Letters. A longer word is a recogniser's loop, and is not searched."""
LONGEST_RUN = 6
"""Words on each side of a match."""
LETTERS_FOR_A_COST = 3
"""A match may cost 1 for every so many letters of its shorter side: the longer a word, the less a likeness can be chance."""

_LATIN_RANGES = (("A", "Z"), ("a", "z"), ("À", "Ö"), ("Ø", "ö"), ("ø", "ɏ"))
_LATIN = "".join(f"{first}-{last}" for first, last in _LATIN_RANGES)
_NATIVE = "\N{ARABIC LETTER HAMZA}-\N{ARABIC LETTER AE}"
_MIXED = re.compile(f"([{_NATIVE}]*)([{_LATIN}][{_LATIN}'\N{RIGHT SINGLE QUOTATION MARK}-]*)([{_NATIVE}]*)")

Span = tuple[int, int, int, int]
"""The start and stop of a run of words that holds Latin, and those of its transliteration, each within its text."""


class _Mixed(NamedTuple):
    """A Latin word, and the native letters that are attached before and after it."""

    prefix: str
    latin: str
    suffix: str


class _Progress(NamedTuple):
    """A match under way: at `place` in word `i` of the one text, and after `written` letters of word `j` of the other."""

    i: int
    place: Place
    j: int
    written: int
    cost: int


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
        self.speller = Speller(definition.tables["readings"], definition.tables["spellings"])
        self.common, self.proclitics, self.suffixes = by_role(definition, "words", ("common", "proclitic", "suffix"))
        self.split = lru_cache(1 << 16)(self._split)

    def _split(self, word: str) -> _Mixed | None:
        parts = _MIXED.fullmatch(word) if len(word) <= LONGEST_WORD else None
        return parts and _Mixed(parts[1], self.speller.plain(parts[2]), parts[3])

    def matches(self, pairs: Pairs) -> Iterator[Matches]:
        rows: list[tuple[int, int, int, int]] = []
        firsts = pairs.firsts.tolist()
        for text in pairs.texts_with(pairs.positions(_holds_latin(pairs))).nonzero()[0].tolist():
            other = (text + len(pairs)) % (2 * len(pairs))
            for i, end_i, j, end_j in _Search(self, pairs, text, other).spans():
                latin, native = (firsts[text] + i, firsts[text] + end_i), (firsts[other] + j, firsts[other] + end_j)
                rows.append((*latin, *native) if text < other else (*native, *latin))
            check_size(len(rows))
        yield Matches.of(self.name, rows)


def _holds_latin(pairs: Pairs) -> np.ndarray:
    """Which words of the vocabulary may have a Latin letter."""
    points, starts = pairs.spellings.values, pairs.spellings.starts
    found = ((points >= ord(_LATIN_RANGES[0][0])) & (points <= ord(_LATIN_RANGES[-1][1]))).nonzero()[0]
    flags = np.zeros(len(starts), bool)
    flags[starts.searchsorted(found, side="right") - 1] = True
    return flags


class _Search:
    """Finds the runs of one text whose transliterations are in the other text of its pair."""

    def __init__(self, rule: Transliteration, pairs: Pairs, text: int, other: int) -> None:
        self.rule, self.pairs, self.text, self.other = rule, pairs, text, other
        self.words, self.natives = pairs.words(text), pairs.words(other)
        self.mixed = list(map(rule.split, self.words))
        self.places: dict[str, list[int]] = {}
        for j, word in enumerate(self.natives):
            if len(word) <= LONGEST_WORD:
                self.places.setdefault(word, []).append(j)

    def spans(self) -> list[Span]:
        """All matches. A doubtful one is kept if it touches a kept one on both sides."""
        sure: list[Span] = []
        doubtful: list[Span] = []
        tried = 0
        for (latin, prefix), starts in self._latin_starts().items():
            for stem, places in self._stems(latin, prefix):
                check_size(tried := tried + len(starts) * len(places))
                for (first, i), (their_first, j) in product(starts, places):
                    for end_i, end_j, is_doubtful in self._ends(i, j, stem):
                        if self._unbroken(span := (first, end_i, their_first, end_j)):
                            (doubtful if is_doubtful else sure).append(span)
        return _with_neighbours(sure, doubtful) if doubtful else sure

    def _latin_starts(self) -> dict[tuple[str, str], list[tuple[int, int]]]:
        """For each Latin word and the proclitics before it: where those begin, and where the word is."""
        starts: dict[tuple[str, str], list[tuple[int, int]]] = {}
        for i, word in enumerate(self.mixed):
            if word:
                starts.setdefault((word.latin, word.prefix), []).append((i, i))
                first, prefix = i, word.prefix
                while first > max(i - 2, 0) and self.words[first - 1] in self.rule.proclitics:
                    first -= 1
                    prefix = clitics.attach(self.words[first], prefix)
                    starts.setdefault((word.latin, prefix), []).append((first, i))
        return starts

    def _stems(self, latin: str, prefix: str) -> Iterator[tuple[str, list[tuple[int, int]]]]:
        """Each native stem after `prefix` that begins as the Latin word does, with where the two begin and it is."""
        speller, size = self.rule.speller, len(prefix)
        letters, start = speller.first_letters(latin), Place()
        for word, places in self.places.items():
            if word[size : size + 1] in letters and word.startswith(prefix):
                if speller.follow(latin, start, word[size:], 0):
                    yield word[size:], [(j, j) for j in places]
        for j in self.places.get(prefix, ()):
            if j + 1 < len(self.natives) and speller.follow(latin, start, self.natives[j + 1][:LONGEST_WORD], 0):
                yield self.natives[j + 1], [(j, j + 1)]

    def _ends(self, first_i: int, first_j: int, stem: str) -> set[tuple[int, int, bool]]:
        """Walk both texts, taking the next word on whichever side has ended, until both end together."""
        ends = set()
        waiting = [_Progress(first_i, Place(), first_j, 0, 0)]
        for i, start, j, begun, spent in waiting:
            word, native = self.mixed[i], stem if j == first_j else self.natives[j]
            if word is None or (i > first_i and word.prefix) or max(i - first_i, j - first_j) >= LONGEST_RUN:
                continue
            for place, written, cost in self.rule.speller.follow(word.latin, start, native, begun):
                cost += spent  # noqa: PLW2901
                following = None
                if not is_finished(word.latin, place):
                    following = _Progress(i, place, j + 1, 0, cost)
                else:
                    native_letters = sum(map(len, [stem, *self.natives[first_j + 1 : j + 1]])) - len(native) + written
                    if cost <= min(self._latin_letters(first_i, i), native_letters) // LETTERS_FOR_A_COST:
                        pieces = self.natives[first_j : j + 1]
                        is_doubtful = self.rule.common.issuperset(pieces) and not (place.spelled_out and j > first_j)
                        ends |= {(*stops, is_doubtful) for stops in self._suffixed(i, j, word.suffix, native[written:])}
                    if written < len(native) and not word.suffix:
                        following = _Progress(i + 1, Place(), j, written, cost)
                if following and following not in waiting and self._can_go_on(following):
                    waiting.append(following)
        return ends

    def _can_go_on(self, progress: _Progress) -> bool:
        return progress.cost <= MOST_COST and progress.i < len(self.words) and progress.j < len(self.natives)

    def _latin_letters(self, first: int, last: int) -> int:
        return sum(len(word.latin) for word in self.mixed[first : last + 1] if word)

    def _suffixed(self, i: int, j: int, suffix: str, rest: str) -> Iterator[tuple[int, int]]:
        """The stops of a match whose Latin word `i` has `suffix`, and leaves `rest` of native word `j` unexplained."""
        if rest == suffix:
            yield i + 1, j + 1
        elif not suffix and rest in self.rule.suffixes and self.words[i + 1 : i + 2] == [rest]:
            yield i + 2, j + 1
        elif not rest and self.natives[j + 1 : j + 2] == [suffix]:
            yield i + 1, j + 2

    def _unbroken(self, span: Span) -> bool:
        """Whether no punctuation ends a phrase inside either run."""
        return not any(
            stop - start > 1 and any(map(is_punctuated, self.pairs.gaps(text)[start + 1 : stop]))
            for text, start, stop in ((self.text, *span[:2]), (self.other, *span[2:]))
        )


def _with_neighbours(sure: list[Span], doubtful: list[Span]) -> list[Span]:
    """The sure spans, and the doubtful ones that a chain of touching spans links to a sure one."""
    by_corner: dict[tuple[str, int, int], list[Span]] = {}
    for span in doubtful:
        by_corner.setdefault(("start", span[0], span[2]), []).append(span)
        by_corner.setdefault(("stop", span[1], span[3]), []).append(span)
    kept = list(sure)
    for i, end_i, j, end_j in kept:
        kept += by_corner.pop(("start", end_i, end_j), []) + by_corner.pop(("stop", i, j), [])
    return kept
