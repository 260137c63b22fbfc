"""Paths, pipes and uploads, opened once, unpacked, and read as blocks of lines."""

import gzip
import io
import os
import re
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

MAX_UNPACKED_BYTES = 4_000_000_000
MAX_PACKING_RATIO, FREE_UNPACKED_BYTES = 200, 50_000_000
"""How far a file may be packed, beyond its first bytes. Transcripts reach 3 to 20."""
_BYTES_PER_LINE = 32
"""What a line costs beyond its text. A packed file of blank lines is small even once unpacked."""
CHUNK_BYTES = 1 << 18
_COLOUR = r"\x1b\[[\d;]*[A-Za-z]"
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


def cannot_open(source: Source, error: OSError | ValueError) -> InputError:
    cause = Message("It cannot be opened: {reason}.", reason=getattr(error, "strerror", str(error)))
    return InputError(cause, name_of(source), Message("Check the path."))


def _damaged(name: str, format_: str) -> InputError:
    cause = Message("It is damaged, or is not {format}.", format=format_)
    return InputError(cause, name, Message("Write it again, or export it as CSV or text."))


def check_unpacked(size: int, packed: int, name: str, remedy: Message, free: int = FREE_UNPACKED_BYTES) -> None:
    """Refuse a file that has given far more than its own size can honestly hold."""
    limit = min(MAX_UNPACKED_BYTES, free + MAX_PACKING_RATIO * packed)
    if size > limit:
        cause = Message("It unpacks to over {limit:,} bytes, the limit for a file of its size.", limit=limit)
        raise LimitError(cause, name, remedy)


def _uncoloured(line: str) -> str:
    return re.sub(_COLOUR, "", line)


class _Counted(io.RawIOBase):
    """A stream that counts what is read from it, as a pipe cannot tell."""

    def __init__(self, stream: Any) -> None:
        self._stream, self.size = stream, 0

    def read(self, size: int = -1) -> bytes:
        data: bytes = self._stream.read(size)
        self.size += len(data)
        return data


class File:
    """An open file whose head can be examined first, even in a pipe. A `live` one gives what has come so far."""

    def __init__(self, source: Source, stream: Any, request: Request, *, live: bool) -> None:
        self.name, self.request, self._stream = name_of(source), request, stream
        self.encoding = getattr(source, "encoding", None) or request["encoding"]
        self._is_live, self._is_packed = live, hasattr(stream, "peek") and stream.peek(2).startswith(b"\x1f\x8b")
        self._chunks = self._read()
        self.head = next(self._chunks, b"")

    def _read(self) -> Iterator[bytes]:
        packed, size = _Counted(self._stream), 0
        stream = gzip.GzipFile(fileobj=packed) if self._is_packed else self._stream
        try:
            while chunk := (stream.read1 if self._is_live else stream.read)(CHUNK_BYTES):
                if self._is_packed:
                    size += len(chunk) + _BYTES_PER_LINE * max(chunk.count(b"\n"), chunk.count(b"\r"))
                    check_unpacked(size, packed.size, self.name, Message("Unpack it first."))
                yield chunk
        except (OSError, EOFError, zlib.error):
            raise _damaged(self.name, "gzip" if self._is_packed else "text") from None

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
        """Blocks of whole lines, without a terminal's colours. A line ends only at LF, CRLF or CR."""
        encoding = self.encoding or self._detected()
        begun: list[str] = []
        count = 0
        for text in decoding.decoded(self.chunks(), encoding, self.name):
            *lines, rest = text.split("\n")
            if lines:
                lines[0], begun = "".join([*begun, lines[0]]), []
                count += len(lines)
                check_rows(count, self.name)
                yield list(map(_uncoloured, lines)) if "\x1b" in text or "\x1b" in lines[0] else lines
            begun.append(rest)
            if sum(map(len, begun)) > limits.MAX_LINE_CHARACTERS:
                raise LimitError(
                    Message("The line is over {limit:,} characters.", limit=limits.MAX_LINE_CHARACTERS),
                    at(self.name, count + 1),
                    Message("Split it."),
                )
        last = "".join(begun)
        if last:
            yield [_uncoloured(last)]

    def _sample(self) -> bytes:
        """The head, without a last letter that may be cut. Chunks of UTF-16, which has many zeros, cut none."""
        is_whole = len(self.head) < CHUNK_BYTES and not self._is_live
        if is_whole or 100 * self.head.count(0) > len(self.head):
            return self.head
        return self.head.rstrip(bytes(range(0x80, 0x100))) or self.head

    def _detected(self) -> str:
        encoding = decoding.encoding_of(self._sample(), self.name)
        if not encoding.lower().startswith("utf"):
            self.request.note(
                Message(
                    "{file} is not UTF-8, and was read as {encoding}. {option:encoding} names another.",
                    file=self.name,
                    encoding={"cp1256": "Windows-1256", "iso8859-6": "ISO-8859-6"}[encoding],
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
            raise cannot_open(source, error) from None
        yield File(source, stream, request, live=live)


@contextmanager
def library_errors(name: str, format_: str) -> Iterator[None]:
    """Around a library that has no one type of error for a damaged file."""
    try:
        yield
    except (ArabicwerError, MemoryError, Warning):  # a warning is raised only where the host has asked for that
        raise
    except Exception as error:
        raise _damaged(name, format_) from error


def line_blocks(source: Source, encoding: str | None = None) -> Iterator[tuple[str, int, list[str]]]:
    """Lines as soon as they arrive, in blocks, each with the file's name and the number of its first line."""
    with opened(source, Request((), {"encoding": encoding}, Store()), live=True) as file:
        if file.head.startswith((b"PAR1", b"PK\x03\x04")):
            raise InputError("It is not a text file, and only those can be rewritten.", file.name, "Save it as CSV.")
        first = 1
        for lines in file.lines():
            yield file.name, first, lines
            first += len(lines)
