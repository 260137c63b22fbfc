"""Finding the names that two files share, though one may write `clips/a.wav` where the other has `a`."""

import os
import re
from collections.abc import Iterator, Sequence
from itertools import count, product, repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arabicwer.readers.layout.ids import count_rows
from arabicwer.readers.layout.names import MEDIA
from arabicwer.readers.storage import UNKNOWN, StoredColumn
from arabicwer.readers.transcript import KEY, Transcript


class Link(NamedTuple):
    """The names that two files give their rows, in a form that they share, and the first file's label for them."""

    label: str
    first: StoredColumn
    second: StoredColumn


def is_counter(names: StoredColumn) -> bool:
    return count_rows(names[:200])


def link(first: Transcript, second: Transcript, *roles: str) -> Link | None:
    """The best of the names that two files share in the columns with these roles, or else in their keys."""
    first_names, second_names = first.of(*roles or [KEY]), second.of(*roles or [KEY])
    candidates = [
        Link(label, first_names[label], other) for label, other in product(first_names, second_names.values())
    ]
    if len(candidates) > 1:
        candidates.sort(key=_doubts)
    return next(filter(None, map(_in_shared_form, candidates)), None)


def _doubts(names: Link) -> tuple[bool, int]:
    """Repeats count most against a pair of columns, then row numbers: least where both columns are that."""
    counters = is_counter(names.first) + is_counter(names.second)
    return names.first.repeated is not None or names.second.repeated is not None, (0, 2, 1)[counters]


def _forms(names: StoredColumn) -> Iterator[StoredColumn]:
    """Names as written; then without an audio extension and the folder that all share; then without any folder."""
    yield names
    extension = re.compile(rf"{MEDIA}(?=@|$)")
    bare = names.map(lambda name: extension.sub("", (name or "").replace("\\", "/")))
    shared = os.path.commonprefix([min(bare), max(bare)]).rfind("/") + 1  # noqa: RUF071
    yield bare.map(lambda name: name[shared:])
    yield bare.map(lambda name: name.rpartition("/")[2])


def _in_shared_form(names: Link) -> Link | None:
    """The first form in which most names are shared, or else the best. Case is ignored where that matches more."""
    best, most = None, 0
    if not (names.first and names.second):
        return None
    for first, second in zip(_forms(names.first), _forms(names.second), strict=True):
        for fold in (None, _casefolded):
            form = Link(names.label, first.map(fold), second.map(fold)) if fold else Link(names.label, first, second)
            common, possible = _overlap(form)
            if common > most:
                best, most = form, common
            if common == possible:
                break
        if 2 * most > possible:
            break
    return best


def _casefolded(name: str | None) -> str | None:
    return name and name.casefold()


def _overlap(names: Link) -> tuple[int, int]:
    """How many different names both files have, and how many the one with fewer has."""
    if names.first.equals(names.second) and any(names.first):
        return len(names.first), len(names.first)
    first, second = (np.unique(np.fromiter(map(hash, filter(None, each)), np.int64)) for each in names[1:])
    return len(np.intersect1d(first, second, assume_unique=True)), min(len(first), len(second))


def rows_by_name(size: int, links: Sequence[Link]) -> tuple[NDArray[np.intp], list[str]]:
    """For the first file and each linked one, its row for each utterance; and the names that the first file lacks."""
    extra: dict[str, int] = {}
    places, index, indexed = [np.arange(size)], dict[str, int](), None
    for _, first_names, second_names in links:
        if first_names is not indexed:
            index, indexed = dict(zip(first_names, count())), first_names
        places.append(np.fromiter(map(index.get, second_names, repeat(UNKNOWN)), np.intp, len(second_names)))
        lacking = np.flatnonzero(places[-1] == UNKNOWN)
        if len(lacking):
            places[-1][lacking] = [extra.setdefault(name, size + len(extra)) for name in second_names.take(lacking)]
    rows = np.full((len(places), size + len(extra)), UNKNOWN, np.intp)
    for row, place in zip(rows, places, strict=True):
        row[place] = np.arange(len(place))
    return rows, list(extra)
