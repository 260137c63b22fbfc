"""Bytes to text: the one place that decodes a user's file."""

import codecs
import io
import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from arabicwer.errors import InputError, at
from arabicwer.messages import Message

if TYPE_CHECKING:
    from charset_normalizer import CharsetMatch

POLICY_ENCODINGS = ("utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1256")
"""Fixed, as a further candidate could change how a short lexicon is read, and so the hash of a stored policy."""
TRANSCRIPT_ENCODINGS = (*POLICY_ENCODINGS, "iso8859_6")


def encoding_of(data: bytes, name: str, among: Sequence[str] = TRANSCRIPT_ENCODINGS) -> str:
    """The encoding of some bytes, which must not end inside a character."""
    from charset_normalizer import from_bytes

    readings = from_bytes(data, threshold=math.inf, cp_isolation=list(among), preemptive_behaviour=False)
    best = min(readings, key=_doubts, default=None)
    if best is None or ("\0" in str(best) and best.encoding != "utf_8"):
        raise InputError(
            Message("It is not text. Export it as text, or name its encoding with {option:encoding}."), name
        )
    return best.encoding.replace("_", "-")


def _doubts(reading: "CharsetMatch") -> tuple[bool, ...]:
    """Text has spaces and no zeros, and is UTF-8 if it can be. The library ranks vowelled UTF-8 below cp1256."""
    text = str(reading)
    return "\0" in text, reading.encoding != "utf_8", not any(space in text for space in " \t\n")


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
