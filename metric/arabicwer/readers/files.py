"""Read one file into a transcript: find its layout, parse it, and take the columns that have a role."""

import json
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, repeat
from typing import Any

from arabicwer import reports
from arabicwer.corpus import AUDIO, END, RECORDING, START
from arabicwer.errors import InputError, at
from arabicwer.messages import Message, Option
from arabicwer.readers import guard
from arabicwer.readers.formats import delimited, lines, logs, parquet, records, report, subtitles, toolkits, xlsx
from arabicwer.readers.layout.columns import choose_columns, rivals
from arabicwer.readers.layout.detect import Layout, find_layout
from arabicwer.readers.layout.header import sheet_rank, with_header
from arabicwer.readers.layout.ids import has_ids_beside, is_plain
from arabicwer.readers.layout.json_shapes import utterances_in
from arabicwer.readers.layout.names import USUAL, key
from arabicwer.readers.options import Request, check_rows, quote
from arabicwer.readers.sources import PADDING, File, Source, opened
from arabicwer.readers.storage import StoredColumn
from arabicwer.readers.tables import SAMPLE_ROWS, Grid, RawTable, Unreadable, as_text, seconds
from arabicwer.readers.transcript import DURATION, KEY, PLACE, Transcript

_RIVAL_ROWS = 20
_SAMPLE_RATES = 1, 1000, 8000, 16_000, 22_050, 24_000, 32_000, 44_100, 48_000


def read_file(source: Source, request: Request) -> Transcript:
    """Read one file. Its lines may still hold ids that only another file can show to be ids: see `with_ids`."""
    with opened(source, request) as file:
        parsed = _parsed(file, find_layout(file, request), request)
        if isinstance(parsed, Transcript):
            return parsed
        table = with_header(parsed, request) if isinstance(parsed, Grid) else parsed
        if table.is_fixed and len(request.sides) > 1:
            raise InputError(
                Message("A file of format {format} holds one side only.", format=table.format),
                file.name,
                Message("Give one file for the references and one for the hypotheses."),
            )
        return read_table(toolkits.from_whisper_table(table), request)


def _parsed(file: File, layout: Layout, request: Request) -> RawTable | Grid | Transcript:
    format_, text, dialect, labels = layout
    if text is None:
        return parquet.table(file) if format_ == "parquet" else xlsx.grid(file, partial(sheet_rank, request))
    if dialect:
        return delimited.grid(text, dialect, request)
    if labels:
        return logs.table(text, labels, verbatim=bool(request["verbatim"]))
    if format_ == "jsonl":
        return records.from_lines(text)
    if format_ == "json":
        whole = text.whole()
        saved = records.parse(text.name, 1, whole, json.JSONDecoder()) if '"arabicwer_version"' in whole else None
        if reports.is_report(saved):
            return report.transcript(text.name, saved, request)
        document = records.document(text.name, whole)
        is_one_side = len(request.sides) == 1 and not request.named(request.sides[0])
        timed = toolkits.whisper(text.name, document) if is_one_side else None
        return timed or records.from_records(text.name, utterances_in(text.name, document, request))
    if format_ in ("srt", "vtt", "ass"):
        return subtitles.table(text.name, format_, text.whole().split("\n"), request)
    return lines.table(text.name, format_, text)


def with_ids(file: Transcript, others: Sequence[Transcript], request: Request) -> Transcript:
    """Split ids from lines, if their signature or another file shows them. Lines that leave doubt are refused."""
    if request["format"] == "lines" or not is_plain(file):
        return file
    sample = list(filter(str.strip, file.text[: 5 * SAMPLE_ROWS]))[:SAMPLE_ROWS]
    beside = [other for other in others if other is not file]
    verdicts = {layout: has_ids_beside(sample, layout, beside) for layout in ("trn", "kaldi")}
    for layout in filter(verdicts.get, verdicts):
        blocks = ((file[PLACE][n : n + 2000], file.text[n : n + 2000]) for n in range(0, len(file), 2000))
        split = read_table(lines.table(file.name, layout, blocks), request)
        *earlier, again = request.log.files
        request.log.files[:] = [again if each.fields["file"] == file.name else each for each in earlier]
        return replace(split, system=file.system)
    if None in verdicts.values() and file.format == "lines" and not request["verbatim"]:
        guard.check(file, request)  # times and counters are neither ids nor words
        layout, cause = (
            "kaldi",
            Message("The first word of each line may be an id or a word, as in {line}.", line=quote(sample[0])),
        )
        if verdicts["trn"] is None:
            layout, cause = (
                "trn",
                Message("The bracket that ends each line may be an id or a word, as in {line}.", line=quote(sample[0])),
            )
        option = "format" if all(other.format == "lines" for other in others) else f"{request.sides[0]}_format"
        remedy = Message(
            "If they are ids, use {as_ids}. If they are speech, use {as_speech}.",
            as_ids=Option(option, layout),
            as_speech=Option(option, "lines"),
        )
        raise InputError(cause, file.name, remedy)
    return file


def read_table(table: RawTable, request: Request) -> Transcript:
    """Read the columns that have a role."""
    header, places = table.header, StoredColumn(request.store)
    sample = {n: [(as_text(cell) or "").strip(PADDING) for cell in cells] for n, cells in enumerate(table.sample)}
    chosen = choose_columns(table.name, header, sample, request, is_fixed=table.is_fixed)
    texts = [n for side in request.sides for n in chosen[side]]
    ids = [n for n in chosen.get(KEY, [])[:1] if key(header[n]) in USUAL[KEY] or request["id_column"]]
    columns = {n: StoredColumn(request.store) for n in sorted(set(chain(*chosen.values())))}
    blocks = table.fetch(list(columns)) if columns else ()
    for numbers, values in blocks:
        for (n, column), cells in zip(columns.items(), values, strict=True):
            strings = cells if table.is_fixed else _strings(table, n, numbers, cells, n in texts, n in ids)
            column.extend([strings])
        places.extend([numbers])
        check_rows(len(places), table.name)
    labels = [name if name and header.count(name) == 1 else str(n + 1) for n, name in enumerate(header)]
    roles = {role: {labels[n]: columns[n] for n in found} for role, found in chosen.items()} | {PLACE: {PLACE: places}}
    roles[KEY] = {label: column for label, column in roles.get(KEY, {}).items() if table.is_fixed or all(column)}
    shown = [labels[n] for n in columns if n in texts or any(sample[n])]
    used = "" if table.is_fixed else Message(", columns {columns}", columns=quote(*shown))
    request.log.files.append(
        Message("Read {file} as {format}{columns}.", file=table.name, format=table.format, columns=used)
    )
    request.log.columns |= dict.fromkeys(header)
    passed_over = {
        side: {
            labels[n]: dict(zip(places[:_RIVAL_ROWS], sample[n], strict=False))
            for n in rivals(header, sample, texts, side)
        }
        for side in request.sides
        if not (table.is_fixed or request.named(side))
    }
    return _with_times(Transcript(table.name, table.format, roles, table.unit, table.in_pieces, "", passed_over))


def _strings(table: RawTable, n: int, places: Sequence[int], cells: Sequence[Any], is_text: bool, is_id: bool) -> Any:
    """A column's cells as text. Metadata is trimmed, and is None where it is blank or unreadable."""
    texts = cells if all(map(isinstance, cells, repeat(str))) else list(map(as_text, cells))
    if not is_text:
        texts = [(text and text.strip(PADDING)) or None for text in texts]
    if (is_id or (is_text and texts is not cells)) and None in texts:
        row = texts.index(None)
        cell, place, column = cells[row], at(table.name, places[row], table.unit), quote(table.header[n])
        if isinstance(cell, Unreadable):
            raise InputError(cell.cause.with_fields(column=column), place, cell.remedy)
        if is_id:
            raise InputError(Message("It has no id in column {column}.", column=column), place, Message("Fill it in."))
        raise InputError(
            Message("Column {column} holds {value}.", column=column, value=quote(cell)),
            place,
            Message("Make it one string."),
        )
    return texts


def _with_times(file: Transcript) -> Transcript:
    """Turn times into seconds, and name each part of an audio file as `a.wav@2.5`."""
    has_offsets = "offset" in file.of(START)
    if has_offsets and not any(file[START]):
        return file.without(START, DURATION)
    file = file.having(**{role: file[role].map(seconds) for role in (START, END, DURATION) if role in file})
    if DURATION in file and END in file:
        file = file.having(start=file[START].map(_from_samples, file[END], file[DURATION]))
    if DURATION in file:
        ends = file[START].map(lambda start, span: span if span is None else (start or 0) + span, file[DURATION])
        file = file.having(end=ends).without(DURATION)
    if START not in file:
        return file
    for label in file.of(AUDIO).keys() & file.of(KEY).keys():
        is_cut = file[AUDIO].repeated is not None
        if is_cut or has_offsets:
            file.columns[KEY][label] = file[AUDIO].map(_clip_name, file[START])
        if is_cut and RECORDING not in file:
            file = file.having(recording=file[AUDIO])
    return file


def _from_samples(start: float | None, stop: float | None, duration: float | None) -> float | None:
    """A start in seconds. A duration is rounded, so the rate is taken to be the nearest of the usual ones."""
    if start is None or stop is None or not duration:
        return None
    return start / min(_SAMPLE_RATES, key=lambda rate: abs(rate * duration - (stop - start)))


def _clip_name(audio: str, start: float | None) -> str:
    return f"{audio}@{as_text(start)}" if start else audio
