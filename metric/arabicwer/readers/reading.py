"""The functions that callers use."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from typing import Unpack

from arabicwer.corpus import CLUSTER, GROUP, Corpus, Provenance
from arabicwer.errors import InputError
from arabicwer.limits import CHUNK_CHARACTERS, CHUNK_PAIRS
from arabicwer.readers import buckwalter, columns
from arabicwer.readers.formats import open_transcripts
from arabicwer.readers.messages import quote, quote_some
from arabicwer.readers.options import (
    COLUMN_FLAGS,
    ReadOptions,
    Request,
    Side,
    check_options,
    ignores_ids,
    named_columns,
)
from arabicwer.readers.pairing import pair
from arabicwer.readers.pairs import Matched, Pairs
from arabicwer.readers.sources import Source
from arabicwer.readers.transcript import Batch, Transcript


def read_corpus(
    references: Sequence[Source], hypotheses: Sequence[Source] = (), **options: Unpack[ReadOptions]
) -> Corpus:
    """Read one file of pairs, or files for each side."""
    named = {GROUP: options.get("group_by"), CLUSTER: options.get("cluster_by")}
    names = {role: name for role, name in named.items() if name}
    whole = read_matched(references, hypotheses, **options)
    metadata = {GROUP: whole.groups} if whole.groups else {}
    if CLUSTER in names:
        options["group_by"] = names[CLUSTER]
        metadata[CLUSTER] = read_matched(references, hypotheses, **options).groups or []
    others = ([text if text.strip() else None for text in column] for column in whole.references[1:])
    syntax = bool(options.get("alternatives")) or str(references[0]).endswith(".trn")
    provenance = Provenance(notes=tuple(whole.notes), names=names)
    return Corpus((whole.references[0], *others), whole.systems, whole.ids, metadata, syntax, provenance)


def read_pairs(source: Source, hypothesis_source: Source | None = None, **options: Unpack[ReadOptions]) -> Pairs:
    """Read one file of pairs, or a file of references and one of hypotheses."""
    for side, flag in COLUMN_FLAGS.items():
        if len(named_columns(options, side)) > 1:
            raise InputError(f"{flag} can name only one column here.")
    whole = read_matched([source], [] if hypothesis_source is None else [hypothesis_source], **options)
    return Pairs(whole.ids, whole.references[0], whole.hypotheses[0], whole.groups, whole.notes)


def read_matched(
    references: Sequence[Source], hypotheses: Sequence[Source] = (), **options: Unpack[ReadOptions]
) -> Matched:
    """Read several references or several systems, in the first reference's order.

    With no `hypotheses`, the one source is a table that holds both sides. `ref_column` and `hyp_column` may be lists.
    """
    return gathered(stream_matched(references, hypotheses, **options))


def gathered(chunks: Iterator[Matched]) -> Matched:
    whole = next(chunks)
    for chunk in chunks:
        whole.ids += chunk.ids
        whole.notes += chunk.notes
        if whole.groups is not None:
            whole.groups += chunk.groups or []
        for column, more in zip(whole.references + whole.hypotheses, chunk.references + chunk.hypotheses, strict=True):
            column.extend(more)
    return whole


def stream_matched(
    references: Sequence[Source], hypotheses: Sequence[Source] = (), **options: Unpack[ReadOptions]
) -> Iterator[Matched]:
    """`read_matched` in chunks of a few thousand utterances.

    The last chunk carries the notes. A fault late in a file is raised after the chunks before it.
    """
    check_options(options)
    if not references or (not hypotheses and len(references) > 1):
        raise InputError("Give one file of pairs, or files for both sides with --ref and --hyp.")
    first: tuple[Side, ...] = ("reference",) if hypotheses else ("reference", "hypothesis")
    wanted = [(source, Request(first, options)) for source in references]
    wanted += [(source, Request(("hypothesis",), options)) for source in hypotheses]
    with ExitStack() as stack:
        files = open_transcripts(stack, wanted)
        _check_columns(files[: len(references)], files[-len(hypotheses) :], options)
        names = [name for file in files for name in _names(file, alone=len(files) == 1)]
        split = sum(len(file.labels) for file in files[: len(references)])
        split = split if hypotheses else len(named_columns(options, "reference")) or 1
        notes: list[str] = []
        count = 0
        for batch, is_last in _chunks(pair(files, options, notes), len(names)):
            ids = batch.ids or list(map(str, range(count + 1, count + len(batch) + 1)))
            count += len(batch)
            if not count:
                raise InputError(f"{files[0].name}: has no utterances.")
            texts = (
                [list(map(buckwalter.to_arabic, c)) for c in batch.texts] if options.get("buckwalter") else batch.texts
            )
            groups = None if options.get("group_by") is None else batch.groups
            said = list(dict.fromkeys([note for file in files for note in file.notes] + notes)) if is_last else []
            yield Matched(ids, texts[:split], texts[split:], groups, said, names[:split], names[split:])


def _names(file: Transcript, *, alone: bool) -> list[str]:
    if alone:
        return file.labels
    return [file.name] if len(file.labels) == 1 else [f"{file.name}:{label}" for label in file.labels]


def _check_columns(references: Sequence[Transcript], hypotheses: Sequence[Transcript], options: ReadOptions) -> None:
    """A column that the user named must be in at least one of the files that could have it."""
    both = [*references, *hypotheses]
    for flag, name, files in (
        ("--id-column", None if ignores_ids(options) else options.get("id_column"), both),
        ("--group-by", options.get("group_by"), both),
        *(("--ref-column", name, references) for name in named_columns(options, "reference")),
        *(("--hyp-column", name, hypotheses) for name in named_columns(options, "hypothesis")),
    ):
        if name is not None and all(columns.find(file.header or [], name, file.name) is None for file in files):
            found = (
                f"{file.name} has the columns {quote_some(file.header, 20)}."
                if file.header
                else f"{file.name} is not a table."
                for file in files
            )
            raise InputError(f"{flag}: there is no column {quote(name)}. {' '.join(dict.fromkeys(found))}")


def _chunks(batches: Iterator[Batch], width: int) -> Iterator[tuple[Batch, bool]]:
    """Gather batches into chunks, and tell which is the last."""
    chunk, size = Batch([], [[] for _ in range(width)]), 0
    for batch in batches:
        for start in range(0, len(batch), CHUNK_PAIRS):
            part = batch[start : start + CHUNK_PAIRS] if len(batch) > CHUNK_PAIRS else batch
            if len(chunk) + len(part) > CHUNK_PAIRS or size > CHUNK_CHARACTERS:
                yield chunk, False
                chunk, size = chunk[:0], 0
            chunk.extend(part)
            size += sum(sum(map(len, column)) for column in part.texts)
    yield (chunk if chunk.ids else chunk.without_blank_end()), True
