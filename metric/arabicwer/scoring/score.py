"""The Score type: the counts of each pair, and every measure that derives from them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from arabicwer.align.path import AlignmentChunk, Unit, chunks
from arabicwer.corpus import Corpus, joined
from arabicwer.errors import InputError, PolicyError
from arabicwer.policy import Policy
from arabicwer.scoring import counting
from arabicwer.scoring.batches import over_batches
from arabicwer.scoring.counting import Counts, Job, Progress, Terms, align, mean_terms, ratio
from arabicwer.scoring.normalizing import tokens
from arabicwer.scoring.pairs import pairs_of, prepare
from arabicwer.sequences import Indices

if TYPE_CHECKING:
    import pandas as pd

    from arabicwer.scoring.word_table import WordTable


def percent(rate: float | None) -> str:
    """A rate as reports write it.

    >>> percent(0.125), percent(None)
    ('12.50%', 'n/a')
    """
    return "n/a" if rate is None else f"{rate:.2%}"


def sortable_rates(errors: Indices, units: Indices) -> NDArray[np.float64]:
    """A rate for every pair. One with an empty reference has infinity if it has any error, and else zero.

    >>> sortable_rates(errors=np.array([1, 1, 0]), units=np.array([2, 0, 0])).tolist()
    [0.5, inf, 0.0]
    """
    return np.divide(errors, units, out=np.where(errors, np.inf, 0.0), where=units > 0)


@dataclass(frozen=True, eq=False, repr=False)
class Score:
    """The errors of some pairs under one policy. Scores of shards add up.

    Attributes:
        policy: What it was scored under.
        unit: "word" or "char".
        counted: The counts of each pair.
        shards: The texts, from which alignments are built on demand. Empty if they were not kept.
        split: Where only the errors were counted, gives S, D and I when they are first asked for.
        closest: Whether each utterance had several references, of which only the closest was scored.
    """

    policy: Policy
    unit: Unit
    counted: Counts
    shards: tuple[Corpus, ...] = ()
    split: Callable[[], Counts] | None = None
    closest: bool = False

    @classmethod
    def of_words(cls, table: "WordTable") -> "Score":
        """The counts of a word table."""
        return cls(table.policy, "word", Counts(table.counts), (table.corpus,), closest=table.closest)

    @property
    def policy_id(self) -> str:
        return self.policy.id

    @property
    def policy_sha256(self) -> str:
        return self.policy.sha256

    @property
    def several_references(self) -> bool:
        return bool(self.counted.by_reference)

    @property
    def measure(self) -> str:
        """WER, CER, MR-WER, MR-CER or closest-reference WER."""
        name = self.rate_name.upper()
        if self.several_references:
            return f"MR-{name}"
        return f"closest-reference {name}" if self.closest else name

    @property
    def rate_name(self) -> str:
        """What JSON and data frames call the rate: "wer" or "cer"."""
        return "wer" if self.unit == "word" else "cer"

    # Each pair

    @property
    def pairs(self) -> int:
        return int(self.counted.rows.shape[1])

    @property
    def full_counts(self) -> Counts:
        """`counted`, with S, D and I apart."""
        return self.split() if self.split else self.counted

    @property
    def counts(self) -> NDArray[np.int64]:
        """A row each for N, S, D and I, and a column for each pair."""
        return self.full_counts.rows.astype(np.int64)

    @property
    def pair_units(self) -> NDArray[np.int64]:
        return self.counted.rows[0].astype(np.int64)

    @property
    def pair_errors(self) -> NDArray[np.int64]:
        return self.counted.rows[1:].sum(axis=0, dtype=np.int64)

    @property
    def pair_rates(self) -> list[float | None]:
        return list(map(ratio, self.pair_errors.tolist(), self.pair_units.tolist()))

    @property
    def terms(self) -> Terms:
        return counting.terms(self.policy, self.pair_units, self.pair_errors)

    # Totals

    @cached_property
    def _totals(self) -> list[int]:
        return _summed(self.counted.rows)

    @cached_property
    def _edits(self) -> list[int]:
        return (_summed(self.split().rows) if self.split else self._totals)[1:]

    @property
    def reference_units(self) -> int:
        return self._totals[0]

    @property
    def errors(self) -> int:
        return sum(self._totals[1:])

    @property
    def substitutions(self) -> int:
        return self._edits[0]

    @property
    def deletions(self) -> int:
        return self._edits[1]

    @property
    def insertions(self) -> int:
        return self._edits[2]

    @property
    def hits(self) -> int:
        return self.reference_units - self.substitutions - self.deletions

    # Rates

    @property
    def rate(self) -> float | None:
        """(S + D + I) / N, or the mean of the pair rates if the policy says so. None if the references are empty."""
        pooled = self.policy.settings["average"] == "pooled"
        return ratio(self.errors, self.reference_units) if pooled else self.mean_pair_rate

    @property
    def wer(self) -> float | None:
        return self._rate_of("word")

    @property
    def cer(self) -> float | None:
        return self._rate_of("char")

    def _rate_of(self, unit: Unit) -> float | None:
        if unit != self.unit:
            raise AttributeError(f"this is a {self.measure} score; ask for the other with unit={unit!r}")
        return self.rate

    @property
    def mean_pair_rate(self) -> float | None:
        """The mean of the pair rates, without the pairs whose reference is empty."""
        return ratio(*(column.sum() for column in mean_terms(self.pair_units, self.pair_errors)))

    @property
    def sentence_error_rate(self) -> float | None:
        """The share of pairs that have an error."""
        return ratio(int(np.count_nonzero(self.pair_errors)), self.pairs)

    @property
    def mer(self) -> float | None:
        """The match error rate."""
        return ratio(self.errors, self.errors + self.hits)

    @property
    def wip(self) -> float | None:
        """Word information preserved."""
        hypothesis_units = self.hits + self.substitutions + self.insertions
        return ratio(self.hits**2, self.reference_units * max(hypothesis_units, 1))

    @property
    def wil(self) -> float | None:
        """Word information lost."""
        return None if self.wip is None else 1 - self.wip

    @cached_property
    def by_reference(self) -> tuple["Score", ...]:
        """The score against each reference alone, if there are several and every utterance has them all."""
        shared = self.counted.shared_references
        return tuple(
            Score(
                self.policy,
                self.unit,
                Counts(rows),
                tuple(_with_reference(shard, column) for shard in self.shards),
                self.split and partial(_against, self.split, column),
            )
            for column, rows in enumerate(self.counted.by_reference[: shared if shared > 1 else 0])
        )

    @property
    def average_rate(self) -> float | None:
        """AV-WER: the mean of the rates in `by_reference`."""
        rates = [score.rate for score in self.by_reference if score.rate is not None]
        return ratio(sum(rates), len(rates))

    # Texts and alignments

    @cached_property
    def corpus(self) -> Corpus:
        """The written texts, with their ids and metadata."""
        if not self.shards:
            raise InputError("This score was kept without its texts, so it has no alignments.")
        return joined(self.shards)

    @cached_property
    def words(self) -> "WordTable":
        """The word table: a row for each aligned word. Of several references, it uses each utterance's closest."""
        from arabicwer.scoring.word_table import WordTable

        return WordTable.of(self.corpus, self.policy)

    @property
    def alignments(self) -> list[list[AlignmentChunk]]:
        """For each pair, chunks that index into `references` and `hypotheses`."""
        return self._aligned[0]

    @property
    def references(self) -> list[list[str]]:
        """The normalised words or characters of each reference."""
        return self._aligned[1]

    @property
    def hypotheses(self) -> list[list[str]]:
        return self._aligned[2]

    @cached_property
    def _aligned(self) -> tuple[list[Any], list[list[str]], list[list[str]]]:
        if self.several_references:
            raise InputError(
                "Several references have no single alignment.", remedy="Use `by_reference[k]` for the k-th one's."
            )
        paths: list[Any] = []
        sides: tuple[list[list[str]], list[list[str]]] = [], []
        batches = (batch for shard in self.shards or [self.corpus] for batch in shard.batches())
        for some_paths, both_texts in over_batches(self._paths_and_texts, batches):
            paths += map(chunks, some_paths)
            for side, texts in zip(sides, both_texts, strict=True):
                side += [tokens(text, self.unit) for text in texts]
        return paths, *sides

    def _paths_and_texts(self, batch: Corpus) -> tuple[list[str], tuple[list[str], list[str]]]:
        alignment = align(prepare(pairs_of(batch)[0], self.policy), self.unit)
        return alignment.paths, alignment.texts()

    def columns(self) -> dict[str, Any]:
        """The policy, and each pair's counts and rate, as the columns of a data frame."""
        columns = {"policy_id": [self.policy_id] * self.pairs, **dict(zip("NSDI", self.counts, strict=True))}
        columns |= {"errors": self.pair_errors, self.rate_name: np.array(self.pair_rates, float)}
        return columns | ({"measure": [self.measure] * self.pairs} if self.several_references or self.closest else {})

    def to_pandas(self) -> "pd.DataFrame":
        """A row for each utterance: its id, metadata and written texts, if they were kept, and its counts and rate."""
        import pandas as pd

        return pd.DataFrame((self.corpus.columns() if self.shards else {}) | self.columns())

    # Parts and sums

    def without_texts(self) -> "Score":
        """Only the counts: small to send between machines."""
        return Score(self.policy, self.unit, self.full_counts, closest=self.closest)

    def select(self, rows: Indices) -> "Score":
        """The counts of some of the pairs."""
        split = self.split and partial(_selected_later, self.split, rows)
        return Score(self.policy, self.unit, self.counted.select(rows), split=split, closest=self.closest)

    def __add__(self, other: "Score") -> "Score":
        if not isinstance(other, Score):
            return NotImplemented
        if self.policy != other.policy:
            raise PolicyError(f"Scores under {self.policy!r} and {other.policy!r} cannot be added.")
        if not (self.pairs and other.pairs):
            return other if other.pairs else self
        if self.unit != other.unit:
            raise InputError("Scores of CER and WER cannot be added.")
        closest = self.closest or other.closest
        if closest and (self.several_references or other.several_references):
            raise InputError(f"Scores of {self.measure} and {other.measure} cannot be added.")
        shards = self.shards + other.shards if self.shards and other.shards else ()
        counts = counting.concatenated([self.full_counts, other.full_counts])
        return Score(self.policy, self.unit, counts, shards, closest=closest)

    def __radd__(self, zero: int) -> "Score":
        return self if zero == 0 else NotImplemented

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Score):
            return NotImplemented
        alike = (self.policy, self.measure) == (other.policy, other.measure)
        return alike and np.array_equal(self.full_counts.rows, other.full_counts.rows)

    def __hash__(self) -> int:
        return hash((self.policy, self.measure, self.reference_units, self.errors))

    def __str__(self) -> str:
        average = f", AV-{self.rate_name.upper()} {percent(self.average_rate)}" if self.by_reference else ""
        return f"{self.measure} {percent(self.rate)}{average} ({self.policy_id})"

    def with_counts(self) -> str:
        """The rate and its counts, on one line."""
        return f"{self}: S={self.substitutions} D={self.deletions} I={self.insertions} N={self.reference_units}"

    def __repr__(self) -> str:
        return f"<Score {self}: N={self.reference_units} S={self.substitutions} D={self.deletions} I={self.insertions}>"


def scores(corpus: Corpus, jobs: Sequence[Job], progress: Progress | None = None) -> list[Score]:
    """Score a corpus of one system, in one pass. Jobs that are not split share a second, if it is ever needed."""
    later = _Recount(corpus, [job for job in jobs if not job.split])
    return [
        Score(job.policy, job.unit, counts, (corpus,), None if job.split else partial(later.split, job))
        for job, counts in zip(jobs, counting.count(corpus.batches(), jobs, progress), strict=True)
    ]


@dataclass
class _Recount:
    corpus: Corpus
    jobs: list[Job]

    def split(self, job: Job) -> Counts:
        return self._counts[self.jobs.index(job)]

    @cached_property
    def _counts(self) -> list[Counts]:
        return counting.count(self.corpus.batches(), [job._replace(split=True) for job in self.jobs])


def _summed(rows: Indices) -> list[int]:
    return (rows.ravel() if rows.shape[1] == 1 else rows.sum(axis=1, dtype=np.int64)).tolist()


def _against(split: Callable[[], Counts], column: int) -> Counts:
    return Counts(split().by_reference[column])


def _with_reference(shard: Corpus, column: int) -> Corpus:
    columns = shard[:].reference_columns()
    return replace(shard, references=(columns[min(column, len(columns) - 1)],))


def _selected_later(split: Callable[[], Counts], rows: Indices) -> Counts:
    return split().select(rows)


def summarize(batches: Iterable[Corpus], policy: Policy) -> dict[str, Any]:
    """The metric's result, which metric/README.md describes."""
    counted_words, counted_characters = counting.count(batches, [Job(policy), Job(policy, "char", split=False)])
    words = Score(policy, "word", counted_words)
    summary = {
        "wer": words.rate,
        "cer": Score(policy, "char", counted_characters).rate,
        "hits": words.hits,
        "substitutions": words.substitutions,
        "deletions": words.deletions,
        "insertions": words.insertions,
        "reference_words": words.reference_units,
        "policy": policy.id,
        "policy_sha256": policy.sha256,
    }
    return summary | {"mr_wer": words.rate, "av_wer": words.average_rate} if words.several_references else summary
