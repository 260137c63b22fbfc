"""Recognising each file's format, and handing the file to its reader."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath

from arabicwer.corpus import RECORDING
from arabicwer.readers import delimited, guard, lines, parquet, records, subtitles, tables, toolkits, xlsx
from arabicwer.readers.options import FORMATS, Request, fault, quote
from arabicwer.readers.sources import File, Lines, Source, opened
from arabicwer.readers.tables import SAMPLE_ROWS, Table
from arabicwer.readers.transcript import INDEX, KEY, METADATA, PLACE, Transcript

EXTENSIONS = {name: name for name in FORMATS if name not in ("lines", "kaldi")}
EXTENSIONS |= {"tab": "tsv", "ndjson": "jsonl", "ssa": "ass", "sbv": "srt", "seglst": "json"}
_BINARY = {b"PAR1\x15": "parquet", b"PK\x03\x04": "xlsx"}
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
_KEYED = ("trn", "kaldi")
_GLM = r"""\* *(?:name|desc|format) *=? *["']|.* => .*/ *\[ \] __"""


def extension(name: str) -> str:
    return PurePath(name.lower().removesuffix(".gz")).suffix[1:]


def signature(sample: Sequence[str]) -> str | None:
    """The format that a text's first lines show beyond doubt."""
    return records.signature(sample) or subtitles.signature(sample) or lines.signature(sample)


def read(source: Source, request: Request) -> Transcript:
    """Read one file. Its lines may still hold ids that only another file can show to be ids: see `with_ids`."""
    with opened(source, request) as file:
        table = _table(file, request)
        if table.is_fixed and len(request.sides) > 1 and table.format != "icefall":
            raise fault("one_side", file.name, format=table.format)
        return tables.read(toolkits.from_whisper_tsv(table), request)


def _table(file: File, request: Request) -> Table:
    binary = next((name for start, name in _BINARY.items() if file.head.startswith(start)), None)
    format_ = request["format"] or binary or EXTENSIONS.get(extension(file.name))
    if format_ in _BINARY.values():
        return parquet.table(file) if format_ == "parquet" else xlsx.table(file)
    text = Lines(file)
    format_ = request["format"] or _recognised(text, format_, request)
    if format_ in ("tsv", "csv"):
        return delimited.table(text, format_, request)
    if format_ in ("json", "jsonl"):
        return records.table(text, request)
    if format_ in ("srt", "vtt", "ass"):
        return subtitles.table(text.name, format_, text.whole().split("\n"), request)
    return lines.table(text.name, format_ or "lines", text)


def _recognised(text: Lines, by_extension: str | None, request: Request) -> str | None:
    top = [line[:300] for line in text.sample if not line.startswith(";;")][:5]
    if extension(text.name) == "glm" or any(re.match(_GLM, line) for line in top):
        raise fault("glm", text.name)
    if unread := [name for name, start in _UNREAD.items() if top and re.match(start, top[0])]:
        raise fault("unread_format", text.name, format=unread[0])
    if format_ := by_extension or signature(text.sample):
        return format_
    is_trn = all(line.rstrip().endswith(")") for line in top) and lines.has_ids(text.sample, "trn")
    if len(request.sides) > 1 or (not is_trn and delimited.stated_separator(text, request)):
        return "tsv"
    format_ = "trn" if is_trn else "kaldi" if lines.has_ids(text.sample, "kaldi") else None
    if format_ and not re.search("[A-Za-z_]", "".join(lines.split(top, format_)[0])):
        request.note("numbers_as_ids", file=text.name)
    return format_


def with_ids(file: Transcript, others: Sequence[Transcript], request: Request) -> Transcript:
    """Split ids from lines, if their signature or another file shows them. Lines that leave doubt are refused."""
    if request["format"] == "lines" or not _is_plain(file):
        return file
    sample = list(filter(str.strip, file.text[: 5 * SAMPLE_ROWS]))[:SAMPLE_ROWS]
    judged = {layout: _judged(sample, layout, [each for each in others if each is not file]) for layout in _KEYED}
    if layout := next((layout for layout in _KEYED if judged[layout]), None):
        blocks = ((file[PLACE][n : n + 2000], file.text[n : n + 2000]) for n in range(0, len(file), 2000))
        split = tables.read(lines.table(file.name, layout, blocks), request)
        *told, again = request.log.files
        request.log.files[:] = [again if said.fields["file"] == file.name else said for said in told]
        return replace(split, system=file.system)
    if None in judged.values() and file.format == "lines" and not request["verbatim"]:
        guard.check(file, request)  # times and counters are neither ids nor words
        layout = "trn" if judged["trn"] is None else "kaldi"
        scope = "both" if all(other.format == "lines" for other in others) else request.sides[0]
        raise fault(f"doubtful_{layout}", file.name, f"doubtful_{layout}.{scope}", line=quote(sample[0]))
    return file


def _is_plain(file: Transcript) -> bool:
    """Whether a file is lines and nothing else, as a table of one column may be."""
    is_column = file.format in ("tsv", "csv") and len(file.texts) == 1 and not file.of(KEY, INDEX, *METADATA)
    return file.format == "lines" or (is_column and not file.in_pieces and all("\n" not in text for text in file.text))


def _judged(sample: list[str], layout: str, others: Sequence[Transcript]) -> bool | None:
    """`lines.has_ids`, with the evidence of other files."""
    tokens, verdict = lines.split(sample, layout)[0], lines.has_ids(sample, layout)
    known = (set(tokens).intersection(ids) for other in others for ids in other.of(KEY, RECORDING).values())
    if verdict or any(2 * len(ids) > len(sample) for ids in known):
        return True
    for theirs in (other.text[: len(sample)] for other in others if verdict is None and _is_plain(other)):
        beside = lines.split(theirs, layout)[0]
        if beside == tokens:
            continue
        if sorted(beside) == sorted(tokens):  # only ids come back in another order
            return True
        if lines.has_ids(theirs, layout) is False and any(map(str.__eq__, beside, tokens)):  # one was misheard
            return False
    return verdict
