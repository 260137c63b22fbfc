"""What every file is read into: columns of equal length, each with a role."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from arabicwer.corpus import AUDIO, CLUSTER, END, GROUP, RECORDING, SPEAKER, START
from arabicwer.errors import at
from arabicwer.messages import Text
from arabicwer.readers.options import HYP, REF
from arabicwer.readers.storage import Store, StoredColumn

SYSTEM, CHANNEL, DURATION, FILE, PLACE = "system", "channel", "duration", "file", "place"
KEY, INDEX, CLUE = "key", "index", "clue"
"""A `KEY` names the clip, and pairs rows. An `INDEX`, such as pandas writes, only checks their order. So does a
`CLUE`, which is any other column of a table that has no better names for its rows than their numbers."""
METADATA = (GROUP, CLUSTER, SPEAKER, RECORDING, START, END, AUDIO)
SEGMENTED = ("stm", "seglst")
"""The formats whose segments, in a reference, are the utterances."""


@dataclass
class Transcript:
    """The rows of a file or a folder.

    Attributes:
        columns: For each role, its columns by name. Keys are in order of preference.
        unit: What a `PLACE` counts: lines, rows or records.
        in_pieces: Whether rows are pieces of recordings, such as cues or words, and not utterances.
        system: The name of the system that wrote it, where that is not the file's.
        passed_over: For a side whose column was chosen by its name, the other columns that it could have been: their
            first texts, by `PLACE`.
    """

    name: str
    format: str
    columns: dict[str, dict[str, StoredColumn]]
    unit: str = "line"
    in_pieces: bool = False
    system: str = ""
    passed_over: dict[str, dict[str, dict[int, str]]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self[PLACE])

    def __contains__(self, role: str) -> bool:
        return bool(self.columns.get(role))

    def __getitem__(self, role: str) -> StoredColumn:
        """The first column with a role."""
        return next(iter(self.columns[role].values()))

    def of(self, *roles: str) -> dict[str, StoredColumn]:
        return {name: column for role in roles for name, column in self.columns.get(role, {}).items()}

    def values(self, role: str) -> list[Any]:
        return self[role][:] if role in self else [None] * len(self)

    @property
    def store(self) -> Store:
        return self[PLACE].store

    @property
    def title(self) -> str:
        return self.name if self.system in self.name else f"{self.name} ({self.system})"

    @property
    def texts(self) -> list[StoredColumn]:
        return [*self.of(REF).values(), *self.of(HYP).values()]

    @property
    def text(self) -> StoredColumn:
        return self.texts[0]

    def place(self, row: int) -> Text:
        file, number = (FILE in self and self[FILE][row]) or self.name, self[PLACE][row]
        return at(file, number, self.unit) if number else file

    def having(self, **columns: StoredColumn | Sequence[Any]) -> "Transcript":
        """With these roles set, each to one column."""
        made = {
            role: {role: c if isinstance(c, StoredColumn) else StoredColumn(self.store, c)}
            for role, c in columns.items()
        }
        return replace(self, columns=self.columns | made)

    def emptied(self, rows: int) -> "Transcript":
        """So many rows, with nothing in them yet."""
        return replace(self, columns={PLACE: {PLACE: StoredColumn(self.store, [0] * rows)}}, in_pieces=False)

    def without(self, *roles: str) -> "Transcript":
        return replace(self, columns={role: named for role, named in self.columns.items() if role not in roles})

    def only(self, *roles: str) -> "Transcript":
        return replace(self, columns={role: named for role, named in self.columns.items() if role in roles})

    def take(self, rows: Any) -> "Transcript":
        taken = {role: {name: c.take(rows) for name, c in named.items()} for role, named in self.columns.items()}
        return replace(self, columns=taken)


def stacked(name: str, parts: Sequence[Transcript]) -> Transcript:
    """The rows of several transcripts in turn. Columns correspond by role and position, and None fills any gap."""
    store, columns = parts[0].store, {}
    parts = [part if FILE in part else part.having(file=[part.name] * len(part)) for part in parts]
    for role in dict.fromkeys(role for part in parts for role in part.columns):
        columns[role] = {label: StoredColumn(store) for label in max((part.of(role) for part in parts), key=len)}
        for part in parts:
            own = iter(part.of(role).values())
            for column in columns[role].values():
                column += next(own, None) or StoredColumn(store, [None] * len(part))  # noqa: PLW2901
    return replace(parts[0], name=name, columns=columns, passed_over={})
