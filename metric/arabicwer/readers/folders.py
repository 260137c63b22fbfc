"""Finding the transcripts in a folder."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from arabicwer.errors import InputError, LimitError
from arabicwer.messages import Message
from arabicwer.readers.files import read_file
from arabicwer.readers.layout.detect import EXTENSIONS, extension
from arabicwer.readers.layout.names import MEDIA
from arabicwer.readers.options import Request, quote
from arabicwer.readers.sources import Folder, Source, cannot_open, name_of
from arabicwer.readers.transcript import Transcript
from arabicwer.resources import real_path

MAX_FOLDER_ENTRIES = 500_000
"""Files and folders under one folder, of any kind."""
_EXTENSIONS = dict.fromkeys(("txt", "text", "lab", "ref", "hyp"), "lines") | EXTENSIONS
_ASIDE = r"(?i)(?:^|/)(?:[.~]|__MACOSX|(?:readme|licen[cs]e|notice)\b)"
_ENDING = rf"(?:{MEDIA})?(?:\.(?:ar|ur|en)(?:-\w+)?(?=\.(?:vtt|srt)))?\.\w+(?:\.gz)?$"
"""A file's extension, with the audio's extension or the language that tools put before it."""


@dataclass
class TranscriptFolder:
    """A folder's transcripts, by their paths inside it without extensions."""

    name: str
    files: dict[str, Transcript]
    request: Request

    @cached_property
    def by_stem(self) -> dict[str, Transcript]:
        """Subfolders are part of a name only where stems alone would clash."""
        short = {path.rpartition("/")[2]: file for path, file in self.files.items()}
        return short if len(short) == len(self.files) else self.files


def is_folder(source: Source) -> bool:
    return isinstance(source, Folder) or (isinstance(source, str | os.PathLike) and os.path.isdir(source))  # noqa: PTH112


def _walk(folder: Source, inputs: Sequence[Source]) -> Iterator[tuple[str, Source]]:
    """Each file's path inside a folder, and the file. Another input that lies inside it is not part of it."""
    if isinstance(folder, Folder):
        yield from ((file.name, replace(file, name=f"{folder.name}/{file.name}")) for file in folder.files)
        return

    def refuse(error: OSError) -> None:
        raise cannot_open(error.filename, error)

    root, entries = Path(str(folder)), 0
    seen = {real_path(source) for source in inputs if isinstance(source, str | os.PathLike)}
    for parent, folders, files in os.walk(root, onerror=refuse, followlinks=True):
        entries += len(folders) + len(files)
        if entries > MAX_FOLDER_ENTRIES:
            raise LimitError(
                Message("The folder holds over {limit:,} files.", limit=MAX_FOLDER_ENTRIES),
                name_of(folder),
                Message("Gather the transcripts in a folder or a table of their own."),
            )
        real = real_path(parent)
        seen.add(real)
        folders[:] = [name for name in folders if name[0] != "." and real_path(Path(parent, name)) not in seen]
        paths = (Path(parent, name) for name in files if real / name not in seen)
        yield from ((path.relative_to(root).as_posix(), path) for path in paths if path.is_file() or not path.exists())


def _natural_order(entry: tuple[str, Source]) -> str:
    return re.sub(r"\d+", lambda number: number[0].zfill(20), entry[0])


def read(folder: Source, inputs: Sequence[Source], request: Request) -> TranscriptFolder:
    """Read every transcript in a folder, and pass over its other files."""
    found, passed = defaultdict(list), []
    for path, source in sorted(_walk(folder, inputs), key=_natural_order):
        if extension(path) in _EXTENSIONS and not re.search(_ASIDE, path):
            found[re.sub(_ENDING, "", path)].append(source)
        else:
            passed.append((path, source))
    if not found:
        raise InputError(
            Message("The folder has no transcripts."),
            name_of(folder),
            Message("Give them an extension such as .txt, .json or .srt."),
        )
    audio = {re.sub(_ENDING, "", path): name_of(source) for path, source in passed if re.search(MEDIA + "$", path)}
    first, files = len(request.log.files), {}
    for stem, sources in found.items():
        file = _one_of(sources, request)
        files[stem] = file.having(audio=[audio[stem]] * len(file)) if stem in audio else file
    kinds = ", ".join(dict.fromkeys(file.format for file in files.values()))
    fields = request.log.files[first].fields | {"file": name_of(folder), "format": kinds}
    request.log.files[first:] = [
        Message(
            "Read {file} as {format}{columns} (transcripts per folder: {count:,}; other files passed over: "
            "{passed:,}).",
            count=len(files),
            passed=len(passed),
            **fields,
        )
    ]
    return TranscriptFolder(name_of(folder), files, request)


def _one_of(sources: list[Source], request: Request) -> Transcript:
    """Whisper writes one transcript in several formats. They must agree, and the one with the finest times serves."""
    chosen = [source for source in sources if _EXTENSIONS[extension(name_of(source))] == request["format"]]
    files = [read_file(source, request) for source in chosen or sources]
    if len(files) > 1 and len({"".join("".join(file.text).split()) for file in files}) > 1:
        raise InputError(
            Message(
                "The files {files} are of one recording, but their words differ.",
                files=quote(*(file.name for file in files)),
            ),
            remedy=Message("Keep only the one to score."),
        )
    return max(files, key=lambda file: (file.in_pieces, len(file)))
