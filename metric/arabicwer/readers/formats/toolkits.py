"""The output of particular toolkits, laid flat: Whisper and its kin, lhotse, and SegLST."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

from arabicwer.readers.tables import RawTable, by_columns, fixed_table, seconds

Record = dict[str, Any]
TimedRow = tuple[int, float | None, float | None, str]
"""A place, a start, an end and a text."""
_MIN_MILLISECONDS_PER_WORD = 20


def _records(value: Any) -> list[Record]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _span(piece: Record) -> list[float | None]:
    """Start and end, as Whisper, the transformers pipeline or whisper.cpp gives them."""
    times = piece.get("timestamp") or piece.get("timestamps") or [piece.get("start"), piece.get("end")]
    times = [times.get("from"), times.get("to")] if isinstance(times, dict) else times
    return list(map(seconds, times)) if isinstance(times, list) and len(times) == 2 else [None, None]


def whisper(name: str, document: Any) -> RawTable | None:
    """One recording's words with their times, or its segments where it has no words. None for any other JSON."""
    if any({"seek", "avg_logprob"} & segment.keys() for segment in _records(document)[:1]):
        document = {"segments": document}
    lists = [document.get(key) for key in ("segments", "chunks", "transcription")] if isinstance(document, dict) else []
    segments = next((found for found in lists if isinstance(found, list)), None)
    if segments is None or not all(map(_is_segment, segments)):
        return None
    rows = whole_words([(n, *piece) for n, segment in enumerate(segments, 1) for piece in _pieces(segment)])
    text = document.get("text")
    if isinstance(text, str) and text.split() != " ".join(row[3] for row in rows).split():
        rows = [(0, None, None, text)]  # it was edited, or a segment ends inside a word
    return fixed_table(name, "whisper", "start end text", [by_columns(rows)], "record")


def _is_segment(value: Any) -> bool:
    return isinstance(value, dict) and isinstance(value.get("text"), str) and _span(value)[0] is not None


def _pieces(segment: Record) -> Iterator[tuple[float | None, float | None, str]]:
    (start, end), words = _span(segment), _records(segment.get("words"))
    texts = [str(word.get("word", word.get("text"))) for word in words]
    if not words or " ".join(texts).split() != segment["text"].split():
        yield start, start if end is None else end, segment["text"]
        return
    for word, text in zip(words, texts, strict=True):
        begins, ends = _span(word)
        # WhisperX gives no times to a number, which then takes the moment at which the last word ended.
        if begins is None or ends is None:
            yield start, start, text
        else:
            yield begins, ends, text
            start = ends


def from_whisper_table(table: RawTable) -> RawTable:
    """Whisper's TSV and whisper.cpp's CSV, which count milliseconds, as the pieces of one recording.

    Any other table is left as it is. So is one whose words would take under a fiftieth of a second.
    """
    header = [name for name in table.header if name != "speaker"]
    if header != ["start", "end", "text"] or table.format not in ("tsv", "csv"):
        return table
    starts, ends, *_, texts = table.sample
    if not "".join([*starts, *ends]).isdecimal():
        return table
    spans = sum(int(end or 0) - int(start or 0) for start, end in zip(starts, ends, strict=True))
    if spans < _MIN_MILLISECONDS_PER_WORD * len(" ".join(texts).split()):
        return table
    rows = [
        (place, (seconds(start) or 0) / 1000, (seconds(end) or 0) / 1000, text)
        for places, columns in table.fetch([0, 1, len(table.header) - 1])
        for place, start, end, text in zip(places, *columns, strict=True)
    ]
    return fixed_table(table.name, "whisper", "start end text", [by_columns(whole_words(rows))])


def word_starts(pieces: Sequence[str]) -> list[bool]:
    """Whether each piece of a transcript starts a word. All do, unless they are the tokens of `whisper.cpp -ml 1`.

    >>> word_starts([" ال", "جو", " بارد"]), word_starts(["الجو", " بارد"])
    ([True, False, True], [True, True])
    """
    written = [piece for piece in pieces if piece.strip()]
    indents = [len(piece) - len(piece.lstrip(" ")) for piece in written]
    least = min(indents, default=0)
    starts = sum(indent > least for indent in indents)
    if not starts or indents[0] == least or 8 * starts < len(written) or any(" " in piece.strip() for piece in written):
        return [True] * len(pieces)
    return [piece[: least + 1].isspace() and len(piece) > least for piece in pieces]


def whole_words(rows: Sequence[TimedRow]) -> list[TimedRow]:
    """Timed pieces, with those of one word joined."""
    joined: list[TimedRow] = []
    for row, starts_word in zip(rows, word_starts([row[3] for row in rows]), strict=True):
        if starts_word or not joined:
            joined.append(row)
        elif row[3].strip():
            place, start, _, text = joined[-1]
            joined[-1] = place, start, row[2], text.rstrip() + row[3].strip()
    return joined


def dialect(record: Record) -> str | None:
    if "supervisions" in record or "tracks" in record:
        return "lhotse"
    return "seglst" if {"session_id", "words"} <= record.keys() else None


def flat_cut(cut: Record) -> Record:
    """A cut is one utterance. It has whatever all its supervisions agree on."""
    cuts = [cut, *_records([track.get("cut") for track in _records(cut.get("tracks"))])]
    lists = (sorted(_records(each.get("supervisions")), key=lambda part: _span(part)[0] or 0) for each in cuts)
    parts = list(chain(*lists))
    flat = {key: value for key, value in (parts or [{}])[0].items() if all(part.get(key) == value for part in parts)}
    texts = [part.get("text") for part in parts]
    recording = cut.get("recording")
    sources = _records(recording.get("sources")) if isinstance(recording, dict) else []
    flat |= {"supervision_id": flat.get("id"), "audio": sources[0].get("source") if sources else None}
    flat |= {key: cut[key] for key in ("id", "start", "duration") if key in cut}
    return flat | {"text": " ".join(map(str, texts)) if all(isinstance(text, str) for text in texts) else texts}
