"""Giving the words of a timed hypothesis to the segments of a reference."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein

from arabicwer.corpus import END, RECORDING, SPEAKER, START
from arabicwer.errors import InputError
from arabicwer.messages import Message
from arabicwer.readers.layout import names
from arabicwer.readers.links import link
from arabicwer.readers.options import HYP, REF, Request
from arabicwer.readers.tables import as_text
from arabicwer.readers.transcript import CHANNEL, KEY, SEGMENTED, Transcript

UNSCORED = "(?i:IGNORE_?TIME_?SEGMENT_?IN_?SCORING)"
_MAX_SECONDS_PER_WORD = 20
_JITTER = 1
"""Seconds by which a recogniser's times may step back."""
_FEWEST_RESTARTED = 3
_Times = NDArray[np.float64]
_SLACK = 0.001
"""Seconds by which a cue may overlap a segment through rounding alone."""


class Piece(NamedTuple):
    start: float
    end: float
    text: str
    speaker: str | None
    row: int

    @property
    def is_scored(self) -> bool:
        return is_scored(self.text)


def is_scored(text: str) -> bool:
    """Whether a segment lacks NIST's mark, which sclite takes in either case and without its underscores."""
    return "IGNORE" not in text.upper() or not re.search(UNSCORED, text)


def is_timed(file: Transcript) -> bool:
    return not len(file) or all(role in file and None not in file[role] for role in (START, END))


def restart(file: Transcript) -> int | None:
    """A row at which a speaker's times go back over what was already said, as in joined runs of Whisper."""
    if file.format in ("ctm", *SEGMENTED) or not (len(file) and is_timed(file)):
        return None
    voices: dict[tuple[Any, ...], list[int]] = defaultdict(list)
    for row, voice in enumerate(zip(*map(file.values, (RECORDING, CHANNEL, SPEAKER)), strict=True)):
        voices[voice].append(row)
    times = np.array([file[START][:], file[END][:]], float)
    return next((rows[at] for rows in voices.values() for at in _restarts(*times[:, rows])), None)


def _restarts(starts: _Times, ends: _Times) -> Iterator[int]:
    """A step back is one if the pieces after it lie on others for a third of their time, and are no mere remark."""
    steps = (np.flatnonzero(np.diff(starts) < -_JITTER) + 1).tolist()
    if not steps:
        return
    spoken_by = [_elapsed(starts, times) - _elapsed(ends, times) for times in (starts, ends)]
    overlaps = np.minimum(spoken_by[1] - spoken_by[0] - (ends - starts), ends - starts)
    latest, earliest = np.maximum.accumulate(starts), starts.min()
    for first, stop in pairwise([*steps, len(starts)]):
        again = first + np.flatnonzero(starts[first:stop] <= latest[first - 1])
        is_remark = len(again) < _FEWEST_RESTARTED and starts[first] > earliest + _JITTER
        if not is_remark and 3 * overlaps[again].sum() > ends[again[-1]] - starts[first]:
            yield first


def _elapsed(since: _Times, times: _Times) -> _Times:
    """For each time, the sum of the seconds since each of some moments that are before it."""
    since = np.sort(since)
    passed = since.searchsorted(times)
    return passed * times - np.append(0, since.cumsum())[passed]


def by_segment(files: Sequence[Transcript], request: Request) -> list[Transcript]:
    """Make the reference's scored segments the utterances, and give each timed hypothesis the same rows.

    If some file has no times, the rows are marked as pieces, to be joined by recording.
    """
    lead = _with_segment_ids(files[0])
    result, has_times = [_scored(lead)], True
    for file in files[1:]:
        if REF in file and file.format in SEGMENTED:
            result.append(_scored(_with_segment_ids(file)))
        elif HYP in file and file.in_pieces and is_timed(file):
            for each in filter(len, (lead, file)):
                _check_unit(each)
            _check_no_restart(file)
            result.append(_in_segments(lead, file))
        else:
            _refuse_unscored_speech(lead, file)
            result.append(file)
            has_times = False
    unscored = len(lead) - len(result[0])
    if unscored:
        request.note(
            Message(
                "{file}: segments marked as not scored, left out with their words: {count:,}.",
                file=lead.name,
                count=unscored,
            )
        )
        request.log.dropped += unscored
    is_ready = has_times and not request["document"]
    if is_ready:
        request.log.pairing.append(Message("Paired by recording and time."))
    return [replace(file, in_pieces=not is_ready) if RECORDING in file else file for file in result]


def _channel(name: str | None) -> str:
    """NIST calls channels 1 and 2 also A and B, in either case."""
    upper = (name or "").upper()
    return {"A": "1", "B": "2"}.get(upper, upper)


def _check_unit(file: Transcript) -> None:
    """Refuse times that are not seconds, as every word would go to the wrong segment."""
    rows = zip(file[START][:100], file[END][:100], file.text[:100], strict=True)
    paces = [(end - start) / len(text.split()) for start, end, text in rows if text.split() and is_scored(text)]
    if len(paces) > 2 and np.median(paces) > _MAX_SECONDS_PER_WORD:
        cause = Message("Its times are not seconds: a word would last about {seconds:,.0f}.", seconds=np.median(paces))
        raise InputError(cause, file.name, Message("Give the times in seconds."))


def _check_no_restart(file: Transcript) -> None:
    row = restart(file)
    if row is not None:
        cause = Message("Its times start again here, so its words cannot be given to the reference's segments.")
        raise InputError(cause, file.place(row), Message("Give each recording its own file, or correct the times."))


def _has_channels(file: Transcript) -> bool:
    recordings = file.values(RECORDING)
    return len(set(zip(recordings, map(_channel, file.values(CHANNEL)), strict=True))) > len(set(recordings))


def _with_segment_ids(file: Transcript) -> Transcript:
    parts = map(file.values, (RECORDING, *[CHANNEL] * _has_channels(file), SPEAKER, START, END))
    ids = ["_".join(filter(None, map(as_text, row))) for row in zip(*parts, strict=True)]
    return file.having(key=file[KEY] if KEY in file and file[KEY].repeated is None else ids)


def _scored(file: Transcript) -> Transcript:
    return file.take([row for row, text in enumerate(file.text) if is_scored(text)])


def _tracks(file: Transcript, *, by_channel: bool = False) -> dict[tuple[str, str], list[Piece]]:
    """The pieces of each recording and channel, in order of time."""
    channels = [_channel(name) if by_channel else "" for name in file.values(CHANNEL)]
    pieces = map(Piece, file.values(START), file.values(END), file.text, file.values(SPEAKER), range(len(file)))
    tracks = defaultdict(list)
    for track, piece in zip(zip(file.values(RECORDING), channels, strict=True), pieces, strict=True):
        tracks[track].append(piece)
    return {track: sorted(own, key=lambda piece: piece.start) for track, own in tracks.items()}


def _in_segments(lead: Transcript, file: Transcript) -> Transcript:
    """A row for each scored segment of the recordings that the file has, and one for each that the reference lacks."""
    by_channel = CHANNEL in lead and CHANNEL in file and (_has_channels(lead) or _has_channels(file))
    reference_tracks, hypothesis_tracks = _tracks(lead, by_channel=by_channel), _tracks(file, by_channel=by_channel)
    ids, rows = lead[KEY][:], []
    for track, pieces in (
        hypothesis_tracks or {track: [] for track in reference_tracks if len(reference_tracks) == 1}
    ).items():
        if track in reference_tracks:
            texts = zip(reference_tracks[track], _dealt(reference_tracks[track], pieces), strict=True)
            rows += [(segment.row, ids[segment.row], text, track[0]) for segment, text in texts if segment.is_scored]
        else:
            rows.append((len(ids), " ".join(track).strip(), " ".join(piece.text for piece in pieces), track[0]))
    _, keys, written, recordings = zip(*sorted(rows), strict=True) if rows else [()] * 4
    return file.emptied(len(keys)).having(key=keys, hyp=written, recording=recordings)


def _dealt(segments: list[Piece], pieces: list[Piece]) -> list[str]:
    """The words of each segment.

    As in sclite, a word goes to the first segment that ends after its midpoint, or else to the last, and never to
    one before the previous word's. sclite holds a segment's end in single precision, which decides ties.

    A cue with a segment's very times goes to that segment. The words of any other cue are spread evenly over it, and
    `_snap` then corrects that estimate.
    """
    ends = list(accumulate((float(np.float32(segment.end)) for segment in segments[:-1]), max))
    exact = {(s.start, s.end, who): n for n, s in reversed(list(enumerate(segments))) for who in (None, s.speaker)}
    words: list[str] = []
    homes: list[int] = []
    spans: dict[int, range] = {}  # the segments that a word could be in, where there are several
    reached = 0
    for start, end, text, speaker, _ in pieces:
        own = text.split()
        same = exact.get((start, end, speaker), exact.get((start, end, None))) if len(own) > 1 or speaker else None
        midpoints = (start + (end - start) * (n + 0.5) / len(own) for n in range(len(own)))
        homes += [bisect_right(ends, midpoint) if same is None else same for midpoint in midpoints]
        if same is None and len(own) == 1:
            homes[-1] = reached = max(reached, homes[-1])
        if same is None and len(own) > 1:
            span = range(bisect_right(ends, start + _SLACK), bisect_left(ends, end - _SLACK) + 1)
            if len(span) > 1:
                spans |= dict.fromkeys(range(len(words), len(homes)), span)
        words += own
    if spans:
        _snap(segments, words, homes, spans)
    texts: list[list[str]] = [[] for _ in segments]
    for word, home in zip(words, homes, strict=True):
        texts[home].append(word)
    return list(map(" ".join, texts))


def _aligned(segments: list[Piece], words: list[str]) -> tuple[list[int], Iterable[Any]]:
    """The segment of each reference word, and a rough alignment of those words with `words`."""
    written = [(n, key) for n, segment in enumerate(segments) for key in map(names.key, segment.text.split()) if key]
    return [n for n, _ in written], Levenshtein.opcodes([key for _, key in written], list(map(names.key, words)))


def _snap(segments: list[Piece], words: list[str], homes: list[int], spans: dict[int, range]) -> None:
    """Move each word whose time is an estimate to the segment of the reference word that it aligns with."""
    owners, steps = _aligned(segments, words)
    for tag, first, last, start, end in steps:
        for n in filter(spans.__contains__, range(start, end)):
            if tag == "insert":  # it stays between its neighbours
                home = min([max([homes[n], *owners[max(first - 1, 0) : first]]), *owners[last : last + 1]])
            else:
                home = owners[first + n - start]
            if home in spans[n] and (tag == "equal" or segments[homes[n]].is_scored):
                homes[n] = home


def _refuse_unscored_speech(lead: Transcript, file: Transcript) -> None:
    """Text without times cannot lose the words of an unscored segment, so it must have no spare words there."""
    found = link(lead.having(key=lead[RECORDING]), file.having(key=file[RECORDING]) if RECORDING in file else file)
    words: dict[str | None, list[str]] = defaultdict(list)
    for name, text in zip(found.second if found else [None] * len(file), file.text, strict=True):
        words[name] += text.split()
    for segments in (segments for segments in _tracks(lead).values() if not all(s.is_scored for s in segments)):
        owners, steps = _aligned(segments, words[found.first[segments[0].row] if found else None])
        for n in (n for tag, first, last, *_ in steps if tag == "replace" for n in owners[first:last]):
            if not segments[n].is_scored:
                raise InputError(
                    Message(
                        "This segment is not scored, but {file} has words there, and no times by which to leave "
                        "them out.",
                        file=file.name,
                    ),
                    lead.place(segments[n].row),
                    Message("Give a hypothesis with times, such as CTM, SRT or Whisper's JSON."),
                )
