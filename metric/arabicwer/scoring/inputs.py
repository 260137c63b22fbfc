"""Check the caller's columns and make a `Corpus` of them, without copying a stored column whole."""

import math
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set, Sized
from dataclasses import dataclass, replace
from itertools import chain, islice, zip_longest
from typing import Any

from rapidfuzz import fuzz

from arabicwer import limits
from arabicwer.corpus import CLUSTER, GROUP, Column, Corpus, joined
from arabicwer.errors import InputError, InputTypeError, LimitError

Texts = str | Iterable[str]
References = Texts | Iterable[Iterable[str]]
"""A reference for each utterance, or a list of references for each."""
Labels = Iterable[object] | None
"""An id, a group or a cluster for each utterance."""


def corpus(references: References, hypotheses: Texts, *, alternatives: bool = False, **labels: Labels) -> Corpus:
    """A corpus of one system that can be read again, whatever later happens to the caller's lists."""
    kept_references, kept_hypotheses = _kept(references, "references"), _kept(hypotheses, "hypotheses")
    _check_lengths("hypotheses", len(kept_references), len(kept_hypotheses))
    if len(kept_references) and _is_list(kept_references[:1][0]):
        columns = joined(list(batches(kept_references, kept_hypotheses))).references
    else:
        columns = (_Strings(kept_references, "references"),)
    return labelled(
        Corpus(columns, {"hypotheses": _Strings(kept_hypotheses, "hypotheses")}, alternatives=alternatives), **labels
    )


def labelled(unlabelled: Corpus, ids: Labels = None, groups: Labels = None, clusters: Labels = None) -> Corpus:
    """A corpus with those of the labels that are given in place of its own."""
    size, metadata = len(unlabelled), dict(unlabelled.metadata)
    for kind, name, values in ((GROUP, "groups", groups), (CLUSTER, "clusters", clusters)):
        if values is not None:
            metadata[kind] = [None if _is_missing(label) else str(label) for label in _labels(values, name, size)]
    names = unlabelled.ids if ids is None else list(map(str, _labels(ids, "ids", size)))
    return replace(unlabelled, ids=names, metadata=metadata)


def systems(given: Mapping[str, Texts] | Sequence[Texts], size: int) -> dict[str, Column]:
    """Each system's hypotheses by name. None, or the NaN that pandas puts in its place, is left for a missing one."""
    named: Any = given
    if not hasattr(given, "items"):
        named = {f"system {number}": each for number, each in enumerate(listed(given, "systems"), 1)}
    columns: dict[str, Column] = {}
    for name, hypotheses in named.items():
        column = listed(hypotheses, "hypotheses")
        if len(column) != size:
            raise InputError(f"There are {size:,} references, but system {name!r} has {len(column):,} hypotheses.")
        if set(map(type, column)) != {str}:
            column = [None if _is_missing(text) else text for text in column]
            check_strings(["" if text is None else text for text in column], f"system {name!r}: hypotheses")
        if columns.setdefault(str(name), column) is not column:
            raise InputError(f"Two systems are named {str(name)!r}.")
    if not columns:
        raise InputError("There is no system to score.")
    return columns


def batches(
    references: References, hypotheses: Texts, second_side: str = "hypotheses", alternatives: bool = False
) -> Iterator[Corpus]:
    """Check both sides as they are read, and keep nothing. `second_side` is what errors call the second side."""
    references = [references] if isinstance(references, str) else references
    hypotheses = [hypotheses] if isinstance(hypotheses, str) else hypotheses
    both = blocks(references, "references"), blocks(hypotheses, second_side)
    if isinstance(references, Sized) and isinstance(hypotheses, Sized):
        _check_lengths(second_side, len(references), len(hypotheses))
    offset, lists = 0, None
    for some_references, some_hypotheses in zip_longest(*both, fillvalue=list[Any]()):
        if len(some_references) != len(some_hypotheses):
            rest = (sum(map(len, side)) for side in both)
            _check_lengths(
                second_side, offset + len(some_references) + next(rest), offset + len(some_hypotheses) + next(rest)
            )
        check_strings(some_hypotheses, second_side, offset)
        if not offset and _is_list(some_references[0]):
            lists = _ReferenceLists()
        if not lists:
            check_strings(some_references, "references", offset)
        columns = lists.columns(some_references, some_hypotheses, offset) if lists else (some_references,)
        yield from Corpus(columns, {second_side: some_hypotheses}, alternatives=alternatives, offset=offset).batches()
        offset += len(some_hypotheses)
    if lists:
        lists.refuse_tokens()


def listed(items: Any, side: str) -> list[Any]:
    """All of a column as one list."""
    return [items] if isinstance(items, str) else list(chain.from_iterable(blocks(items, side)))


def blocks(texts: Any, side: str) -> Iterator[list[Any]]:
    """A column in lists of a batch's size."""
    _check_collection(texts, side)
    size = limits.BATCH_PAIRS
    if isinstance(texts, list | _Stored) or _is_stored(texts):
        rows = _Stored(texts)
        return (rows[start : start + size] for start in range(0, len(rows), size))
    iterator = iter(texts)
    return iter(lambda: list(islice(iterator, size)), [])


def check_choice(name: str, value: str, valid: tuple[str, ...]) -> None:
    """Refuse an argument that is not one of its valid values."""
    if value not in valid:
        raise InputError(f"{name} must be {' or '.join(map(repr, valid))}, not {value!r}.")


def check_strings(texts: list[Any], side: str, offset: int = 0) -> None:
    """Refuse the first item that is not a string, by its index."""
    if set(map(type, texts)) == {str}:
        return
    for index, text in enumerate(texts, offset):
        if not isinstance(text, str):
            cause = f"{side}[{index}] must be a string, not {type(text).__name__}: {text!r:.40}."
            raise InputTypeError(cause, remedy='Write "" for an empty transcript.' if _is_missing(text) else "")


@dataclass
class _Stored(Sequence[Any]):
    """A column of NumPy, pandas, Arrow or datasets, whose slices come out as lists."""

    items: Any

    def __len__(self) -> int:
        return len(self.items)

    def __getitem__(self, rows: Any) -> Any:
        part = getattr(self.items, "iloc", self.items)[rows]
        if hasattr(part, "to_pylist"):
            return part.to_pylist()
        return part.tolist() if hasattr(part, "tolist") else part


@dataclass
class _Strings(Sequence[str]):
    """A column that is checked a slice at a time, as it is read."""

    column: Column
    side: str

    def __len__(self) -> int:
        return len(self.column)

    def __getitem__(self, rows: Any) -> Any:
        texts = self.column[rows]
        if isinstance(rows, slice):
            check_strings(texts, self.side, rows.start or 0)
        return texts


class _ReferenceLists:
    """References that came as a list for each utterance. We tally signs that each is one reference in words."""

    def __init__(self) -> None:
        self.has_phrases = False
        self.several = 0
        self.like_tokens: list[int] = []

    def columns(self, rows: list[Any], hypotheses: list[str], offset: int) -> tuple[Column, ...]:
        for index, row in enumerate(rows, offset):
            if not _is_list(row) or not len(row):
                cause = f"references[{index}] must be a list of one or more references, as references[0] is a list"
                raise InputTypeError(f"{cause}; it is {row!r:.40}.")
        if set(map(type, chain.from_iterable(rows))) != {str}:
            for index, row in enumerate(rows, offset):
                check_strings(list(row), f"references[{index}]")
        self.has_phrases = self.has_phrases or any(len(text.split()) > 1 for text in chain.from_iterable(rows))
        for index, (row, hypothesis) in enumerate(zip(rows, hypotheses, strict=True), offset):
            if len(row) > 1 and not self.has_phrases:
                self.several += 1
                if _like_tokens(row, hypothesis):
                    self.like_tokens.append(index)
            if len(row) > limits.MAX_REFERENCES_PER_UTTERANCE:
                self.refuse_tokens()
                cause = f"It has {len(row):,} references; the limit is {limits.MAX_REFERENCES_PER_UTTERANCE}."
                raise LimitError(cause, f"references[{index}]")
        return tuple(map(list, zip_longest(*rows)))

    def refuse_tokens(self) -> None:
        if not self.has_phrases and 2 * len(self.like_tokens) >= self.several > 0:
            raise InputTypeError(
                f"references[{self.like_tokens[0]}] looks like one reference cut into words, but a list means several "
                "references.",
                remedy='Join the words with " ".join(...). If each word is a whole reference, write them as '
                '"{ a / b }" and pass alternatives=True.',
            )


def _like_tokens(row: Sequence[str], hypothesis: str) -> bool:
    """Single words are tokens if the hypothesis is a sentence, or if they are many and not spellings of one word."""
    words = list(dict.fromkeys(filter(str.strip, row)))
    unlike = sum(fuzz.ratio(words[0], word) < 50 for word in words)
    return (len(words) > 1 and len(hypothesis.split()) > 1) or unlike > 1


def _kept(texts: Any, side: str) -> Column:
    """Something that gives the same texts later. Lists and arrays may change, so they are copied, though shallowly."""
    _check_collection(texts, side)
    if _is_stored(texts):
        return _Stored(texts.copy() if hasattr(texts, "copy") else texts)
    return [texts] if isinstance(texts, str) else list(texts)


def _labels(values: Iterable[object], name: str, size: int) -> list[object]:
    labels = listed(values, name)
    if len(labels) != size:
        raise InputError(f"There are {size:,} pairs but {len(labels):,} {name}.")
    return labels


def _is_stored(texts: object) -> bool:
    stored = getattr(sys.modules.get("datasets"), "Column", ())
    return hasattr(texts, "tolist") or hasattr(texts, "to_pylist") or isinstance(texts, stored)


def _is_list(item: object) -> bool:
    return isinstance(item, list | tuple) or getattr(item, "ndim", 0) == 1


def _is_missing(item: object) -> bool:
    pandas_missing = getattr(sys.modules.get("pandas"), "NA", None)
    return item is None or item is pandas_missing or (isinstance(item, float) and math.isnan(item))


def _check_collection(texts: object, side: str) -> None:
    """Mappings and tables would be read as their keys, and sets in no order."""
    if isinstance(texts, list | str):
        return
    unusable = isinstance(texts, bytes | bytearray | Mapping | Set) or hasattr(texts, "columns")
    if unusable or not (isinstance(texts, Iterable) or _is_stored(texts)) or getattr(texts, "ndim", 1) == 0:
        raise InputTypeError(f"{side} must be a string or a sequence of strings, not {type(texts).__name__}.")


def _check_lengths(second_side: str, references: int, hypotheses: int) -> None:
    if references != hypotheses:
        longer = "references" if references > hypotheses else second_side
        raise InputError(
            f"{references:,} references but {hypotheses:,} {second_side}: {longer}[{min(references, hypotheses)}] has "
            "no partner."
        )
