"""What speech cannot hold, in any language and however few the lines."""

from typing import NamedTuple

from arabicwer.messages import Message
from arabicwer.readers.layout.names import MEDIA

LETTER = r"[\u0621-\u064a\u0671-\u06d3\ufb50-\ufd3d\ufd50-\ufdfb\ufe80-\ufefc]"
"""An Arabic letter, in any of its forms."""
_CLOCK = r"\d{1,2}:\d\d(?::\d\d)?"
_SPEAKERS = "المتحدثة?|متحدث|المتكلم|اسپیکر"
_FIELDS = "ref(?:erence)?|hyp(?:o|othesis)?|pred(?:iction|icted)?|(?:ground.)?truth|target|text|transcript(?:ion)?"
_REMOVE = Message("Remove them, or export the file in a format that is read.")


class Scaffolding(NamedTuple):
    """A kind of it, and the error, whose cause quotes a line."""

    pattern: str
    cause: Message
    remedy: Message = _REMOVE


MISREAD = Scaffolding(
    r"(?:[\u0637\u0638\xd8\xd9][\xa2-\xaa\xac-\xba\u201e\u2020\u2021\u2026\u02c6]){2}",
    Message("The text is UTF-8 that was read in another encoding, as in {line}."),
    Message("Save the whole of the original as UTF-8."),
)
"""Two Arabic letters in UTF-8, read as Windows-1256 or Windows-1252. One line of it is enough."""

SCAFFOLDING = (
    Scaffolding(
        rf"""(?x) ^(?!.*{LETTER}).*\?\?\ ?\?\? | ^[?\ ]{{3,}}$ | {LETTER}\?+{LETTER}
        | \ufffd{{3}} | [\xc0-\xff]{{4}}""",
        Message("Letters were lost when the file was saved, as in {line}."),
        Message("Save the original again as CSV UTF-8 or xlsx."),
    ),
    Scaffolding(
        rf"{LETTER}[\xa2-\xaa\xac\xaf\xb4-\xb6\xe0-\xf6\xf8-\xff]|[\xa2-\xaa\xac\xaf\xb6\xe0-\xf6\xf8-\xff]{{2}}{LETTER}",
        Message("The text was read in the wrong encoding, as in {line}."),
        Message("Save it as UTF-8, or name its encoding with {option:encoding}."),
    ),
    Scaffolding(
        r"""(?ix) <\|[\w.]+\|> | </s> | <s>(?!\S) | [<\[]pad[>\]] | <(?:blank|space|asr_text|[se]os(?:/eos)?)>
        | (?-i:<[a-z]{2}-[A-Z]{2}>)""",
        Message("The text holds a model's special tokens, which would be scored as speech, as in {line}."),
        Message("Remove them, or name only policies that remove tags, such as spoken-ar."),
    ),
    Scaffolding(
        rf"""(?x) \d:\d\d[.,]\d\d | \d:\d\d:\d\d:\d | --> | ^[\[(<]{_CLOCK}[\])>]
        | ^[\[(]?\d+\.\d+s?[\s,|-]+\d+\.\d+s?[\]):]""",
        Message("The text holds times, which would be scored as speech, as in {line}."),
    ),
    Scaffolding(
        rf"(?x) \w{MEDIA}\b | ^[\[(]?(?:/|\./|[A-Z]:\\)[\w.-]+[/\\]\w",
        Message("The text holds file names, which would be scored as speech, as in {line}."),
    ),
    Scaffolding(
        rf"""(?ix) ^\W*(?:{_FIELDS})\W{{0,3}}[:=] | ^[STHDP]-\d+\t
        | ^\W?(?:(?:speaker|spk)[\ _]?(?:\d+|[a-z]\b|\?)|(?:{_SPEAKERS})(?:\ ?\w{{1,7}})?\ ?:|(?:{_SPEAKERS})\ \d+$)""",
        Message("The text holds labels of fields or speakers, which would be scored as speech, as in {line}."),
    ),
    Scaffolding(
        r"""(?x) <\w+\ [\w:]+=["'] | </(?:p|div|td|w|seg|text)> | <br\ ?/?> | &(?:\#\w+|nbsp|quot|apos|rlm|lrm|zwnj);
        | \{\\\w | ^\{\d+\}\{ | \u2581 | \w@@\  | \ \#\#\w | ^\|\ .*\|$ | ^[-=*_\#]{3,}$ | \x1b\[
        | ^[\[({]+\s*["'].*["'][,:\])}] | ^b["']\\ | ^\w+\(\w+= | \\u06\w\w | \\xd[89] | %D[89]%\w\w
        | ^\[\d+,\ ?\d+,""",
        Message("The text holds markup or scores, which would be scored as speech, as in {line}."),
    ),
    Scaffolding(
        r"(?x) ^\W?[!-~]*(?:[A-Za-z\d]_\d|\d_[A-Za-z]|\b(?:utt|seg|clip)-?\d) | [A-Za-z]_\d+\b",
        Message("The text holds ids, which would be scored as speech, as in {line}."),
    ),
)
"""Each is refused where a third of the lines have it."""

NULLS = frozenset(["nan", "NaN", "None", "null", "NULL", "<NA>", "#N/A", "N/A", "undefined"])
"""What programs write for an empty cell."""
_TOTAL_WORDS = (
    "[wc]er|rate|total|sum|summary|average|avg|mean|micro|macro|overall|final|corpus|all|samples|utterances|accuracy"
    "|(?:ال)?(?:متوسط|مجموع|[إا]جمالي|معدل|نسبة|كلي)|اوسط|مجموعی|میزان"
)
_BESIDE_TOTAL = "errors?|grand|weighted|words?|char|characters?|score|of|(?:ال)?(?:خطأ|أخطاء|كلمات|حروف|عام)"
TOTAL = rf"(?i)(?=.*\b(?:{_TOTAL_WORDS})\b)(?:\W*(?:{_TOTAL_WORDS}|{_BESIDE_TOTAL})\b)+[\W\d]*"
"""The label of a row that sums up, with any figures."""
