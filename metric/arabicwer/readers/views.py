"""A corpus as plain lists."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Unpack

from arabicwer.corpus import GROUP, Corpus
from arabicwer.readers.options import ReadOptions, fault
from arabicwer.readers.reading import Sources, read_corpus
from arabicwer.readers.sources import Source


@dataclass
class Pairs:
    """Utterances in columns of equal length, and the notes on their reading."""

    ids: list[str]
    references: list[str]
    hypotheses: list[str]
    groups: list[str] | None
    notes: list[str]

    def __len__(self) -> int:
        return len(self.ids)


@dataclass
class Matched:
    """As `Pairs`, with a list of texts for each reference and each system. A reference that is absent is empty."""

    ids: list[str]
    references: list[list[str]]
    hypotheses: list[list[str]]
    groups: list[str] | None
    notes: list[str]
    hypothesis_names: list[str]

    def __len__(self) -> int:
        return len(self.ids)


def _matched(corpus: Corpus, *, with_notes: bool = True) -> Matched:
    references = [[text or "" for text in column] for column in corpus.references]
    groups = [group or "" for group in corpus.metadata[GROUP]] if GROUP in corpus.metadata else None
    notes = list(map(str, corpus.provenance.notes)) if with_notes else []
    hypotheses = list(map(list, corpus.systems.values()))
    return Matched(corpus.names(), references, hypotheses, groups, notes, list(corpus.systems))


def read_pairs(source: Source, hypothesis_source: Source | None = None, **options: Unpack[ReadOptions]) -> Pairs:
    """`read_corpus` for one reference and one system: one source with both sides, or a source for each."""
    whole = read_matched([source], [] if hypothesis_source is None else [hypothesis_source], **options)
    if len(whole.references) > 1 or len(whole.hypotheses) > 1:
        raise fault("not_pairs")
    return Pairs(whole.ids, whole.references[0], whole.hypotheses[0], whole.groups, whole.notes)


def read_matched(references: Sources, hypotheses: Sources = (), **options: Unpack[ReadOptions]) -> Matched:
    """`read_corpus`, as lists."""
    return _matched(read_corpus(references, hypotheses, **options))


def stream_matched(references: Sources, hypotheses: Sources = (), **options: Unpack[ReadOptions]) -> Iterator[Matched]:
    """`read_matched` in chunks of a few thousand utterances. The last chunk carries the notes."""
    corpus = read_corpus(references, hypotheses, **options)
    for batch in corpus.batches():
        yield _matched(batch, with_notes=batch.offset + len(batch) == len(corpus))
