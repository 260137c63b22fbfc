"""Each pair under each policy of a sweep, a batch at a time, for the reports that list them all."""

from collections.abc import Iterator
from typing import NamedTuple

from arabicwer.analysis.sweep import Result, Sweep
from arabicwer.corpus import Corpus
from arabicwer.scoring import counting
from arabicwer.scoring.counting import Progress
from arabicwer.scoring.engine import Pairing
from arabicwer.scoring.splitting import in_parts
from arabicwer.sequences import Indices

_PAIRS = 2_000
"""Reports make Python objects for each pair, and few alive at once keep the garbage collector idle."""


class Detail(NamedTuple):
    """A batch under one policy. `references` and `paths` have a column for each reference."""

    references: list[list[str]]
    hypotheses: list[str]
    paths: list[list[str]]
    words: Indices
    characters: Indices


def details(sweep: Sweep, progress: Progress | None = None) -> Iterator[tuple[Corpus, list[Detail]]]:
    """Each batch of the corpus, with its normalised texts, word paths and counts under each policy."""

    def detailed(batch: Corpus) -> tuple[Corpus, list[Detail]]:
        columns, rows = counting.pairings(batch), slice(batch.offset, batch.offset + len(batch))
        return batch, [_detail(result, columns, rows) for result in sweep.results]

    for start in range(0, sweep.pairs, _PAIRS):
        for batch in sweep.corpus[start : start + _PAIRS].batches():
            yield from in_parts(detailed, batch)
            if progress:
                progress(len(batch))


def _detail(result: Result, columns: list[Pairing], rows: slice) -> Detail:
    alignments = [pairing.alignment(result.policy) for pairing in columns]
    references, hypotheses = zip(*(alignment.texts() for alignment in alignments), strict=True)
    words, characters = (score.full_counts.rows[:, rows] for score in (result.words, result.characters))
    return Detail(list(references), hypotheses[0], [alignment.paths for alignment in alignments], words, characters)
