"""The words of a batch by script, and the pairs of them that are worth a search by sound."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from arabicwer.rules.transliteration.screen import WORD_START, Screen
from arabicwer.rules.transliteration.sounds import Speller
from arabicwer.rules.word_pairs import WordPairs
from arabicwer.sequences import Indices, ranges

MAX_WORD_LENGTH = 40
"""Letters. A longer word is a recogniser's loop, and is not searched."""
MAX_RUN_WORDS = 6
"""Words on each side of a match, besides clitics."""
MAX_PROCLITICS = 2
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


def latin_words(pairs: WordPairs, speller: Speller) -> dict[int, Mixed]:
    """The Latin words of the vocabulary, by their numbers."""
    points, starts = pairs.spellings.values, pairs.spellings.starts
    may_be_latin = np.zeros(len(starts), bool)
    may_be_latin[starts.searchsorted(((points >= ord(_FIRST)) & (points <= ord(_LAST))).nonzero()[0], "right") - 1] = 1
    found = {}
    for number in (may_be_latin & (pairs.spellings.lengths <= MAX_WORD_LENGTH)).nonzero()[0].tolist():
        parts = _MIXED.fullmatch(pairs.vocabulary[number])
        if parts:
            found[number] = Mixed(parts[1], speller.plain(parts[2]), parts[3])
    return found


def screened_pairs(
    pairs: WordPairs, mixed: dict[int, Mixed], screen: Screen, clitics: frozenset[str]
) -> Iterator[tuple[Indices, Indices]]:
    """Positions of Latin words, and of words on the other side at which their spellings may begin, in blocks."""
    numbers, text_of, spellings, words = pairs.numbers, pairs.text_of, pairs.spellings, list(mixed.values())
    ranks = np.full(len(pairs.vocabulary), -1)
    ranks[list(mixed)] = range(len(mixed))
    latin = pairs.positions(ranks >= 0)
    own, slots = ranks[numbers[latin]], screen.slots([word.latin for word in words])
    masks = screen.masks_of(spellings.values)
    letters = np.bitwise_or.reduceat(masks, spellings.starts)

    # A native word may also hold the clitics around a Latin word, and the sounds of the Latin words that follow it.
    apart = np.where(pairs.among(clitics), letters, np.uint64(0))
    before = screen.letters_of([word.prefix for word in words])[own]
    for step in range(1, MAX_PROCLITICS + 1):
        before |= apart[numbers.take(latin - step, mode="clip")]
    after = screen.letters_of([word.suffix for word in words])[own] | apart[numbers.take(latin + 1, mode="clip")]
    given = slots.given()[own]
    for _ in range(MAX_RUN_WORDS - 1):
        after[:-1] |= (given | after)[1:] * (np.diff(latin) == 1)
    allowed = before | given | after

    # From here on, only the texts that face a Latin word are read.
    other = (text_of[latin] + len(pairs)) % len(pairs.counts)
    texts = np.flatnonzero(np.bincount(other))
    facing = ranges(pairs.firsts[texts], pairs.counts[texts])
    numbers = numbers[facing]
    natives = np.flatnonzero(((ranks < 0) & (spellings.lengths <= MAX_WORD_LENGTH))[numbers])
    sizes = np.bincount(text_of[facing[natives]], minlength=len(pairs.counts))
    firsts, sizes = (sizes.cumsum() - sizes)[other], sizes[other]
    held, lengths = letters[numbers[natives]], spellings.lengths[numbers]
    masks[spellings.starts] |= WORD_START
    text = np.append(masks[ranges(spellings.starts[numbers], lengths)], WORD_START)
    starts = lengths.cumsum() - lengths
    for block in np.array_split(np.arange(len(latin)), int(sizes.sum(dtype=np.int64)) // _PAIRS_AT_ONCE + 1):
        latin_at, native_at = block.repeat(sizes[block]), ranges(firsts[block], sizes[block])
        fits = (held[native_at] & ~allowed[latin_at] == 0).nonzero()[0]
        latin_at, native_at = latin_at[fits], natives[native_at[fits]]
        fits = slots.spelled(own[latin_at], before[latin_at], after[latin_at], text, starts[native_at])
        yield latin[latin_at[fits]], facing[native_at[fits]]
