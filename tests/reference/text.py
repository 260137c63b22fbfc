"""The few operations that all steps are made of, on Unicode 18.0.0 whatever the interpreter has.

A step is a function from text to text. Character properties come from `regex`, normal forms from `unicodedata2`.
"""

import sys
from collections.abc import Callable
from functools import cache, partial

import regex
import unicodedata2

Step = Callable[[str], str]

# The contents of two character classes: Unicode's White_Space, and what Python's str.split() splits at.
WHITE_SPACE = r"\t-\r \x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000"
PYTHON_SPACE = WHITE_SPACE + r"\x1c-\x1f"

# Capitals whose small letter caseless matching cannot single out.
AMBIGUOUS_CAPITALS = {
    "I": "i",
    "\N{LATIN CAPITAL LETTER I WITH DOT ABOVE}": "i",
    "\N{LATIN CAPITAL LETTER SHARP S}": "\N{LATIN SMALL LETTER SHARP S}",
    "\N{GREEK CAPITAL LETTER IOTA}": "\N{GREEK SMALL LETTER IOTA}",
}

nfc = partial(unicodedata2.normalize, "NFC")
nfkc = partial(unicodedata2.normalize, "NFKC")
nfkd = partial(unicodedata2.normalize, "NFKD")


def keep(text: str) -> str:
    return text


def replace(pattern: str, replacement: str | Step) -> Step:
    """The step that replaces every match with a fixed text, or with a function of the matched text."""
    compiled = regex.compile(pattern, regex.V1)
    if isinstance(replacement, str):
        return partial(compiled.sub, lambda _: replacement)
    return partial(compiled.sub, lambda match: replacement(match[0]))


def delete(pattern: str) -> Step:
    return replace(pattern, "")


def translate(table: dict[str, str]) -> Step:
    return lambda text: "".join(table.get(character, character) for character in text)


def chain(*steps: Step) -> Step:
    def run(text: str) -> str:
        for step in steps:
            text = step(text)
        return text

    return run


def split(text: str, spaces: str) -> list[str]:
    return regex.findall(f"[^{spaces}]+", text)


@cache
def small_letters() -> str:
    return "".join(regex.findall(r"\p{Lowercase}", "".join(map(chr, range(sys.maxunicode + 1)))))


@cache
def small_letter(capital: str) -> str:
    """The simple lowercase mapping. Neither library has the table, so it is read off caseless matching."""
    if capital in AMBIGUOUS_CAPITALS:
        return AMBIGUOUS_CAPITALS[capital]
    candidates = regex.findall(capital, small_letters(), regex.IGNORECASE)
    if len(candidates) > 1:  # variants such as the long s and the final sigma fold to the ordinary letter
        candidates = [letter for letter in candidates if not regex.match(r"\p{Changes_When_Casefolded}", letter)]
    (letter,) = candidates
    return letter


simple_lowercase = replace(r"\p{Changes_When_Lowercased}", small_letter)

# The full mapping, as str.lower() applies it: two special cases, then the simple one.
lowercase = chain(
    replace(r"(?<=\p{Cased}\p{Case_Ignorable}*+)\u03a3(?!\p{Case_Ignorable}*+\p{Cased})", "\u03c2"),
    replace("\N{LATIN CAPITAL LETTER I WITH DOT ABOVE}", "i\N{COMBINING DOT ABOVE}"),
    simple_lowercase,
)
