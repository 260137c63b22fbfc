"""Check the paired sides against each other. A bad recogniser resembles nothing, so only a better fit is evidence."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import product

from rapidfuzz.fuzz import ratio

from arabicwer.errors import InputError
from arabicwer.messages import Message, Option
from arabicwer.readers import buckwalter
from arabicwer.readers.guard.patterns import LETTER, NULLS
from arabicwer.readers.layout import names
from arabicwer.readers.options import HYP, REF, Request, quote
from arabicwer.readers.resemblance import letters, mean_resemblance, resemblance
from arabicwer.readers.storage import StoredColumn
from arabicwer.readers.transcript import KEY, PLACE, Transcript

_SAMPLE_ROWS = 40
_UNRELATED, _RELATED, _GAIN = 0.15, 0.4, 0.3
"""Resemblances: below which two sides are unrelated, from which they are related, and by which another fit must win."""
_QUICK_FIT, _QUICK_GAIN = 75, 10
"""As `_RELATED` and `_GAIN`, in RapidFuzz's percent. It is fifty times as quick, and rules most suspicions out."""
_RUN, _REACH = 4, 3
"""A shift is so many rows running that fit references up to so many rows away."""
_PROBES, _BLOCK_ROWS = 500, 10_000
_READ_AS = ("cp1256", "iso8859-6", "cp1252", "mac-roman", "cp437", "cp1251")
_WRITTEN_AS = ("utf-8", "cp1256", "iso8859-6", "cp720", "mac-arabic")
_VERBATIM = Message("Correct it. To score it as it stands, use {option:verbatim=True}.")


class _Side:
    """A column of texts, and the file that it is from."""

    def __init__(self, file: Transcript, role: str, column: StoredColumn) -> None:
        self.file, self.role, self.column = file, role, column
        self.sample = [text or "" for text in column[:_SAMPLE_ROWS]]


def check_pairs(files: list[Transcript], request: Request, *, by_time: bool) -> None:
    """Raise an `InputError` if a side is not the text that was meant, or is out of step with the references."""
    if request["verbatim"] or all(file.format == "report" for file in files):
        return
    lead, *others = (
        _Side(file, role, each) for role in (REF, HYP) for file in files for each in file.of(role).values()
    )
    for side in (lead, *others):
        if any(names.mostly_arabic(each.sample) for each in (lead, side)):
            _check_nulls(side)
    for side in others:
        own = mean_resemblance(lead.sample, side.sample)
        for suspect, other in ((side, lead), (lead, side)):
            if own >= _RELATED:
                _check_spelled_out(suspect)
            if own < 1 - _GAIN:
                _check_decodings(suspect, other, own)
            if own < _UNRELATED:
                _check_other_columns(suspect, other, own)
        if not by_time:
            _check_shift(lead, side)
            _check_last_rows(lead, side)


def _check_nulls(side: _Side) -> None:
    if not NULLS.isdisjoint(side.column):
        row, text = next((row, text) for row, text in enumerate(side.column) if text in NULLS)
        raise InputError(
            Message("The text is {line}, which programs write for an empty cell.", line=quote(text)),
            side.file.place(row),
            Message("Leave it empty. If it is speech, use {option:verbatim=True}."),
        )


def _check_spelled_out(side: _Side) -> None:
    tokens = re.findall(rf"(?<!\S){LETTER}\S*", " ".join(text[:1000] for text in side.sample))
    lines = sum(map(bool, side.sample))
    if len(tokens) >= max(20, 4 * lines) and sum(len(token) == 1 for token in tokens) >= 0.9 * len(tokens):
        row = next(row for row, text in enumerate(side.sample) if text)
        cause = Message(
            "The text is spelled out, so letters would be scored as words, as in {line}.", line=quote(side.sample[row])
        )
        raise InputError(cause, side.file.place(row), _VERBATIM)


def _check_decodings(side: _Side, other: _Side, own: float) -> None:
    texts = [text[:300] for text in side.sample]

    def quick_fit(reading: list[str]) -> float:
        fits = [
            ratio(text, beside[:300]) for text, beside in zip(reading, other.sample, strict=True) if text and beside
        ]
        return sum(fits) / max(len(fits), 1)

    least = quick_fit(texts) + _QUICK_GAIN
    for cause, remedy, changed in _decodings(texts):
        if quick_fit(changed) > least and mean_resemblance(changed, other.sample) >= own + _GAIN:
            row = next(row for row, text in enumerate(texts) if text != changed[row])
            raise InputError(cause.with_fields(line=quote(texts[row])), side.file.place(row), remedy)


def _decodings(texts: list[str]) -> Iterator[tuple[Message, Message, list[str]]]:
    """Each other way to read some texts, after the error that it gives if it is the right one."""
    if not names.mostly_arabic(texts):
        yield (
            Message("This side is in Buckwalter transliteration and the other in Arabic script, as in {line}."),
            Message("Read the files with {option:buckwalter=True}."),
            list(map(buckwalter.to_arabic, texts)),
        )
    yield (
        Message("The letters stand in reverse order, as in {line}."),
        Message("Export the text in logical order."),
        [text[::-1] for text in texts],
    )
    sample = "".join(texts)[:200].replace("\N{REPLACEMENT CHARACTER}", "")
    for read_as, written_as in product(_READ_AS, _WRITTEN_AS):
        if read_as != written_as and not sample.isascii() and len(sample.encode(read_as, "ignore")) == len(sample):
            yield (
                Message(
                    "The text seems to be {written}, but was read as {read}: {line}.", written=written_as, read=read_as
                ),
                Message("Save all the files as UTF-8."),
                [text.encode(read_as, "ignore").decode(written_as, "ignore") for text in texts],
            )


def _check_other_columns(side: _Side, other: _Side, own: float) -> None:
    """A column that was chosen by its name, where one that was passed over fits. A copy of the other side does not."""
    if not side.file.passed_over.get(side.role):
        return
    row_of = {place: row for row, place in enumerate(side.file[PLACE][: _BLOCK_ROWS * 10])}
    for label, cells in side.file.passed_over[side.role].items():
        known = [(text, other.column[row_of[place]] or "") for place, text in cells.items() if place in row_of]
        is_copy = all(letters(text) == letters(beside) for text, beside in known)
        if not is_copy and mean_resemblance(*map(list, zip(*known, strict=True))) >= own + _GAIN:
            cause = Message(
                "The column {column} does not resemble the other side, but {other} does.",
                column=quote(*side.file.of(side.role)),
                other=quote(label),
            )
            remedy = Message("Name the one to score with {setting}.", setting=Option(f"{side.role}_column"))
            raise InputError(cause, side.file.name, remedy)


def _check_shift(lead: _Side, side: _Side) -> None:
    """Probe evenly spaced rows. In a file of up to 2,000, every run has a probe in it."""
    stride = max(_RUN, len(lead.column) // _PROBES)
    for start in range(0, len(lead.column), _BLOCK_ROWS):
        references, texts = ([text or "" for text in each.column[start : start + _BLOCK_ROWS]] for each in (lead, side))
        for row in range(_RUN - 1, len(texts), stride):
            for shift in _likely_shifts(references, texts[row], row):
                first = _start_of_run(references, texts, row, shift)
                if first is not None:
                    raise _out_of_step(lead, side, start + first, shift)


def _check_last_rows(lead: _Side, side: _Side) -> None:
    """Blank lines at the end of a file can make up for lines that it lacks. The two last texts then belong together."""
    if lead.file is side.file or KEY in side.file:
        return
    start = max(len(lead.column) - 2 * _RUN, 0)
    references, texts = ([text or "" for text in each.column[start:]] for each in (lead, side))
    ends = [max((row for row, text in enumerate(each) if text.strip()), default=0) for each in (references, texts)]
    fit, own = resemblance(references[ends[0]], texts[ends[1]]), resemblance(references[min(ends)], texts[min(ends)])
    if fit >= _RELATED and fit >= own + _GAIN:
        raise _out_of_step(lead, side, start + ends[1], ends[0] - ends[1])


def _out_of_step(lead: _Side, side: _Side, row: int, shift: int) -> InputError:
    cause = Message(
        "From here on, the rows fit other references than their own: {line} is paired with "
        "{reference}, but resembles {other}.",
        line=quote(side.column[row]),
        reference=quote(lead.column[row] or ""),
        other=quote(lead.column[row + shift]),
    )
    remedy = Message(
        "Look above it for a row that is missing or extra. If the system is out of step, "
        "{option:verbatim=True} scores it so."
    )
    return InputError(cause, side.file.place(row), remedy)


def _likely_shifts(references: list[str], text: str, row: int) -> list[int]:
    """Those that a quick measure does not rule out."""
    start, own = text[:300], ratio(text[:300], references[row][:300])
    if own > _QUICK_FIT:
        return []
    nearby = range(max(row - _REACH, 0), min(row + _REACH + 1, len(references)))
    return [other - row for other in nearby if ratio(start, references[other][:300]) > own + _QUICK_GAIN]


def _start_of_run(references: list[str], texts: list[str], row: int, shift: int) -> int | None:
    """The first of the rows around this one that each fit the reference `shift` rows away, if they are enough."""
    is_shifted = partial(_is_shifted, references, texts, shift)
    if not is_shifted(row):
        return None
    first, last = row, row
    while is_shifted(first - 1):
        first -= 1
    while last - first + 1 < _RUN and is_shifted(last + 1):
        last += 1
    return first if last - first + 1 >= _RUN else None


def _is_shifted(references: list[str], texts: list[str], shift: int, row: int) -> bool:
    if not (0 <= row < len(texts) and 0 <= row + shift < len(texts)):
        return False
    fit = resemblance(texts[row], references[row + shift])
    return fit >= _RELATED and fit >= resemblance(texts[row], references[row]) + _GAIN
