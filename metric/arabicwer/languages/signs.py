"""The language that one word, and then one utterance, points to."""

import re
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from arabicwer.languages.profiles import ARABIC, BUCKWALTER, ENGLISH, LANGUAGES, PERSIAN, URDU, Language
from arabicwer.text import unicode

_ARABIC_SCRIPT = [language for language in LANGUAGES.values() if language.letters]
_PERSIAN_KEYS = str.maketrans("يىكڪ", "ییکک")
_BY_LETTER = {letter: language for language in _ARABIC_SCRIPT for letter in language.letters}
_BY_WORD = {word: language for language in _ARABIC_SCRIPT for word in language.words.translate(_PERSIAN_KEYS).split()}
_ENGLISH_WORDS, _BUCKWALTER_WORDS = frozenset(ENGLISH.words.split()), frozenset(BUCKWALTER.words.split())

_NOT_LETTER = re.compile("[^\u0621-\u063f\u0641-\u064a\u0671-\u06d5\u06fd\u06fe\N{ZERO WIDTH NON-JOINER}]")
_ARTICLE = re.compile("[وبف]?ال[^ل]..|لل...")
_ASPIRATE = re.compile("[پچگ]ھ|^[بتجدک]ھ[اوی]")
"""Arabic copied from a PDF often has ھ for ه, so only the typically Urdu places count."""
_PERSIAN_AFFIX = re.compile("^ن?می\N{ZERO WIDTH NON-JOINER}.|.\N{ZERO WIDTH NON-JOINER}(ها|های|ای|ام|اند|تر|ترین)$")
_BUCKWALTER_SPELLING = re.compile(
    r"^(?!\$\d|<.*>$|.*[ce])(.*[a-z][ADEHSTYZ]|[wbf]?Al[b-df-hj-np-tv-zADEHSTZ]{3}|.*[$><}&*~].*[a-z])"
)
"""No c or e, and: a capital after a small letter, the article before three consonants, or a symbol for a letter."""

_SURE_WORDS = 2
"""One foreign word is a stray. This many make an utterance foreign."""


class Verdict(NamedTuple):
    language: Language
    sure: bool


def arabic_script_verdict(text: str) -> Verdict:
    """The language with the most words in an utterance. A tie goes to Arabic.

    >>> arabic_script_verdict("يه بھائي كا گھر هے").language.name
    'urdu'
    """
    words = text.split()
    signs = Counter(filter(None, map(_arabic_script_sign, words)))
    arabic = signs.pop(ARABIC, 0)
    if (foreign := signs.total()) <= arabic:
        return Verdict(ARABIC, arabic > 0)
    language = max(_ARABIC_SCRIPT, key=signs.__getitem__)
    return Verdict(language, foreign >= _SURE_WORDS + 2 * arabic and 5 * foreign >= len(words))


@lru_cache(maxsize=1 << 16)
def _arabic_script_sign(written: str) -> Language | None:
    typed = _NOT_LETTER.sub("", unicode.normalize("NFKC", written))
    word = typed.translate(_PERSIAN_KEYS)
    if word == "اللہ":  # South Asian editions of Arabic spell it as Urdu does
        return None
    if _ARTICLE.match(word):
        return ARABIC
    listed = _BY_WORD.get(word)
    if listed is ARABIC or (listed and (typed == word or len(word) > 2)):  # Moroccan has كا and كي too
        return listed
    if language := next(filter(None, map(_BY_LETTER.get, word)), None):
        return language
    return URDU if _ASPIRATE.search(word) else PERSIAN if _PERSIAN_AFFIX.search(word) else None


@lru_cache(maxsize=1 << 16)
def latin_sign(word: str) -> Language | None:
    """English for one of its commonest words; Buckwalter for a spelling that no ordinary language has.

    >>> [(sign := latin_sign(word)) and sign.name for word in ("The", "AlmwASlAt", "$bAb", "Algeria")]
    ['english', 'buckwalter', 'buckwalter', None]
    """
    if word.lower().replace("’", "'").strip('.,?!:;"') in _ENGLISH_WORDS:
        return ENGLISH
    return BUCKWALTER if word in _BUCKWALTER_WORDS or _BUCKWALTER_SPELLING.match(word) else None
