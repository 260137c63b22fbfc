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
from arabicwer.readers.links import Link, is_counter, link, rows_by_name
from arabicwer.readers.options import HYP, REF, Request, fault, quote, said
from arabicwer.readers.storage import BLANK, UNKNOWN, Column
from arabicwer.readers.transcript import CLUE, INDEX, KEY, METADATA, Transcript

_TABLES = ("tsv", "csv", "json", "jsonl", "parquet", "xlsx", "lhotse", "icefall")
"""A system that is run over one of these writes its lines in the same order, often without the ids."""


def paired(files: Sequence[Transcript], request: Request) -> list[Transcript]:
    """The same files, with the same utterance in each row."""
    if empty := [file for file in files if not len(file)]:
        raise fault("no_utterances", empty[0].name)
    keyed, bare = [file for file in files if KEY in file], [file for file in files if KEY not in file]
    if keyed and bare:
        if any(file.format not in _TABLES for file in keyed):
            raise _mismatch("ids_on_one_side", keyed[0], bare[0])
        request.note("in_order", file=bare[0].name, other=keyed[0].name)
    files = _by_name(files, request) if len(files) > 1 and not bare else _by_order(files, request)
    for file in files[1:]:
        for label in filter(files[0].of(CLUE).__contains__, file.of(CLUE)):
            ours, theirs = files[0].of(CLUE)[label], file.of(CLUE)[label]
            if sum(map(hash, ours)) == sum(map(hash, theirs)):  # the same values, so they must be in one order
                _refuse_difference("other_order", files[0], file, Link(label, ours, theirs))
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


def _mismatch(key: str, first: Transcript, second: Transcript, row: int | None = None, **fields: object) -> InputError:
    """An error about ids. It offers to ignore them only where the texts show that the rows are in the same order."""
    share, moved = _agreement(first, second)
    fix = "ignore_ids.fix" if len(first) == len(second) and share > 0.5 and not moved else ""
    return fault(key, second.name if row is None else second.place(row), fix=fix, other=first.name, **fields)


def _refuse_difference(key: str, first: Transcript, second: Transcript, names: Link) -> None:
    for row, ours, theirs in zip(count(), names.ours, names.theirs):
        if ours and theirs and ours != theirs:
            raise _mismatch(key, first, second, row, ours=quote(ours), theirs=quote(theirs))


def _by_order(files: Sequence[Transcript], request: Request) -> list[Transcript]:
    longest, shortest = max(files, key=_written_rows), min(files, key=len)
    size = _written_rows(longest) or len(shortest)
    if len(shortest) < size:
        first, second = (file for file in files if file is shortest or file is longest)
        cause = said("unequal", first=first.name, count=len(first), second=second.name, other=len(second))
        error = UnequalCountsError(cause, remedy=said("unequal.fix"))
        error.counts = tuple(map(len, files))
        raise error
    files = [file if len(file) == size else file.take(np.arange(size)) for file in files]
    named = [file for file in files if file.of(KEY, INDEX)]
    for file in named[1:]:
        indexes = Link("", named[0][INDEX], file[INDEX]) if INDEX in named[0] and INDEX in file else None
        if names := link(named[0], file, KEY, INDEX) or indexes:
            _refuse_difference("other_order", named[0], file, names)
    for file in files[1:] if request["id_column"] != "none" else ():
        if _agreement(files[0], file)[1] > max(min(size, 100) / 3, 2):
            raise fault("out_of_step", file.name, other=files[0].name)
    request.log.pairing.append(said("by_order" if len(files) > 1 else "by_row"))
    return files


def _written_rows(file: Transcript) -> int:
    """The rows up to the last with an id or a text. Blank lines after it are utterances only if another file's are."""
    columns = [*file.of(KEY).values(), *file.texts]
    for start in reversed(range(0, len(file), 1000)):
        rows = zip(count(start + 1), *(column[start : start + 1000] for column in columns))
        if written := [number for number, *cells in rows if any(cell and cell.strip() for cell in cells)]:
            return written[-1]
    return 0


def _link_to(lead: Transcript, file: Transcript) -> Link:
    names = link(lead, file)
    are_counters = names and is_counter(names.ours) and is_counter(names.theirs)
    if not names or (are_counters and names.ours[0] != names.theirs[0]):  # one counts from 0, and one from 1
        ours, theirs = (quote(*each[KEY][:4], most=3) for each in (lead, file))
        raise _mismatch("no_common_id", lead, file, ours=ours, theirs=theirs)
    if not (names.label in lead.of(AUDIO) and names.ours.equals(names.theirs)):  # a manifest may repeat a row
        for one, other, ids in ((lead, file, names.ours), (file, lead, names.theirs)):
            if (row := ids.repeated) is not None:
                raise _mismatch("duplicate_id", other, one, row, id=quote(ids[row]))
    return names


def _by_name(files: Sequence[Transcript], request: Request) -> list[Transcript]:
    links = [_link_to(files[0], file) for file in files[1:]]
    request.log.pairing.append(said("by_name", columns=quote(*dict.fromkeys(names.label for names in links))))
    if not all(names.ours.equals(names.theirs) for names in links):
        files = _rearranged(files, links, request)
    is_chosen = any(request[option] for option in ("id_column", "ref_id_column", "hyp_id_column"))
    for file, names in zip(files[1:], links, strict=True):
        if AUDIO in files[0] and AUDIO in file and names.label not in files[0].of(AUDIO) and not is_chosen:
            as_written = Link("", files[0][AUDIO], file[AUDIO]) if is_counter(names.ours) else None
            if clips := link(files[0], file, AUDIO) or as_written:
                _refuse_difference("other_clip", files[0], file, clips)
    return list(files)


def _rearranged(files: Sequence[Transcript], links: Sequence[Link], request: Request) -> list[Transcript]:
    """Put the rows of every file in one order, and deal with those that some file lacks."""
    rows, extra = rows_by_name(len(files[0]), links)
    absent, ids = rows == UNKNOWN, Column(request.store)
    ids += links[0].ours if extra or files[0][KEY].repeated is not None else files[0][KEY]
    ids.extend([extra])
    if request["system_column"] and GROUP in files[0]:  # a system may lack a whole group
        numbers: dict[str | None, int] = {}
        groups = np.array([numbers.setdefault(group, len(numbers)) for group in files[0][GROUP]] + [-1] * len(extra))
        for lacks in (lacks for file, lacks in zip(files, absent, strict=True) if REF not in file):
            lacks &= np.isin(groups, groups[~lacks]) | (groups < 0)  # noqa: PLW2901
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


def _kept_rows(files: Sequence[Transcript], absent: NDArray[Any], ids: Column, request: Request) -> NDArray[np.intp]:
    odd, choice = absent.any(axis=0), request["unmatched"] or "error"
    if odd.any() and choice == "error":
        n = next((n for n in range(1, len(files)) if absent[n].any()), 0)
        lacking = np.flatnonzero(absent[n])
        fix = "unmatched.both" if n and absent[0].any() else "unmatched.hyp" if HYP in files[n] else "unmatched.ref"
        other, shown = files[int(absent[:, lacking[0]].argmin())].title, quote(*ids.take(lacking[:11]))
        raise fault("unmatched", files[n].title, fix=fix, count=len(lacking), other=other, ids=shown)
    if odd.any():
        request.note(f"unmatched.{choice}", count=int(odd.sum()))
    if choice == "drop" and odd.all():
        raise fault("none_left")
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


def _first_known(ours: object, theirs: object) -> object:
    return theirs if ours is None else ours


def _system_names(files: Sequence[Transcript], *, are_named: bool) -> list[str]:
    """The shortest names that tell the systems apart: their columns', their files', their paths, or numbers too."""
    holders = [file for file in files if HYP in file]
    if len(files) == 1 or (len(holders) == 1 and len(holders[0].of(HYP)) > 1):
        return list(holders[0].of(HYP))
    labels = [(file, f":{label}" if len(file.of(HYP)) > 1 else "") for file in holders for label in file.of(HYP)]
    paths = [(file.system or file.name) + label for file, label in labels]
    short = paths if are_named else [PurePath(p).name.removesuffix(".txt") or p for p in paths]
    numbered = [f"{path} ({n})" for n, path in enumerate(paths, 1)]
    return next((form for form in (short, paths) if len(set(form)) == len(paths)), numbered)
