"""Compare each distinct pair of forms once, and apply what is left where its conditions are met."""

from collections.abc import Iterator
from functools import lru_cache
from typing import ClassVar

import numpy as np

from arabicwer.messages import Message
from arabicwer.rules.dialect import candidates
from arabicwer.rules.dialect.candidates import Recipes, Runs
from arabicwer.rules.dialect.changes import LetterChanges
from arabicwer.rules.dialect.common_words import CommonWords
from arabicwer.rules.dialect.conditions import ALONE, EVEN_IF_COMMON, MARKERS, OF_THE_WORDS, Surroundings, together
from arabicwer.rules.dialect.forms import Form, Respeller, particles
from arabicwer.rules.rule import Definition, Matches, Rule, by_role
from arabicwer.rules.word_pairs import WordPairs
from arabicwer.sequences import Flags, Indices, Sequences, code_points

MAX_WORD_LENGTH = 40
"""Letters. A longer word is a recogniser's loop, and has no variants."""
_ROLES = (*MARKERS, "auxiliary", "tense", "verb", "before-verb", "after-verb", "article", "prefix", "suffix")
_CACHED = 1 << 16

Offer = tuple[int, str]
"""The conditions on which two forms are equal, and the rule that is named for it."""


class Variants(Rule):
    """Spelling variants. Each row of the tables belongs to one of the entry's `parts`, which names its edges."""

    label = Message("Dialect spelling")
    part_labels: ClassVar = {
        "listed_spellings": Message("Listed dialect spelling"),
        "interdentals": Message("Thaa, dhal or zaa as spoken"),
        "emphatics": Message("Emphatic or plain letter"),
        "qaf": Message("Qaf as spoken"),
        "hamza": Message("Softened hamza"),
        "regional_letters": Message("Regional letter"),
        "gulf_jim": Message("Gulf jim for kaf or qaf"),
        "long_vowels": Message("Long vowel"),
        "initial_alef": Message("Alef at the start"),
        "final_vowels": Message("Vowel at the end"),
        "verb_prefixes": Message("Verb prefix"),
        "plural_alef": Message("Alef of the plural"),
        "pronoun_endings": Message("Pronoun ending"),
        "article": Message("The article"),
        "negation": Message("Negation joined or apart"),
        "particles": Message("Particle joined or apart"),
    }
    columns: ClassVar = {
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
        classes = {row[0]: row[1] for row in definition.tables["classes"]}

        def rows(table: str) -> list[list[str]]:
            return [row for row in definition.tables[table] if row[0] in names]

        words = dict(zip(_ROLES, by_role(definition, "words", _ROLES), strict=True))
        common = frozenset(normalize(" ".join(cell for (cell,) in definition.tables["common"])))
        self.common = CommonWords(common, words["article"], words["prefix"], words["suffix"])
        self.surroundings = Surroundings(words)
        self.letters = LetterChanges(rows("letters"), classes)
        self.respell = Respeller(rows("spellings"), rows("respellings"), classes, normalize)
        self.particles = particles(rows("particles"), classes, normalize)
        self.particle_keys = self._keys([particle.joined for particle in self.particles])
        self.offers = lru_cache(_CACHED)(self._offers)

    def matches(self, pairs: WordPairs) -> Iterator[Matches]:
        if not len(pairs.numbers):
            return
        respelled = self.respell(pairs.vocabulary)
        recipes = Recipes(len(pairs.vocabulary) + len(respelled), self.particles)
        found = candidates.Candidates(pairs, self._runs(pairs, respelled, recipes))

        distinct, numbers = np.unique(found.recipes.ravel(), return_inverse=True)
        forms = [_form(recipe, recipes, pairs.vocabulary, respelled) for recipe in distinct.tolist()]
        in_ref, in_hyp = numbers.astype(np.int64).reshape(2, -1)
        compared, which = np.unique(in_ref * len(forms) + in_hyp, return_inverse=True)
        sides = (map(forms.__getitem__, side.tolist()) for side in np.divmod(compared, max(len(forms), 1)))
        offers = list(map(self.offers, *sides))

        has_offer = np.fromiter(map(bool, offers), bool, len(offers))
        kept, (starts, stops, _, _) = found.occurrences(has_offer[which].nonzero()[0])
        met = self.surroundings.met(pairs, starts, stops).tolist()
        for rule, chosen in sorted(_taken(list(map(offers.__getitem__, which[kept].tolist())), met).items()):
            begins, ends = starts[:, chosen], stops[:, chosen]
            whole = ~_is_broken(pairs, begins, ends)
            yield Matches(rule, begins[0, whole], ends[0, whole], begins[1, whole], ends[1, whole])

    def _keys(self, words: list[str]) -> Indices:
        points = code_points("".join(words))
        lengths = np.fromiter(map(len, words), np.intp, len(words))
        return self.letters.keys(Sequences(points, lengths.cumsum() - lengths, lengths))

    def _runs(self, pairs: WordPairs, respelled: list[Form], recipes: Recipes) -> Runs:
        """Every run in every form. The forms of single words are the vocabulary itself, and then `respelled`."""
        numbers = pairs.index
        keys = np.concatenate((self.letters.keys(pairs.spellings), self._keys([form.text for form in respelled])))
        hosts = candidates.single_words(pairs, np.array([numbers[form.host] for form in respelled], np.intp), keys)
        present = np.array([numbers.get(particle.word, -1) for particle in self.particles], np.intp)
        return candidates.with_particles(pairs, hosts, recipes, present, self.particle_keys)

    def _offers(self, one: Form | None, other: Form | None) -> list[Offer]:
        """Each way in which two forms are the same word, with what it still demands of the text around them."""
        if not (one and other):
            return []
        offers = self._ways(one, other)
        if not any(needs & OF_THE_WORDS for needs, _ in offers):
            return offers
        met = self.surroundings.met_by(one.host) | self.surroundings.met_by(other.host)
        return [(needs & ~met, rule) for needs, rule in offers if not needs & OF_THE_WORDS & ~met]

    def _ways(self, one: Form, other: Form) -> list[Offer]:
        needs, rule = together(one.conditions, other.conditions), one.rule or other.rule
        if one.text == other.text:
            is_refused = rule and not needs & EVEN_IF_COMMON and self._are_common(one.written, other.written)
            return [] if is_refused else [(needs, rule)]
        if needs & ALONE or (rule and self._are_common(one.written, other.written)):
            return []
        offers = []
        for way in self.letters.ways(one.text, other.text):
            if not self.common.forbid(one.text, other.text, way):
                demands = needs
                for change in way:
                    demands |= change.conditions
                offers.append((demands, rule or way[0].rule))
        return offers

    def _are_common(self, one: str, other: str) -> bool:
        """Whether two written words are both common, or the one that stands against a run is."""
        return self.common.both(one, other) if one and other else self.common.holds(one or other)


def _form(recipe: int, recipes: Recipes, vocabulary: list[str], respelled: list[Form]) -> Form | None:
    """Spell out a recipe. None if a particle does not fit its host."""
    host, attached = recipes.read(recipe)
    form = respelled[host - len(vocabulary)] if host >= len(vocabulary) else Form(vocabulary[host], vocabulary[host])
    for particle in attached:
        if not particle.fits(form.text):
            return None
        needs = together(form.conditions, particle.conditions)
        form = Form(particle.attach(form.text), form.host, particle.rule, needs, is_run=True)
    return form if len(form.text) <= MAX_WORD_LENGTH else None


def _taken(offers: list[list[Offer]], met: list[int]) -> dict[str, list[int]]:
    """The candidates that each rule takes. A candidate goes to its first offer whose conditions are met."""
    taken: dict[str, list[int]] = {}
    for candidate, (choices, is_met) in enumerate(zip(offers, met, strict=True)):
        for needs, rule in choices:
            if needs & is_met == needs:
                taken.setdefault(rule, []).append(candidate)
                break
    return taken


def _is_broken(pairs: WordPairs, starts: Indices, stops: Indices) -> Flags:
    """Whether punctuation stands inside a run of each match."""
    is_broken = np.zeros(starts.shape, bool)
    several = stops - starts > 1
    is_broken[several] = np.logical_not(list(map(pairs.is_unbroken, starts[several].tolist(), stops[several].tolist())))
    return is_broken[0] | is_broken[1]
