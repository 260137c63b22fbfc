"""Run a policy's rules over a batch."""

from collections.abc import Iterator, Sequence

import numpy as np

from arabicwer.align.edges import REQUIRED, Edges
from arabicwer.rules.gaps import GapFinder
from arabicwer.rules.rule import ALIGNER_RULES, Forgiveness, Matches, Rule
from arabicwer.rules.windows import Windows, windows_of
from arabicwer.rules.word_pairs import WordPairs
from arabicwer.sequences import Indices, first_of_each
from arabicwer.text.words import Words


class Equivalences:
    """The rules of one policy.

    Args:
        rules: Those that are on, in the policy's order.
        gap_finders: For references and for hypotheses.
    """

    def __init__(self, rules: Sequence[Rule], gap_finders: tuple[GapFinder, GapFinder]) -> None:
        self.rules, self._gap_finders = rules, gap_finders

    def forgiveness(self) -> dict[str, Forgiveness]:
        """What is forgiven under each name that a step of an alignment can carry. If two share one, the first."""
        found = dict(ALIGNER_RULES)
        for rule in reversed(self.rules):
            found |= rule.forgiveness()
        return found

    def pairs(self, words: Words, written: Sequence[str]) -> WordPairs:
        """A batch as the rules read it."""
        (numbers, vocabulary), counts = words.distinct(), words.counts

        def find_gaps(text: int) -> list[str]:
            own = numbers[words.firsts[text] :][: counts[text]].tolist()
            return self._gap_finders[2 * text >= len(counts)](written[text], list(map(vocabulary.__getitem__, own)))

        return WordPairs(numbers, vocabulary, counts, written, find_gaps)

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
            positions = rule.optional(pairs)
            if len(positions):
                optional[positions] = names.setdefault(rule.name, len(names))

        pair, i, j, end_i, end_j, named = _once_each(np.hstack(list(self._blocks(pairs, words, names))))
        return Edges(pair, i, j, end_i, end_j, named, optional, tuple(names))

    def _blocks(self, pairs: WordPairs, words: Words, names: dict[str, int]) -> Iterator[Indices]:
        """The edges of each rule in each window, as `_edges` gives them. `names` gains the rules that have any."""
        yield np.zeros((6, 0), np.int32)
        for windows in windows_of(pairs, words.identities):
            compared = pairs.part(windows.texts(pairs), windows.offsets, windows.counts)
            for matches in (each for rule in self.rules for each in rule.matches(compared) if len(each.starts)):
                yield _edges(matches, names.setdefault(matches.rule, len(names)), compared, windows, pairs)


def _edges(matches: Matches, rule: int, compared: WordPairs, windows: Windows, pairs: WordPairs) -> Indices:
    """Matches as edges of the batch: rows of pair, i, j, end_i, end_j and rule. There may be millions of columns."""
    edges = np.empty((6, len(matches.starts)), np.int32)
    kept = np.ones(len(matches.starts), bool)
    window = compared.text_of[matches.starts]
    edges[0], edges[5] = windows.rows[window], rule
    first, last = (compared.firsts + bound for bound in windows.clear_of_cuts(pairs))
    shift = windows.offsets - compared.firsts
    sides = (matches.starts, matches.stops), (matches.hypothesis_starts, matches.hypothesis_stops)
    for side, (starts, stops) in enumerate(sides):
        kept &= (starts >= first[window]) & (stops <= last[window])
        edges[1 + side] = starts + shift[window]
        edges[3 + side] = stops + shift[window]
        window += len(compared)
    return edges if kept.all() else edges[:, kept]


def _once_each(edges: Indices) -> Indices:
    """Sort the columns by all their rows but the last, in place, and keep the first of those that agree in them."""
    order = np.lexsort(edges[-2::-1])
    for row in edges:
        row[:] = row[order]
    is_first = np.any([first_of_each(row) for row in edges[:-1]], axis=0)
    return edges if is_first.all() else edges[:, is_first]
