"""Tables that list words by their role, several to a row."""

from collections.abc import Sequence

from arabicwer.equivalences.rule import Definition


def by_role(definition: Definition, table: str, roles: Sequence[str]) -> list[frozenset[str]]:
    """The normalised words of each role, from rows of a role and its words.

    Raises:
        ValueError: If a row has another role.
    """
    cells: dict[str, list[str]] = {role: [] for role in roles}
    for role, words in definition.tables[table]:
        if role not in cells:
            raise ValueError(f"tables.{table}: the role {role!r} is not one of {', '.join(roles)}")
        cells[role].append(words)
    return [frozenset(definition.normalize(" ".join(cells[role]))) for role in roles]
