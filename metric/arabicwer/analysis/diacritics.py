"""The diacritic error rate, over the letters that were recognised correctly."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from arabicwer.align.path import DELETE, HIT, INSERT, Rules
from arabicwer.align.plain import PlainAligner
from arabicwer.corpus import Corpus
from arabicwer.errors import PolicyError
from arabicwer.languages import ARABIC
from arabicwer.policy import Policy
from arabicwer.policy.loading import load_policy
from arabicwer.scoring import counting
from arabicwer.scoring.batches import over_batches
from arabicwer.scoring.counting import align, ratio
from arabicwer.scoring.pairs import pairs_of, prepare
from arabicwer.scoring.score import percent
from arabicwer.scoring.word_table import WordTable
from arabicwer.sequences import Indices, Sequences, code_points, ranges
from arabicwer.text.alphabet import COMMON_SYMBOLS, FIRST_MARK, SPACE

_FIRST_LETTER, _LAST_LETTER = COMMON_SYMBOLS["ء"], COMMON_SYMBOLS["ي"]
_HARAKAT = 8
_VOCALISED = 0.25
"""The share of letters that must carry a mark before a diacritic error rate means anything."""


class DiacriticScore(NamedTuple):
    """A letter is wrong if its set of marks (U+064B to U+0652) differs from the reference's. No mark is a set too."""

    letters: int
    """Arabic letters that reference and hypothesis share."""
    errors: int
    inner_letters: int
    """Those of them that do not end a word."""
    inner_errors: int
    marked_letters: int
    """Those of them that carry a diacritic in the reference."""

    @property
    def der(self) -> float | None:
        return ratio(self.errors, self.letters)

    @property
    def der_without_case_endings(self) -> float | None:
        return ratio(self.inner_errors, self.inner_letters)

    def fields(self) -> dict[str, object]:
        """Its fields in the JSON report."""
        return {"der": self.der, "der_without_case_endings": self.der_without_case_endings, **self._asdict()}

    def __str__(self) -> str:
        return f"DER {percent(self.der)}, or {percent(self.der_without_case_endings)} without case endings"


def diacritic_score(batches: Iterable[Corpus], policy: Policy) -> DiacriticScore:
    """Compare marks under a policy's other rules. Of several references, each utterance's closest is used."""
    if policy.choices.get("diacritics") is None:
        raise PolicyError(f"{policy.id} has no rule named diacritics to turn off, so it cannot compare marks.")
    policy = policy.with_(diacritics=policy.choices["diacritics"][0])
    totals = np.zeros(len(DiacriticScore._fields), np.int64)
    closest = (counting.with_closest(batch, policy) for batch in batches)
    for counts in over_batches(lambda batch: _count(batch, policy), closest):
        totals += counts
    return DiacriticScore(*totals.tolist())


def _count(batch: Corpus, policy: Policy) -> list[int]:
    """Align the bare letters, each of which carries the set of its marks as bits."""
    text = align(prepare(pairs_of(batch)[0], policy)).words.characters()
    values = np.append(text.values, np.uint8(SPACE))
    is_mark = (values >= FIRST_MARK) & (values < FIRST_MARK + _HARAKAT)
    places = (~is_mark).nonzero()[0]
    letters = values[places]
    marks = np.bitwise_or.reduceat(np.where(is_mark, 1 << (values - FIRST_MARK) % _HARAKAT, 0), places)
    starts = places.searchsorted(text.starts)
    bare = Sequences(letters, starts, places.searchsorted(text.starts + text.lengths) - starts)

    steps = np.frombuffer("".join(PlainAligner(bare, Rules()).paths()).encode(), np.uint8)
    ref, hyp = (_hits(side, steps, skip) for side, skip in zip(bare.sides(), (INSERT, DELETE), strict=True))
    arabic = (letters >= _FIRST_LETTER) & (letters <= _LAST_LETTER)
    ref, hyp = ref[arabic[ref]], hyp[arabic[ref]]
    wrong, inner = marks[ref] != marks[hyp], arabic[ref + 1]
    return [len(ref), wrong.sum(), inner.sum(), (wrong & inner).sum(), (marks[ref] > 0).sum()]


def _hits(side: Sequences, steps: np.ndarray, skipping: str) -> Indices:
    return ranges(side.starts, side.lengths)[steps[steps != ord(skipping)] == ord(HIT)]


def if_vocalised(table: WordTable) -> DiacriticScore | None:
    """The rate, if the references are vocalised. Counting marks in the vocabulary spares most texts an alignment."""
    uses = np.bincount(table.segments.reference, minlength=len(table.vocabulary))
    sizes = np.fromiter(map(len, table.vocabulary), np.intp)
    points = code_points("".join(table.vocabulary))
    weights, first_mark = uses.repeat(sizes), ord("\N{ARABIC FATHATAN}")
    marks = weights[(points >= first_mark) & (points < first_mark + _HARAKAT)].sum()
    letters = weights[(points >= ord("\N{ARABIC LETTER HAMZA}")) & (points < first_mark)].sum()
    if marks <= _VOCALISED * letters / 2:
        return None
    own = "uthmani" in table.policy.rules
    score = diacritic_score(table.corpus.batches(), table.policy if own else load_policy(ARABIC.default))
    return score if score.marked_letters > _VOCALISED * score.letters else None
