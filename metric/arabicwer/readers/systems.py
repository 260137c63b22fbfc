"""Long format: one table with a row for each clip and system."""

from collections import Counter
from dataclasses import replace
from itertools import chain, count, islice
from typing import Any

from arabicwer.corpus import AUDIO, GROUP
from arabicwer.readers import names
from arabicwer.readers.options import HYP, REF, Request, check_limit, fault, quote
from arabicwer.readers.storage import Column
from arabicwer.readers.transcript import INDEX, KEY, SYSTEM, Transcript

SYSTEMS = 200
"""In one reading."""


def separated(file: Transcript, request: Request) -> list[Transcript]:
    """A transcript for each system that a file holds, after one for its references if it has them."""
    if not (request["system_column"] and SYSTEM in file and HYP in file):
        return [with_one_system(file) if HYP in file and REF in file else file]
    rows: dict[Any, list[int]] = {}
    for row, system in enumerate(file[SYSTEM]):
        rows.setdefault(system, []).append(row)
    check_limit(len(rows), SYSTEMS, "systems", file.name)
    if None in rows:
        raise fault("no_system", file.place(rows[None][0]))
    references = []
    if REF in file:
        file = replace(file, columns=file.columns | {KEY: _clips(file, len(rows))})
        references.append(_references(file))
    hypotheses = file.without(REF, INDEX, SYSTEM)
    if any(own[-1] - own[0] >= len(own) for own in rows.values()):  # gather each system's rows in one pass
        hypotheses, places = hypotheses.take(list(chain(*rows.values()))), count()
        rows = {name: list(islice(places, len(own))) for name, own in rows.items()}
    return [*references, *(replace(hypotheses.take(own), system=name) for name, own in rows.items())]


def _clips(file: Transcript, systems: int) -> dict[str, Column]:
    """What names a clip: an id that the systems share, with its group if need be, or else its reference."""
    keys = {label: ids for label, ids in file.of(KEY).items() if all(ids)}
    shared = {label: ids for label, ids in keys.items() if systems == 1 or ids.repeated is not None}
    for label, ids in shared.items():
        is_ambiguous = GROUP in file and len(set(zip(ids, file[GROUP], strict=True))) > len(set(ids))
        clips = file[GROUP].map("{}/{}".format, ids) if is_ambiguous else ids
        if (row := clips.map("{}\t{}".format, file[SYSTEM]).repeated) is None:
            return {label: clips}
    if shared:
        raise fault("duplicate_in_system", file.place(row or 0), id=quote(ids[row]))
    seen: Counter[tuple[str, ...]] = Counter()
    numbers: dict[tuple[object, ...], str] = {}

    def number(system: str, *clip: str) -> str:
        seen[system, *clip] += 1
        return numbers.setdefault((seen[system, *clip], *clip), str(len(numbers) + 1))

    return {next(iter(file.of(REF))): file[SYSTEM].map(number, file.text, *file.of(GROUP).values())}


def _references(file: Transcript) -> Transcript:
    """The first row of each clip. Its other rows must have the same references."""
    first: dict[str, tuple[int, int]] = {}
    hashes = map(hash, zip(*(map(str.strip, column) for column in file.of(REF).values()), strict=True))
    for row, (clip, written) in enumerate(zip(file[KEY], hashes, strict=True)):
        if (earlier := first.setdefault(clip, (row, written)))[1] != written:
            raise fault("other_reference", file.place(row), id=quote(clip), other=file.place(earlier[0]))
    return file.without(HYP, INDEX, SYSTEM).take([row for row, _ in first.values()])


def with_one_system(file: Transcript) -> Transcript:
    """Check that a file of pairs holds each clip once, and keep the keys that show it. A manifest may repeat a row."""
    is_grouped = GROUP in file and SYSTEM in file and file[GROUP].equals(file[SYSTEM])
    if SYSTEM in file and len(systems := set(file[SYSTEM])) > 1 and not is_grouped:
        heard = set(zip(map(hash, file.text), file[SYSTEM], strict=True))
        if 4 * len({text for text, _ in heard}) <= 3 * len(heard):
            shown = quote(*sorted(map(str, systems)))
            raise fault("several_systems", file.name, column=quote(*file.of(SYSTEM)), systems=shown)
    if unique := {label: ids for label, ids in file.of(KEY).items() if ids.repeated is None}:
        return replace(file, columns=file.columns | {KEY: unique})
    for label, ids in file.of(KEY).items():
        rows = set(zip(ids, map(hash, file.text), map(hash, file[HYP]), strict=True))
        clips = len({row[:2] for row in rows})
        is_long = (len(rows) >= 1.25 * clips or len(file) >= 2 * clips > 2) and not is_grouped
        if is_long or (label not in file.of(AUDIO) and names.key(label) in names.USUAL[KEY]):
            fix = "long.fix" if is_long else "other_clips.fix" if clips == len(file) else "repeated_row.fix"
            raise fault("duplicate_id", file.place(ids.repeated or 0), fix=fix, id=quote(ids[ids.repeated]))
    return file
