"""Sweeps and comparisons as tables and lines, which `markup` then writes."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice

from arabicwer.align.path import Unit
from arabicwer.analysis.bootstrap import Resampling
from arabicwer.analysis.comparison import Ranking, Rankings
from arabicwer.analysis.reading import Reading
from arabicwer.analysis.standings import Standing
from arabicwer.analysis.sweep import Result, Sweep
from arabicwer.analysis.terms import TermScores
from arabicwer.policy import Policy
from arabicwer.render.figures import points, probability, span
from arabicwer.render.markup import CLOSE, Block, Cell, Rate, Sheet
from arabicwer.wording import Message, Voice, say

_LISTED_DIFFERENCES = 20
"""With more, the text keeps to those from the best system under the main policy. JSON has them all."""
_LISTED_GROUPS = 12


def signature(*policies: Policy) -> str:
    """The ids and hashes of policies, for a caption."""
    return "; ".join(f"{policy.id} (SHA-256 {policy.sha256})" for policy in policies)


def closing(reading: Reading, voice: Voice, *lines: str) -> Iterator[Block]:
    """What was read, some last lines, and the notes."""
    yield [*map(voice, reading.statement), *filter(None, lines)]
    yield [f"Note: {voice(note)}" for note in reading.notes]


def method(whole: Resampling, groups: Mapping[str, Resampling], voice: Voice) -> list[str]:
    """What the intervals of all the pairs rest on, and those of each group."""
    if not whole.resamples:
        return []
    sizes = [f"{name}, {voice(each.size)}" for name, each in islice(groups.items(), _LISTED_GROUPS)]
    listed = "; ".join(sizes + ["..."] * (len(groups) > _LISTED_GROUPS))
    return [voice(whole.statement), *[voice(Message("resampling.groups", groups=listed))] * bool(groups)]


def sweep_blocks(sweep: Sweep, voice: Voice, *, paper: bool = False) -> Iterator[Block]:
    """The policies side by side, then each reference and each group. A paper has its hashes in the captions."""
    words, characters = sweep.main.words, sweep.main.characters
    under = f"under {signature(*(result.policy for result in sweep))}."
    columns: list[tuple[str, list[Cell]]] = [("policy", [result.policy.id for result in sweep])]
    columns += _rate_columns(sweep, "word", paper)
    if words.by_reference:
        columns.append(("AV-WER", [Rate(result.words.average_rate) for result in sweep]))
    for letter, count in zip("SDIN", ("substitutions", "deletions", "insertions", "reference_units"), strict=True):
        columns.append((letter, [getattr(result.words, count) for result in sweep]))
    columns += _rate_columns(sweep, "char", paper)
    if not paper:
        columns.append(("SHA-256", [result.policy.sha256[:12] for result in sweep]))
    header, cells = zip(*columns, strict=True)
    whole = method(sweep.resampling, {}, voice)
    caption = " ".join([f"{words.measure} and {characters.measure} on {sweep.pairs:,} pairs, {under}", *whole])
    yield Sheet("<" + ">" * (len(header) - 1), header, list(zip(*cells, strict=True)), caption)

    if references := len(words.by_reference):
        rows: list[list[Cell]] = [
            [result.policy.id, *(Rate(alone.rate) for alone in result.words.by_reference)] for result in sweep
        ]
        yield Sheet("<" + ">" * references, ["WER against reference", *range(1, references + 1)], rows, f"WER {under}")
    how = method(sweep.resampling, {name: group.resampling for name, group in sweep.groups.items()}, voice)
    if sweep.groups:
        yield from (_groups(sweep, unit, " ".join([under, *how])) for unit in ("word", "char"))
    if sweep.key_terms:
        yield term_sheet(sweep.key_terms)

    swing = ""
    if (of_words := sweep.swing()) and (of_characters := sweep.swing("char")):
        interval = f" {span(sweep.swing_interval)}" if sweep.swing_interval else ""
        swing = f"Swing: {points(of_words.size)} points of {words.measure}{interval}, "
        swing += f"{points(of_characters.size)} of {characters.measure}"
    yield from closing(sweep.reading, voice, swing, *([] if paper else how), f"Cite: {sweep.main.citation}")


def _rate_columns(sweep: Sweep, unit: Unit, together: bool) -> list[tuple[str, list[Cell]]]:
    measure, rates = sweep.main[unit].measure, [Rate(result[unit].rate, result.interval(unit)) for result in sweep]
    if together or not any(rate.interval for rate in rates):
        return [(measure, list(rates))]
    return [(measure, [Rate(rate.value) for rate in rates]), ("95% interval", [span(rate.interval) for rate in rates])]


def _groups(sweep: Sweep, unit: Unit, caption: str) -> Sheet:
    def row(name: str, results: list[Result]) -> list[Cell]:
        return [name, *(Rate(each[unit].rate, each.interval(unit)) for each in results), results[0].words.pairs]

    title = f"{sweep.main[unit].measure} by group"
    rows = [*(row(name, group.results) for name, group in sweep.groups.items()), row("(pooled)", sweep.results)]
    rows.append(["(unweighted mean)", *map(Rate, sweep.group_means(unit)), ""])
    header = [title, *(result.policy.short_id for result in sweep), "pairs"]
    return Sheet("<" + ">" * (len(header) - 1), header, rows, f"{title}, {caption}", names_last=True)


def term_sheet(scores: TermScores) -> Sheet:
    """The key terms that occur, and all of them together."""
    rows = [
        (term.term or "(all terms)", Rate(term.recall), Rate(term.precision), term.said, term.found, term.invented)
        for term in (*(term for term in scores.terms if term.said or term.invented), scores.total)
    ]
    title = f"Key terms under {signature(scores.policy)}"
    header = ["term", "recall", "precision", "said", "found", "invented"]
    return Sheet("<>>>>>", header, rows, f"{title}.", title, names_last=True)


def comparison_tables(comparison: Rankings, voice: Voice) -> Iterator[Block]:
    """What a paper takes: the tables, and what was read."""
    yield from standing_sheets(comparison, voice)
    yield from closing(comparison.reading, voice)


def standing_sheets(comparison: Rankings, voice: Voice) -> Iterator[Sheet]:
    """Systems by groups under each policy; or, without groups, systems by policies."""
    how = _comparison_method(comparison, voice)
    if not comparison.main.groups:
        columns = [(ranking.policy.short_id, ranking.pooled) for ranking in comparison.rankings]
        yield _standings(comparison, columns, [ranking.policy for ranking in comparison.rankings], how)
    for ranking in comparison.rankings:
        if ranking.mean:
            columns = [*ranking.groups.items(), ("pooled", ranking.pooled), ("mean", ranking.mean)]
            yield _standings(comparison, columns, [ranking.policy], how)


def _comparison_method(comparison: Rankings, voice: Voice) -> list[str]:
    main = comparison.main
    return method(main.pooled.resampling, {name: each.resampling for name, each in main.groups.items()}, voice)


def _standings(comparison: Rankings, columns: list[tuple[str, Standing]], under: list[Policy], how: list[str]) -> Sheet:
    def cell(standing: Standing, system: str) -> Cell:
        return Rate(found.rate, found.ci95, found.mark) if (found := standing.cells.get(system)) else ""

    rows = [[system, *(cell(standing, system) for _, standing in columns)] for system in comparison.systems]
    key = (
        f"; {CLOSE} is not significantly worse (paired jackknife t-test, 5%, Holm-adjusted in each column)."
        if how
        else "."
    )
    mean = ["The mean over groups is unweighted."] if comparison.main.groups else []
    caption = " ".join([f"{comparison.measure} under {signature(*under)}.", *mean, f"The best is bold{key}", *how])
    heading = f"{comparison.measure} under {signature(*under)}" if comparison.main.groups else ""
    header = ["system" if heading else comparison.measure, *(name for name, _ in columns)]
    return Sheet("<" + ">" * len(columns), header, rows, caption, heading)


def comparison_blocks(comparison: Rankings, voice: Voice) -> Iterator[Block]:
    """The tables, the tests between systems, and the utterances where they differ most."""
    yield from standing_sheets(comparison, voice)
    yield [
        f"* the best; {CLOSE} not significantly worse" if comparison.main.pooled.resampling.resamples else "* the best"
    ]
    if comparison.stability:
        yield list(map(voice, comparison.stability))
    if rows := list(_differences(comparison.rankings)):
        if len(rows) > _LISTED_DIFFERENCES:
            rows = list(_differences([comparison.main]))[: len(comparison.main.scores) - 1]
        header = ["policy", "points", "95% interval", "p", "", "better", "worse"]
        yield Sheet("<>>><<<", header, rows, "", say("compare.holm") if len(comparison.main.scores) > 2 else "")
    title = f"{say('compare.divergences')}, under {comparison.main.policy.id}:"
    for at, pair in enumerate(comparison.divergences):
        heard: list[list[Cell]] = [[name, pair.errors[name], text] for name, text in pair.hypotheses.items()]
        yield Sheet("<><", [pair.id, "errors", pair.reference], heard, "", "" if at else title)
    yield from closing(comparison.reading, voice, *_comparison_method(comparison, voice))


def _differences(rankings: Iterable[Ranking]) -> Iterator[list[Cell]]:
    for ranking in rankings:
        for each in ranking.differences:
            figures = points(each.difference), span(each.ci95), probability(each.p_holm)
            yield [ranking.policy.id, *figures, say(f"compare.{each.verdict}"), each.better, each.worse]
