"""Run a policy's rules over a batch."""

from collections.abc import Sequence

import numpy as np

from arabicwer.align.edges import REQUIRED, Edges
from arabicwer.equivalences.gaps import GapFinder
from arabicwer.equivalences.pairs import Pairs
from arabicwer.equivalences.rule import Matches, Rule
from arabicwer.equivalences.windows import Windows, windows_of
from arabicwer.sequences import Indices
from arabicwer.text.words import Words


class Equivalences:
    """The rules of one policy. False if it has none.

    Args:
        rules: Those that are on, in the policy's order.
        gap_finders: For references and for hypotheses.
    """

    def __init__(self, rules: Sequence[Rule], gap_finders: tuple[GapFinder, GapFinder]) -> None:
        self.rules, self._gap_finders = rules, gap_finders

    def __bool__(self) -> bool:
        return bool(self.rules)

    def pairs(self, words: Words, written: Sequence[str]) -> Pairs:
        """A batch as the rules read it."""
        (numbers, vocabulary), counts = words.distinct(), words.counts

        def find_gaps(text: int) -> list[str]:
            own = numbers[words.firsts[text] :][: counts[text]].tolist()
            return self._gap_finders[2 * text >= len(counts)](written[text], list(map(vocabulary.__getitem__, own)))

        return Pairs(numbers, vocabulary, counts, written, find_gaps)

    def find(self, words: Words, written: Sequence[str]) -> Edges:
        """Find the edges and the optional words of a batch. Where two rules offer the same, the earlier is named.

        Args:
            words: The normalised references, then the hypotheses.
            written: The same texts before they were normalised.

        Raises:
            LimitError: If there are too many edges.
        """
        pairs = self.pairs(words, written)
        names: dict[str, int] = {}
        optional = np.full(len(pairs.numbers), REQUIRED, np.int16)
        for rule in reversed(self.rules):
            if len(positions := rule.optional(pairs)):
                optional[positions] = names.setdefault(rule.name, len(names))

        blocks = [np.zeros((6, 0), np.int32)]
        for windows in windows_of(pairs, words.identities):
            compared = pairs.part(windows.texts(pairs), windows.offsets, windows.counts)
            for matches in (each for rule in self.rules for each in rule.matches(compared) if len(each.starts)):
                places = _places(matches, compared, windows, pairs)
                number = names.setdefault(matches.rule, len(names))
                blocks.append(np.vstack((places, np.full(places.shape[1], number)), dtype=np.int32))
        pair, i, j, end_i, end_j, named = _once_each(np.concatenate(blocks, axis=1))
        return Edges(pair, i, j, end_i, end_j, named, optional, tuple(names))


def _places(matches: Matches, compared: Pairs, windows: Windows, pairs: Pairs) -> Indices:
    """Where matches lie in the batch: rows of pair, i, j, end_i and end_j."""
    starts = np.array((matches.starts, matches.hypothesis_starts))
    sides = compared.text_of[starts]
    starts, stops = starts - compared.firsts[sides], (matches.stops, matches.hypothesis_stops) - compared.firsts[sides]
    kept = windows.clear_of_cuts(pairs, sides, starts, stops).all(axis=0)
    offsets = windows.offsets[sides]
    return np.vstack((windows.rows[sides[0]], starts + offsets, stops + offsets))[:, kept]


def _once_each(edges: Indices) -> Indices:
    """Sort the columns by all their rows but the last, and keep the first of those that agree in them."""
    edges = edges[:, np.lexsort(edges[-2::-1])]
    return edges[:, np.diff(edges[:-1], prepend=-1).any(axis=0)]
