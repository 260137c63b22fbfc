"""Results as compact, aligned text. Users' words go last on a line, where right-to-left text disturbs no column."""

from collections.abc import Iterable, Sequence
from functools import singledispatch

from arabicwer.analysis.ablation import Ablation
from arabicwer.analysis.comparison import Comparison, Difference
from arabicwer.analysis.explanation import Explanation
from arabicwer.analysis.report import Report
from arabicwer.analysis.segments import Aligned
from arabicwer.policy import Policy
from arabicwer.render.safe import visible
from arabicwer.render.wording import points, probability, say, span
from arabicwer.scoring.result import Score, percent, ratio

_BAR = 30
_LISTED_IDS = 10


def table(layout: str, rows: Iterable[Sequence[object]]) -> str:
    """`layout` has a `<` or a `>` for each column."""
    cells = [[f"{cell:,}" if isinstance(cell, int) else visible(str(cell)) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = ("  ".join(map("{:{}{}}".format, row, layout, widths)).rstrip() for row in cells)
    return "\n".join(lines)


def _paragraphs(*parts: str, notes: Sequence[str] = ()) -> str:
    return "\n\n".join(filter(None, (*parts, "\n".join(f"Note: {visible(note)}" for note in notes))))


def _some(ids: list[str]) -> str:
    return visible(", ".join(ids[:_LISTED_IDS])) + ", ..." * (len(ids) > _LISTED_IDS)


def _signature(policy: Policy) -> str:
    return f"{policy.id} (SHA-256 {policy.sha256[:12]})"


@singledispatch
def render(result: object) -> str:
    raise TypeError(f"cannot render {type(result).__name__}")


@render.register
def _report(report: Report) -> str:
    words, characters = report.main.words, report.main.characters
    columns: dict[str, list[object]] = {"policy": [result.policy.id for result in report]}
    columns[words.measure] = [percent(result.words.rate) for result in report]
    if report.resamples:
        columns["95% interval"] = [span(result.wer_interval) for result in report]
    if words.by_reference:
        columns["AV-WER"] = [percent(result.words.average_rate) for result in report]
    for letter, count in zip("SDIN", ("substitutions", "deletions", "insertions", "reference_units"), strict=True):
        columns[letter] = [getattr(result.words, count) for result in report]
    columns[characters.measure] = [percent(result.characters.rate) for result in report]
    if report.resamples:
        columns["95% interval "] = [span(result.cer_interval) for result in report]
    columns["SHA-256"] = [result.policy.sha256[:12] for result in report]
    scores = table("<" + ">" * len(columns), [list(columns), *zip(*columns.values(), strict=True)])

    lines = [f"Pairs: {report.pairs:,}"]
    if (swing := report.swing()) and (letters := report.swing("char")):
        interval = f" {span(report.swing_interval)}" if report.resamples else ""
        lines.append(f"Swing: {points(swing.size)} points of WER{interval}, {points(letters.size)} of CER")
    if report.resamples:
        lines.append(f"Bootstrap: {report.resamples:,} resamples, seed {report.seed}")
    lines.append(f"Cite: {report.main.citation}")
    return _paragraphs(scores, _references(report), *_groups(report), "\n".join(lines), notes=report.notes)


def _references(report: Report) -> str:
    if not (count := len(report.main.words.by_reference)):
        return ""
    rows = [[result.policy.id, *(percent(alone.rate) for alone in result.words.by_reference)] for result in report]
    return table("<" + ">" * count, [["WER against reference", *range(1, count + 1)], *rows])


def _groups(report: Report) -> list[str]:
    tables = []
    for unit in ("word", "char") if report.groups else ():
        named = [*report.groups.items(), ("(pooled)", report.results)]
        rows: list[list[object]] = [
            [*(r.policy.name for r in report), "pairs", f"{report.main[unit].measure} by group"]
        ]
        rows += [[*(percent(r[unit].rate) for r in results), results[0].words.pairs, name] for name, results in named]
        rows.append([*map(percent, report.group_means(unit)), "", "(unweighted mean)"])
        tables.append(table(">" * (len(report.results) + 1) + "<", rows))
    return tables


@render.register
def _ablation(ablation: Ablation) -> str:
    rows = [
        [stage if rule == stage else f"{rule} {stage}", percent(rate), "n/a" if rise is None else f"{rise:+.2f}"]
        for rule, stage, rate, rise in ablation.effects
    ]
    effects = table("<>>", [["rule", "WER without it", "points"], *rows]) if rows else say("ablation.none")
    return _paragraphs(
        f"WER {percent(ablation.wer)} under {_signature(ablation.policy)}", effects, notes=ablation.notes
    )


@render.register
def _explanation(explanation: Explanation) -> str:
    total, most = explanation.raw_errors, max(explanation.causes.values())
    causes = [
        [say(f"cause.{cause}"), times, percent(ratio(times, total)), "#" * -(-_BAR * times // most)]
        for cause, times in explanation.causes.items()
        if times
    ]
    confusions = [[times, f"{said or '*'} / {heard or '*'}"] for said, heard, times in explanation.confusions]
    forgiven = [[times, say(f"cause.{why}"), f"{said} / {heard}"] for said, heard, why, times in explanation.forgiven]
    scripts = [[say(f"script.{name}"), percent(wer), errors, words] for name, words, errors, wer in explanation.scripts]
    flags = [
        f"{say(f'explain.{flag}', count=len(ids))} ({_some(ids)})"
        for flag, ids in (("looping", explanation.looping), ("over_silence", explanation.over_silence))
        if ids
    ]
    return _paragraphs(
        table("<>><", [["Cause of raw errors", total, "", ""], *causes]),
        f"Under {_signature(explanation.policy)}:",
        table("><", [["times", "confused (reference / hypothesis)"], *confusions]) if confusions else "",
        table("><<", [["times", "forgiven as", "reference / hypothesis"], *forgiven]) if forgiven else "",
        table("<>>>", [["script", "WER", "errors", "N"], *scripts]),
        str(explanation.diacritics or ""),
        "\n".join(flags),
        notes=explanation.notes,
    )


def verdict(difference: Difference) -> str:
    if difference.p_value is None:
        return "compare.untested"
    return "compare.significant" if difference.significant else "compare.chance"


@render.register
def _comparison(comparison: Comparison) -> str:
    names = list(comparison.main.scores)
    measure = comparison.main.scores[names[0]].measure
    rates = [[r.policy.id, *(percent(r.scores[name].rate) for name in names)] for r in comparison.rankings]
    differences = [
        [r.policy.id, points(d.difference), span(d.ci95), probability(d.p_holm), say(verdict(d)), d.better, d.worse]
        for r in comparison.rankings
        for d in r.differences
    ]
    conclusion = [say("compare.depends" if comparison.depends_on_policy else "compare.stable")]
    conclusion += [visible(say("compare.reversal", **reversal._asdict())) for reversal in comparison.reversals]
    unit = "compare.clusters" if comparison.clusters else "compare.utterances"
    method = say(unit, clusters=comparison.clusters, resamples=comparison.resamples, seed=comparison.seed)
    divergences = [
        table("<><", [[d.id, "errors", d.reference], *([name, d.errors[name], d.hypotheses[name]] for name in names)])
        for d in comparison.divergences
    ]
    return _paragraphs(
        table("<" + ">" * len(names), [[measure, *names], *rates]),
        "\n".join(conclusion) if len(comparison.rankings) > 1 else "",
        table("<>>><<<", [["policy", "points", "95% interval", "p", "", "better", "worse"], *differences]),
        f"{method} {say('compare.holm') if len(names) > 2 else ''}".strip() if comparison.resamples else "",
        f"{say('compare.divergences')}, under {_signature(comparison.main.policy)}:" if divergences else "",
        *divergences,
        notes=comparison.notes,
    )


def alignment(pair: Aligned) -> str:
    """A line for each segment, so that neither direction of writing can shuffle the columns."""
    rows = []
    for segment in pair.segments:
        same = segment.reference == segment.hypothesis and not segment.edits
        words = segment.reference if same else f"{segment.reference or '*'} / {segment.hypothesis or '*'}"
        rows.append(["=" if same else segment.edits or "~", words])
    return table("><", rows)


def totals(score: Score) -> str:
    return f"{score}: S={score.substitutions} D={score.deletions} I={score.insertions} N={score.reference_units}"
