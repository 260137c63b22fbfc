"""Lining up the utterances of several files: by id, by order, or as whole documents."""

import marshal
import zlib
from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from arabicwer import limits
from arabicwer.errors import InputError, LimitError, UnequalCountsError
from arabicwer.readers.messages import counted, quote, quote_some
from arabicwer.readers.options import ReadOptions, ignores_ids
from arabicwer.readers.transcript import Batch, Transcript

_RECENT_IDS = 50_000


def pair(files: Sequence[Transcript], options: ReadOptions, notes: list[str]) -> Iterator[Batch]:
    """Batches with the texts of all the files side by side, in the first one's order. Adds to `notes` as it goes."""
    cursors = [_Cursor(file) for file in files]
    if options.get("document") or any(file.is_document for file in files):
        if options.get("group_by") is not None:
            raise InputError("--group-by cannot be used with subtitles or --document, which make one pair.")
        return iter([_as_documents(cursors)])
    for cursor in cursors:
        if not cursor.ready():
            raise InputError(f"{cursor.file.name}: has no utterances. Check that it was written in full.")
    if ignores_ids(options):
        return _by_order(cursors, use_ids=False)
    if all(file.has_ids for file in files):
        return _by_id(cursors, options.get("unmatched") or "error", notes)
    if keyed := [file for file in files if file.has_ids]:
        bare = next(file for file in files if not file.has_ids)
        if any(file.header is None for file in keyed):
            raise InputError(
                f"{keyed[0].name} has utterance ids, but {bare.name} has none. Give both the same ids, or pair them in "
                "file order with --id-column none. If the ids are really words, use --input-format lines."
            )
        notes.append(f"{bare.name} has no ids, so it was paired with {keyed[0].name} in file order.")
    return _by_order(cursors, use_ids=True)


class _Cursor:
    """A file from which any number of utterances can be taken."""

    def __init__(self, file: Transcript) -> None:
        self.file = file
        self.count = 0
        self._held = Batch([], [[] for _ in file.labels])

    def _read(self) -> bool:
        if (batch := next(filter(None, self.file.batches), None)) is None:
            return False
        self.count += len(batch)
        if self.count > limits.FILE_UTTERANCES:
            raise LimitError(f"{self.file.name}: has over {limits.FILE_UTTERANCES:,} utterances. Split it.")
        self._held.extend(batch)
        return True

    def ready(self) -> int:
        """How many utterances are in memory: none only at the end of the file."""
        if not self._held:
            self._read()
        return len(self._held)

    def take(self, count: int = limits.FILE_UTTERANCES + 1) -> Batch:
        while len(self._held) < count and self._read():
            pass
        held, self._held = self._held, self._held[count:]
        return held if len(held) <= count else held[:count]

    def __iter__(self) -> Iterator[Batch]:
        while count := self.ready():
            yield self.take(count)


def _side_by_side(parts: Sequence[Batch], ids: list[str]) -> Batch:
    labelled = [part.groups for part in parts if part.groups]
    groups = (
        [next(filter(None, row), "") for row in zip(*labelled, strict=True)] if labelled[1:] else list(chain(*labelled))
    )
    return Batch(parts[0].places, [column for part in parts for column in part.texts], ids, groups)


def _refuse_duplicates(file: Transcript, batch: Batch, earlier: set[str]) -> None:
    for place, id_ in zip(batch.places, batch.ids, strict=True):
        if id_ in earlier:
            raise InputError(
                f"{file.name}, {file.unit} {place}: duplicate id {quote(id_)}. Make the ids unique, "
                "name another column with --id-column, or pair in file order with --id-column none."
            )
        earlier.add(id_)


class _Seen:
    """The ids read so far. Their hashes answer nearly every question, so the ids themselves are kept packed."""

    def __init__(self) -> None:
        self.count = 0
        self._recent: set[int] = set()
        self._older = np.zeros(1, np.int64)
        """Sorted: a tenth of the memory of a set."""
        self._packed: list[bytes] = []

    def among(self, ids: Sequence[str]) -> set[str]:
        hashes = np.fromiter(map(hash, ids), np.int64, len(ids))
        older = self._older.take(self._older.searchsorted(hashes), mode="clip") == hashes
        if not older.any() and self._recent.isdisjoint(map(hash, ids)):
            return set()
        return set(ids).intersection(chain.from_iterable(marshal.loads(zlib.decompress(p)) for p in self._packed))

    def add(self, file: Transcript, batch: Batch) -> None:
        """Take in a batch's ids, refusing one that repeats."""
        if (earlier := self.among(batch.ids)) or len(set(batch.ids)) < len(batch):
            _refuse_duplicates(file, batch, earlier)
        self._recent.update(map(hash, batch.ids))
        if len(self._recent) > max(_RECENT_IDS, len(self._older) // 16):
            self._older = np.sort(np.append(self._older, list(self._recent)))
            self._recent.clear()
        self._packed.append(zlib.compress(marshal.dumps(batch.ids), 1))
        self.count += len(batch)


def _by_order(cursors: Sequence[_Cursor], *, use_ids: bool) -> Iterator[Batch]:
    seen = _Seen()
    while count := min(cursor.ready() for cursor in cursors):
        parts = [cursor.take(count) for cursor in cursors]
        keyed = [(cursor.file, part) for cursor, part in zip(cursors, parts, strict=True) if part.ids and use_ids]
        for file, part in keyed[1:]:
            _check_order(*keyed[0], file, part)
        ids: list[str] = []
        if named := [(file, part) for file, part in keyed if file.has_ids]:
            seen.add(*named[0])
            ids = named[0][1].ids
        yield _side_by_side(parts, ids)
    # Blank lines after the last utterance are not a difference.
    if sum(len(batch.without_blank_end()) for cursor in cursors for batch in cursor):
        counts = ", ".join(f"{each.file.name} has {counted(each.count, each.file.unit)}" for each in cursors)
        error = UnequalCountsError(
            f"The utterances cannot be paired in order: {counts}. Give each utterance one line, left empty for "
            "silence, or give the files ids, or score each as one text with --document."
        )
        error.counts = tuple(cursor.count for cursor in cursors)
        raise error


def _check_order(first: Transcript, expected: Batch, file: Transcript, batch: Batch) -> None:
    for place, want, got in zip(batch.places, expected.ids, batch.ids, strict=True):
        if want != got:
            column = file.order_column or first.order_column
            fix = f"Pair by id with --id-column {quote(column)}" if column else "Give every file ids"
            raise InputError(
                f"{file.name}, {file.unit} {place}: has {quote(got)} where {first.name} has {quote(want)}, so the rows "
                f"may be in another order. {fix}, or pair in file order with --id-column none."
            )


class _Follower:
    """A file searched for the first file's ids. It streams while the order is the same, and is indexed from then on."""

    def __init__(self, cursor: _Cursor) -> None:
        self.file = cursor.file
        self.missing: list[str] = []
        self._cursor = cursor
        self._rest: Batch | None = None
        self._rows: dict[str, int] = {}

    def _index(self, rest: Batch) -> Batch:
        rest.extend(self._cursor.take())
        self._rows = dict(zip(rest.ids, range(len(rest)), strict=True))
        if len(self._rows) < len(rest):
            _refuse_duplicates(self.file, rest, set())
        return rest

    def find(self, ids: list[str]) -> Batch:
        """The utterances with these ids. One that is missing has an empty id and text."""
        if self._rest is None:
            part = self._cursor.take(len(ids))
            if part.ids == ids:
                return part
            self._rest = self._index(part)
        rows = [self._rows.pop(id_, None) for id_ in ids]
        self.missing += [id_ for id_, row in zip(ids, rows, strict=True) if row is None]
        return self._rest.pick(rows)

    def extra(self, seen: _Seen) -> list[str]:
        """The ids left over once the first file has ended."""
        if self._rest is None:
            self._rest = self._index(self._cursor.take(0))
        if repeated := seen.among(list(self._rows)):
            _refuse_duplicates(self.file, self._rest.pick(list(self._rows.values())), repeated)
        return list(self._rows)


def _by_id(cursors: Sequence[_Cursor], unmatched: str, notes: list[str]) -> Iterator[Batch]:
    lead, followers = cursors[0].file, [_Follower(cursor) for cursor in cursors[1:]]
    seen = _Seen()
    common = 0
    for batch in cursors[0]:
        seen.add(lead, batch)
        before = [len(follower.missing) for follower in followers]
        paired = _side_by_side([batch, *(follower.find(batch.ids) for follower in followers)], batch.ids)
        absent = {id_ for follower, n in zip(followers, before, strict=True) for id_ in follower.missing[n:]}
        common += len(batch) - len(absent)
        if absent and unmatched == "drop":
            yield paired.pick([row for row, id_ in enumerate(batch.ids) if id_ not in absent])
        elif unmatched != "error" or common == seen.count:
            yield paired

    extras = [follower.extra(seen) for follower in followers]
    gaps = [(follower.file, lead, follower.missing) for follower in followers]
    gaps += [(lead, follower.file, ids) for follower, ids in zip(followers, extras, strict=True)]
    extra = list(dict.fromkeys(chain(*extras)))
    if not (odd := seen.count - common + len(extra)):
        return
    listed = " ".join(
        f"{a.name} lacks {counted(len(ids), 'id')} of {b.name}: {quote_some(ids)}." for a, b, ids in gaps if ids
    )
    if not common:
        raise InputError(
            f"No id is in every file. {listed} Check --id-column, or pair in file order with --id-column none."
        )
    if unmatched == "error":
        raise InputError(f"{listed} Score the absent side as empty with --unmatched empty, or use --unmatched drop.")
    if unmatched == "drop":
        notes.append(f"Dropped {counted(odd, 'unmatched id')}, and kept the {common:,} that every file has.")
        return
    notes.append(f"Scored {counted(odd, 'unmatched id')} with the absent side empty.")
    blank = Batch(
        [0] * len(extra), [[""] * len(extra) for _ in lead.labels], groups=[""] * len(extra) * lead.has_groups
    )
    yield _side_by_side([blank, *(follower.find(extra) for follower in followers)], extra)


def _as_documents(cursors: Sequence[_Cursor]) -> Batch:
    """Each column as one text, in file order, or in the first file's order where the ids are the same."""
    wholes = [cursor.take() for cursor in cursors]
    texts = []
    for cursor, whole in zip(cursors, wholes, strict=True):
        rows = {id_: row for row, id_ in enumerate(whole.ids)}
        if cursor.file.has_ids and cursor.file.header is None:
            _refuse_duplicates(cursor.file, whole, set())
        same_ids = cursor.file.has_ids and len(rows) == len(whole) and sorted(rows) == sorted(wholes[0].ids)
        for column in (whole.pick([rows[id_] for id_ in wholes[0].ids]) if same_ids else whole).texts:
            if sum(map(len, column)) > limits.FIELD_CHARACTERS:
                raise LimitError(
                    f"{cursor.file.name}: is over {limits.FIELD_CHARACTERS:,} characters as one document. Split it."
                )
            texts.append([" ".join(filter(None, map(str.strip, column)))])
            if not texts[-1][0]:
                cursor.file.notes.append(f"{cursor.file.name} has no text.")
    return Batch([1], texts, ids=["1"])
