"""The rules that turn Uthmani spelling into the standard one.

Each rule matches only what standard spelling does not write, so a standard word keeps its letters. The rules keep the
vowel marks, and put them where a vocalised standard text has them.
"""

import re

from arabicwer.text.quran.signs import (
    DAGGER,
    DAMMA,
    DAMMATAN,
    FATHA,
    FATHATAN,
    KASRA,
    LETTER,
    MARK,
    SEATLESS,
    SHADDA,
    SILENT,
    SMALL_WAW,
    SMALL_YEH,
    SUKUN,
    VOWEL,
    Rewrites,
)

_YEH = "[يى]"
_START = "(?<![^ ])"
_CONJUNCTIONS = f"(?:أ{FATHA}?)?(?:[وف]{SHADDA}?{FATHA}?)?"
PARTICLES = f"{_CONJUNCTIONS}(?:[بلكس]{SHADDA}?[{FATHA}{KASRA}]?)?"
"""What can be written before a word without changing its spelling."""


def _seated(hamza: re.Match[str]) -> str:
    """Give a hamza inside a word its standard seat: a kasra or a yeh decides, then a damma, then a fatha."""
    before, after = hamza.string[: hamza.start()], hamza.string[hamza.start() + 1 :]
    long_a = hamza[1] or ""
    if after.startswith((KASRA, "ي")) or before.removesuffix(SUKUN).endswith((KASRA, "ي", "ى")):
        return "ئ" + long_a
    if after.startswith((DAMMA, "و", FATHATAN)):
        return "ء" if before.endswith(("ا", "و")) else "ئ"
    if before.endswith(DAMMA):
        return "ؤ" + long_a
    return "آ" if long_a else "أ"


respelled = Rewrites(
    # The vocative is a word of its own.
    (DAGGER, f"^({_CONJUNCTIONS}{_YEH}{SHADDA}?{FATHA}){DAGGER}(?=..)", r"\1ا "),
    # A hamza with a dagger alef needs a seat, as in سوآت.
    ("ء", f"(?<![ا{DAGGER}])ء(?={FATHA}{DAGGER})", SEATLESS),
    # A dagger alef is an alef, and replaces the waw or yeh that it sits on. A final alef maqsura stays.
    (DAGGER, f"و{DAGGER}(?:ا{SILENT}?)?|(?<=.){_YEH}{DAGGER}(?=.)", "ا"),
    (DAGGER, f"{_YEH}{DAGGER}$", f"ى{DAGGER}"),
    (DAGGER, f"ا{DAGGER}|(?<!ى){DAGGER}ا?", "ا"),
    # A small waw or yeh is a letter, unless it only lengthens the vowel of a final heh.
    (SMALL_WAW + SMALL_YEH, f"(ه{MARK}*)[{SMALL_WAW}{SMALL_YEH}]$", r"\1"),
    (SMALL_WAW, SMALL_WAW, "و"),
    (SMALL_YEH, SMALL_YEH, "ي"),
    # A final hamza has no waw or yeh for a seat after a long or a short a.
    ("ؤ", f"اؤ([{DAMMA}{DAMMATAN}])ا{SILENT}?$", r"اء\1"),
    ("ؤ", f"(?<={FATHA})ؤ([{DAMMA}{DAMMATAN}])ا{SILENT}$", r"أ\1"),
    ("ئ", f"ائ{KASRA}$", f"اء{KASRA}"),
    (SEATLESS, f"(?<={FATHA}){SEATLESS}{FATHATAN}ا$", f"أ{FATHATAN}"),
    # Standard spelling keeps most silent letters, as in أولئك, مائة and قالوا. The others are exceptions.
    (SILENT, SILENT, ""),
    # The plural's waw has its alef after a hamza too.
    ("ء", f"((?:ا|و{SHADDA}{FATHA})ء{DAMMA}و)$", r"\1ا"),
    # A hamza that opens a word sits on an alef, whatever particles stand before it.
    (f"ء{SEATLESS}", f"{_START}({PARTICLES})[ء{SEATLESS}]{FATHA}ا", r"\1آ"),
    ("ء", f"^ء{FATHA}أ{FATHA}ا", f"أ{FATHA}آ"),
    ("ء", f"{_START}(أ{FATHA})ء(?={KASRA})", r"\1إ"),
    ("ء", f"{_START}(أ{FATHA}(?=ء{DAMMA})|)ء(?={VOWEL}{LETTER})", r"\1أ"),
    # Inside a word, standard spelling leaves no hamza on the line in these places.
    ("ء", f"(?<=[^ا]{FATHA})ء(?={FATHA}.)|(?<={DAMMA})ء(?={SUKUN}.)", SEATLESS),
    ("ء", f"(?<={KASRA})ء(?={VOWEL}{LETTER}|و)|ء(?={KASRA}{_YEH}|يل)", SEATLESS),
    (SEATLESS, f"{SEATLESS}({FATHA}ا)?", _seated),
    # A yeh that is spoken has its dots. In يحيي, Uthmani spelling has one yeh for two.
    ("ى", f"(?<={DAMMA}ح{SUKUN})ى{KASRA}$", f"ي{KASRA}ي"),
    ("ى", f"(?<={KASRA})ى|ى(?!{DAGGER}?$| )", "ي"),
)
"""From a word in the canonical encoding to its standard spelling. A vocative becomes two words."""
