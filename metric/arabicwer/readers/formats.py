"""Telling each file's format, and handing it to its reader."""

from collections.abc import Sequence
from contextlib import ExitStack
from itertools import chain
from pathlib import PurePath

from arabicwer.errors import InputError
from arabicwer.readers import columns, delimited, records, subtitles, utterances
from arabicwer.readers.messages import quote
from arabicwer.readers.options import Request
from arabicwer.readers.sources import Lines, Source, Text, open_bytes
from arabicwer.readers.transcript import Transcript

_SIGNATURES = {b"PAR1\x15": "parquet", b"PK\x03\x04": "xlsx"}
_EXTENSIONS = {name: name for name in ("tsv", "csv", "json", "jsonl", "parquet", "xlsx", "trn", "srt", "vtt")}
_EXTENSIONS |= {"tab": "tsv", "ndjson": "jsonl"}


def open_transcripts(stack: ExitStack, wanted: Sequence[tuple[Source, Request]]) -> list[Transcript]:
    """Open files together, since the ids of one help to tell whether the lines of another start with ids."""
    if sum(source == "-" for source, _ in wanted) > 1:
        raise InputError("Standard input can be read only once. Give '-' for one file at most.")
    opened = [_open(stack, source, request) for source, request in wanted]
    plain = [file for file in opened if isinstance(file, Lines)]
    if not plain:
        return [file for file in opened if isinstance(file, Transcript)]
    _refuse_headings(plain)
    known = {id_ for file in opened for id_ in _first_ids(file)}
    return [
        utterances.read(file, utterances.tell_layout(file, known)) if isinstance(file, Lines) else file
        for file in opened
    ]


def _open(stack: ExitStack, source: Source, request: Request) -> Transcript | Lines:
    """The file's transcript, or just its lines if they may or may not have ids."""
    data = stack.enter_context(open_bytes(source))
    format_ = (
        request.options.get("format")
        or next((name for signature, name in _SIGNATURES.items() if data.head.startswith(signature)), None)
        or _EXTENSIONS.get(PurePath(data.name).suffix[1:].lower())
    )
    if not data.head and format_ in _SIGNATURES.values():
        raise InputError(f"{data.name}: is empty.")
    if format_ == "parquet":
        from arabicwer.readers import parquet

        return parquet.read(data, request)
    if format_ == "xlsx":
        from arabicwer.readers import xlsx

        return xlsx.read(data, request)
    file = Lines(Text(data, request.options.get("encoding")))
    format_ = format_ or _by_content(file, request)
    if format_ in ("tsv", "csv"):
        return delimited.read(file, request, format_)
    if format_ in ("json", "jsonl"):
        return records.read(file, request)
    if len(request.sides) > 1:
        raise InputError(
            f"{file.name}: a file of format {format_} holds one side only. Give two, with --ref and --hyp."
        )
    if format_ in ("srt", "vtt"):
        return subtitles.read(file)
    return utterances.read(file, format_) if format_ else file


def _by_content(file: Lines, request: Request) -> str | None:
    if records.recognises(file):
        return "json"
    if subtitles.recognises(file):
        return "srt"
    return "tsv" if len(request.sides) > 1 or delimited.stated_separator(file, request) else None


def _first_ids(file: Transcript | Lines) -> list[str]:
    if isinstance(file, Lines):
        return utterances.sure_ids(file)
    if not file.has_ids or (first := next(file.batches, None)) is None:
        return []
    file.batches = chain([first], file.batches)
    return first.ids


def _refuse_headings(files: Sequence[Lines]) -> None:
    """Columns copied from a spreadsheet often bring their names with them."""
    names = [file.sample[0] for file in files if len(file.sample) > 1]
    if len(names) == len(files) and all(map(columns.is_usual, names)) and len(set(map(columns.key, names))) > 1:
        raise InputError(
            f"{files[0].name}: the first line, {quote(names[0])}, looks like a column name. "
            "Remove it from each side, or score it with --input-format lines."
        )
