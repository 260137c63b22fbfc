"""List the forms of every run of words in a batch, as arrays, and pair up those that share a key."""

from typing import NamedTuple

import numpy as np

from arabicwer.rules.dialect.forms import Particle
from arabicwer.rules.readings import Readings, check_size
from arabicwer.rules.word_pairs import WordPairs
from arabicwer.sequences import Flags, Indices, ranges

MAX_PROCLITICS = 2
"""Particles before a host. One more may follow it."""
_SLOTS_FOR_A_RUN = 8
_STRIDE = 1_000_003
"""A prime that sets the slots of one pair apart from those of the next."""


class Runs(NamedTuple):
    """Runs of words, each read as one form.

    Attributes:
        keys: Equal for forms that may be variants of each other.
        recipes: How to spell the form. See `Recipes`.
    """

    starts: Indices
    stops: Indices
    keys: Indices
    recipes: Indices

    def at(self, rows: Indices) -> "Runs":
        return Runs(*(column[rows] for column in self))


class Recipes(NamedTuple):
    """Numbers that say which form of a host, and which particles, make up a run's form.

    A host's form has its own index, below `forms`. Attaching a particle makes a number past all of those, which records
    the old recipe and the particle as the quotient and remainder of a division.
    """

    forms: int
    particles: list[Particle]

    def attached(self, recipes: Indices, particles: Indices) -> Indices:
        """The recipes of some forms with one more particle each."""
        return self.forms + recipes.astype(np.int64) * len(self.particles) + particles

    def read(self, recipe: int) -> tuple[int, list[Particle]]:
        """The index of the host's form, and the particles in the order in which they are attached."""
        particles = []
        while recipe >= self.forms:
            recipe, particle = divmod(recipe - self.forms, len(self.particles))
            particles.append(self.particles[particle])
        return recipe, particles[::-1]


def single_words(pairs: WordPairs, respelled: Indices, keys: Indices) -> Runs:
    """Each word of the batch in each of its forms.

    Args:
        respelled: The forms are the words of the vocabulary, and then one more for each of these words.
        keys: The key of each form.
    """
    starts, _, forms = Readings.of_words(pairs, respelled, len(pairs.vocabulary) + np.arange(len(respelled)))
    starts, forms = np.concatenate((np.arange(len(pairs.numbers)), starts)), np.concatenate((pairs.numbers, forms))
    return Runs(starts, starts + 1, keys[forms], forms)


def with_particles(pairs: WordPairs, hosts: Runs, recipes: Recipes, words: Indices, keys: Indices) -> Runs:
    """The hosts, alone and with particles around them.

    Args:
        words: For each particle, its index in the vocabulary, or -1 if it is absent.
        keys: For each particle, the key of its joined form.
    """
    is_proclitic = np.array([particle.is_proclitic for particle in recipes.particles], bool)
    found = [hosts, _Side(pairs, recipes, np.where(is_proclitic, -1, words), keys, before=False).grow(hosts)]
    proclitics = _Side(pairs, recipes, np.where(is_proclitic, words, -1), keys, before=True)
    latest = found[:]
    for _ in range(MAX_PROCLITICS):
        latest = [proclitics.grow(runs) for runs in latest]
        found += latest
    return Runs(*map(np.concatenate, zip(*found, strict=True)))


class _Side:
    """Attaches the particles that stand before runs, or those that stand after them."""

    def __init__(self, pairs: WordPairs, recipes: Recipes, words: Indices, keys: Indices, *, before: bool) -> None:
        self.recipes, self.keys, self.before = recipes, keys, before
        self.particles = words.argsort(kind="stable")[(words < 0).sum() :]
        self.counts = np.bincount(words[self.particles], minlength=len(pairs.vocabulary) + 1)
        self.firsts = self.counts.cumsum() - self.counts
        # The word on this side of each boundary between positions. The edge of a text has one that is no particle.
        none = len(pairs.vocabulary)
        self.neighbours = np.concatenate(([none], pairs.numbers) if before else (pairs.numbers, [none]))
        self.neighbours[pairs.firsts] = none

    def grow(self, runs: Runs) -> Runs:
        neighbours = self.neighbours[runs.starts if self.before else runs.stops]
        rows = self.counts[neighbours].nonzero()[0]
        choices = self.counts[neighbours[rows]]
        particles = self.particles[ranges(self.firsts[neighbours[rows]], choices)]
        starts, stops, keys, recipes = runs.at(rows.repeat(choices))
        starts, stops = (starts - 1, stops) if self.before else (starts, stops + 1)
        return Runs(starts, stops, keys + self.keys[particles], self.recipes.attached(recipes, particles))


class Candidates:
    """Forms of a reference and of its hypothesis that share a key.

    One of the two is a single word, and that word is not part of the other: a particle is never just dropped. A form
    that recurs in a text is listed once, so that a long recording pays only for the occurrences of true variants.

    Attributes:
        recipes: A column for each candidate, with a row for each side.
    """

    def __init__(self, pairs: WordPairs, runs: Runs) -> None:
        runs = runs.at(_may_pair(pairs, runs))
        self._runs = runs = runs.at(np.lexsort((runs.recipes, pairs.text_of[runs.starts])))
        is_new = (np.diff(runs.recipes, prepend=-1) != 0) | (np.diff(pairs.text_of[runs.starts], prepend=-1) != 0)
        self._firsts = is_new.nonzero()[0]
        self._sizes = np.diff(self._firsts, append=len(is_new))
        distinct = runs.at(self._firsts)
        sides = _sharing_a_key(pairs, distinct)
        self._sides = sides[:, _share_no_word(pairs, distinct.at(sides))]
        self.recipes = distinct.recipes[self._sides]

    def occurrences(self, chosen: Indices) -> tuple[Indices, Runs]:
        """Every pair of runs that the chosen candidates stand for: its candidate, and the runs with a row a side."""
        firsts, sizes = self._firsts[self._sides[:, chosen]], self._sizes[self._sides[:, chosen]]
        products = sizes[0].astype(np.int64) * sizes[1]
        check_size(products.sum())
        owners = np.arange(len(chosen)).repeat(products)
        steps = np.divmod(ranges(np.zeros_like(products), products), sizes[1][owners])
        return chosen[owners], self._runs.at(firsts[:, owners] + steps)


def _sharing_a_key(pairs: WordPairs, runs: Runs) -> Indices:
    """Join single reference words to all hypothesis runs, and longer reference runs to single hypothesis words.

    The two joins are made as one, with even keys for the first and odd keys for the second.
    """
    is_hyp, is_single = pairs.text_of[runs.starts] >= len(pairs), runs.stops - runs.starts == 1
    even, odd = (is_hyp | is_single).nonzero()[0], (is_hyp == is_single).nonzero()[0]
    rows, keys = np.concatenate((even, odd)), np.concatenate((2 * runs.keys[even], 2 * runs.keys[odd] + 1))
    return rows[np.array(Readings(runs.starts[rows], runs.stops[rows], keys).shared(pairs), np.intp)]


def _share_no_word(pairs: WordPairs, sides: Runs) -> Flags:
    is_word = sides.stops[0] - sides.starts[0] == 1
    word = pairs.numbers[np.where(is_word, *sides.starts)]
    start, stop = (np.where(is_word, edges[1], edges[0]) for edges in (sides.starts, sides.stops))
    differ = [pairs.numbers[np.minimum(start + step, stop - 1)] != word for step in range(MAX_PROCLITICS + 2)]
    return np.logical_and.reduce(differ)


def _may_pair(pairs: WordPairs, runs: Runs) -> Indices:
    """A quick screen, which saves sorting the many runs whose key only the same word shares.

    Runs are hashed to slots by pair and key. A slot is of interest if both sides use it, a single word is in it, and
    its runs are not all that word. Keys that collide only let more runs through.
    """
    size = _SLOTS_FOR_A_RUN * len(runs.keys) + 1
    texts = pairs.text_of[runs.starts]
    is_hyp = texts >= len(pairs)
    slots = (runs.keys + (texts - len(pairs) * is_hyp).astype(np.int64) * _STRIDE) % size
    words = np.where(runs.stops - runs.starts == 1, pairs.numbers[runs.starts], -1).astype(np.int32)
    example = np.empty(size, np.int32)
    example[slots] = words
    kept = np.ones(len(slots), bool)
    for witnesses in (is_hyp, ~is_hyp, words >= 0, words != example[slots]):
        is_used = np.zeros(size, bool)
        is_used[slots[witnesses]] = True
        kept &= is_used[slots]
    return kept.nonzero()[0]
