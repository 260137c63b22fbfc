"""What every report says about its input."""

from dataclasses import dataclass

from arabicwer.corpus import Provenance
from arabicwer.languages import Choice
from arabicwer.wording import Message, Text


@dataclass(frozen=True)
class Reading:
    """How the pairs were read and chosen, and how many there are."""

    provenance: Provenance
    choice: Choice
    pairs: int
    empty_references: int

    @property
    def statement(self) -> list[Text]:
        """The files, the pairing and the numbers of utterances."""
        files, pairing = self.provenance.files, self.provenance.pairing
        size = Message("reading.size", pairs=self.pairs, dropped=self.provenance.dropped, empty=self.empty_references)
        return [*files, *([pairing] if pairing else []), size]

    @property
    def notes(self) -> list[Text]:
        """The choices that could change a score."""
        return [*self.provenance.notes, *self.choice.notes]
