"""Paths, pipes and uploads, opened once, unpacked, and read as blocks of lines."""

import gzip
import io
import os
import sys
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any

from arabicwer import decoding, limits
from arabicwer.errors import ArabicwerError, at
from arabicwer.readers.options import Request, check_limit, fault, quote
from arabicwer.readers.storage import Store

UNPACKED_BYTES = 4_000_000_000
"""Of one gzip file."""
PACKING_RATIO = 200
"""How far gzip may have packed a file beyond its first 50 MB. Transcripts reach 3 to 20."""
_CHUNK_BYTES = 1 << 18
DIRECTION_MARKS = "\u061c\u200b\u200e\u200f\u202a\u202b\u202c\ufeff"
PADDING = f" \t\n\xa0{DIRECTION_MARKS}"
"""Spaces, and the invisible marks that right-to-left editors and joined files leave around a value."""


@dataclass(frozen=True)
class Upload:
    """A file held in memory. The name gives its extension, and appears in messages. `encoding` is final."""

    name: str
    data: bytes = field(repr=False)
    encoding: str | None = None

    @classmethod
    def pasted(cls, name: str, text: str) -> "Upload":
        """Typed text as a file. Whatever follows the last line break is a line, even if empty."""
        return cls(name, f"{text}\n".encode(errors="surrogatepass"), "utf-8")


@dataclass(frozen=True)
class Folder:
    """A folder held in memory. Each upload's name is its path inside the folder."""

    name: str
    files: Sequence[Upload]


Source = str | os.PathLike[str] | Upload | Folder


def name_of(source: Source) -> str:
    name = source.name if isinstance(source, Upload | Folder) else os.fspath(source)
    name = "standard input" if source == "-" else name
    return name if name.isprintable() and 0 < len(name) < 300 else quote(name)


class File:
    """An open file whose head can be examined first, even in a pipe. A `live` one gives what has come so far."""

    def __init__(self, source: Source, stream: Any, request: Request, *, live: bool) -> None:
        self.name, self.request, self._stream = name_of(source), request, stream
        self.encoding = getattr(source, "encoding", None) or request["encoding"]
        self._is_packed = hasattr(stream, "peek") and stream.peek(2).startswith(b"\x1f\x8b")
        self._chunks = self._read(gzip.GzipFile(fileobj=stream) if self._is_packed else stream, live=live)
        self.head = next(self._chunks, b"")

    def _read(self, stream: Any, *, live: bool) -> Iterator[bytes]:
        size = 0
        try:
            while chunk := (stream.read1 if live else stream.read)(_CHUNK_BYTES):
                if self._is_packed:
                    packed = self._stream.tell() if self._stream.seekable() else UNPACKED_BYTES
                    limit = min(UNPACKED_BYTES, 50_000_000 + PACKING_RATIO * packed)
                    check_limit(size := size + len(chunk), limit, "gzip", self.name)
                yield chunk
        except (OSError, EOFError, zlib.error):
            raise fault("damaged", self.name, format="gzip" if self._is_packed else "text") from None

    def chunks(self) -> Iterator[bytes]:
        for chunk in chain([self.head], self._chunks):
            self.request.count_bytes(len(chunk), self.name)
            yield chunk

    def whole(self) -> Any:
        """A stream that can seek, for a format that is not read from front to back."""
        if self._stream.seekable() and not self._is_packed:
            return self._stream
        data = io.BytesIO()
        for chunk in self.chunks():
            check_limit(data.tell(), limits.PIPED_BYTES, "piped", self.name)
            data.write(chunk)
        return data

    def lines(self) -> Iterator[list[str]]:
        """Blocks of whole lines. A line ends only at LF, CRLF or CR."""
        encoding = self.encoding or self._detected()
        begun: list[str] = []
        count = 0
        for text in decoding.decoded(self.chunks(), encoding, self.name):
            *lines, rest = text.split("\n")
            if lines:
                lines[0], begun = "".join([*begun, lines[0]]), []
                count += len(lines)
                check_limit(count, limits.FILE_UTTERANCES, "rows", self.name)
                yield lines
            begun.append(rest)
            check_limit(sum(map(len, begun)), limits.FIELD_CHARACTERS, "line", at(self.name, count + 1))
        if last := "".join(begun):
            yield [last]

    def _detected(self) -> str:
        encoding = decoding.encoding_of(self.head, self.name)
        if not encoding.lower().startswith("utf"):
            self.request.note("encoding", file=self.name, encoding=encoding)
            self.request.log.encodings.add(encoding)
            if len(self.request.log.encodings) > 1:
                raise fault("encodings", self.name)
        return encoding


class Lines:
    """A text file, and the sample of its first lines that are not blank, from which its format is recognised."""

    def __init__(self, file: File) -> None:
        self.name, self._rest = file.name, file.lines()
        self.head: list[str] = []
        while len(self.head) < 3 and (block := self.read()):
            self.head += block
        self.sample = [line for line in self.head[:2000] if line.strip(PADDING)][:200]

    def read(self) -> list[str]:
        return next(self._rest, [])

    def whole(self) -> str:
        parts, size = [], 0
        for _, lines in self:
            parts.append("\n".join(lines))
            check_limit(size := size + len(parts[-1]) + 1, limits.JSON_CHARACTERS, "whole", self.name)
        return "\n".join(parts)

    def __iter__(self) -> Iterator[tuple[range, list[str]]]:
        """Each block, after its line numbers. Its reader may lengthen it with `read`."""
        first, lines = 1, self.head
        while lines:
            yield range(first, first + len(lines)), lines
            first, lines = first + len(lines), self.read()


@contextmanager
def opened(source: Source, request: Request, *, live: bool = False) -> Iterator[File]:
    with ExitStack() as stack:
        if isinstance(source, Folder) or (source == "-" and sys.stdin is None):
            raise fault("not_a_file", name_of(source))
        try:
            if isinstance(source, Upload):
                stream: Any = io.BufferedReader(io.BytesIO(source.data))
            else:
                stream = sys.stdin.buffer if source == "-" else stack.enter_context(Path(source).open("rb"))
        except (OSError, ValueError) as error:
            raise fault("unopened", name_of(source), reason=getattr(error, "strerror", str(error))) from None
        yield File(source, stream, request, live=live)


@contextmanager
def library_errors(name: str, format_: str) -> Iterator[None]:
    """Around a library that has no one type of error for a damaged file."""
    try:
        yield
    except (ArabicwerError, MemoryError, Warning):  # a warning is raised only where the host has asked for that
        raise
    except Exception as error:
        raise fault("damaged", name, format=format_) from error


def line_blocks(source: Source, encoding: str | None = None) -> Iterator[tuple[str, int, list[str]]]:
    """Lines as soon as they arrive, in blocks, each with the file's name and the number of its first line."""
    with opened(source, Request((), {"encoding": encoding}, Store()), live=True) as file:
        first = 1
        for lines in file.lines():
            yield file.name, first, lines
            first += len(lines)
