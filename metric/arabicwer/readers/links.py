"""Finding the names that two files share, though one may write `clips/a.wav` where the other has `a`."""

import os
import re
from collections.abc import Iterator, Sequence
from itertools import count, product, repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arabicwer.readers.names import MEDIA, count_rows
from arabicwer.readers.storage import UNKNOWN, Column
from arabicwer.readers.transcript import KEY, Transcript


class Link(NamedTuple):
    """The names that two files give their rows, in a form that they share, and the first file's label for them."""

    label: str
    ours: Column
    theirs: Column


def is_counter(names: Column) -> bool:
    return count_rows(names[:200])


def link(first: Transcript, second: Transcript, *roles: str) -> Link | None:
    """The best of the names that two files share in the columns with these roles, or else in their keys."""
    ours, theirs = first.of(*roles or [KEY]), second.of(*roles or [KEY])
    candidates = [Link(label, ours[label], other) for label, other in product(ours, theirs.values())]
    if len(candidates) > 1:
        candidates.sort(key=_doubts)
    return next(filter(None, map(_in_shared_form, candidates)), None)


def _doubts(names: Link) -> tuple[bool, int]:
    """Repeats count most against a pair of columns, then row numbers: least where both columns are that."""
    counters = is_counter(names.ours) + is_counter(names.theirs)
    return names.ours.repeated is not None or names.theirs.repeated is not None, (0, 2, 1)[counters]


def _forms(names: Column) -> Iterator[Column]:
    """Names as written; then without an audio extension and the folder that all share; then without any folder."""
    yield names
    extension = re.compile(rf"{MEDIA}(?=@|$)")
    bare = names.map(lambda name: extension.sub("", (name or "").replace("\\", "/")))
    shared = os.path.commonprefix([min(bare), max(bare)]).rfind("/") + 1  # noqa: RUF071
    yield bare.map(lambda name: name[shared:])
    yield bare.map(lambda name: name.rpartition("/")[2])


def _in_shared_form(names: Link) -> Link | None:
    best, most = None, 0
    for ours, theirs in zip(_forms(names.ours), _forms(names.theirs), strict=True) if all(names[1:]) else ():
        sample = set(filter(None, theirs[:500]))
        if (common := len(sample if ours[:500] == theirs[:500] else sample.intersection(ours))) > most:
            best, most = Link(names.label, ours, theirs), common
        if 2 * most > min(len(sample), len(ours)):
            break
    return best


def rows_by_name(size: int, links: Sequence[Link]) -> tuple[NDArray[np.intp], list[str]]:
    """For the first file and each linked one, its row for each utterance; and the names that the first file lacks."""
    extra: dict[str, int] = {}
    places, index, indexed = [np.arange(size)], dict[str, int](), None
    for _, ours, theirs in links:
        if ours is not indexed:
            index, indexed = dict(zip(ours, count())), ours
        places.append(np.fromiter(map(index.get, theirs, repeat(UNKNOWN)), np.intp, len(theirs)))
        if len(lacking := np.flatnonzero(places[-1] == UNKNOWN)):
            places[-1][lacking] = [extra.setdefault(name, size + len(extra)) for name in theirs.take(lacking)]
    rows = np.full((len(places), size + len(extra)), UNKNOWN, np.intp)
    for row, place in zip(rows, places, strict=True):
        row[place] = np.arange(len(place))
    return rows, list(extra)
