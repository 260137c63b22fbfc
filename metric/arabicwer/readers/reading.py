"""From sources to a corpus, or to plain lists: read, guard, reshape, pair."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Unpack

from arabicwer import limits
from arabicwer.corpus import CLUSTER, GROUP, Corpus, Provenance
from arabicwer.errors import InputError, LimitError
from arabicwer.messages import Message
from arabicwer.readers import (
    buckwalter,
    documents,
    folder_layout,
    folders,
    guard,
    long_format,
    metadata,
    pairing,
)
from arabicwer.readers.files import read_file, with_ids
from arabicwer.readers.options import (
    CHOICES,
    HYP,
    REF,
    TEST_SET,
    ReadOptions,
    Request,
    check_systems,
    no_such_column,
    quote,
)
from arabicwer.readers.sources import Source
from arabicwer.readers.storage import Store, StoredColumn
from arabicwer.readers.transcript import FILE, KEY, METADATA, PLACE, Transcript

Sources = Sequence[Source]
_COLUMN_OPTIONS = ("id_column", "ref_id_column", "hyp_id_column", "ref_column", "hyp_column", "system_column")
_WITH_SYNTAX = ("trn", "stm")


def read_corpus(references: Sources, hypotheses: Sources = (), **options: Unpack[ReadOptions]) -> Corpus:
    r"""Read files or folders that hold both sides, or files or folders for each side.

    Args:
        references: A source for each reference: a path, "-", an `Upload` or a `Folder`.
        hypotheses: A source for each system. With none, each source of `references` holds both sides, for one system.
        **options: See docs/input.md.

    Returns:
        The whole corpus, in the first reference's order. The columns of a large one lie in a temporary file.

    Raises:
        InputError: A file cannot be read for certain, or its utterances cannot be paired.

    >>> from arabicwer.readers import Upload
    >>> read_corpus([Upload("a.csv", b"id,reference,hypothesis\nu1,a b,a c\n")]).hypotheses
    ['a c']
    """
    references, hypotheses, tables = map(_listed, (references, hypotheses, options.get("metadata") or ()))
    every, store = [*references, *hypotheses, *tables], Store(may_spill=not options.get("max_bytes"))
    request = Request((REF,) if hypotheses else (REF, HYP), dict(options), store)
    _check(references, hypotheses, every, request)
    inputs = [_read(source, every, request) for source in references]
    inputs += [_read(source, every, replace(request, sides=(HYP,))) for source in hypotheses]
    for option in _COLUMN_OPTIONS:
        name = request.options.get(option)
        if name and name != "none" and option not in request.log.found:
            raise InputError(no_such_column(option, _listed(name), request.log.columns))
    if not hypotheses and (len(inputs) > 1 or isinstance(inputs[0], folders.TranscriptFolder)):
        inputs = [folder_layout.long_table(inputs, request)]
        request.options["system_column"] = "folder"
    sets = {name: _paired(files, tables, request) for name, files in folder_layout.arranged(inputs, request).items()}
    corpus = _corpus(sets[""] if "" in sets else folder_layout.stacked_sets(sets, request), request)
    return (
        replace(corpus, provenance=_with_reports(corpus.provenance, request.log.reports))
        if request.log.reports
        else corpus
    )


def _with_reports(read: Provenance, saved: dict[str, Provenance]) -> Provenance:
    """A report alone says how its own files were read, so that it is saved again as it was."""
    if [file.fields["file"] for file in read.files if isinstance(file, Message)] != list(saved) or len(saved) > 1:
        return replace(read, choices=tuple(choice for each in saved.values() for choice in each.choices))
    (first,) = saved.values()
    names = {role: name for role, name in read.names.items() if name != role or role in first.names}
    return replace(first, notes=(*first.notes, *read.notes), names=names)


def _listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, Sequence) and not isinstance(value, str) else [value]


def _check(references: Sources, hypotheses: Sources, every: Sources, request: Request) -> None:
    for option, value in request.options.items():
        if option not in ReadOptions.__optional_keys__:
            raise TypeError(f"unexpected keyword argument {option!r}")
        if option in CHOICES and value not in (None, *CHOICES[option]):
            raise InputError(
                Message("{value} is not one of {choices}.", value=quote(value), choices=", ".join(CHOICES[option]))
            )
    if not references:
        raise InputError(Message("Give one file of pairs, or files for both sides."))
    if every.count("-") > 1:
        raise InputError(
            Message("Standard input can be read only once."), remedy=Message("Give '-' for one file at most.")
        )
    check_systems(len(hypotheses or references))
    _check_references(len(references) if hypotheses else 1)


def _check_references(count: int) -> None:
    if count > limits.MAX_REFERENCES_PER_UTTERANCE:
        cause = Message("There are over {limit:,} references.", limit=limits.MAX_REFERENCES_PER_UTTERANCE)
        raise LimitError(cause, remedy=Message("Score against fewer."))


def _read(source: Source, every: Sources, request: Request) -> Transcript | folders.TranscriptFolder:
    return folders.read(source, every, request) if folders.is_folder(source) else read_file(source, request)


def _paired(entries: Sequence[Transcript | str], tables: Sources, request: Request) -> Transcript:
    """One test set. A string is the name of a system that lacks it."""
    files = [entry for entry in entries if isinstance(entry, Transcript)]
    requests = [replace(request, sides=tuple(filter(file.__contains__, (REF, HYP)))) for file in files]
    files = [with_ids(file, files, own) for file, own in zip(files, requests, strict=True)]
    for file, own in zip(files, requests, strict=True):
        guard.check(file, own, beside=files)
    if any(REF in file and file.format in _WITH_SYNTAX for file in files):
        request.options["alternatives"] = True
    if request["buckwalter"]:
        files = [buckwalter.converted(file, has_syntax=bool(request["alternatives"])) for file in files]
    files = [part for file in files for part in long_format.separated(file, request)]
    check_systems(sum(len(file.of(HYP)) for file in files))
    _check_references(sum(len(file.of(REF)) for file in files))
    by_time = any(file.in_pieces for file in files)
    files = pairing.paired(documents.comparable(files, request), request)
    guard.check_pairs(files, request, by_time=by_time)
    for n, entry in enumerate(entries):
        if isinstance(entry, str):
            absent = dict.fromkeys(files[-1].of(HYP) or [HYP], StoredColumn(request.store, [None] * len(files[0])))
            files.insert(n, Transcript(entry, "folder", {HYP: absent}))
    whole = pairing.merged(files, are_named=bool(request["system_column"]))
    for source in tables:
        whole = metadata.joined(whole, source, request)
    return metadata.with_choices(whole, request)


def _with_first_reference(columns: list[StoredColumn]) -> list[StoredColumn]:
    """References of which the first is complete. A blank one is absent, unless the utterance has no other."""
    written = [column.map(lambda text: text if text and text.strip() else None) for column in columns]
    first = written[0].map(lambda *texts: next(filter(None, texts), ""), *written[1:])
    return [first, *(written[n].map(_unless_moved, *written[:n]) for n in range(1, len(written)))]


def _unless_moved(text: str | None, *earlier: str | None) -> str | None:
    return text if any(earlier) else None


def _corpus(whole: Transcript, request: Request) -> Corpus:
    def finished(column: StoredColumn) -> Sequence[Any]:
        return column[:] if request.store.room >= 0 else column

    log, references = request.log, list(whole.of(REF).values())
    if (len(references) > 1 and whole.format != "report") or log.has_absent_texts:
        references = _with_first_reference(references)
    chosen = {GROUP: request["group_by"] or TEST_SET, CLUSTER: request["cluster_by"]}
    names = {role: name for role, name in chosen.items() if role in whole}
    known = [role for role in METADATA if role in names or (role in whole and any(v is not None for v in whole[role]))]
    return Corpus(
        tuple(map(finished, references)),
        {name: finished(column) for name, column in whole.of(HYP).items()},
        finished(whole[KEY]) if KEY in whole else None,
        {role: finished(whole[role]) for role in known},
        bool(request["alternatives"]),
        Provenance(tuple(log.files), log.pairing[0], log.dropped, tuple(log.notes), names),
        locate=whole.only(FILE, PLACE).place,
    )


@dataclass
class Pairs:
    """Utterances in columns of equal length, and the notes on their reading."""

    ids: list[str]
    references: list[str]
    hypotheses: list[str]
    groups: list[str] | None
    notes: list[str]

    def __len__(self) -> int:
        return len(self.ids)


@dataclass
class Matched:
    """As `Pairs`, with a list of texts for each reference and each system. A reference that is absent is empty."""

    ids: list[str]
    references: list[list[str]]
    hypotheses: list[list[str]]
    groups: list[str] | None
    notes: list[str]
    hypothesis_names: list[str]

    def __len__(self) -> int:
        return len(self.ids)


def _matched(corpus: Corpus, *, with_notes: bool = True) -> Matched:
    references = [[text or "" for text in column] for column in corpus.references]
    groups = [group or "" for group in corpus.metadata[GROUP]] if GROUP in corpus.metadata else None
    notes = list(map(str, corpus.provenance.notes)) if with_notes else []
    hypotheses = list(map(list, corpus.systems.values()))
    return Matched(corpus.names(), references, hypotheses, groups, notes, list(corpus.systems))


def read_pairs(source: Source, hypothesis_source: Source | None = None, **options: Unpack[ReadOptions]) -> Pairs:
    """`read_corpus` for one reference and one system: one source with both sides, or a source for each."""
    whole = read_matched([source], [] if hypothesis_source is None else [hypothesis_source], **options)
    if len(whole.references) > 1 or len(whole.hypotheses) > 1:
        raise InputError(
            Message("There are several references or systems."),
            remedy=Message("Read them with read_matched or read_corpus."),
        )
    return Pairs(whole.ids, whole.references[0], whole.hypotheses[0], whole.groups, whole.notes)


def read_matched(references: Sources, hypotheses: Sources = (), **options: Unpack[ReadOptions]) -> Matched:
    """`read_corpus`, as lists."""
    return _matched(read_corpus(references, hypotheses, **options))


def stream_matched(references: Sources, hypotheses: Sources = (), **options: Unpack[ReadOptions]) -> Iterator[Matched]:
    """`read_matched` in chunks of a few thousand utterances. The last chunk carries the notes."""
    corpus = read_corpus(references, hypotheses, **options)
    for batch in corpus.batches():
        yield _matched(batch, with_notes=batch.offset + len(batch) == len(corpus))
