"""Choose each reference's alternatives before scoring it, where the graph of its words cannot give the result.

That is so for characters, which make their own choice, and under a policy that reads across words.
"""

import operator
from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np

from arabicwer.align.graph.model import CHOSEN
from arabicwer.align.path import Unit
from arabicwer.align.syntax import Items
from arabicwer.align.syntax.groups import Group, TooManyExpansionsError, expansions, groups_of, ways
from arabicwer.errors import LimitError
from arabicwer.policy import Policy
from arabicwer.scoring.direct import Direct
from arabicwer.scoring.expansions import Expansions, batched, most_expansions, reads_across_words
from arabicwer.scoring.marked import Marked, spelled
from arabicwer.scoring.splitting import in_parts
from arabicwer.sequences import Flags, Indices
from arabicwer.wording import Message


class Chooser:
    """Makes, from a batch whose references may branch, the batch that is scored."""

    def __init__(self, batch: Direct) -> None:
        self.batch = batch
        self._last: dict[Unit, tuple[Policy, Direct]] = {}
        self._last_pieces: dict[str, tuple[list[str], Flags]] = {}
        """By tie-break, the pieces as the last policy spelled them, and those that its characters chose."""

    def chosen(self, policy: Policy, unit: Unit) -> Direct:
        """The batch itself if it can be scored directly, or else one with the best expansion of each reference."""
        unit = "word" if policy.alignment.sclite else unit
        items = self.batch.items(policy)
        if not items or not items.branching or (unit == "word" and not reads_across_words(policy)):
            return self.batch
        if unit not in self._last or self._last[unit][0] is not policy:
            self._last[unit] = policy, self._choose(policy, unit, items)
        return self._last[unit][1]

    def _choose(self, policy: Policy, unit: Unit, items: Items) -> Direct:
        """Characters choose in a graph of their own, unless what the words forgive could change that choice."""
        references, forgiving = self.batch.references.copy(), set(items.marked_rows())
        rows = [row for row in items.branching_rows() if reads_across_words(policy) or row in forgiving]
        if not rows:
            return self._by_characters(policy)
        try:
            for row, groups in (remaining := dict(zip(rows, groups_of(items, rows), strict=True))).copy().items():
                if _can_try_all(groups, self.batch.hypotheses[row]):
                    continue
                if unit == "char" and (policy.equivalences or row in forgiving):
                    raise TooManyExpansionsError(row)
                references[row] = self._best_in_graph(policy, unit, row, remaining.pop(row))
        except TooManyExpansionsError as error:
            cause = Message("syntax.ways", policy=policy.id)
            raise LimitError(cause, self.batch.place(error.row), Message("syntax.ways.remedy")) from None
        candidates = ((row, text) for row, groups in remaining.items() for text in expansions(groups))
        for row, text in self._best_of(candidates, policy, unit).items():
            references[row] = text
        return Chooser(self._whole(references)).chosen(policy, unit)

    def _best_of(self, candidates: Iterable[tuple[int, str]], policy: Policy, unit: Unit) -> dict[int, str]:
        """For each row, the first of its candidates that costs least and, of those, is the longest."""

        def ranks(batch: list[tuple[int, str]]) -> Iterable[tuple[int, int]]:
            part = self._part(*zip(*batch, strict=True))
            if unit == "char" or policy.alignment.equal_costs:
                sizes, costs = part.errors(policy, unit)
            else:
                counts = part.counts(policy, unit)
                sizes, costs = counts[0], _costs(counts, policy)
            return zip(costs.tolist(), (-sizes).tolist(), strict=True)

        best: dict[int, tuple[tuple[int, int], str]] = {}
        for batch in batched(candidates, self.batch.hypotheses):
            for (row, text), rank in zip(batch, chain.from_iterable(in_parts(ranks, batch)), strict=True):
                if row not in best or rank < best[row][0]:
                    best[row] = rank, text
        return {row: text for row, (_, text) in best.items()}

    def _best_in_graph(self, policy: Policy, unit: Unit, row: int, groups: list[Group]) -> str:
        """The best expansion of one reference that has too many to try, under a policy that reads across words."""
        part = self._part([row], [self.batch.references[row]])
        try:
            (best,), counts = Expansions([groups], part.hypotheses, policy, unit, part.place).choose()
        except TooManyExpansionsError:
            raise TooManyExpansionsError(row) from None
        if unit == "char":
            (shortest,), _ = Expansions([groups], [""], policy, unit, part.place).choose()
            return self._best_of([(row, best), (row, shortest)], policy, unit)[row]
        if _costs(self._part([row], [best]).counts(policy, unit), policy) > _costs(counts, policy):
            raise TooManyExpansionsError(row)
        return best

    def _whole(self, references: list[str]) -> Direct:
        return Direct(references, self.batch.hypotheses, True, self.batch.place, self.batch.memory)

    def _part(self, rows: Sequence[int], references: Sequence[str], *, silent: bool = False) -> Direct:
        """Some rows, with these references, and with their hypotheses unless they are to be `silent`."""
        place, pairs = self.batch.place, len(self.batch.references)
        hypotheses = ["" if silent else self.batch.hypotheses[row] for row in rows]
        return Direct(
            list(references), hypotheses, True, lambda text: place(rows[text % len(rows)] + pairs * (text >= len(rows)))
        )

    def _on_cheapest_path(self, policy: Policy) -> list[str]:
        """The expansion of each reference that is on the cheapest path through its graph of characters."""
        references, marked = self.batch.references, self.batch.marked(policy)
        if not marked or not marked.items.branching:
            return references
        return marked.items.written(self._pieces_by_characters(marked))[: len(references)]

    def _pieces_by_characters(self, marked: Marked) -> Flags:
        """The pieces on each pair's cheapest path of characters. A pair that has not changed keeps its choice."""
        texts, pair = spelled(marked.pieces, marked.policy), marked.owner % marked.items.references
        changed, chosen = np.ones(marked.items.references, bool), np.ones(len(texts), bool)
        if last := self._last_pieces.get(tie_break := marked.policy.alignment.tie_break):
            differs = np.fromiter(map(operator.ne, texts, last[0]), bool, len(texts))
            changed, chosen = np.bincount(pair[differs], minlength=len(changed)) > 0, last[1]
        if changed.any():
            aligner = marked.character_aligner(lattice := marked.character_lattice(texts), changed)
            chosen = np.where(changed[pair], lattice.chosen(aligner.taken(CHOSEN)), chosen)
        self._last_pieces[tie_break] = texts, chosen
        return chosen

    def _by_characters(self, policy: Policy) -> Direct:
        """The graph charges an empty expansion for a space, so the shortest is tried where an empty one would win."""
        first = self._whole(self._on_cheapest_path(policy))
        lengths = first.texts(policy, "char").characters.sides()[1].lengths
        rows = (first.errors(policy, "char")[1] > lengths).nonzero()[0].tolist()
        if not rows:
            return first
        silent = self._part(rows, [self.batch.references[row] for row in rows], silent=True)
        shortest = zip(rows, Chooser(silent)._on_cheapest_path(policy), strict=True)
        best = self._best_of(chain(((row, first.references[row]) for row in rows), shortest), policy, "char")
        return self._whole([best.get(row, text) for row, text in enumerate(first.references)])


def _can_try_all(groups: list[Group], hypothesis: str) -> bool:
    return ways(groups) <= most_expansions(groups, hypothesis)


def _costs(counts: Indices, policy: Policy) -> Indices:
    rules = policy.alignment
    return np.dot((rules.substitution, rules.deletion, rules.insertion), counts[1:])
