"""Find the format of a file: from what the user says, its first bytes, its extension, or its first lines."""

import re
from collections.abc import Sequence
from pathlib import PurePath
from typing import NamedTuple

from arabicwer.errors import InputError
from arabicwer.messages import Message
from arabicwer.readers.formats import lines, records, subtitles
from arabicwer.readers.formats.delimited import Dialect
from arabicwer.readers.formats.lines import CTM, STM, is_content
from arabicwer.readers.formats.logs import Labels
from arabicwer.readers.layout.delimiters import find_dialect, stated_separator
from arabicwer.readers.layout.ids import has_ids
from arabicwer.readers.layout.labels import find_labels
from arabicwer.readers.options import FORMATS, Request
from arabicwer.readers.sources import PADDING, File, Lines

EXTENSIONS = {name: name for name in FORMATS if name not in ("lines", "kaldi", "log")}
EXTENSIONS |= {"tab": "tsv", "ndjson": "jsonl", "ssa": "ass", "sbv": "srt", "seglst": "json"}
_BINARY = {b"PAR1\x15": "parquet", b"PK\x03\x04": "xlsx"}
_NOT_TEXT = {
    rb"%PDF-\d": "PDF",
    rb"PK\x03\x04.{0,4000}word/(?:_rels/)?document": "docx",
    rb"PK\x03\x04.{26}mimetype.{0,40}opendocument": "OpenDocument",
    rb"\xd0\xcf\x11\xe0": "xls or doc",
}
_AUDIO = rb"RIFF....WAVE|fLaC\0|OggS\0|ID3[\2-\4]\0|\0\0\0.ftyp"
_UNREAD = {  # by the start of the file
    "Praat TextGrid": r'File type = "ooTextFile',
    "XML": r"(?i)\s*<(?:\?xml|!doctype|html|tt |sami|trans[ >]|annotation_document)",
    "RTF": r"\{\\rtf",
    "CHAT": r"@UTF8|@Begin",
    "HTK MLF": r"#!MLF!#",
    "RTTM": r"(?:SPEAKER|SPKR-INFO|LEXEME) \S+ \w+ \S+ \S+ .*<NA>",
    "Markdown": r"\|[ -].*\|$",
    "Git LFS": r"version https://git-lfs",
}
_GLM = r"""\* *(?:name|desc|format) *=? *["']|.* => .*/ *\[ \] __"""


class Layout(NamedTuple):
    """What a parser must be told of a file.

    Attributes:
        lines: The file's, unless it is binary.
        dialect: For a table in a text file.
        labels: For a log.
    """

    format: str
    lines: Lines | None = None
    dialect: Dialect | None = None
    labels: Labels | None = None


def find_layout(file: File, request: Request) -> Layout:
    """The layout of a file.

    Raises:
        InputError: It is plainly in a format that we do not read.
    """
    _refuse_binary(file)
    binary = next((name for start, name in _BINARY.items() if file.head.startswith(start)), None)
    format_: str = request["format"] or binary or EXTENSIONS.get(extension(file.name), "")
    if format_ in ("parquet", "xlsx"):
        return Layout(format_)
    text = Lines(file)
    if not request["format"]:
        _refuse_unread(text)
        format_ = evident_format(text.name, text.sample) or ""
    labels = find_labels(text, request) if format_ in ("", "log") else None
    if labels:
        return Layout("log", text, labels=labels)
    if format_ == "log":
        remedy = Message("Start each transcript's line with a label, such as REF: or HYP:.")
        raise InputError(Message("No line has the label of a side."), text.name, remedy)
    format_ = format_ or _likely_format(text, request)
    if format_ in ("tsv", "csv"):
        return Layout(format_, text, find_dialect(text, format_, request))
    if format_ in ("json", "jsonl"):  # either may have the other's extension, as NeMo manifests do
        if not text.sample:
            raise InputError(Message("It is empty."), text.name)
        format_ = "jsonl" if len(text.sample) > 1 and records.is_value(text.sample[0]) else "json"
    return Layout(format_, text)


def extension(name: str) -> str:
    return PurePath(name.lower().removesuffix(".gz")).suffix[1:]


def evident_format(name: str, sample: Sequence[str]) -> str | None:
    """The format that a text's extension or its first lines show beyond doubt."""
    return EXTENSIONS.get(extension(name)) or _json_format(sample) or _subtitle_format(sample) or _line_format(sample)


def keyed_format(sample: Sequence[str]) -> str | None:
    """Either "trn" or "kaldi", if the lines have ids as that format has them."""
    if all(line.rstrip().endswith(")") for line in _top(sample)) and has_ids(sample, "trn"):
        return "trn"
    return "kaldi" if has_ids(sample, "kaldi") else None


def _top(sample: Sequence[str]) -> list[str]:
    return [line[:300] for line in sample if not line.startswith(";;")][:5]


def _refuse_binary(file: File) -> None:
    for start, kind in _NOT_TEXT.items():
        if re.match(start, file.head, re.DOTALL) or kind.lower() == extension(file.name):
            raise _not_read(file.name, kind)
    if re.match(_AUDIO, file.head, re.DOTALL):
        remedy = Message("Transcribe it with a recogniser first, and give its text.")
        raise InputError(Message("It is audio or video, and not a transcript."), file.name, remedy)


def _refuse_unread(text: Lines) -> None:
    top = _top(text.sample)
    if extension(text.name) == "glm" or any(re.match(_GLM, line) for line in top):
        raise glm_refusal(text.name)
    for name, start in _UNREAD.items():
        if top and re.match(start, top[0]):
            raise _not_read(text.name, name)


def _not_read(name: str, format_: str) -> InputError:
    cause = Message("It is {format}, which is not read.", format=format_)
    return InputError(cause, name, Message("Export its text as lines, a table, subtitles or STM."))


def glm_refusal(name: str) -> InputError:
    """The error for sclite's file of global mappings."""
    return InputError(
        Message("GLM rule files are not applied."),
        name,
        Message(
            "Filter both the references and the hypotheses with SCTK's csrfilt.sh first, or write the rules as "
            "a policy's equivalences."
        ),
    )


def _likely_format(text: Lines, request: Request) -> str:
    if len(request.sides) > 1:
        return "tsv"
    keyed = keyed_format(text.sample)
    if keyed != "trn" and stated_separator(text, request):
        return "tsv"
    if keyed and not re.search("[A-Za-z_]", "".join(lines.split(_top(text.sample), keyed)[0])):
        request.note(
            Message(
                "{file}: the number on each line was read as an id. If it is speech, use {option:format=lines}.",
                file=text.name,
            )
        )
    return keyed or "lines"


def _json_format(sample: Sequence[str]) -> str | None:
    start = "".join(line[:100] for line in sample[:3])
    return "json" if re.match(r'\s*(?:\{\s*"|\[\s*(?:\{\s*"|\[\s*"|"))', start) else None


def _subtitle_format(sample: Sequence[str]) -> str | None:
    top = [line.strip(PADDING) for line in sample[:10]] or [""]
    if subtitles.is_webvtt(top[:1]):
        return "vtt"
    if any(re.match(r"(?i)\[Script Info\]|\[Events\]|ScriptType: *v4", line) for line in top):
        return "ass"
    return "srt" if any(map(subtitles.timing_of, top)) else None


def _line_format(sample: Sequence[str]) -> str | None:
    """The format that most of the first lines have, if it is STM, CTM, or Whisper's text with speakers."""
    top = [line[:300].strip(PADDING) for line in sample[:60] if is_content(line)]
    for format_, pattern, sign in (
        ("ctm", CTM, r"\S+\s+\w{1,2}\s+\d+\.\d"),
        ("stm", STM, r"\S+\s+\w{1,2}\s+(?:[A-Za-z]|\S+\s+(?:\d+\s+)?\d+\.\d)"),
    ):
        found = [line for line in top if re.fullmatch(pattern, line)]
        if 2 * len(found) > len(top) and any(re.match(sign, line) for line in found):
            return format_
    return (
        "whisperx" if 2 * sum(line.lower().startswith(("[speaker_", "(speaker ")) for line in top) > len(top) else None
    )
