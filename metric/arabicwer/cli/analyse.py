"""The commands that read transcripts and report on them: score, compare, explain and ablate."""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from arabicwer import decoding
from arabicwer.analysis import bootstrap
from arabicwer.analysis.ablation import Ablation
from arabicwer.analysis.comparison import Comparison
from arabicwer.analysis.explanation import Explanation
from arabicwer.analysis.report import Report
from arabicwer.analysis.result import Result
from arabicwer.api.arguments import only_system
from arabicwer.cli import options, output, source
from arabicwer.cli.options import VOICE
from arabicwer.corpus import AUDIO, Corpus, without_tags
from arabicwer.errors import InputError
from arabicwer.hf import cards
from arabicwer.languages import fitting
from arabicwer.render.data import as_json
from arabicwer.render.explorer.packing import MAX_EXPLORED_PAIRS
from arabicwer.scoring.word_table import WordTable

_FORMATS = ("text", "markdown", "latex", "json", "csv", "html")


def register(add: options.AddCommand) -> None:
    """Add the commands."""
    score, compare, explain, _ = (_command(add, run) for run in (_score, _compare, _explain, _ablate))
    for parser, resamples in ((score, 0), (compare, 1000)):
        parser.add_argument("--bootstrap", type=int, default=resamples, metavar="B", help="resamples (%(default)s)")
        parser.add_argument("--seed", type=int, default=0)
    for parser in (score, explain):
        parser.add_argument("--terms", metavar="FILE", help="key terms, one a line: adds their recall and precision")
    for parser, top in ((explain, 20), (compare, 5)):
        parser.add_argument("--top", type=options.positive, default=top, metavar="N", help="rows to list (%(default)s)")
    compare.add_argument("--unit", choices=("word", "char"), default="word")
    for parser in (score, compare):
        parser.add_argument("--diff-policy", metavar="POLICY", help="the one that HTML aligns and explains under")
    for parser in (score, compare, explain):
        parser.add_argument(
            "--max-pairs",
            type=options.positive,
            default=MAX_EXPLORED_PAIRS,
            metavar="N",
            help="in HTML (%(default)s at most)",
        )
    score.add_argument("--summary", action="store_true", help="leave the pairs out of JSON")
    score.add_argument("--model-card", metavar="FILE", help="also enter the results in this card's metadata")
    score.add_argument("--dataset", type=source.typed, metavar="ID", help="the test set's id on the Hub, for the card")


def _command(add: options.AddCommand, run: Callable[[Namespace], None]) -> ArgumentParser:
    parser = add(run.__name__.lstrip("_"), help=run.__doc__, description=run.__doc__)
    parser.set_defaults(run=run)
    source.add_input(parser)
    parser.add_argument(
        "--exclude-tag",
        action="append",
        default=[],
        type=source.typed,
        metavar="TAG",
        help="leave out, and count, the utterances whose reference has this, such as '<UNK>'; repeatable",
    )
    options.add_policy(parser, many=run in (_score, _compare))
    options.add_output(parser, _FORMATS)
    return parser


def _score(arguments: Namespace) -> None:
    """WER and CER under each policy, side by side."""
    kind, request = options.output_format(arguments, _FORMATS), bootstrap.asked(arguments.bootstrap, arguments.seed)
    if arguments.terms and kind == "csv":
        raise InputError("The CSV of pairs has no place for --terms.", remedy="Use `arabicwer explain --terms`.")
    terms, corpus = _terms(arguments), only_system(_read(arguments))
    choice = options.policies(arguments, corpus)
    for_html = _for_html(arguments, corpus)
    with output.progress("scoring", len(corpus)) as advance:
        report = Report(corpus, choice, request, advance, terms=terms, split=kind in ("json", "csv"))
    if arguments.model_card:
        cards.update_model_card(arguments.model_card, report, arguments.dataset)
    if kind == "json" and arguments.summary:
        output.write(arguments.out, as_json(report.record(VOICE)))
    else:
        _emit(report, kind, arguments, **for_html)


def _compare(arguments: Namespace) -> None:
    """Rank systems under each policy and on each test set, and test their differences."""
    kind, request = options.output_format(arguments, _FORMATS), bootstrap.asked(arguments.bootstrap, arguments.seed)
    corpus = _read(arguments)
    if len(corpus.systems) < 2:
        raise InputError(
            "There is only one system, and this compares two or more.",
            remedy="Give a file for each, repeat --hyp or --hyp-column, or use --system-column.",
        )
    choice = options.policies(arguments, corpus)
    with output.progress("scoring", len(corpus) * len(corpus.systems)) as advance:
        split = kind == "json"
        comparison = Comparison(corpus, choice, request, arguments.unit, arguments.top, advance, split=split)
    _emit(comparison, kind, arguments, **_for_html(arguments, corpus))


def _explain(arguments: Namespace) -> None:
    """The cause of each error, the words and utterances that have the most, and what the policy forgave."""
    kind, terms, corpus = options.output_format(arguments, _FORMATS), _terms(arguments), only_system(_read(arguments))
    choice = options.one_policy(arguments, corpus)
    with output.progress("explaining", len(corpus)) as advance:
        explanation = Explanation(WordTable.of(corpus, choice.main, advance), choice, arguments.top, terms)
    _emit(explanation, kind, arguments, **_for_html(arguments, corpus))


def _ablate(arguments: Namespace) -> None:
    """The points of WER that each of a policy's rules forgives."""
    kind, corpus = options.output_format(arguments, _FORMATS), only_system(_read(arguments))
    with output.progress("ablating", len(corpus)) as advance:
        ablation = Ablation(corpus.batches(), options.one_policy(arguments, corpus), advance)
    _emit(ablation, kind, arguments)


def _read(arguments: Namespace) -> Corpus:
    return without_tags(source.read(arguments), arguments.exclude_tag)


def _terms(arguments: Namespace) -> list[str] | None:
    if arguments.terms is None:
        return None
    return [line.strip() for line in decoding.read_text(Path(arguments.terms)).splitlines() if line.strip()]


def _for_html(arguments: Namespace, corpus: Corpus) -> dict[str, Any]:
    """A relative path to audio starts at the input's folder or at the working one, and the report may be in neither."""
    chosen = getattr(arguments, "diff_policy", None)
    focus = {"policy": fitting(corpus, [chosen], arguments.set).main} if chosen else {}
    if AUDIO in corpus.metadata:
        first = arguments.tsv or (arguments.file or arguments.ref)[0]
        starts = (os.path.relpath(folder, Path(arguments.out or "-").parent) for folder in (Path(first).parent, "."))
        return focus | {"pairs": arguments.max_pairs, "audio_folders": list(dict.fromkeys(starts))}
    return focus | {"pairs": arguments.max_pairs}


def _emit(result: Result, kind: Any, arguments: Namespace, **for_html: Any) -> None:
    parts: Iterable[str]
    with output.progress("writing", result.description.pairs) as advance:
        if kind == "html":
            parts = [result.to_html(arguments.language, voice=VOICE, **for_html)]
        else:
            parts = result.written(kind, VOICE, advance)
        output.write(arguments.out, parts)
    if kind == "csv":
        for line in (*result.description.statement, *result.caveats):
            output.note(VOICE(line))
