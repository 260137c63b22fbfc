"""Find the runs of Latin words in one text whose transliterations stand in the other text of its pair."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple, TypeVar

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
        parts = _MIXED.fullmatch(word) if len(word) <= LONGEST_WORD else None
        return Mixed(parts[1], self.speller.plain(parts[2]), parts[3]) if parts else None


class _Progress(NamedTuple):
    """A match under way, which all the occurrences that agree so far make together.

    Attributes:
        word: The Latin word that is being read, up to `place`. It is `step` words past the first.
        native: The native word that is being written, up to `written`. It is `their_step` words past the first.
        letters: The Latin letters before `word`.
        their_letters: The native letters before `native`.
        is_common: Whether the native words so far are all common.
    """

    word: Mixed
    native: str
    is_common: bool
    step: int = 0
    their_step: int = 0
    place: Place = START
    written: int = 0
    cost: int = 0
    letters: int = 0
    their_letters: int = 0


_Group = tuple[_Progress, list[Start], list[Start]]
_Word = TypeVar("_Word")


class Search:
    """The search in one direction: from the Latin words of `text` to the native words of `other`."""

    def __init__(self, language: Language, pairs: Pairs, text: int, other: int) -> None:
        self.language, self.pairs, self.text, self.other = language, pairs, text, other
        self.words = pairs.words(text)
        self.natives = [word if len(word) <= LONGEST_WORD else "" for word in pairs.words(other)]
        self.mixed = list(map(language.split, self.words))
        self.places: dict[str, list[int]] = {}
        for j, word in enumerate(self.natives):
            self.places.setdefault(word, []).append(j)

    def spans(self) -> list[Span]:
        """All matches. One whose native words are all common is doubtful, and needs a neighbour to vouch for it."""
        ends = [
            end
            for word, starts in self._latin_starts().items()
            for stem, their_starts in self._stems(word)
            for end in self._walk(word, stem, starts, their_starts)
        ]
        check_size(sum(len(starts) * len(their_starts) for _, starts, their_starts in ends))
        sure: list[Span] = []
        doubtful: list[Span] = []
        for end, starts, their_starts in ends:
            is_acronym = end.place.spelled_out and end.their_step > 0
            spans, rest = doubtful if end.is_common and not is_acronym else sure, end.native[end.written :]
            for (first, i), (their_first, j) in product(starts, their_starts):
                for end_i, end_j in self._stops(i + end.step, j + end.their_step, end.word.suffix, rest):
                    if self._is_unbroken(self.text, first, end_i) and self._is_unbroken(self.other, their_first, end_j):
                        spans.append((first, end_i, their_first, end_j))
        return _with_neighbours(sure, doubtful)

    def _latin_starts(self) -> dict[Mixed, list[Start]]:
        """Each Latin word, also with each run of proclitics that ends just before it added to its prefix."""
        starts: dict[Mixed, list[Start]] = {}
        for i, word in enumerate(self.mixed):
            if word:
                starts.setdefault(word, []).append((i, i))
                first, prefix = i, word.prefix
                while first > max(i - MOST_PROCLITICS, 0) and self.words[first - 1] in self.language.proclitics:
                    first -= 1
                    prefix = clitics.attach(self.words[first], prefix)
                    starts.setdefault(word._replace(prefix=prefix), []).append((first, i))
        return starts

    def _stems(self, word: Mixed) -> Iterator[tuple[str, list[Start]]]:
        """Each native stem that follows the word's prefix, joined or apart, and that begins as the word may."""
        prefix, speller = word.prefix, self.language.speller
        firsts, seconds = speller.beginnings(word.latin)
        # One ل may serve both the article and the word, as in الابتوب.
        shares_a_letter = prefix.endswith(clitics.ARTICLE) and prefix[-1] in firsts
        for size in (len(prefix), len(prefix) - 1) if shares_a_letter else (len(prefix),):
            for native in [native for native in self.places if native[size : size + 1] in firsts]:
                stem = native[size:]
                may_begin = native.startswith(prefix) and (seconds is None or stem[1:2] in seconds)
                if may_begin and speller.follow(word.latin, START, stem, 0):
                    yield stem, [(j, j) for j in self.places[native]]
        if prefix and prefix in self.places:
            yield from _by_word(self.natives, [(j, j + 1) for j in self.places[prefix]], 0).items()

    def _walk(self, first: Mixed, stem: str, starts: list[Start], their_starts: list[Start]) -> Iterator[_Group]:
        """Follow both texts, taking the next word on whichever side has ended. Yields where a Latin word may end it.

        Occurrences go together until their words differ, so that a long recording does not walk every pair of them.
        """
        language = self.language
        waiting = [(_Progress(first, stem, self.natives[their_starts[0][1]] in language.common), starts, their_starts)]
        seen = set()
        for now, ours, theirs in waiting:
            for place, written, more in language.speller.follow(now.word.latin, now.place, now.native, now.written):
                reached = now._replace(place=place, written=written, cost=now.cost + more)
                if reached.cost > MOST_COST:
                    continue
                if not is_finished(now.word.latin, place):
                    following = [(next_, ours, group) for next_, group in self._next_natives(reached, theirs)]
                else:
                    if self._may_end(reached):
                        yield reached, ours, theirs
                    following = [(next_, group, theirs) for next_, group in self._next_latin(reached, ours)]
                for group in following:
                    if (state := (group[0], group[1][0], group[2][0])) not in seen:
                        seen.add(state)
                        waiting.append(group)

    def _may_end(self, end: _Progress) -> bool:
        """Whether a match is long enough for its cost, and leaves no more of the native word than a suffix."""
        rest, shorter = (
            end.native[end.written :],
            min(end.letters + len(end.word.latin), end.their_letters + end.written),
        )
        return end.cost <= shorter // LETTERS_FOR_A_COST and (
            rest in ("", end.word.suffix) or rest in self.language.suffixes
        )

    def _next_natives(self, now: _Progress, starts: list[Start]) -> Iterator[tuple[_Progress, list[Start]]]:
        step, letters = now.their_step + 1, now.their_letters + now.written
        for native, group in _by_word(self.natives, starts, step).items():
            if self.language.speller.follow(now.word.latin, now.place, native, 0):
                is_common = now.is_common and native in self.language.common
                yield (
                    now._replace(native=native, is_common=is_common, their_step=step, written=0, their_letters=letters),
                    group,
                )

    def _next_latin(self, now: _Progress, starts: list[Start]) -> Iterator[tuple[_Progress, list[Start]]]:
        if now.written < len(now.native) and not now.word.suffix:
            step, letters = now.step + 1, now.letters + len(now.word.latin)
            for word, group in _by_word(self.mixed, starts, step).items():
                if word and not word.prefix:
                    yield now._replace(word=word, step=step, place=START, letters=letters), group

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


def _by_word(words: Sequence[_Word], starts: list[Start], step: int) -> dict[_Word, list[Start]]:
    """Group runs by the word that stands `step` words past their first. Those that cannot go so far are left out."""
    groups: dict[_Word, list[Start]] = {}
    for start in starts if step < LONGEST_RUN else ():
        if start[1] + step < len(words):
            groups.setdefault(words[start[1] + step], []).append(start)
    return groups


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
