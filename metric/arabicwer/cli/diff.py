"""The diff command."""

import os
from argparse import Namespace
from itertools import chain

from arabicwer.analysis.bootstrap import Resampling
from arabicwer.analysis.report import Report
from arabicwer.api.arguments import only_system
from arabicwer.cli import options, output, source
from arabicwer.corpus import Corpus
from arabicwer.errors import InputError
from arabicwer.readers import read_corpus
from arabicwer.render.text import as_alignments
from arabicwer.scoring.score import Score
from arabicwer.scoring.word_table import WordTable

_FORMATS = ("text", "html")
_TRANSCRIPTS = (".txt", ".srt", ".vtt", ".tsv", ".csv", ".trn", ".stm", ".ctm", ".json", ".jsonl")


def register(add: options.AddCommand) -> None:
    """Add the command."""
    parser = add("diff", help=_run.__doc__, description=_run.__doc__)
    parser.set_defaults(run=_run)
    parser.add_argument("reference", metavar="REF", help="a text, or a file")
    parser.add_argument("hypothesis", metavar="HYP")
    parser.add_argument("--html", dest="format", action="store_const", const="html", help="the same as --format html")
    source.add_reading(parser)
    options.add_policy(parser)
    parser.add_argument("--diff-policy", metavar="POLICY", help="the same as --policy")
    options.add_output(parser, _FORMATS)


def _run(arguments: Namespace) -> None:
    """The word alignment of two texts, or of two files."""
    options.take_diff_policy(arguments)
    kind, corpus = options.output_format(arguments, _FORMATS), _texts_or_files(arguments)
    choice = options.one_policy(arguments, corpus)
    if kind == "html":
        report = Report(corpus, choice, Resampling())
        output.write(arguments.out, [report.to_html(arguments.language, voice=options.VOICE, analyses=False)])
        return
    table = WordTable.of(corpus, choice.main)
    for note in (*corpus.provenance.notes, *choice.notes):
        output.note(options.VOICE(note))
    output.write(arguments.out, chain(as_alignments(table), [Score.of_words(table).with_counts(), "\n"]))


def _texts_or_files(arguments: Namespace) -> Corpus:
    sides = arguments.reference, arguments.hypothesis
    files = [side for side in sides if os.path.exists(side) and not os.path.isdir(side)]  # noqa: PTH110, PTH112
    if len(files) == 2:
        return only_system(read_corpus(files[:1], files[1:], **source.reading_options(arguments)))
    named = files or [side for side in sides if side.lower().endswith(_TRANSCRIPTS)]
    if named:
        raise InputError(
            f"{named[0]!r} names a file, but {next(s for s in sides if s not in files)!r} is no file here."
        )
    reference, hypothesis = map(source.typed, sides)
    return Corpus(([reference],), {"hypotheses": [hypothesis]}, alternatives=arguments.alternatives)
