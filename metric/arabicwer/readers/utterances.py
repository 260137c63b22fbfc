"""A line per utterance: plain, Kaldi `text` (id first) or sclite `trn` (id last, in brackets)."""

import re
from collections.abc import Iterator, Sequence

from arabicwer.errors import InputError
from arabicwer.readers.ids import ARABIC, PADDING, Likeness, likeness, trimmed
from arabicwer.readers.messages import quote
from arabicwer.readers.sources import Lines
from arabicwer.readers.transcript import Batch, Transcript

_TRN_ID = re.compile(r"\s*([^\s()]+)(?:\s+-?[\d.]+)?\s*\)")  # a decoder's score may follow the id
_ID_PLACES = {"trn": "the bracket that ends each line", "kaldi": "the first word of each line"}


def read(file: Lines, layout: str) -> Transcript:
    if layout == "lines":
        batches = (Batch(list(range(first, first + len(lines))), [lines]) for first, lines in file)
        return Transcript(file.name, batches, notes=file.notes)
    return Transcript(file.name, _with_ids(file, layout), has_ids=True, notes=file.notes)


def _split_kaldi(line: str) -> Sequence[str]:
    parts = line.split(None, 1)
    return parts if len(parts) == 2 else (line.strip(), "")


def _split_trn(line: str) -> Sequence[str]:
    text, bracket, end = line.rstrip(PADDING).rpartition("(")
    match = _TRN_ID.fullmatch(end) if bracket else None
    return (match[1], text.rstrip()) if match else ("", line)


_SPLITTERS = {"trn": _split_trn, "kaldi": _split_kaldi}


def _with_ids(file: Lines, layout: str) -> Iterator[Batch]:
    for first, lines in file:
        rows = list(map(_SPLITTERS[layout], lines))
        batch = Batch(
            list(range(first, first + len(rows))), [[row[1] for row in rows]], trimmed([row[0] for row in rows])
        )
        if not all(batch.ids):
            for place, id_, line in zip(batch.places, batch.ids, lines, strict=True):
                if not id_ and line.strip(PADDING).strip() and not line.startswith(";;"):
                    raise InputError(
                        f"{file.name}, line {place}: has no id in {quote(line)}. "
                        f"The id is {_ID_PLACES[layout]}. If there are no ids, use --input-format lines."
                    )
            batch = batch.pick([row for row, id_ in enumerate(batch.ids) if id_])
        yield batch


def _tokens(file: Lines, layout: str) -> list[str]:
    """What would be the ids of the first lines."""
    return trimmed([_SPLITTERS[layout](line)[0] for line in file.sample if not line.startswith(";;")])


def _likeness(file: Lines, layout: str) -> Likeness:
    tokens = _tokens(file, layout)
    found = list(filter(None, tokens))
    if 2 * len(found) < len(tokens):
        return Likeness.WORDS
    judged, distinct = likeness(found), len(set(found)) == len(tokens)
    if layout == "trn":
        if len(found) < len(tokens):
            return Likeness.DOUBTFUL if judged is Likeness.IDS else Likeness.WORDS
        numbered = len(found) == 1 and found[0][0].isalpha() and found[0][-1].isdigit()
        return max(judged, Likeness.DOUBTFUL) if (distinct and len(found) > 1) or numbered else judged
    texts = [_split_kaldi(line)[1] for line in file.sample]
    if not any(texts):  # a list of single words or numbers, unless the other side has these ids
        return Likeness.WORDS
    if judged is Likeness.WORDS and distinct and all(map(str.isascii, found)):
        before_arabic = 2 * sum(bool(ARABIC.match(text)) for text in texts) > len(texts)
        return Likeness.DOUBTFUL if len(found) >= (3 if before_arabic else 50) else Likeness.WORDS
    return judged


def sure_ids(file: Lines) -> list[str]:
    """The first ids of a file that plainly has ids, else nothing."""
    return next((_tokens(file, layout) for layout in _SPLITTERS if _likeness(file, layout) is Likeness.IDS), [])


def tell_layout(file: Lines, known_ids: set[str]) -> str:
    """Choose among lines, kaldi and trn. `known_ids` are the first ids of the files that certainly have them."""
    judged = {layout: _likeness(file, layout) for layout in _SPLITTERS}
    for layout in sorted(judged, key=judged.__getitem__, reverse=True):
        tokens = _tokens(file, layout)
        shared = 2 * sum(token in known_ids for token in tokens) > len(tokens)
        if judged[layout] is Likeness.IDS or shared:
            if not any(re.search("[A-Za-z_]", token) for token in tokens):
                file.notes.append(
                    f"{file.name}: {_ID_PLACES[layout]} was read as an id. --input-format lines scores it."
                )
            return layout
        if judged[layout] is Likeness.DOUBTFUL:
            raise InputError(
                f"{file.name}: {_ID_PLACES[layout]} may be an id or a word, as in {quote(file.sample[0])}. "
                f"Say which with --input-format {layout} (ids) or --input-format lines (words)."
            )
    return "lines"
