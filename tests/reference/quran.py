"""The steps of `quran` before those of `lenient`, as docs/spoken.md describes them.

The package rewrites a vowelled word by patterns. This decides letter by letter, and writes no marks. It expects
well-formed words, whose seatless hamza and small yeh stand on a tatweel.
"""

import unicodedata
from functools import cache
from typing import NamedTuple

import regex

from .sides import rows

FATHA, DAMMA, KASRA, SUKUN, FATHATAN = "\u064e", "\u064f", "\u0650", "\u0652", "\u064b"
DAGGER, SILENT, SEATLESS = "\u0670", "\u06df", "\u0654"
SMALL = {"\u06e5": "و", "\u06e6": "ي", "\u06e7": "ي", "\u06e8": "ن"}
MARKS = "\u064b-\u065f\u0670\u06d6-\u06dc\u06df-\u06e8\u06ea-\u06ed\u08d3-\u08e1\u08f0-\u08f3"
VOWELLED = f"(?![\u0653-\u0655])[{MARKS}]|(?<!ا)\u0653|\u0671"
SYNONYMS = str.maketrans(
    "\u06e1\u08f0\u08f1\u08f2\u0657\u065e\u0656\u06ea\u065c\u0671",
    "\u0652" + "\u064b\u064c\u064d" * 2 + FATHA * 2 + "ا",
)
SEATED = {"ا\u0654": "أ", "ا\u0655": "إ", "و\u0654": "ؤ", "و\u0655": "ؤ", "ي\u0654": "ئ", "ي\u0655": "ئ"}
SEATED["ى\u0654"] = "ئ"
PARTICLES = "أ?[وف]?[بلكس]?"


class Letter(NamedTuple):
    sign: str = ""
    vowel: str = ""


def delete_verse_numbers(text: str) -> str:
    number = "[0-9٠-٩۰-۹]+"
    if regex.search(VOWELLED, text):
        return regex.sub(rf"{number}|\xa0[\ufc00-\ufd1d](?!\S)", " ", text)
    return regex.sub(rf"[(\[{{﴾﴿]\s*{number}\s*[)\]}}﴾﴿]|\u06dd\s*{number}", " ", text)


def letters(word: str) -> list[Letter]:
    """The dagger alef, the small letters and the seatless hamza are letters here, and silence is a vowel."""
    found = []
    for sign, marks in regex.findall(r"(\P{M})(\p{M}*)", unicodedata.normalize("NFD", word.translate(SYNONYMS))):
        vowel = "".join(regex.findall(f"[\u064b-\u0650{SUKUN}{SILENT}]", marks))[:1]
        hamza = "".join(regex.findall("[\u0654\u0655]", marks))
        raised = [mark for mark in marks if mark in SMALL]
        if sign == "ا" and hamza and "\u0653" in marks:
            found += [Letter(SEATLESS, FATHA), Letter("ا")]
        elif sign == "\u0640":
            found += [Letter(each, vowel) for each in (SEATLESS if hamza else raised)]
        else:
            found.append(Letter(SEATED.get(sign + hamza, sign), SILENT if sign + vowel == "ا" + SUKUN else vowel))
            found += map(Letter, raised)
        found += [Letter(DAGGER)] * (DAGGER in marks)
    return found


def skeleton(word: list[Letter]) -> str:
    return "".join(sign for sign, _ in word).replace("ى", "ي").replace(SEATLESS, "ء")


@cache
def exceptions() -> list[tuple]:
    found = []
    for variant, standard, _ in sorted(rows("quran-exceptions"), key=lambda row: (row[0][0] == "-", -len(row[0]))):
        old = letters(variant.strip("-"))
        opening, closing = ".*?" if variant[0] == "-" else PARTICLES, "" if variant[-1] == "-" else "$"
        found.append((regex.compile(f"{opening}({skeleton(old)}){closing}"), old, variant, standard))
    return found


def excepted(word: list[Letter]) -> list[Letter]:
    signs = skeleton(word)
    for pattern, old, variant, standard in exceptions():
        found = pattern.match(signs)
        if found and (variant[0] == "-" or all(vowel != SUKUN for _, vowel in word[: found.start(1)])):
            start, stop = found.span(1)
            may_lack = regex.search(f"[{DAGGER}{SILENT}]", variant)
            for (_, wanted), (_, given) in zip(old, word[start:stop], strict=True):
                is_left_out = not given and wanted != SILENT and (may_lack or wanted == SUKUN)
                if wanted and given != wanted and not is_left_out and (wanted, given) != (SILENT, SUKUN):
                    break
            else:
                return word[:start] + letters(standard.strip("-")) + word[stop:]
    return word


def hamza(before: list[Letter], own: Letter, after: list[Letter]) -> str:
    """Its standard seat. It is nothing before the alef that it makes a madda."""
    last, following = before[-1] if before else Letter(), after[0] if after else Letter()
    is_madda = own.vowel == FATHA and following.sign in ("ا", DAGGER)
    if not before or (is_madda and regex.fullmatch(PARTICLES, skeleton(before)) and last.vowel in (FATHA, KASRA)):
        return "" if is_madda else "أ"
    if skeleton(before) == "أ" and last.vowel == FATHA:
        return "أ"
    is_misplaced = (
        (last.vowel, own.vowel) in ((FATHA, FATHA), (DAMMA, SUKUN))
        or last.vowel == KASRA
        or (own.vowel == KASRA and following.sign in ("ي", "ى"))
        or (following.sign == DAGGER and last.sign not in ("ا", DAGGER))
    )
    if own.sign == "ء" and not (after and is_misplaced):
        return "ء"
    if own.vowel == FATHATAN and last.vowel == FATHA:
        return ""
    if KASRA in (last.vowel, own.vowel) or (last.sign in ("ي", "ى") and last.vowel in ("", SUKUN)):
        return "ئ"
    if own.vowel in (DAMMA, FATHATAN):
        return "ء" if last.sign in ("ا", "و", DAGGER, "\u06e5") else "ئ"
    return "ؤ" if last.vowel == DAMMA else "" if is_madda else "أ"


def spelled(before: list[Letter], own: Letter, after: list[Letter]) -> str:
    """What standard spelling writes for one letter."""
    last, so_far, rest = before[-1] if before else Letter(), skeleton(before), skeleton(after)
    after_long_a = last.sign in ("ا", DAGGER)
    if own.sign in ("ء", SEATLESS):
        return hamza(before, own, after)
    if own.sign == DAGGER and last.sign == "أ":
        return ""
    if own.sign == DAGGER:
        is_vocative = regex.fullmatch("[وف]?ي", so_far) and after
        return "ا " if is_vocative else "" if so_far[-1] in "اي" and not last.vowel and not after else "ا"
    if own.sign in SMALL:
        return "" if last.sign == "ه" and not after else SMALL[own.sign]
    if own.sign in "وىي" and not own.vowel and rest[:1] == DAGGER and (rest != DAGGER or own.sign == "و"):
        return ""
    if own == Letter("ا", SILENT) and not after and (last.sign == "ؤ" or so_far[-2:] == "و" + DAGGER):
        return ""
    if own.sign == "ؤ" and after == [Letter("ا", SILENT)]:
        return "ء" if after_long_a else "أ"
    if own == Letter("ئ", KASRA) and after_long_a and not after:
        return "ء"
    if own.sign == "و" and not after and regex.search("[او]ء$", so_far) and last.vowel == DAMMA:
        return "وا"
    gives_life = not after and own.vowel == KASRA and so_far[-1:] == "ح" and before[-2:-1] and before[-2].vowel == DAMMA
    return "يي" if own.sign == "ى" and gives_life else own.sign


@cache
def standard_word(written: str) -> str:
    word = excepted(letters(written.replace("\u06e1ي\u0650", "\u06e1ى\u0650")))
    return "".join(spelled(word[:at], letter, word[at + 1 :]) for at, letter in enumerate(word))


def to_standard(text: str) -> str:
    words = f"[ء-ي\u0671][ء-ي\u0671{MARKS}]*"
    return regex.sub(words, lambda word: standard_word(word[0]) if regex.search(VOWELLED, word[0]) else word[0], text)


STEPS = (delete_verse_numbers, to_standard)
