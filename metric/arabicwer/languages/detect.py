"""Judge the language from all of the references, by the signs (model-written) that each word shows.

Each utterance adds to some totals, and the verdict reads only the totals. So it cannot depend on the order of the rows,
or on how they were cut into batches.
"""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arabicwer.corpus import Corpus
from arabicwer.sequences import Indices, Symbols
from arabicwer.text import unicode

_PROFILES = json.loads(Path(__file__).with_name("languages.json").read_bytes())
_PERSIAN_KEYS = str.maketrans("يىكڪ", "ییکک")
_NOT_LETTER = re.compile("[^\u0621-\u063f\u0641-\u064a\u0671-\u06d5\u06fd\u06fe\N{ZERO WIDTH NON-JOINER}]")
_ARTICLE = re.compile("[وبف]?ال[^ل]..|لل...")
_ASPIRATE = re.compile("[پچگ]ھ|^[بتجدک]ھ[اوی]")
"""Arabic copied from a PDF often has ھ for ه, so only the typically Urdu places count."""
_PERSIAN_AFFIX = re.compile("^ن?می\N{ZERO WIDTH NON-JOINER}.|.\N{ZERO WIDTH NON-JOINER}(ها|های|ای|ام|اند|تر|ترین)$")
_BUCKWALTER_SPELLING = re.compile(
    r"^(?!\$\d|<.*>$|.*[ce]|(?!Al|E)[A-Z][a-z]*[aiou][a-z]*[A-Z][A-Za-z]*\W*$)"
    r"(.*[a-z][ADEHSTYZ]|[wbf]?Al[b-df-hj-np-tv-zADEHSTZ]{3}|.*[$><}&*~].*[a-z])"
)
"""No c or e, and no brand's name such as TikTok; and then a capital after a small letter, the article before three
consonants, or a symbol for a letter."""
_SURE_WORDS = 2
"""One foreign word is a stray. This many make an utterance foreign."""
_Ranges = tuple[tuple[int, int], ...]
_TELLING: _Ranges = (0x0672, 0x06D5), (0xFB52, 0xFBFF)
"""Letters that standard Arabic lacks, and their presentation forms. Only an utterance with one is read word by word."""
_ARABIC_LETTERS: _Ranges = (0x0621, 0x06D5), (0xFB50, 0xFEFC)
_find_telling, _find_arabic_script = (
    re.compile(f"[{''.join(f'{chr(first)}-{chr(last)}' for first, last in ranges)}]").search
    for ranges in (_TELLING, _ARABIC_LETTERS)
)
_FEW_UTTERANCES = 3
_SENTENCE = 12
"""Characters. So many without one telling letter are Arabic; fewer could be a word that others spell alike."""
# Shares of the characters of Arabic-script utterances.
_SOME, _MUCH, _MINORITY = 0.001, 0.3, 0.1
# Shares of the words of Latin-script utterances.
_ENGLISH_SHARE, _BUCKWALTER_SHARE = 0.15, 0.3


@dataclass(frozen=True, eq=False)
class Language:
    """A language, or a kind of text that needs its own policies.

    Attributes:
        name: Its key in languages.json.
        default: The policy to cite. It keeps apart all letters that the language does.
        sweep: The policies to show side by side.
        spoken: The most forgiving policy that fits, if that is not the default.
        assumed: Whether the API may score it under the Arabic default, which merges none of its letters.
        letters: Letters that only it uses.
        words: Its commonest words that the others lack, separated by spaces.
    """

    name: str
    default: str
    sweep: Sequence[str] = ("raw", "nfc", "dediac", "strict-orth")
    spoken: str | None = None
    assumed: bool = False
    letters: str = ""
    words: str = ""


LANGUAGES = {name: Language(name, **profile) for name, profile in _PROFILES.items()}
ARABIC, URDU, PERSIAN, MIXED = (LANGUAGES[name] for name in ("arabic", "urdu", "persian", "mixed"))
ENGLISH, BUCKWALTER = LANGUAGES["english"], LANGUAGES["buckwalter"]


_ARABIC_SCRIPT = [language for language in LANGUAGES.values() if language.letters]
_BY_LETTER = {letter: language for language in _ARABIC_SCRIPT for letter in language.letters}
_BY_WORD = {word: language for language in _ARABIC_SCRIPT for word in language.words.translate(_PERSIAN_KEYS).split()}
_ENGLISH_WORDS, _BUCKWALTER_WORDS = frozenset(ENGLISH.words.split()), frozenset(BUCKWALTER.words.split())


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
    foreign = signs.total()
    if foreign <= arabic:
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
    language = next(filter(None, map(_BY_LETTER.get, word)), None)
    if language:
        return language
    return URDU if _ASPIRATE.search(word) else PERSIAN if _PERSIAN_AFFIX.search(word) else None


@lru_cache(maxsize=1 << 16)
def latin_sign(word: str) -> Language | None:
    """English for one of its commonest words; Buckwalter for a spelling that no ordinary language has.

    >>> latin_sign("The").name, latin_sign("AlmwASlAt").name, latin_sign("$bAb").name, latin_sign("Algeria")
    ('english', 'buckwalter', 'buckwalter', None)
    """
    if word.lower().replace("’", "'").strip('.,?!:;"') in _ENGLISH_WORDS:
        return ENGLISH
    return BUCKWALTER if word in _BUCKWALTER_WORDS or _BUCKWALTER_SPELLING.match(word) else None


def is_standard_arabic(text: str) -> bool:
    """Whether one text alone is Arabic for certain, which is quicker to tell than its language."""
    return not _find_telling(text) and bool(_find_arabic_script(text))


def language_of(texts: Corpus | list[str]) -> Language:
    """The language of a corpus's references, or of some texts. Where nothing points elsewhere, it is Arabic.

    >>> language_of(["الجو بارد اليوم", "یہ بھائی کا گھر ہے"]).name
    'mixed'
    """
    census = Census()
    for batch in (Corpus((texts,), {"": texts}) if isinstance(texts, list) else texts).batches():
        census.add(batch.references)
    return census.verdict()


class Census:
    """Running totals of the evidence for each language."""

    def __init__(self) -> None:
        self.arabic_script = self.other_script = 0
        """Characters of the utterances with and without an Arabic letter."""
        self.sure: Counter[Language] = Counter()
        self.likely: Counter[Language] = Counter()
        """Characters of Arabic-script utterances, by their verdicts. The likely include the sure."""
        self.utterances: Counter[Language] = Counter()
        """How many of those have each verdict. One without a telling letter is Arabic."""
        self.latin_words: Counter[Language | None] = Counter()

    def add(self, columns: Iterable[Iterable[str | None]]) -> None:
        """Count the texts of some columns."""
        texts = list(filter(None, chain.from_iterable(columns)))
        if not texts:
            return
        sizes = np.fromiter(map(len, texts), np.intp, len(texts))
        arabic_script, telling = _holding(texts, sizes, _ARABIC_LETTERS, _TELLING)
        self.arabic_script += int(sizes[arabic_script].sum())
        self.other_script += int(sizes[~arabic_script].sum())
        self.sure[ARABIC] += int(sizes[arabic_script & ~telling & (sizes >= _SENTENCE)].sum())
        self.utterances[ARABIC] += int((arabic_script & ~telling).sum())
        for word, times in Counter(" ".join(texts[row] for row in np.flatnonzero(~arabic_script)).split()).items():
            self.latin_words[latin_sign(word)] += times
        for text in (texts[row] for row in np.flatnonzero(telling)):
            language, sure = arabic_script_verdict(text)
            self.utterances[language] += 1
            self.likely[language] += len(text)
            self.sure[language] += len(text) * sure

    def certain_verdict(self) -> Language | None:
        """`verdict` for a part of a corpus, unless it rests on no whole sentence and on few utterances.

        Some Urdu sentences have no sign, so a few that pass for Arabic do not make a part mixed.
        """
        language = self.verdict()
        if language is MIXED and self.utterances.total() - self.utterances[self._main_foreign()] < _FEW_UTTERANCES:
            language = self._main_foreign()
        if language in (ENGLISH, BUCKWALTER, MIXED) or self.utterances[language] >= _FEW_UTTERANCES:
            return language
        return language if self.sure[language] > _MINORITY * self.arabic_script else None

    def _main_foreign(self) -> Language:
        return max(self.likely.keys() - {ARABIC}, key=lambda language: (self.likely[language], language.name))

    def verdict(self) -> Language:
        """A few whole sentences of another language count, and so do many of its single words."""
        words, size = self.latin_words.total(), self.arabic_script + self.other_script
        transliterated = self.latin_words[BUCKWALTER] > max(_BUCKWALTER_SHARE * words, 1)  # one could be WhatsApp
        if transliterated and self.other_script > _MINORITY * size:
            return BUCKWALTER
        if self.arabic_script <= _SOME * size:
            return ENGLISH if self.latin_words[ENGLISH] > _ENGLISH_SHARE * words else ARABIC
        sure, likely = (sizes.total() - sizes[ARABIC] for sizes in (self.sure, self.likely))
        if sure <= _SOME * self.arabic_script and likely <= _MUCH * self.arabic_script:
            return ARABIC
        main = self._main_foreign()
        return MIXED if self.sure.total() - self.sure[main] > _MINORITY * self.arabic_script else main


def _holding(texts: list[str], sizes: Indices, *kinds: _Ranges) -> Iterator[NDArray[np.bool_]]:
    """For each kind of character, which of the texts have one. No text may be empty."""
    joined = "".join(texts)
    points: Symbols = np.frombuffer(joined.encode("utf-16", "surrogatepass"), np.uint16)[1:]
    if len(points) > len(joined):  # some character takes two units of UTF-16, which is otherwise quicker
        points = np.frombuffer(joined.encode("utf-32", "surrogatepass"), np.uint32)[1:]
    highest = points.max()
    for ranges in kinds:
        holding = np.zeros(len(texts), bool)
        for first, last in ranges:
            if first <= highest:
                inside = (points >= first) & (points <= last)
                if inside.any():
                    holding |= np.logical_or.reduceat(inside, sizes.cumsum() - sizes)
        yield holding
