"""What every report says about its input."""

from dataclasses import dataclass

from arabicwer.corpus import Corpus, Provenance
from arabicwer.languages import Choice
from arabicwer.scoring.counting import written_references
from arabicwer.wording import Message, Text


@dataclass(frozen=True)
class Reading:
    """How the pairs were read and chosen, and how many there are."""

    provenance: Provenance
    choice: Choice
    pairs: int
    empty_references: int
    """The utterances none of whose references has a letter or a digit."""
    closest: bool = False
    """Whether only the closest of each utterance's references was used."""

    @classmethod
    def of(cls, corpus: Corpus, choice: Choice, *, closest: bool = False) -> "Reading":
        empty = sum(map(empty_references, corpus.batches()))
        return cls(corpus.provenance, choice, len(corpus), empty, closest)

    @property
    def statement(self) -> list[Text]:
        """The files, the pairing and the numbers of utterances."""
        files, pairing = self.provenance.files, self.provenance.pairing
        size = Message("reading.size", pairs=self.pairs, dropped=self.provenance.dropped, empty=self.empty_references)
        return [*files, *([pairing] if pairing else []), size]

    @property
    def notes(self) -> list[Text]:
        """The choices that could change a score."""
        closest = [Message("references.closest")] if self.closest else []
        return [*self.provenance.notes, *self.choice.notes, *closest]


def empty_references(batch: Corpus) -> int:
    """How many utterances have no reference with a letter or a digit."""
    return len(batch) - int(written_references(batch).any(axis=0).sum())
