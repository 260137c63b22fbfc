"""Choose each reference's alternatives before scoring it, where the graph of its words cannot give the result.

That is so for characters, which make their own choice, and under a policy that reads across words.
"""

import operator
from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np

from arabicwer.align.expansions import Group, TooManyExpansionsError, expansions, groups_of, ways
from arabicwer.align.graph.model import CHOSEN
from arabicwer.align.path import Rules, Unit
from arabicwer.align.syntax import Items
from arabicwer.errors import LimitError, Place
from arabicwer.messages import Message, Text
from arabicwer.scoring.alignment import Alignment
from arabicwer.scoring.batches import in_parts
from arabicwer.scoring.expansion_graph import ExpansionGraph, batched, max_expansions, reads_across_words
from arabicwer.scoring.marked import spelled
from arabicwer.scoring.pairs import Pairs, Prepared, prepare
from arabicwer.sequences import Indices

_Candidate = tuple[int, str]
"""A row, and an expansion of its reference."""


def with_best_alternatives(prepared: Prepared, unit: Unit) -> Prepared:
    """The pairs themselves if they can be aligned as they are, or else with the best expansion of each reference."""
    policy, items = prepared.policy, prepared.items
    if policy.alignment.sclite:
        unit = "word"
    if not items or not items.branching or (unit == "word" and not reads_across_words(policy)):
        return prepared
    if unit not in prepared.expanded:
        prepared.expanded[unit] = _expanded(prepared, items, unit)
    return prepared.expanded[unit]


def _expanded(prepared: Prepared, items: Items, unit: Unit) -> Prepared:
    """Characters choose in a graph of their own, unless what the words forgive could change that choice."""
    pairs, policy, with_fragments = prepared.pairs, prepared.policy, set(items.marked_rows())
    rows = items.branching_rows()
    if not reads_across_words(policy):
        rows = [row for row in rows if row in with_fragments]
    if not rows:
        return _by_characters(prepared)

    best, tried = {}, {}
    try:
        for row, groups in zip(rows, groups_of(items, rows), strict=True):
            if can_try_all(groups, pairs.hypotheses[row]):
                tried[row] = groups
            elif unit == "char" and (policy.has_equivalences or row in with_fragments):
                raise TooManyExpansionsError(row)
            else:
                best[row] = _best_in_graph(prepared, unit, row, groups)
    except TooManyExpansionsError as error:
        cause = Message(
            "It has too many alternatives for the best reading to be found for certain under {policy}.",
            policy=policy.id,
        )
        raise LimitError(
            cause,
            pairs.place(error.row),
            Message(
                "Score it in shorter segments. Or use a policy that takes words one at a time and counts "
                "characters on the alternatives that the words chose, such as {option:policy=sclite} or "
                "{option:policy=lenient[conventions=sclite]}."
            ),
        ) from None
    best |= _best_of(((row, text) for row, groups in tried.items() for text in expansions(groups)), prepared, unit)
    references = [best.get(row, text) for row, text in enumerate(pairs.references)]
    return with_best_alternatives(_with_references(prepared, references), unit)


def can_try_all(groups: list[Group], hypothesis: str) -> bool:
    """Whether every expansion of a reference may be written out and scored."""
    return ways(groups) <= max_expansions(groups, hypothesis)


def _best_of(candidates: Iterable[_Candidate], prepared: Prepared, unit: Unit) -> dict[int, str]:
    """For each row, the first of its candidates that costs least and, of those, is the longest."""
    rules = prepared.policy.alignment

    def ranks(batch: list[_Candidate]) -> Iterable[tuple[int, int]]:
        alignment = Alignment(_part(prepared, batch), unit)
        if unit == "char" or rules.equal_costs:
            sizes, costs = alignment.errors()
        else:
            counts = alignment.counts()
            sizes, costs = counts[0], _costs(counts, rules)
        return zip(costs.tolist(), (-sizes).tolist(), strict=True)

    best: dict[int, tuple[tuple[int, int], str]] = {}
    for batch in batched(candidates, prepared.pairs.hypotheses):
        for (row, text), rank in zip(batch, chain.from_iterable(in_parts(ranks, batch)), strict=True):
            if row not in best or rank < best[row][0]:
                best[row] = rank, text
    return {row: text for row, (_, text) in best.items()}


def _best_in_graph(prepared: Prepared, unit: Unit, row: int, groups: list[Group]) -> str:
    """The best expansion of one reference that has too many to try, under a policy that reads across words."""
    pairs, policy = prepared.pairs, prepared.policy
    place = _place_among(pairs, [row])
    try:
        (best,), counts = ExpansionGraph([groups], [pairs.hypotheses[row]], policy, unit, place).choose()
    except TooManyExpansionsError:
        raise TooManyExpansionsError(row) from None
    if unit == "char":
        (shortest,), _ = ExpansionGraph([groups], [""], policy, unit, place).choose()
        return _best_of([(row, best), (row, shortest)], prepared, unit)[row]
    alone = Alignment(_part(prepared, [(row, best)]), unit).counts()
    if _costs(alone, policy.alignment) > _costs(counts, policy.alignment):
        raise TooManyExpansionsError(row)
    return best


def _by_characters(prepared: Prepared) -> Prepared:
    """The graph charges an empty expansion for a space, so the shortest is tried where an empty one would win."""
    first = _with_references(prepared, _on_cheapest_path(prepared))
    alignment = Alignment(first, "char")
    _, hypotheses = alignment.plain.characters.sides()
    rows = (alignment.errors()[1] > hypotheses.lengths).nonzero()[0].tolist()
    if not rows:
        return first
    branching, found = prepared.pairs.references, first.pairs.references
    silent = Pairs([branching[row] for row in rows], [""] * len(rows), True, _place_among(prepared.pairs, rows))
    shortest = zip(rows, _on_cheapest_path(prepare(silent, prepared.policy)), strict=True)
    best = _best_of(chain(((row, found[row]) for row in rows), shortest), prepared, "char")
    return _with_references(prepared, [best.get(row, text) for row, text in enumerate(found)])


def _on_cheapest_path(prepared: Prepared) -> list[str]:
    """The expansion of each reference that is on the cheapest path through its graph of characters.

    A pair that has not changed since the last policy keeps its choice.
    """
    pairs, marked, tie_break = prepared.pairs, prepared.marked, prepared.policy.alignment.tie_break
    if not marked or not marked.items.branching:
        return pairs.references
    size, choices = len(pairs.references), pairs.character_choices
    texts, pair = spelled(marked.pieces, marked.policy), marked.owner % size
    changed, chosen = np.ones(size, bool), np.ones(len(texts), bool)
    if tie_break in choices:
        earlier, chosen = choices[tie_break]
        differs = np.fromiter(map(operator.ne, texts, earlier), bool, len(texts))
        changed = np.bincount(pair[differs], minlength=size) > 0
    if changed.any():
        lattice = marked.character_lattice(texts)
        ends = marked.character_aligner(lattice, changed).taken(CHOSEN)
        chosen = np.where(changed[pair], lattice.chosen(ends), chosen)
    choices[tie_break] = texts, chosen
    return marked.items.written(chosen)[:size]


def _with_references(prepared: Prepared, references: list[str]) -> Prepared:
    """The same pairs with other references. They share results with the others that are made so."""
    pairs = prepared.pairs
    return prepare(Pairs(references, pairs.hypotheses, True, pairs.place, pairs.memory.of_expansions), prepared.policy)


def _part(prepared: Prepared, candidates: Sequence[_Candidate]) -> Prepared:
    """Some candidates, each with the hypothesis of its row."""
    rows, references = map(list, zip(*candidates, strict=True))
    hypotheses = [prepared.pairs.hypotheses[row] for row in rows]
    return prepare(Pairs(references, hypotheses, True, _place_among(prepared.pairs, rows)), prepared.policy)


def _place_among(pairs: Pairs, rows: Sequence[int]) -> Place:
    """Names the texts of some rows as the whole batch does."""

    def place(text: int) -> Text:
        is_hypothesis, at = divmod(text, len(rows))
        return pairs.place(rows[at] + is_hypothesis * len(pairs.references))

    return place


def _costs(counts: Indices, rules: Rules) -> Indices:
    return np.dot((rules.substitution, rules.deletion, rules.insertion), counts[1:])
