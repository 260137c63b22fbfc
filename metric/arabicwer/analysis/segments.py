"""An alignment in terms of the words as they were written, rather than as they were normalised."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from arabicwer.align.path import DELETE, HIT, INSERT, JOINED_HYPOTHESIS, JOINED_REFERENCE, columns
from arabicwer.analysis.corpus import Corpus
from arabicwer.analysis.origins import Traced, Tracer
from arabicwer.policy import Policy
from arabicwer.scoring.engine import pairings

_NO_ERROR = str.maketrans("", "", HIT + JOINED_REFERENCE + JOINED_HYPOTHESIS)
_STEP = re.compile("=[rh]*|.")


class Segment(NamedTuple):
    """The fewest steps that cover whole written words on both sides. With no steps, it is what normalising erased."""

    steps: str
    reference: str
    hypothesis: str
    normal_reference: str
    normal_hypothesis: str

    @property
    def edits(self) -> str:
        """The steps that count as errors."""
        return self.steps.translate(_NO_ERROR)


_as_segment: Callable[[tuple[str, ...]], Segment] = partial(tuple.__new__, Segment)
"""Without a call into Python for each word."""


class Aligned(NamedTuple):
    row: int
    path: str
    reference_words: list[str]
    hypothesis_words: list[str]
    segments: list[Segment]


def align_written(corpus: Corpus, policy: Policy) -> Iterator[Aligned]:
    """Each pair of a corpus that has one reference for each utterance."""
    tracers = {normalizer: Tracer(normalizer) for normalizer in policy.normalizers}
    for chunk in corpus.small_chunks():
        (pairing,) = pairings(chunk)
        sides = zip(policy.normalizers, (pairing.references, pairing.hypotheses), pairing.texts(policy), strict=True)
        traced = [tracers[normalizer].trace(texts, normalised) for normalizer, texts, normalised in sides]
        rows = zip(pairing.aligner(policy, "word").paths(), *traced, strict=True)
        for row, (path, ours, theirs) in enumerate(rows, chunk.offset):
            yield Aligned(row, path, ours.words, theirs.words, _segments(path, ours, theirs))


def _segments(path: str, ours: Traced, theirs: Traced) -> list[Segment]:
    if ours.spans is None and theirs.spans is None and JOINED_REFERENCE not in path and JOINED_HYPOTHESIS not in path:
        fields = *columns(path, ours.written, theirs.written), *columns(path, ours.words, theirs.words)
        return list(map(_as_segment, zip(path, *fields, strict=True)))
    return list(_merged(path, ours, theirs))


def _merged(path: str, ours: Traced, theirs: Traced) -> Iterator[Segment]:
    (starts_i, stops_i), (starts_j, stops_j) = ours.bounds(), theirs.bounds()
    i = j = first_i = first_j = done_i = done_j = 0
    steps = ""
    for step in _STEP.findall(path):
        if not steps:
            start_i = done_i if step == INSERT else max(starts_i[i], done_i)
            start_j = done_j if step == DELETE else max(starts_j[j], done_j)
            if start_i > done_i or start_j > done_j:
                yield Segment(
                    "", " ".join(ours.written[done_i:start_i]), " ".join(theirs.written[done_j:start_j]), "", ""
                )
                done_i, done_j = start_i, start_j
        steps += step
        i += (step != INSERT) + step.count(JOINED_REFERENCE)
        j += (step != DELETE) + step.count(JOINED_HYPOTHESIS)
        stop_i = stops_i[i - 1] if i > first_i else done_i
        stop_j = stops_j[j - 1] if j > first_j else done_j
        if stop_i <= starts_i[i] and stop_j <= starts_j[j]:
            yield Segment(
                steps,
                " ".join(ours.written[done_i:stop_i]),
                " ".join(theirs.written[done_j:stop_j]),
                " ".join(ours.words[first_i:i]),
                " ".join(theirs.words[first_j:j]),
            )
            steps, first_i, first_j, done_i, done_j = "", i, j, stop_i, stop_j
    if done_i < len(ours.written) or done_j < len(theirs.written):
        yield Segment("", " ".join(ours.written[done_i:]), " ".join(theirs.written[done_j:]), "", "")
