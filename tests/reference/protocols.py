"""The steps of the published Arabic and multilingual protocols, faults included."""

import string

from .text import PYTHON_SPACE, delete, lowercase, nfkc, nfkd, replace, split, translate

fold_alef = replace(r"[\u0622\u0623\u0625]", "\u0627")
fold_alef_maqsura = replace(r"\u0649", "\u064a")
fold_taa_marbuta = replace(r"\u0629", "\u0647")

MGB3 = (fold_alef, fold_taa_marbuta, fold_alef_maqsura)
MGB2 = (delete(r"[\u064b-\u0652\u0640\u0670]"), *MGB3, replace(r"[\u0624\u0626]", "\u0621"))

# The common regex recipes.

BASIC_AR = (
    delete(r"[\u0610-\u061a\u064b-\u065f\u0670\u06d6-\u06ed\u0640]"),
    fold_alef,
    fold_alef_maqsura,
    fold_taa_marbuta,
    replace(rf"[^\p{{L}}\p{{N}}_{PYTHON_SPACE}]", " "),
)
BASIC_EN = (lowercase, replace("-", " "), delete(f"[^a-z0-9'{PYTHON_SPACE}]"))
BASIC_ANY = (lowercase, delete(r"[\p{P}\p{S}]"))

# The Open Universal Arabic ASR Leaderboard.


def attach_waw(text: str) -> str:
    """Join a lone waw to the next word. That word is used up, even if it is a lone waw itself."""
    waiting, words = split(text, PYTHON_SPACE), []
    while waiting:
        word = waiting.pop(0)
        if word == "\u0648" and waiting:
            word += waiting.pop(0)
        words.append(word)
    return " ".join(words)


OUAL_LETTERS = (
    delete(r"[\u064b-\u0652]"),
    translate({"\u067e": "\u0628", "\u06a4": "\u0641"}),
    fold_alef,
    translate({"\u0624": "\u0648", "\u0626": "\u064a"}),
    delete(r"\u0621"),
    translate({chr(0x0660 + value): str(value) for value in range(10)}),
)
OUAL_2024_12 = (delete(r"\}~\u060c\u061b\u061f\]"), *OUAL_LETTERS)
OUAL_2026_07 = (
    translate(dict.fromkeys(string.punctuation + "\u060c\u061b\u061f", "")),
    *OUAL_LETTERS,
    attach_waw,
)

# Whisper's BasicTextNormalizer.

SPELLED_OUT = {"œ": "oe", "ø": "o", "æ": "ae", "ß": "ss", "đ": "d", "ð": "d", "þ": "th", "ł": "l"}

delete_bracketed = delete(r"[\[<][^\]>]*[\]>]")
delete_parenthesised = delete(r"\([^)]+\)")
blank_marks_and_symbols = replace(r"[\p{M}\p{S}\p{P}]", " ")

WHISPER_BASIC = (lowercase, delete_bracketed, delete_parenthesised, nfkc, blank_marks_and_symbols, lowercase)
WHISPER_BASIC_DEDIAC = (
    lowercase,
    delete_bracketed,
    delete_parenthesised,
    nfkd,
    delete(r"\p{Mn}"),
    blank_marks_and_symbols,
    lowercase,
    translate(SPELLED_OUT),  # last, because the original also spells out the capitals that NFKD uncovers
)
