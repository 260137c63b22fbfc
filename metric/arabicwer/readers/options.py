"""What a caller can say about how files are read, and what the readers say back."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypedDict

from arabicwer import limits
from arabicwer.corpus import Provenance
from arabicwer.errors import LimitError
from arabicwer.messages import Message, Option, Text
from arabicwer.readers.storage import Store

FORMATS = (
    "tsv",
    "csv",
    "jsonl",
    "json",
    "parquet",
    "xlsx",
    "lines",
    "kaldi",
    "trn",
    "stm",
    "ctm",
    "srt",
    "vtt",
    "ass",
    "log",
)
UNMATCHED = ("error", "empty", "drop")
CHOICES = {"format": FORMATS, "ref_format": FORMATS, "hyp_format": FORMATS, "unmatched": UNMATCHED}
REF, HYP = "ref", "hyp"
TEST_SET = "test set"
"""What the groups are called where they come from the names of files."""
_NOTES_OF_A_KIND = 5


class ReadOptions(TypedDict, total=False):
    """The keywords of every reading function, which docs/input.md explains. None is the same as leaving one out."""

    format: str | None
    ref_format: str | None
    hyp_format: str | None
    id_column: str | None
    ref_id_column: str | None
    hyp_id_column: str | None
    ref_column: str | Sequence[str] | None
    hyp_column: str | Sequence[str] | None
    system_column: str | None
    metadata: Any
    group_by: str | None
    cluster_by: str | None
    unmatched: str | None
    document: bool | None
    alternatives: bool | None
    buckwalter: bool | None
    tags: bool | None
    verbatim: bool | None
    encoding: str | None
    max_bytes: int | None


@dataclass
class Log:
    """What one reading has met so far."""

    files: list[Message] = field(default_factory=list)
    pairing: list[Message] = field(default_factory=list)
    notes: list[Message] = field(default_factory=list)
    columns: dict[str, None] = field(default_factory=dict)
    found: set[str] = field(default_factory=set)
    """The options whose column some file had."""
    reports: dict[str, Provenance] = field(default_factory=dict)
    """What each report among the files says of itself, by its name."""
    test_sets: set[str] = field(default_factory=set)
    """Those of a report that was made from folders, whose ids start with their set's name."""
    encodings: set[str] = field(default_factory=set)
    unpacked: int = 0
    dropped: int = 0
    has_absent_texts: bool = False
    """Whether an id that some file lacks was kept."""


@dataclass(frozen=True)
class Request:
    """What is wanted from a file: both sides, one side, or with no sides only metadata."""

    sides: tuple[str, ...]
    options: dict[str, Any]
    store: Store
    log: Log = field(default_factory=Log)

    def __getitem__(self, option: str) -> Any:
        return self.options.get(self.deciding(option))

    def deciding(self, option: str) -> str:
        """The name of an option, or of its form for this side alone if that was given."""
        own = f"{self.sides[0]}_{option}" if self.sides else option
        return own if self.options.get(own) else option

    def named(self, side: str) -> list[str]:
        named = self[f"{side}_column"] or ()
        return [named] if isinstance(named, str) else list(named)

    def note(self, note: Message) -> None:
        """Disclose a choice that could change a score. A folder's many notes of one kind are cut short."""
        if sum(other.template == note.template for other in self.log.notes) >= _NOTES_OF_A_KIND:
            note = Message("The same holds for further files.")
        if note not in self.log.notes:
            self.log.notes.append(note)

    def count_bytes(self, size: int, name: str) -> None:
        self.log.unpacked += size
        limit = self["max_bytes"]
        if limit and self.log.unpacked > limit:
            raise LimitError(
                Message("The input is over {limit:,} bytes once unpacked.", limit=limit),
                name,
                Message("Score it in parts."),
            )


def check_rows(rows: int, name: str) -> None:
    """Refuse a file of too many lines or rows."""
    if rows > limits.MAX_ROWS_PER_FILE:
        raise LimitError(
            Message("It has over {limit:,} lines or rows.", limit=limits.MAX_ROWS_PER_FILE), name, Message("Split it.")
        )


def check_systems(systems: int, place: Text = "") -> None:
    if systems > limits.MAX_SYSTEMS:
        raise LimitError(
            Message("There are over {limit:,} systems.", limit=limits.MAX_SYSTEMS),
            place,
            Message("Compare fewer at once."),
        )


def no_such_column(option: str, names: Sequence[str], columns: Iterable[str]) -> Message:
    """The cause of an error about a column that the user named."""
    return Message(
        "{setting} names {name}, but the columns are {columns}.",
        setting=Option(option),
        name=quote(*names),
        columns=quote(*columns, most=20),
    )


def quote(*values: object, most: int = 10) -> str:
    """Users' text, made fit to appear in a message."""
    texts = map(str, values[:most])
    shown = [repr(text if len(text) <= 60 else f"{text[:35]}...{text[-22:]}") for text in texts]
    return ", ".join(shown + ["..."] * (len(values) > most))
