"""Rules that are plain tables: phrases that may stand for each other, and words that are optional."""

from collections.abc import Iterable, Iterator
from typing import ClassVar

import numpy as np

from arabicwer.equivalences import clitics
from arabicwer.equivalences.gaps import is_punctuated
from arabicwer.equivalences.pairs import Pairs
from arabicwer.equivalences.readings import Readings
from arabicwer.equivalences.rule import Definition, Matches, Rule
from arabicwer.sequences import Indices
from arabicwer.text.unicode import characters

Phrase = tuple[str, ...]


class PhraseFinder:
    """Finds listed phrases in a batch, also behind Arabic proclitics, but not across a punctuation mark.

    Args:
        phrases: Normalised, and not empty.
        behind_clitics: Whether a phrase may follow a proclitic, joined to it or set apart as in الـ video.
    """

    def __init__(self, phrases: Iterable[Phrase], *, behind_clitics: bool) -> None:
        self.behind_clitics = behind_clitics
        self.by_head: dict[str, list[tuple[str, Phrase]]] = {}
        for phrase in dict.fromkeys(phrases):
            heads = clitics.with_proclitics(phrase[0]) if behind_clitics else {phrase[0]: ""}
            for head, proclitic in heads.items():
                self.by_head.setdefault(head, []).append((proclitic, phrase))

    def __call__(self, pairs: Pairs) -> Iterator[tuple[int, int, str, Phrase]]:
        """The start, the stop, the proclitic and the phrase of each occurrence."""
        starts = pairs.positions(pairs.among(self.by_head))
        texts = pairs.text_of[starts]
        columns = starts, pairs.numbers[starts], texts, pairs.firsts[texts], pairs.counts[texts]
        for start, number, text, first, count in zip(*(column.tolist() for column in columns), strict=True):
            for proclitic, phrase in self.by_head[pairs.vocabulary[number]]:
                stop = start + len(phrase)
                if len(phrase) > 1 and (
                    stop > first + count
                    or tuple(pairs.run(start + 1, stop)) != phrase[1:]
                    or any(map(_ends_phrase, pairs.gaps(text)[start + 1 - first : stop - first]))
                ):
                    continue
                yield start, stop, proclitic, phrase
                if self.behind_clitics and not proclitic and start > first:
                    before = pairs.vocabulary[pairs.numbers[start - 1]]
                    if before in clitics.PROCLITICS:
                        yield start - 1, stop, before, phrase


def _ends_phrase(gap: str) -> bool:
    """A mark without a space, as in e-mail or د.محمد, is part of the phrase's spelling."""
    return is_punctuated(gap) and gap not in ("-", ".", "_", "'", "\N{RIGHT SINGLE QUOTATION MARK}", "/", "&")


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
    """Phrases that may stand for each other. Those listed with one `equivalent` equal it and each other."""

    columns: ClassVar = {"entries": ("phrase", "equivalent")}
    options: ClassVar = {"clitics": True}

    def __init__(self, definition: Definition) -> None:
        super().__init__(definition)
        self.groups: dict[Phrase, set[Phrase]] = {}
        for row in definition.tables["entries"]:
            phrase, equivalent = (_phrase(written, definition) for written in row)
            for member in (phrase, equivalent):
                self.groups.setdefault(member, set()).add(equivalent)
        self.find = PhraseFinder(self.groups, behind_clitics=definition.options["clitics"])

    def matches(self, pairs: Pairs) -> Iterator[Matches]:
        readings = Readings.of(
            (start, stop, (proclitic, group))
            for start, stop, proclitic, phrase in self.find(pairs)
            for group in self.groups[phrase]
        )
        yield readings.matches(self.name, pairs)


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
