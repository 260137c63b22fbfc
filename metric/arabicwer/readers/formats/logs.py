"""Logs that print each side on a labelled line: an evaluation script's, icefall's and fairseq's.

The labels become the columns of a table, and a label that comes again starts the next row.
"""

import ast
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import Any, NamedTuple

from arabicwer.errors import InputError, at
from arabicwer.messages import Message
from arabicwer.readers.formats import console
from arabicwer.readers.formats.console import SIDE, has_arabic
from arabicwer.readers.options import quote
from arabicwer.readers.sources import PADDING, Lines
from arabicwer.readers.tables import SAMPLE_ROWS, Block, RawTable, Unreadable, shape

_LABEL = r"[^\W\d](?:[\w-]|[ .](?=[^\W\d])|\ ?\([^\W\d][\w ]*\)){0,40}?"
_NUMBER = r"(?:\s*[\[(#]?\d+(?:/\d+)?[\])]?)?"
_COLON = r"[*\]]*\s*(?::|=>?|->|\u2192)\**"
_FIELDS = (
    r"(?P<label>[STHDP])-(?P<id>\d+)(?:\t-?[\d.]+(?:e-?\d+)?(?=\t|$))?(?:\t|$)(?P<value>.*)",
    r"(?P<id>\S+):\s+(?P<label>(?:timestamp_)?(?:ref|hyp))=(?P<value>.*)",
    rf"(?P<id>[\w.-]*\w\d[\w.-]*|\w*\d_[\w.-]+)[:\s]+(?P<label>{SIDE})(?:\s*[:=]|\s|$)(?P<value>.*)",
    rf"[\W\d\ufe0f]*?(?:{_LABEL}{_NUMBER} - )?(?P<label>{_LABEL}){_NUMBER}{_COLON}(?P<value>.*)",
    rf"[\W\d]*?(?P<label>{SIDE}){_NUMBER}(?:[\]>)]|\s|$)(?P<value>.*)",
)
_FAIRSEQ = {"T": "reference", "D": "hypothesis", "H": "text"}
"""D is H without its tokenisation, and so comes first where there are both."""
_BACKSLASH = re.compile(r"""(?P<escape>\\[\\'"abfnrtv0-7xNuU])|\\""")
_ABSENT = Unreadable(
    Message("This utterance has no line labelled {column}."), Message("Check that it was written in full.")
)

_Row = tuple[int, dict[str, str]]


class Labels(NamedTuple):
    """The labels of a log.

    Attributes:
        kept: Those that become columns.
        texts: Those of them that stand before transcripts.
        headings: Those that hold for all the rows below them, as a model's name does.
        are_above: Whether each transcript stands on the line below its label.
        recurring: The `shape` of each line that comes more than once, as the heading of each utterance does.
        is_side: Whether any other label names a side.
    """

    kept: list[str]
    texts: set[str]
    headings: set[str]
    are_above: bool
    recurring: set[str]
    is_side: Callable[[str], object]


def fields(line: str) -> list[tuple[str, str]]:
    r"""The labels of a line and their values. An id that stands with them has the label "id".

    >>> fields("INFO:root:[3] REF: a b | HYP: a c"), fields("T-7\ta b")
    ([('REF', 'a b'), ('HYP', 'a c')], [('id', '7'), ('reference', 'a b')])
    """
    message = console.message(line)
    parts = list(map(_field, re.split(r"\s+\|\s+|\t(?=\w+:)", message, maxsplit=20)))
    return list(chain(*parts)) if len(parts) > 1 and all(parts[1:]) else _field(message)


def _field(text: str) -> list[tuple[str, str]]:
    for pattern in _FIELDS:
        match = re.match(pattern, text[:200])
        if match:
            id_, label, value = match.groupdict().get("id"), match["label"], text[match.start("value") :].strip(PADDING)
            return [("id", id_), (_FAIRSEQ.get(label, label), value)] if id_ else [(label, value)]
    return []


def table(file: Lines, labels: Labels, *, verbatim: bool) -> RawTable:
    """The log as a table. With `verbatim`, no line without a label is suspected of being speech."""

    def fetch(wanted: list[int]) -> Iterator[Block]:
        every = chain(top, rows)
        while block := list(islice(every, 2000)):
            yield [number for number, _ in block], [_column(block, header[n]) for n in wanted]

    rows, header = _rows(file, labels, verbatim), labels.kept
    top = list(islice(rows, SAMPLE_ROWS))
    return RawTable(file.name, "log", header, [_column(top, label) for label in header], fetch)


def _column(rows: list[_Row], label: str) -> list[Any]:
    return [row.get(label, _ABSENT) for _, row in rows]


def _rows(file: Lines, labels: Labels, verbatim: bool) -> Iterator[_Row]:
    """Rows that have no transcript, such as the closing totals, are no utterances."""
    first, row, headings = 0, dict[str, str](), dict[str, str]()
    for number, label, value in _labelled(file, labels, verbatim):
        is_same_id = label == "id" and row.get(label) == value
        if (label in row and not is_same_id) or (label in labels.headings and labels.texts <= row.keys()):
            if not labels.texts.isdisjoint(row):
                yield first, headings | row
            row = {}
        if label in labels.headings:
            headings[label] = value
            continue
        if label in labels.texts and labels.texts.isdisjoint(row):
            first = number
        row[label] = _words(value, at(file.name, number)) if label in labels.texts else value
    if not labels.texts.isdisjoint(row):
        yield first, headings | row


def _labelled(file: Lines, labels: Labels, verbatim: bool) -> Iterator[tuple[int, str, str]]:
    """The number, the label and the value of each field that is kept."""
    waiting, others = None, _OtherLines(file.name, labels)
    for number, line in chain.from_iterable(zip(*block, strict=True) for block in file):
        found = [(label, value) for label, value in fields(line) if label in labels.kept]
        if waiting:
            text = line.strip(PADDING) if not found and any(map(str.isalnum, line)) else ""
            found.insert(0, (waiting, text))
        texts = [value for label, value in found if label in labels.texts]
        if not verbatim:
            others.check(number, line, texts, is_labelled=bool(found))
        opens = labels.are_above and len(found) > bool(waiting) and found[-1][0] in labels.texts and not found[-1][1]
        above, waiting = waiting, found.pop()[0] if opens else None
        yield from ((number - (label == above), label, value) for label, value in found)
    if waiting:
        yield number, waiting, ""


class _OtherLines:
    """Refuses the lines that would be passed over, but may hold a transcript or the rest of one."""

    def __init__(self, name: str, labels: Labels) -> None:
        self._name, self._labels = name, labels
        label = "|".join(map(re.escape, labels.texts))
        self._text_label = re.compile(rf"(?i)(\w )?(?<!\w)(?:{label})\s*[:=](.*)").search
        self._latest: deque[str] = deque(maxlen=len(labels.texts))
        self._follows_text = self._follows_blank = False
        self._doubt: tuple[InputError, str | None] | None = None
        """For a line that is a remark unless a transcript follows it, or one with these words."""

    def check(self, number: int, line: str, texts: list[str], *, is_labelled: bool) -> None:
        """Take the next line, with the transcripts that were found on it."""
        if texts and self._doubt:
            (error, words), self._doubt = self._doubt, None
            if words is None or _is_among(words, texts):
                raise error
        if not is_labelled and self._has_odd_label(line):
            cause = Message(
                "{line} seems to hold a transcript, but is not labelled as the others are.", line=quote(line)
            )
            raise InputError(cause, at(self._name, number), Message("Start it with their label, or remove it."))
        if not is_labelled and self._follows_text and self._may_go_on(line):
            self._check_rest(number, console.printed(line))
        self._latest += texts
        self._follows_blank = not line.strip()
        self._follows_text = bool(texts) or (self._follows_text and self._follows_blank)

    def _has_odd_label(self, line: str) -> bool:
        """The label may end a message, as in `Saved output: yes`. Only Arabic shows speech there."""
        if any(self._labels.is_side(label) and has_arabic(value) for label, value in fields(line)):
            return True
        match = self._text_label(line[:1000])
        if not match:
            return False
        is_wordy = re.fullmatch(r"[^\W\d][^/\\_]*", console.without_files(match[2]))
        return has_arabic(match[2]) or bool(is_wordy and not match[1])

    def _may_go_on(self, line: str) -> bool:
        text = console.printed(line)
        is_heading = shape(line) in self._labels.recurring and (self._follows_blank or any(map(str.isdecimal, line)))
        labelled = fields(re.sub(r"\d:\d", "", line))  # the colon of a time ends no label
        is_field = any(label.isascii() or self._is_arabic_field(label, value) for label, value in labelled)
        return any(map(str.isalpha, text)) and console.message(line) == text and not (is_heading or is_field)

    def _is_arabic_field(self, label: str, value: str) -> bool:
        """Speech has colons too. A field has a figure or a file's name, after words that were not just said."""
        is_figure_or_file = re.search(r"\d", value) or (value and not console.without_files(value))
        return bool(is_figure_or_file) and not has_arabic(value) and not _is_among(label, self._latest)

    def _check_rest(self, number: int, text: str) -> None:
        """Arabic right below a transcript is taken for speech. Any other line must have the words of a transcript."""
        cause = Message("{line} has no label, and may be the rest of the text above it.", line=quote(text))
        remedy = Message("Put each transcript on one line. If it is no speech, use {option:verbatim=True}.")
        error = InputError(cause, at(self._name, number), remedy)
        if _is_among(text, self._latest) or (has_arabic(text) and not self._follows_blank):
            raise error
        self._doubt = error, None if has_arabic(text) else text


def _is_among(text: str, transcripts: Iterable[str]) -> bool:
    """Whether some transcripts have half of its words."""
    words, said = text.casefold().split(), set(" ".join(transcripts).casefold().split())
    return 2 * sum(word in said for word in words) >= len(words)


def _words(text: str, place: Message) -> str:
    """A transcript, from Python's list of words if it is one, and without the stars that pad an alignment."""
    if not re.match(r"""\[['"\]]""", text):
        return re.sub(r"(?<!\S)\*+(?!\S)", "", text).strip() if "*" in text else text
    try:
        return " ".join(ast.literal_eval(_BACKSLASH.sub(_as_escape, text)))
    except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
        cause = Message("{line} is not a list of words.", line=quote(text))
        raise InputError(cause, place, Message("Check that the file was written in full.")) from None


def _as_escape(backslash: re.Match[str]) -> str:
    """A backslash that starts no escape stands for itself, but Python warns of it unless it is doubled."""
    return backslash["escape"] or 2 * backslash[0]
