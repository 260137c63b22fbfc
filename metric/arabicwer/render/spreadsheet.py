"""Results as rows under a header: for CSV whose cells are safe to open in a spreadsheet, and for data frames."""

import csv
import io
from collections.abc import Iterable, Iterator
from itertools import islice

from arabicwer.analysis.ablation import Effect, Effects
from arabicwer.analysis.bootstrap import Resampling
from arabicwer.analysis.comparison import Rankings
from arabicwer.analysis.explanation import Findings
from arabicwer.analysis.standings import Standing
from arabicwer.analysis.sweep import Result, Sweep
from arabicwer.analysis.terms import TermScores
from arabicwer.policy import Policy
from arabicwer.render.records import Record, of_term
from arabicwer.render.safe import cell
from arabicwer.version import __version__

Row = list[object]

_IDENTITY = ["policy_id", "policy_sha256", "arabicwer_version"]
_MEASURES = ["S", "D", "I", "N", "wer", "cS", "cD", "cI", "cN", "cer"]


def as_csv(rows: Iterator[Row]) -> Iterator[str]:
    """Write rows, some thousands at a time."""
    while block := list(islice(rows, 4096)):
        text = io.StringIO()
        safe = ([cell(value) if type(value) is str else value for value in row] for row in block)
        csv.writer(text, lineterminator="\n").writerows(safe)
        yield text.getvalue()


def with_measure(rows: Iterator[Row], measure: str) -> Iterator[Row]:
    """Add a column that names the measure, where it is not the plain WER or CER that the other columns suggest."""
    if measure in ("WER", "CER"):
        yield from rows
    else:
        yield [*next(rows), "measure"]
        yield from ([*row, measure] for row in rows)


def _identity(policy: Policy) -> Row:
    return [policy.id, policy.sha256, __version__]


def of_sweep(sweep: Sweep, pairs: Iterable[Record]) -> Iterator[Row]:
    """A row for each pair and policy, and then the totals, as arabicwer-spec-1 lays them out."""
    yield ["pair_id", *_IDENTITY, "ref_norm", "hyp_norm", *_MEASURES]
    identities = [_identity(result.policy) for result in sweep]
    for pair in pairs:
        for identity, score in zip(identities, pair["scores"].values(), strict=True):
            said, *rest = score.values()
            yield [pair["pair_id"], *identity, said if isinstance(said, str) else " | ".join(said), *rest]
    for name, group in sweep.groups.items():
        yield from (_total(f"*group* {name}", result) for result in group.results)
    for identity, wer, cer in zip(identities, sweep.group_means("word"), sweep.group_means("char"), strict=False):
        yield ["*group mean*", *identity, *[None] * 6, wer, *[None] * 4, cer]
    yield from (_total("*corpus*", result) for result in sweep)


def _total(name: str, result: Result) -> Row:
    return [name, *_identity(result.policy), None, None, *_measures(result)]


def _measures(result: Result) -> Row:
    names = "substitutions", "deletions", "insertions", "reference_units", "rate"
    return [getattr(score, name) for score in (result.words, result.characters) for name in names]


def _method(resampling: Resampling) -> Row:
    return [resampling.by or "utterance", resampling.units] if resampling.resamples else [None, None]


def of_totals(sweep: Sweep) -> Iterator[Row]:
    """A row for each policy: on each group, on all the pairs, and for the mean over the groups."""
    bounds = ["wer_low", "wer_high", "cer_low", "cer_high"]
    yield [*_IDENTITY, "level", "group", "pairs", *_MEASURES, *bounds, "resampled_by", "units"]
    parts = [("group", name, *group) for name, group in sweep.groups.items()]
    for level, name, results, resampling in (*parts, ("pooled", None, sweep.results, sweep.resampling)):
        for result in results:
            intervals = [bound for each in (result.wer_interval, result.cer_interval) for bound in each or (None, None)]
            method = _method(resampling)
            yield [*_identity(result.policy), level, name, result.words.pairs, *_measures(result), *intervals, *method]
    for result, wer, cer in zip(sweep, sweep.group_means("word"), sweep.group_means("char"), strict=False):
        yield [*_identity(result.policy), "mean", None, sweep.pairs, *[None] * 4, wer, *[None] * 4, cer, *[None] * 6]


def of_comparison(comparison: Rankings) -> Iterator[Row]:
    """A row for each cell of the table, with its test against the best of its column."""
    rate = comparison.measure[-3:].lower()
    figures = ["pairs", "errors", "N", rate, f"{rate}_low", f"{rate}_high", "mark"]
    test = ["behind_best", "behind_low", "behind_high", "p_value", "p_holm", "resampled_by", "units"]
    yield [*_IDENTITY, "level", "group", "system", *figures, *test]
    for ranking in comparison.rankings:
        parts = [("group", name, standing) for name, standing in ranking.groups.items()]
        for level, group, standing in (*parts, ("pooled", None, ranking.pooled), ("mean", None, ranking.mean)):
            yield from (
                [*_identity(ranking.policy), level, group, *row] for row in (_cells(standing) if standing else ())
            )


def _cells(standing: Standing) -> Iterator[Row]:
    best = next(iter(standing.cells), None)
    tests = {each.worse: each for each in standing.differences if each.better == best}
    method = _method(standing.resampling)
    for system, (rate, interval, mark, score) in standing.cells.items():
        counts = [score.pairs, score.errors, score.reference_units] if score else [None] * 3
        test = tests.get(system)
        tested = [test.difference, *(test.ci95 or (None, None)), test.p_value, test.p_holm] if test else [None] * 5
        yield [system, *counts, rate, *(interval or (None, None)), mark or None, *tested, *method]


def of_ablation(ablation: Effects) -> Iterator[Row]:
    """A row for each rule."""
    yield [*_IDENTITY, "wer", *Effect._fields]
    yield from ([*_identity(ablation.policy), ablation.wer, *effect] for effect in ablation.effects)


def of_explanation(found: Findings) -> Iterator[Row]:
    """The causes and the lists of words, each under its kind."""
    yield [*_IDENTITY, "kind", "reference", "hypothesis", "cause", "times", "out_of"]
    rows: list[Row] = [
        ["raw errors", None, None, cause, times, found.raw_errors] for cause, times in found.causes.items()
    ]
    rows += [["confusion", said, heard, None, times, None] for said, heard, times in found.confusions]
    for kind in ("substitution", "deletion", "insertion"):
        rows += [[kind, said, heard, None, *counts] for said, heard, *counts in getattr(found, f"{kind}s")]
    rows += [["forgiven", *forgiven, None] for forgiven in found.forgiven]
    rows += [["word", each.word, None, None, each.missed, each.occurrences] for each in found.words]
    for term in found.key_terms.terms if found.key_terms else ():
        rows.append(["term recall", term.term, None, None, term.found, term.said])
        rows.append(["term precision", term.term, None, None, term.found, term.found + term.invented])
    yield from ([*_identity(found.policy), *row] for row in rows)


def of_terms(scores: TermScores) -> Iterator[Row]:
    """A row for each term."""
    yield [*_IDENTITY, *of_term(scores.total)]
    yield from ([*_identity(scores.policy), *of_term(term).values()] for term in scores.terms)
