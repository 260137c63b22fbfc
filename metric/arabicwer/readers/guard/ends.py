"""Rows at the ends of a file that are no utterances: a header, a total, or a log's second run."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from arabicwer.errors import InputError
from arabicwer.messages import Message
from arabicwer.readers.guard.patterns import TOTAL
from arabicwer.readers.layout import names
from arabicwer.readers.options import quote
from arabicwer.readers.resemblance import resemblance
from arabicwer.readers.transcript import KEY, PLACE, SYSTEM, Transcript

_PATH = r"[!-~]*[A-Za-z][./\\][!-~]+"
_UNLIKE, _CHANCE = 0.15, 0.001
_RUN_ROWS, _SHUFFLED_ROWS = 3, 5
"""So many references show a second run: in their first order, or in any order below a heading."""


def check_ends(file: Transcript, beside: Sequence[Transcript]) -> None:
    """Refuse a first row that names the columns or is a comment, and a last row that sums up."""
    first, last = ([(column[row] or "").strip() for column in file.texts] for row in (0, -1))
    below = [text or "" for text in file.text[1:20]]
    if file.format == "lines":
        others = [other.text[0].strip() for other in beside if other.format == "lines" and len(other)]
        is_header = names.are_names(first, below) or any(names.are_names([*first, other], []) for other in others)
    else:
        is_header = len(first) > 1 and names.are_names(first, [])
    is_setting = file.format == "log" and names.mostly_arabic(below) and _are_settings(first)
    if is_header or is_setting or (len(first) == 1 and first[0].startswith("# ")):
        raise InputError(
            Message("The first row, {line}, looks like a column's name, a setting or a comment.", line=quote(first[0])),
            file.place(0),
            Message("Remove it from each file that has one."),
        )
    total = _total(file, last) if names.mostly_arabic(below) else None
    if total:
        raise InputError(
            Message("The last row, {line}, looks like a total.", line=quote(total)),
            file.place(len(file) - 1),
            Message("Remove it. If it is speech, use {option:verbatim=True}."),
        )


def _are_settings(texts: list[str]) -> bool:
    """Whether texts above Arabic ones are paths, or other Latin names that are unlike each other."""
    if not all(text and text.isascii() for text in texts):
        return False
    return all(re.fullmatch(_PATH, text[:500]) for text in texts) or resemblance(texts[0], texts[-1]) < _UNLIKE


def _total(file: Transcript, last: list[str]) -> str | None:
    """What shows that the last row of an Arabic file sums up: its id, its label, or figures for its texts."""
    for ids in file.of(KEY).values():
        if _is_total(ids[-1]) and not any(map(str.isalpha, "".join(last))):
            return str(ids[-1])
    row, is_pair = " ".join(last).strip(), len(last) > 1
    if is_pair and all(names.ARABIC.search(text) and not re.search(r"\d", text) for text in last):
        return None
    is_labelled = _is_total(row) and (is_pair or re.search(r"\d", row))
    is_rate = is_pair and re.fullmatch(r"[A-Za-z_ :]+", last[0]) and re.fullmatch(r"\d+\.\d+%?|\d+%", last[1])
    are_counts = file.format == "log" and all(map(str.isdecimal, last))
    return row if is_labelled or is_rate or are_counts else None


def _is_total(text: str | None) -> bool:
    return bool(re.fullmatch(TOTAL, re.sub(r"_|\(.*\)", " ", (text or "")[:200])))


def check_repeats(file: Transcript) -> None:
    """Refuse a log without ids that goes through its references again, or that lists its worst pairs again."""
    if file.format != "log" or SYSTEM in file or any(ids.repeated is None for ids in file.of(KEY).values()):
        return
    references, pairs = list(map(hash, file.text)), list(map(hash, zip(*file.texts, strict=True)))
    again = _second_run(references) or _below_heading(references, pairs, file[PLACE][:])
    if again:
        raise InputError(
            Message("From here on, the log repeats earlier utterances, as in {line}.", line=quote(file.text[again])),
            file.place(again),
            Message("Keep one run in each file. If they were said again, use {option:verbatim=True}."),
        )


def _second_run(references: list[int]) -> int | None:
    """The row from which the first references come again in their order."""
    for row in range(2, len(references) if references[0] != references[1] else 0):
        size = min(row, _RUN_ROWS)
        if references[row : row + size] == references[:size]:
            return row
    return None


def _below_heading(references: list[int], pairs: list[int], lines: list[int]) -> int | None:
    """The row from which pairs are listed again, or the references are those above in another order.

    A heading shows as an unusual gap between the rows' lines.
    """
    gaps = [below - above for above, below in pairwise(lines)]
    ((usual, _),) = Counter(gaps).most_common(1)
    breaks = [row for row, gap in enumerate(gaps, 1) if gap != usual]
    if not breaks:
        return None
    fewer, more = sorted((set(references[: breaks[0]]), set(references[breaks[0] :])), key=len)
    if len(fewer) >= _SHUFFLED_ROWS and fewer <= more:
        return breaks[0]
    last_new = pairs.index(next(reversed(dict.fromkeys(pairs))))
    return next((row for row in breaks if row > last_new), None) or _listed_twice(pairs, breaks)


def _listed_twice(pairs: list[int], breaks: list[int]) -> int | None:
    """The first repeat, where the rows between two headings all stand elsewhere too, and chance cannot explain it."""
    times = Counter(pairs)
    repeated = sum(count for count in times.values() if count > 1)
    for start, stop in pairwise([0, *breaks, len(pairs)]):
        listed = Counter(pairs[start:stop])
        if all(times[pair] > count for pair, count in listed.items()):
            share_elsewhere = (repeated - 2 * len(listed) + 1) / len(pairs)
            if len(breaks) * share_elsewhere ** len(listed) < _CHANCE:
                return pairs.index(pairs[start], pairs.index(pairs[start]) + 1)
    return None
