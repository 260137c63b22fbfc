"""Judge the language from all of the references.

Each utterance adds to some totals, and the verdict reads only the totals. So it cannot depend on the order of the rows,
or on how they were cut into batches.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from arabicwer.corpus import Corpus
from arabicwer.languages.profiles import ARABIC, BUCKWALTER, ENGLISH, MIXED, Language
from arabicwer.languages.signs import arabic_script_verdict, latin_sign
from arabicwer.sequences import Indices, Symbols

_Ranges = tuple[tuple[int, int], ...]
_TELLING: _Ranges = (0x0672, 0x06D5), (0xFB52, 0xFBFF)
"""Letters that standard Arabic lacks, and their presentation forms. Only an utterance with one is read word by word."""
_ARABIC_SCRIPT: _Ranges = (0x0621, 0x06D5), (0xFB50, 0xFEFC)
_find_telling, _find_arabic_script = (
    re.compile(f"[{''.join(f'{chr(first)}-{chr(last)}' for first, last in ranges)}]").search
    for ranges in (_TELLING, _ARABIC_SCRIPT)
)

_SENTENCE = 12
"""Characters. So many without one telling letter are Arabic; fewer could be a word that others spell alike."""

# Shares of the characters of Arabic-script utterances.
_SOME, _MUCH, _MINORITY = 0.001, 0.3, 0.1
# Shares of the words of Latin-script utterances.
_ENGLISH_WORDS, _BUCKWALTER_WORDS = 0.15, 0.3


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
        self.latin_words: Counter[Language | None] = Counter()

    def add(self, columns: Iterable[Iterable[str | None]]) -> None:
        """Count the texts of some columns."""
        texts = list(filter(None, chain.from_iterable(columns)))
        if not texts:
            return
        sizes = np.fromiter(map(len, texts), np.intp, len(texts))
        arabic_script, telling = _holding(texts, sizes, _ARABIC_SCRIPT, _TELLING)
        self.arabic_script += int(sizes[arabic_script].sum())
        self.other_script += int(sizes[~arabic_script].sum())
        self.sure[ARABIC] += int(sizes[arabic_script & ~telling & (sizes >= _SENTENCE)].sum())
        for word, times in Counter(" ".join(texts[row] for row in np.flatnonzero(~arabic_script)).split()).items():
            self.latin_words[latin_sign(word)] += times
        for text in (texts[row] for row in np.flatnonzero(telling)):
            language, sure = arabic_script_verdict(text)
            self.likely[language] += len(text)
            self.sure[language] += len(text) * sure

    def verdict(self) -> Language:
        """A few whole sentences of another language count, and so do many of its single words."""
        words, size = self.latin_words.total(), self.arabic_script + self.other_script
        transliterated = self.latin_words[BUCKWALTER] > max(_BUCKWALTER_WORDS * words, 1)  # one could be WhatsApp
        if transliterated and self.other_script > _MINORITY * size:
            return BUCKWALTER
        if self.arabic_script <= _SOME * size:
            return ENGLISH if self.latin_words[ENGLISH] > _ENGLISH_WORDS * words else ARABIC
        foreign = {language: size for language, size in self.likely.items() if language is not ARABIC}
        sure = self.sure.total() - self.sure[ARABIC]
        if sure <= _SOME * self.arabic_script and sum(foreign.values()) <= _MUCH * self.arabic_script:
            return ARABIC
        main = max(foreign, key=lambda language: (foreign[language], language.name))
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
            if first <= highest and (inside := (points >= first) & (points <= last)).any():
                holding |= np.logical_or.reduceat(inside, sizes.cumsum() - sizes)
        yield holding
