"""Find scaffolding by what some lines have in common, which catches layouts that no pattern foresaw.

An *edge* is what stands before a line's first Arabic letter, or after its last, unless that is only punctuation. None
of the tests looks at the other side, since a column of codes that both sides have flatters a system.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from arabicwer.messages import Message
from arabicwer.readers.formats.toolkits import word_starts
from arabicwer.readers.guard.patterns import LETTER
from arabicwer.readers.layout import names
from arabicwer.readers.sources import DIRECTION_MARKS
from arabicwer.readers.tables import shape

_MOST, _NEARLY_ALL = 0.8, 0.9
"""Shares of the lines. At a half, real code-switching is refused."""
_FEWEST_LINES, _MANY_LINES = 3, 10
_LETTER = re.compile(f"{LETTER}+")
_MARKS = r"[\u0610-\u061a\u061c\u0640\u064b-\u065f\u0670\u06d6-\u06dc\u06de-\u06ed\u08d3-\u08ff]"
_VERSE_NUMBER = r"[\ufd3e\ufd3f]\s*\d+\s*[\ufd3e\ufd3f]|\u06dd\s*\d*"
_VOWELLED, _CITED_NUMBER = r"[\u064e-\u0652].{0,3}[\u064e-\u0652].*[\u064e-\u0652]", r"[(\[{][\d\s/]+[)\]}]|\s\d{1,3}$"
"""Vowelled text is scripture or a classical book, whose verses and pages are numbered."""
_BRACKETED = r"[<\[({]+([^<>\[\](){}]{1,40})[>\])}]+"
_CODED = r"""(?x) \(.*\w.*\) | \[.*\w.*\] | <.*\w.*> | [|\\_=*#&@] | [^\W\d]\w*\W{0,2}:(?!//)
    | \d:\d\d:\d\d | \d\.\d+s?[\s,-]+\d+\.\d | (?<![\d.])(?:0|-\d+)\.\d\d | \ds-\d"""
_SYNTAX = "*\N{BULLET}\"'"
"""Punctuation that is an edge all the same, as lists and printed strings have it."""
_COUNTER, _CLOCK, _RUNNING_CLOCK = r"^\W?\d+\s?[-.):,;](?!\d)", r"\d:\d\d", r"(?<!\d)00?:\d\d"
_LABEL = r"^\W{0,3}((?:[^\W\d]+ ?){1,2}?\d*)\W{0,2}? ?(?:[:)\]]|[-\u2013\u2014] )"
_SAYING = r"قال|قول|قل\b|سأل|کہا|(?i:said|says)"
_INNER_TOKEN = rf"&\w+;|</?[A-Za-z][\w-]*>|\||_|@@|\\n|{LETTER}\+ | \+{LETTER}"


class Finding(NamedTuple):
    """Some scaffolding, the first line that has it, and a cause that quotes the `part` and the `line`."""

    cause: Message
    line: int
    part: str


def shared_scaffolding(lines: list[str]) -> Finding | None:
    """The first sign that lines, none of them blank, hold more than speech."""
    return next(_findings(lines), None)


def _findings(lines: list[str]) -> Iterator[Finding]:
    bare = {n: _without_marks(line) for n, line in enumerate(lines)}
    arabic = {n: line for n, line in bare.items() if _LETTER.search(line)}
    if len(set(bare.values())) >= _FEWEST_LINES:
        yield from _labels(bare)
    if len(set(map(_letters, arabic.values()))) < _FEWEST_LINES or 3 * len(arabic) < len(lines):
        return
    yield from _edges(arabic, at_start=True)
    yield from _edges(arabic, at_start=False)
    yield from _inner_tokens(arabic)
    yield from _own_lines(bare, arabic)
    yield from _word_pieces(lines)


def _letters(line: str) -> str:
    return "".join(_LETTER.findall(line))


def _without_marks(line: str) -> str:
    if re.search(_VOWELLED, line):
        line = re.sub(_CITED_NUMBER, "", line)
    return re.sub(f"{_MARKS}|[{DIRECTION_MARKS}]|{_VERSE_NUMBER}|@@LAT", "", line).strip()


def _without_tags(text: str) -> str:
    """Drop what annotators write in brackets, such as <UNK> and [noise]."""
    return re.sub(_BRACKETED, lambda tag: "" if names.is_tag(tag[1]) else tag[0], text).strip()


def _edge(line: str, *, at_start: bool) -> str:
    edge = (_LETTER.split(line, 1)[0] if at_start else _LETTER.split(line[::-1], 1)[0][::-1]).strip()
    is_punctuation = all(unicodedata.category(char)[0] in "PZ" and char not in _SYNTAX for char in edge)
    return "" if is_punctuation else edge


def _edges(lines: dict[int, str], *, at_start: bool) -> Iterator[Finding]:
    """Edges that look like code; that have one outer token; or that nearly all lines have, and that are not varied."""
    with_tags = {n: _edge(line, at_start=at_start) for n, line in lines.items()}
    edges = {n: _edge(_without_tags(line), at_start=at_start) for n, line in lines.items()}
    edges = {n: edge for n, edge in edges.items() if edge}
    signs = [_CODED, _COUNTER] if at_start else [_CODED]
    if re.search(_RUNNING_CLOCK, next(iter(edges.values()), "")):
        signs.append(_CLOCK)
    coded = [n for n, edge in edges.items() if any(re.search(sign, edge) for sign in signs)]
    outer = _commonest({n: edge.split()[0 if at_start else -1] for n, edge in edges.items()})
    same = _commonest({n: edge for n, edge in with_tags.items() if edge})
    with_digits = sum(any(map(str.isdecimal, edge)) for edge in edges.values())
    is_regular = with_digits >= _NEARLY_ALL * len(edges) or 3 * len(set(edges.values())) <= len(lines)
    regular = list(edges) if len(lines) >= _MANY_LINES and is_regular else []
    for found, share in ((coded, _MOST), (outer, _MOST), (same, _NEARLY_ALL), (regular, _NEARLY_ALL)):
        if len(found) >= share * len(lines):
            cause = (
                Message("Most lines start with something like {part}, which would be scored as speech, as in {line}.")
                if at_start
                else Message(
                    "Most lines end with something like {part}, which would be scored as speech, as in {line}."
                )
            )
            yield Finding(cause, found[0], with_tags[found[0]])


def _commonest(values: dict[int, str]) -> list[int]:
    """The lines that have the commonest value."""
    commonest = [value for value, _ in Counter(values.values()).most_common(1)]
    return [n for n, value in values.items() if value in commonest]


def _labels(lines: dict[int, str]) -> Iterator[Finding]:
    """Nearly all lines start with one of a few names and a colon, bracket or dash. A chain of "he said:" is speech."""
    matches = {n: re.match(_LABEL, _without_tags(line)) for n, line in lines.items()}
    labels = {n: match[1].strip() for n, match in matches.items() if match and not re.search(_SAYING, match[1])}
    if len(labels) >= _NEARLY_ALL * len(lines) and 3 * len(set(map(shape, labels.values()))) <= 2 * len(labels):
        cause = Message("Most lines start with a label such as {part}, which would be scored as speech, as in {line}.")
        yield Finding(cause, *next(iter(labels.items())))


def _inner_tokens(lines: dict[int, str]) -> Iterator[Finding]:
    tokens = {n: re.findall(_INNER_TOKEN, _without_tags(line)) for n, line in lines.items()}
    shapes = {n: {re.sub(LETTER, "", token).strip() for token in found} for n, found in tokens.items()}
    for token, times in Counter(token for found in shapes.values() for token in sorted(found)).most_common(1):
        if times >= _MOST * len(lines):
            cause = Message("Most lines hold {part}, which would be scored as speech, as in {line}.")
            yield Finding(cause, next(n for n, found in shapes.items() if token in found), token)


def _own_lines(lines: dict[int, str], arabic: dict[int, str]) -> Iterator[Finding]:
    """Every second or third line is a code of one shape, a numbered heading, or one of a few names and a colon."""
    line_shapes = list(map(shape, lines.values()))
    if len(set(line_shapes)) <= 2:
        return
    for period, first in ((2, 0), (2, 1), (3, 0), (3, 1), (3, 2)):
        own = [lines[n] for n in range(first, len(lines), period)]
        shapes = set(line_shapes[first::period])
        if len(own) < _FEWEST_LINES:
            continue
        between = (_letters(line) for n, line in lines.items() if n % period != first)
        is_heading = len(shapes) == 1 and len(own[0].split()) < 4 and len(set(own)) == len(own) <= len(set(between))
        are_names = len(shapes) < len(own) and all(re.fullmatch(_LABEL, line) for line in own)
        if are_names or (len(shapes) == 1 and (is_heading or first not in arabic)):
            cause = Message("Lines such as {part} stand between the texts, and would be scored as speech.")
            yield Finding(cause, first, own[0])


def _word_pieces(lines: list[str]) -> Iterator[Finding]:
    """A token on each line, with a space before those that start a word, as `whisper.cpp -ml 1` writes them."""
    starts = word_starts(lines)
    if len(lines) >= _MANY_LINES and not all(starts):
        cause = Message("The lines are pieces of words, such as {part}, and each would be scored as a word.")
        yield Finding(cause, starts.index(False), lines[starts.index(False)])
