"""The stages of arabicwer-spec-1, and the settings of its policies."""

import regex

from .joiners import PRESENTATION_FORMS, QURANIC_MARKS, ZWJ, ZWNJ, strip_invisible
from .text import WHITE_SPACE, chain, delete, keep, nfc, nfkc, replace, simple_lowercase, split, translate

INVALID = r"[\p{Cs}\p{Noncharacter_Code_Point}[\p{Cc}--[\t-\r\x85]]]"
HONORIFICS = r"[\u0610-\u0614\ufd40-\ufd4f\ufdcf\ufdf0-\ufdff\U00010ed1-\U00010ed8]"

ASCII_DIGITS = "0123456789"
ARABIC_DIGITS = "\u0660\u0661\u0662\u0663\u0664\u0665\u0666\u0667\u0668\u0669"
PERSIAN_DIGITS = "\u06f0\u06f1\u06f2\u06f3\u06f4\u06f5\u06f6\u06f7\u06f8\u06f9"

ASCII_PUNCTUATION = {
    "\u060c": ",",
    "\u061b": ";",
    "\u061f": "?",
    "\u066a": "%",
    "\u066b": ".",
    "\u066c": ",",
    "\u06d4": ".",
    "\u066d": "*",
    "\u00ab": '"',
    "\u00bb": '"',
}


def refuse_invalid(text: str) -> str:
    if found := regex.search(INVALID, text, regex.V1):
        raise ValueError(f"invalid character U+{ord(found[0]):04X}")
    return text


# Rules R01 to R19 in order. Every stage also has the modes `keep` and `flag`, which change nothing.
STAGES = {
    "reject_invalid": {"drop": delete(INVALID), "error": refuse_invalid},
    "strip_controls": {"strip": delete(r"[\u00ad\u2060-\u2064\u206a-\u206f\ufff9-\ufffb\ufeff]")},
    "presentation_forms": {"map": replace(f"[{PRESENTATION_FORMS}--{HONORIFICS}]", nfkc)},
    "ligatures_honorific": {"expand": replace(r"[\ufdf0-\ufdfc]", nfkc)},
    "bidi_zw": {
        "strip": strip_invisible(),
        "strip-except-zwnj": strip_invisible(spare=ZWNJ),
        "strip-except-emoji-zwj": strip_invisible(spare=ZWJ),
        "strip-except-meaningful": strip_invisible(spare=ZWNJ + ZWJ),
    },
    "unicode_form": {"NFC": nfc, "NFKC": nfkc, "none": keep},
    "tatweel": {"strip": delete(r"\u0640")},
    "diacritics": {"strip": delete(r"[\u064b-\u0652]"), "strip-except-shadda": delete(r"[\u064b-\u0650\u0652]")},
    "quranic_marks": {"strip": delete(QURANIC_MARKS)},
    "superscript_alef": {"strip": delete(r"\u0670"), "to-alef": replace(r"\u0670", "\u0627")},
    "alef_variants": {
        "map": chain(
            replace(r"[\u0622\u0623\u0625\u0671]", "\u0627"),
            delete(r"(?<=\u0627\p{M}*)[\u0653-\u0655]"),
        )
    },
    "alef_maqsura": {"to-yeh": replace(r"\u0649", "\u064a")},
    "taa_marbuta": {"to-heh": replace(r"\u0629", "\u0647")},
    "hamza_carriers": {
        "fold": chain(
            translate({"\u0624": "\u0648", "\u0626": "\u064a"}),
            delete(r"(?<=[\u0648\u0649\u064a]\p{M}*)\u0654"),
        )
    },
    "persian_urdu_letters": {
        "map": chain(
            translate({"\u06cc": "\u064a", "\u06a9": "\u0643"}),
            replace(r"[\u06be\u06c0\u06c1\u06c2\u06d5]", "\u0647"),
        )
    },
    "digits": {
        "ascii": translate(dict(zip(ARABIC_DIGITS + PERSIAN_DIGITS, ASCII_DIGITS * 2, strict=True))),
        "arabic-indic": translate(dict(zip(ASCII_DIGITS + PERSIAN_DIGITS, ARABIC_DIGITS * 2, strict=True))),
    },
    "punctuation": {"strip": replace(r"\p{P}", " "), "ascii": translate(ASCII_PUNCTUATION)},
    "whitespace": {"collapse": lambda text: " ".join(split(text, WHITE_SPACE))},
    "latin_case": {"lower": replace(r"\p{Script=Latin}", simple_lowercase)},
}

MODES = {stage: ["keep", "flag", *modes] for stage, modes in STAGES.items() if stage != "unicode_form"}

NFC = {"reject_invalid": "drop", "whitespace": "collapse"}
DEDIAC = NFC | {
    "strip_controls": "strip",
    "presentation_forms": "map",
    "bidi_zw": "strip",
    "tatweel": "strip",
    "diacritics": "strip",
    "quranic_marks": "strip",
    "superscript_alef": "strip",
    "punctuation": "strip",
    "latin_case": "lower",
}
STRICT_ORTH = DEDIAC | {"digits": "ascii"}
BAYANAT_NORM_V1 = STRICT_ORTH | {
    "ligatures_honorific": "flag",
    "bidi_zw": "strip-except-meaningful",
    "alef_variants": "map",
    "alef_maqsura": "to-yeh",
    "taa_marbuta": "flag",
}
LENIENT = STRICT_ORTH | {
    "ligatures_honorific": "expand",
    "alef_variants": "map",
    "alef_maqsura": "to-yeh",
    "taa_marbuta": "to-heh",
    "persian_urdu_letters": "map",
}

STANDARD = {
    "nfc": NFC,
    "dediac": DEDIAC,
    "strict-orth": STRICT_ORTH,
    "bayanat-norm-v1": BAYANAT_NORM_V1,
    "lenient": LENIENT,
}


def standard(text: str, unicode_form: str = "NFC", **stages: str) -> str:
    """Apply rules R01 to R20. A stage that is left out is `keep`, so white space stays unless it is collapsed."""
    for stage, mode in stages.items():
        if mode not in MODES.get(stage, ()):
            raise KeyError(f"no such setting: {stage}={mode!r}")

    chosen = stages | {"unicode_form": unicode_form}
    for stage, modes in STAGES.items():
        mode = chosen.get(stage, "keep")
        if mode not in ("keep", "flag"):
            text = modes[mode](text)
    return text if unicode_form == "none" else nfc(text)
