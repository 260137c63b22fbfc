"""Which columns of a table hold the transcripts, the ids and the metadata."""

import re
from collections.abc import Sequence

from arabicwer.corpus import AUDIO, CLUSTER, END, GROUP, START
from arabicwer.readers import names
from arabicwer.readers.names import USUAL, key
from arabicwer.readers.options import HYP, REF, Request, fault, quote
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
    if len(found := exact or loose or nested or numbered) > 1:
        raise fault("named_twice", file, name=quote(name))
    return found[0] if found else None


def choose(file: str, header: list[str], sample: Sample, request: Request, *, is_fixed: bool) -> dict[str, list[int]]:
    """The positions of the columns with each role. Only their names count in a fixed format, and only for metadata."""
    chosen = {}
    for role, option in OPTIONS.items():
        name = request[option] or "none"
        is_barred = is_fixed and (role in (KEY, SYSTEM) or name.isdecimal() or key(name) in _TIMES)
        if name != "none" and not is_barred and (n := find(header, name, file)) is not None:
            chosen[role] = [n]
            request.log.found.add(request.deciding(option))
    for side in request.sides:
        if is_fixed:
            chosen[side] = [header.index("text" if "text" in header else side)]
        elif request.named(side):
            chosen[side] = [_named(file, header, name, side) for name in request.named(side)]
            request.log.found.add(f"{side}_column")
    for side in (side for side in request.sides if side not in chosen):
        free = {n: values for n, values in sample.items() if all(n not in taken for taken in chosen.values())}
        chosen[side] = [_text_column(file, header, free, side, is_alone=len(request.sides) == 1)]
    rest = {n: values for n, values in sample.items() if all(n not in chosen[side] for side in request.sides)}
    roles = _usual_roles(header, rest, chosen) | chosen
    is_unnamed = not is_fixed and KEY not in chosen and all(names.count_rows(rest[n]) for n in roles[KEY])
    if is_unnamed and len(request.sides) == 1:
        roles[CLUE] = [n for n, values in rest.items() if any(values) and max(map(len, values)) < 200][:_CLUES]
    ignored = (KEY, INDEX, CLUE) if request["id_column"] == "none" else ()
    return {role: found for role, found in roles.items() if found and role not in ignored}


def _named(file: str, header: list[str], name: str, side: str) -> int:
    if (n := find(header, name, file)) is None:
        raise fault(f"no_{side}_column", file, name=quote(name), columns=quote(*header, most=20))
    return n


def _text_column(file: str, header: list[str], free: Sample, side: str, *, is_alone: bool) -> int:
    """The one column with the most telling name: a usual one, or one with a usual word, as `model_prediction` has."""
    speech = [n for n, values in free.items() if " " in "".join(values) or names.mostly_arabic(values)]
    words = {n: own for n in speech if (own := names.words(header[n])).isdisjoint(names.ABOUT_TEXT)}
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
        said = set(" ".join(free[found[0]]).split())
        unknown = [n for n in words if n not in found and words[n].isdisjoint({*names.KNOWN, "raw"})]
        found += [n for n in unknown if 3 * len(said.intersection(" ".join(free[n]).split())) > len(said)]
    if len(found) != 1:
        shown = quote(*[header[n] for n in found] or header, most=20)
        raise fault(f"rival_{side}" if found else f"no_{side}", file, columns=shown)
    return found[0]


def _usual_roles(header: list[str], sample: Sample, chosen: dict[str, list[int]]) -> dict[str, list[int]]:
    free = {key(header[n]): n for n in reversed(sample) if any(sample[n]) or header[n] == "offset"}
    usual = {role: [free[name] for name in USUAL[role] if name in free] for role in USUAL if role not in (REF, HYP)}
    usual[AUDIO] += [n for n in free.values() if re.search(names.MEDIA + "$", "".join(sample[n][:1]))]
    if "stop" in free:  # SpeechBrain counts its start and stop in samples
        usual[START] = []
    if usual[END] or not usual[START]:
        usual[DURATION] = []
    roles = {role: found[:1] for role, found in usual.items()}
    roles |= {KEY: list(dict.fromkeys(usual[KEY] + usual[AUDIO])), INDEX: []}
    named = {n for found in (*usual.values(), *chosen.values()) for n in found}
    unnamed = [n for name, n in free.items() if n not in named and name not in names.KNOWN and not roles[KEY]]
    for n in sorted(unnamed):
        if role := _naming_role(header[n], sample[n], is_first=n == 0):
            roles[role].append(n)
    return roles


def _naming_role(name: str, values: list[str], *, is_first: bool) -> str | None:
    """The role of a column with no usual name, if its values tell the rows apart."""
    if not (all(values) and len(set(values)) == len(values) > 1):
        return None
    if all(map(str.isdecimal, values)):
        return INDEX if key(name) in ("", "index", "idx", "unnamed0") else KEY if is_first else None
    is_label = is_first and all(re.fullmatch(r"[\w-]+(?: \d+)?", value) for value in values)
    return KEY if is_label or names.are_ids(values) else None
