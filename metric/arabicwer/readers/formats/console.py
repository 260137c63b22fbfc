"""What a program prints beside its transcripts: progress bars, a logger's prefix, and file names."""

import re

from arabicwer.readers.sources import PADDING

SIDE = r"(?i:ref(?:erence)?|hyp(?:o|othesis)?|pred(?:iction)?|gt)"
"""The commonest labels of a transcript."""
_PROGRESS = r"^[^|]{0,80}?(?:\d+%\|[^|]*\|\s*\S+|\d+[a-z]+) \[\d+:\d\d[^\]]*\]"
"""A bar of tqdm's. It ends no line, so what is printed next follows it."""
_LEVEL = r"\b(?:DEBUG|INFO|SUCCESS|WARN|WARNING|ERROR|CRITICAL)\b"
_LOGGER = rf"""(?x) ^(?= .{{0,60}}? (?: \d\d:\d\d:\d\d | {_LEVEL} | \[rank ) )
    (?: [-\s|:]* (?:
        (?:\d{{1,4}}[-/]\d\d[-/]\d{{1,4}}[ T] | [DIWE]\d{{4}}\ )? \d\d:\d\d:\d\d[\d.,]*  # the time
      | {_LEVEL} (?: :[\w.]+: )?
      | \[ (?! {SIDE}\] | [^\W\d_]+\]: ) [^\[\]]{{1,80}} \]
      | \([\w.]+:\d+\) | \d+\ [\w.]+:\d+\] | [\w.:<>]*[\w>] (?=\ [-|]\ )  # the place in the program
    ) ){{1,8}} [-\s|:>]*"""
_FILE = r"(?<!\S)\S+\.[A-Za-z]\w{1,4}(?!\w)|(?<!\S)\.?/\S+"
_ARABIC = r"[\u0621-\u064a\u0671-\u06d3]"


def printed(line: str) -> str:
    """A line without any progress bar before it."""
    return re.sub(_PROGRESS, "", line).strip(PADDING)


def message(line: str) -> str:
    """`printed`, without a logger's prefix.

    >>> message("[2026-03-01 10:00:00,120][__main__][INFO] - REF: a b")
    'REF: a b'
    """
    return re.sub(_LOGGER, "", printed(line), count=1)


def without_files(text: str) -> str:
    return re.sub(_FILE, "", text[:1000]).strip()


def has_arabic(text: str) -> bool:
    """Whether it has Arabic letters outside the names of files."""
    return bool(re.search(_ARABIC, text) and re.search(_ARABIC, without_files(text)))
