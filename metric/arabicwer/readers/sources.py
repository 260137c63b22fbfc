"""Paths, pipes and uploads, opened once and read as bytes or text."""

import codecs
import io
import os
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import BinaryIO, TextIO

from arabicwer import limits
from arabicwer.errors import InputError, LimitError
from arabicwer.readers.messages import quote

_HEAD_BYTES = 1 << 16
_BLOCK_CHARACTERS = 1 << 17
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1256")
_LEAST_CONFIDENCE = 0.0015
"""Any bytes decode as Windows-1256. Damaged UTF-8 scores below this, and even one real word above it."""


@dataclass(frozen=True)
class Upload:
    """A file held in memory. The name gives its extension, and appears in messages."""

    name: str
    data: bytes = field(repr=False)

    @classmethod
    def pasted(cls, name: str, text: str) -> "Upload":
        """Typed text as a file. Whatever follows the last line break is a line, even if empty."""
        return cls(name, f"{text}\n".encode("utf-8-sig", errors="surrogatepass"))


Source = str | os.PathLike[str] | Upload


class Bytes(io.BufferedIOBase):
    """A stream whose head can be examined first, even when it is a pipe. A `live` one does not wait for a full head."""

    def __init__(self, name: str, stream: BinaryIO, *, live: bool = False) -> None:
        self.name = name
        self.line_feeds = 0
        self._stream = stream
        self._take = getattr(stream, "read1", stream.read) if live else stream.read
        self.head = self._read(_HEAD_BYTES)
        self._ended = not live and len(self.head) < _HEAD_BYTES
        self._unread = io.BytesIO(self.head)

    def _read(self, size: int) -> bytes:
        try:
            return self._take(size)
        except OSError as error:
            raise InputError(f"{self.name}: cannot be read: {error.strerror}.") from error

    def readable(self) -> bool:
        return True

    def read1(self, size: int = -1, /) -> bytes:
        data = self._unread.read(size) or (b"" if self._ended else self._read(size))
        self.line_feeds += data.count(b"\n")
        return data

    def read(self, size: int | None = -1, /) -> bytes:
        if size is None or size < 0:
            return self.read1() + self.read1()
        data = self.read1(size)
        return data + self.read1(size - len(data))

    def rewound(self) -> BinaryIO:
        """The whole file, for a format that is not read from front to back."""
        if self._stream.seekable():
            self._stream.seek(0)
            return self._stream
        whole = io.BytesIO()
        while data := self.read1(_HEAD_BYTES):
            if whole.tell() > limits.PIPED_BYTES:
                raise LimitError(f"{self.name}: is over {limits.PIPED_BYTES:,} bytes. Give it as a file, not a pipe.")
            whole.write(data)
        return whole


class Text(io.TextIOWrapper):
    """A text stream that raises our own errors, and reads every line end as LF."""

    def __init__(self, data: Bytes, encoding: str | None) -> None:
        self._data = data
        self.notes: list[str] = []
        chosen = encoding or _detect_encoding(data)
        try:
            codec = codecs.lookup(chosen).name
            super().__init__(data, "utf-8-sig" if codec in ("utf-8", "ascii") else codec)
        except (LookupError, ValueError) as error:
            raise InputError(f"--encoding: {quote(chosen)} is not an encoding. Try utf-8, utf-16 or cp1256.") from error
        if codec == "cp1256" and not encoding:
            self.notes.append(f"{data.name} is not UTF-8, and was read as Windows-1256. --encoding names another.")

    def read(self, size: int | None = -1, /) -> str:
        try:
            return super().read(size)
        except UnicodeError as error:
            raise self._undecodable(error) from error

    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        try:
            line = super().readline(limits.FIELD_CHARACTERS + 1 if size < 0 else size)
        except UnicodeError as error:
            raise self._undecodable(error) from error
        if len(line) > limits.FIELD_CHARACTERS:
            raise LimitError(f"{self.name}: has a line of over {limits.FIELD_CHARACTERS:,} characters. Split it.")
        return line

    def _undecodable(self, error: UnicodeError) -> InputError:
        ahead = error.object[error.start :].count(b"\n") if isinstance(error, UnicodeDecodeError) else 0
        encoding = self.encoding.removesuffix("-sig")
        return InputError(
            f"{self.name}, line {self._data.line_feeds - ahead + 1}: is not valid {encoding}. "
            "Save the file as UTF-8, or name its encoding with --encoding."
        )


def _detect_encoding(data: Bytes) -> str:
    import chardet

    found = chardet.detect(data.head, include_encodings=_ENCODINGS, no_match_encoding="utf-8")
    if (encoding := found["encoding"]) is None or found["confidence"] < _LEAST_CONFIDENCE:
        raise InputError(
            f"{data.name}: is not text in UTF-8, UTF-16 or Windows-1256, or is damaged. "
            "Unpack or export it as text, or name its encoding with --encoding."
        )
    return encoding


class Lines:
    """A text file as blocks of whole lines. `head` is the first block, from which the layout is told."""

    def __init__(self, text: Text) -> None:
        self.name: str = text.name
        self.notes = text.notes
        self._text = text
        self._count = 0
        self.head = self.read(_BLOCK_CHARACTERS)
        self.sample = [line for line in self.head[:2000] if line.strip()][:200]
        """The first lines that are not blank."""

    def read(self, size: int = 0) -> list[str]:
        """The lines that start in the next `size` characters: at least one, until the file ends."""
        lines = self._text.read(size).split("\n")
        lines[-1] += self._text.readline()
        if lines[-1]:
            lines[-1] = lines[-1].removesuffix("\n")
        else:
            lines.pop()
        self._count += len(lines)
        if self._count > 4 * limits.FILE_UTTERANCES:
            raise LimitError(f"{self.name}: has over {4 * limits.FILE_UTTERANCES:,} lines. Split it.")
        return lines

    def __iter__(self) -> Iterator[tuple[int, list[str]]]:
        """Each block, after the number of its first line."""
        lines = list(self.head)
        while lines:
            yield self._count - len(lines) + 1, lines
            lines = self.read(_BLOCK_CHARACTERS)

    def numbered(self) -> Iterator[tuple[int, str]]:
        for first, lines in self:
            yield from enumerate(lines, first)


def _open(source: Source) -> tuple[str, AbstractContextManager[BinaryIO]]:
    if isinstance(source, Upload):
        return source.name, io.BytesIO(source.data)
    if source == "-":
        if sys.stdin is None:
            raise InputError("standard input: is closed. Name a file instead of '-'.")
        return "standard input", nullcontext(sys.stdin.buffer)
    name = os.fspath(source)
    try:
        return name, Path(name).open("rb")
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        shown = name if name.isprintable() and 0 < len(name) < 300 else quote(name)
        raise InputError(f"{shown}: cannot be opened: {cause}. Check the path.") from error


@contextmanager
def open_bytes(source: Source, *, live: bool = False) -> Iterator[Bytes]:
    name, opened = _open(source)
    with opened as stream:
        yield Bytes(name if name.isprintable() else quote(name), stream, live=live)


@contextmanager
def open_text(source: Source, encoding: str | None = None) -> Iterator[TextIO]:
    """Open a path, an upload or "-" as streaming text. A line ends only at LF, CRLF or CR, each read as LF."""
    with open_bytes(source) as data, Text(data, encoding) as text:
        yield text


def line_blocks(source: Source, encoding: str | None = None) -> Iterator[tuple[str, int, list[str]]]:
    """Lines as soon as they arrive, in blocks, each with the file's name and the number of its first line."""
    with open_bytes(source, live=True) as data, Text(data, encoding) as text:
        text._CHUNK_SIZE = 4 * _BLOCK_CHARACTERS  # type: ignore[attr-defined]
        done = 0
        while line := text.readline():
            lines = [line, *islice(iter(text.readline, ""), max(data.line_feeds - done - 1, 0))]
            yield data.name, done + 1, [line.removesuffix("\n") for line in lines]
            done += len(lines)
