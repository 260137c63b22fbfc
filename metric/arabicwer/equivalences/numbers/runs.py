"""Find, with arrays, the few runs of a batch that are worth reading as numbers."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from arabicwer.equivalences.numbers.lexicon import Lexicon
from arabicwer.equivalences.numbers.pieces import LONGEST_WORD, Cutter
from arabicwer.equivalences.pairs import Pairs
from arabicwer.equivalences.windows import sides_differ
from arabicwer.sequences import Flags, ranges
from arabicwer.text.numbers.signs import ZEROS

Run = tuple[int, tuple[str, ...]]
"""The index of a run's first word in its text, and its words."""


class Candidate(NamedTuple):
    """A pair with a number on both sides, and the runs of its reference and of its hypothesis."""

    row: int
    has_digits: bool
    sides: tuple[list[Run], list[Run]]


def candidates(pairs: Pairs, lexicon: Lexicon, cut: Cutter) -> list[Candidate]:
    """The pairs that have numbers on both sides, unless these are the same words in the same order.

    A run is as many known words as stand together, and holds a number. Ordinals count only in a pair with digits.
    """
    numerals, glued = _numerals(pairs), np.zeros(len(pairs.vocabulary), bool)
    glued[cut.glued(pairs.vocabulary)] = True
    known = numerals | glued | pairs.among(lexicon.known)
    opens, counts, context = (
        _among(pairs, known, words) for words in (lexicon.openers, lexicon.counting, lexicon.context)
    )

    # From here on, arrays have an entry for each known word of the batch.
    positions = pairs.positions(known)
    texts, numbers = pairs.text_of[positions], pairs.numbers[positions]
    has_digits = np.logical_or(*pairs.texts_with(positions[numerals[numbers]]).reshape(2, -1))
    is_number = (numerals | glued | counts)[numbers] | (opens[numbers] & np.tile(has_digits, 2)[texts])
    is_first = (np.diff(positions, prepend=-1) != 1) | (np.diff(texts, prepend=-1) != 0)
    runs = is_first.cumsum() - 1
    held = np.bincount(runs[is_number], minlength=is_first.sum())[runs]
    tells = (held > 1) | ((held == 1) & ~context[numbers])
    told = replace(pairs, numbers=numbers[tells], counts=np.bincount(texts[tells], minlength=len(pairs.counts)))
    wanted = sides_differ(told) & told.counts.reshape(2, -1).all(axis=0)

    firsts = is_first.nonzero()[0]
    chosen = (held[firsts] > 0) & np.tile(wanted, 2)[texts[firsts]]
    sizes, firsts = np.diff(firsts, append=len(positions))[chosen], firsts[chosen]
    starts, texts = positions[firsts], texts[firsts]
    words = list(map(pairs.vocabulary.__getitem__, pairs.numbers[ranges(starts, sizes)].tolist()))
    sides, rows = np.divmod(texts, max(len(pairs), 1))
    columns = rows, sides, has_digits[rows], starts - pairs.firsts[texts], sizes.cumsum(), sizes
    found: dict[int, Candidate] = {}
    for row, side, with_digits, start, end, size in zip(*(column.tolist() for column in columns), strict=True):
        if row not in found:
            found[row] = Candidate(row, with_digits, ([], []))
        found[row].sides[side].append((start, tuple(words[end - size : end])))
    return list(found.values())


def _among(pairs: Pairs, known: Flags, words: frozenset[str]) -> Flags:
    """As `Pairs.among`, for words that are all known."""
    flags = known.copy()
    flags[known] = [pairs.vocabulary[at] in words for at in known.nonzero()[0].tolist()]
    return flags


def _numerals(pairs: Pairs) -> Flags:
    """Which words of the vocabulary hold a digit."""
    spellings = pairs.spellings
    is_digit = np.logical_or.reduce([spellings.values - np.uint32(ord(zero)) < 10 for zero in ZEROS])
    flags = np.zeros(len(spellings), bool)
    flags[spellings.starts.searchsorted(is_digit.nonzero()[0], side="right") - 1] = True
    return flags & (spellings.lengths <= LONGEST_WORD)
