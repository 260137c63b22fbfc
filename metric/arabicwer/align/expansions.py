"""The expansions of a reference: the plain texts that its alternatives stand for."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, product, repeat
from math import prod

from arabicwer.align.syntax import BAR, CLOSE, OPEN, Item, Items, Kind, parse_reference

MAX_WAYS_PER_GROUP = 4_096
"""The ways to read one group of alternatives, with its nested groups and any that it has been merged with."""
RULE_REACH_WORDS = 50
"""No rule reads so far, so groups with this many plain words between them are not neighbours."""

Group = list[str]
"""The alternatives of one stretch of a reference. Plain words are a group of one."""
Expansion = list[int]
"""The alternative that is taken from each group."""


class TooManyExpansionsError(Exception):
    """The best expansion of the reference in a row cannot be found for certain."""

    def __init__(self, row: int) -> None:
        self.row = row


def groups_of(items: Items, rows: Sequence[int]) -> list[list[Group]]:
    """The groups of some references.

    >>> groups_of(Items.read(["a { b / c { d / @ } } (e)"], [], str, sclite=False), [0])
    [[['a'], ['b', 'c d', 'c'], ['e', '']]]
    """
    return [_read(iter(items.by_text[row]), row)[0] for row in rows]


def _read(items: Iterator[Item], row: int) -> tuple[list[Group], bool]:
    """The groups up to the end of the alternative or the reference, and whether another alternative follows."""
    groups: list[Group] = []
    for kind, _, written, _ in items:
        if kind == Kind.WORDS:
            groups.append([written])
        elif kind == Kind.OPEN:
            group: Group = []
            more = True
            while more:
                inner, more = _read(items, row)
                group += merged(inner, row)
            groups.append(list(dict.fromkeys(group)))
        elif kind != Kind.NOTHING:
            return groups, kind == Kind.BAR
    return groups, False


def as_items(groups: list[Group], *, sclite: bool) -> list[Item]:
    """A reference in which every word is in one of the groups, none of which is nested."""
    items = []
    for group in groups:
        for sign, alternative in zip(chain([OPEN], repeat(BAR)), group, strict=False):
            items += [sign, *parse_reference(alternative, sclite=sclite)]
        items.append(CLOSE)
    return items


def ways(groups: list[Group]) -> int:
    """How many expansions there are."""
    return prod(map(len, groups))


def expansions(groups: list[Group]) -> Iterator[str]:
    """The text of each expansion, the first alternatives first."""
    return map(joined, product(*groups))


def merged(groups: list[Group], row: int) -> Group:
    """Some groups of the reference in `row`, as one."""
    if ways(groups) > MAX_WAYS_PER_GROUP:
        raise TooManyExpansionsError(row)
    return list(dict.fromkeys(expansions(groups)))


def joined(alternatives: Iterable[str]) -> str:
    """The text of an expansion."""
    return " ".join(filter(None, alternatives))


def covering(groups: list[Group], most: int, row: int) -> Iterator[Expansion]:
    """At most `most` expansions that between them hold every combination of each set of neighbouring groups.

    Each group takes its choice from one digit of a counter, and shares that digit with none of its neighbours.

    >>> list(covering([["a", "b"], ["c"], ["d", ""]], 10, row=0))
    [[0, 0, 0], [0, 0, 1], [1, 0, 0], [1, 0, 1]]
    """
    bases: list[int] = []
    last_used: list[int] = []
    digits: dict[int, int] = {}
    plain_words = 0
    for at, group in enumerate(groups):
        if len(group) == 1:
            plain_words += sum(any(map(str.isalnum, word)) for word in group[0].split())
            continue
        free = [digit for digit, place in enumerate(last_used) if plain_words - place >= RULE_REACH_WORDS]
        digit = min(free, key=lambda digit: abs(bases[digit] - len(group)), default=len(bases))
        if not free:
            bases.append(1)
            last_used.append(0)
        digits[at], bases[digit], last_used[digit] = digit, max(bases[digit], len(group)), plain_words
        if prod(bases) > most:
            raise TooManyExpansionsError(row)
    for counter in product(*map(range, bases)):
        yield [counter[digits[at]] % len(group) if at in digits else 0 for at, group in enumerate(groups)]
