"""From pairs of words that passed the screen, find the runs of Latin words and their transliterations."""

from collections.abc import Iterator
from typing import NamedTuple

from arabicwer.rules import clitics
from arabicwer.rules.transliteration.candidates import MAX_PROCLITICS, MAX_RUN_WORDS, MAX_WORD_LENGTH, Mixed
from arabicwer.rules.transliteration.sounds import MAX_COST, START, Point, Speller, is_finished
from arabicwer.rules.word_pairs import WordPairs

LETTERS_FOR_A_COST = 3
"""A match may cost 1 for every so many letters of its shorter side: the longer a likeness, the less it is chance."""

Span = tuple[int, int, int, int]
"""The start and stop of a run of words that holds Latin, and those of its transliteration."""


class Lists(NamedTuple):
    """What the search knows of a language. See `Transliteration` for the three lists of words."""

    speller: Speller
    common: frozenset[str]
    proclitics: frozenset[str]
    suffixes: frozenset[str]


class _Occurrence(NamedTuple):
    """Where the two runs of a match start, and the Latin word `i` and native word `j` that it has come to."""

    start: int
    native_start: int
    i: int
    j: int


class _Progress(NamedTuple):
    """A match under way, which all the occurrences that agree so far make together.

    Attributes:
        word: The Latin word that is being read, up to `place`. It is `step` words past the first.
        native: The native word that is being written, up to `written`. It is `native_step` words past the first.
        is_common: Whether the native words so far are all common.
        letters: The Latin letters before `word`.
        native_letters: The native letters before `native`.
    """

    word: Mixed
    native: str
    is_common: bool
    step: int = 0
    native_step: int = 0
    place: Point = START
    written: int = 0
    cost: int = 0
    letters: int = 0
    native_letters: int = 0


_Groups = dict[_Progress, set[_Occurrence]]


class Search:
    """The search in one batch, whose Latin words `mixed` gives by their numbers."""

    def __init__(self, language: Lists, pairs: WordPairs, mixed: dict[int, Mixed]) -> None:
        self.language, self.pairs, self.mixed = language, pairs, mixed
        self.numbers, self.text_of = pairs.numbers.data, pairs.text_of.data

    def spans(self, candidates: list[tuple[int, int]]) -> list[Span]:
        """All matches. One whose native words are all common is doubtful, and needs a neighbour to vouch for it."""
        groups: _Groups = {}
        for i, j in candidates:
            for start, word in self._with_proclitics(i):
                for native_start, stem in self._stems(j, word.prefix):
                    if self.language.speller.follow(word.latin, START, stem, 0):
                        progress = _Progress(word, stem, self._word(j, 0) in self.language.common)
                        groups.setdefault(progress, set()).add(_Occurrence(start, native_start, i, j))
        sure: list[Span] = []
        doubtful: list[Span] = []
        for end, occurrences in self._walk(groups):
            is_acronym = end.place.spelled_out and end.native_step > 0
            spans = doubtful if end.is_common and not is_acronym else sure
            for start, native_start, i, j in occurrences:
                for stop, native_stop in self._stops(i, j, end.word.suffix, end.native[end.written :]):
                    if self.pairs.is_unbroken(start, stop) and self.pairs.is_unbroken(native_start, native_stop):
                        spans.append((start, stop, native_start, native_stop))
        return self._with_neighbours(sure, doubtful)

    def _number(self, position: int, step: int) -> int:
        """The number of the word that is `step` words from a position, or -1 if that is outside its text."""
        at = position + step
        return self.numbers[at] if 0 <= at < len(self.numbers) and self.text_of[at] == self.text_of[position] else -1

    def _word(self, position: int, step: int) -> str:
        number = self._number(position, step)
        return self.pairs.vocabulary[number] if number >= 0 else ""

    def _with_proclitics(self, i: int) -> Iterator[tuple[int, Mixed]]:
        """A Latin word from where it stands, and from each proclitic before it, which then joins its prefix."""
        word = self.mixed[self.numbers[i]]
        yield i, word
        for step in range(1, MAX_PROCLITICS + 1):
            before = self._word(i, -step)
            if before not in self.language.proclitics:
                break
            word = word._replace(prefix=clitics.attach(before, word.prefix))
            yield i - step, word

    def _stems(self, j: int, prefix: str) -> Iterator[tuple[int, str]]:
        """Each way to read a native word as following a prefix: where that starts, and the stem."""
        native = self.pairs.vocabulary[self.numbers[j]]
        if native.startswith(prefix):
            yield j, native[len(prefix) :]
            if prefix.endswith(clitics.ARTICLE):  # one ل may serve both the article and the word, as in الابتوب
                yield j, native[len(prefix) - 1 :]
        if prefix and self._word(j, -1) == prefix:
            yield j - 1, native

    def _walk(self, groups: _Groups) -> Iterator[tuple[_Progress, set[_Occurrence]]]:
        """Follow both texts, taking the next word on whichever side has ended. Yields where a match may end."""
        while groups:
            following: _Groups = {}
            for now, occurrences in groups.items():
                for place, written, cost in self.language.speller.follow(
                    now.word.latin, now.place, now.native, now.written
                ):
                    reached = now._replace(place=place, written=written, cost=now.cost + cost)
                    if not is_finished(now.word.latin, place):
                        self._next_native(reached, occurrences, following)
                        continue
                    shorter = min(now.letters + len(now.word.latin), now.native_letters + written)
                    if reached.cost <= min(shorter // LETTERS_FOR_A_COST, MAX_COST):
                        yield reached, occurrences
                    if written < len(now.native) and not now.word.suffix:
                        self._next_latin(reached, occurrences, following)
            groups = {now: group for now, group in following.items() if now.cost <= MAX_COST}

    def _next_native(self, now: _Progress, occurrences: set[_Occurrence], groups: _Groups) -> None:
        step, letters = now.native_step + 1, now.native_letters + now.written
        if step >= MAX_RUN_WORDS:
            return
        for start, native_start, i, j in occurrences:
            native = self._word(j, 1)
            if len(native) <= MAX_WORD_LENGTH and self.language.speller.follow(now.word.latin, now.place, native, 0):
                is_common = now.is_common and native in self.language.common
                moved = now._replace(
                    native=native, is_common=is_common, native_step=step, written=0, native_letters=letters
                )
                groups.setdefault(moved, set()).add(_Occurrence(start, native_start, i, j + 1))

    def _next_latin(self, now: _Progress, occurrences: set[_Occurrence], groups: _Groups) -> None:
        step, letters = now.step + 1, now.letters + len(now.word.latin)
        if step >= MAX_RUN_WORDS:
            return
        for start, native_start, i, j in occurrences:
            word = self.mixed.get(self._number(i, 1))
            if word and not word.prefix:
                moved = now._replace(word=word, step=step, place=START, letters=letters)
                groups.setdefault(moved, set()).add(_Occurrence(start, native_start, i + 1, j))

    def _stops(self, i: int, j: int, suffix: str, rest: str) -> Iterator[tuple[int, int]]:
        """Where a match stops whose last Latin word, `i`, has `suffix` and leaves `rest` of native word `j` over."""
        if rest == suffix:
            yield i + 1, j + 1
        elif not suffix and rest in self.language.suffixes and self._word(i, 1) == rest:
            yield i + 2, j + 1
        elif not rest and self._word(j, 1) == suffix:
            yield i + 1, j + 2

    def _with_neighbours(self, sure: list[Span], doubtful: list[Span]) -> list[Span]:
        """The sure spans, and the doubtful ones that a chain of touching spans of one text links to a sure one."""
        starting: dict[tuple[int, int, int], list[Span]] = {}
        stopping: dict[tuple[int, int, int], list[Span]] = {}
        for span in doubtful:
            starting.setdefault((self.text_of[span[0]], span[0], span[2]), []).append(span)
            stopping.setdefault((self.text_of[span[0]], span[1], span[3]), []).append(span)
        kept = list(sure)
        for start, stop, native_start, native_stop in kept:
            text = self.text_of[start]
            kept += starting.pop((text, stop, native_stop), []) + stopping.pop((text, start, native_start), [])
        return kept
