"""Work out every figure of a saved report again, and find those that differ."""

import json
import math
import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any, NamedTuple

from arabicwer import reports
from arabicwer.analysis.key_terms import KeyTerms
from arabicwer.analysis.result import Result
from arabicwer.render.data import Record

_STATED = re.compile(r"arabicwer_version|notes|input\.(files|pairing|dropped|notes|names)|run\..*\.notes|checksum")
"""What a report says of its own making. `checksum` covers most of it."""
_CHANGED_METHODS = {
    r".*\b(\w*ci95|p_value|p_holm|significant|mark|bootstrap\.(?!resamples|seed)\w+)\b.*": "intervals and tests",
    r"causes\..*|.*\.cause|annotation_points": "causes",
    r"(confusions|substitutions|deletions|insertions|forgiven|words)\[.*": "lists of words",
    r"reversals.*|depends_on_policy": "changes of place",
    r"groups.*\b(av_[wc]er|by_reference)\b.*": "a group's AV-WER",
    r"input\.empty_references": "the count of empty references",
}
"""The fields of reports without a `format` that are now worked out in another way."""
_KEY_TERMS = {r"(key_terms\.)?(said|found|invented|recall|precision|f1|terms\[.*)": "key terms"}
"""Likewise, in a language without Arabic's clitics."""
_ABSENT = object()


class Discrepancy(NamedTuple):
    """A field that is not what it is worked out to be. `method` names its method, if that has changed since."""

    field: str
    saved: Any
    now: Any
    method: str | None = None

    def __str__(self) -> str:
        saved, now = (
            "nothing" if value is _ABSENT else json.dumps(value, ensure_ascii=False)[:200]
            for value in (self.saved, self.now)
        )
        return f"{self.field}: the report has {saved}, but it is {now}"


class Verdict(NamedTuple):
    """How many values were compared, those that differ, and those that differ because their method has changed."""

    compared: int
    differences: list[Discrepancy]
    changed: list[Discrepancy]


def verdict_on(saved: Record, result: Result) -> Verdict:
    """Compare a report with the result that was worked out again."""
    is_current = "format" in saved
    now = json.loads(json.dumps(result.to_dict(pairs="pairs" in saved)))
    terms = result if isinstance(result, KeyTerms) else getattr(result, "key_terms", None)
    changed = _CHANGED_METHODS | (_KEY_TERMS if terms and not terms.takes_clitics.all() else {})
    compared, found = 0, []
    for field, old, new in _values("", saved, now, both_ways=is_current):
        compared += 1
        if not _is_same(field, old, new, is_current) and not _STATED.match(field):
            methods = [name for pattern, name in changed.items() if re.fullmatch(pattern, field)]
            found.append(Discrepancy(field, old, new, methods[0] if methods and not is_current else None))
    if not reports.is_intact(saved):
        found.append(Discrepancy("checksum", saved.get("checksum"), reports.checksum(saved)))
    return Verdict(compared, [each for each in found if not each.method], [each for each in found if each.method])


def _values(field: str, saved: Any, now: Any, *, both_ways: bool) -> Iterator[tuple[str, Any, Any]]:
    """Each value of the saved report, after its path and before its counterpart."""
    if isinstance(saved, dict) and isinstance(now, dict):
        for key in {**saved, **now} if both_ways else saved:
            yield from _values(
                f"{field}.{key}".lstrip("."), saved.get(key, _ABSENT), now.get(key, _ABSENT), both_ways=both_ways
            )
    elif isinstance(saved, list) and isinstance(now, list) and not field.endswith("alignment"):
        for at, (old, new) in enumerate(zip_longest(saved, now, fillvalue=_ABSENT)):
            yield from _values(f"{field}[{at}]", old, new, both_ways=both_ways)
    else:
        yield field, saved, now


def _is_same(field: str, saved: Any, now: Any, is_current: bool) -> bool:
    if field.endswith("citation") and isinstance(saved, str) and isinstance(now, str):
        saved, now = (text.partition(", scored with")[0] for text in (saved, now))
        return saved == (now if is_current else now.partition(" on test set")[0])
    if isinstance(saved, float) and isinstance(now, float):
        return math.isclose(saved, now, rel_tol=1e-9, abs_tol=1e-12)
    return saved == now and isinstance(saved, bool) == isinstance(now, bool)
