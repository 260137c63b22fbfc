"""What a caller can say about how files are read, and what the readers say back."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, TypedDict

from arabicwer.errors import InputError, LimitError
from arabicwer.readers.storage import Store
from arabicwer.wording import Message, Text, phrases

FORMATS = ("tsv", "csv", "jsonl", "json", "parquet", "xlsx", "lines", "kaldi", "trn", "stm", "ctm", "srt", "vtt", "ass")
UNMATCHED = ("error", "empty", "drop")
CHOICES = {"format": FORMATS, "ref_format": FORMATS, "hyp_format": FORMATS, "unmatched": UNMATCHED}
REF, HYP = "ref", "hyp"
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
    encodings: set[str] = field(default_factory=set)
    unpacked: int = 0
    dropped: int = 0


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

    def note(self, key: str, /, **fields: object) -> None:
        """Disclose a choice that could change a score. A folder's many notes of one kind are cut short."""
        note = said(key, **fields)
        if sum(other.key == note.key for other in self.log.notes) >= _NOTES_OF_A_KIND:
            note = said("more_notes")
        if note not in self.log.notes:
            self.log.notes.append(note)

    def count_bytes(self, size: int, name: str) -> None:
        self.log.unpacked += size
        if self["max_bytes"]:
            check_limit(self.log.unpacked, self["max_bytes"], "unpacked", name)


def said(key: str, /, **fields: object) -> Message:
    return Message(f"read.{key}", **fields)


def fault(key: str, place: Text = "", /, fix: str = "", **fields: object) -> InputError:
    """An error whose cause is the phrase `key`, and whose remedy is the phrase `fix` or else the key's own."""
    remedy = said(fix or f"{key}.fix", **fields)
    kind = LimitError if key.startswith("limit.") else InputError
    return kind(said(key, **fields), place, remedy if remedy.key in phrases("en") else "")


def check_limit(size: float, limit: int, what: str, place: Text) -> None:
    if size > limit:
        raise fault(f"limit.{what}", place, limit=limit)


def quote(*values: object, most: int = 10) -> str:
    """Users' text, made fit to appear in a message."""
    texts = map(str, values[:most])
    shown = [repr(text if len(text) <= 60 else f"{text[:35]}...{text[-22:]}") for text in texts]
    return ", ".join(shown + ["..."] * (len(values) > most))
