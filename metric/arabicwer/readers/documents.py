"""Making rows that can be paired out of pieces of recordings: a reference's segments, or whole documents."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import PurePath
from typing import Any

from arabicwer.corpus import AUDIO, CLUSTER, END, GROUP, RECORDING, SPEAKER, START
from arabicwer.errors import InputError, LimitError
from arabicwer.messages import Message
from arabicwer.readers import timing
from arabicwer.readers.links import link, rows_by_name
from arabicwer.readers.options import HYP, REF, Request, quote
from arabicwer.readers.resemblance import mean_resemblance
from arabicwer.readers.storage import StoredColumn
from arabicwer.readers.transcript import FILE, KEY, SEGMENTED, Transcript
from arabicwer.sequences import numbered

MAX_PIECES = 5_000_000
"""Words, cues or lines to be joined in one file or folder, which is held in memory: about 600 hours of words."""


def comparable(files: Sequence[Transcript], request: Request) -> list[Transcript]:
    """The files with rows that are utterances."""
    if not (request["document"] or any(file.in_pieces for file in files)):
        return list(files)
    for file in files:
        if len(file) > MAX_PIECES:
            raise LimitError(
                Message("It has over {limit:,} timed words, cues or lines to join.", limit=MAX_PIECES),
                file.name,
                Message("Score its recordings in parts."),
            )
        if any(None in column for column in file.of(HYP).values()):
            raise InputError(Message("A system lacks a test set, so its text is no whole document."), file.name)
        if RECORDING in file and None in file[RECORDING] and any(each.in_pieces for each in files):
            raise InputError(
                Message("It has no id in column {column}.", column=quote(*file.of(RECORDING))),
                file.place(file[RECORDING][:].index(None)),
                Message("Fill it in."),
            )
    lead = files[0]
    files = [lead, *(_with_recordings(file, lead) for file in files[1:])]
    has_words = all(file.format == "ctm" and _shares_recordings(lead, file) for file in files if HYP in file)
    if RECORDING in lead and timing.is_timed(lead) and (lead.format in SEGMENTED or (has_words and not lead.in_pieces)):
        files = timing.by_segment(files, request)
        if not (request["document"] or any(file.in_pieces for file in files)):
            return files
    named = [file for file in files if file.in_pieces and RECORDING in file]
    is_several = any(len(set(file[RECORDING])) > 1 for file in named)
    if is_several or (named and not request["document"] and all(file.of(KEY, RECORDING) for file in files)):
        have = [RECORDING in file and (file.in_pieces or _shares_recordings(file, named[0])) for file in files]
        files = [_joined(file, RECORDING, request) if has else file for file, has in zip(files, have, strict=True)]
        return [file.without(KEY) for file in files] if request["id_column"] == "none" else files
    request.log.pairing.append(Message("Paired as whole documents."))
    return [_joined(file, None, request) for file in _in_spoken_order(files)]


def _in_spoken_order(files: list[Transcript]) -> list[Transcript]:
    """Each file's rows by its own times, or else by those of the first file whose rows it shares."""
    orders = list(map(_by_time, files))
    timed = [(file, order) for file, order in zip(files, orders, strict=True) if order]
    lead, lead_order = timed[0] if timed else (files[0], None)
    result = []
    for file, order in zip(files, orders, strict=True):
        own = order or _rows_like(lead, lead_order or list(range(len(lead))), file)
        result.append(file.take(own) if own else file)
    return result


def _by_time(file: Transcript) -> list[int] | None:
    """The rows of a table in order of time within each recording or audio file. None if it has no times."""
    if START not in file or None in file[START] or file.in_pieces:
        return None
    recordings = numbered(file.values(RECORDING if RECORDING in file else AUDIO))[0].tolist()
    starts, ends = file[START][:], file.values(END)
    order = sorted(range(len(file)), key=lambda row: (recordings[row], starts[row]))
    steps = [(before, row) for before, row in pairwise(order) if recordings[before] == recordings[row]]
    overlaps = sum(2 * starts[row] <= starts[before] + (ends[before] or starts[before]) for before, row in steps)
    if order != sorted(order) and 3 * overlaps > len(steps):
        raise InputError(
            Message("Its times start again and overlap, so the order of its rows is not certain."),
            file.name,
            Message("Add a column named recording, or remove the times to keep the order of the file."),
        )
    return order


def _shares_recordings(file: Transcript, other: Transcript) -> bool:
    return link(file, other, RECORDING) is not None


def _with_recordings(file: Transcript, lead: Transcript) -> Transcript:
    """Spell recordings as the reference does. A timed file that names none has the only one, or that of its stem."""
    names = link(lead, file, RECORDING)
    if names:
        spelling = dict(zip(names.first, lead[RECORDING], strict=True))
        recordings = [spelling.get(name, name) for name in names.second]
        return replace(file, in_pieces=file.in_pieces or lead.in_pieces).having(recording=recordings)
    is_nameless = RECORDING not in file and (file.in_pieces or START in file)
    if not (is_nameless and lead.in_pieces and RECORDING in lead) or link(lead.having(key=lead[RECORDING]), file):
        return file
    only, stem = set(lead[RECORDING]), PurePath(file.name).name.partition(".")[0]
    return replace(file, in_pieces=True).having(recording=[only.pop() if len(only) == 1 else stem] * len(file))


def _rows_like(lead: Transcript, order: list[int], file: Transcript) -> list[int] | None:
    """The rows of a file that answer to these of `lead`, if it has the same ids or is like it row by row."""
    if file is lead or len(file) != len(lead) or file.in_pieces:
        return None
    names = link(lead, file)
    if names and names.second.repeated is None:
        rows, extra = rows_by_name(len(lead), [names])
        return None if extra else rows[1][order].tolist()
    in_file_order, in_time = (
        mean_resemblance(each[:100], file.text[:100]) for each in (lead.text, lead.text.take(order))
    )
    return order if in_file_order >= in_time else None


def _joined(file: Transcript, by: str | None, request: Request) -> Transcript:
    """A row for each recording, or one in all, with the pieces in order of time and the metadata that they share."""
    parts: dict[str, list[int]] = defaultdict(list) if len(file) else {"1": []}
    for row, name in enumerate(file[by] if by else ["1"] * len(file)):
        parts[name].append(row)
    is_by_time = START in file and None not in file[START] and (by or file.in_pieces)
    if is_by_time and timing.restart(file) is not None:
        request.note(Message("{file}: its times start again, so it was read in the order of the file.", file=file.name))
    elif is_by_time:
        starts = file[START][:]
        parts = {name: sorted(rows, key=starts.__getitem__) for name, rows in parts.items()}
    whole = file.emptied(len(parts))
    for role in (REF, HYP, FILE, GROUP, CLUSTER, SPEAKER, RECORDING, AUDIO):
        join, values = _text if role in (REF, HYP) else _common, file.of(role)
        pieces = {label: _picked(column[:], parts) for label, column in values.items()}
        whole.columns[role] = {label: StoredColumn(file.store, list(map(join, own))) for label, own in pieces.items()}
        if role in (GROUP, CLUSTER) and values and None in whole[role] and None not in file[role]:
            document = quote(list(parts)[whole[role][:].index(None)])
            if role == GROUP:
                raise InputError(
                    Message(
                        "The document {document} is scored whole, but its parts are in different groups.",
                        document=document,
                    ),
                    file.name,
                    Message("Leave out {option:group_by}."),
                )
            raise InputError(
                Message(
                    "The document {document} is scored whole, but its parts are in different clusters.",
                    document=document,
                ),
                file.name,
                Message("Leave out {option:cluster_by}."),
            )
    if not any(whole.text):
        request.note(Message("{file} has no text.", file=file.name))
    whole.columns[KEY] = {by or "document": StoredColumn(file.store, list(parts))}
    return whole


def _picked(values: list[Any], parts: dict[str, list[int]]) -> list[list[Any]]:
    return [[values[row] for row in rows] for rows in parts.values()]


def _text(texts: list[str | None]) -> str:
    return " ".join(filter(None, map(str.strip, filter(None, texts))))


def _common(values: list[Any]) -> Any:
    return values[0] if len(set(values)) == 1 else None
