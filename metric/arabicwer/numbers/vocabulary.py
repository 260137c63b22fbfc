"""A number lexicon: words, the roles they can play, and their values."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal

from arabicwer.errors import PolicyError

VALUED_ROLES = ("number", "bound", "scale", "bound-scale")
ROLES = (*VALUED_ROLES, "teen", "and", "prefix", "point", "minus", "plus", "percent", "ordinary")
UNITS, TENS = frozenset(range(1, 10)), frozenset(range(20, 100, 10))


def check_row(role: str, value: str) -> None:
    """Raise PolicyError unless a word can have this role and this value."""
    if role not in ROLES:
        raise PolicyError(f"The role {role!r} is not one of {', '.join(ROLES)}.")
    if (value or role in VALUED_ROLES) and not re.fullmatch(r"[0-9]{1,18}(\.[0-9]{1,6})?", value):
        raise PolicyError(f"The value {value!r} is not a number such as 25 or 1.5.")
    if "scale" in role and not re.fullmatch("100+", value):
        raise PolicyError("A scale must be 100, 1000 or a higher power of ten.")


class Vocabulary(dict[str, dict[str, Decimal]]):
    """For each role, its words and their values, in the lexicon's order."""

    def __init__(self, rows: Iterable[Sequence[str]]) -> None:
        super().__init__((role, {}) for role in ROLES)
        for word, role, value in rows:
            if self[role].setdefault(word, Decimal(value or 0)) != Decimal(value or 0):
                raise PolicyError(f"The {role} {word!r} has two values.")
        self.scales = sorted({*self["scale"].values(), *self["bound-scale"].values()}, reverse=True)
        self.hundreds = 10 if self["and"] else 100
        """Hundreds are counted up to this. Urdu, which has no "and", says nineteen hundred; Arabic does not."""

    def words(self, *roles: str) -> list[str]:
        return [word for role in roles for word in self[role]]

    def value(self, word: str, *roles: str) -> Decimal | None:
        """The value of a word in the first of these roles that it has."""
        return next((self[role][word] for role in roles if word in self[role]), None)

    def names(self, *roles: str) -> dict[Decimal, str]:
        """The first word listed for each value."""
        return {value: word for role in reversed(roles) for word, value in reversed(self[role].items())}

    def without_spaces(self) -> "Vocabulary":
        return Vocabulary(
            (word.replace(" ", ""), role, str(value)) for role in self for word, value in self[role].items()
        )
