"""List every form of every run of words in a batch, as arrays, each with its key."""

from typing import NamedTuple

import numpy as np

from arabicwer.equivalences.pairs import Pairs
from arabicwer.equivalences.readings import Readings
from arabicwer.equivalences.variants.forms import Particle
from arabicwer.sequences import Indices, ranges

MOST_PROCLITICS = 2
"""Particles before a host. One more may follow it."""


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


class Recipes:
    """Numbers that say which form of a host, and which particles, make up a run's form.

    A host's form has its own index. Attaching a particle makes a number past all of those, which records both parts as
    the quotient and remainder of a division.
    """

    def __init__(self, forms: int, particles: list[Particle]) -> None:
        self.forms, self.particles = forms, particles

    def attached(self, recipes: Indices, particles: Indices) -> Indices:
        """The recipes of some forms with one more particle each."""
        return self.forms + recipes * len(self.particles) + particles

    def read(self, recipe: int) -> tuple[int, list[Particle]]:
        """The index of the host's form, and the particles in the order in which they are attached."""
        particles = []
        while recipe >= self.forms:
            recipe, particle = divmod(recipe - self.forms, len(self.particles))
            particles.append(self.particles[particle])
        return recipe, particles[::-1]


def single_words(pairs: Pairs, words: Indices, keys: Indices) -> Runs:
    """Each word of the batch in each of its forms. Form `k` belongs to word `words[k]` of the vocabulary."""
    starts, stops, forms = Readings.of_words(pairs, words, np.arange(len(words), dtype=np.int64))
    return Runs(starts, stops, keys[forms], forms)


def with_particles(pairs: Pairs, hosts: Runs, recipes: Recipes, words: Indices, keys: Indices) -> Runs:
    """The hosts with the particles around them. Particle `k` is word `words[k]` of the vocabulary, or -1 if absent."""
    is_proclitic = np.array([particle.is_proclitic for particle in recipes.particles], bool)

    def grown(runs: Runs, *, before: bool) -> Runs:
        chosen = ((words >= 0) & (is_proclitic == before)).nonzero()[0]
        chosen = chosen[words[chosen].argsort(kind="stable")]
        choices = np.bincount(words[chosen], minlength=len(pairs.vocabulary))
        beside = np.clip(runs.starts - 1 if before else runs.stops, 0, len(pairs.numbers) - 1)
        rows = choices[pairs.numbers[beside]].nonzero()[0]
        starts, stops, beside = runs.starts[rows], runs.stops[rows], beside[rows]
        rows = rows[(pairs.text_of[beside] == pairs.text_of[starts]) & ((beside < starts) | (beside >= stops))]
        neighbours = pairs.numbers[runs.starts[rows] - 1 if before else runs.stops[rows]]
        particles = chosen[ranges((choices.cumsum() - choices)[neighbours], choices[neighbours])]
        rows = rows.repeat(choices[neighbours])
        return Runs(
            runs.starts[rows] - before,
            runs.stops[rows] + (not before),
            runs.keys[rows] + keys[particles],
            recipes.attached(runs.recipes[rows], particles),
        )

    found = [hosts, grown(hosts, before=False)]
    latest = _chained(found)
    for _ in range(MOST_PROCLITICS):
        found.append(latest := grown(latest, before=True))
    return _chained(found)


def _chained(parts: list[Runs]) -> Runs:
    return Runs(*map(np.concatenate, zip(*parts, strict=True)))
