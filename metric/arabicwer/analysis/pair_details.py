"""Each pair under each policy of a sweep, a batch at a time, for the JSON and the CSV that list them all."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import chain, repeat
from typing import Any, NamedTuple

from arabicwer import reports
from arabicwer.align.path import runs
from arabicwer.corpus import Corpus
from arabicwer.policy.policy import Policy
from arabicwer.render.data import Record
from arabicwer.scoring.batches import in_parts
from arabicwer.scoring.counting import Progress, align, ratio
from arabicwer.scoring.pairs import pairs_of, prepare
from arabicwer.scoring.score import Score
from arabicwer.sequences import Indices

_PAIRS_AT_ONCE = 2_000
"""Reports make Python objects for each pair, and few alive at once keep the garbage collector idle."""


class Tally(NamedTuple):
    """The figures of one pair or of a mean, under the names that `Score` gives them."""

    reference_units: int | None
    substitutions: int | None
    deletions: int | None
    insertions: int | None
    rate: float | None


class PairRow(NamedTuple):
    """One pair under one policy, with its normalised texts."""

    id: str
    policy: Policy
    reference: str
    hypothesis: str
    words: Tally
    characters: Tally


class _UnderPolicy(NamedTuple):
    """A batch under one policy. `references` and `paths` have a column for each reference."""

    policy: Policy
    references: Sequence[list[str]]
    hypotheses: list[str]
    paths: list[list[str]]
    words: Indices
    characters: Indices


class PairDetails:
    """A batch under each policy, given the scores of a corpus by words and by characters, and that one's offset."""

    def __init__(self, scored: Sequence[tuple[Score, Score]], offset: int, batch: Corpus) -> None:
        self.batch, self._under = batch, []
        columns, rows = pairs_of(batch), slice(batch.offset - offset, batch.offset - offset + len(batch))
        for words, characters in scored:
            alignments = [align(prepare(pairs, words.policy)) for pairs in columns]
            references, hypotheses = zip(*(alignment.texts() for alignment in alignments), strict=True)
            paths = [alignment.paths for alignment in alignments]
            counts = words.full_counts.rows[:, rows], characters.full_counts.rows[:, rows]
            self._under.append(_UnderPolicy(words.policy, references, hypotheses[0], paths, *counts))

    def rows(self) -> list[PairRow]:
        """A row for each pair and policy. Several references stand in one cell."""
        names, by_policy = self.batch.names(), []
        for under in self._under:
            texts = map(" | ".join, zip(*under.references, strict=True)), under.hypotheses
            words, characters = (map(Tally, *_figures(counts)) for counts in (under.words, under.characters))
            by_policy.append(map(PairRow, names, repeat(under.policy), *texts, words, characters))
        return list(chain.from_iterable(zip(*by_policy, strict=True)))

    def records(self) -> list[Record]:
        """A JSON record for each pair. With several references, the reference fields are lists."""
        chunks = cache(runs)  # most policies give a pair the same path
        scores = reports.records_of({under.policy.id: _scores(under, chunks) for under in self._under})
        return reports.pair_records(self.batch, scores=scores)


def pair_details(
    corpus: Corpus, scored: Sequence[tuple[Score, Score]], progress: Progress | None
) -> Iterator[PairDetails]:
    """Those of each batch of a corpus."""
    for start in range(0, len(corpus), _PAIRS_AT_ONCE):
        for batch in corpus[start : start + _PAIRS_AT_ONCE].batches():
            yield from in_parts(partial(PairDetails, scored, corpus.offset), batch)
            if progress:
                progress(len(batch))


def _figures(counts: Indices) -> list[list[Any]]:
    """The columns N, S, D and I, and that of the rates."""
    return [*counts.tolist(), list(map(ratio, counts[1:].sum(axis=0).tolist(), counts[0].tolist()))]


def _scores(under: _UnderPolicy, chunks: Callable[[str], object]) -> list[Record]:
    columns = {"ref_norm": reports.by_pair(under.references), "hyp_norm": under.hypotheses}
    for prefix, name, counts in (("", "wer", under.words), ("c", "cer", under.characters)):
        units, *edits, rates = _figures(counts)
        columns |= {prefix + letter: column for letter, column in zip("SDIN", (*edits, units), strict=True)}
        columns[name] = rates
    columns["alignment"] = reports.by_pair([list(map(chunks, paths)) for paths in under.paths])
    return reports.records_of(columns)
