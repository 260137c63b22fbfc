"""Long format: one table with a row for each clip and system."""

from collections import Counter, defaultdict
from dataclasses import replace
from itertools import chain, count, islice
from typing import Any

from arabicwer.corpus import AUDIO, GROUP
from arabicwer.errors import InputError
from arabicwer.messages import Message, Option
from arabicwer.readers.layout import names
from arabicwer.readers.options import HYP, REF, Request, check_systems, quote
from arabicwer.readers.storage import StoredColumn
from arabicwer.readers.transcript import INDEX, KEY, SYSTEM, Transcript


def separated(file: Transcript, request: Request) -> list[Transcript]:
    """A transcript for each system that a file holds, after one for its references if it has them."""
    if not (request["system_column"] and SYSTEM in file and HYP in file):
        return [with_one_system(file) if HYP in file and REF in file else file]
    rows: dict[Any, list[int]] = {}
    for row, system in enumerate(file[SYSTEM]):
        rows.setdefault(system, []).append(row)
    check_systems(len(rows), file.name)
    if None in rows:
        raise InputError(Message("It names no system."), file.place(rows[None][0]), Message("Fill it in."))
    references = []
    if REF in file:
        file = replace(
            file, columns=file.columns | {KEY: _clips(file, len(rows), in_order=request["id_column"] == "none")}
        )
        references.append(_references(file))
    hypotheses = file.without(REF, INDEX, SYSTEM)
    if any(own[-1] - own[0] >= len(own) for own in rows.values()):  # gather each system's rows in one pass
        hypotheses, places = hypotheses.take(list(chain(*rows.values()))), count()
        rows = {name: list(islice(places, len(own))) for name, own in rows.items()}
    return [*references, *(replace(hypotheses.take(own), system=name) for name, own in rows.items())]


def _clips(file: Transcript, systems: int, *, in_order: bool) -> dict[str, StoredColumn]:
    """What names a clip: an id that the systems share, with its group if need be; or its reference; or its order."""
    keys = {label: ids for label, ids in file.of(KEY).items() if all(ids)}
    shared = {label: ids for label, ids in keys.items() if systems == 1 or ids.repeated is not None}
    for label, ids in shared.items():
        is_ambiguous = GROUP in file and ids.map("{}\t{}".format, file[SYSTEM]).repeated is not None
        clips = file[GROUP].map("{}/{}".format, ids) if is_ambiguous else ids
        row = clips.map("{}\t{}".format, file[SYSTEM]).repeated
        if row is None:
            return {label: clips}
    if shared:
        raise InputError(
            Message("One system has the id {id} twice.", id=quote(ids[row])),
            file.place(row or 0),
            Message("Remove one. If ids repeat across test sets, name the sets' column with {option:group_by}."),
        )
    seen: Counter[tuple[str, ...]] = Counter()
    numbers: dict[tuple[object, ...], str] = {}

    def number(system: str, *clip: str) -> str:
        seen[system, *clip] += 1
        return numbers.setdefault((seen[system, *clip], *clip), str(len(numbers) + 1))

    grouped = {system for system, group in zip(file[SYSTEM], file.values(GROUP), strict=True) if group is not None}
    file = file if len(grouped) == systems else file.without(GROUP)  # one report may have had groups, and one not
    groups = file.of(GROUP).values()
    if in_order or not _share_references(file):
        return {"row": file[SYSTEM].map(number, *groups)}
    return {next(iter(file.of(REF))): file[SYSTEM].map(number, file.text, *groups)}


def _share_references(file: Transcript) -> bool:
    """Whether, in each group, some system has all the references of the others, so that they can name the clips."""
    texts: dict[str | None, dict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
    for group, system, text in zip(file.values(GROUP), file[SYSTEM], file.text, strict=True):
        texts[group][system].add(hash(text))
    return all(set().union(*systems.values()) in systems.values() for systems in texts.values())


def _references(file: Transcript) -> Transcript:
    """The first row of each clip. Its other rows must have the same references."""
    first: dict[str, tuple[int, int]] = {}
    texts = (((text or "").strip() for text in column) for column in file.of(REF).values())
    hashes = map(hash, zip(*texts, strict=True))
    for row, (clip, written) in enumerate(zip(file[KEY], hashes, strict=True)):
        earlier = first.setdefault(clip, (row, written))
        if earlier[1] != written:
            raise InputError(
                Message(
                    "The reference is {text}, but for the same clip at {other} it is {earlier}.",
                    text=quote(file.text[row]),
                    other=file.place(earlier[0]),
                    earlier=quote(file.text[earlier[0]]),
                ),
                file.place(row),
                Message(
                    "To score all systems against one file's references, give it as {references} and each file as "
                    "{hypotheses}. If ids repeat across test sets, name the sets' column with {option:group_by}.",
                    references=Option("references"),
                    hypotheses=Option("hypotheses"),
                ),
            )
    return file.without(HYP, INDEX, SYSTEM).take([row for row, _ in first.values()])


def with_one_system(file: Transcript) -> Transcript:
    """Check that a file of pairs holds each clip once, and keep the keys that show it. A manifest may repeat a row."""
    if file.format == "report":
        return file
    is_grouped = GROUP in file and SYSTEM in file and file[GROUP].equals(file[SYSTEM])
    systems = set(file[SYSTEM]) if SYSTEM in file else set()
    if len(systems) > 1 and not is_grouped:
        scored = set(zip(map(hash, file.text), file[SYSTEM], strict=True))
        if 4 * len({text for text, _ in scored}) <= 3 * len(scored):
            shown = quote(*sorted(map(str, systems)))
            raise InputError(
                Message(
                    "Its column {column} names several systems, {systems}, which would be pooled.",
                    column=quote(*file.of(SYSTEM)),
                    systems=shown,
                ),
                file.name,
                Message("Compare them with {option:system_column}."),
            )
    unique = {label: ids for label, ids in file.of(KEY).items() if ids.repeated is None}
    if unique:
        return replace(file, columns=file.columns | {KEY: unique})
    for label, ids in file.of(KEY).items():
        rows = set(zip(ids, map(hash, file.text), map(hash, file[HYP]), strict=True))
        clips = len({row[:2] for row in rows})
        is_long = (len(rows) >= 1.25 * clips or len(file) >= 2 * clips > 2) and not is_grouped
        if is_long or (label not in file.of(AUDIO) and names.key(label) in names.USUAL[KEY]):
            remedy = (
                Message("Make the ids unique, or ignore them with {option:id_column=none}.")
                if clips == len(file)
                else Message("Remove the repeated row.")
            )
            if is_long:
                remedy = Message(
                    "If there is a row for each clip and system, name the systems' column with {option:system_column}."
                )
            raise InputError(
                Message("Duplicate id {id}.", id=quote(ids[ids.repeated])), file.place(ids.repeated or 0), remedy
            )
    return file
