"""Find, with arrays, the few runs of a batch that are worth reading as numbers."""

from typing import NamedTuple

import numpy as np

from arabicwer.equivalences.numbers.lexicon import Lexicon
from arabicwer.equivalences.numbers.pieces import LONGEST_WORD, Cutter
from arabicwer.equivalences.pairs import Flags, Pairs
from arabicwer.sequences import ranges
from arabicwer.text.numbers.signs import ZEROS

Run = tuple[int, tuple[str, ...]]
"""The index of a run's first word in its text, and its words."""


class Candidate(NamedTuple):
    """A pair with a number on both sides, and the runs of its reference and of its hypothesis."""

    row: int
    has_digits: bool
    sides: tuple[list[Run], list[Run]]


def candidates(pairs: Pairs, lexicon: Lexicon, cut: Cutter) -> list[Candidate]:
    """A run is as many known words as stand together, and holds a number. Ordinals count only beside digits."""
    numerals, glued = _numerals(pairs), np.zeros(len(pairs.vocabulary), bool)
    glued[cut.glued(pairs.vocabulary)] = True
    known = numerals | glued | pairs.among(lexicon.known)
    listed = known.nonzero()[0]
    words = list(map(pairs.vocabulary.__getitem__, listed.tolist()))
    opens, counts = numerals | glued, numerals | glued
    opens[listed] |= np.fromiter(map(lexicon.openers.__contains__, words), bool, len(words))
    counts[listed] |= np.fromiter(map(lexicon.counting.__contains__, words), bool, len(words))

    positions = pairs.positions(known)
    texts, numbers = pairs.text_of[positions], pairs.numbers[positions]
    has_digits = np.logical_or(*pairs.texts_with(positions[numerals[numbers]]).reshape(2, -1))
    is_number = np.where(np.tile(has_digits, 2)[texts], opens[numbers], counts[numbers])
    on_both_sides = pairs.texts_with(positions[is_number]).reshape(2, -1).all(axis=0)
    is_number &= np.tile(on_both_sides, 2)[texts]

    is_first = (np.diff(positions, prepend=-1) != 1) | (np.diff(texts, prepend=-1) != 0)
    firsts = is_first.nonzero()[0]
    held = np.zeros(len(firsts), bool)
    held[is_first.cumsum()[is_number] - 1] = True
    sizes, firsts = np.diff(firsts, append=len(positions))[held], firsts[held]
    starts, texts = positions[firsts], texts[firsts]
    words = list(map(pairs.vocabulary.__getitem__, pairs.numbers[ranges(starts, sizes)].tolist()))
    sides, rows = np.divmod(texts, max(len(pairs), 1))
    columns = rows, sides, has_digits[rows], starts - pairs.firsts[texts], sizes.cumsum(), sizes
    found: dict[int, Candidate] = {}
    for row, side, with_digits, start, end, size in zip(*(column.tolist() for column in columns), strict=True):
        if row not in found:
            found[row] = Candidate(row, with_digits, ([], []))
        found[row].sides[side].append((start, tuple(words[end - size : end])))
    return [pair for pair in found.values() if len({run for side in pair.sides for _, run in side}) > 1]


def _numerals(pairs: Pairs) -> Flags:
    """Which words of the vocabulary hold a digit."""
    spellings = pairs.spellings
    is_digit = np.logical_or.reduce([spellings.values - np.uint32(ord(zero)) < 10 for zero in ZEROS])
    flags = np.zeros(len(spellings), bool)
    flags[spellings.starts.searchsorted(is_digit.nonzero()[0], side="right") - 1] = True
    return flags & (spellings.lengths <= LONGEST_WORD)
