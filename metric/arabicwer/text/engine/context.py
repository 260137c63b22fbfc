"""Run the steps themselves around the characters that have no image, on as little text as is exact.

That is usually a cluster: a letter with the marks that follow it. A language has few distinct clusters, so each is
worked out once. Where a step looks further, it is the word, or if need be the whole text.
"""

from functools import lru_cache

import numpy as np

from arabicwer.sequences import Indices, Sequences, Symbols, as_string, first_of_each
from arabicwer.text.alphabet import END
from arabicwer.text.engine.character_map import CharacterMap, Lookup
from arabicwer.text.steps import Step, fuse
from arabicwer.text.words import Patches, distinct_texts

_CONTINUES, _STARTS, _SEPARATES = 1, 2, 3
"""What a character does to a cluster. One that separates, such as a space, belongs to none."""
_CLUSTER, _WORD = 1, 2
"""How much context a character is expected to need. The guess changes the time taken, never the result."""
_FARTHEST = 8
"""How far from a character the edges of its cluster are sought."""
_REMEMBERED_CLUSTERS = 8192


class StepsInContext:
    """A run of character steps, to apply where their images do not serve.

    Attributes:
        word_by_word: Whether no step looks past a space.
    """

    def __init__(self, steps: list[Step], images: CharacterMap) -> None:
        self._steps, self._images = fuse(steps), images
        self.word_by_word = all(not step.crosses_spaces and step.image(" ") == " " for step in steps)
        self._roles = Lookup(self._role)
        self._needs = Lookup(self._need)
        self._cluster = lru_cache(_REMEMBERED_CLUSTERS)(self._in_isolation)

    def stepwise(self, text: str) -> str:
        """Run every step on a text."""
        for step in self._steps:
            text = step(text)
        return text

    def around(self, places: Indices, points: Symbols, symbols: Symbols, smaller: Patches) -> Patches:
        """Patches that cover `places`, with those of the `smaller` patches that they leave alone.

        `points` are a batch's code points, and `symbols` show where its texts end.
        """
        hopeful = self._needs(points[places]) == _CLUSTER
        patches, left_over = smaller, places
        if hopeful.any():
            clusters, failed = self._clusters_around(places[hopeful], points, symbols)
            patches, left_over = smaller.under(clusters), np.sort(np.concatenate((places[~hopeful], failed)))
        return patches.under(self._words_around(left_over, points, symbols)) if len(left_over) else patches

    def _clusters_around(self, places: Indices, points: Symbols, symbols: Symbols) -> tuple[Patches, Indices]:
        """Patches for the clusters that can be rewritten alone, and a place in each of the others."""
        left, left_roles = self._edges(places, -1, points, symbols)
        stops, right_roles = self._edges(places, 1, points, symbols)
        found = (left_roles != _CONTINUES) & (right_roles != _CONTINUES)
        starts, stops = (left + (left_roles == _SEPARATES))[found], stops[found]
        clusters = Sequences(points, starts, stops - starts)[first_of_each(starts).nonzero()[0]]

        which, written = distinct_texts(clusters, as_string)
        results = list(map(self._cluster, written))
        isolated = np.array([result is not None for result in results], bool)[which]
        patches = Patches(clusters.starts, clusters.lengths, which, [result or "" for result in results])
        return patches.where(isolated), np.concatenate((places[~found], clusters.starts[~isolated]))

    def _edges(self, places: Indices, direction: int, points: Symbols, symbols: Symbols) -> tuple[Indices, Symbols]:
        """Walk from each place to the nearest character that does not continue a cluster. Return it and its role."""
        edges, roles = places.copy(), np.empty(len(places), np.uint8)
        walking = np.arange(len(places))
        for distance in range(1, _FARTHEST + 1):
            edges[walking] = reached = places[walking] + direction * distance
            roles[walking] = met = np.where(symbols[reached] == END, _SEPARATES, self._roles(points[reached]))
            walking = walking[met == _CONTINUES]
            if not len(walking):
                break
        return edges, roles

    def _role(self, char: str) -> int:
        if char == " " and self.word_by_word:
            return _SEPARATES
        starts = self._images.in_any_order(char) is not None and self._in_isolation(char) is not None
        return _STARTS if starts else _CONTINUES

    def _need(self, char: str) -> int:
        return _WORD if self._in_isolation("\N{ARABIC LETTER BEH}" + char) is None else _CLUSTER

    def _in_isolation(self, cluster: str) -> str | None:
        """Run every step on a cluster, or return None if some step might connect it with its neighbours."""
        for step in self._steps:
            if not cluster or not step.isolates(cluster):
                return None
            cluster = step(cluster)
        return cluster

    def _words_around(self, places: Indices, points: Symbols, symbols: Symbols) -> Patches:
        """Run the steps on the word, or if they look past spaces on the text, around each of the rising `places`."""
        breaks = symbols == END
        if self.word_by_word:
            breaks |= points[: len(symbols)] == ord(" ")
        bounds = breaks.nonzero()[0]
        following = bounds.searchsorted(places)
        following = following[first_of_each(following)]
        starts = bounds[following - 1] + 1
        narrowest = points.astype(np.min_scalar_type(points.max()), copy=False)  # more letters fit each key
        words = Sequences(narrowest, starts, bounds[following] - starts)
        which, written = distinct_texts(words, as_string)
        return Patches(starts, words.lengths, which, list(map(self.stepwise, written)))
