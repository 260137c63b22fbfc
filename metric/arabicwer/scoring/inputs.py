"""Check the caller's texts and cut them into chunks, without copying a whole column."""

import math
import sys
from collections.abc import Iterable, Iterator, Mapping, Set, Sized
from dataclasses import dataclass
from itertools import chain, islice, zip_longest
from typing import Any

from arabicwer import limits
from arabicwer.errors import InputError, InputTypeError, LimitError
from arabicwer.limits import CHUNK_CHARACTERS, CHUNK_PAIRS

Texts = str | Iterable[str]
References = Texts | Iterable[Iterable[str]]
"""A reference for each utterance, or a list of references for each."""


@dataclass
class Chunk:
    offset: int
    references: list[list[str]]
    """A column for each reference. An utterance with fewer than the others repeats its first."""
    hypotheses: list[str]
    several: bool = False
    """Whether the references came as lists."""
    even: bool = True
    """Whether every utterance has as many references as there are columns."""

    def split(self, pairs: int) -> Iterator["Chunk"]:
        for start in range(0, len(self.hypotheses), pairs):
            rows = slice(start, start + pairs)
            columns = [column[rows] for column in self.references]
            yield Chunk(self.offset + start, columns, self.hypotheses[rows], self.several, self.even)


def listed(items: Any, side: str, size: int | None = None) -> list[Any]:
    """All of a column as one list, which must have `size` items if that is given."""
    result = [items] if isinstance(items, str) else list(chain.from_iterable(blocks(items, side)))
    if size not in (None, len(result)):
        raise InputError(f"there are {size:,} pairs but {len(result):,} {side}")
    return result


def rereadable(texts: Any, side: str) -> Any:
    """Something that gives the same texts later. Lists and arrays may change, so they are copied, though shallowly."""
    _check_collection(texts, side)
    if isinstance(texts, str):
        return [texts]
    if hasattr(texts, "copy") and _is_column(texts):
        return texts.copy()
    return texts if _is_column(texts) else list(texts)


def chunks(references: References, hypotheses: Texts, heard: str = "hypotheses") -> Iterator[Chunk]:
    """Check both sides as they are read. `heard` names the second side."""
    references = [references] if isinstance(references, str) else references
    hypotheses = [hypotheses] if isinstance(hypotheses, str) else hypotheses
    both = blocks(references, "references"), blocks(hypotheses, heard)
    if isinstance(references, Sized) and isinstance(hypotheses, Sized):
        _check_lengths(heard, len(references), len(hypotheses))
    offset, several = 0, None
    for ours, theirs in zip_longest(*both, fillvalue=list[Any]()):
        if len(ours) != len(theirs):
            _check_lengths(
                heard, *(offset + len(b) + sum(map(len, rest)) for b, rest in zip((ours, theirs), both, strict=True))
            )
        several = _is_list(ours[0]) if several is None else several
        check_strings(theirs, heard, offset)
        columns, even = _columns(ours, offset) if several else ([ours], True)
        check_strings(columns[0], "references", offset)
        yield from _within_size(Chunk(offset, columns, theirs, several, even))
        offset += len(theirs)


def blocks(texts: Any, side: str) -> Iterator[list[Any]]:
    _check_collection(texts, side)
    if isinstance(texts, list) or _is_column(texts):
        rows = getattr(texts, "iloc", texts)
        return (_as_list(rows[start : start + CHUNK_PAIRS]) for start in range(0, len(texts), CHUNK_PAIRS))
    iterator = iter(texts)
    return iter(lambda: list(islice(iterator, CHUNK_PAIRS)), [])


def _is_column(texts: object) -> bool:
    """A column of NumPy, pandas, Arrow or datasets, which is read fastest a slice at a time."""
    stored = getattr(sys.modules.get("datasets"), "Column", ())
    return hasattr(texts, "tolist") or hasattr(texts, "to_pylist") or isinstance(texts, stored)


def _as_list(rows: Any) -> list[Any]:
    if not isinstance(rows, list):
        rows = rows.to_pylist() if hasattr(rows, "to_pylist") else rows.tolist()
    return rows


def _is_list(item: object) -> bool:
    return isinstance(item, list | tuple) or getattr(item, "ndim", 0) == 1


def _check_collection(texts: object, side: str) -> None:
    """Mappings and tables would be read as their keys, and sets in no order."""
    if isinstance(texts, list | str):
        return
    unusable = isinstance(texts, bytes | bytearray | Mapping | Set) or hasattr(texts, "columns")
    if unusable or not (isinstance(texts, Iterable) or _is_column(texts)) or getattr(texts, "ndim", 1) == 0:
        raise InputTypeError(f"{side} must be a string or a sequence of strings, not {type(texts).__name__}")


def _check_lengths(heard: str, references: int, hypotheses: int) -> None:
    if references != hypotheses:
        longer = "references" if references > hypotheses else heard
        raise InputError(
            f"{references:,} references but {hypotheses:,} {heard}: "
            f"{longer}[{min(references, hypotheses)}] has no partner"
        )


def check_choice(name: str, value: str, valid: tuple[str, ...]) -> None:
    if value not in valid:
        raise InputError(f"{name} must be {' or '.join(map(repr, valid))}, not {value!r}")


def check_strings(texts: list[Any], side: str, offset: int = 0) -> None:
    if set(map(type, texts)) != {str}:
        for index, text in enumerate(texts, offset):
            _check_string(text, f"{side}[{index}]")


def _check_string(text: object, place: str) -> None:
    if not isinstance(text, str):
        missing = text is None or (isinstance(text, float) and math.isnan(text))
        advice = '; write "" for an empty transcript' if missing else ""
        raise InputTypeError(f"{place} must be a string, not {type(text).__name__}: {text!r:.40}{advice}")


def _columns(rows: list[Any], offset: int) -> tuple[list[list[str]], bool]:
    for index, row in enumerate(rows, offset):
        if not _is_list(row) or not len(row):
            raise InputTypeError(
                f"references[{index}] must be a list of one or more references, as references[0] is a list; "
                f"it is {row!r:.40}"
            )
        if len(row) > limits.REFERENCES:
            raise LimitError(f"references[{index}] has {len(row):,} references; the limit is {limits.REFERENCES}")
    if set(map(type, chain.from_iterable(rows))) != {str}:
        for index, row in enumerate(rows, offset):
            check_strings(list(row), f"references[{index}]")
    widths = set(map(len, rows))
    return [[row[k if k < len(row) else 0] for row in rows] for k in range(max(widths))], len(widths) == 1


def _within_size(chunk: Chunk) -> Iterator[Chunk]:
    size = max(sum(map(len, column)) for column in chunk.references) + sum(map(len, chunk.hypotheses))
    pairs = len(chunk.hypotheses)
    if size <= CHUNK_CHARACTERS or pairs == 1:
        yield chunk
        return
    for part in chunk.split(math.ceil(pairs / math.ceil(size / CHUNK_CHARACTERS))):
        yield from _within_size(part)
