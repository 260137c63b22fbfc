"""Name the errors of recognition: those that are left under the most forgiving policy.

An alignment pairs the words of a run of errors arbitrarily. So words are matched anew with their neighbours in the run,
the closest first, and each match names as many of the run's steps as it accounts for.
"""

import operator
from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import filterfalse, repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cpdist

from arabicwer.align.path import DELETE, INSERT, SUBSTITUTE
from arabicwer.analysis.loops import looping_steps
from arabicwer.analysis.relations import Relations, relations_of
from arabicwer.analysis.scripts import OTHER, scripts_of_vocabulary
from arabicwer.languages import Language
from arabicwer.lazy import lazy
from arabicwer.scoring.word_table import WordTable
from arabicwer.sequences import Flags, Indices, code_points, distinct_pairs

MIN_RUN_WORDS = 4
"""How many more words one side of a run must have, for it to be added or dropped."""
_BOUNDARY_SHAPES = ((2, 1), (1, 2), (3, 1), (1, 3), (2, 2))
"""The reference words and the hypothesis words of a match that has other spaces."""
_LETTER_BITS = 32
_BITS_SET = bytes(number.bit_count() for number in range(256))
_BARE = {ord(SUBSTITUTE): "substitution", ord(DELETE): "deletion", ord(INSERT): "insertion"}


class _Spans(NamedTuple):
    """Some words from each word on: their length, or 0 if the run ends first; and a bit for each of their letters."""

    length: Indices
    letters: NDArray[np.uint32]

    def at(self, rows: Indices) -> "_Spans":
        return _Spans(self.length[rows], self.letters[rows])


class _Side:
    """The words of one side that are in errors.

    Attributes:
        step: For each word, its index among the errors.
        run: For each word, its run.
        form: For each word, its index in `forms`.
    """

    def __init__(self, table: WordTable, numbers: Indices, written: Indices, runs: Indices) -> None:
        self.step = np.flatnonzero(numbers)
        self.run, self.numbers = runs[self.step], numbers[self.step]
        distinct, spellings, self.form = distinct_pairs(self.numbers, written[self.step])
        self.forms = np.array(list(map(_with_taa_marbuta, table.texts(distinct), table.texts(spellings))), object)

    @lazy
    def spans(self) -> dict[int, _Spans]:
        """Those of one word, of two and of three."""
        lengths = np.fromiter(map(len, self.forms), np.intp, len(self.forms))
        bits = np.uint32(1) << code_points("".join(self.forms)) % np.uint32(_LETTER_BITS)
        single = _Spans(lengths[self.form], np.bitwise_or.reduceat(bits, lengths.cumsum() - lengths)[self.form])
        spans, goes_on = {1: single}, np.diff(self.run, append=-1) == 0
        following = np.arange(len(goes_on)) + goes_on
        for size in (2, 3):
            rest = spans[size - 1].at(following)
            fits = goes_on & (rest.length > 0)
            spans[size] = _Spans((single.length + rest.length) * fits, single.letters | rest.letters)
        return spans

    def words(self, at: Indices) -> NDArray[np.object_]:
        return self.forms[self.form[at]]


class _Neighbours(NamedTuple):
    """Words of the two sides of a run that stand near each other: their places in each `_Side`, and the steps apart."""

    first: Indices
    other: Indices
    offset: Indices

    @classmethod
    def of(cls, reference: _Side, hypothesis: _Side) -> "_Neighbours":
        first = np.arange(len(reference.step)).repeat(3)
        other = (hypothesis.step.searchsorted(reference.step)[:, np.newaxis] + (-1, 0, 1)).ravel()
        exists = (other >= 0) & (other < len(hypothesis.step))
        first, other = first[exists], other[exists]
        found = cls(first, other, np.abs(hypothesis.step[other] - reference.step[first]))
        return found.where((found.offset <= 2) & (reference.run[first] == hypothesis.run[other]))

    def where(self, kept: Flags) -> "_Neighbours":
        rows = kept.nonzero()[0]
        return _Neighbours(*(column[rows] for column in self))


def _with_taa_marbuta(word: str, written: str) -> str:
    """A policy that folds the feminine ending would make it a pronoun."""
    return word[:-1] + "ة" if "ة" in written and word[-1] == "ه" else word


_Match = tuple[int, int, int, int, tuple[int, int], str]
"""Distance, offset in steps, the first word in each `_Side`, shape and cause. The closest sorts first."""


def recognition_causes(table: WordTable, wrong: Indices, language: Language) -> tuple[list[str], Flags]:
    """The cause of each of a table's errors, whose steps are `wrong`, and whether its own two words show that cause."""
    rows = table.rows
    operations, utterances = rows.operation[wrong].astype(np.intp), rows.utterance[wrong]
    runs = ((np.diff(wrong, prepend=-2) > 1) | (np.diff(utterances, prepend=-1) > 0)).cumsum()
    reference = _Side(table, rows.reference[wrong], rows.written_reference[wrong], runs)
    hypothesis = _Side(table, rows.hypothesis[wrong], rows.written_hypothesis[wrong], runs)
    scripts = scripts_of_vocabulary(table, np.concatenate((reference.numbers, hypothesis.numbers))).astype(np.intp)

    causes, is_example = np.full(len(wrong), "", object), np.zeros(len(wrong), bool)
    causes[looping_steps(table)[wrong]] = "loop"
    if len(reference.step) and len(hypothesis.step):
        switched = _switched(scripts[rows.reference[wrong]], scripts[rows.hypothesis[wrong]], runs)
        causes[switched & (causes == "")] = "script_switch"
        is_example = (causes == "script_switch") & (operations == ord(SUBSTITUTE))
        near, relations = _Neighbours.of(reference, hypothesis), relations_of(language, table.policy)
        matches = [*_related(reference, hypothesis, near, scripts, relations)]
        for shape in _BOUNDARY_SHAPES:
            matches += _respaced(reference, hypothesis, near, shape)
        matches.sort()
        named, examples = _named_by(matches, causes.tolist(), operations, reference, hypothesis)
        causes = np.array(named, object)
        is_example[examples] = True
    for letter, cause in ((INSERT, "added_run"), (DELETE, "dropped_run")):
        spare = np.bincount(runs, (operations == ord(letter)) & (causes == ""))
        causes[(spare[runs] >= MIN_RUN_WORDS) & (causes == "")] = cause
    named = [cause or _BARE[letter] for cause, letter in zip(causes.tolist(), operations.tolist(), strict=True)]
    return named, is_example


def _switched(reference: Indices, hypothesis: Indices, runs: Indices) -> Indices:
    """Substitutions across scripts, and the words that are extra or missing in a run made mostly of those."""
    crosses = (reference != hypothesis) & (reference != OTHER) & (hypothesis != OTHER)
    is_one_sided = (reference == OTHER) != (hypothesis == OTHER)
    return crosses | (is_one_sided & (2 * np.bincount(runs, crosses) > np.bincount(runs))[runs])


def _distances(references: NDArray[np.object_], hypotheses: NDArray[np.object_]) -> Indices:
    if not len(references):
        return np.zeros(0, np.intp)
    return cpdist(references.tolist(), hypotheses.tolist(), scorer=Levenshtein.distance, dtype=np.int32)


def _related(
    reference: _Side, hypothesis: _Side, near: _Neighbours, scripts: Indices, relations: Relations
) -> Iterator[_Match]:
    """Single words. Those that the alignment did not pair must be closer than a near miss."""
    script = scripts[reference.numbers[near.first]]
    near = near.where((script == scripts[hypothesis.numbers[near.other]]) & (script != OTHER))
    forms, other_forms, which = distinct_pairs(reference.form[near.first], hypothesis.form[near.other])
    words, other_words = reference.forms[forms], hypothesis.forms[other_forms]
    distances = _distances(words, other_words)
    causes = np.array(relations.among(words.tolist(), other_words.tolist(), distances), object)
    distances[causes == "standard_for_dialect"] = 1
    is_close = (near.offset == 0) | (3 * distances[which] <= reference.spans[1].length[near.first])
    named = (causes != "")[which] & ((causes != "near_miss")[which] | is_close)
    return _matches(distances[which[named]], near.where(named), (1, 1), causes[which[named]].tolist())


def _respaced(reference: _Side, hypothesis: _Side, near: _Neighbours, shape: tuple[int, int]) -> Iterator[_Match]:
    """Runs with other spaces, of whose letters at most a third differ. Two words for two must move the space."""
    ref, hyp = reference.spans[shape[0]].at(near.first), hypothesis.spans[shape[1]].at(near.other)
    allowed = np.maximum(ref.length, hyp.length) // 3
    may_be_close = (ref.length > 0) & (hyp.length > 0) & (_least_distances(ref, hyp) <= allowed)
    near, allowed = near.where(may_be_close), allowed[may_be_close]

    ref_words = [reference.words(near.first + at) for at in range(shape[0])]
    hyp_words = [hypothesis.words(near.other + at) for at in range(shape[1])]
    distances = _distances(reduce(operator.add, ref_words), reduce(operator.add, hyp_words))
    close = distances <= allowed
    if shape == (2, 2):
        close[close] = distances[close] < sum(
            _distances(a[close], b[close]) for a, b in zip(ref_words, hyp_words, strict=True)
        )
    for words in ref_words + hyp_words:
        close[close] = np.logical_not(list(map(str.isdecimal, words[close])))
    return _matches(distances[close], near.where(close), shape, repeat("word_boundary"))


def _least_distances(ref: _Spans, hyp: _Spans) -> Indices:
    """A bound that is quick to find: each letter that only one span has takes an edit, as does each extra one."""
    lacking = np.maximum(_bit_counts(ref.letters & ~hyp.letters), _bit_counts(hyp.letters & ~ref.letters))
    return np.maximum(np.abs(ref.length - hyp.length), lacking)


def _bit_counts(numbers: NDArray[np.uint32]) -> Indices:
    """As NumPy 2's `bitwise_count`. Modulo 255, a number is the sum of its bytes."""
    return np.frombuffer(numbers.tobytes().translate(_BITS_SET), np.int32) % 255


def _matches(distances: Indices, near: _Neighbours, shape: tuple[int, int], causes: Iterable[str]) -> Iterator[_Match]:
    columns = (column.tolist() for column in (distances, near.offset, near.first, near.other))
    return zip(*columns, repeat(shape), causes, strict=False)


def _named_by(
    matches: list[_Match], causes: list[str], operations: Indices, reference: _Side, hypothesis: _Side
) -> tuple[list[str], list[int]]:
    """Take the matches whose words are still free. Each names a substitution for each pair of words, then others.

    Returns:
        The causes, and the steps that hold a whole match.
    """
    whole = []
    ref_steps, hyp_steps = reference.step.tolist(), hypothesis.step.tolist()
    is_substitution = (operations == ord(SUBSTITUTE)).tolist()
    ref_taken, hyp_taken = ({step for step in steps if causes[step]} for steps in (ref_steps, hyp_steps))
    for _, _, first, other, (ref_size, hyp_size), cause in matches:
        if ref_steps[first] in ref_taken or hyp_steps[other] in hyp_taken:
            continue
        ref, hyp = ref_steps[first : first + ref_size], hyp_steps[other : other + hyp_size]
        if not (ref_taken.isdisjoint(ref) and hyp_taken.isdisjoint(hyp)):
            continue
        free = list(filterfalse(causes.__getitem__, dict.fromkeys(ref + hyp)))
        free.sort(key=is_substitution.__getitem__, reverse=True)
        if free and is_substitution[free[0]]:
            ref_taken.update(ref)
            hyp_taken.update(hyp)
            paired, unpaired = min(ref_size, hyp_size), abs(ref_size - hyp_size)
            for step in free[:paired] + free[paired:][::-1][:unpaired]:
                causes[step] = cause
            if ref == hyp == free[:1]:
                whole.append(free[0])
    return causes, whole
