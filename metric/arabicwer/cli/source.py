"""The transcripts that a command's input flags name."""

import sys
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from arabicwer.errors import InputError
from arabicwer.readers import Matched, ReadOptions, read_matched, stream_matched
from arabicwer.scoring import inputs
from arabicwer.scoring.inputs import Chunk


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
