"""Which columns of a table hold the transcripts, the ids and the metadata."""

import re
from collections.abc import Sequence

from arabicwer.corpus import AUDIO, CLUSTER, END, GROUP, START
from arabicwer.errors import InputError
from arabicwer.messages import Message
from arabicwer.readers.layout import names
from arabicwer.readers.layout.ids import are_ids, count_rows
from arabicwer.readers.layout.names import USUAL, key
from arabicwer.readers.options import HYP, REF, Request, no_such_column, quote
from arabicwer.readers.transcript import CLUE, DURATION, INDEX, KEY, SYSTEM

OPTIONS = {KEY: "id_column", GROUP: "group_by", CLUSTER: "cluster_by", SYSTEM: "system_column"}
_TIMES = (START, END, DURATION)
_CLUES = 8
Sample = dict[int, list[str]]
"""The first values of some columns, by position."""


def find(header: Sequence[str], name: str, file: str) -> int | None:
    """The position of a column that the user gave by name or number. `path` also finds `audio.path`."""
    exact = [n for n, cell in enumerate(header) if cell == name]
    loose = [n for n, cell in enumerate(header) if key(cell) == key(name) != ""]
    nested = [n for n, cell in enumerate(header) if cell.endswith(f".{name}") and not name.isdecimal()]
    numbered = [n for n in range(len(header)) if name == str(n + 1)]
    found = exact or loose or nested or numbered
    if len(found) > 1:
        raise InputError(
            Message("Several columns are named {name}.", name=quote(name)),
            file,
            Message("Give the number of one instead."),
        )
    return found[0] if found else None


def choose_columns(
    file: str, header: list[str], sample: Sample, request: Request, *, is_fixed: bool
) -> dict[str, list[int]]:
    """The positions of the columns with each role. Only their names count in a fixed format, and only for metadata."""
    chosen = {}
    for role, option in OPTIONS.items():
        name = request[option] or "none"
        is_barred = is_fixed and (role in (KEY, SYSTEM) or name.isdecimal() or key(name) in _TIMES)
        position = None if name == "none" or is_barred else find(header, name, file)
        if position is not None:
            chosen[role] = [position]
            request.log.found.add(request.deciding(option))
    for side in request.sides:
        if is_fixed:
            chosen[side] = [header.index("text" if "text" in header else side)]
        elif request.named(side):
            chosen[side] = [named_column(file, header, name, f"{side}_column") for name in request.named(side)]
            request.log.found.add(f"{side}_column")
    for side in (side for side in request.sides if side not in chosen):
        free = {n: values for n, values in sample.items() if all(n not in taken for taken in chosen.values())}
        chosen[side] = [_text_column(file, header, free, side, is_alone=len(request.sides) == 1)]
    rest = {n: values for n, values in sample.items() if all(n not in chosen[side] for side in request.sides)}
    roles = _usual_roles(header, rest, chosen) | chosen
    is_unnamed = not is_fixed and KEY not in chosen and all(count_rows(rest[n]) for n in roles[KEY])
    if is_unnamed and len(request.sides) == 1:
        roles[CLUE] = [n for n, values in rest.items() if any(values) and max(map(len, values)) < 200][:_CLUES]
    ignored = (KEY, INDEX, CLUE) if request["id_column"] == "none" else ()
    return {role: found for role, found in roles.items() if found and role not in ignored}


def rivals(header: list[str], sample: Sample, chosen: list[int], side: str) -> list[int]:
    """The columns of speech that were not chosen, but for those whose names give them another use."""
    other_uses = {*names.ABOUT_TEXT, *USUAL[HYP if side == REF else REF]}
    return [n for n in _speech(sample) if n not in chosen and names.words(header[n]).isdisjoint(other_uses)]


def _speech(sample: Sample) -> list[int]:
    return [n for n, values in sample.items() if " " in "".join(values) or names.mostly_arabic(values)]


def named_column(file: str, header: list[str], name: str, option: str) -> int:
    """The position of a column that an option names."""
    n = find(header, name, file)
    if n is None:
        raise InputError(no_such_column(option, [name], header), file)
    return n


def _text_column(file: str, header: list[str], free: Sample, side: str, *, is_alone: bool) -> int:
    """The one column with the most telling name: a usual one, or one with a usual word, as `model_prediction` has."""
    words = {n: names.words(header[n]) for n in _speech(free) if names.words(header[n]).isdisjoint(names.ABOUT_TEXT)}
    is_only_one = is_alone and len(words) == 1 and (len(header) > 1 or header == ["0"])
    own_side = [n for n in free if key(header[n]) in USUAL[side]] or [n for n in words if words[n] & {*USUAL[side]}]
    found = (
        own_side
        or [n for n in free if key(header[n]) in names.EITHER + names.TARGETS * (side == REF)]
        or [n for n in words if words[n] & {*names.EITHER} and words[n].isdisjoint(USUAL[REF] + USUAL[HYP])]
        or [n for n in free if key(header[n]) in names.LAST_RESORT and not "".join(free[n]).isdecimal()]
        or [n for n in words if is_only_one and words[n].isdisjoint(names.KNOWN)]
    )
    if side == HYP and found and not own_side:  # `text` may be the reference, beside a column named after the system
        its_words = set(" ".join(free[found[0]]).split())
        unknown = [n for n in words if n not in found and words[n].isdisjoint({*names.KNOWN, "raw"})]
        found += [n for n in unknown if 3 * len(its_words.intersection(" ".join(free[n]).split())) > len(its_words)]
    if len(found) == 1:
        return found[0]
    shown = quote(*[header[n] for n in found] or header, most=20)
    if found and side == REF:
        raise InputError(
            Message("Any of the columns {columns} could be the reference.", columns=shown),
            file,
            Message("Choose one or more with {option:ref_column}."),
        )
    if found:
        raise InputError(
            Message("Any of the columns {columns} could be the hypothesis.", columns=shown),
            file,
            Message("Choose one or more with {option:hyp_column}."),
        )
    if side == REF:
        raise InputError(
            Message("It has no reference column. Its columns are {columns}.", columns=shown),
            file,
            Message("Name the column with {option:ref_column}. If it is in another file, give a file for each side."),
        )
    raise InputError(
        Message("It has no hypothesis column. Its columns are {columns}.", columns=shown),
        file,
        Message("Name the column with {option:hyp_column}. If it is in another file, give a file for each side."),
    )


def _usual_roles(header: list[str], sample: Sample, chosen: dict[str, list[int]]) -> dict[str, list[int]]:
    free = {key(header[n]): n for n in reversed(sample) if any(sample[n]) or header[n] == "offset"}
    usual = {role: [free[name] for name in USUAL[role] if name in free] for role in USUAL if role not in (REF, HYP)}
    usual[AUDIO] += [n for n in free.values() if re.search(names.MEDIA + "$", "".join(sample[n][:1]))]
    counts_samples = "stop" in free and not usual[END]  # as SpeechBrain does, whose duration gives their rate
    if counts_samples:
        usual[END] = [free["stop"]]
    if (usual[END] and not counts_samples) or not usual[START]:
        usual[DURATION] = []
    roles = {role: found[:1] for role, found in usual.items()}
    roles |= {KEY: list(dict.fromkeys(usual[KEY] + usual[AUDIO])), INDEX: []}
    named = {n for found in (*usual.values(), *chosen.values()) for n in found}
    unnamed = [n for name, n in free.items() if n not in named and name not in names.KNOWN and not roles[KEY]]
    for n in sorted(unnamed):
        role = _naming_role(header[n], sample[n], is_first=n == 0)
        if role:
            roles[role].append(n)
    return roles


def _naming_role(name: str, values: list[str], *, is_first: bool) -> str | None:
    """The role of a column with no usual name, if its values tell the rows apart."""
    if not (all(values) and len(set(values)) == len(values) > 1):
        return None
    if all(map(str.isdecimal, values)):
        if key(name) in ("", "index", "idx", "unnamed0"):
            return INDEX
        return KEY if is_first else None
    is_label = is_first and all(re.fullmatch(r"[\w-]+(?: \d+)?", value) for value in values)
    return KEY if is_label or are_ids(values) else None
