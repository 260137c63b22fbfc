"""What a caller can say about how files are read."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypedDict

from arabicwer.errors import InputError

FORMATS = ("tsv", "csv", "jsonl", "json", "parquet", "xlsx", "lines", "kaldi", "trn", "srt", "vtt")
UNMATCHED = ("error", "empty", "drop")

Side = Literal["reference", "hypothesis"]
COLUMN_FLAGS: dict[Side, str] = {"reference": "--ref-column", "hypothesis": "--hyp-column"}


class ReadOptions(TypedDict, total=False):
    """The keywords of every reading function. None is the same as leaving one out.

    A column is given by its name, or by its number counted from 1.
    """

    format: str | None
    """One of `FORMATS`, in place of what the extension and the content suggest."""
    id_column: str | None
    """The column of ids, or "none" to ignore ids and pair in file order."""
    ref_column: str | Sequence[str] | None
    """The column of references. `read_matched` takes several."""
    hyp_column: str | Sequence[str] | None
    """The column of hypotheses. `read_matched` takes several."""
    group_by: str | None
    """The column of groups, from the reference side if that has it."""
    cluster_by: str | None
    system_column: str | None
    metadata: Sequence[object] | None
    ref_format: str | None
    hyp_format: str | None
    ref_id_column: str | None
    hyp_id_column: str | None
    alternatives: bool | None
    max_bytes: int | None
    unmatched: str | None
    """An id that a file lacks is an "error" (the default), is scored as "empty" there, or is left out ("drop")."""
    document: bool | None
    """Join each side into one text."""
    buckwalter: bool | None
    """The transcripts are in Buckwalter transliteration."""
    encoding: str | None
    """The encoding of text files, in place of the detected one."""


def check_options(options: ReadOptions) -> None:
    for keyword in options.keys() - ReadOptions.__optional_keys__:
        raise TypeError(f"unexpected keyword argument {keyword!r}")
    for flag, value, choices in (
        ("--input-format", options.get("format"), FORMATS),
        ("--unmatched", options.get("unmatched"), UNMATCHED),
    ):
        if value is not None and value not in choices:
            raise InputError(f"{flag} must be one of {', '.join(choices)}, not {value!r}.")


def named_columns(options: ReadOptions, side: Side) -> list[str]:
    named = options.get("ref_column") if side == "reference" else options.get("hyp_column")
    return [named] if isinstance(named, str) else list(named or ())


def ignores_ids(options: ReadOptions) -> bool:
    return options.get("id_column") == "none"


@dataclass(frozen=True)
class Request:
    """What is wanted from one file."""

    sides: tuple[Side, ...]
    options: ReadOptions
