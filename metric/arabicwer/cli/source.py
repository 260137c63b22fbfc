"""The transcripts that a command's input flags name."""

from argparse import SUPPRESS, ArgumentParser, Namespace
from typing import Any

from arabicwer.corpus import Corpus, without_tags
from arabicwer.errors import InputError
from arabicwer.languages import fitting
from arabicwer.readers import FORMATS, UNMATCHED, ReadOptions, read_corpus
from arabicwer.readers.layout.detect import glm_refusal


def typed(argument: str) -> str:
    """Text from the command line, where a C locale leaves UTF-8 undecoded."""
    return argument.encode(errors="surrogateescape").decode(errors="surrogateescape")


def add_input(parser: ArgumentParser) -> None:
    """Add every flag that `read` uses."""
    about = "One file of pairs, or a file or folder for each side. '-' is standard input."
    add = parser.add_argument_group("input", about).add_argument
    add(
        "file",
        nargs="*",
        metavar="FILE",
        help="a table or log with both sides, or a folder of them; one for each system",
    )
    add("--tsv", metavar="FILE", help="a TSV of [id,] reference, hypothesis")
    add("--ref", action="append", default=[], metavar="FILE", help="references; repeat for MR-WER")
    add("--hyp", action="append", default=[], metavar="FILE", help="hypotheses; repeat for several systems")
    add("--system-column", type=typed, metavar="COLUMN", help="names the system, in a row for each clip and system")
    add("--metadata", action="append", metavar="FILE", help="a table or utt2spk, joined by id; repeatable")
    add("--group-by", type=typed, metavar="COLUMN", help="also score each dialect or test set; id:1 is the id's start")
    add("--cluster-by", type=typed, metavar="COLUMN", help="resample these, such as programmes; 'none' for utterances")
    add(
        "--exclude-tag",
        action="append",
        default=[],
        type=typed,
        metavar="TAG",
        help="leave out, and count, the utterances whose reference has this, such as '<UNK>'; repeatable",
    )
    add_reading(parser)


def add_reading(parser: ArgumentParser) -> None:
    """Add the flags that say how files are read. Each is the readers' keyword, but `format` is `--input-format`."""
    add = parser.add_argument_group("reading").add_argument
    add("--input-format", choices=FORMATS, metavar="FORMAT", help=f"of every file: {', '.join(FORMATS)}")
    add("--id-column", type=typed, metavar="COLUMN", help="by name or number; 'none' pairs in file order")
    for side, files in (("ref", "references"), ("hyp", "hypotheses")):
        add(f"--{side}-column", action="append", type=typed, metavar="COLUMN", help=f"of {files}; repeatable")
        add(f"--{side}-id-column", type=typed, metavar="COLUMN", help=f"--id-column for the {files} alone")
        add(f"--{side}-format", choices=FORMATS, metavar="FORMAT", help=f"--input-format for the {files} alone")
    add("--unmatched", choices=UNMATCHED, help="what to do with an id that a file lacks (error)")
    add("--document", action="store_true", help="score each side, or each recording, as one text")
    add("--alternatives", action="store_true", help="the references use sclite's syntax, as in { a / b }")
    add("--buckwalter", action="store_true", help="the transcripts are transliterated")
    add("--verbatim", action="store_true", help="score text that looks like times, labels or markup as speech")
    add("--encoding", help="of text files, in place of the detected one")
    add("--glm", help=SUPPRESS)


def reading_options(arguments: Namespace) -> dict[str, Any]:
    """The readers' keywords, from the flags of `add_reading` and any others of `add_input`."""
    if arguments.glm:
        raise glm_refusal(arguments.glm)
    options = {name: getattr(arguments, name, None) for name in ReadOptions.__annotations__}
    if arguments.policy or arguments.set:
        options["tags"] = all(
            "tags" in policy.rules for policy in fitting([], arguments.policy, arguments.set).policies
        )
    return options | {"format": arguments.input_format or ("tsv" if getattr(arguments, "tsv", None) else None)}


def read(arguments: Namespace) -> Corpus:
    """The corpus that the flags of `add_input` name."""
    tables = arguments.file if arguments.tsv is None else [*arguments.file, arguments.tsv]
    if bool(tables) + bool(arguments.ref or arguments.hyp) != 1 or bool(arguments.ref) != bool(arguments.hyp):
        raise InputError("Give one file of pairs, or both --ref and --hyp.")
    corpus = read_corpus(tables or arguments.ref, arguments.hyp, **reading_options(arguments))
    return without_tags(corpus, arguments.exclude_tag)
