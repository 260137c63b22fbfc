"""The steps and equivalences that spoken-2 has of its own: spacing, hamza seats and Urdu spellings."""

from fnmatch import fnmatchcase
from functools import cache, partial

import regex
import urdunorm

from .sides import ZERO_WIDTH, Edge, Normalize, Side, is_punctuated, rows, shared
from .stages import LENIENT, standard
from .text import chain, delete, nfkc, replace, simple_lowercase, translate

BEFORE_THE_ARTICLE = [first + second for first in ("", "و", "ف") for second in ("", "ب", "ل", "ك")]
PROCLITICS = {
    *BEFORE_THE_ARTICLE,
    *(before + ("ل" if before.endswith("ل") else "ال") for before in BEFORE_THE_ARTICLE),
    *(first + second for first in ("", "و") for second in ("عال", "هال", "بهال", "لهال")),
}
ENCLITICS = ("", "ي", "ني", "نا", "ك", "كي", "كما", "كم", "كن", "كو", "ه", "ها", "هما", "هم", "هن")
SPACING_TABLES = {"ar": "spoken-2-ar", "ur": "spoken-2-ur", "fa": "persian"}

fullwidth = replace(r"[\uff21-\uff3a\uff41-\uff5a]", nfkc)

ARABIC = (
    fullwidth,
    partial(standard, **LENIENT),
    delete(r"[\u0610-\u0614\u0659-\u065f\u08ea-\u08ef\u08f4-\u08fe\p{Cf}\u034f\ufe00-\ufe0f]"),
)


def urdu_eval_by_clause(text: str) -> str:
    """urdu-eval repairs spaces across punctuation, so it is given the clauses one by one."""
    clauses = regex.split(r"[!\"(),.:;?«»،؛؟۔\-–—―“”…]", text)
    return " ".join(urdunorm.normalize(clause, mode="eval") for clause in clauses)


URDU = (
    delete(r"[\u034f\u0600-\u0605\u0610-\u061a\u061c\u0656-\u065f\u0898-\u089f\u08ca-\u08d2\U00010efd-\U00010eff]"),
    delete(r"[\u0964\u2060-\u2064\ufd3e\ufd3f\uff01\uff0c\uff1f]"),
    translate({"\u0674": "\u0654", "\u0676": "ؤ", "ە": "ہ"}),
    fullwidth,
    replace(r"\p{Script=Latin}", simple_lowercase),
    urdu_eval_by_clause,
    replace("\u0678", "ئ"),
    replace("(?<![^ اآوےیںثحخذرزژسشصضطظعغفق])ھ", "ہ"),
    chain(replace("ۓ", "ئے"), replace("(?<=[لہدجھک])ئ(?=ے)", "ی")),
    delete(r"(?<=\p{Nd})ء"),
    delete("(?<![^ ])ء(?![^ ])"),
)


def attached(proclitic: str, stem: str) -> set[str]:
    """After ل, the article may lose its alef."""
    elides = proclitic in ("ل", "ول", "فل") and stem.startswith("ال")
    return {proclitic + stem, proclitic + stem[elides:]}


@cache
def listed_words(pattern: str, normalize: Normalize) -> set[str]:
    (stem,) = normalize(pattern.removeprefix("+"))
    return {word for proclitic in (PROCLITICS if pattern[0] == "+" else [""]) for word in attached(proclitic, stem)}


@cache
def matches(word: str, field: str, normalize: Normalize) -> bool:
    def fits(pattern: str) -> bool:
        if {*"*?["} & {*pattern}:
            return fnmatchcase(word, pattern)
        return word in listed_words(pattern, normalize)

    shut_out = any(fits(pattern[1:]) for pattern in field.split() if pattern[0] == "!")
    return not shut_out and any(fits(pattern) for pattern in field.split() if pattern[0] != "!")


@cache
def whole_words(language: str, normalize: Normalize) -> list[str]:
    return [word for row in rows(f"{SPACING_TABLES[language]}-whole") for word in normalize(row[0])]


def cuts_a_whole_word(left: str, right: str, language: str, normalize: Normalize) -> bool:
    return any(
        len(proclitic) < len(left) < len(word)
        for stem in whole_words(language, normalize)
        if stem[1:] in left + right
        for proclitic in PROCLITICS
        for word in attached(proclitic, stem)
        for enclitic in ENCLITICS
        if word + enclitic == left + right
    )


@cache
def joining_forms(left: str, gap: str, right: str, language: str, normalize: Normalize) -> set[str]:
    forms = set()
    for lefts, rights, change, _ in [] if is_punctuated(gap) else rows(f"{SPACING_TABLES[language]}-joins"):
        if matches(left, lefts, normalize) and matches(right, rights, normalize):
            forms.add(left[:-1] + change[-1] if change else left)
    forms = {form for form in forms if not cuts_a_whole_word(form, right, language, normalize)}
    if regex.fullmatch(f"[{ZERO_WIDTH}]+", gap) and not (left[-1].isdigit() and right[0].isdigit()):
        forms.add(left)
    return forms


def spacing(ref: Side, hyp: Side, language: str, initials: bool = False) -> set[Edge]:
    def spellings(side: Side) -> set:
        found = set()
        for start, stop in side.runs(4):
            written = {side.words[stop - 1]}
            for at in range(stop - 1, start, -1):
                forms = joining_forms(side.words[at - 1], side.gaps[at], side.words[at], language, side.normalize)
                around = side.words[at - 1] + side.gaps[at] + side.words[at]
                forms = {side.words[at - 1]} if initials and regex.fullmatch(r"[a-z]\. ?[a-z]", around) else forms
                written = {form + rest for form in forms for rest in written}
            found |= {(start, stop, spelling) for spelling in written}
        return found

    return {edge for edge in shared(ref, hyp, spellings) if len(ref.words[edge[0]]) != len(hyp.words[edge[1]])}


def hamza_seats(ref: Side, hyp: Side) -> set[Edge]:
    """Before a pronoun, the seat shows the case of the noun. A few other words differ by it alone."""
    distinct = "+رؤية +بؤر +بؤرة +سؤل +لؤم +ذؤب"

    def seatless(side: Side) -> set:
        return {
            (at, at + 1, regex.sub("[ؤئ]", "ء", word))
            for at, word in enumerate(side.words)
            if regex.search("[ؤئء]", word)
            and not regex.search("([^ي][ؤئء][هك]([امن]|ما)?|ا[ؤئء]نا)$", word)
            and not matches(word, distinct, side.normalize)
        }

    return shared(ref, hyp, seatless)


@cache
def canonical_forms(table: str, more: tuple, normalize: Normalize) -> dict[tuple, set]:
    forms = {}
    for row in [*(rows(table) if table else ()), *more]:
        variant, canonical = tuple(normalize(row[0])), tuple(normalize(row[1]))
        for phrase in (variant, canonical) if variant != canonical else ():
            forms.setdefault(phrase, set()).add(canonical)
    return forms


def phrases(
    ref: Side, hyp: Side, table: str = "", more: tuple = (), written_with: str = "", clitics=False
) -> set[Edge]:
    def splits(side: Side, start: int, stop: int) -> set:
        """Each way to read a run as a proclitic, joined or apart, and a phrase."""
        head, *rest = side.words[start:stop]
        ways = {("", (head, *rest))}
        for proclitic in PROCLITICS if clitics else ():
            stems = (head[len(proclitic) :], "ا" + head[len(proclitic) :])
            ways |= {(proclitic, (stem, *rest)) for stem in stems if head in attached(proclitic, stem)}
            if head == proclitic and not is_punctuated(side.gaps[start + 1]):
                ways.add((proclitic, tuple(rest)))
        return ways

    def listed(side: Side) -> set:
        lettered = side.normalize(" ".join(word for word in side.written.split() if written_with in word))
        return {
            (start, stop, (proclitic, canonical))
            for start, stop in side.runs(5)
            for proclitic, phrase in splits(side, start, stop)
            for canonical in canonical_forms(table, more, side.normalize).get(phrase, ())
            if all(not is_punctuated(gap) or gap in (".", "_", "/", "&") for gap in side.gaps[start + 1 : stop])
            and (not written_with or canonical == phrase or {*lettered} & {*phrase})
        }

    return shared(ref, hyp, listed)


BASMALA = ("\ufdfd", "بسم الله الرحمن الرحيم")
ARABIC_EDGES = (
    partial(spacing, language="ar"),
    hamza_seats,
    partial(phrases, table="spoken-ar-spelling", more=(BASMALA,)),
)
URDU_EDGES = (
    partial(spacing, language="ur"),
    partial(phrases, table="spoken-ur-spelling", more=(BASMALA, ("کیلٸے", "کے لیے"))),
    partial(phrases, table="spoken-ur-aspirates", written_with="ه"),
)
