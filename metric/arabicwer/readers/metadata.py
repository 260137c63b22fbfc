"""Groups, clusters and speakers that come from another file, or from the id."""

import re
from dataclasses import replace
from functools import partial
from pathlib import PurePath

from arabicwer.corpus import CLUSTER, GROUP, RECORDING, SPEAKER
from arabicwer.errors import InputError
from arabicwer.messages import Message, Option
from arabicwer.readers import tables
from arabicwer.readers.files import read_file, read_table
from arabicwer.readers.formats import delimited
from arabicwer.readers.layout.delimiters import find_dialect
from arabicwer.readers.layout.detect import EXTENSIONS, extension
from arabicwer.readers.layout.header import count_known, with_header
from arabicwer.readers.links import link
from arabicwer.readers.options import Request, no_such_column, quote
from arabicwer.readers.sources import PADDING, Lines, Source, name_of, opened
from arabicwer.readers.storage import UNKNOWN
from arabicwer.readers.transcript import KEY, METADATA, Transcript

_KALDI_WORDS = {"utt": "id", "spk": SPEAKER, "reco": RECORDING, "dur": "duration"}
_KALDI_FILES = {"segments": ["id", "recording", "start", "end"], "wav.scp": ["id", "audio"]}


def _read(source: Source, request: Request) -> Transcript:
    """A table, or lines of an id and a value. Those are named as in Kaldi's `utt2spk`, or else after the file."""
    name = PurePath(name_of(source)).name
    mapping = re.search(r"(utt|spk|reco)2([a-z]+)", name)
    header = [_KALDI_WORDS.get(word, word) for word in mapping.groups()] if mapping else _KALDI_FILES.get(name)
    if extension(name) in EXTENSIONS:
        return read_file(source, request)
    with opened(source, request) as file:
        text = Lines(file)
        if not header and any(count_known(re.split("[\t,;]", line), request) for line in text.sample[:1]):
            return read_table(
                with_header(delimited.grid(text, find_dialect(text, "tsv", request), request), request), request
            )
        header = header or ["id", "_".join(name.partition(".")[0].split()) or "value"]
        numbered = (row for block in text for row in zip(*block, strict=True))
        cells = ((n, *line.strip(PADDING).split(None, len(header) - 1), *[None] * 3) for n, line in numbered)
        rows = [row[: len(header) + 1] for row in cells if row[1]]
    return read_table(tables.fixed_table(text.name, "kaldi", " ".join(header), [tables.by_columns(rows)]), request)


def joined(whole: Transcript, source: Source, request: Request) -> Transcript:
    """Add a file's metadata, by the id or else by the speaker or the recording."""
    own = {option: request[option] for option in ("group_by", "cluster_by", "id_column", "encoding", "max_bytes")}
    table = _read(source, replace(request, sides=(), options={k: v for k, v in own.items() if v != "none"}))
    choices = ([KEY], [RECORDING], [SPEAKER], [KEY, RECORDING], [KEY, SPEAKER])
    links = (link(whole, table, *roles) for roles in choices)
    found = next(filter(None, links), None)
    if not found:
        raise InputError(
            Message("It names none of the utterances, recordings or speakers."),
            table.name,
            Message("Give it a column of their ids."),
        )
    roles = [role for role in METADATA if role in table]
    index: dict[str, int] = {}
    values = list(zip(found.second, *(table[role] for role in roles), strict=True))
    for row, value in enumerate(values):
        if values[index.setdefault(value[0], row)] != value:
            raise InputError(
                Message("Duplicate id {id}.", id=quote(value[0])), table.place(row), Message("Make the ids unique.")
            )
    rows = [index.get(name, UNKNOWN) for name in found.first]
    if UNKNOWN in rows:
        lacking = list(dict.fromkeys(name for name in found.first if name not in index))
        raise InputError(
            Message(
                "It lacks {count:,} of the ids in {other}: {ids}.",
                count=len(lacking),
                other=whole.name,
                ids=quote(*lacking),
            ),
            table.name,
            Message("Add a row for each."),
        )
    return whole.having(**{role: table[role].take(rows) for role in roles})


def with_choices(whole: Transcript, request: Request) -> Transcript:
    """Fill the groups and clusters that no column gave: from the speaker, the recording, or part of the id."""
    for role, option in ((GROUP, "group_by"), (CLUSTER, "cluster_by")):
        name = request[option]
        if name is None or role in whole:
            continue
        span = re.fullmatch(r"id:(-?[1-9]\d?)(?:\.\.(-?[1-9]\d?))?", name)
        if name == "none" and role == CLUSTER:
            whole = whole.having(cluster=[None] * len(whole))
        elif name.lower() in (SPEAKER, RECORDING) and name.lower() in whole:
            whole = whole.having(**{role: whole[name.lower()]})
        elif span and KEY in whole:
            part = partial(part_of, first=int(span[1]), last=int(span[2] or span[1]))
            whole = whole.having(**{role: whole[KEY].map(partial(_within_set, request)).map(part)})
        else:
            remedy = Message(
                "Name one of them, join a table with {option:metadata}, or take part of the id as in {example}.",
                example=Option(option, "id:1"),
            )
            raise InputError(no_such_column(option, [name], request.log.columns), remedy=remedy)
    return whole


def _within_set(request: Request, id_: str) -> str:
    """An id as its own file had it."""
    test_set, _, own = id_.partition("/")
    return own if own and test_set in request.log.test_sets else id_


def part_of(id_: str, first: int, last: int) -> str:
    """Some parts of an id, counted from 1, or from -1 at its end.

    >>> part_of("news_12_0.5_8.2", 1, 1), part_of("news_12_0.5_8.2", 1, -3)
    ('news', 'news_12')
    """
    parts = list(re.finditer(r"[^-_/:@#\s]+", id_))
    start, end = (n - 1 if n > 0 else len(parts) + n for n in (first, last))
    if not 0 <= start <= end < len(parts):
        raise InputError(
            Message("The id {id} has too few parts: {count}.", id=quote(id_), count=len(parts)),
            remedy=Message("Parts are separated by _ - / : @ # or a space."),
        )
    return id_[parts[start].start() : parts[end].end()]
