"""References that may be wrong: those against which the systems agree. Systems can share a mistake, too."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import count
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

from arabicwer.analysis.utterances import excerpt
from arabicwer.corpus import Corpus
from arabicwer.messages import Message
from arabicwer.render.tables import Column, Table, starred
from arabicwer.scoring.word_table import ERRORS, WordTable
from arabicwer.sequences import Indices


class Suspect(NamedTuple):
    """An utterance on which most systems make the same edits to the reference.

    Attributes:
        hypothesis: That of the system that has the most of those edits, and the fewest others.
        edits: Each one's reference word and hypothesis word. One of them may be empty.
        weight: The sum of their weights, times their share of a system's errors there.
        row: Its place in the corpus, from 0.
    """

    id: str
    reference: str
    hypothesis: str
    edits: list[tuple[str, str]]
    weight: float
    row: int


_DELETION, _UNKNOWN_WORD = 0.15, 0.4
_Edits = Counter[tuple[str, str]]


def suspects_of(corpus: Corpus, tables: Mapping[str, tuple[WordTable, Indices]]) -> list[Suspect]:
    """The suspects, the weightiest first, given each system's word table and the rows of the corpus that it has."""
    edits: dict[int, dict[str, _Edits]] = defaultdict(dict)
    present, known = np.zeros(len(corpus), np.intp), set[str]()
    for system, (table, rows) in tables.items():
        present[rows] += 1
        known.update(table.texts(np.unique(table.rows.reference)))
        has_words = np.bincount(table.rows.utterance, table.rows.hypothesis > 0) > 0  # silence agrees on nothing
        wrong = table.steps.among(ERRORS) & has_words[table.rows.utterance]
        words = table.texts(table.rows.reference[wrong]), table.texts(table.rows.hypothesis[wrong])
        for row, reference, hypothesis in zip(rows[table.rows.utterance[wrong]].tolist(), *words, strict=True):
            edits[row].setdefault(system, Counter())[reference, hypothesis] += 1
    agreed = {
        row: _agreed(list(own.values()), max(int(present[row]) // 2 + 1, 2)) for row, own in sorted(edits.items())
    }
    agreed = {row: shared for row, shared in agreed.items() if shared}
    recurrences = Counter(edit for shared in agreed.values() for edit in shared)
    suspected = corpus.take(list(agreed))[:]
    references = {system: table.corpus.references[0][:] for system, (table, _) in tables.items()}  # each the closest

    def suspect(at: int, name: str, row: int) -> Suspect:
        shared, own = agreed[row], edits[row]
        weight = sum(_weight(*edit, known) / recurrences[edit] ** 0.5 for edit in shared.elements())
        usual_errors = sum(map(Counter.total, own.values())) / len(own)
        weight *= min(shared.total() / usual_errors, 1) * len(own) / int(present[row])
        closest = min(own, key=lambda system: ((shared - own[system]).total(), own[system].total()))
        reference = references[closest][int(tables[closest][1].searchsorted(row))]
        return Suspect(name, reference, suspected.systems[closest][at], list(shared.elements()), weight, row)

    return sorted(map(suspect, count(), suspected.names(), agreed), key=lambda each: -each.weight)


def _weight(reference: str, hypothesis: str, known: set[str]) -> float:
    """Systems that hear alike drop the same words, and write the same near misses and the same words that nobody has.

    So an edit tells most where they put a known word that is unlike the reference's.
    """
    if not hypothesis:
        return _DELETION
    return Levenshtein.normalized_distance(reference, hypothesis) ** 2 * (1 if hypothesis in known else _UNKNOWN_WORD)


def _agreed(edits: list[_Edits], majority: int) -> _Edits:
    """The edits that so many systems make, as often as they all do."""
    agreed: _Edits = Counter()
    for edit, systems in Counter(edit for own in edits for edit in own).items():
        if systems >= majority:
            agreed[edit] = sorted((own[edit] for own in edits), reverse=True)[majority - 1]
    return agreed


def suspect_table(suspects: list[Suspect], caption: str) -> Table:
    """A row for each suspect."""

    def edits(row: Suspect) -> list[str]:
        return [starred(reference, hypothesis) for reference, hypothesis in row.edits]

    columns = [
        Column("id", data="id", text="suspect reference", html=Message("Utterance"), style="name"),
        Column("weight", data="weight"),
        Column(lambda row: len(row.edits), data="edits", text="edits", html=Message("Edits")),
        Column("reference", data="reference", html=Message("Reference"), style="words"),
        Column("hypothesis", data="hypothesis", html=Message("Hypothesis"), style="words"),
        Column(lambda row: excerpt("، ".join(edits(row))), text="agreed on (reference / hypothesis)", style="words"),
    ]
    return Table(suspects, columns, caption, query=lambda row: {"ids": [row.id], "label": row.id})
