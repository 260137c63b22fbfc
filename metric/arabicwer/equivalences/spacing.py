"""Spaces that writers put in or leave out: عبد الله and عبدالله, but not في لم and فيلم."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from arabicwer.equivalences import clitics
from arabicwer.equivalences.gaps import JOINING_BREAKS, is_punctuated
from arabicwer.equivalences.pairs import Pairs
from arabicwer.equivalences.patterns import Patterns
from arabicwer.equivalences.readings import Readings
from arabicwer.equivalences.rule import Definition, Matches, Rule
from arabicwer.sequences import Indices, Sequences

MOST_WORDS = 4
"""In a run that may be written as one word."""

Hashes = NDArray[np.uint32]

_BASE = 0x9E3779B1
_INVERSE = pow(_BASE, -1, 1 << 32)
_MIXERS = (0x85EBCA6B, 0xC2B2AE35, 0x27D4EB2F)
"""An odd multiplier for each round of sifting, so that runs which collide in one round part in the next."""
_NOT_ALLOWED = -1
_REMEMBERED_SPACES = 1 << 14


class Spacing(Rule):
    """A run of words reads as its letters without the spaces, if each of its spaces is one that writers vary.

    A space is such if no punctuation stands at it, and a row of `joins` has a `left` that matches the word before it
    and a `right` that matches the word after; see `Patterns`. The words of `whole` are never cut in two, with or
    without clitics. A space that was written as a zero-width character cannot be seen, so it always counts.
    """

    columns: ClassVar = {"joins": ("left", "right"), "whole": ("word",)}

    def __init__(self, definition: Definition) -> None:
        super().__init__(definition)
        joins, normalize = definition.tables["joins"], definition.normalize
        self.lefts, self.rights = (Patterns([row[side] for row in joins], normalize) for side in (0, 1))
        self.whole = {word for (field,) in definition.tables["whole"] for word in normalize(field)}
        self.varies = lru_cache(_REMEMBERED_SPACES)(self._varies)

    def _varies(self, left: str, right: str) -> bool:
        if self.lefts.matching(left).isdisjoint(self.rights.matching(right)):
            return False
        return not any(
            stem in self.whole and len(proclitic) < len(left) < len(left + right) - len(enclitic)
            for proclitic, rest in clitics.proclitic_splits(left + right)
            for stem, enclitic in clitics.enclitic_splits(rest)
        )

    def matches(self, pairs: Pairs) -> Iterator[Matches]:
        found = _candidates(pairs)
        ours, theirs = found.shared(pairs)
        # Runs that start with the same word are that word and two shorter runs.
        differ = pairs.numbers[found.starts[ours]] != pairs.numbers[found.starts[theirs]]
        ours, theirs = ours[differ], theirs[differ]

        spellings: dict[str, int] = {}
        spelled = np.full(len(found.keys), _NOT_ALLOWED)
        chosen = found.taking_part(ours, theirs)
        for at, start, stop in zip(chosen.tolist(), *(ends[chosen].tolist() for ends in found[:2]), strict=True):
            words = pairs.run(start, stop)
            if len(words) == 1 or all(map(self._may_go, pairwise(words), pairs.gaps_within(start, stop))):
                spelled[at] = spellings.setdefault("".join(words), len(spellings))
        equal = (spelled[ours] == spelled[theirs]) & (spelled[ours] != _NOT_ALLOWED)
        yield found.between(self.name, ours[equal], theirs[equal])

    def _may_go(self, words: tuple[str, str], gap: str) -> bool:
        unseen = gap != "" and not gap.strip(JOINING_BREAKS) and not (words[0][-1] + words[1][0]).isdigit()
        return unseen or (self.varies(*words) and not is_punctuated(gap))


def _candidates(pairs: Pairs) -> Readings:
    """All runs that spell the same as another of their pair but start with another word, each keyed by a hash.

    The hash is Karp and Rabin's, of the run's letters, so it does not depend on where the spaces are. The runs are then
    sifted, with the pair mixed in. That can keep too many, which costs time, but never loses one.
    """
    word_hashes, shifts = (column.take(pairs.numbers) for column in _word_hashes(pairs.spellings))
    total = len(word_hashes)
    hashes = np.zeros((MOST_WORDS, total), np.uint32)  # a row for each number of words, a column for each start
    seeds = (np.arange(len(pairs), dtype=np.uint32) + np.uint32(1)) * np.uint32(_MIXERS[0])
    shorter = np.tile(seeds, 2).repeat(pairs.counts)
    for further, row in enumerate(hashes[:total]):
        np.multiply(shorter[: total - further], shifts[further:], out=row[: total - further])
        row[: total - further] += word_hashes[further:]
        shorter = row
    # Two runs that spell the same start with different words exactly if those words differ in length.
    labels = (pairs.spellings.lengths % 255 + 1).astype(np.uint8).take(pairs.numbers)

    further, starts = np.divmod(_sifted(hashes.ravel(), np.tile(labels, MOST_WORDS), _MIXERS[0]), max(total, 1))
    for mixer in _MIXERS[1:]:
        kept = _sifted(hashes[further, starts], labels[starts], mixer)
        further, starts = further[kept], starts[kept]
    within = starts + further < (pairs.firsts + pairs.counts)[pairs.text_of[starts]]
    further, starts = further[within], starts[within]
    return Readings(starts, starts + further + 1, (hashes[further, starts] >> np.uint32(1)).astype(np.intp))


def _word_hashes(spellings: Sequences) -> tuple[Hashes, Hashes]:
    """Each word's hash, the polynomial of its letters at `_BASE`; and the power of the base that makes room for it."""
    size, lasts = len(spellings.values) + 1, spellings.starts + spellings.lengths
    powers, inverse_powers = (np.full(size, base, np.uint32).cumprod(dtype=np.uint32) for base in (_BASE, _INVERSE))
    sums = np.zeros(size, np.uint32)
    np.cumsum(spellings.values * inverse_powers[:-1], out=sums[1:])
    return (sums[lasts] - sums[spellings.starts]) * powers[lasts], powers[spellings.lengths - 1]


def _sifted(keys: Hashes, labels: NDArray[np.uint8], mixer: int) -> Indices:
    """The indices of the keys that fall in one slot of a hash table with a key that has another label."""
    bits = min(max(len(keys).bit_length() + 2, 16), 24)
    slots = (keys * np.uint32(mixer) >> np.uint32(32 - bits)).astype(np.intp)
    table = np.empty(1 << bits, np.uint8)
    table[slots] = labels
    table[slots[table.take(slots) != labels]] = 0  # no label is 0, so this marks the slots in dispute
    return (table.take(slots) == 0).nonzero()[0]
