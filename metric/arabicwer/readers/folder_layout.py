"""What folders stand for: documents paired by file stem, or test sets, perhaps with a folder for each system."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath

from arabicwer.corpus import GROUP, RECORDING
from arabicwer.errors import InputError
from arabicwer.messages import Message
from arabicwer.readers import guard, long_format
from arabicwer.readers.files import with_ids
from arabicwer.readers.folders import TranscriptFolder
from arabicwer.readers.links import is_counter, link
from arabicwer.readers.options import HYP, Request, quote
from arabicwer.readers.pairing import distinct_names
from arabicwer.readers.transcript import INDEX, KEY, SEGMENTED, Transcript, stacked

TestSets = dict[str, list[Transcript | str]]
"""The transcripts to pair for each test set, or under "" if there are none. A string is a system that lacks the set."""
_Part = tuple[str, str, Transcript]
"""A system, a test set if there are any, and their file."""
_NAMING_RECORDINGS = (*SEGMENTED, "ctm")


def _systems(folder: TranscriptFolder, references: TranscriptFolder | None = None) -> list[TranscriptFolder]:
    """One for each subfolder, if they hold the same names, as the folders of several systems do."""
    is_mirror = references and not references.files.keys().isdisjoint(folder.files)
    if is_mirror or folder.by_stem is not folder.files or not all("/" in path for path in folder.files):
        return [folder]
    inner: dict[str, dict[str, Transcript]] = defaultdict(dict)
    for path, file in folder.files.items():
        inner[path.partition("/")[0]][path.partition("/")[2]] = file
    return [TranscriptFolder(name, files, folder.request) for name, files in inner.items()]


def long_table(inputs: Sequence[Transcript | TranscriptFolder], request: Request) -> Transcript:
    """Files or folders of files with both sides, as one table with a column of systems."""
    if isinstance(inputs[0], TranscriptFolder) and len(inputs) == 1:
        return _labelled(inputs[0].name, _parts_of(inputs[0]), request)
    paths = [each.name for each in inputs]
    parts = []
    for system, each in zip(distinct_names([PurePath(path).stem for path in paths], paths), inputs, strict=True):
        files = each.by_stem if isinstance(each, TranscriptFolder) else {"": each}
        parts += [(system, stem, file) for stem, file in files.items()]
    if len({len(file.of(HYP)) for _, _, file in parts}) > 1:
        remedy = Message("Choose one of each with {option:hyp_column}, or give each file for a side.")
        raise InputError(Message("The files hold different numbers of systems."), ", ".join(paths), remedy)
    return _labelled(", ".join(paths), parts, request)


def _parts_of(folder: TranscriptFolder) -> list[_Part]:
    """The files of one folder: a subfolder or a file for each system, or else a file for each test set."""
    folders = _systems(folder)
    parts = [(each.name, stem, file) for each in folders for stem, file in each.by_stem.items()]
    if len(folders) == 1 and len(parts) > 1 and not folder.request["system_column"]:
        references = [set(map(hash, file.text)) for _, _, file in parts]
        if all(2 * len(texts & references[0]) > len(texts) for texts in references):
            return [(stem, "", file) for _, stem, file in parts]
        if 4 * len(set().union(*references)) <= 3 * sum(map(len, references)):
            raise InputError(
                Message("Some of its files share their references and some do not, so they mix systems and test sets."),
                folder.name,
                Message("Make a folder for each system, with a file for each test set."),
            )
    return parts


def _labelled(name: str, parts: list[_Part], request: Request) -> Transcript:
    labelled = []
    for system, stem, file in parts:
        guard.check(file, request)
        guard.check_pairs([file], request, by_time=False)
        part = (
            file if request["system_column"] else long_format.with_one_system(file).having(system=[system] * len(file))
        )
        has_ids = KEY in part and part[KEY].repeated is None and not (part.format == "report" and is_counter(part[KEY]))
        part = part if has_ids or request["system_column"] else part.without(KEY)
        labelled.append(part.having(group=[stem] * len(file)) if stem and not request["group_by"] else part)
        _name_test_set(file, stem, request)
    return stacked(name, labelled)


def _name_test_set(file: Transcript, stem: str, request: Request) -> None:
    """Where a report's stem is its group, its policies are for that group."""
    saved = request.log.reports.get(file.name)
    if saved and stem and not request["group_by"]:
        choices = tuple({**choice, "groups": [stem]} for choice in saved.choices)
        request.log.reports[file.name] = replace(saved, choices=choices)


def arranged(inputs: Sequence[Transcript | TranscriptFolder], request: Request) -> TestSets:
    lead = inputs[0] if isinstance(inputs[0], TranscriptFolder) else None
    spread: list[Transcript | TranscriptFolder] = []
    for each in inputs:
        spread += _systems(each, lead) if isinstance(each, TranscriptFolder) and HYP in each.request.sides else [each]
    folders = [each for each in spread if isinstance(each, TranscriptFolder)]
    if len(folders) == len(spread) and not request["document"] and _hold_test_sets(folders):
        return _test_sets(folders, request)
    files = [each for each in spread if isinstance(each, Transcript)]
    return {"": [_as_one(each, files) if isinstance(each, TranscriptFolder) else each for each in spread]}


def _hold_test_sets(folders: Sequence[TranscriptFolder]) -> bool:
    """Whether most files hold utterances: by their ids, or in a comparison of systems by having a line for each."""
    references, votes = folders[0].by_stem, []
    is_comparison = sum(HYP in folder.request.sides for folder in folders) > 1
    for folder in folders[1:]:
        for first, second in ((references[stem], file) for stem, file in folder.by_stem.items() if stem in references):
            by_ids = KEY in first and KEY in second and max(len(first), len(second)) > 1
            by_lines = len(first) == len(second) > 1 and (KEY in first or is_comparison)
            votes.append((by_ids or by_lines) and not (first.in_pieces or second.in_pieces))
    return 2 * sum(votes) > len(votes)


def _test_sets(folders: Sequence[TranscriptFolder], request: Request) -> TestSets:
    """Every reference must have each set, and so must some system."""
    references = [folder for folder in folders if HYP not in folder.request.sides]
    hypotheses, sets = folders[len(references) :], {}
    for stem in dict.fromkeys(stem for folder in folders for stem in folder.by_stem):
        holder = next(folder for folder in folders if stem in folder.by_stem)
        lacking = [folder for folder in references if stem not in folder.by_stem]
        lacking += [] if any(stem in folder.by_stem for folder in hypotheses) else hypotheses
        if not lacking:
            sets[stem] = [replace(s.by_stem[stem], system=s.name) if stem in s.by_stem else s.name for s in folders]
        elif request["unmatched"] == "drop":
            request.note(Message("The test set {name} was left out, as one side lacks it.", name=quote(stem)))
            request.log.dropped += len(holder.by_stem[stem])
        else:
            raise InputError(
                Message("It lacks the test set {name} of {other}.", name=quote(stem), other=holder.name),
                lacking[0].name,
                Message("Name the files alike, or leave such test sets out with {option:unmatched=drop}."),
            )
    for folder in folders:
        for stem, file in folder.by_stem.items():
            _name_test_set(file, stem, request)
    if not sets:
        raise InputError(Message("No id is in every file."))
    return sets


def _as_one(folder: TranscriptFolder, beside: Sequence[Transcript]) -> Transcript:
    """A folder as one transcript: its files in turn if they have another file's ids, or else a document each."""
    files, request = list(folder.files.values()), folder.request
    if all(KEY in file for file in files) and any(link(files[0], other) for other in beside):
        return stacked(folder.name, files)
    parts = []
    for stem, file in folder.by_stem.items():
        part = file if len(file) else file.emptied(1).having(start=[0.0], end=[0.0], **{request.sides[0]: [""]})
        if len(part) > 3:  # shorter files are judged together
            part = with_ids(part, [], request)
            guard.check(part, request)
        is_named = part.format in _NAMING_RECORDINGS and RECORDING in part
        parts.append(part if is_named else part.having(recording=[stem] * len(part)))
    kinds = {part.format for part in parts}
    format_ = kinds.pop() if len(kinds) == 1 and kinds <= {*_NAMING_RECORDINGS, "trn"} else "folder"
    return replace(stacked(folder.name, parts).without(KEY, INDEX), format=format_, in_pieces=True)


def stacked_sets(sets: dict[str, Transcript], request: Request) -> Transcript:
    """Paired test sets as one transcript, with each set as a group unless the user chose other groups."""
    parts = []
    for name, part in sets.items():
        if request["group_by"] and any(column[0] is None for column in part.of(HYP).values()):
            raise InputError(
                Message("A system lacks the test set {name}, so other groups cannot be compared.", name=quote(name)),
                remedy=Message("Leave out {option:group_by}."),
            )
        ids = [f"{name}/{id_}" for id_ in (part[KEY] if KEY in part else range(1, len(part) + 1))]
        parts.append(part.having(key=ids, group=part[GROUP] if request["group_by"] else [name] * len(part)))
    return stacked(parts[0].name, parts)
