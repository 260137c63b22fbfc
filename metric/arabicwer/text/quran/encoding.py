"""Write an Uthmani word one way, whichever edition it was copied from.

In the result each letter is followed by its shadda and then by one vowel, sukun or `SILENT`. The dagger alef, the small
letters and the seatless hamza count as letters. Tatweel, madda of length, pause marks and marks of recitation are gone.
"""

import re
from functools import cache

from arabicwer.text import unicode
from arabicwer.text.quran.signs import (
    DAGGER,
    DAMMA,
    DAMMATAN,
    FATHA,
    FATHATAN,
    HAMZA_ABOVE,
    HAMZA_BELOW,
    KASRA,
    KASRATAN,
    LETTER,
    MADDA,
    MARK,
    SEATLESS,
    SHADDA,
    SILENT,
    SMALL_WAW,
    SMALL_YEH,
    SUKUN,
    TANWEENS,
    TATWEEL,
    VOWEL,
    VOWELS,
    Rewrites,
)

_QURANIC_SUKUN = "\N{ARABIC SMALL HIGH DOTLESS HEAD OF KHAH}"
_MEEM = "\N{ARABIC SMALL HIGH MEEM ISOLATED FORM}"
_HIGH_YEH, _HIGH_NOON = "\N{ARABIC SMALL HIGH YEH}", "\N{ARABIC SMALL HIGH NOON}"
_HIGH_WAW = "\N{ARABIC SMALL HIGH WAW}"
NARROW_SPACES = "\N{THIN SPACE}\N{HAIR SPACE}\N{NARROW NO-BREAK SPACE}"
"""Some editions put one inside a word, to carry a dagger alef."""
INVISIBLES = "\N{COMBINING GRAPHEME JOINER}\N{WORD JOINER}"

_SYNONYMS = str.maketrans(
    {
        _QURANIC_SUKUN: SUKUN,
        "\N{ARABIC OPEN FATHATAN}": FATHATAN,
        "\N{ARABIC OPEN DAMMATAN}": DAMMATAN,
        "\N{ARABIC OPEN KASRATAN}": KASRATAN,
        # The King Fahd Complex used these three for open tanween before Unicode had characters for it.
        "\N{ARABIC INVERTED DAMMA}": FATHATAN,
        "\N{ARABIC FATHA WITH TWO DOTS}": DAMMATAN,
        "\N{ARABIC SUBSCRIPT ALEF}": KASRATAN,
        # The inclined vowel of one word, which standard spelling writes as a plain one.
        "\N{ARABIC EMPTY CENTRE LOW STOP}": FATHA,
        "\N{ARABIC VOWEL SIGN DOT BELOW}": FATHA,
        "\N{ARABIC SMALL LOW MEEM}": _MEEM,
        "\N{ARABIC SMALL HIGH MADDA}": MADDA,
        "\N{ARABIC LETTER FARSI YEH}": "ي",
        "\N{ARABIC LETTER KEHEH}": "ك",
        "\N{ARABIC LETTER ALEF WASLA}": "ا",
        "\N{ZERO WIDTH JOINER}": TATWEEL,
    }
    | dict.fromkeys(NARROW_SPACES + INVISIBLES, "")
)
_LATE_SHADDA = re.compile(f"({VOWEL}+){SHADDA}")
_RAISED = {HAMZA_ABOVE: SEATLESS, HAMZA_BELOW: SEATLESS, _HIGH_YEH: SMALL_YEH, _HIGH_WAW: SMALL_WAW, _HIGH_NOON: "ن"}
_SEATED = {"ا": "أ", "و": "ؤ", "ي": "ئ", "ى": "ئ"}
_LENGTHENED_BY = {"ا": FATHA, DAGGER: FATHA, "و": DAMMA, "ي": KASRA, "ى": KASRA}
_NUNATED = {FATHA: FATHATAN, DAMMA: DAMMATAN, KASRA: KASRATAN}
_JOINING = "[بت-خس-غف-ه]"

_tidied = Rewrites(
    # Where sukun is U+06E1, U+0652 marks a silent letter. An alef cannot have a sukun, so there it always does.
    ("ا", f"ا{SUKUN}", f"ا{SILENT}"),
    # A letter that joins the next one cannot have a hamza on the line after it, except at the end of the word.
    ("ء", f"({_JOINING}{MARK}+|[يى](?:{SUKUN}|{SHADDA}{KASRA}))ء(?={MARK}+{LETTER})", rf"\1{SEATLESS}"),
    # Editions with few marks leave out the fatha before a long vowel. A bare waw or yeh may be the dagger's seat.
    (f"ء{SEATLESS}", f"(?<=[ء{SEATLESS}])(?<![اوي]ء)(?=ا.)", FATHA),
    (DAGGER, f"(?<=[^{VOWELS}اوىي])(?={DAGGER})", FATHA),
    (DAGGER, f"(?<!{FATHA})ي(?={DAGGER}.)|ي(?={DAGGER}[^هكنةلم])", f"ي{FATHA}"),
    (DAGGER, f"و(?={DAGGER}(?![ةا]|ت.ك{FATHA}))", f"و{FATHA}"),
)


def canonical(word: str) -> str:
    """The word in the one encoding that the rules and exceptions are matched against.

    >>> canonical(f"هو{FATHA}{TATWEEL}{DAGGER}ه") == canonical(f"هو{FATHA}{DAGGER}ه")
    True
    """
    # A dotless yeh with a kasra shows the rules that a word is Uthmani. Editions that dot it show so by their sukun.
    word = word.replace(f"{_QURANIC_SUKUN}ي{KASRA}", f"{_QURANIC_SUKUN}ى{KASRA}")
    written = unicode.normalize("NFD", word.translate(_SYNONYMS))
    if SHADDA in written:
        written = _LATE_SHADDA.sub(rf"{SHADDA}\1", written)
    written = _unusual_cluster().sub(_letters, written)
    return _tidied(written)


@cache
def _unusual_cluster() -> re.Pattern[str]:
    """A tatweel, or a letter with more than a shadda and a vowel; its marks; and the next letter and its marks."""
    mark = unicode.MARKS.pattern
    return re.compile(f"({TATWEEL}|(?!{mark}).(?={SHADDA}?+{VOWEL}?+{mark}))({mark}*)(?=(.?)({mark}*))")


def _letters(cluster: re.Match[str]) -> str:
    """One letter with its marks, and after it any letters that were written above it."""
    letter, marks, following = cluster[1], cluster[2], (cluster[3], cluster[4])
    before = cluster.string[: cluster.start()].removesuffix(HAMZA_ABOVE)
    vowels = [mark for mark in marks if mark in VOWELS]
    if _MEEM in marks and not any(vowel in TANWEENS for vowel in vowels):
        vowels = [_NUNATED.get(vowel, vowel) for vowel in vowels]
    shadda, dagger = (mark if mark in marks else "" for mark in (SHADDA, DAGGER))
    raised = next((_RAISED[mark] for mark in marks if mark in _RAISED), "")
    if letter == "ا" and MADDA in marks and SUKUN not in marks:
        return f"{SEATLESS}{FATHA}ا" if raised else "ا" if _is_long(before, following) else "آ"
    if raised == SEATLESS and letter in _SEATED and len(vowels) < 2 and MADDA not in marks:
        letter, raised = "إ" if letter == "ا" and HAMZA_BELOW in marks else _SEATED[letter], ""
    own = "".join(vowels) or (SILENT if SILENT in marks else "")
    if letter == TATWEEL:
        return raised + shadda + own + dagger
    if not raised:
        return letter + shadda + own + dagger

    # With no tatweel to carry it, the raised letter's marks are mixed with those of the letter under it.
    dagger_is_first = MADDA in marks and len(vowels) > 1
    lifted = ""
    if len(vowels) > 1 or MADDA in marks:
        lifted = _vowel_of_raised(vowels, before, (DAGGER, "") if dagger and not dagger_is_first else following)
    under = letter + shadda + own.replace(lifted, "", 1)
    return under + dagger + raised + lifted if dagger_is_first else under + raised + lifted + dagger


def _is_long(before: str, following: tuple[str, str]) -> bool:
    """Whether an alef with madda is a prolonged alef, as in Uthmani spelling, and not a hamza and an alef."""
    letter, marks = following
    prolongs = letter in ("", "ء", TATWEEL) or any(mark in marks for mark in (HAMZA_ABOVE, HAMZA_BELOW, SHADDA))
    return before.endswith(f"ء{FATHA}") or (before.endswith((FATHA, *TANWEENS)) and prolongs)


def _vowel_of_raised(vowels: list[str], before: str, following: tuple[str, str]) -> str:
    """Which of the vowels on one letter belongs to the letter above it. Unicode's normal forms lose their order."""
    letter, marks = following
    is_consonant = re.search(VOWEL, marks)
    if SUKUN in vowels and (re.search(f"[^ا]{SUKUN}$", before) or (letter == "و" and KASRA in marks)):
        return SUKUN
    lengthened = "" if is_consonant else _LENGTHENED_BY.get(letter, "")
    return min(vowels, key=lambda vowel: (vowel not in TANWEENS, vowel != lengthened, vowel == SUKUN), default="")
