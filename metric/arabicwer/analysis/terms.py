"""Recall and precision of key terms, such as names, from the word table."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple, Self

import numpy as np

from arabicwer.analysis.reading import Reading
from arabicwer.equivalences import clitics
from arabicwer.errors import InputError, LimitError
from arabicwer.languages import Choice
from arabicwer.policy import Policy
from arabicwer.scoring.counting import ratio
from arabicwer.scoring.word_table import ERRORS, WordTable
from arabicwer.sequences import Indices
from arabicwer.wording import Message

MOST_TERMS, LONGEST_TERM = 200_000, 1_000
_SHORTEST_STEM = 3
"""Letters. A shorter word behind a clitic is more often another word: في is not ف and ي."""
_ENDING_LETTERS = "".join(clitics.ENCLITICS) + "تة"

_Phrase = tuple[str, ...]


class Term(NamedTuple):
    """How one term, or all of them, fared.

    Attributes:
        term: As it was given.
        said: Its occurrences in the references.
        found: Those of them that the hypotheses have too.
        invented: Its occurrences in the hypotheses where it was not said.
    """

    term: str
    said: int
    found: int
    invented: int

    @property
    def recall(self) -> float | None:
        return ratio(self.found, self.said)

    @property
    def precision(self) -> float | None:
        return ratio(self.found, self.found + self.invented)

    @property
    def f1(self) -> float | None:
        return ratio(2 * self.found, self.said + self.found + self.invented)


@dataclass(frozen=True, eq=False, repr=False)
class TermScores:
    """A row for each term. Terms that the policy makes equal share the row of the first."""

    reading: Reading
    terms: list[Term]

    @classmethod
    def of(cls, table: WordTable, choice: Choice, terms: list[str]) -> Self:
        """A term is found where the hypothesis has it at the same place, or where its words there have no error."""
        phrases = _phrases(terms, table.policy)
        finder = _Finder(table, phrases)
        wrong = np.concatenate(([0], table.steps.among(ERRORS).cumsum()))
        heard: dict[_Phrase, list[tuple[int, int]]] = defaultdict(list)
        for phrase, start, stop in finder.occurrences(table.rows.hypothesis):
            heard[phrase].append((start, stop))
        waiting = {phrase: spans[::-1] for phrase, spans in heard.items()}
        said, found, unmatched = Counter[_Phrase](), Counter[_Phrase](), defaultdict(list)
        for phrase, start, stop in finder.occurrences(table.rows.reference):
            spans = waiting.get(phrase, [])
            while spans and spans[-1][1] <= start:
                unmatched[phrase].append(spans.pop())
            overlaps = bool(spans and spans[-1][0] < stop and spans.pop())
            said[phrase] += 1
            found[phrase] += overlaps or bool(wrong[stop] == wrong[start])

        def invented(phrase: _Phrase) -> int:
            return sum(bool(wrong[stop] > wrong[start]) for start, stop in unmatched[phrase] + waiting.get(phrase, []))

        rows = [Term(term, said[phrase], found[phrase], invented(phrase)) for phrase, term in phrases.items()]
        return cls(Reading.of(table.corpus, choice, closest=table.closest), rows)

    @property
    def policy(self) -> Policy:
        return self.reading.choice.main

    @property
    def total(self) -> Term:
        """All the terms together."""
        return Term("", *map(sum, list(zip(*self.terms, strict=True))[1:]))

    @property
    def recall(self) -> float | None:
        return self.total.recall

    @property
    def precision(self) -> float | None:
        return self.total.precision

    @property
    def f1(self) -> float | None:
        return self.total.f1

    def __getitem__(self, term: str) -> Term:
        return {row.term: row for row in self.terms}[term]


def _phrases(terms: list[str], policy: Policy) -> dict[_Phrase, str]:
    if not terms:
        raise InputError(Message("terms.none"))
    if len(terms) > MOST_TERMS or max(map(len, terms)) > LONGEST_TERM:
        raise LimitError(Message("terms.limit", most=MOST_TERMS, longest=LONGEST_TERM))
    phrases: dict[_Phrase, str] = {}
    for term in terms:
        if not (phrase := tuple(policy.normalizers[0].words(term))):
            raise InputError(Message("terms.erased", term=term, policy=policy.id))
        phrases.setdefault(phrase, term)
    return phrases


class _Finder:
    """Finds phrases in a column of the word table, with proclitics before them and a pronoun after."""

    def __init__(self, table: WordTable, phrases: Iterable[_Phrase]) -> None:
        self.table = table
        self.phrases = set(phrases)
        self.sizes: dict[str, set[int]] = defaultdict(set)
        for phrase in self.phrases:
            self.sizes[phrase[0]].add(len(phrase))
        cores = set(map(_core, self.sizes))
        self._readings = cache(_readings)
        self.opens = np.array(
            [
                _core(word) in cores and not self.sizes.keys().isdisjoint(self._readings(word))
                for word in table.vocabulary
            ]
        )

    def occurrences(self, column: Indices) -> Iterator[tuple[_Phrase, int, int]]:
        """Each phrase, with the first row that it takes and the one after its last, in order."""
        steps = np.flatnonzero(column)
        words, owners = column[steps], self.table.rows.utterance[steps]
        starts = np.flatnonzero(self.opens[words])
        for at, end in zip(starts.tolist(), owners.searchsorted(owners[starts], side="right").tolist(), strict=True):
            firsts = self._readings(self.table.vocabulary[words[at]])
            for size in {size for first in firsts for size in self.sizes.get(first, ()) if at + size <= end}:
                run = firsts if size == 1 else _readings(" ".join(self.table.texts(words[at : at + size])))
                readings = {tuple(text.split(" ")) for text in run}
                for phrase in readings & self.phrases:
                    yield phrase, int(steps[at]), int(steps[at + size - 1]) + 1


def _core(word: str) -> str:
    """What a word shares with all of its readings, which makes a quick screen."""
    return word.lstrip(clitics.PROCLITIC_LETTERS).rstrip(_ENDING_LETTERS)


def _readings(whole: str) -> set[str]:
    """A run of words as it stands, and without each possible proclitic and pronoun.

    >>> "مدرسة" in _readings("ولمدرستها")
    True
    """
    starts = [stem for _, stem in clitics.proclitic_splits(whole)]
    stems = {stem for start in starts for stem, _ in clitics.enclitic_splits(start)}
    # Before a pronoun, taa marbuta is written as taa.
    stems |= {stem[:-1] + end for stem in stems.difference(starts) if stem[-1] == "ت" for end in "ةه"}
    return {whole, *(stem for stem in stems if len(stem) >= _SHORTEST_STEM)}
