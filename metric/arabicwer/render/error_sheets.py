"""Ablations, explanations, key terms and alignments as tables and lines, which `markup` then writes."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from arabicwer.analysis.ablation import Effects
from arabicwer.analysis.confusions import WordRate
from arabicwer.analysis.explanation import Findings
from arabicwer.analysis.terms import TermScores
from arabicwer.render.markup import Block, Cell, Rate, Sheet, table
from arabicwer.render.rate_sheets import closing, signature, term_sheet
from arabicwer.render.safe import visible
from arabicwer.scoring.counting import ratio
from arabicwer.scoring.result import Score, percent
from arabicwer.scoring.word_table import ERRORS, WordTable
from arabicwer.wording import Voice, say

_BAR, _LISTED_IDS, _EXCERPT = 30, 10, 60


def ablation_blocks(ablation: Effects, voice: Voice) -> Iterator[Block]:
    """Each rule's effect."""
    title = f"{ablation.measure} {percent(ablation.wer)} under {signature(ablation.policy)}"
    rows: list[list[Cell]] = [
        [stage if rule == stage else f"{rule} {stage}", Rate(rate), "n/a" if rise is None else f"{rise:+.2f}"]
        for rule, stage, rate, rise in ablation.effects
    ]
    header = ["rule", f"{ablation.measure} without it", "points"]
    yield (
        Sheet("<>>", header, rows, f"{title}, and without each rule.", title) if rows else [title, say("ablation.none")]
    )
    yield from closing(ablation.reading, voice)


def explanation_blocks(found: Findings, voice: Voice) -> Iterator[Block]:
    """The causes of the raw errors, and then the lists under the policy. Users' words go last on a line."""
    total, most = found.raw_errors, max(found.causes.values())
    causes: list[list[Cell]] = [
        [say(f"cause.{cause}"), times, Rate(ratio(times, total)), "#" * math.ceil(_BAR * times / most)]
        for cause, times in found.causes.items()
        if times
    ]
    yield Sheet("<>><", ["Cause of raw errors", total, "", ""], causes, "The causes of the errors under raw.")
    yield [
        f"{totals(found.score)}; {percent(found.sentence_error_rate)} of the utterances have an error",
        *_flags(found),
    ]
    for title, layout, header, rows in _lists(found):
        if rows:
            yield Sheet(layout, header, rows, f"{title} under {signature(found.policy)}.")
    if found.key_terms:
        yield term_sheet(found.key_terms)
    yield from closing(found.reading, voice, f"Policy: {signature(found.policy)}")


def _flags(found: Findings) -> Iterator[str]:
    def some(ids: list[str]) -> str:
        return ", ".join(ids[:_LISTED_IDS]) + ", ..." * (len(ids) > _LISTED_IDS)

    if found.looping:
        cost = "" if found.looping_points is None else f"; they cost {found.looping_points:.2f} points"
        yield f"{say('explain.looping', count=len(found.looping))} ({some(found.looping)}){cost}"
    if found.over_silence:
        yield f"{say('explain.over_silence', count=len(found.over_silence))} ({some(found.over_silence)})"
    if found.annotation_points:
        yield f"Annotation costs {found.annotation_points:.2f} points; the setting tags=true forgives it"
    if found.switches:
        yield f"PIER {percent(found.pier)} on {found.switches.switched_words:,} code-switched words"
    if found.diacritics:
        yield str(found.diacritics)


def _lists(found: Findings) -> Iterator[tuple[str, str, list[str], Sequence[Sequence[Cell]]]]:
    for title, words, mistakes in (
        ("Substitutions", "substituted (reference / hypothesis)", found.substitutions),
        ("Deletions", "deleted", found.deletions),
        ("Insertions", "inserted", found.insertions),
    ):
        rows = [(times, out_of, " / ".join(filter(None, (said, heard)))) for said, heard, times, out_of in mistakes]
        yield title, ">><", ["times", "out of", words], rows
    missed = [(w.missed, w.occurrences, Rate(w.miss_rate), _fate(w)) for w in found.words[: found.top] if w.missed]
    yield "Words missed most", ">>><", ["missed", "said", "rate", "word: what it became"], missed
    forgiven = [
        (times, say(f"cause.{why}"), f"{said or '*'} / {heard or '*'}") for said, heard, why, times in found.forgiven
    ]
    yield "Differences forgiven", "><<", ["times", "forgiven as", "reference / hypothesis"], forgiven
    scripts = [(say(f"script.{name}"), Rate(wer), errors, words) for name, words, errors, wer in found.scripts]
    yield "WER by script", "<>>>", ["script", "WER", "errors", "N"], scripts
    bands = [
        (_lengths(b.shortest, b.longest), Rate(b.wer), b.errors, b.reference_words, b.pairs) for b in found.by_length
    ]
    yield "WER by length", "<>>>>", ["words", "WER", "errors", "N", "pairs"], bands
    for order, listed in (("errors", found.worst_by_errors), ("rate", found.worst_by_rate)):
        worst = [(u.errors, u.reference_words, Rate(u.wer), u.id, _excerpt(u.reference)) for u in listed]
        yield (
            f"The worst utterances by {order}",
            ">>><<",
            ["errors", "N", "WER", f"worst by {order}", "reference"],
            worst,
        )


def _fate(word: WordRate) -> str:
    return f"{word.word}: " + ", ".join(f"{heard or '*'} ({times:,})" for heard, times in word.became)


def _lengths(shortest: int, longest: int | None) -> str:
    return f"{shortest}+" if longest is None else str(longest) if longest == shortest else f"{shortest}-{longest}"


def _excerpt(text: str) -> str:
    return text if len(text) <= _EXCERPT else f"{text[:_EXCERPT]}..."


def term_blocks(scores: TermScores, voice: Voice) -> Iterator[Block]:
    """The terms, and what was read."""
    yield term_sheet(scores)
    yield from closing(scores.reading, voice)


def alignments(words: WordTable) -> Iterator[str]:
    """Each pair with a line for each segment, so that neither direction of writing can shuffle the columns."""
    segments, names = words.segments, words.corpus.names()
    bounds = segments.utterance.searchsorted(np.arange(len(names) + 1)).tolist()
    path = words.rows.operation.tobytes().decode()
    for name, start, stop in zip(names, bounds, bounds[1:], strict=False):
        rows = []
        columns = (column[start:stop] for column in (segments.reference, segments.hypothesis))
        places = segments.first[start:stop].tolist(), segments.steps[start:stop].tolist()
        for said, heard, first, steps in zip(*map(words.texts, columns), *places, strict=True):
            edits = "".join(filter(ERRORS.__contains__, path[first : first + steps]))
            rows.append(
                ["=", said] if said == heard and not edits else [edits or "~", f"{said or '*'} / {heard or '*'}"]
            )
        yield f"{visible(name)}\n" * (len(names) > 1) + table("><", rows) + "\n\n"


def totals(score: Score) -> str:
    """A score with its counts."""
    return f"{score}: S={score.substitutions} D={score.deletions} I={score.insertions} N={score.reference_units}"
