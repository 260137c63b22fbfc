"""Tell ids from words: in a column, at the start of each line as in Kaldi, or at its end as in trn."""

import re
from collections.abc import Sequence

from arabicwer.corpus import RECORDING
from arabicwer.readers.formats import lines
from arabicwer.readers.formats.lines import is_content
from arabicwer.readers.layout import names
from arabicwer.readers.layout.names import ARABIC, MEDIA
from arabicwer.readers.tables import shape
from arabicwer.readers.transcript import INDEX, KEY, METADATA, Transcript

_ID = rf"""(?ix) \d_ | _\d | [a-z]\W?\d{{4}} | [a-z]\W?0\d | \d-\d+-\d{{3}} | {MEDIA}$
    | ^(?:utt|utterance|seg|segment|spk|id|u|sample|sent|clip|audio|file|rec)[-.]?\d
    | ^(?:utt|seg|spk)(?:[-_]|(?-i:[A-Z][a-z]*$))"""
"""What is found in ids, and in no word."""


def count_rows(tokens: Sequence[str]) -> bool:
    """Whether the tokens are row numbers."""
    return any(list(tokens) == [str(first + n) for n in range(len(tokens))] for first in (0, 1))


def are_ids(tokens: Sequence[str]) -> bool | None:
    """Judge a token from each of a file's first rows. None means that they could be ids or words.

    >>> are_ids(["utt_1", "a.wav"]), are_ids(["1", "2"]), are_ids(["17", "4"]), are_ids(["3ala", "ana"])
    (True, True, None, False)
    """
    count, date = len(tokens), r"\d\d?[-/.]\d\d?[-/.]\d{4}|\d{4}[-/.]\d\d?[-/.]\d\d?"
    holds_speech = rf" |[:|,;=>)\]]{ARABIC.pattern}"
    if not tokens or re.fullmatch(date, tokens[0]) or any(len(t) > 500 or re.search(holds_speech, t) for t in tokens):
        return False
    certain = sum(bool(re.search(_ID, token)) for token in tokens)
    if 2 * certain >= count:
        return certain == count or len(set(map(shape, tokens))) == 1 or None
    if count == 1:
        return None if re.fullmatch(r"[0a-z]\d+", tokens[0]) else False
    if 2 * len(set(tokens)) <= count:
        return False
    marked = sum(bool(re.search(r"[\d_]", token)) and token[-1] not in "%\u066a" for token in tokens)
    return _are_series(tokens) or (None if marked > 0.7 * count else False)


def _are_series(tokens: Sequence[str]) -> bool:
    """Whether the tokens are counted off (1 2 3, 007 012, a1 a2), or are too many to contain digits by chance."""
    matches = (re.fullmatch(r"(\d{1,18})[.):-]?", token) for token in tokens)
    numbers = [match[1] for match in matches if match]
    if len(numbers) == len(tokens):
        values = set(map(int, numbers))
        padded = len(set(map(len, numbers))) == 1 and any(len(n) > 1 and int(n[0]) == 0 for n in numbers)
        return padded or (max(values) - min(values) < len(values) and (min(values) <= 1 or len(values) >= 5))
    stems = set(map(shape, tokens))
    if not all("0" in stem for stem in stems) or not any(map(str.isalpha, "".join(stems))):
        return False
    return (len(stems) == 1 and tokens[0][-1].isdigit()) or len(set(tokens)) == len(tokens) >= 20


def has_ids(sample: Sequence[str], layout: str) -> bool | None:
    """Whether lines have ids as Kaldi or trn has them. None means that they could be ids or words."""
    tokens, texts = lines.split(list(filter(is_content, sample)), layout)
    found = list(filter(None, tokens))
    if 2 * len(found) < len(tokens) or not (found and (any(texts) or layout == "trn")):
        return False
    before_arabic = 2 * sum(bool(names.ARABIC.match(text)) for text in texts) > len(texts)
    are_codes = len(set(found)) > 2 and all(re.fullmatch(rf"(?a)[\w-]{{{len(found[0])}}}", code) for code in found)
    judged = (are_codes and len(found[0]) > 10 and before_arabic) or are_ids(found)  # such as UUIDs
    if len(found) < len(tokens):
        return False if judged is False else None
    if judged and _are_amounts(found, texts):
        return None
    if judged is not False or len(set(found)) < len(found) or not all(map(str.isascii, found)):
        return judged
    # Latin tokens that never repeat are suspect, the sooner if they stand in brackets or before Arabic.
    if layout == "trn":
        return None if len(found) > 1 or re.fullmatch(r"[A-Za-z].*\d", found[0]) else False
    return None if len(found) >= (3 if before_arabic and found[0][0].isalpha() else 50) else False


def _are_amounts(tokens: Sequence[str], texts: Sequence[str]) -> bool:
    """Whether numbers that count up could still be speech, as in "1 January" and "2 dinars"."""
    if not all(token.isdecimal() and int(token[0]) for token in tokens):
        return False
    return 2 * sum(names.key(text.partition(" ")[0]) in names.counted_words() for text in texts) >= len(texts)


def has_ids_beside(sample: list[str], layout: str, others: Sequence[Transcript]) -> bool | None:
    """`has_ids`, with the evidence of other files."""
    tokens, verdict = lines.split(sample, layout)[0], has_ids(sample, layout)
    known = (set(tokens).intersection(ids) for other in others for ids in other.of(KEY, RECORDING).values())
    if verdict or any(2 * len(ids) > len(sample) for ids in known):
        return True
    for their_lines in (other.text[: len(sample)] for other in others if verdict is None and is_plain(other)):
        beside = lines.split(their_lines, layout)[0]
        if beside == tokens:
            continue
        if sorted(beside) == sorted(tokens):  # only ids come back in another order
            return True
        if has_ids(their_lines, layout) is False and any(map(str.__eq__, beside, tokens)):  # one was misheard
            return False
    return verdict


def is_plain(file: Transcript) -> bool:
    """Whether a file is lines and nothing else, as a table of one column may be."""
    is_column = file.format in ("tsv", "csv") and len(file.texts) == 1 and not file.of(KEY, INDEX, *METADATA)
    return file.format == "lines" or (is_column and not file.in_pieces and all("\n" not in text for text in file.text))
