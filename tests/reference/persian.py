"""The steps of persian-eval."""

from .number_readings import protect_joints, protect_numerals, restore_joints, restore_numerals
from .text import delete, nfc, nfkc, replace, simple_lowercase, translate

STEPS = (
    delete(r"(?![\u200b\u200c])[\p{Cf}\u034f\ufe00-\ufe0f\u0640]"),
    replace(r"\u200b", "\u200c"),
    replace(r"[\ufb50-\ufdff\ufe70-\ufefc]", nfkc),
    nfc,
    delete(r"[\u064b-\u0652\u0656\u0670]"),
    translate(dict(zip("ىيكڪةھہەأإٱؤ", "ییککههههاااو", strict=True))),
    replace(r"ی\u0654", "ئ"),
    replace("ئ(?=ی)", "ی"),
    replace("[٠-٩۰-۹]", lambda digit: str(int(digit))),
    protect_joints,
    protect_numerals,
    replace(r"\p{P}", " "),
    restore_numerals,
    restore_joints,
    replace(r"\p{Script=Latin}", simple_lowercase),
    replace(r"[ۀۂ]", "ه"),
    delete(r"(?<=ه)\u0654|(?<=ه[ \u200c])ی(?=\u200c*(\s|$))"),
    delete(r"\u200c"),
    delete(r"(?<=ه)ء(?!\S)"),
)
