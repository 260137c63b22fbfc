"""Whether a text is a log with a labelled line for each side, and which labels it has."""

from collections import Counter, defaultdict

from arabicwer.readers.formats import logs
from arabicwer.readers.layout import names
from arabicwer.readers.options import HYP, REF, Request
from arabicwer.readers.sources import Lines
from arabicwer.readers.tables import shape
from arabicwer.readers.transcript import SYSTEM

_SAMPLE_LINES = 1000


def find_labels(file: Lines, request: Request) -> logs.Labels | None:
    """The labels of a log. It has one that names a side and another about as often, on a fair share of its lines."""
    lines = [line[:1000] for line in file.head[:_SAMPLE_LINES] if ":" in line or "=" in line or line[:4].isascii()]
    values = defaultdict(list)
    for line in lines:
        for label, value in logs.fields(line):
            values[label].append(value)
    named = {names.key(name) for side in (REF, HYP) for name in request.named(side)}
    sides = {label: names.side_of(label) for label in values}
    most = max((len(values[label]) for label in values if sides[label] or names.key(label) in named), default=0)
    recurring = [label for label in values if 2 * len(values[label]) >= most > 0]
    has_both = {REF, HYP} <= {sides[label] for label in recurring}
    is_frequent = most > 1 and len(recurring) > 1 and 12 * most >= len(file.head[:_SAMPLE_LINES])
    if not (has_both or is_frequent or (recurring and request["format"] == "log")):
        return None
    texts = {label for label in recurring if _is_text(label, values[label])}
    headings = {label for label in values if names.key(label) in names.USUAL[SYSTEM] and label not in texts}
    are_above = not any(value for label in texts for value in values[label])
    kept, shapes = list(dict.fromkeys([*recurring, *sorted(headings)])), Counter(map(shape, file.head[:_SAMPLE_LINES]))
    repeated = {line for line, times in shapes.items() if times > 1}
    return logs.Labels(kept, texts, headings, are_above, repeated, names.side_of)


def _is_text(label: str, values: list[str]) -> bool:
    if names.side_of(label) or names.key(label) in names.EITHER or not any(values):
        return not all(value.replace(".", "").isdecimal() for value in values) or names.key(label) in names.KNOWN
    return names.mostly_arabic(values) and len(set(values)) == len(values) and names.key(label) not in names.KNOWN
