"""Show a normalised word as it is most often written: المدرسة, and not المدرسه."""

import re
from collections import Counter

import numpy as np

from arabicwer.scoring.ladder import normalised
from arabicwer.scoring.word_table import WordTable
from arabicwer.sequences import Indices, distinct_pairs

_MARKS = re.compile(r"[\u0610-\u061a\u061c\u0640\u064b-\u0652\u0670\u06d6-\u06ed\u200b\u200e\u200f\u202a-\u202e\ufeff]")
_OUTER_PUNCTUATION = " .,;:!?\"'،؛؟۔«»“”‘’…"


def unmarked(written: str) -> str:
    """A word or a phrase without its diacritics, and without the punctuation of the sentence around it.

    >>> unmarked("«المَدْرَسَة»،"), unmarked("3.5%.")
    ('المدرسة', '3.5%')
    """
    return _MARKS.sub("", written).strip(_OUTER_PUNCTUATION)


class Spellings:
    """The usual spellings on one side of a word table. A word that no writing of it stands for alone stays as it is."""

    def __init__(self, table: WordTable, *, of_hypotheses: bool) -> None:
        rows = table.rows
        self._table, self._side = table, of_hypotheses
        self._words = rows.hypothesis if of_hypotheses else rows.reference
        self._written = rows.written_hypothesis if of_hypotheses else rows.written_reference
        self._normalised: dict[str, str] = {}

    def of(self, numbers: Indices) -> list[str]:
        """Those of some words of the vocabulary."""
        table, wanted = self._table, np.zeros(len(self._table.vocabulary), bool)
        wanted[numbers] = True
        steps = np.flatnonzero(wanted[self._words] & (self._words > 0))
        words, written, which = distinct_pairs(self._words[steps], self._written[steps])
        forms = list(map(unmarked, table.texts(written)))
        found = zip(
            table.texts(words),
            forms,
            normalised(table.policy.normalizers[self._side], forms),
            np.bincount(which).tolist(),
            strict=True,
        )
        times: Counter[tuple[str, str]] = Counter()
        for word, form, read_back, count in found:
            times[word, form] += count * (read_back == word)
        usual = {word: form for (word, form), count in reversed(times.most_common()) if count}
        self._normalised |= {form: word for word, form in usual.items()}
        return [usual.get(word, word) for word in table.texts(numbers)]

    def normalised(self, shown: str) -> str:
        """The word that one of these spellings was given for."""
        return self._normalised.get(shown, shown)
