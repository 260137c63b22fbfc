"""Read the tables that policies name. Their rows become part of the policy, and so of its hash."""

import re
from collections.abc import Iterator
from pathlib import Path

from arabicwer import decoding, limits
from arabicwer.errors import InputError, PolicyError
from arabicwer.numbers import vocabulary
from arabicwer.policy.document import Document
from arabicwer.resources import bundled
from arabicwer.rules.types import TYPES, rule_class
from arabicwer.text import private_csv, unicode

Rows = list[tuple[str, list[str]]]
"""Each row's place, for messages, and its fields."""

Columns = tuple[str, ...]

_NUMBER_COLUMNS = ("word", "role", "value")
COLUMNS: dict[str, Columns] = {
    "annotation": ("word", "role"),
    "lexicon": ("variant", "canonical"),
    "drop": ("word",),
    "uthmani": ("variant", "canonical"),
    "numbers": _NUMBER_COLUMNS,
    "spell_numbers": _NUMBER_COLUMNS,
}
_COMMENT = re.compile(r'"?#+(\s|$)')


def read_text(path: Path) -> str:
    """Read a policy file or a lexicon. Our own are known to be UTF-8, which saves loading the detector."""
    try:
        if path.is_file() and path.stat().st_size > limits.MAX_POLICY_FILE_BYTES:
            raise PolicyError(f"It is larger than the limit of {limits.MAX_POLICY_FILE_BYTES:,} bytes.", str(path))
        if not path.is_file():
            raise PolicyError("There is no such file.", str(path))
        is_ours = path.resolve().is_relative_to(bundled("policies/lexicons"))
        return path.read_text("utf-8") if is_ours else decoding.read_text(path)
    except InputError as error:
        raise PolicyError(error.cause, error.place, error.remedy) from None
    except OSError as error:
        raise PolicyError(f"It cannot be read: {error.strerror}.", str(path)) from None


def written_out(document: Document, folder: Path) -> Document:
    """A document's `steps_before`, `steps` and `equivalences`, with the rows of each table in place of its path."""
    members = {
        member: [_step_written_out(step, folder) for step in document.get(member, [])]
        for member in ("steps_before", "steps")
    }
    return members | {"equivalences": [_rule_written_out(entry, folder) for entry in document.get("equivalences", [])]}


def files_of(document: Document, folder: Path) -> list[Path]:
    """The files that a document's own tables are in."""
    entries = [entry for member in ("steps_before", "steps", "equivalences") for entry in document.get(member, [])]
    tables = [table for entry in entries for table in (entry.get("file"), *entry.get("tables", {}).values())]
    return [folder / table for table in tables if isinstance(table, str)]


def _step_written_out(step: Document, folder: Path) -> Document:
    if step["type"] not in COLUMNS:
        return step
    columns = COLUMNS[step["type"]]
    rows = _main_table(step, columns, folder)
    _check_filled(rows, columns)
    if columns == _NUMBER_COLUMNS:  # their order says which spelling is written, so it is kept
        _check_numbers(rows)
        return _with_entries(step, [fields for _, fields in rows])
    _check_variants([(place, fields[:1]) for place, fields in rows] if "role" in columns else rows)
    return _with_entries(step, sorted(fields for _, fields in rows))


def _rule_written_out(entry: Document, folder: Path) -> Document:
    place = f"rule {entry['rule']}"
    if entry["type"] not in TYPES:
        raise PolicyError(f"The type {entry['type']!r} is not one of {', '.join(sorted(TYPES))}.", place)
    columns, tables = dict(rule_class(entry["type"]).columns), entry.get("tables", {})
    main = columns.pop("entries", None)
    if main:
        rows = _main_table(entry, main, folder)
        _check_filled(rows, main)
        entry = _with_entries(entry, sorted(fields for _, fields in rows))
    elif "file" in entry or "entries" in entry:
        raise PolicyError("This type takes neither `file` nor `entries`.", place)
    if tables.keys() != columns.keys():
        raise PolicyError(f"Its `tables` must be {', '.join(columns) or 'left out'}.", place)
    read = {name: _table(table, columns[name], folder, f"{place}: tables.{name}") for name, table in tables.items()}
    return entry | {"tables": {name: [fields for _, fields in rows] for name, rows in read.items()}} if read else entry


def _main_table(entry: Document, columns: Columns, folder: Path) -> Rows:
    if ("file" in entry) == ("entries" in entry):
        raise PolicyError("Give either `file` or `entries`.", f"rule {entry['rule']}")
    return _table(entry["file" if "file" in entry else "entries"], columns, folder, f"rule {entry['rule']}: entries")


def _with_entries(entry: Document, entries: list[list[str]]) -> Document:
    return {member: value for member, value in entry.items() if member != "file"} | {"entries": entries}


def _table(table: str | list[list[str]], columns: Columns, folder: Path, place: str) -> Rows:
    """The rows of a table that is given as a path, or in the policy itself."""
    if isinstance(table, str):
        return _read(folder / table, columns)
    for at, fields in enumerate(table):
        if len(fields) != len(columns):
            raise PolicyError(f"A row needs {', '.join(columns)}, but this has {len(fields)}.", f"{place}[{at}]")
    return [(f"{place}[{at}]", fields) for at, fields in enumerate(table)]


def _read(path: Path, wanted: Columns) -> Rows:
    """Columns beyond the wanted ones, such as a category or a note, are for readers and are not hashed."""
    lines = _lines(path)
    for _, line in lines:
        delimiter = next((mark for mark in "\t;," if mark in line), "\t")
        header = [name.lower() for name in _fields(line, delimiter, str(path))]
        if set(wanted) <= set(header):
            break
    else:
        raise PolicyError(f"It has no header row, which must name the columns {', '.join(wanted)}.", str(path))
    rows: Rows = []
    header_again = _fields("\t".join(header), "\t", str(path))
    for place, line in lines:
        fields = _fields(line, delimiter, place)
        if any(fields[len(header) :]):
            raise PolicyError(f"It has {len(fields)} fields, but the header has {len(header)}.", place)
        named = dict(zip(header, fields, strict=False))
        if any(fields) and fields != header_again:
            rows.append((place, [named.get(name, "") for name in wanted]))
    return rows


def _lines(path: Path) -> Iterator[tuple[str, str]]:
    for number, line in enumerate(re.split("\r\n?|\n", read_text(path)), 1):
        if line.strip() and not _COMMENT.match(line):
            yield f"{path}, line {number}", line


def _fields(line: str, delimiter: str, place: str) -> list[str]:
    is_quoted = '"' in line
    try:
        fields = (
            next(private_csv.reader([line], delimiter=delimiter, strict=True)) if is_quoted else line.split(delimiter)
        )
    except private_csv.Error as error:
        raise PolicyError(f"It cannot be cut into fields: {error}.", place) from None
    return [" ".join(unicode.split(field)) for field in fields]


def _check_filled(rows: Rows, columns: Columns) -> None:
    for place, fields in rows:
        for name, field in zip(columns, fields, strict=True):
            if not field.strip() and name != "value":
                raise PolicyError(f"The {name} is empty.", place)


def _check_variants(rows: Rows) -> None:
    targets = {target for _, fields in rows for target in fields[1:]}
    seen: dict[str, str] = {}
    for place, (variant, *canonical) in rows:
        if [variant] == canonical:
            raise PolicyError(f"{variant!r} is mapped to itself.", place)
        if seen.setdefault(variant, place) != place:
            raise PolicyError(f"{variant!r} is already listed at {seen[variant]}.", place)
        if variant in targets:
            raise PolicyError(f"{variant!r} is also another row's canonical form.", place)


def _check_numbers(rows: Rows) -> None:
    for place, (_, role, value) in rows:
        try:
            vocabulary.check_row(role, value)
        except PolicyError as error:
            raise error.inside(place) from None
