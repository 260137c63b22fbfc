"""The word table: one row for each step of each alignment, in columns. Analyses are group-bys over it."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from arabicwer.align import path
from arabicwer.align.path import COUNTED, HYPOTHESIS_ONLY, REFERENCE_ONLY, RULED, Steps
from arabicwer.corpus import Corpus
from arabicwer.policy import Policy
from arabicwer.scoring import counting
from arabicwer.scoring.batches import over_batches
from arabicwer.scoring.counting import Progress, align
from arabicwer.scoring.ladder import first_equal, rungs
from arabicwer.scoring.pairs import pairs_of, prepare
from arabicwer.scoring.segments import Segments, Side, segments_of
from arabicwer.scoring.source_words import WordIndex, Written
from arabicwer.sequences import Flags, Indices
from arabicwer.text.words import Words

if TYPE_CHECKING:
    import pandas as pd

_OPERATIONS = {
    "equal": path.HIT + path.EDGE + path.JOINED_REFERENCE + path.OMITTED + path.UNSAID,
    "substitute": path.SUBSTITUTE,
    "delete": path.DELETE,
    "insert": path.INSERT,
    "skip": path.JOINED_HYPOTHESIS + path.UNCOUNTED + path.PASSED,
}
ERRORS = path.SUBSTITUTE + path.DELETE + path.INSERT


class Rows(NamedTuple):
    """The columns of the word table. Words and rules are numbers in its vocabulary, where zero is none.

    Attributes:
        utterance: The row in the corpus.
        operation: The code of the step's letter, as `align.path` lists them.
        reference: The normalised word.
        hypothesis: Likewise.
        written_reference: The written word, or words, that it came from.
        written_hypothesis: Likewise.
        rule: The rule whose edge or optional word this step is part of.
    """

    utterance: Indices
    operation: NDArray[np.uint8]
    reference: Indices
    hypothesis: Indices
    written_reference: Indices
    written_hypothesis: Indices
    rule: Indices


class _Aligned(NamedTuple):
    """What the table takes from one batch."""

    paths: list[str]
    words: Words
    rules: list[str]
    written: Written


_Table = TypeVar("_Table", Rows, Segments)


@dataclass(frozen=True, eq=False, repr=False)
class WordTable:
    """Every alignment of a corpus under one policy.

    Attributes:
        corpus: The texts, of one system. Of several references, it holds each utterance's closest.
        closest: Whether there were several.
        policy: What they were aligned under.
        vocabulary: The words, phrases and rule names that the columns number.
        rows: A row for each step.
        segments: The same steps, grouped into whole written words.
    """

    corpus: Corpus
    closest: bool
    policy: Policy
    vocabulary: list[str]
    rows: Rows
    segments: Segments

    @classmethod
    def of(cls, corpus: Corpus, policy: Policy, progress: Progress | None = None) -> "WordTable":
        """Align a corpus of one system, a batch at a time."""
        closest, corpus = len(corpus.references) > 1, counting.with_closest(corpus, policy)

        def aligned(batch: Corpus) -> _Aligned:
            alignment = align(prepare(pairs_of(batch)[0], policy))
            alignment.words.distinct()  # now, while this batch has a thread of its own
            return _Aligned(
                alignment.paths, alignment.words, alignment.rules(), Written.of(*alignment.written(), policy)
            )

        vocabulary, rows, segments = WordIndex(), _Growing(Rows), _Growing(Segments)
        pairs = steps = 0
        for alignment in over_batches(aligned, corpus.batches()):
            more, grouped = _tabulated(alignment, vocabulary)
            rows.append(more._replace(utterance=more.utterance + pairs))
            segments.append(grouped._replace(utterance=grouped.utterance + pairs, first=grouped.first + steps))
            pairs, steps = pairs + len(alignment.paths), steps + len(more.utterance)
            if progress:
                progress(len(alignment.paths))
        return cls(corpus, closest, policy, vocabulary.words, rows.whole(), segments.whole())

    def __len__(self) -> int:
        return len(self.rows.utterance)

    @property
    def steps(self) -> Steps:
        """The operations, with ways to select and count them."""
        return Steps(self.rows.operation, self.rows.utterance, len(self.corpus))

    @cached_property
    def counts(self) -> Indices:
        """A row each for N, S, D and I, and a column for each pair."""
        return np.array([self.steps.count(letters) for letters in (COUNTED, *ERRORS)])

    def is_forgiven(self, chosen: Indices | slice = slice(None)) -> Flags:
        """Whether each segment, or each of some, is written differently on the two sides and yet is no error."""
        segments = self.segments
        differs: Flags = segments.reference[chosen] != segments.hypothesis[chosen]
        return differs & ~np.isin(segments.operation[chosen], list(ERRORS.encode()))

    def texts(self, numbers: Indices) -> list[str]:
        """The words that some numbers stand for."""
        return list(map(self.vocabulary.__getitem__, numbers.tolist()))

    def to_pandas(self) -> "pd.DataFrame":
        """A row for each aligned word, with its utterance's id and metadata.

        `operation` is "equal", "substitute", "delete" or "insert"; or "skip" for a word that neither is an error nor
        counts in N. `rule` names the rule that forgave a difference. A side that has no word has an empty string.
        """
        import pandas as pd

        rows, vocabulary = self.rows, np.array(self.vocabulary, object)
        operations = np.empty(128, object)
        for name, letters in _OPERATIONS.items():
            operations[list(letters.encode())] = name
        columns: dict[str, Any] = {"operation": operations[rows.operation]}
        columns |= {name: vocabulary[getattr(rows, name)] for name in Rows._fields[2:]}

        respelled = np.flatnonzero(self.steps.among(path.HIT) & (rows.written_reference != rows.written_hypothesis))
        ladder = rungs(self.policy)
        found = first_equal(
            ladder, self.vocabulary, rows.written_reference[respelled], rows.written_hypothesis[respelled]
        )
        columns["rule"][respelled] = np.array([*(rule for rule, _ in ladder), ""], object)[found]
        labels = pd.DataFrame(self.corpus.labels()).take(rows.utterance).reset_index(drop=True)
        return labels.assign(**columns)


def _tabulated(alignment: _Aligned, vocabulary: WordIndex) -> tuple[Rows, Segments]:
    """One batch's rows and segments."""
    steps, written = Steps.of(alignment.paths), alignment.written
    words, spelled = vocabulary.of(alignment.words), vocabulary.of(written.words)
    starts, stops = written.origins(alignment.words, words, vocabulary)
    sources = vocabulary.phrases(spelled, starts, stops)
    edges, middle = np.append(written.words.firsts, len(spelled)), alignment.words.firsts[steps.pairs]
    first_half, second_half = slice(middle), slice(middle, None)
    reference = Side(~steps.among(HYPOTHESIS_ONLY), starts[first_half], stops[first_half], edges[: steps.pairs + 1])
    hypothesis = Side(~steps.among(REFERENCE_ONLY), starts[second_half], stops[second_half], edges[steps.pairs :])

    def column(where: NDArray[np.bool_], values: Indices) -> Indices:
        cells = np.zeros(len(where), np.int32)
        cells[where] = values
        return cells

    ruled = steps.among(RULED + path.JOINED_REFERENCE + path.JOINED_HYPOTHESIS)
    rules = vocabulary.numbers(alignment.rules)[steps.among(RULED)[ruled].cumsum() - 1]
    texts = [
        column(side.takes, each[half])
        for each in (words, sources)
        for side, half in ((reference, first_half), (hypothesis, second_half))
    ]
    rows = Rows(steps.pair.astype(np.int32), steps.letters, *texts, column(ruled, rules))  # type: ignore[call-arg]
    return rows, segments_of(steps, (reference, hypothesis), spelled, vocabulary)


class _Growing(Generic[_Table]):
    """A table that grows in place. Keeping its parts to join them at the end would take twice the memory."""

    def __init__(self, kind: type[_Table]) -> None:
        self._kind: type[_Table] = kind
        self._columns = [(bytearray(), np.uint8 if name == "operation" else np.int32) for name in kind._fields]

    def append(self, part: _Table) -> None:
        for (data, dtype), column in zip(self._columns, part, strict=True):
            data.extend(np.ascontiguousarray(column, dtype).data)

    def whole(self) -> _Table:
        return self._kind._make(np.frombuffer(data, dtype) for data, dtype in self._columns)
