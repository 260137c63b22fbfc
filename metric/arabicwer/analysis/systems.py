"""The utterances that each system of a corpus has. One may lack whole groups, and nothing less."""

import numpy as np

from arabicwer import limits
from arabicwer.corpus import Corpus
from arabicwer.errors import InputError
from arabicwer.messages import Message
from arabicwer.sequences import Indices


def rows_by_system(corpus: Corpus) -> dict[str, Indices]:
    """The rows for which each system has hypotheses.

    Raises:
        InputError: A system lacks only some of a group, or all lack one.
    """
    rows = {system: _rows_of(corpus, system) for system in corpus.systems}
    for group, own in corpus.groups.items():
        if not any(own[0] in each for each in rows.values()):
            cause = Message("No system has the test set {name}.", name=repr(group))
            raise InputError(cause, remedy=Message("Leave out its references."))
    return rows


def _rows_of(corpus: Corpus, system: str) -> Indices:
    missing, column = np.zeros(len(corpus), bool), corpus.systems[system]
    for start in range(0, len(corpus), limits.BATCH_PAIRS):
        texts = column[start : start + limits.BATCH_PAIRS]
        if None in texts:
            missing[start : start + len(texts)] = [text is None for text in texts]
    stray = missing.copy()
    for rows in corpus.groups.values():
        stray[rows] &= not missing[rows].all()
    if stray.any():
        raise InputError(
            Message("It is missing, though the system has other hypotheses of its group."),
            f"system {system!r}: hypotheses[{stray.argmax()}]",
            Message('Write "" for an empty transcript. Only a whole group may be left out.'),
        )
    return np.flatnonzero(~missing)


def part_of(corpus: Corpus, system: str, rows: Indices) -> Corpus:
    """One system's corpus, in some of its rows."""
    return corpus.of(system) if len(rows) == len(corpus) else corpus.of(system).take(rows.tolist())
