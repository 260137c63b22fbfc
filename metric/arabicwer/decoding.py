"""Bytes to text: the one place that decodes a user's file."""

import codecs
import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

from arabicwer.errors import InputError, at
from arabicwer.messages import Message

SAMPLE_BYTES = 1 << 16
POLICY_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1256")
"""Fixed, as a further candidate could change how a short lexicon is read, and so the hash of a stored policy."""
TRANSCRIPT_ENCODINGS = (*POLICY_ENCODINGS, "iso8859-6")


def encoding_of(head: bytes, name: str, among: Sequence[str] = TRANSCRIPT_ENCODINGS) -> str:
    """The encoding of a file, from its first bytes. A longer file's sample stops before a letter that may be cut."""
    import chardet

    sample = head if len(head) < SAMPLE_BYTES else head[:SAMPLE_BYTES].rstrip(bytes(range(0x80, 0x100)))
    encoding = chardet.detect(sample, include_encodings=among, no_match_encoding="utf-8")["encoding"]
    if encoding:
        return encoding
    raise InputError(Message("It is not text. Export it as text, or name its encoding with {option:encoding}."), name)


def decoded(chunks: Iterable[bytes], encoding: str, name: str) -> Iterator[str]:
    r"""Decode strictly, with each line end as LF and without a byte order mark.

    >>> "".join(decoded([b"a\r", b"\n\xd9", b"\x86"], "utf-8", "a.txt"))
    'a\nن'
    """
    try:
        " ".encode(encoding)
    except (LookupError, ValueError):
        raise InputError(
            Message("{encoding} is not an encoding. Try {option:encoding=utf-8}, utf-16 or cp1256.", encoding=encoding)
        ) from None
    codec = "utf-8-sig" if codecs.lookup(encoding).name in ("utf-8", "ascii") else encoding
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(codec)(), translate=True)
    line = 1
    for chunk in chain(filter(None, chunks), [b""]):
        try:
            text = decoder.decode(chunk, final=not chunk)
        except UnicodeError as error:
            line += error.object[: error.start].count(b"\n") if isinstance(error, UnicodeDecodeError) else 0
            raise InputError(
                Message(
                    "It is not valid {encoding}. Save the whole file as UTF-8, or name its encoding with "
                    "{option:encoding}.",
                    encoding=encoding.lower(),
                ),
                at(name, line),
            ) from None
        line += text.count("\n")
        yield text


def read_text(path: Path) -> str:
    """A whole policy file, lexicon or list of terms.

    Raises:
        InputError: It is not text.
        OSError: It cannot be read.
    """
    data = path.read_bytes()
    return "".join(decoded([data], encoding_of(data, str(path), POLICY_ENCODINGS), str(path)))
