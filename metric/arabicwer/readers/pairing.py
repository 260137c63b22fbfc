"""Lining up the utterances of several files: by what names the clip, or else by order."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from pathlib import PurePath
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arabicwer.corpus import AUDIO, GROUP
from arabicwer.errors import InputError, UnequalCountsError
from arabicwer.messages import Message
from arabicwer.readers.links import Link, is_counter, link, rows_by_name
from arabicwer.readers.options import HYP, REF, Request, quote
from arabicwer.readers.storage import BLANK, UNKNOWN, StoredColumn
from arabicwer.readers.transcript import CLUE, INDEX, KEY, METADATA, Transcript
from arabicwer.sequences import numbered

_TABLES = ("tsv", "csv", "json", "jsonl", "parquet", "xlsx", "lhotse", "log", "report")
"""A system that is run over one of these writes its lines in the same order, often without the ids."""


def paired(files: Sequence[Transcript], request: Request) -> list[Transcript]:
    """The same files, with the same utterance in each row."""
    for file in files:
        if not len(file):
            raise InputError(Message("It has no utterances."), file.name, Message("Check that it was written in full."))
    keyed, bare = [file for file in files if KEY in file], [file for file in files if KEY not in file]
    if keyed and bare:
        if any(file.format not in _TABLES for file in keyed):
            cause = Message("It has no ids, but {other} has.", other=keyed[0].name)
            raise _id_error(cause, Message("Give both the same ids."), keyed[0], bare[0])
        request.note(
            Message(
                "{file} has no ids, so it was paired with {other} in file order.",
                file=bare[0].name,
                other=keyed[0].name,
            )
        )
    files = _by_name(files, request) if len(files) > 1 and not bare else _by_order(files, request)
    for file in files[1:]:
        for label in filter(files[0].of(CLUE).__contains__, file.of(CLUE)):
            first_names, second_names = files[0].of(CLUE)[label], file.of(CLUE)[label]
            if sum(map(hash, first_names)) == sum(
                map(hash, second_names)
            ):  # the same values, so they must be in one order
                _check_order(files[0], file, Link(label, first_names, second_names))
    return files


def _agreement(first: Transcript, second: Transcript) -> tuple[float, int]:
    """Of the last rows, the share that resemble the row beside them, and how many resemble another row instead."""
    end = min(len(first), len(second))
    rows = slice(max(end - 100, 0), end)
    left, right = ([set((text or "")[:500].split()) for text in file.text[rows]] for file in (first, second))
    pairs = list(zip(right, left, strict=True))
    share = sum(len(words) <= 2 * len(words & beside) for words, beside in pairs) / len(pairs)
    strays = [words for words, beside in pairs if len(words) > 1 and 5 * len(words & beside) < len(words)]
    return share, sum(any(2 * len(words & other) > max(len(words), len(other)) for other in left) for words in strays)


def _id_error(
    cause: Message, remedy: Message, first: Transcript, second: Transcript, row: int | None = None
) -> InputError:
    """It offers to ignore the ids only where the texts show that the rows are in the same order."""
    share, moved = _agreement(first, second)
    if len(first) == len(second) and share > 0.5 and not moved:
        remedy = Message("The rows seem to be in the same order. If so, pair them with {option:id_column=none}.")
    return InputError(cause, second.name if row is None else second.place(row), remedy)


def _first_difference(names: Link) -> int | None:
    pairs = enumerate(zip(names.first, names.second, strict=False))
    return next((row for row, (first, second) in pairs if first and second and first != second), None)


def _check_order(first: Transcript, second: Transcript, names: Link) -> None:
    row = _first_difference(names)
    if row is not None:
        cause = Message(
            "It has {second} where {other} has {first}, so the rows may be in another order.",
            other=first.name,
            first=quote(names.first[row]),
            second=quote(names.second[row]),
        )
        raise _id_error(
            cause,
            Message(
                "Put the files in one order, or name a column that identifies the clip in every file with "
                "{option:id_column}."
            ),
            first,
            second,
            row,
        )


def _check_clips(first: Transcript, second: Transcript, clips: Link) -> None:
    row = _first_difference(clips)
    if row is not None:
        cause = Message(
            "It has the audio {second} where {other} has {first} under the same id.",
            other=first.name,
            first=quote(clips.first[row]),
            second=quote(clips.second[row]),
        )
        raise _id_error(
            cause, Message("Name the column that identifies the clip with {option:id_column}."), first, second, row
        )


def _by_order(files: Sequence[Transcript], request: Request) -> list[Transcript]:
    longest, shortest = max(files, key=_written_rows), min(files, key=len)
    size = _written_rows(longest) or len(shortest)
    if len(shortest) < size:
        first, second = (file for file in files if file is shortest or file is longest)
        cause = Message(
            "The utterances cannot be paired in order: {first} has {count:,}, and {second} has {other:,}.",
            first=first.name,
            count=len(first),
            second=second.name,
            other=len(second),
        )
        error = UnequalCountsError(
            cause,
            remedy=Message(
                "Give each utterance one line, left empty for silence, or give the files ids. If each file is one "
                "recording, use {option:document=True}."
            ),
        )
        error.counts = tuple(map(len, files))
        raise error
    files = [file if len(file) == size else file.take(np.arange(size)) for file in files]
    named = [file for file in files if file.of(KEY, INDEX)]
    for file in named[1:]:
        indexes = Link("", named[0][INDEX], file[INDEX]) if INDEX in named[0] and INDEX in file else None
        names = link(named[0], file, KEY, INDEX) or indexes
        if names:
            _check_order(named[0], file, names)
    for file in files[1:]:
        if request["id_column"] != "none" and _agreement(files[0], file)[1] > max(min(size, 100) / 3, 2):
            raise InputError(
                Message(
                    "Its rows match other rows of {other} than those beside them, so the files are in different "
                    "orders.",
                    other=files[0].name,
                ),
                file.name,
                Message("Put them in one order, or give both ids."),
            )
    request.log.pairing.append(Message("Paired in file order.") if len(files) > 1 else Message("Paired by row."))
    return files


def _written_rows(file: Transcript) -> int:
    """The rows up to the last with an id or a text. Blank lines after it are utterances only if another file's are."""
    columns = [*file.of(KEY).values(), *file.texts]
    for start in reversed(range(0, len(file), 1000)):
        rows = zip(count(start + 1), *(column[start : start + 1000] for column in columns))
        written = [number for number, *cells in rows if any(cell and cell.strip() for cell in cells)]
        if written:
            return written[-1]
    return 0


def _link_to(lead: Transcript, file: Transcript) -> Link:
    names = link(lead, file)
    are_counters = names and is_counter(names.first) and is_counter(names.second)
    if not names or (are_counters and names.first[0] != names.second[0]):  # one counts from 0, and one from 1
        first_names, second_names = (quote(*each[KEY][:4], most=3) for each in (lead, file))
        cause = Message(
            "Its ids are not those of {other}: it has {second}, and that has {first}.",
            other=lead.name,
            first=first_names,
            second=second_names,
        )
        raise _id_error(
            cause,
            Message(
                "Give both the same ids, or name the right columns with {option:ref_id_column} and "
                "{option:hyp_id_column}."
            ),
            lead,
            file,
        )
    if not (names.label in lead.of(AUDIO) and names.first.equals(names.second)):  # a manifest may repeat a row
        for one, other, ids in ((lead, file, names.first), (file, lead, names.second)):
            if ids.repeated is not None:
                cause = Message("Duplicate id {id}.", id=quote(ids[ids.repeated]))
                raise _id_error(cause, Message("Make the ids unique."), other, one, ids.repeated)
    return names


def _by_name(files: Sequence[Transcript], request: Request) -> list[Transcript]:
    links = [_link_to(files[0], file) for file in files[1:]]
    request.log.pairing.append(
        Message("Paired by {columns}.", columns=quote(*dict.fromkeys(names.label for names in links)))
    )
    if not all(names.first.equals(names.second) for names in links):
        files = _rearranged(files, links, request)
    is_chosen = any(request[option] for option in ("id_column", "ref_id_column", "hyp_id_column"))
    for file, names in zip(files[1:], links, strict=True):
        if AUDIO in files[0] and AUDIO in file and names.label not in files[0].of(AUDIO) and not is_chosen:
            as_written = Link("", files[0][AUDIO], file[AUDIO]) if is_counter(names.first) else None
            clips = link(files[0], file, AUDIO) or as_written
            if clips:
                _check_clips(files[0], file, clips)
    return list(files)


def _rearranged(files: Sequence[Transcript], links: Sequence[Link], request: Request) -> list[Transcript]:
    """Put the rows of every file in one order, and deal with those that some file lacks."""
    rows, extra = rows_by_name(len(files[0]), links)
    absent, ids = rows == UNKNOWN, StoredColumn(request.store)
    ids += links[0].first if extra or files[0][KEY].repeated is not None else files[0][KEY]
    ids.extend([extra])
    if request["system_column"] and GROUP in files[0]:  # a system may lack a whole group
        groups = np.append(numbered(files[0][GROUP])[0], np.full(len(extra), -1))
        for n, file in enumerate(files):
            if REF not in file:
                absent[n] &= np.isin(groups, groups[~absent[n]]) | (groups < 0)
    kept = _kept_rows(files, absent, ids, request)
    aligned = []
    for file, own, lacks in zip(files, rows[:, kept], absent[:, kept], strict=True):
        if np.array_equal(own, np.arange(len(file))):
            aligned.append(file)
        else:
            moved, texts = file.without(KEY, INDEX, HYP).take(own), np.where(lacks, BLANK, own)
            moved.columns[HYP] = {label: column.take(texts) for label, column in file.of(HYP).items()}
            aligned.append(moved)
    return [aligned[0].having(key=ids if len(kept) == len(ids) else ids.take(kept)), *aligned[1:]]


def _kept_rows(
    files: Sequence[Transcript], absent: NDArray[Any], ids: StoredColumn, request: Request
) -> NDArray[np.intp]:
    odd, choice = absent.any(axis=0), request["unmatched"] or "error"
    if odd.any() and choice == "error":
        n = next((n for n in range(1, len(files)) if absent[n].any()), 0)
        lacking = np.flatnonzero(absent[n])
        other, shown = files[int(absent[:, lacking[0]].argmin())].title, quote(*ids.take(lacking[:11]))
        remedy = (
            Message("If the system wrote nothing for them, use {option:unmatched=empty}.")
            if HYP in files[n]
            else Message("To score only the ids that every file has, use {option:unmatched=drop}.")
        )
        if n and absent[0].any():
            remedy = Message(
                "It also has ids that the references lack. Correct the ids, or score only those that every "
                "file has with {option:unmatched=drop}."
            )
        raise InputError(
            Message("It lacks {count:,} of the ids in {other}: {ids}.", count=len(lacking), other=other, ids=shown),
            files[n].title,
            remedy,
        )
    if odd.any() and choice == "drop":
        request.note(Message("Dropped the ids that some file lacks: {count:,}.", count=int(odd.sum())))
    elif odd.any():
        request.note(
            Message(
                "Ids that some file lacks: {count:,}. An absent hypothesis was scored as empty, and so was a "
                "reference that no file has.",
                count=int(odd.sum()),
            )
        )
        request.log.has_absent_texts = True
    if choice == "drop" and odd.all():
        raise InputError(Message("No id is in every file."))
    kept = np.flatnonzero(~odd) if choice == "drop" else np.arange(len(ids))
    request.log.dropped += len(ids) - len(kept)
    return kept


def merged(files: Sequence[Transcript], *, are_named: bool) -> Transcript:
    """Paired files as one. Ids and metadata come from the first file that has them."""
    whole = replace(files[0], columns=dict(files[0].columns))
    for file in files[1:]:
        for role in filter(file.__contains__, (KEY, *METADATA)):
            if role not in whole:
                whole.columns[role] = file.of(role)
            elif role in METADATA and None in whole[role]:
                whole = whole.having(**{role: whole[role].map(_first_known, file[role])})
    references = [column for file in files for column in file.of(REF).values()]
    whole.columns[REF] = {str(n): column for n, column in enumerate(references)}
    columns = [column for file in files for column in file.of(HYP).values()]
    whole.columns[HYP] = dict(zip(_system_names(files, are_named=are_named), columns, strict=True))
    return whole


def _first_known(first: object, second: object) -> object:
    return second if first is None else first


def _system_names(files: Sequence[Transcript], *, are_named: bool) -> list[str]:
    """The shortest names that tell the systems apart: their columns', their files', their paths, or numbers too."""
    holders = [file for file in files if HYP in file]
    if len(files) == 1 or (len(holders) == 1 and len(holders[0].of(HYP)) > 1):
        return list(holders[0].of(HYP))
    labels = [(file, f":{label}" if len(file.of(HYP)) > 1 else "") for file in holders for label in file.of(HYP)]
    paths = [(file.system or file.name) + label for file, label in labels]
    short = paths if are_named else [PurePath(p).name.removesuffix(".txt") or p for p in paths]
    return distinct_names(short, paths)


def distinct_names(short: list[str], paths: list[str]) -> list[str]:
    """Short names if they all differ; or else paths, with numbers if need be."""
    numbered = [f"{path} ({n})" for n, path in enumerate(paths, 1)]
    return next((form for form in (short, paths) if len(set(form)) == len(paths)), numbered)
