"""The corpus: one row for each utterance. Files and callers' lists all become one, and all scoring takes one."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from hashlib import sha256
from itertools import chain, groupby, zip_longest
from typing import Any, NamedTuple

import numpy as np

from arabicwer import limits
from arabicwer.align.syntax import has_syntax
from arabicwer.errors import InputError
from arabicwer.messages import Message, Text
from arabicwer.sequences import Flags, Indices, numbered

Column = Sequence[Any]
"""Anything with a length whose slices are lists, so a large corpus need not be in memory."""

GROUP, CLUSTER, SPEAKER, RECORDING = "group", "cluster", "speaker", "recording"
START, END, AUDIO = "start", "end", "audio"

NO_GROUP = "(none)"
_find_speech = re.compile(r"\w").search
_SLOW_CELLS = 4 * 10**10
"""Cells of edit matrices that take RapidFuzz up to a second, in one call that Ctrl-C cannot stop."""


class PickledByValue(Sequence[Any]):
    """A column whose pickle holds its own values, and nothing of where they lie."""

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (self[:],)


@dataclass(frozen=True)
class Provenance:
    """How a corpus was read, which every report states."""

    files: tuple[Text, ...] = ()
    """Each file or folder, with its format and the columns that were used."""
    pairing: Text | None = None
    """What the two sides were paired by."""
    dropped: int = 0
    """Utterances that were left out."""
    notes: tuple[Text, ...] = ()
    """Any other choice that could change a score."""
    names: Mapping[str, str] = field(default_factory=dict)
    """What the user calls a column of metadata, such as "programme" for `CLUSTER`."""
    run: Mapping[str, Any] = field(default_factory=dict)
    """If it was read from one report, the `command` and the `options` that the report was made with."""
    choices: tuple[Mapping[str, Any], ...] = ()
    """The policies of each report that it was read from. Each has the `groups` that it is for, or None if for any."""


class Description(NamedTuple):
    """What every report says of its input. Those of consecutive batches add up.

    Attributes:
        empty_references: The utterances none of whose references has a letter or a digit.
        several_references: Whether any utterance has more than one.
        alternatives: Whether they are in sclite's syntax.
        digest: The sum of the utterances' digests, which their order cannot change.
    """

    provenance: Provenance = Provenance()
    pairs: int = 0
    empty_references: int = 0
    several_references: bool = False
    alternatives: bool = False
    systems: tuple[str, ...] = ()
    digest: int = 0

    def plus(self, batch: "Corpus") -> "Description":
        """The description with one more batch."""
        written = int(batch.written_references().any(axis=0).sum())
        return Description(
            batch.provenance,
            self.pairs + len(batch),
            self.empty_references + len(batch) - written,
            self.several_references or len(batch.references) > 1,
            batch.alternatives,
            tuple(batch.systems),
            self.digest + _digest(batch),
        )

    @property
    def fingerprint(self) -> str:
        """A hash of the references, whatever their order, spacing or file format. docs/reports.md defines it."""
        return sha256(f"{self.pairs}:{self.digest % 2**256:064x}".encode()).hexdigest()[:16]

    @property
    def test_set(self) -> str:
        """How a citation names the references."""
        return f"test set {self.fingerprint} ({self.pairs:,} utterance{'s' * (self.pairs != 1)})"

    @property
    def statement(self) -> list[Text]:
        """The files, the pairing and the numbers of utterances."""
        files, pairing = self.provenance.files, self.provenance.pairing
        size = Message(
            "Pairs: {pairs:,} ({empty:,} with an empty reference; {dropped:,} more dropped)",
            pairs=self.pairs,
            dropped=self.provenance.dropped,
            empty=self.empty_references,
        )
        fingerprint = Message("Test set: {fingerprint}", fingerprint=self.fingerprint)
        return [*_gathered(files), *filter(None, [pairing]), size, fingerprint]


def _gathered(files: Iterable[Text]) -> list[Text]:
    """Each file once, and in one sentence where three or more were read alike."""
    alike: dict[str, dict[str, Any]] = {}
    for file in files:
        alike.setdefault(str(file.with_fields(file="") if isinstance(file, Message) else file), {})[str(file)] = file
    sentences = []
    for first, *rest in (each.values() for each in alike.values()):
        if len(rest) > 1:
            sentences.append(first.with_fields(file=", ".join(file.fields["file"] for file in (first, *rest))))
        else:
            sentences += [first, *rest]
    return sentences


def _digest(batch: "Corpus") -> int:
    """The sum of a hash for each utterance, over its references. Those in sclite's syntax are other references."""
    texts = [[_spaced(text or "") for text in column] for column in batch.references]
    if batch.alternatives:
        texts = [[f"\t{text}" if has_syntax(text) else text for text in column] for column in texts]
    rows = texts[0] if len(texts) == 1 else ["\n".join(sorted(filter(None, row))) for row in zip(*texts, strict=True)]
    return sum(int.from_bytes(sha256(row.encode(errors="surrogatepass")).digest()) for row in rows)


def _spaced(text: str) -> str:
    """A text with one space between words. Of all white space, only the space is printable."""
    return text.strip() if text.isprintable() and "  " not in text else " ".join(text.split())


@dataclass(frozen=True, eq=False)
class Corpus:
    """Utterances in columns of equal length.

    Attributes:
        references: A column for each reference. The first is complete. In the others, None stands where an utterance
            has fewer references, which is not the same as a transcript of silence.
        systems: A column of hypotheses for each system, by name. None stands where a system lacks a whole group.
        ids: The utterances' names. Without them, utterances are numbered from 1.
        metadata: Columns under the names above: strings, but seconds for `START` and `END`. `GROUP` and `CLUSTER` are
            what the user asked to group and to resample by. An unknown value is None.
        alternatives: Whether the references are in sclite's syntax.
        offset: The row of the whole corpus at which this batch starts.
        locate: Gives the place of a row of the whole corpus in the first reference's file, for errors.

    >>> corpus = Corpus((["a b", "c", "d"],), {"system": ["a", "c", "e"]})
    >>> corpus[1:].hypotheses, corpus[1:].names()
    (['c', 'e'], ['2', '3'])
    """

    references: tuple[Column, ...]
    systems: Mapping[str, Column]
    ids: Column | None = None
    metadata: Mapping[str, Column] = field(default_factory=dict)
    alternatives: bool = False
    provenance: Provenance = Provenance()
    offset: int = 0
    locate: Callable[[int], Text] | None = None

    def __len__(self) -> int:
        return len(self.references[0])

    def __getitem__(self, rows: slice) -> "Corpus":
        """Consecutive rows, with their columns as lists."""
        return replace(self._with_columns(lambda column: column[rows]), offset=self.offset + (rows.start or 0))

    def __getstate__(self) -> dict[str, Any]:
        """A caller's column is pickled as a list. One of `datasets` would give only the path of a file in its cache."""
        return vars(
            self._with_columns(lambda column: column if isinstance(column, list | PickledByValue) else column[:])
        )

    def _with_columns(self, change: Callable[[Column], Column]) -> "Corpus":
        return replace(
            self,
            references=tuple(map(change, self.references)),
            systems={name: change(column) for name, column in self.systems.items()},
            ids=None if self.ids is None else change(self.ids),
            metadata={name: change(column) for name, column in self.metadata.items()},
        )

    @property
    def hypotheses(self) -> Column:
        """The column of a corpus that has one system."""
        (column,) = self.systems.values()
        return column

    @cached_property
    def description(self) -> Description:
        """How it was read, and how many utterances it has."""
        return reduce(Description.plus, self.batches(), Description(self.provenance))

    @cached_property
    def groups(self) -> dict[str, Indices]:
        """The rows of each group, in order of appearance."""
        numbers, names = numbered(NO_GROUP if name in (None, "") else name for name in self.metadata.get(GROUP, [])[:])
        rows = np.split(numbers.argsort(kind="stable"), np.bincount(numbers).cumsum())
        return dict(zip(names, rows, strict=False))

    def written_references(self) -> Flags:
        """Whether each reference of a batch has speech: a row for each reference, and a column for each utterance."""
        return np.array([list(map(has_speech, column)) for column in self.references], bool)

    def reference_columns(self) -> list[list[str]]:
        """A batch's references, with another of the utterance's in place of each missing one, which changes no count.

        A blank reference beside a written one is missing too. As a transcript of silence it would erase every deletion.
        """
        if len(self.references) == 1:
            return [list(self.references[0])]
        rows = list(zip(*self.references, strict=True))
        for at, row in enumerate(rows):
            if not all(map(has_speech, row)):
                stand_in = max((text for text in row if text and text.strip()), key=has_speech, default="")
                rows[at] = tuple(text if has_speech(text) else stand_in for text in row)
        return list(map(list, zip(*rows, strict=True)))

    def place(self, text: int) -> Text:
        """Name a text of a batch for an error, counting its references and then its hypotheses."""
        is_hypothesis, row = divmod(text, len(self))
        if not self.locate:
            return f"{'hypotheses' if is_hypothesis else 'references'}[{self.offset + row}]"
        place = self.locate(self.offset + row)
        return Message("the hypothesis for {reference}", reference=place) if is_hypothesis else place

    def names(self) -> list[str]:
        """Each utterance's id, or else its number."""
        return list(map(str, range(self.offset + 1, self.offset + len(self) + 1) if self.ids is None else self.ids[:]))

    def of(self, system: str) -> "Corpus":
        """The same utterances with one system's hypotheses."""
        return replace(self, systems={system: self.systems[system]})

    def take(self, rows: Sequence[int]) -> "Corpus":
        """Some rows, given in rising order. They keep their names, and their texts are not copied."""
        whole = replace(self, ids=self.names())._with_columns(lambda column: _Rows(column, rows))
        return replace(whole, offset=0, locate=_Relocated(self.locate or "references[{}]".format, rows, self.offset))

    def in_groups(self, groups: Iterable[str]) -> "Corpus":
        """The utterances of some groups."""
        return self.take(np.sort(np.concatenate([self.groups[group] for group in groups])).tolist())

    def labels(self) -> dict[str, Column]:
        """The ids and the metadata, as the columns of a data frame."""
        return {"id": self.names(), **{name: column[:] for name, column in self.metadata.items()}}

    def columns(self) -> dict[str, Column]:
        """`labels` and the written texts of a corpus that has one system."""
        names = ["reference", *(f"reference_{number}" for number in range(2, len(self.references) + 1))]
        references = {name: column[:] for name, column in zip(names, self.references, strict=True)}
        return self.labels() | references | {"hypothesis": self.hypotheses[:]}

    def batches(self) -> Iterator["Corpus"]:
        """The rows in order, in parts that are large enough for NumPy and small enough to bound memory."""
        for start in range(0, len(self), limits.BATCH_PAIRS):
            yield from self[start : start + limits.BATCH_PAIRS]._within_size()

    @property
    def is_slow(self) -> bool:
        """Whether a batch has texts so long that it may keep Ctrl-C waiting. `batches` gives such a pair alone."""
        return self._size() * self._longest() > _SLOW_CELLS

    def _size(self) -> int:
        """The characters of the largest column of references, and of the largest system."""
        sides = self.references, self.systems.values()
        return sum(max(sum(map(len, filter(None, column))) for column in side) for side in sides)

    def _longest(self) -> int:
        """The characters of the longest reference. Times `_size`, it bounds the cells of a batch's edit matrices."""
        return max(max(map(len, filter(None, column)), default=0) for column in self.references)

    def _within_size(self) -> Iterator["Corpus"]:
        size = self._size()
        parts = math.ceil(size / limits.BATCH_CHARACTERS)
        if parts <= 1:
            parts = math.ceil(size * self._longest() / _SLOW_CELLS)
        if parts <= 1 or len(self) == 1:
            yield self
            return
        rows = math.ceil(len(self) / parts)
        for start in range(0, len(self), rows):
            yield from self[start : start + rows]._within_size()


def has_speech(reference: str | None) -> bool:
    """Whether a reference has a letter or a digit."""
    return bool(reference and _find_speech(reference))


def without_tags(corpus: Corpus, tags: str | Iterable[str]) -> Corpus:
    """Leave out, and count, the utterances that have one of the tags in a reference, in either letter case.

    >>> corpus = Corpus((["a <UNK>", "b", "c<unk>."],), {"system": ["a", "b", "c"]})
    >>> kept = without_tags(corpus, "<unk>")
    >>> kept.names(), kept.provenance.dropped
    (['2'], 2)
    """
    tags = [tags] if isinstance(tags, str) else list(tags)
    if not tags:
        return corpus
    if not all(isinstance(tag, str) and tag.strip() for tag in tags):
        raise InputError(Message("Each tag in {option:exclude_tags} must be some text, such as <UNK>."))
    # A tag that starts or ends with a letter must not be part of a longer word there.
    patterns = (r"(?<!\w)" * tag[0].isalnum() + re.escape(tag) + r"(?!\w)" * tag[-1].isalnum() for tag in tags)
    tagged = re.compile("|".join(patterns), re.IGNORECASE).search
    kept = [
        row
        for batch in corpus.batches()
        for row, references in enumerate(zip(*batch.references, strict=True), batch.offset - corpus.offset)
        if not any(map(tagged, filter(None, references)))
    ]
    dropped, before = len(corpus) - len(kept), corpus.provenance
    note = Message(
        "Utterances left out because their reference has {tags}: {dropped:,}.", dropped=dropped, tags=", ".join(tags)
    )
    provenance = replace(before, dropped=before.dropped + dropped, notes=(*before.notes, note))
    return replace(corpus.take(kept) if dropped else corpus, provenance=provenance)


def joined(parts: Sequence[Corpus]) -> Corpus:
    """One corpus of the rows of several, which each have one system. Metadata that one of them lacks is None there."""
    if len(parts) == 1:
        return parts[0]

    def column(pieces: Iterable[Column | None]) -> list[Any]:
        filled = ([None] * len(part) if piece is None else piece[:] for part, piece in zip(parts, pieces, strict=True))
        return list(chain.from_iterable(filled))

    names = dict.fromkeys(name for part in parts for name in part.metadata)
    return Corpus(
        tuple(map(column, zip_longest(*(part.references for part in parts)))),
        {next(iter(parts[0].systems)): column(part.hypotheses for part in parts)},
        column(part.names() for part in parts) if any(part.ids is not None for part in parts) else None,
        {name: column(part.metadata.get(name) for part in parts) for name in names},
        any(part.alternatives for part in parts),
    )


@dataclass
class _Rows(PickledByValue):
    """A view of some rows of a column."""

    column: Column
    rows: Sequence[int]

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, wanted: Any) -> Any:
        if not isinstance(wanted, slice):
            return self.column[self.rows[wanted]]
        cells = []
        for block, rows in groupby(self.rows[wanted], lambda row: row // limits.BATCH_PAIRS):
            start = block * limits.BATCH_PAIRS
            held = self.column[start : start + limits.BATCH_PAIRS]
            cells += [held[row - start] for row in rows]
        return cells


@dataclass
class _Relocated:
    locate: Callable[[int], Text]
    rows: Sequence[int]
    offset: int

    def __call__(self, row: int) -> Text:
        return self.locate(self.offset + self.rows[row])
