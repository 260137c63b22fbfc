"""References as rows of groups, with nested alternatives written out, and the plain texts that they stand for."""

from collections.abc import Iterable, Iterator
from itertools import product
from math import prod

from arabicwer.align.syntax.items import Items
from arabicwer.align.syntax.signs import Kind
from arabicwer.align.syntax.tokens import Place
from arabicwer.errors import LimitError
from arabicwer.wording import Message

MOST_WAYS = 4_096
"""The ways to read one group of alternatives, with any that it has been merged with."""
COMBINATIONS, LONG_COMBINATIONS = 64, 8
"""The most expansions that `covering` gives to combine neighbouring groups, and the most for a long reference."""
LONG_GROUPS = 200
"""A long reference has more groups, counting each run of plain words as one."""
_FAR_WORDS = 12
"""Groups with this many plain words between them are not neighbours."""

Group = list[str]
"""The alternatives of one stretch of a reference. Plain words are a group of one."""
Expansion = list[int]
"""The alternative that is taken from each group."""


def groups_of(items: Items, place: Place) -> list[list[Group]]:
    """The groups of each reference.

    >>> groups_of(Items.read(["a { b / c { d / @ } } (e)"], [], str, sclite=False), str)
    [[['a'], ['b', 'c d', 'c'], ['e', '']]]
    """
    return [_read(iter(signs), place, row)[0] for row, signs in enumerate(items.by_reference())]


def _read(items: Iterator[tuple[int, str]], place: Place, row: int) -> tuple[list[Group], bool]:
    """The groups up to the end of the alternative or the reference, and whether another alternative follows."""
    groups: list[Group] = []
    for kind, written in items:
        if kind == Kind.WORDS:
            groups.append([written])
        elif kind == Kind.OPEN:
            group: Group = []
            more = True
            while more:
                inner, more = _read(items, place, row)
                group += inner[0] if len(inner) == 1 else merged(inner, place, row)
                _check(len(group), place, row)
            groups.append(list(dict.fromkeys(group)))
        elif kind != Kind.NOTHING:
            return groups, kind == Kind.BAR
    return groups, False


def ways(groups: list[Group]) -> int:
    """How many expansions there are."""
    return prod(map(len, groups))


def merged(groups: list[Group], place: Place, row: int) -> Group:
    """All the expansions of some groups of the reference in `row`, the first alternatives first."""
    _check(ways(groups), place, row)
    return list(dict.fromkeys(map(joined, product(*groups))))


def _check(count: int, place: Place, row: int) -> None:
    if count > MOST_WAYS:
        raise LimitError(Message("syntax.ways", limit=MOST_WAYS), place(row), Message("syntax.ways.remedy"))


def joined(alternatives: Iterable[str]) -> str:
    """The text of an expansion."""
    return " ".join(filter(None, alternatives))


def covering(groups: list[Group]) -> Iterator[Expansion]:
    """Expansions that between them hold every combination of each run of neighbouring groups.

    The groups take their choices from the digits of one counter, in turn, so any run of as many groups as the counter
    has digits goes through all its combinations. It has as many digits as the limit on combinations allows.

    >>> list(covering([["a", "b"], ["c"], ["d", ""]]))
    [[0, 0, 0], [0, 0, 1], [1, 0, 0], [1, 0, 1]]
    """
    ranks, rank = {}, 0
    for at, group in enumerate(groups):
        if len(group) > 1:
            ranks[at], rank = rank, rank + 1
        elif group[0].count(" ") >= _FAR_WORDS - 1:
            rank = 0
    most = COMBINATIONS if len(groups) <= LONG_GROUPS else LONG_COMBINATIONS
    for digits in range(max(min(len(ranks), most.bit_length() - 1), 1), 0, -1):
        bases = [1] * digits
        for at, rank in ranks.items():
            bases[rank % digits] = max(bases[rank % digits], len(groups[at]))
        if prod(bases) <= most:
            break
    sources = [(ranks.get(at, 0) % digits, len(group)) for at, group in enumerate(groups)]
    for counter in product(*map(range, bases)):
        yield [counter[digit] % size for digit, size in sources]
