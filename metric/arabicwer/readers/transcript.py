"""What every format is read into: one file's utterances, a batch at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field


@dataclass
class Batch:
    """Consecutive utterances, in columns. `ids` and `groups` are empty where the file has none."""

    places: list[int]
    """The line or row on which each utterance starts."""
    texts: list[list[str]]
    ids: list[str] = field(default_factory=list)
    groups: list[str] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.places)

    def __getitem__(self, rows: slice) -> "Batch":
        return Batch(self.places[rows], [column[rows] for column in self.texts], self.ids[rows], self.groups[rows])

    def extend(self, other: "Batch") -> None:
        self.places += other.places
        self.ids += other.ids
        self.groups += other.groups
        for column, more in zip(self.texts, other.texts, strict=True):
            column.extend(more)

    def pick(self, rows: Sequence[int | None]) -> "Batch":
        """The given rows, with an empty utterance for each None."""

        def cells(column: list[str]) -> list[str]:
            return ["" if row is None else column[row] for row in rows]

        places = [0 if row is None else self.places[row] for row in rows]
        return Batch(
            places, list(map(cells, self.texts)), self.ids and cells(self.ids), self.groups and cells(self.groups)
        )

    def without_blank_end(self) -> "Batch":
        end = len(self)
        while end and not any(column[end - 1].strip() for column in self.texts):
            end -= 1
        return self[:end]


@dataclass
class Transcript:
    """An open file."""

    name: str
    batches: Iterator[Batch]
    unit: str = "line"
    """What a place is called in this format."""
    labels: list[str] = field(default_factory=lambda: [""])
    """The name of each column of texts."""
    header: list[str] | None = None
    """The names of all the columns, if the file is a table."""
    has_ids: bool = False
    has_groups: bool = False
    order_column: str | None = None
    """A column that only resembles ids. It fills `Batch.ids`, to check the order of rows but not to pair them."""
    is_document: bool = False
    notes: list[str] = field(default_factory=list)
