"""An alignment in terms of the words as they were written, rather than as they were normalised."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from arabicwer.align.path import DELETE, HIT, INSERT, JOINED_HYPOTHESIS, JOINED_REFERENCE
from arabicwer.analysis.corpus import Corpus
from arabicwer.policy import Policy
from arabicwer.scoring.engine import pairings, tokens
from arabicwer.text import unicode
from arabicwer.text.normalizer import Normalizer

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


class Aligned(NamedTuple):
    row: int
    path: str
    reference_words: list[str]
    hypothesis_words: list[str]
    segments: list[Segment]


class _Side(NamedTuple):
    written: list[str]
    words: list[str]
    starts: list[int] | range
    """Word k comes from `written[starts[k]:stops[k]]`. One more start marks the end."""
    stops: list[int] | range


class _Tracer:
    """Finds which written words each normalised word came from, by normalising them one at a time."""

    def __init__(self, normalizer: Normalizer) -> None:
        self.alone = lru_cache(maxsize=1 << 18)(normalizer.words)

    def __call__(self, text: str, words: list[str]) -> _Side:
        written = unicode.split(text)
        parts = list(map(self.alone, written))
        pieces = [piece for part in parts for piece in part]
        if pieces == words and len(pieces) == len(written) and all(parts):
            return _Side(written, words, range(len(words) + 1), range(1, len(words) + 1))
        owners = [at for at, part in enumerate(parts) for _ in part]
        spans = [(owner, owner + 1) for owner in owners] if pieces == words else _spans(pieces, owners, words)
        return _Side(written, words, [start for start, _ in spans] + [len(written)], [stop for _, stop in spans])


def _spans(pieces: list[str], owners: list[int], words: list[str]) -> list[tuple[int, int]]:
    """Where a rule reads several words at once, all that it wrote comes from all that it read."""
    spans: list[tuple[int, int]] = []
    for equal, run in groupby(Levenshtein.opcodes(pieces, words), lambda block: block.tag == "equal"):
        blocks = list(run)
        sources, size = owners[blocks[0].src_start : blocks[-1].src_end], blocks[-1].dest_end - blocks[0].dest_start
        if equal or len(sources) == size:
            spans += [(owner, owner + 1) for owner in sources]
        else:
            spans += [(sources[0], sources[-1] + 1) if sources else spans[-1] if spans else (0, 1)] * size
    return spans


def align_written(corpus: Corpus, policy: Policy) -> Iterator[Aligned]:
    """Each pair of a corpus that has one reference for each utterance."""
    tracers = {normalizer: _Tracer(normalizer) for normalizer in policy.normalizers}
    ours, theirs = (tracers[normalizer] for normalizer in policy.normalizers)
    for chunk in corpus.chunks():
        (pairing,) = pairings(chunk)
        paths = pairing.aligner(policy, "word").paths()
        rows = zip(paths, pairing.references, pairing.hypotheses, *pairing.texts(policy), strict=True)
        for row, (path, reference, hypothesis, said, heard) in enumerate(rows, chunk.offset):
            sides = ours(reference, tokens(said)), theirs(hypothesis, tokens(heard))
            yield Aligned(row, path, sides[0].words, sides[1].words, list(_segments(path, *sides)))


def _segments(path: str, ours: _Side, theirs: _Side) -> Iterator[Segment]:
    i = j = first_i = first_j = done_i = done_j = 0
    steps = ""
    for step in _STEP.findall(path):
        if not steps:
            start_i = done_i if step == INSERT else max(ours.starts[i], done_i)
            start_j = done_j if step == DELETE else max(theirs.starts[j], done_j)
            if start_i > done_i or start_j > done_j:
                yield Segment(
                    "", " ".join(ours.written[done_i:start_i]), " ".join(theirs.written[done_j:start_j]), "", ""
                )
                done_i, done_j = start_i, start_j
        steps += step
        i += (step != INSERT) + step.count(JOINED_REFERENCE)
        j += (step != DELETE) + step.count(JOINED_HYPOTHESIS)
        stop_i = ours.stops[i - 1] if i > first_i else done_i
        stop_j = theirs.stops[j - 1] if j > first_j else done_j
        if stop_i <= ours.starts[i] and stop_j <= theirs.starts[j]:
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
