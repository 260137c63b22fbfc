"""Results as CSV whose cells are safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Iterator
from functools import singledispatch
from itertools import islice

from arabicwer.analysis.ablation import Ablation, Effect
from arabicwer.analysis.comparison import Comparison
from arabicwer.analysis.explanation import Explanation
from arabicwer.analysis.report import Report, Result
from arabicwer.policy import Policy
from arabicwer.render import records
from arabicwer.render.safe import cell
from arabicwer.scoring.counting import Progress
from arabicwer.version import __version__

Row = list[object]

_IDENTITY = ["policy_id", "policy_sha256", "arabicwer_version"]
_MEASURES = ["S", "D", "I", "N", "wer", "cS", "cD", "cI", "cN", "cer"]


def render(result: object, progress: Progress | None = None) -> Iterator[str]:
    rows = _report(result, progress) if isinstance(result, Report) else _rows(result)
    while block := list(islice(rows, 4096)):
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows(block)
        yield text.getvalue()


def _identity(policy: Policy) -> Row:
    return [policy.id, policy.sha256, __version__]


@singledispatch
def _rows(result: object) -> Iterator[Row]:
    raise TypeError(f"cannot render {type(result).__name__}")


def _report(report: Report, progress: Progress | None) -> Iterator[Row]:
    yield ["pair_id", *_IDENTITY, "ref_norm", "hyp_norm", *_MEASURES]
    identities = [_identity(result.policy) for result in report.results]
    for pair in records.pairs(report, alignments=False, progress=progress):
        name = cell(pair["pair_id"])
        for identity, score in zip(identities, pair["scores"].values(), strict=True):
            said, heard, *numbers = score.values()
            yield [name, *identity, cell(said if isinstance(said, str) else " | ".join(said)), cell(heard), *numbers]
    for group, results in report.groups.items():
        yield from (_total(cell(f"*group* {group}"), result) for result in results)
    for identity, wer, cer in zip(identities, report.group_means("word"), report.group_means("char"), strict=False):
        yield ["*group mean*", *identity, *[None] * 6, wer, *[None] * 4, cer]
    yield from (_total("*corpus*", result) for result in report.results)


def _total(name: str, result: Result) -> Row:
    row: Row = [name, *_identity(result.policy), None, None]
    for score in (result.words, result.characters):
        row += [score.substitutions, score.deletions, score.insertions, score.reference_units, score.rate]
    return row


@_rows.register
def _ablation(ablation: Ablation) -> Iterator[Row]:
    yield [*_IDENTITY, "wer", *Effect._fields]
    yield from ([*_identity(ablation.policy), ablation.wer, *effect] for effect in ablation.effects)


@_rows.register
def _explanation(explanation: Explanation) -> Iterator[Row]:
    yield [*_IDENTITY, "kind", "reference", "hypothesis", "cause", "times"]
    identity = _identity(explanation.policy)
    for cause, times in explanation.causes.items():
        yield [*identity, "raw errors", None, None, cause, times]
    for said, heard, times in explanation.confusions:
        yield [*identity, "confusion", cell(said), cell(heard), None, times]
    for said, heard, cause, times in explanation.forgiven:
        yield [*identity, "forgiven", cell(said), cell(heard), cause, times]


@_rows.register
def _comparison(comparison: Comparison) -> Iterator[Row]:
    yield [*_IDENTITY, "better", "worse", "better_rate", "worse_rate", "difference", "low", "high", "p_value", "p_holm"]
    for policy, scores, differences in comparison.rankings:
        for better, worse, difference, interval, *p_values in differences:
            systems = [cell(better), cell(worse), scores[better].rate, scores[worse].rate]
            yield [*_identity(policy), *systems, difference, *(interval or (None, None)), *p_values]
