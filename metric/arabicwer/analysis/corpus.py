"""The texts behind an analysis, kept so that alignments and explanations can be built when they are asked for."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from arabicwer.policy import Policy
from arabicwer.scoring import counting, inputs
from arabicwer.scoring.engine import pairings
from arabicwer.scoring.inputs import Chunk, References, Texts


@dataclass(frozen=True)
class Corpus:
    references: Any
    hypotheses: Any
    names: list[str] | None = None

    @classmethod
    def of(cls, references: References, hypotheses: Texts, ids: Iterable[object] | None = None) -> "Corpus":
        kept = inputs.rereadable(references, "references"), inputs.rereadable(hypotheses, "hypotheses")
        return cls(*kept, labels(ids, "ids", len(kept[0])))

    def __len__(self) -> int:
        return len(self.references)

    def id_of(self, row: int) -> str:
        """Pairs without ids are numbered from 1."""
        return self.names[row] if self.names else str(row + 1)

    def chunks(self) -> Iterator[Chunk]:
        return inputs.chunks(self.references, self.hypotheses)

    def small_chunks(self) -> Iterator[Chunk]:
        """For work that makes Python objects for each word: few alive at once keep the collector idle."""
        return (part for chunk in self.chunks() for part in chunk.split(2000))

    def closest(self, policy: Policy) -> "Corpus":
        """The corpus as lists, with one reference for each utterance: of several, the one with the fewest errors."""
        references: list[str] = []
        hypotheses: list[str] = []
        for chunk in self.chunks():
            hypotheses += chunk.hypotheses
            if len(chunk.references) == 1:
                references += chunk.references[0]
                continue
            errors = [counting.pair_errors(pairing, policy, "word")[1] for pairing in pairings(chunk)]
            references += [chunk.references[k][row] for row, k in enumerate(np.argmin(errors, axis=0).tolist())]
        return Corpus(references, hypotheses, self.names)

    def select(self, rows: list[int]) -> "Corpus":
        """Some pairs of a corpus of lists."""
        references, hypotheses = ([column[row] for row in rows] for column in (self.references, self.hypotheses))
        return Corpus(references, hypotheses, list(map(self.id_of, rows)))


def labels(values: Iterable[object] | None, name: str, size: int) -> list[str] | None:
    return None if values is None else list(map(str, inputs.listed(values, name, size)))


def numbered(labels: list[str]) -> tuple[list[str], np.ndarray]:
    """The distinct labels in order of appearance, and each item's index among them."""
    numbers = {label: number for number, label in enumerate(dict.fromkeys(labels))}
    return list(numbers), np.fromiter(map(numbers.__getitem__, labels), np.intp, len(labels))
