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
from arabicwer.errors import ArabicwerError, InputError, LimitError, at
from arabicwer.messages import Message
from arabicwer.readers.options import Request, check_rows, quote
from arabicwer.readers.storage import Store

MAX_GZIP_BYTES = 4_000_000_000
MAX_GZIP_RATIO = 200
"""How far gzip may have packed a file beyond its first 50 MB. Transcripts reach 3 to 20."""
CHUNK_BYTES = 1 << 18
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
            while chunk := (stream.read1 if live else stream.read)(CHUNK_BYTES):
                if self._is_packed:
                    packed = self._stream.tell() if self._stream.seekable() else MAX_GZIP_BYTES
                    limit = min(MAX_GZIP_BYTES, 50_000_000 + MAX_GZIP_RATIO * packed)
                    size += len(chunk)
                    if size > limit:
                        raise LimitError(
                            Message(
                                "It unpacks to over {limit:,} bytes, the limit for a gzip file of its size.",
                                limit=limit,
                            ),
                            self.name,
                            Message("Unpack it first."),
                        )
                yield chunk
        except (OSError, EOFError, zlib.error):
            raise InputError(
                Message("It is damaged, or is not {format}.", format="gzip" if self._is_packed else "text"),
                self.name,
                Message("Write it again, or export it as CSV or text."),
            ) from None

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
            if data.tell() > limits.MAX_PIPED_BYTES:
                raise LimitError(
                    Message("It is over {limit:,} bytes.", limit=limits.MAX_PIPED_BYTES),
                    self.name,
                    Message("Give it as a plain file, neither piped nor packed."),
                )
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
                check_rows(count, self.name)
                yield lines
            begun.append(rest)
            if sum(map(len, begun)) > limits.MAX_LINE_CHARACTERS:
                raise LimitError(
                    Message("The line is over {limit:,} characters.", limit=limits.MAX_LINE_CHARACTERS),
                    at(self.name, count + 1),
                    Message("Split it."),
                )
        last = "".join(begun)
        if last:
            yield [last]

    def _detected(self) -> str:
        encoding = decoding.encoding_of(self.head, self.name)
        if not encoding.lower().startswith("utf"):
            self.request.note(
                Message(
                    "{file} is not UTF-8, and was read as {encoding}. {option:encoding} names another.",
                    file=self.name,
                    encoding=encoding,
                )
            )
            self.request.log.encodings.add(encoding)
            if len(self.request.log.encodings) > 1:
                raise InputError(
                    Message("Some files seem to be in Windows-1256 and some in ISO-8859-6."),
                    self.name,
                    Message("Save them as UTF-8."),
                )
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
            size += len(parts[-1]) + 1
            if size > limits.MAX_WHOLE_FILE_CHARACTERS:
                raise LimitError(
                    Message(
                        "It is over {limit:,} characters, and its format must be read whole.",
                        limit=limits.MAX_WHOLE_FILE_CHARACTERS,
                    ),
                    self.name,
                    Message("Split it, or save it as JSON Lines."),
                )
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
            raise InputError(
                Message("It is not a file that can be read here."), name_of(source), Message("Name a file.")
            )
        try:
            if isinstance(source, Upload):
                stream: Any = io.BufferedReader(io.BytesIO(source.data))
            else:
                stream = sys.stdin.buffer if source == "-" else stack.enter_context(Path(source).open("rb"))
        except (OSError, ValueError) as error:
            raise InputError(
                Message("It cannot be opened: {reason}.", reason=getattr(error, "strerror", str(error))),
                name_of(source),
                Message("Check the path."),
            ) from None
        yield File(source, stream, request, live=live)


@contextmanager
def library_errors(name: str, format_: str) -> Iterator[None]:
    """Around a library that has no one type of error for a damaged file."""
    try:
        yield
    except (ArabicwerError, MemoryError, Warning):  # a warning is raised only where the host has asked for that
        raise
    except Exception as error:
        raise InputError(
            Message("It is damaged, or is not {format}.", format=format_),
            name,
            Message("Write it again, or export it as CSV or text."),
        ) from error


def line_blocks(source: Source, encoding: str | None = None) -> Iterator[tuple[str, int, list[str]]]:
    """Lines as soon as they arrive, in blocks, each with the file's name and the number of its first line."""
    with opened(source, Request((), {"encoding": encoding}, Store()), live=True) as file:
        first = 1
        for lines in file.lines():
            yield file.name, first, lines
            first += len(lines)
