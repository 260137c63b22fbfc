"""Read the tables that policies name. Their rows become part of the policy, and so of its hash."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path

from arabicwer import limits
from arabicwer.errors import InputError, PolicyError
from arabicwer.readers import open_text
from arabicwer.text import unicode
from arabicwer.text.numbers.vocabulary import ROLES, VALUED_ROLES

Rows = list[tuple[str, list[str]]]
"""Each row's place, for messages, and its fields."""

_NUMBER_COLUMNS = ("word", "role", "value")
COLUMNS = {
    "lexicon": ("variant", "canonical"),
    "drop": ("word",),
    "numbers": _NUMBER_COLUMNS,
    "spell_numbers": _NUMBER_COLUMNS,
}
_COMMENT = re.compile(r'"?#+(\s|$)')
_VALUE = re.compile(r"[0-9]{1,18}(\.[0-9]{1,6})?")


def read_text(path: Path) -> str:
    """Read a policy file or a lexicon."""
    try:
        if path.is_file() and path.stat().st_size > limits.POLICY_BYTES:
            raise PolicyError(f"{path}: larger than the limit of {limits.POLICY_BYTES:,} bytes")
        if not path.is_file():
            raise PolicyError(f"{path}: no such file")
        with open_text(path) as file:
            return file.read()
    except (InputError, OSError) as error:
        raise PolicyError(str(error)) from None


def read(path: Path, kind: str) -> list[list[str]]:
    """Columns beyond the required ones, such as a category or a note, are for readers and are not hashed."""
    wanted, lines = COLUMNS[kind], _lines(path)
    for _, line in lines:
        delimiter = next((mark for mark in "\t;," if mark in line), "\t")
        header = [name.lower() for name in _fields(line, delimiter, str(path))]
        if set(wanted) <= set(header):
            break
    else:
        raise PolicyError(f"{path}: no header row; it must name the columns {', '.join(wanted)}")
    rows: Rows = []
    for place, line in lines:
        fields = _fields(line, delimiter, place)
        if any(fields[len(header) :]):
            raise PolicyError(f"{place}: {len(fields)} fields, but the header has {len(header)}")
        named = dict(zip(header, fields, strict=False))
        if any(fields) and fields != _fields("\t".join(header), "\t", place):
            rows.append((place, [named.get(name, "") for name in wanted]))
    return checked(rows, kind)


def _lines(path: Path) -> Iterator[tuple[str, str]]:
    for number, line in enumerate(re.split("\r\n?|\n", read_text(path)), 1):
        if line.strip() and not _COMMENT.match(line):
            yield f"{path}, line {number}", line


def _fields(line: str, delimiter: str, place: str) -> list[str]:
    try:
        return [" ".join(unicode.split(field)) for field in next(csv.reader([line], delimiter=delimiter, strict=True))]
    except csv.Error as error:
        raise PolicyError(f"{place}: {error}") from None


def checked(rows: Rows, kind: str) -> list[list[str]]:
    """The order of variants changes nothing, so they are sorted. That of number words says which is written."""
    columns = COLUMNS[kind]
    for place, fields in rows:
        if len(fields) != len(columns):
            raise PolicyError(f"{place}: {len(fields)} fields, but a row needs {', '.join(columns)}")
        for name, field in zip(columns, fields, strict=True):
            if not field.strip() and name != "value":
                raise PolicyError(f"{place}: the {name} is empty")
    if columns == _NUMBER_COLUMNS:
        _check_numbers(rows)
        return [fields for _, fields in rows]
    _check_variants(rows)
    return sorted(fields for _, fields in rows)


def _check_variants(rows: Rows) -> None:
    targets = {target for _, fields in rows for target in fields[1:]}
    seen: dict[str, str] = {}
    for place, (variant, *canonical) in rows:
        if [variant] == canonical:
            raise PolicyError(f"{place}: {variant!r} is mapped to itself")
        if seen.setdefault(variant, place) != place:
            raise PolicyError(f"{place}: {variant!r} is already listed at {seen[variant]}")
        if variant in targets:
            raise PolicyError(f"{place}: {variant!r} is also another row's canonical form")


def _check_numbers(rows: Rows) -> None:
    for place, (_, role, value) in rows:
        if role not in ROLES:
            raise PolicyError(f"{place}: the role {role!r} is not one of {', '.join(ROLES)}")
        if (value or role in VALUED_ROLES) and not _VALUE.fullmatch(value):
            raise PolicyError(f"{place}: the value {value!r} is not a number such as 25 or 1.5")
        if "scale" in role and not re.fullmatch("100+", value):
            raise PolicyError(f"{place}: a scale must be 100, 1000 or a higher power of ten")
