"""The steps of spoken-ar and spoken-ur. Their word lists are read from policies/lexicons/."""

from functools import partial
from pathlib import Path

import regex
import unicodedata2

from .numbers import Reader, spell_signs
from .text import WHITE_SPACE, Step, chain, delete, nfc, nfkc, replace, simple_lowercase, split, translate

LEXICONS = Path(__file__).parents[2] / "policies" / "lexicons"
HAMZA_ABOVE = "\u0654"


def rows(name: str) -> list[list[str]]:
    lines = (LEXICONS / f"spoken-{name}.tsv").read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines if not line.startswith("# ")][1:]


def tidy(text: str) -> str:
    return " ".join(split(text, WHITE_SPACE))


def lexicon(name: str, *before: Step) -> Step:
    """The step that respells listed words and phrases, which first pass through the steps before it."""
    prepare = chain(*before, tidy)
    table = {prepare(variant): prepare(canonical) for variant, canonical, _ in rows(name)}
    variants = "|".join(map(regex.escape, sorted(table, key=len, reverse=True)))
    return chain(tidy, replace(f"(?<![^ ])(?:{variants})(?![^ ])", table.get))


def numbers(name: str, *before: Step, names: bool) -> Step:
    prepare = chain(*before, tidy)
    return Reader([(prepare(word), role, value) for word, role, value in rows(name)], names)


def separate(one: str, other: str) -> Step:
    return replace(f"(?<={one})(?={other})|(?<={other})(?={one})", " ")


encoding = chain(
    delete(r"[[\p{Cs}\p{Noncharacter_Code_Point}\p{Cc}\p{Cf}\u034f\ufe00-\ufe0f]--[\t-\r\x85]]"),
    delete(r"[\ufc5e-\ufc63\ufcf2-\ufcf4\ufe70-\ufe7f]"),
    translate({"\ufdfa": " \ufdfa ", "\ufdfb": " \ufdfb ", "\ufdfd": " بسم الله الرحمن الرحيم "}),
    replace(r"[\ufb50-\ufdff\ufe70-\ufefc\uff01-\uff5e]", nfkc),
    delete(r"\u0640"),
)
diacritics = delete(
    r"[\u0610-\u061a\u064b-\u0653\u0656-\u065f\u0670\u06d6-\u06ed\u0898-\u089f\u08ca-\u08ff\U00010efd-\U00010eff]"
)
bare_alef = delete(r"(?<=\u0627\p{M}*)[\u0654\u0655]")
latin_case = replace(r"\p{Script=Latin}", simple_lowercase)
digits = replace(r"\p{Nd}", lambda digit: str(unicodedata2.decimal(digit)))
digits_apart = separate("[0-9]", r"[\p{Script=Arabic}\p{S}]")

ARABIC_LETTERS = (
    encoding,
    nfc,
    diacritics,
    replace("[آأإٱ]", "ا"),
    bare_alef,
    translate({"ى": "ي", "ة": "ه", "ی": "ي", "ک": "ك"}),
    replace("[ھۀہۂە]", "ه"),
    latin_case,
    nfc,
    replace(f"[ؤئ{HAMZA_ABOVE}]", "ء"),
    digits,
    partial(spell_signs, point="فاصله", minus="سالب", percent="بالمءه"),
    digits_apart,
    replace(r"\p{P}", " "),
)
ARABIC_WORDS = (*ARABIC_LETTERS, lexicon("ar-spelling", *ARABIC_LETTERS))
ARABIC = (*ARABIC_WORDS, numbers("ar-numbers", *ARABIC_WORDS, names=False))

APOSTROPHE = r"['`\u00b4\u02bb\u02bc\u2018\u2019]"
SEATS = {"ی": "ئ", "ي": "ئ", "ى": "ئ", "و": "ؤ", "ے": "ۓ", "ہ": "ۂ", "ه": "ۂ"}

URDU_LETTERS = (
    replace(r"\u200b", " "),
    encoding,
    separate(APOSTROPHE, r"\p{Nd}"),
    delete(APOSTROPHE),
    replace(r"\u0674", HAMZA_ABOVE),
    nfc,
    diacritics,
    replace(f"[{''.join(SEATS)}]{HAMZA_ABOVE}", lambda pair: SEATS[pair[0]]),
    translate({"ي": "ی", "ى": "ی", "ك": "ک", "ة": "ۃ", "ە": "ہ", "ۀ": "ۂ"}),
    latin_case,
    nfc,
    replace("[أإٱ]", "ا"),
    bare_alef,
    replace("ۓ", "ئے"),
    digits,
    replace("(?<=[0-9])ء", " "),
    partial(spell_signs, point="اعشاریہ", minus="منفی", percent="فیصد"),
    digits_apart,
    separate(r"\p{Script=Latin}", r"\p{Script=Arabic}"),
    replace(r"[\p{P}\u060e\u060f]", " "),
)
URDU_HEH = (
    *URDU_LETTERS,
    lexicon("ur-aspirates", *URDU_LETTERS),
    replace("ه", "ہ"),
    replace("(?<![^ اآوےیںثحخذرزژسشصضطظعغفق])ھ", "ہ"),
    replace(r"(?<=[ےں])(?=\p{L})", " "),
    delete("(?<![^ ])ء(?![^ ])"),
)
URDU_WORDS = (*URDU_HEH, lexicon("ur-spelling", *URDU_HEH))
URDU = (*URDU_WORDS, numbers("ur-numbers", *URDU_WORDS, names=True))
