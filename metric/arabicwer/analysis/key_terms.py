"""Recall and precision of key terms, such as names, from the word table."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from arabicwer.analysis.result import WordResult, identity_columns, identity_fields, signature
from arabicwer.corpus import Corpus
from arabicwer.errors import InputError, LimitError
from arabicwer.languages import Choice
from arabicwer.languages.detect import ARABIC, MIXED
from arabicwer.languages.sets import rows_by_language
from arabicwer.messages import Message, Voice
from arabicwer.policy import Policy
from arabicwer.render import figures
from arabicwer.render.data import Record
from arabicwer.render.tables import Column, Rate, Table, rate
from arabicwer.render.text import Block
from arabicwer.rules import clitics
from arabicwer.scoring.counting import ratio
from arabicwer.scoring.word_table import ERRORS, WordTable
from arabicwer.sequences import Flags, Indices

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

MAX_TERMS, MAX_TERM_CHARACTERS = 200_000, 1_000
_PLOTTED_TERMS = 20
_MIN_STEM_LETTERS = 3
"""Letters. A shorter word behind a clitic is more often another word: في is not ف and ي."""
_PROCLITIC_LETTERS = "".join(clitics.PROCLITICS)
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

    def fields(self) -> Record:
        """Its fields in the JSON report."""
        return self._asdict() | {"recall": self.recall, "precision": self.precision, "f1": self.f1}


class KeyTerms(WordResult):
    """What `key_terms` returns. Index it by a term. Terms that the policy makes equal share the row of the first."""

    command = "key_terms"
    template = "terms"

    def __init__(self, corpus: Corpus, choice: Choice, terms: list[str], table: WordTable | None = None) -> None:
        super().__init__(corpus, choice, table)
        self.given = terms
        self.takes_clitics = np.zeros(len(corpus), bool)
        """Whether each utterance is in a language that has Arabic's."""
        for language, rows in rows_by_language(corpus).items():
            self.takes_clitics[rows] = language in (ARABIC, MIXED)
        self.terms, self._forms = _counted(self.table, _phrases(terms, choice.main), self.takes_clitics)

    @property
    def total(self) -> Term:
        """All the terms together."""
        _, *counts = zip(*self.terms, strict=True)
        return Term("", *map(sum, counts))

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

    def by_term(self, *, page: bool = False) -> Table:
        """A row for each term that occurs, and one for them all, which a page puts first."""
        rows = [term for term in self.terms if term.said or term.invented]
        columns = [
            *identity_columns(self.policy),
            Column("term", data="term"),
            Column(lambda row: row.term or "(all terms)", text="term", style="words"),
            Column(lambda row: row.term or Message("All terms"), html=Message("Term"), style="words"),
            rate("recall", text="recall", html=Message("Recall")),
            rate("precision", text="precision", html=Message("Precision")),
            Column("said", data="said", text="said", html=Message("Said")),
            Column("found", data="found", text="found", html=Message("Found")),
            Column("invented", data="invented", text="invented", html=Message("Invented")),
            *(Column(name, data=name) for name in ("recall", "precision", "f1")),
        ]
        title = f"Key terms under {signature(self.policy)}"
        return Table(
            [self.total, *rows] if page else [*rows, self.total],
            columns,
            f"{title}.",
            heading=title,
            names_last=True,
            is_main=lambda row: not row.term,
            query=lambda row: {"forms": self._forms[row.term], "label": row.term} if row.term else None,
        )

    def data(self) -> list[Table]:
        return [replace(self.by_term(), rows=self.terms)]

    def to_pandas(self) -> "pd.DataFrame":
        """A row for each term."""
        return self.data()[0].to_pandas()

    def plot(self) -> "Figure":
        """The recall and precision of all the terms, and of those that are said most."""
        rows = [self.total, *sorted(self.by_term().rows[:-1], key=lambda row: -row.said)[:_PLOTTED_TERMS]]
        series = {"recall": [Rate(row.recall) for row in rows], "precision": [Rate(row.precision) for row in rows]}
        return figures.dots([row.term or "all terms" for row in rows], series, "%", self.source())

    def blocks(self, voice: Voice, *, paper: bool) -> Iterator[Block]:
        yield self.by_term()
        yield from self.closing(voice)

    def options(self) -> Record:
        return {"terms": self.given}

    def fields(self) -> Record:
        total = self.total.fields()
        del total["term"]
        return identity_fields(self.policy) | total | {"terms": [term.fields() for term in self.terms]}


def _counted(
    table: WordTable, phrases: dict[_Phrase, str], takes_clitics: Flags
) -> tuple[list[Term], dict[str, list[str]]]:
    """Each term's counts, and the forms that it takes.

    A term is found where the hypothesis has it at the same place, or where its words there have no error.
    """
    finder = _Finder(table, phrases, takes_clitics)
    errors_before = np.concatenate(([0], table.steps.among(ERRORS).cumsum()))
    waiting: dict[_Phrase, deque[tuple[int, int]]] = defaultdict(deque)
    for phrase, start, stop in finder.occurrences(table.rows.hypothesis):
        waiting[phrase].append((start, stop))

    said, found, unmatched = Counter[_Phrase](), Counter[_Phrase](), defaultdict(list)
    for phrase, start, stop in finder.occurrences(table.rows.reference):
        spans = waiting[phrase]
        while spans and spans[0][1] <= start:
            unmatched[phrase].append(spans.popleft())
        overlaps = bool(spans) and spans[0][0] < stop
        if overlaps:
            spans.popleft()
        said[phrase] += 1
        found[phrase] += overlaps or bool(errors_before[stop] == errors_before[start])

    def invented(phrase: _Phrase) -> int:
        spans = [*unmatched[phrase], *waiting[phrase]]
        return sum(bool(errors_before[stop] > errors_before[start]) for start, stop in spans)

    terms = [Term(term, said[phrase], found[phrase], invented(phrase)) for phrase, term in phrases.items()]
    return terms, {phrases[phrase]: sorted(forms) for phrase, forms in finder.forms.items()}


def _phrases(terms: list[str], policy: Policy) -> dict[_Phrase, str]:
    if not terms:
        raise InputError(Message("The list of terms is empty."))
    if len(terms) > MAX_TERMS or max(map(len, terms)) > MAX_TERM_CHARACTERS:
        raise LimitError(
            Message(
                "The limit is {most:,} terms, of {longest:,} characters each.",
                most=MAX_TERMS,
                longest=MAX_TERM_CHARACTERS,
            )
        )
    phrases: dict[_Phrase, str] = {}
    for term in terms:
        phrase = tuple(policy.normalizers[0].words(term))
        if not phrase:
            raise InputError(
                Message("Under {policy}, nothing is left of the term “{term}”.", term=term, policy=policy.id)
            )
        phrases.setdefault(phrase, term)
    return phrases


class _Finder:
    """Finds phrases in a column of the word table. With clitics, also between proclitics and a pronoun."""

    def __init__(self, table: WordTable, phrases: Iterable[_Phrase], takes_clitics: Flags) -> None:
        self.table, self.takes_clitics = table, takes_clitics
        self.phrases = set(phrases)
        self.forms: dict[_Phrase, set[str]] = defaultdict(set)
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
            read = self._readings if self.takes_clitics[owners[at]] else _as_written
            firsts = read(self.table.vocabulary[words[at]])
            for size in {size for first in firsts for size in self.sizes.get(first, ()) if at + size <= end}:
                run = firsts if size == 1 else read(" ".join(self.table.texts(words[at : at + size])))
                readings = {tuple(text.split(" ")) for text in run}
                for phrase in readings & self.phrases:
                    self.forms[phrase].add(" ".join(self.table.texts(words[at : at + size])))
                    yield phrase, int(steps[at]), int(steps[at + size - 1]) + 1


def _core(word: str) -> str:
    """What a word shares with all of its readings, which makes a quick screen."""
    return word.lstrip(_PROCLITIC_LETTERS).rstrip(_ENDING_LETTERS)


def _as_written(whole: str) -> set[str]:
    return {whole}


def _readings(whole: str) -> set[str]:
    """A run of words as it stands, and without each possible proclitic and pronoun.

    >>> "مدرسة" in _readings("ولمدرستها")
    True
    """
    stems = set()
    for _, stem, pronoun in clitics.splits(whole):
        stems.add(stem)
        if pronoun and stem[-1] == "ت":  # before a pronoun, taa marbuta is written as taa
            stems.update(stem[:-1] + end for end in "ةه")
    return {whole, *(stem for stem in stems if len(stem) >= _MIN_STEM_LETTERS)}
