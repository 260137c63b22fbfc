"""What folders stand for: documents paired by file stem, or test sets, perhaps with a folder for each system."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from arabicwer.corpus import GROUP, RECORDING
from arabicwer.readers import formats, guard, systems
from arabicwer.readers.folders import Shelf
from arabicwer.readers.links import link
from arabicwer.readers.options import HYP, Request, fault, quote
from arabicwer.readers.transcript import INDEX, KEY, SEGMENTED, Transcript, stacked

TestSets = dict[str, list[Transcript | str]]
"""The transcripts to pair for each test set, or under "" if there are none. A string is a system that lacks the set."""
_NAMING_RECORDINGS = (*SEGMENTED, "ctm")


def _systems(shelf: Shelf, references: Shelf | None = None) -> list[Shelf]:
    """A shelf for each subfolder, if they hold the same names, as the folders of several systems do."""
    is_mirror = references and not references.files.keys().isdisjoint(shelf.files)
    if is_mirror or shelf.by_stem is not shelf.files or not all("/" in path for path in shelf.files):
        return [shelf]
    inner: dict[str, dict[str, Transcript]] = defaultdict(dict)
    for path, file in shelf.files.items():
        inner[path.partition("/")[0]][path.partition("/")[2]] = file
    return [Shelf(name, files, shelf.request) for name, files in inner.items()]


def long_table(shelf: Shelf) -> Transcript:
    """A folder of files with both sides, as one table with a column of systems."""
    request, shelves = shelf.request, _systems(shelf)
    parts = [(each.name, stem, file) for each in shelves for stem, file in each.by_stem.items()]
    if len(shelves) == 1 and len(parts) > 1 and not request["system_column"]:
        references = [set(map(hash, file.text)) for _, _, file in parts]
        if all(2 * len(texts & references[0]) > len(texts) for texts in references):
            parts = [(stem, "", file) for _, stem, file in parts]  # a file for each system
        elif 4 * len(set().union(*references)) <= 3 * sum(map(len, references)):
            raise fault("systems_and_sets", shelf.name)
    labelled = []
    for system, stem, file in parts:
        guard.check(file, request)
        part = file if request["system_column"] else systems.with_one_system(file).having(system=[system] * len(file))
        part = part if (KEY in part and part[KEY].repeated is None) or request["system_column"] else part.without(KEY)
        labelled.append(part.having(group=[stem] * len(file)) if stem and not request["group_by"] else part)
    return stacked(shelf.name, labelled)


def arranged(inputs: Sequence[Transcript | Shelf], request: Request) -> TestSets:
    lead = inputs[0] if isinstance(inputs[0], Shelf) else None
    spread: list[Transcript | Shelf] = []
    for each in inputs:
        spread += _systems(each, lead) if isinstance(each, Shelf) and HYP in each.request.sides else [each]
    shelves = [each for each in spread if isinstance(each, Shelf)]
    if len(shelves) == len(spread) and not request["document"] and _hold_test_sets(shelves):
        return _test_sets(shelves, request)
    files = [each for each in spread if isinstance(each, Transcript)]
    return {"": [_as_one(each, files) if isinstance(each, Shelf) else each for each in spread]}


def _hold_test_sets(shelves: Sequence[Shelf]) -> bool:
    """Whether most files hold utterances: by their ids, or in a comparison of systems by having a line for each."""
    ours, votes = shelves[0].by_stem, []
    is_comparison = sum(HYP in shelf.request.sides for shelf in shelves) > 1
    for shelf in shelves[1:]:
        for first, second in ((ours[stem], file) for stem, file in shelf.by_stem.items() if stem in ours):
            by_ids = KEY in first and KEY in second and max(len(first), len(second)) > 1
            by_lines = len(first) == len(second) > 1 and (KEY in first or is_comparison)
            votes.append((by_ids or by_lines) and not (first.in_pieces or second.in_pieces))
    return 2 * sum(votes) > len(votes)


def _test_sets(shelves: Sequence[Shelf], request: Request) -> TestSets:
    """Every reference must have each set, and so must some system."""
    references = [shelf for shelf in shelves if HYP not in shelf.request.sides]
    hypotheses, sets = shelves[len(references) :], {}
    for stem in dict.fromkeys(stem for shelf in shelves for stem in shelf.by_stem):
        holder = next(shelf for shelf in shelves if stem in shelf.by_stem)
        lacking = [shelf for shelf in references if stem not in shelf.by_stem]
        lacking += [] if any(stem in shelf.by_stem for shelf in hypotheses) else hypotheses
        if not lacking:
            sets[stem] = [replace(s.by_stem[stem], system=s.name) if stem in s.by_stem else s.name for s in shelves]
        elif request["unmatched"] == "drop":
            request.note("set_left_out", name=quote(stem))
            request.log.dropped += len(holder.by_stem[stem])
        else:
            raise fault("unmatched_set", lacking[0].name, name=quote(stem), other=holder.name)
    if not sets:
        raise fault("none_left")
    return sets


def _as_one(shelf: Shelf, beside: Sequence[Transcript]) -> Transcript:
    """A folder as one transcript: its files in turn if they have another file's ids, or else a document each."""
    files, request = list(shelf.files.values()), shelf.request
    if all(KEY in file for file in files) and any(link(files[0], other) for other in beside):
        return stacked(shelf.name, files)
    parts = []
    for stem, file in shelf.by_stem.items():
        part = file if len(file) else file.emptied(1).having(start=[0.0], end=[0.0], **{request.sides[0]: [""]})
        if len(part) > 3:  # shorter files are judged together
            guard.check(part := formats.with_ids(part, [], request), request)
        is_named = part.format in _NAMING_RECORDINGS and RECORDING in part
        parts.append(part if is_named else part.having(recording=[stem] * len(part)))
    kinds = {part.format for part in parts}
    format_ = kinds.pop() if len(kinds) == 1 and kinds <= {*_NAMING_RECORDINGS, "trn"} else "folder"
    return replace(stacked(shelf.name, parts).without(KEY, INDEX), format=format_, in_pieces=True)


def stacked_sets(sets: dict[str, Transcript], request: Request) -> Transcript:
    """Paired test sets as one transcript, with each set as a group unless the user chose other groups."""
    parts = []
    for name, part in sets.items():
        if request["group_by"] and any(column[0] is None for column in part.of(HYP).values()):
            raise fault("groups_and_sets", name=quote(name))
        ids = [f"{name}/{id_}" for id_ in (part[KEY] if KEY in part else range(1, len(part) + 1))]
        parts.append(part.having(key=ids, group=part[GROUP] if request["group_by"] else [name] * len(part)))
    return stacked(parts[0].name, parts)
