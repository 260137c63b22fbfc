"""The commands that read transcripts and report on them: score, compare, explain and ablate."""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, get_args

from arabicwer import decoding
from arabicwer.analysis import runs
from arabicwer.analysis.result import Plotted, Result
from arabicwer.api.arguments import only_system
from arabicwer.cli import options, output, source
from arabicwer.cli.options import VOICE
from arabicwer.corpus import AUDIO, Corpus
from arabicwer.errors import InputError
from arabicwer.languages import fitting
from arabicwer.limits import MAX_EXPLORED_PAIRS
from arabicwer.render import figures
from arabicwer.render.data import as_json

_FORMATS = ("text", "markdown", "latex", "json", "csv", "html", *figures.FORMATS)


def register(add: options.AddCommand) -> None:
    """Add the commands."""
    score, compare, explain, _ = (_command(add, run) for run in (_score, _compare, _explain, _ablate))
    for parser, resamples in ((score, 0), (compare, 1000)):
        parser.add_argument("--bootstrap", type=int, metavar="B", help=f"resamples ({resamples})")
        parser.add_argument("--seed", type=int)
    for parser in (score, compare, explain):
        add_argument = parser.add_argument
        add_argument("--terms", metavar="FILE", help="key terms, one a line: adds their recall and precision")
        add_argument(
            "--group-policy",
            action="append",
            default=[],
            type=source.typed,
            metavar="SET=POLICY",
            help="for one test set; repeatable",
        )
        add_argument("--diff-policy", metavar="POLICY", help="the one that HTML aligns and explains under")
        add_argument(
            "--max-pairs",
            type=options.positive,
            default=MAX_EXPLORED_PAIRS,
            metavar="N",
            help="in HTML (%(default)s at most)",
        )
        add_argument("--summary", action="store_true", help="leave the pairs out of JSON")
    explain.add_argument("--top", type=options.positive, metavar="N", help="print all the lists, with so many rows")
    explain.add_argument("--figure", choices=get_args(Plotted), help="what a figure shows (causes)")
    compare.add_argument("--top", type=options.positive, metavar="N", help="utterances to list (3)")
    compare.add_argument("--unit", choices=("word", "char"))
    compare.add_argument("--suspects", type=options.positive, metavar="N", help="list references that may be wrong")
    compare.add_argument("--baseline", type=source.typed, metavar="NAME", help="the system to measure changes from")
    compare.add_argument("--max-rise", type=float, metavar="POINTS", help="exit with 1 if any rate rises by more")
    score.add_argument("--model-card", metavar="FILE", help="also enter the results in this card's metadata")
    score.add_argument("--dataset", type=source.typed, metavar="ID", help="the test set's id on the Hub, for the card")


def _command(add: options.AddCommand, run: Callable[[Namespace], int | None]) -> ArgumentParser:
    parser = add(run.__name__.lstrip("_"), help=run.__doc__, description=run.__doc__)
    parser.set_defaults(run=run, summary=False, figure=None)
    source.add_input(parser)
    options.add_policy(parser, many=run in (_score, _compare))
    options.add_output(parser, _FORMATS)
    return parser


def _score(arguments: Namespace) -> None:
    """WER and CER under each policy, side by side."""
    kind = _format(arguments)
    if arguments.terms and kind == "csv":
        raise InputError("The CSV of pairs has no place for --terms.", remedy="Use `arabicwer explain --terms`.")
    corpus = only_system(source.read(arguments))
    report: Any = _result("score", arguments, corpus, bootstrap=0, seed=0, terms=None, split=kind in ("json", "csv"))
    if arguments.model_card:
        from arabicwer.hf import cards

        cards.update_model_card(arguments.model_card, report, arguments.dataset)
    _emit(report, kind, arguments, corpus)


def _compare(arguments: Namespace) -> int:
    """Rank systems under each policy and on each test set, and test their differences."""
    kind, corpus = _format(arguments), source.read(arguments)
    if len(corpus.systems) < 2:
        remedy = "Give a file for each, repeat --hyp or --hyp-column, or use --system-column."
        raise InputError("There is only one system, and this compares two or more.", remedy=remedy)
    defaults = {"unit": "word", "top": 3, "terms": None, "baseline": None, "max_rise": None, "suspects": 0}
    comparison: Any = _result("compare", arguments, corpus, bootstrap=1000, seed=0, split=kind == "json", **defaults)
    _emit(comparison, kind, arguments, corpus)
    if comparison.options()["max_rise"] is None or comparison.passed:
        return 0
    if arguments.out or kind not in ("text", "markdown"):
        for line in comparison.verdict:
            output.note(VOICE(line))
    return 1


def _explain(arguments: Namespace) -> None:
    """The cause of each error, by system and test set; the words that have the most; and what the policy forgave."""
    options.take_diff_policy(arguments)
    kind, corpus = _format(arguments), source.read(arguments)
    _emit(_result("explain", arguments, corpus, top=None, terms=None), kind, arguments, corpus)


def _ablate(arguments: Namespace) -> None:
    """The points of WER that each of a policy's rules forgives."""
    kind, corpus = _format(arguments), only_system(source.read(arguments))
    choice = options.one_policy(arguments, corpus)
    with output.progress("scoring", len(corpus)) as advance:
        ablation = runs.run("ablate", corpus, [(choice, None)], advance)
    _emit(ablation, kind, arguments, None)


def _format(arguments: Namespace) -> Any:
    kind = options.output_format(arguments, _FORMATS)
    if kind in figures.FORMATS:
        figures.check_installed()
    elif arguments.figure:
        raise InputError("--figure chooses a figure.", remedy="Name its file, as in -o letters.pdf.")
    return kind


def _result(command: str, arguments: Namespace, corpus: Corpus, **defaults: Any) -> Result:
    """An option that is not given is as it was in the report that is being read, if this command wrote one."""
    run = corpus.provenance.run
    saved = run["options"] if run.get("command") == command else {}
    given = vars(arguments) | ({"terms": _terms(arguments)} if "terms" in defaults else {})
    chosen = {
        name: saved.get(name, value) if given.get(name) is None else given[name] for name, value in defaults.items()
    }
    choices = options.policies_by_set(arguments, corpus, one=command == "explain")
    with output.progress("scoring", len(corpus) * len(corpus.systems)) as advance:
        return runs.run(command, corpus, choices, advance, **chosen)


def _terms(arguments: Namespace) -> list[str] | None:
    if arguments.terms is None:
        return None
    return [line.strip() for line in decoding.read_text(Path(arguments.terms)).splitlines() if line.strip()]


def _for_html(arguments: Namespace, corpus: Corpus) -> dict[str, Any]:
    """A relative path to audio starts at the input's folder or at the working one, and the report may be in neither."""
    chosen = arguments.diff_policy
    focus = {"policy": fitting(corpus, [chosen], arguments.set).main} if chosen else {}
    if AUDIO in corpus.metadata:
        first = arguments.tsv or (arguments.file or arguments.ref)[0]
        starts = (os.path.relpath(folder, Path(arguments.out or "-").parent) for folder in (Path(first).parent, "."))
        return focus | {"pairs": arguments.max_pairs, "audio_folders": list(dict.fromkeys(starts))}
    return focus | {"pairs": arguments.max_pairs}


def _emit(result: Any, kind: Any, arguments: Namespace, explored: Corpus | None) -> None:
    parts: Iterable[str]
    if kind in figures.FORMATS:
        data = figures.saved(result.plot(*filter(None, [arguments.figure])), kind)
        with output.opened(arguments.out) as file:
            file.buffer.write(data)
    else:
        with output.progress("writing", result.description.pairs) as advance:
            if kind == "html":
                for_html = {} if explored is None else _for_html(arguments, explored)
                parts = result.written_html(arguments.language, voice=VOICE, **for_html)
            elif kind == "json" and arguments.summary:
                parts = as_json(result.record(VOICE))
            else:
                parts = result.written(kind, VOICE, advance)
            output.write(arguments.out, parts)
    if kind in ("csv", *figures.FORMATS):
        for line in (*result.description.statement, *result.caveats):
            output.note(VOICE(line))
