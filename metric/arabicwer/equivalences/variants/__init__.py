"""The rule that two spellings of one dialect word are equal.

Each run of words has some forms (`forms`), and each form a key that no allowed change of a letter alters (`letters`).
Runs of a pair that share a key are the candidates. Each distinct pair of forms is then compared once, and is refused if
it would join two common words (`common`). What is left applies where its conditions are met (`conditions`).
"""

from collections.abc import Iterator
from functools import lru_cache, reduce
from operator import or_

import numpy as np

from arabicwer.equivalences.gaps import is_punctuated
from arabicwer.equivalences.pairs import Pairs
from arabicwer.equivalences.readings import Readings
from arabicwer.equivalences.rule import Definition, Matches, Rule
from arabicwer.equivalences.variants import runs
from arabicwer.equivalences.variants.common import CommonWords
from arabicwer.equivalences.variants.conditions import ALONE, EVEN_IF_COMMON, MARKERS, Surroundings
from arabicwer.equivalences.variants.forms import Form, Particle, Respeller, particles
from arabicwer.equivalences.variants.letters import Letters
from arabicwer.equivalences.word_lists import by_role
from arabicwer.sequences import Indices, Sequences

LONGEST_WORD = 40
"""Letters. A longer word is a recogniser's loop, and has no variants."""
_ROLES = (*MARKERS, "auxiliary", "article", "prefix", "suffix")

Offer = tuple[int, str]
"""The conditions on which two forms are equal, and the rule that is named for it."""


class Variants(Rule):
    """Spelling variants. Each row of the tables belongs to one of the entry's `parts`, which its edges are named for."""

    columns = {  # noqa: RUF012
        "classes": ("class", "pattern"),
        "letters": ("rule", "one", "other", "before", "after", "conditions"),
        "respellings": ("rule", "written", "meant", "before", "after", "conditions"),
        "spellings": ("rule", "standard", "variants", "conditions"),
        "particles": ("rule", "words", "joined", "host", "conditions"),
        "words": ("role", "words"),
        "common": ("words",),
    }

    def __init__(self, definition: Definition) -> None:
        super().__init__(definition)
        normalize, names = definition.normalize, {definition.name, *definition.parts}
        classes = {name: pattern for name, pattern in definition.tables["classes"]}  # noqa: C416

        def rows(table: str) -> list[list[str]]:
            return [row for row in definition.tables[table] if row[0] in names]

        words = dict(zip(_ROLES, by_role(definition, "words", _ROLES), strict=True))
        common = frozenset(normalize(" ".join(cell for (cell,) in definition.tables["common"])))
        self.common = CommonWords(common, words["article"], words["prefix"], words["suffix"])
        self.surroundings = Surroundings(words)
        self.letters = Letters(rows("letters"), classes)
        self.respell = Respeller(rows("spellings"), rows("respellings"), classes, normalize)
        self.particles = particles(rows("particles"), classes, normalize)
        self.particle_keys = self._keys([particle.joined for particle in self.particles])

    def _keys(self, words: list[str]) -> Indices:
        points = np.frombuffer("".join(words).encode("utf-32-le", "surrogatepass"), np.uint32)
        lengths = np.fromiter(map(len, words), np.intp, len(words))
        return self.letters.keys(Sequences(points, lengths.cumsum() - lengths, lengths))

    def matches(self, pairs: Pairs) -> Iterator[Matches]:
        if not len(pairs.numbers):
            return
        others = self.respell(pairs.vocabulary)
        recipes = runs.Recipes(len(pairs.vocabulary) + len(others), self.particles)
        found = self._runs(pairs, others, recipes)
        sides = _candidates(pairs, found)

        distinct, recipe_of = np.unique(found.recipes[sides].ravel(), return_inverse=True)
        forms = [self._form(*recipes.read(recipe), pairs.vocabulary, others) for recipe in distinct.tolist()]
        ours, theirs = recipe_of.astype(np.int64).reshape(2, -1)
        compared, which = np.unique(ours * len(forms) + theirs, return_inverse=True)
        ours, theirs = np.divmod(compared, max(len(forms), 1))
        offers = [
            self.offers(forms[one], forms[other]) for one, other in zip(ours.tolist(), theirs.tolist(), strict=True)
        ]

        kept = np.fromiter(map(bool, offers), bool, len(offers))[which].nonzero()[0]
        starts, stops = found.starts[sides[:, kept]], found.stops[sides[:, kept]]
        met = self.surroundings.met(pairs, starts, stops)
        places = np.array([starts[0], stops[0], starts[1], stops[1]])
        by_rule: dict[str, list[int]] = {}
        for k, (pair, is_met) in enumerate(zip(which[kept].tolist(), met.tolist(), strict=True)):
            for needs, rule in offers[pair]:
                if needs & is_met == needs:
                    by_rule.setdefault(rule, []).append(k)
                    break
        is_broken = _is_broken(pairs, starts, stops)
        for rule, chosen in sorted(by_rule.items()):
            yield Matches(rule, *places[:, np.array(chosen)[~is_broken[chosen]]])

    def _runs(self, pairs: Pairs, others: list[Form], recipes: runs.Recipes) -> runs.Runs:
        """Every run in every form. The forms of single words are the vocabulary itself, and then `others`."""
        numbers = dict(zip(pairs.vocabulary, range(len(pairs.vocabulary)), strict=True))
        words = np.concatenate((np.arange(len(numbers)), np.array([numbers[form.written] for form in others], np.intp)))
        keys = np.concatenate((self.letters.keys(pairs.spellings), self._keys([form.text for form in others])))
        present = np.array([numbers.get(particle.word, -1) for particle in self.particles], np.intp)
        return runs.with_particles(pairs, runs.single_words(pairs, words, keys), recipes, present, self.particle_keys)

    def _form(self, host: int, attached: list[Particle], vocabulary: list[str], others: list[Form]) -> Form | None:
        """Spell out a recipe. None if a particle does not fit its host."""
        form = others[host - len(vocabulary)] if host >= len(vocabulary) else Form(vocabulary[host], vocabulary[host])
        for particle in attached:
            if not particle.fits(form.text):
                return None
            form = Form(particle.attach(form.text), "", particle.rule, _together(form.conditions, particle.conditions))
        return form if len(form.text) <= LONGEST_WORD else None

    def offers(self, one: Form | None, other: Form | None) -> list[Offer]:
        """Each way in which two forms are the same word. At most one of them has particles, and so no `written` word."""
        if not (one and other and (ways := self.letters.ways(one.text, other.text))):
            return []
        needs = _together(one.conditions, other.conditions)
        if not needs & EVEN_IF_COMMON or (one.rule or other.rule) and () not in ways:
            written = [word for word in (one.written, other.written) if word]
            if (
                self.common.both(*written)
                if len(written) == 2
                else not needs & EVEN_IF_COMMON and self.common.holds(*written)
            ):
                return []
        return [
            (reduce(or_, (change.conditions for change in way), needs), one.rule or other.rule or way[0].rule)
            for way in ways
            if not way or not (needs & ALONE or self.common.forbid(one.text, other.text, way))
        ]


def _together(one: int, other: int) -> int:
    """The conditions of two rows that are both used. Both must allow common words for the two to allow them."""
    return (one | other) & ~EVEN_IF_COMMON | one & other & EVEN_IF_COMMON


def _candidates(pairs: Pairs, found: runs.Runs) -> Indices:
    """The indices of reference runs, and below them those of hypothesis runs, that share a key.

    One of the two must be a single word, and that word may not be part of the other: a particle is never just dropped.
    """
    sides = np.array(Readings(found.starts, found.stops, found.keys).shared(pairs))
    starts, stops = found.starts[sides], found.stops[sides]
    kept = (stops - starts == 1).any(axis=0)
    sides, starts, stops = sides[:, kept], starts[:, kept], stops[:, kept]
    word = pairs.numbers[np.where(stops[0] - starts[0] == 1, starts[0], starts[1])]
    start, stop = np.where(stops[0] - starts[0] == 1, (starts[1], stops[1]), (starts[0], stops[0]))
    kept = np.ones(len(word), bool)
    for step in range(runs.MOST_PROCLITICS + 2):
        kept &= pairs.numbers[np.minimum(start + step, stop - 1)] != word
    return sides[:, kept]


def _is_broken(pairs: Pairs, starts: Indices, stops: Indices) -> Indices:
    """Whether punctuation stands inside a run of each match."""
    is_broken = np.zeros(starts.shape, bool)
    several = stops - starts > 1
    texts = pairs.text_of[starts[several]]
    inside = texts, starts[several] - pairs.firsts[texts], stops[several] - pairs.firsts[texts]
    is_broken[several] = [
        any(map(is_punctuated, pairs.gaps(text)[start + 1 : stop]))
        for text, start, stop in zip(*(column.tolist() for column in inside), strict=True)
    ]
    return is_broken.any(axis=0)
