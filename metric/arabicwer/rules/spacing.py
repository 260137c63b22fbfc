"""Spaces that writers put in or leave out: عبد الله and عبدالله, but not في لم and فيلم."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import product
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from arabicwer.errors import PolicyError
from arabicwer.messages import Message
from arabicwer.rules import clitics
from arabicwer.rules.gaps import JOINING_BREAKS, is_punctuated
from arabicwer.rules.patterns import Patterns
from arabicwer.rules.readings import Readings
from arabicwer.rules.rule import Definition, Matches, Rule
from arabicwer.rules.word_pairs import WordPairs
from arabicwer.sequences import Indices, Sequences

MAX_WORDS = 4
"""In a run that may be written as one word."""

Hashes = NDArray[np.uint32]

_BASE = 0x9E3779B1
_INVERSE = pow(_BASE, -1, 1 << 32)
_MIXERS = (0x85EBCA6B, 0xC2B2AE35, 0x27D4EB2F)
"""An odd multiplier for each round of sifting, so that runs which collide in one round part in the next."""
_REMEMBERED_SPACES = 1 << 14
_INITIALS = re.compile(r"[A-Za-z]\. ?[A-Za-z]")


class Spacing(Rule):
    """A run of words reads as its letters without the spaces, if each of its spaces is one that writers vary.

    A space is such if no punctuation stands at it, and a row of `joins` has a `left` that matches the word before it
    and a `right` that matches the word after; see `Patterns`. The row's `change`, such as ے>ی, respells the letter
    before the space. The words of `whole` are never cut in two, with or without clitics. A space that was written as a
    zero-width character cannot be seen, so it always counts. With the option `initials`, so does a full stop between
    two single Latin letters, as in U.S.A.
    """

    cause, label = "spacing", Message("Spacing")
    columns: ClassVar = {"joins": ("left", "right", "change"), "whole": ("word",)}
    options: ClassVar = {"initials": False}

    def __init__(self, definition: Definition) -> None:
        super().__init__(definition)
        joins, normalize = definition.tables["joins"], definition.normalize
        self.lefts, self.rights = (Patterns([row[side] for row in joins], normalize) for side in (0, 1))
        self.changes = [_change(change, normalize) for _, _, change in joins]
        self.whole = {word for (field,) in definition.tables["whole"] for word in normalize(field)}
        self.initials: bool = definition.options["initials"]
        self.joining_forms = lru_cache(_REMEMBERED_SPACES)(self._joining_forms)

    def _joining_forms(self, left: str, right: str) -> frozenset[str]:
        """The ways to write `left` when it is joined to `right`. There are none if the space must stay."""
        changes = (self.changes[row] for row in self.lefts.matching(left) & self.rights.matching(right))
        forms = {left.removesuffix(last) + joined for last, joined in changes if left.endswith(last)}
        return frozenset(form for form in forms if not self._cuts_a_whole_word(form, right))

    def _cuts_a_whole_word(self, left: str, right: str) -> bool:
        return any(
            stem in self.whole and len(proclitic) < len(left) < len(left + right) - len(enclitic)
            for proclitic, stem, enclitic in clitics.splits(left + right)
        )

    def matches(self, pairs: WordPairs) -> Iterator[Matches]:
        candidates = _candidates(pairs, {change for change in self.changes if change[0]})
        chosen = candidates.taking_part(*candidates.shared(pairs))
        runs = zip(candidates.starts[chosen].tolist(), candidates.stops[chosen].tolist(), strict=True)
        found = Readings.of((*run, spelling) for run in runs for spelling in self._spellings(pairs, *run))
        in_ref, in_hyp = found.shared(pairs)
        # Runs that start with equally long words are those words and two shorter runs.
        lengths = pairs.spellings.lengths[pairs.numbers[found.starts]]
        differ = lengths[in_ref] != lengths[in_hyp]
        yield found.between(self.name, in_ref[differ], in_hyp[differ])

    def _spellings(self, pairs: WordPairs, start: int, stop: int) -> Iterator[str]:
        """The ways to write a run as one word."""
        words = pairs.run(start, stop)
        gaps = pairs.gaps_within(start, stop) if len(words) > 1 else []
        return map("".join, product(*map(self._before_gap, words, gaps, words[1:]), words[-1:]))

    def _before_gap(self, left: str, gap: str, right: str) -> frozenset[str]:
        if self.initials and _INITIALS.fullmatch(left + gap + right):
            return frozenset([left])
        forms = frozenset() if is_punctuated(gap) else self.joining_forms(left, right)
        is_unseen = gap != "" and not gap.strip(JOINING_BREAKS) and not (left[-1] + right[0]).isdigit()
        return forms | {left} if is_unseen else forms


def _change(written: str, normalize: Callable[[str], list[str]]) -> tuple[str, str]:
    """A last letter and what it becomes, or two empty strings."""
    if written and not re.fullmatch(".>.", written):
        raise PolicyError(f"The change {written!r} is not two letters with > between them.")
    last, joined = ("".join(normalize(letter)) for letter in (written[:1], written[2:]))
    return (last, joined) if len(last) == len(joined) == 1 else ("", "")


def _candidates(pairs: WordPairs, changes: set[tuple[str, str]]) -> Readings:
    """All runs that spell the same as another of their pair but start with another word, each keyed by a hash.

    The hash is Karp and Rabin's, of the run's letters, so it does not depend on where the spaces are. Letters that
    `changes` connect count as one. The runs are then sifted, with the pair mixed in. That can keep too many, which
    costs time, but never loses one.
    """
    spellings = pairs.spellings
    for last, joined in sorted(changes):
        letters = np.where(spellings.values == ord(last), np.uint32(ord(joined)), spellings.values)
        spellings = Sequences(letters, spellings.starts, spellings.lengths)
    word_hashes, shifts = (column.take(pairs.numbers) for column in _word_hashes(spellings))
    total = len(word_hashes)
    hashes = np.zeros((MAX_WORDS, total), np.uint32)  # a row for each number of words, a column for each start
    seeds = (np.arange(len(pairs), dtype=np.uint32) + np.uint32(1)) * np.uint32(_MIXERS[0])
    shorter = np.tile(seeds, 2).repeat(pairs.counts)
    for more, row in enumerate(hashes[:total]):
        np.multiply(shorter[: total - more], shifts[more:], out=row[: total - more])
        row[: total - more] += word_hashes[more:]
        shorter = row
    # Two runs that spell the same start with different words exactly if those words differ in length.
    labels = (pairs.spellings.lengths % 255 + 1).astype(np.uint8).take(pairs.numbers)

    further, starts = np.divmod(_sifted(hashes.ravel(), np.tile(labels, MAX_WORDS), _MIXERS[0]), max(total, 1))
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
