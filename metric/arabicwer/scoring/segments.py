"""An alignment in terms of whole written words: what a reader is shown."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arabicwer.align.path import DELETE, HIT, INSERT, JOINED_HYPOTHESIS, JOINED_REFERENCE, RULED, SUBSTITUTE, Steps
from arabicwer.scoring.source_words import WordIndex
from arabicwer.sequences import Indices

ERASED = " "
"""The operation of written words that normalising left nothing of, such as a lone comma."""

_NOWHERE = np.iinfo(np.int32).max
_GRAVITY = ERASED + JOINED_REFERENCE + JOINED_HYPOTHESIS + HIT + RULED + INSERT + DELETE + SUBSTITUTE
_LETTERS = np.frombuffer(_GRAVITY.encode(), np.uint8)
_RANKS = np.zeros(128, np.uint8)
_RANKS[_LETTERS] = range(len(_LETTERS))


class Segments(NamedTuple):
    """A row for each least run of steps that covers whole written words on both sides. Most are one step.

    Every written word stands in exactly one row, in reading order. Texts are numbers in the word table's vocabulary.

    Attributes:
        utterance: Its row in the corpus.
        operation: The code of its gravest path letter, or of `ERASED`.
        first: Its first row in the word table's steps.
        steps: How many rows it has there.
        reference: The written words.
        hypothesis: Likewise.
    """

    utterance: Indices
    operation: NDArray[np.uint8]
    first: Indices
    steps: Indices
    reference: Indices
    hypothesis: Indices


class Side(NamedTuple):
    """Where one side's words stand among a batch's written words.

    Attributes:
        takes: For each step, whether it takes a word of this side.
        starts: For each such word, its first written word.
        stops: The one after its last.
        edges: Where each written text starts, and where the last one ends.
    """

    takes: NDArray[np.bool_]
    starts: Indices
    stops: Indices
    edges: Indices

    def spread(self) -> tuple[Indices, Indices]:
        """The start and stop of each step. One that takes no word starts nowhere and stops at zero."""
        starts, stops = np.full(len(self.takes), _NOWHERE, np.int32), np.zeros(len(self.takes), np.int32)
        starts[self.takes], stops[self.takes] = self.starts, self.stops
        return starts, stops


def segments_of(steps: Steps, sides: tuple[Side, Side], written: Indices, vocabulary: WordIndex) -> Segments:
    """Group a batch's steps into segments. `written` has the number of each written word."""
    spans = [side.spread() for side in sides]
    opens = ~steps.among(JOINED_REFERENCE + JOINED_HYPOTHESIS)
    for starts, stops in spans:  # a segment ends only where no written word is both behind and ahead
        opens[1:] &= np.maximum.accumulate(stops)[:-1] <= np.minimum.accumulate(starts[::-1])[::-1][1:]
    first = np.flatnonzero(opens)
    sizes = np.diff(first, append=len(opens))

    # Each pair gets one more, empty segment at its end, so that erased words always stand before some segment.
    pairs = np.arange(steps.pairs)
    ends = steps.pair[first].searchsorted(pairs, side="right")
    shown, erased = [], []
    for side, (starts, stops) in zip(sides, spans, strict=True):
        start = np.insert(_each(np.minimum, starts, first, sizes), ends, side.edges[1:])
        stop = np.insert(_each(np.maximum, stops, first, sizes), ends, side.edges[1:])
        done = np.maximum.accumulate(np.concatenate((side.edges[:1], stop)))[:-1]
        shown.append(vocabulary.phrases(written, start, stop))
        erased.append(vocabulary.phrases(written, done, np.where(start == _NOWHERE, done, start)))

    operation = _LETTERS[_each(np.maximum, _RANKS[steps.letters], first, sizes)]
    utterance, operation = np.insert(steps.pair[first], ends, pairs), np.insert(operation, ends, ord(ERASED))
    first, sizes = np.insert(first, ends, steps.pair.searchsorted(pairs, side="right")), np.insert(sizes, ends, 0)
    gaps = np.flatnonzero(erased[0] | erased[1])
    wanted = np.insert(sizes > 0, gaps, True)

    def merged(column: Indices, in_gaps: Indices | int) -> Indices:
        return np.insert(column.astype(np.int32), gaps, in_gaps)[wanted]

    return Segments(
        merged(utterance, utterance[gaps]),
        np.insert(operation, gaps, ord(ERASED))[wanted],
        merged(first, first[gaps]),
        merged(sizes, 0),
        *(merged(shown_words, erased_words[gaps]) for shown_words, erased_words in zip(shown, erased, strict=True)),
    )


def _each(reduce: np.ufunc, values: NDArray[np.integer], first: Indices, sizes: Indices) -> NDArray[np.integer]:
    """`reduce.reduceat`, which is slow on runs of one, as nearly all of these are."""
    result = values[first]
    longer = sizes > 1
    if longer.any():
        bounds = np.column_stack((first[longer], first[longer] + sizes[longer])).ravel()
        result[longer] = reduce.reduceat(np.append(values, values[:1]), bounds)[::2]
    return result
