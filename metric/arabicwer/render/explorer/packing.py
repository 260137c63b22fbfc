"""Word tables as compact arrays over one vocabulary."""

import base64
import zlib
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arabicwer.align.path import HIT
from arabicwer.corpus import AUDIO, END, START, Corpus
from arabicwer.limits import MAX_EXPLORED_PAIRS, MAX_EXPLORED_STEPS
from arabicwer.messages import Message
from arabicwer.policy.policy import Policy
from arabicwer.render.safe import visible
from arabicwer.scoring.score import sortable_rates
from arabicwer.scoring.source_words import WordIndex
from arabicwer.scoring.word_table import ERRORS, WordTable
from arabicwer.sequences import Indices

_PLAIN_PAIRS, _PLAIN_WORDS = 10, 300
"""What shows without script."""
_CHUNK = 200_000
"""Segments that are worked on at once, which bounds the memory."""
_FORGIVEN = "F"
_WORD_COLUMNS = ("reference", "hypothesis", "ref", "hyp", "rule")

_Columns = dict[str, NDArray[Any]]


class RawErrors(NamedTuple):
    """A row for each raw error: its utterance, its index in `labels`, and its written words, as numbers in `words`."""

    utterance: Indices
    cause: Indices
    reference: Indices
    hypothesis: Indices
    words: list[str]
    labels: Mapping[str, Message]


class Reasons(NamedTuple):
    """Why differences were forgiven. `of` takes a table and some of its segments, and gives indices in `labels`."""

    of: Callable[[WordTable, Indices], Indices]
    labels: Mapping[str, Message]


class Aligned(NamedTuple):
    """One system's alignments.

    Attributes:
        table: Its word table, which leaves out any utterances that the system lacks.
        raw: The causes of its raw errors, if they were worked out.
        rows: The row of the whole corpus for each of the table's, in rising order.
        reasons: For the forgiven differences that no rule names.
    """

    table: WordTable
    raw: RawErrors | None
    rows: Indices
    reasons: Reasons | None = None


class PlainLine(NamedTuple):
    """One system's alignment of an utterance, as written words that each say whether they are wrong."""

    system: str
    errors: int
    words: int
    reference: list[tuple[str, bool]]
    hypothesis: list[tuple[str, bool]]


class Explorer(NamedTuple):
    """What the explorer's template needs.

    Attributes:
        policy: What the alignments are under.
        data: For the script, as JSON.
        labels: Those of all causes, in the order in which `data` numbers them.
        causes: Those that some raw error has.
        plain: The worst few utterances by id, for readers without script.
        held: How many utterances `data` holds.
    """

    policy: Policy
    data: dict[str, Any]
    labels: Mapping[str, Message]
    causes: list[str]
    plain: list[tuple[str, list[PlainLine]]]
    held: int


def worst_first(words: Indices, errors: Indices) -> Indices:
    """The rows by error rate, then by errors. Words over silence count as the highest rate.

    >>> worst_first(words=np.array([4, 0, 2, 1]), errors=np.array([2, 1, 1, 0])).tolist()
    [1, 0, 2, 3]
    """
    return np.lexsort((-errors, -sortable_rates(errors, words)))


def worst_rows(words: Indices, errors: Indices, pairs: int) -> Indices:
    """The rows to hold, worst first: at most `pairs`, and no more than the limit on steps allows, but at least one."""
    rows = worst_first(words, errors)[: min(pairs, MAX_EXPLORED_PAIRS)]
    return rows[: max(1, np.count_nonzero((words + errors)[rows].cumsum() <= MAX_EXPLORED_STEPS))]


def explorer_of(
    corpus: Corpus, systems: dict[str, Aligned], pairs: int, audio_folders: Sequence[str], suspects: Sequence[int] = ()
) -> Explorer:
    """Pack the alignments of a corpus's systems.

    Args:
        corpus: Gives the ids, the groups and the audio.
        systems: Each one's alignments, by name.
        pairs: The most utterances to hold.
        audio_folders: Where relative paths to audio may start.
        suspects: The rows whose references are suspect, the most suspect first.
    """
    totals = np.zeros((4, len(corpus)), np.intp)
    for system in systems.values():
        totals[:, system.rows] += system.table.counts
    worst = worst_rows(totals[0], totals[1:].sum(axis=0), pairs)
    held = np.sort(worst)
    places = np.full(len(corpus), -1, np.int32)
    places[held] = np.arange(len(held))

    raws = [system.raw for system in systems.values() if system.raw]
    first = next(iter(systems.values()))
    labelled = first.raw or first.reasons
    labels = labelled.labels if labelled else {}
    occurring = {number for raw in raws for number in np.unique(raw.cause).tolist()}
    causes = [cause for number, cause in enumerate(labels) if number in occurring]
    vocabulary, names = WordIndex(), corpus.names()
    packed = [
        {"name": visible(name), **_system(system, places[system.rows], len(held), vocabulary)}
        for name, system in systems.items()
    ]
    data = {
        "ids": [visible(names[row]) for row in held.tolist()],
        "words": {"packed": _deflated("\n".join(map(visible, vocabulary.words)).encode())},
        "systems": packed,
        "causeNames": list(labels),
        **_metadata(corpus, held),
    }
    if suspects:
        suspicion = np.zeros(len(corpus), np.intp)
        suspicion[suspects] = range(len(suspects), 0, -1)
        data["suspicion"] = _packed(suspicion[held])
    if AUDIO in corpus.metadata:
        data["audioFolders"] = list(audio_folders)
    plain = [(names[row], _plain_lines(systems, row)) for row in worst[:_PLAIN_PAIRS].tolist()]
    return Explorer(first.table.policy, data, labels, causes, plain, len(held))


def _system(system: Aligned, places: Indices, size: int, vocabulary: WordIndex) -> dict[str, Any]:
    """One system's part of the data. `places` has each of its utterances' row in the explorer, or -1."""
    table, raw, _, reasons = system
    sizes = np.where(places[table.segments.utterance] >= 0, np.maximum(table.segments.steps, 1), 0)
    steps, cells = _numbered_steps(table, sizes, _forgiven_causes(table, sizes, reasons))
    lengths = np.bincount(places[table.segments.utterance[sizes > 0]], sizes[sizes > 0], size).astype(np.intp)
    words = vocabulary.renumbered(table.vocabulary, [cells[name] for name in _WORD_COLUMNS])
    cells |= dict(zip(_WORD_COLUMNS, words, strict=True))
    counts = np.full((4, size), -1)
    counts[:, places[places >= 0]] = table.counts[:, places >= 0]
    return {
        "steps": _packed(steps),
        "starts": _packed(np.append(0, lengths.cumsum())),
        "cells": {name: _packed(column) for name, column in cells.items()},
        **dict(zip("NSDI", map(_packed, counts), strict=True)),
        "raw": raw and _raw_errors(raw, places, vocabulary),
    }


def _forgiven_causes(table: WordTable, sizes: Indices, reasons: Reasons | None) -> NDArray[np.int8]:
    """Why each segment that is held was forgiven, or else -1."""
    causes = np.full(len(sizes), -1, np.int8)
    if reasons:
        forgiven = np.flatnonzero((sizes > 0) & table.is_forgiven())
        causes[forgiven] = reasons.of(table, forgiven)
    return causes


def _numbered_steps(table: WordTable, sizes: Indices, causes: NDArray[np.int8]) -> tuple[Indices, _Columns]:
    """The number of each step's cell, and the cells. `sizes` has how many steps each segment gives."""
    numbers, parts, cells = [], [], 0
    for start in range(0, max(len(sizes), 1), _CHUNK):
        own, part = _distinct(_steps(table, np.arange(start, min(start + _CHUNK, len(sizes))), sizes, causes))
        numbers.append(own + cells)
        parts.append(part)
        cells += len(part["kind"])
    merged, columns = _distinct({name: np.concatenate([part[name] for part in parts]) for name in parts[0]})
    return merged[np.concatenate(numbers)], columns


def _steps(table: WordTable, chosen: Indices, sizes: Indices, causes: NDArray[np.int8]) -> _Columns:
    """The steps of some segments. The first of each carries its written words, and the others are `joined` to it."""
    segments, rows, errors = table.segments, table.rows, list(ERRORS.encode())
    segment = chosen.repeat(sizes[chosen])
    within = np.arange(len(segment)) - segment.searchsorted(segment)
    aligned = segments.steps[segment] > 0  # words that normalising erased have a step here, but no row in the table
    row = (segments.first[segment] + within)[aligned]

    def of_rows(column: NDArray[Any]) -> NDArray[Any]:
        values = np.zeros(len(segment), column.dtype)
        values[aligned] = column[row]
        return values

    reference, hypothesis, kind = segments.reference[segment], segments.hypothesis[segment], of_rows(rows.operation)
    kind[~np.isin(kind, errors)] = ord(HIT)
    kind[table.is_forgiven(segment)] = ord(_FORGIVEN)
    return {
        "kind": kind,
        "joined": within > 0,
        "reference": reference * (within == 0),
        "hypothesis": hypothesis * (within == 0),
        "ref": of_rows(rows.reference),
        "hyp": of_rows(rows.hypothesis),
        "rule": of_rows(rows.rule),
        "cause": causes[segment],
    }


def _distinct(columns: _Columns) -> tuple[Indices, _Columns]:
    """Number some rows so that equal ones mostly share a number, and give the row that each number stands for.

    The two written words nearly always decide the rest, so one sort on them does the work. A row that differs from
    its example in any other column gets a number of its own.
    """
    keys = columns["reference"].astype(np.int64) * np.iinfo(np.int32).max + columns["hypothesis"]
    distinct, numbers = np.unique(keys, return_inverse=True)
    examples = np.zeros(len(distinct), np.intp)
    examples[numbers] = np.arange(len(numbers))
    odd = np.flatnonzero(np.any([column[examples][numbers] != column for column in columns.values()], axis=0))
    numbers[odd] = len(examples) + np.arange(len(odd))
    return numbers.astype(np.int32), {name: column[np.append(examples, odd)] for name, column in columns.items()}


def _raw_errors(raw: RawErrors, places: Indices, vocabulary: WordIndex) -> dict[str, Any]:
    kept = places[raw.utterance] >= 0
    written = vocabulary.renumbered(raw.words, [raw.reference[kept], raw.hypothesis[kept]])
    columns = places[raw.utterance[kept]], raw.cause[kept], *written
    return dict(zip(("row", "cause", "reference", "hypothesis"), map(_packed, columns), strict=True))


def _metadata(corpus: Corpus, held: Indices) -> dict[str, Any]:
    groups, group = corpus.groups, np.full(len(corpus), -1)
    for number, rows in enumerate(groups.values()):
        group[rows] = number
    data: dict[str, Any] = {"groups": list(map(visible, groups)), "group": _packed(group[held])}
    for name in (AUDIO, START, END):
        if AUDIO in corpus.metadata and name in corpus.metadata:
            column = corpus.metadata[name][:]
            data[name] = [column[row] and visible(str(column[row])) for row in held.tolist()]
    return data


def _packed(numbers: NDArray[Any]) -> dict[str, Any]:
    """Signed little-endian integers of the least width that holds them, deflated."""
    width = next(width for width in (1, 2, 4) if int(numbers.max(initial=0)) <= np.iinfo(f"i{width}").max)
    return {"width": width, "packed": _deflated(numbers.astype(f"<i{width}").tobytes())}


def _deflated(data: bytes) -> str:
    return base64.b64encode(zlib.compress(data, 1)).decode()


def _plain_lines(systems: dict[str, Aligned], row: int) -> list[PlainLine]:
    lines = []
    for name, (table, _, rows, _) in systems.items():
        for own in np.flatnonzero(rows == row).tolist():
            start, stop = table.segments.utterance.searchsorted([own, own + 1]).tolist()
            shown = slice(start, min(stop, start + _PLAIN_WORDS))
            wrong = [chr(letter) in ERRORS for letter in table.segments.operation[shown].tolist()]
            cut = [("…", False)] * (shown.stop < stop)
            reference, hypothesis = (
                [pair for pair in zip(table.texts(side[shown]), wrong, strict=True) if pair[0]] + cut
                for side in (table.segments.reference, table.segments.hypothesis)
            )
            words, *edits = table.counts[:, own].tolist()
            lines.append(PlainLine(name, sum(edits), words, reference, hypothesis))
    return lines
