"""The transcripts that a command's input flags name."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from arabicwer.corpus import Corpus
from arabicwer.errors import InputError
from arabicwer.readers import FORMATS, UNMATCHED, Matched, ReadOptions, read_corpus, read_matched, stream_matched
from arabicwer.scoring import inputs
from arabicwer.scoring.inputs import Chunk


def typed(argument: str) -> str:
    """Text from the command line, where a C locale leaves UTF-8 undecoded."""
    return argument.encode(errors="surrogateescape").decode(errors="surrogateescape")


def add_input(parser: ArgumentParser) -> None:
    """Add every flag that `read` uses. Each is the readers' keyword with hyphens, but `format` is `--input-format`."""
    add = parser.add_argument_group(
        "input", "One file of pairs, or a file or folder for each side. '-' is standard input."
    ).add_argument
    add("file", nargs="?", metavar="FILE", help="a table or log with both sides, or a folder of them")
    add("--tsv", metavar="FILE", help="a TSV of [id,] reference, hypothesis")
    add("--ref", action="append", default=[], metavar="FILE", help="references; repeat for MR-WER")
    add("--hyp", action="append", default=[], metavar="FILE", help="hypotheses; repeat for several systems")
    add("--input-format", choices=FORMATS, metavar="FORMAT", help=f"of every file: {', '.join(FORMATS)}")
    add("--id-column", type=typed, metavar="COLUMN", help="by name or number; 'none' pairs in file order")
    for side, files in (("ref", "references"), ("hyp", "hypotheses")):
        add(f"--{side}-column", action="append", type=typed, metavar="COLUMN", help=f"of {files}; repeatable")
        add(f"--{side}-id-column", type=typed, metavar="COLUMN", help=f"--id-column for the {files} alone")
        add(f"--{side}-format", choices=FORMATS, metavar="FORMAT", help=f"--input-format for the {files} alone")
    add("--system-column", type=typed, metavar="COLUMN", help="names the system, in a row for each clip and system")
    add("--metadata", action="append", metavar="FILE", help="a table or utt2spk, joined by id; repeatable")
    add("--group-by", type=typed, metavar="COLUMN", help="also score each dialect or test set; id:1 is the id's start")
    add("--cluster-by", type=typed, metavar="COLUMN", help="resample these, such as programmes; 'none' for utterances")
    add("--unmatched", choices=UNMATCHED, help="what to do with an id that a file lacks (error)")
    add("--document", action="store_true", help="score each side as one text")
    add("--alternatives", action="store_true", help="the references use sclite's syntax, as in { a / b }")
    add("--buckwalter", action="store_true", help="the transcripts are transliterated")
    add("--encoding", help="of text files, in place of the detected one")


def read(arguments: Namespace) -> Corpus:
    """The corpus that the flags of `add_input` name."""
    tables = [path for path in (arguments.file, arguments.tsv) if path is not None]
    if len(tables) + bool(arguments.ref or arguments.hyp) != 1 or bool(arguments.ref) != bool(arguments.hyp):
        raise InputError("Give one file of pairs, or both --ref and --hyp.")
    options = {name: getattr(arguments, name, None) for name in ReadOptions.__annotations__}
    options["format"] = arguments.input_format or ("tsv" if arguments.tsv else None)
    return read_corpus(tables or arguments.ref, arguments.hyp, **options)  # type: ignore[arg-type]


class Source:
    """Read either `whole`, or as `chunks` that are not kept. `notes` and `groups` fill as the reading goes."""

    def __init__(self, arguments: Namespace) -> None:
        tables = [path for path in (arguments.file, arguments.tsv) if path is not None]
        if len(tables) + bool(arguments.ref or arguments.hyp) != 1 or bool(arguments.ref) != bool(arguments.hyp):
            raise InputError("give one file of pairs, or both --ref and --hyp")
        self.files = tables or arguments.ref, arguments.hyp
        self.options = ReadOptions(
            format=arguments.input_format or ("tsv" if arguments.tsv else None),
            id_column=arguments.id_column,
            ref_column=arguments.ref_column,
            hyp_column=arguments.hyp_column,
            group_by=getattr(arguments, "group_by", None),
            unmatched=arguments.unmatched,
            document=arguments.document,
            buckwalter=arguments.buckwalter,
            encoding=arguments.encoding,
        )
        self.notes: list[str] = []
        self.groups: list[str] = []
        out = Path(arguments.out or "")
        if out.is_file() and any(Path(path).exists() and out.samefile(path) for side in self.files for path in side):
            raise InputError(f"{out}: is an input, so the report cannot take its place")

    def whole(self) -> Matched:
        matched = read_matched(*self.files, **self.options)
        self.notes += matched.notes
        return matched

    def chunks(self) -> Iterator[Chunk]:
        done = 0
        for matched in stream_matched(*self.files, **self.options):
            self.notes += matched.notes
            self.groups += map(sys.intern, matched.groups or ())
            for chunk in inputs.chunks(matched.reference_rows, only_system(matched)):
                yield replace(chunk, offset=done + chunk.offset)
            done += len(matched)


def only_system(matched: Matched) -> list[str]:
    if len(matched.hypotheses) > 1:
        raise InputError("this command scores one system; `arabicwer compare` takes several")
    return matched.hypotheses[0]
