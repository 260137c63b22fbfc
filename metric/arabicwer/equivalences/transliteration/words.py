"""The words of a batch by script, and the pairs of them that are worth a search by sound."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from arabicwer.equivalences.pairs import Pairs
from arabicwer.equivalences.transliteration.screen import Screen, letters_of
from arabicwer.equivalences.transliteration.sounds import Speller
from arabicwer.sequences import Indices, ranges

LONGEST_WORD = 40
"""Letters. A longer word is a recogniser's loop, and is not searched."""
LONGEST_RUN = 6
"""Words on each side of a match, besides clitics."""
MOST_PROCLITICS = 2
"""Those that stand apart before one Latin word."""
_PAIRS_AT_ONCE = 1 << 18

_FIRST, _LAST = "A", "\N{LATIN SMALL LETTER Y WITH STROKE}"
_LATIN = f"{_FIRST}-Za-zÀ-ÖØ-öø-{_LAST}"
_NATIVE = "\N{ARABIC LETTER HAMZA}-\N{ARABIC LETTER AE}"
_MIXED = re.compile(f"([{_NATIVE}]*)([{_LATIN}][{_LATIN}'\N{RIGHT SINGLE QUOTATION MARK}-]*)([{_NATIVE}]*)")


class Mixed(NamedTuple):
    """A Latin word, and the native letters that are attached before and after it."""

    prefix: str
    latin: str
    suffix: str


def latin_words(pairs: Pairs, speller: Speller) -> dict[int, Mixed]:
    """The Latin words of the vocabulary, by their numbers."""
    points, starts = pairs.spellings.values, pairs.spellings.starts
    may_be_latin = np.zeros(len(starts), bool)
    may_be_latin[starts.searchsorted(((points >= ord(_FIRST)) & (points <= ord(_LAST))).nonzero()[0], "right") - 1] = 1
    return {
        number: Mixed(parts[1], speller.plain(parts[2]), parts[3])
        for number in (may_be_latin & (pairs.spellings.lengths <= LONGEST_WORD)).nonzero()[0].tolist()
        if (parts := _MIXED.fullmatch(pairs.vocabulary[number]))
    }


def candidates(
    pairs: Pairs, mixed: dict[int, Mixed], speller: Speller, screen: Screen, clitics: frozenset[str]
) -> Iterator[tuple[Indices, Indices]]:
    """Positions of Latin words, and of words on the other side at which their spellings may begin, in blocks."""
    numbers, text_of, words = pairs.numbers, pairs.text_of, list(mixed.values())
    slots = np.full(len(pairs.vocabulary), -1)
    slots[list(mixed)] = range(len(mixed))
    latin = pairs.positions(slots >= 0)
    own = slots[numbers[latin]]
    letters, stood_for = letters_of(pairs.vocabulary), screen.stood_for(pairs.vocabulary)
    needed = screen.sounded_in([word.latin for word in words])[own]

    # A native word may also hold the clitics around a Latin word, and the sounds of the Latin words that follow it.
    given = screen.given_by([word.latin for word in words]) | letters_of([word.prefix + word.suffix for word in words])
    begins = letters_of([word.prefix[:1] + speller.first_letters(word.latin) for word in words])[own]
    apart = np.zeros_like(letters)
    present = [pairs.index[word] for word in clitics if word in pairs.index]
    apart[present] = letters[present]
    allowed = given[own]
    for step in (*range(-MOST_PROCLITICS, 0), 1):
        beside = apart[numbers.take(latin + step, mode="clip")]
        allowed, begins = allowed | beside, begins | beside
    for _ in range(LONGEST_RUN - 1):
        allowed[:-1] |= np.where(np.diff(latin) == 1, allowed[1:], np.uint64(0))

    natives = pairs.positions((slots < 0) & (pairs.spellings.lengths <= LONGEST_WORD))
    sizes = np.bincount(text_of[natives], minlength=len(pairs.counts))
    other = (text_of[latin] + len(pairs)) % len(pairs.counts)
    firsts, sizes = (sizes.cumsum() - sizes)[other], sizes[other]
    held, initial = letters[numbers[natives]], letters_of([word[0] for word in pairs.vocabulary])[numbers[natives]]
    for block in np.array_split(np.arange(len(latin)), int(sizes.sum(dtype=np.int64)) // _PAIRS_AT_ONCE + 1):
        ours, theirs = block.repeat(sizes[block]), ranges(firsts[block], sizes[block])
        fits = ((held[theirs] & ~allowed[ours] == 0) & (initial[theirs] & begins[ours] != 0)).nonzero()[0]
        ours, theirs = ours[fits], natives[theirs[fits]]
        missing, open_ = needed[ours], np.arange(len(ours))
        for step in range(LONGEST_RUN):  # the spelling may go on through further native words
            following = numbers.take(theirs[open_] + step, mode="clip")
            goes_on = (letters[following] & ~allowed[ours[open_]] == 0) & (missing[open_] != 0)
            open_ = open_[goes_on]
            missing[open_] &= ~stood_for[following[goes_on]]
        yield latin[ours[missing == 0]], theirs[missing == 0]
