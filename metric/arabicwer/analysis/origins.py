"""Find which written words each normalised word came from, by normalising them one at a time."""

from collections.abc import Iterator
from itertools import chain, groupby
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from arabicwer.scoring.engine import tokens
from arabicwer.text import unicode
from arabicwer.text.alphabet import Alphabet
from arabicwer.text.normalizer import Normalizer
from arabicwer.text.table import Batch

_REMEMBERED_WORDS = 300_000


class Traced(NamedTuple):
    written: list[str]
    words: list[str]
    spans: list[tuple[int, int]] | None
    """The range of written words that each word comes from, or None if they go one to one."""

    def bounds(self) -> tuple[list[int], list[int]]:
        """The starts of the spans, with one more for the end; and their stops."""
        spans = [(at, at + 1) for at in range(len(self.words))] if self.spans is None else self.spans
        return [start for start, _ in spans] + [len(self.written)], [stop for _, stop in spans]


class Tracer:
    def __init__(self, normalizer: Normalizer) -> None:
        self.normalizer = normalizer
        self.alone: dict[str, str] = {}

    def trace(self, texts: list[str], normalised: list[str]) -> Iterator[Traced]:
        lines = list(map(unicode.split, texts))
        alone = self.alone = {} if len(self.alone) > _REMEMBERED_WORDS else self.alone
        if new := list(set(chain.from_iterable(lines)).difference(alone)):
            alone.update(zip(new, self.normalizer.encode(Batch(new), Alphabet()).texts(), strict=True))
        for written, words in zip(lines, map(tokens, normalised), strict=True):
            if (forms := list(map(alone.__getitem__, written))) == words:
                yield Traced(written, words, None)
                continue
            parts = list(map(tokens, forms))
            owners = [at for at, part in enumerate(parts) for _ in part]
            yield Traced(written, words, _spans(list(chain.from_iterable(parts)), owners, words))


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
