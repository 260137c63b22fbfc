"""Choose each reference's alternatives before scoring it, where the graph of its words cannot give the result.

That is so for characters, which make their own choice, and under a policy that reads across words.
"""

import operator
from collections.abc import Sequence

import numpy as np

from arabicwer.align.graph.model import CHOSEN
from arabicwer.align.path import Unit
from arabicwer.align.syntax import Items
from arabicwer.align.syntax.groups import groups_of, merged, ways
from arabicwer.policy import Policy
from arabicwer.scoring.direct import Direct
from arabicwer.scoring.expansions import Expansions, batched, reads_across_words
from arabicwer.scoring.marked import Marked, spelled
from arabicwer.text.words import Flags

MOST_TRIED = 64
"""Under a policy that reads across words, a reference with no more expansions has each of them scored."""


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
        if reads_across_words(policy) and (tried := self._best_by_trying(policy, unit, items)):
            references = [tried.get(row, reference) for row, reference in enumerate(self.batch.references)]
            return Chooser(self._whole(references)).chosen(policy, unit)
        best = self._whole(self._best(policy, unit))
        return self._corrected(policy, best) if unit == "char" else best

    def _best_by_trying(self, policy: Policy, unit: Unit, items: Items) -> dict[int, str]:
        """The best expansion of each reference that has few.

        The policy must be shown each of them in any case. Scoring them as well is exact whatever its rules look at.
        """
        groups, place, rules = groups_of(items, self.batch.place), self.batch.place, policy.alignment
        few = [row for row in items.branching_rows() if ways(groups[row]) <= MOST_TRIED]
        best: dict[int, tuple[tuple[int, int], str]] = {}
        for batch in batched(
            ((row, text) for row in few for text in merged(groups[row], place, row)), self.batch.hypotheses
        ):
            part = self._part(*zip(*batch, strict=True))
            if unit == "char" or rules.equal_costs:
                sizes, costs = part.errors(policy, unit)
            else:
                counts = part.counts(policy, unit)
                sizes, costs = counts[0], np.dot((rules.substitution, rules.deletion, rules.insertion), counts[1:])
            for (row, text), rank in zip(batch, zip(costs.tolist(), (-sizes).tolist(), strict=True), strict=True):
                if row not in best or rank < best[row][0]:
                    best[row] = rank, text
        return {row: text for row, (_, text) in best.items()}

    def _whole(self, references: list[str]) -> Direct:
        return Direct(references, self.batch.hypotheses, True, self.batch.place, self.batch.memory)

    def _part(self, rows: Sequence[int], references: Sequence[str], *, silent: bool = False) -> Direct:
        """Some rows, with these references, and with their hypotheses unless they are to be `silent`."""
        place, pairs = self.batch.place, len(self.batch.references)
        hypotheses = ["" if silent else self.batch.hypotheses[row] for row in rows]
        return Direct(
            list(references), hypotheses, True, lambda text: place(rows[text % len(rows)] + pairs * (text >= len(rows)))
        )

    def _best(self, policy: Policy, unit: Unit) -> list[str]:
        """The expansion of each reference that is on the cheapest path through its graph."""
        references, items = self.batch.references, self.batch.items(policy)
        if not items or not items.branching:
            return references
        if reads_across_words(policy):
            rows, groups = items.branching_rows(), groups_of(items, self.batch.place)
            part = self._part(rows, [references[row] for row in rows])
            chosen = Expansions([groups[row] for row in rows], part.hypotheses, policy, unit, part.place).choose()
            best = dict(zip(rows, chosen, strict=True))
            return [best.get(row, reference) for row, reference in enumerate(references)]
        marked = self.batch.marked(policy)
        pieces = self._pieces_by_characters(marked) if marked and unit == "char" else self.batch.chosen_pieces(policy)
        return items.written(pieces)[: len(references)]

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

    def _corrected(self, policy: Policy, first: Direct) -> Direct:
        """The choice of the graph of characters, or of two other expansions where they are better.

        The graph does not see which words are forgiven, so the expansion that is best for words is tried too. And it
        charges an empty expansion for one space too many, so the shortest is tried wherever an empty one would win.
        """
        references, best = self.batch.references, first.references.copy()
        sizes, errors = first.errors(policy, "char").copy()
        rivals: list[tuple[Sequence[int], list[str]]] = []
        if policy.equivalences or ((items := self.batch.items(policy)) and items.marks.any()):
            by_words = self.chosen(policy, "word")
            rivals.append(
                (range(len(best)), self._best(policy, "word") if by_words is self.batch else by_words.references)
            )
        if rows := (errors > first.texts(policy, "char").characters.sides()[1].lengths).nonzero()[0].tolist():
            silent = self._part(rows, [references[row] for row in rows], silent=True)
            rivals.append((rows, Chooser(silent)._best(policy, "char")))
        for rival in rivals:
            if other := {row: text for row, text in zip(*rival, strict=True) if text != best[row]}:
                scores = self._part(list(other), list(other.values())).errors(policy, "char").T.tolist()
                for (row, text), (size, error) in zip(other.items(), scores, strict=True):
                    if (error, -size) < (errors[row], -sizes[row]):
                        best[row], sizes[row], errors[row] = text, size, error
        return first if best == first.references else self._whole(best)
