"""A number lexicon: words, the roles they can play, and their values."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from decimal import Decimal

VALUED_ROLES = ("number", "bound", "scale", "bound-scale")
ROLES = (*VALUED_ROLES, "teen", "and", "prefix", "point", "minus", "plus", "percent", "ordinary")


class Vocabulary(defaultdict[str, dict[str, Decimal]]):
    """For each role, its words and their values, in the lexicon's order."""

    def __init__(self, rows: Iterable[Sequence[str]]) -> None:
        super().__init__(dict)
        for word, role, value in rows:
            if self[role].setdefault(word, Decimal(value or 0)) != Decimal(value or 0):
                raise ValueError(f"the {role} {word!r} has two values")

    def names(self, *roles: str) -> dict[Decimal, str]:
        """The first word listed for each value."""
        return {value: word for role in reversed(roles) for word, value in reversed(self[role].items())}
