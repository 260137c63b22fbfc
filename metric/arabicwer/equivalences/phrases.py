"""Rules that are plain tables: phrases that may stand for each other, and words that are optional."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import compress, repeat
from typing import ClassVar, NamedTuple

import numpy as np

from arabicwer.equivalences import clitics
from arabicwer.equivalences.gaps import is_punctuated
from arabicwer.equivalences.pairs import Pairs
from arabicwer.equivalences.readings import Readings
from arabicwer.equivalences.rule import Definition, Matches, Rule
from arabicwer.sequences import Indices
from arabicwer.text.unicode import characters

Phrase = tuple[str, ...]


class Occurrence(NamedTuple):
    """The words from one position up to another are a proclitic, which may be empty, and a listed phrase."""

    start: int
    stop: int
    proclitic: str
    phrase: Phrase


class PhraseFinder:
    """Finds listed phrases in a batch, also behind Arabic proclitics, but not across a punctuation mark.

    Args:
        phrases: Normalised, and not empty.
        behind_clitics: Whether a phrase may follow a proclitic, joined to it or set apart as in الـ video.
    """

    def __init__(self, phrases: Iterable[Phrase], *, behind_clitics: bool) -> None:
        self.behind_clitics = behind_clitics
        self.by_head: dict[str, list[Phrase]] = {}
        for phrase in dict.fromkeys(phrases):
            self.by_head.setdefault(phrase[0], []).append(phrase)
        self._cores = {head.lstrip(clitics.PROCLITIC_LETTERS) for head in self.by_head}

    def _heads(self, pairs: Pairs) -> dict[int, list[tuple[str, Phrase]]]:
        """The words of the vocabulary that may start a phrase, each with its proclitics and those phrases."""
        if self.behind_clitics:
            cores = map(str.lstrip, pairs.vocabulary, repeat(clitics.PROCLITIC_LETTERS))
            candidates = compress(enumerate(pairs.vocabulary), map(self._cores.__contains__, cores))
            splits = [(number, *split) for number, word in candidates for split in clitics.proclitic_splits(word)]
        else:
            listed = compress(enumerate(pairs.vocabulary), map(self.by_head.__contains__, pairs.vocabulary))
            splits = [(number, "", word) for number, word in listed]
        heads: dict[int, list[tuple[str, Phrase]]] = {}
        for number, proclitic, stem in splits:
            for phrase in self.by_head.get(stem, ()):
                heads.setdefault(number, []).append((proclitic, phrase))
        return heads

    def __call__(self, pairs: Pairs) -> Iterator[Occurrence]:
        """Each occurrence, in order of its first word."""
        if not (heads := self._heads(pairs)):
            return
        starts = pairs.positions(np.bincount(list(heads), minlength=len(pairs.vocabulary)) > 0)
        texts = pairs.text_of[starts]
        columns = starts, pairs.numbers[starts], texts, pairs.firsts[texts], pairs.counts[texts]
        for start, number, text, first, count in zip(*(column.tolist() for column in columns), strict=True):
            for proclitic, phrase in heads[number]:
                stop = start + len(phrase)
                if len(phrase) > 1 and not (
                    stop <= first + count
                    and tuple(pairs.run(start + 1, stop)) == phrase[1:]
                    and not any(map(_ends_phrase, pairs.gaps(text)[start + 1 - first : stop - first]))
                ):
                    continue
                yield Occurrence(start, stop, proclitic, phrase)
                if self.behind_clitics and not proclitic and start > first:
                    before = pairs.vocabulary[pairs.numbers[start - 1]]
                    if before in clitics.PROCLITICS and not is_punctuated(pairs.gaps(text)[start - first]):
                        yield Occurrence(start - 1, stop, before, phrase)


def _ends_phrase(gap: str) -> bool:
    """A mark that touches both words, as in U.S. or AT&T, is part of the phrase's spelling."""
    return is_punctuated(gap) and gap not in (".", "_", "/", "&")


def _phrase(written: str, definition: Definition) -> Phrase:
    phrase = tuple(definition.normalize(written))
    if not phrase:
        raise ValueError(f"the policy's steps leave nothing of {written!r}")
    if written[0] in characters("{P} {S}") and phrase[0][0] != written[0]:
        raise ValueError(
            f"the policy's steps turn {written!r} into the ordinary word {' '.join(phrase)!r}; "
            "list it without its marks, or delete it with a `drop` step in steps_before"
        )
    return phrase


class Phrases(Rule):
    """Phrases that may stand for each other. The variants of one canonical form equal it and each other.

    With the option `written_with`, a variant counts only where it was written with that letter, which the policy's
    steps have since folded into another.
    """

    columns: ClassVar = {"entries": ("variant", "canonical")}
    options: ClassVar = {"clitics": True, "written_with": ""}

    def __init__(self, definition: Definition) -> None:
        super().__init__(definition)
        self.normalize, self.written_with = definition.normalize, definition.options["written_with"]
        self.canonical_forms: dict[Phrase, set[Phrase]] = {}
        for row in definition.tables["entries"]:
            variant, canonical = (_phrase(written, definition) for written in row)
            for phrase in (variant, canonical) if variant != canonical else ():
                self.canonical_forms.setdefault(phrase, set()).add(canonical)
        self.find = PhraseFinder(self.canonical_forms, behind_clitics=definition.options["clitics"])

    def matches(self, pairs: Pairs) -> Iterator[Matches]:
        if self.written_with and self.written_with not in "".join(pairs.written):
            return
        lettered = cache(lambda text: self._lettered_words(pairs.written[text]))
        readings = Readings.of(
            (start, stop, (proclitic, canonical))
            for start, stop, proclitic, phrase in self.find(pairs)
            for canonical in self.canonical_forms[phrase]
            if not self.written_with
            or phrase == canonical
            or not lettered(pairs.text_of[start]).isdisjoint(pairs.run(start, stop))
        )
        yield readings.matches(self.name, pairs)

    def _lettered_words(self, written: str) -> set[str]:
        return set(self.normalize(" ".join(word for word in written.split() if self.written_with in word)))


class OptionalWords(Rule):
    """Words and phrases that either side may leave out."""

    columns: ClassVar = {"entries": ("word",)}
    options: ClassVar = {"clitics": True}

    def __init__(self, definition: Definition) -> None:
        super().__init__(definition)
        phrases = [_phrase(written, definition) for (written,) in definition.tables["entries"]]
        self.find = PhraseFinder(phrases, behind_clitics=definition.options["clitics"])

    def optional(self, pairs: Pairs) -> Indices:
        return np.array([at for start, stop, _, _ in self.find(pairs) for at in range(start, stop)], np.intp)
