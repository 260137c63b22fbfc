"""The commands that score: score, explain, ablate, compare and diff."""

import os
from argparse import ArgumentTypeError, Namespace
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from arabicwer import api
from arabicwer.analysis import bootstrap
from arabicwer.analysis.ablation import Ablation
from arabicwer.analysis.comparison import Comparison, compare
from arabicwer.analysis.corpus import Corpus
from arabicwer.analysis.explanation import Explanation
from arabicwer.analysis.report import Report, sweep
from arabicwer.analysis.segments import align_written
from arabicwer.cli import options, output
from arabicwer.cli.source import Source, only_system
from arabicwer.errors import InputError
from arabicwer.readers import read_pairs
from arabicwer.render import records, spreadsheet, text
from arabicwer.render.safe import visible
from arabicwer.scoring.defaults import peek

_FORMATS = ("text", "json", "csv", "html")
_ONE, _MANY = "lenient; urdu-eval for Urdu", "repeatable; the six standard ones, or the Urdu ones"


def register(add: options.AddCommand) -> None:
    parsers = {}
    for name, run, default in (
        ("score", _score, _MANY),
        ("explain", _explain, _ONE),
        ("ablate", _ablate, _ONE),
        ("compare", _compare, _MANY),
    ):
        parser = parsers[name] = add(name, help=run.__doc__, description=run.__doc__)
        parser.set_defaults(run=run)
        options.add_input(parser)
        options.add_policy(parser, default)
        options.add_output(parser, _FORMATS)

    score = parsers["score"]
    options.add_bootstrap(score, 0)
    score.add_argument(
        "--group-by", type=options.typed, metavar="COLUMN", help="also score each dialect, speaker or test set"
    )
    score.add_argument("--diff-policy", metavar="POLICY", help="the one that HTML aligns, ablates and explains under")
    score.add_argument("--max-pairs", type=_count, default=500, metavar="N", help="alignments in HTML (%(default)s)")
    score.add_argument("--summary", action="store_true", help="leave the pairs out of JSON, and keep memory flat")
    options.add_bootstrap(parsers["compare"], 1000)
    parsers["compare"].add_argument(
        "--cluster-by",
        "--group-by",
        dest="group_by",
        type=options.typed,
        metavar="COLUMN",
        help="resample speakers or recordings",
    )
    parsers["compare"].add_argument("--unit", choices=("word", "char"), default="word")
    for name, top in (("explain", 20), ("compare", 5)):
        parsers[name].add_argument("--top", type=_count, default=top, metavar="N", help="rows to list (%(default)s)")

    diff = add("diff", help=_diff.__doc__, description=_diff.__doc__)
    diff.set_defaults(run=_diff)
    diff.add_argument("reference", metavar="REF", help="a text, or a file")
    diff.add_argument("hypothesis", metavar="HYP")
    diff.add_argument("--html", action="store_true")
    options.add_policy(diff, _ONE)
    options.add_output(diff)


def _count(written: str) -> int:
    if not written.isdecimal() or (number := int(written)) < 1:
        raise ArgumentTypeError("it must be a whole number above 0")
    return number


def _format(arguments: Namespace) -> str:
    extension = Path(arguments.out or "").suffix[1:].lower()
    return str(arguments.format or (extension if extension in _FORMATS else "text"))


def _emit(result: Report | Explanation | Ablation | Comparison, arguments: Namespace, **html: Any) -> None:
    kind, report = _format(arguments), result if isinstance(result, Report) else None
    parts: Iterable[str]
    with output.progress("writing", report.pairs if report else None) as advance:
        if kind == "text":
            parts = [f"{result}\n"]
        elif kind == "html":
            parts = [result.to_html(arguments.language, **html, **({"progress": advance} if report else {}))]
        elif kind == "csv":
            parts = spreadsheet.render(result, advance)
        else:
            parts = records.as_json(result, advance)
        output.write(arguments.out, parts)
    for note in result.notes if kind == "csv" else ():
        output.note(note)


def _score(arguments: Namespace) -> None:
    """WER and CER under each policy, side by side."""
    bootstrap.check(arguments.bootstrap, arguments.seed)
    kind, source = _format(arguments), Source(arguments)
    focus = arguments.diff_policy and options.changed(arguments.diff_policy, arguments)
    with_pairs = kind != "text" and not (kind == "json" and arguments.summary)
    report = _sweep_whole(source, arguments) if with_pairs else _sweep_stream(source, arguments)
    report.notes = source.notes
    with output.progress("resampling", arguments.bootstrap, " resamples") as advance:
        report.resample(arguments.bootstrap, arguments.seed, advance)
    _emit(report, arguments, policy=focus, pairs=arguments.max_pairs)


def _sweep_stream(source: Source, arguments: Namespace) -> Report:
    with output.progress("scoring") as advance:
        sample, chunks = peek(source.chunks())
        report = Report.count(chunks, options.chosen_policies(arguments, sample, source.notes), advance)
    report.pair_groups = source.groups or None
    return report


def _sweep_whole(source: Source, arguments: Namespace) -> Report:
    matched = source.whole()
    policies = options.chosen_policies(arguments, matched.references[0], source.notes)
    with output.progress("scoring", len(matched)) as advance:
        references, hypotheses = matched.reference_rows, only_system(matched)
        return sweep(references, hypotheses, policies, ids=matched.ids, groups=matched.groups, progress=advance)


def _explain(arguments: Namespace) -> None:
    """The cause of each error, the commonest confusions, and what the policy forgave."""
    source = Source(arguments)
    matched = source.whole()
    policy = options.chosen_policy(arguments, matched.references[0], source.notes)
    with output.progress("explaining", len(matched)) as advance:
        corpus = Corpus(matched.reference_rows, only_system(matched), matched.ids)
        explanation = Explanation.of(corpus, policy, arguments.top, advance)
    explanation.notes = source.notes
    _emit(explanation, arguments)


def _ablate(arguments: Namespace) -> None:
    """The points of WER that each of a policy's rules forgives."""
    source = Source(arguments)
    with output.progress("ablating") as advance:
        sample, chunks = peek(source.chunks())
        ablation = Ablation.measure(chunks, options.chosen_policy(arguments, sample, source.notes), advance)
    ablation.notes = source.notes
    _emit(ablation, arguments)


def _compare(arguments: Namespace) -> None:
    """Rank systems (repeat --hyp or --hyp-column) under each policy, and test their differences."""
    source = Source(arguments)
    matched = source.whole()
    if len(matched.hypotheses) < 2:
        raise InputError("give two or more systems, by repeating --hyp or --hyp-column")
    policies = options.chosen_policies(arguments, matched.references[0], source.notes)
    with output.progress("scoring", len(matched) * len(matched.hypotheses)) as advance:
        comparison = compare(
            matched.reference_rows,
            matched.systems,
            policies,
            arguments.bootstrap,
            arguments.seed,
            clusters=matched.groups,
            ids=matched.ids,
            unit=arguments.unit,
            top=arguments.top,
            progress=advance,
        )
    comparison.notes = source.notes
    _emit(comparison, arguments)


def _diff(arguments: Namespace) -> None:
    """The word alignment of two texts, or of two files."""
    corpus, notes = _texts_or_files(arguments.reference, arguments.hypothesis)
    policy = options.chosen_policy(arguments, corpus.references, notes)
    for note in notes:
        output.note(note)
    if arguments.html or str(arguments.out).lower().endswith(".html"):
        report = sweep(corpus.references, corpus.hypotheses, policy, ids=corpus.names)
        output.write(arguments.out, [report.to_html(analyses=False)])
        return

    def lines() -> Iterator[str]:
        for pair in align_written(corpus, policy):
            heading = f"{visible(corpus.id_of(pair.row))}\n" if len(corpus) > 1 else ""
            yield f"{heading}{text.alignment(pair)}\n\n"
        yield text.totals(api.score(corpus.references, corpus.hypotheses, policy)) + "\n"

    output.write(arguments.out, lines())


def _texts_or_files(*sides: str) -> tuple[Corpus, list[str]]:
    files = [side for side in sides if os.path.exists(side) and not os.path.isdir(side)]  # noqa: PTH110, PTH112
    if len(files) == 2:
        pairs = read_pairs(*sides)
        return Corpus(pairs.references, pairs.hypotheses, pairs.ids), pairs.notes
    named = files or [side for side in sides if side.lower().endswith((".txt", ".srt", ".vtt", ".tsv", ".csv", ".trn"))]
    if named:
        raise InputError(f"{named[0]!r} names a file, but {next(s for s in sides if s not in files)!r} is no file here")
    return Corpus([options.typed(sides[0])], [options.typed(sides[1])]), []
