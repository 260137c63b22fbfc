"""Name the errors of recognition: those that are left under the most forgiving policy.

An alignment pairs the words of a run of errors arbitrarily. So words are matched anew with their neighbours in the run,
the closest first, and each match names as many of the run's steps as it accounts for.
"""

import operator
from collections.abc import Iterator
from functools import reduce
from itertools import repeat

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cpdist

from arabicwer.align.path import DELETE, INSERT, SUBSTITUTE
from arabicwer.analysis.loops import looping_steps
from arabicwer.analysis.relations import Relations, relations_of
from arabicwer.analysis.scripts import OTHER, scripts_of_vocabulary
from arabicwer.languages import Language
from arabicwer.scoring.word_table import WordTable
from arabicwer.sequences import Indices, distinct_pairs

MIN_RUN_WORDS = 4
"""How many more words one side of a run must have, for it to be added or dropped."""
_BOUNDARY_SHAPES = ((2, 1), (1, 2), (3, 1), (1, 3), (2, 2))
"""The reference words and the hypothesis words of a match that has other spaces."""
_BARE = {ord(SUBSTITUTE): "substitution", ord(DELETE): "deletion", ord(INSERT): "insertion"}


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
        distinct, spellings, which = distinct_pairs(self.numbers, written[self.step])
        self.forms = list(map(_with_taa_marbuta, table.texts(distinct), table.texts(spellings)))
        self.form, self.words = which, np.array(self.forms, object)[which]
        self._ends = np.append(0, np.fromiter(map(len, self.forms), np.intp)[which].cumsum())

    def spans(self, first: Indices, size: int, runs: Indices) -> tuple[Indices, Indices]:
        """Whether so many words from each `first` lie in its run, and their letters if so."""
        start, last = first.clip(0, len(self.step) - 1), (first + size - 1).clip(0, len(self.step) - 1)
        fits = (last - start == size - 1) & (start == first) & (self.run[start] == runs) & (self.run[last] == runs)
        return fits, self._ends[last + 1] - self._ends[start]

    def joined(self, first: Indices, size: int) -> list[str]:
        return reduce(operator.add, (self.words[first + at] for at in range(size))).tolist()


def _with_taa_marbuta(word: str, written: str) -> str:
    """A policy that folds the feminine ending would make it a pronoun."""
    return word[:-1] + "ة" if "ة" in written and word[-1] == "ه" else word


_Match = tuple[int, int, int, int, tuple[int, int], str]
"""Distance, offset in steps, the first word in each `_Side`, shape and cause. The closest sorts first."""


def recognition_causes(table: WordTable, wrong: Indices, language: Language) -> list[str]:
    """The cause of each of a table's errors, whose steps are `wrong`."""
    rows = table.rows
    operations, utterances = rows.operation[wrong].astype(np.intp), rows.utterance[wrong]
    runs = ((np.diff(wrong, prepend=-2) > 1) | (np.diff(utterances, prepend=-1) > 0)).cumsum()
    reference = _Side(table, rows.reference[wrong], rows.written_reference[wrong], runs)
    hypothesis = _Side(table, rows.hypothesis[wrong], rows.written_hypothesis[wrong], runs)
    scripts = scripts_of_vocabulary(table, np.concatenate((reference.numbers, hypothesis.numbers))).astype(np.intp)

    causes = np.full(len(wrong), "", object)
    causes[looping_steps(table)[wrong]] = "loop"
    if len(reference.step) and len(hypothesis.step):
        switched = _switched(scripts[rows.reference[wrong]], scripts[rows.hypothesis[wrong]], runs)
        causes[switched & (causes == "")] = "script_switch"
        relations = relations_of(language, table.policy)
        matches = sorted([*_related(reference, hypothesis, scripts, relations), *_respaced(reference, hypothesis)])
        causes = np.array(_named_by(matches, causes.tolist(), operations, reference, hypothesis), object)
    for letter, cause in ((INSERT, "added_run"), (DELETE, "dropped_run")):
        spare = np.bincount(runs, (operations == ord(letter)) & (causes == ""))
        causes[(spare[runs] >= MIN_RUN_WORDS) & (causes == "")] = cause
    return [cause or _BARE[letter] for cause, letter in zip(causes.tolist(), operations.tolist(), strict=True)]


def _switched(reference: Indices, hypothesis: Indices, runs: Indices) -> Indices:
    """Substitutions across scripts, and the words that are extra or missing in a run made mostly of those."""
    crosses = (reference != hypothesis) & (reference != OTHER) & (hypothesis != OTHER)
    is_one_sided = (reference == OTHER) != (hypothesis == OTHER)
    return crosses | (is_one_sided & (2 * np.bincount(runs, crosses) > np.bincount(runs))[runs])


def _candidates(reference: _Side, hypothesis: _Side, shape: tuple[int, int]) -> tuple[Indices, ...]:
    """Spans of one shape that start within a step of each other: their first words, offsets, and lengths in letters."""
    level = hypothesis.step.searchsorted(reference.step)
    found = []
    for shift in (-1, 0, 1):
        firsts = np.arange(len(level)), level + shift
        fits, letters = reference.spans(firsts[0], shape[0], reference.run)
        also_fits, other_letters = hypothesis.spans(firsts[1], shape[1], reference.run)
        offsets = np.abs(hypothesis.step[firsts[1].clip(0, len(hypothesis.step) - 1)] - reference.step)
        found.append(np.array((*firsts, offsets, letters, other_letters))[:, fits & also_fits & (offsets <= 2)])
    return tuple(np.hstack(found))


def _distances(references: list[str], hypotheses: list[str]) -> Indices:
    return cpdist(references, hypotheses, scorer=Levenshtein.distance) if references else np.zeros(0, np.intp)


def _related(reference: _Side, hypothesis: _Side, scripts: Indices, relations: Relations) -> Iterator[_Match]:
    """Single words. Those that the alignment did not pair must be closer than a near miss."""
    columns = np.array(_candidates(reference, hypothesis, (1, 1)))
    script = scripts[reference.numbers[columns[0]]]
    first, other, offsets, letters, _ = columns[
        :, (script == scripts[hypothesis.numbers[columns[1]]]) & (script != OTHER)
    ]
    *forms, which = distinct_pairs(reference.form[first], hypothesis.form[other])
    words = [
        np.array(side.forms, object)[own].tolist() for side, own in zip((reference, hypothesis), forms, strict=True)
    ]
    distances = _distances(*words)
    causes, distances = np.array(relations.among(words[0], words[1], distances), object)[which], distances[which]
    named = (causes != "") & ((causes != "near_miss") | (offsets == 0) | (3 * distances <= letters))
    distances[causes == "standard_for_dialect"] = 1
    found = (column[named].tolist() for column in (distances, offsets, first, other))
    return zip(*found, repeat((1, 1)), causes[named].tolist(), strict=False)


def _respaced(reference: _Side, hypothesis: _Side) -> Iterator[_Match]:
    """Runs with other spaces, of whose letters at most a third differ. Two words for two must move the space."""
    words = reference.words.tolist(), hypothesis.words.tolist()
    for shape in _BOUNDARY_SHAPES:
        columns = np.array(_candidates(reference, hypothesis, shape))
        longest = columns[3:].max(axis=0, initial=0)
        is_near = 3 * np.abs(columns[3] - columns[4]) <= longest
        first, other, offsets = columns[:3, is_near]
        distances = _distances(reference.joined(first, shape[0]), hypothesis.joined(other, shape[1]))
        close = 3 * distances <= longest[is_near]
        for distance, offset, start, other_start in zip(
            *(each[close].tolist() for each in (distances, offsets, first, other)), strict=True
        ):
            texts = words[0][start : start + shape[0]], words[1][other_start : other_start + shape[1]]
            is_moved = shape != (2, 2) or distance < sum(map(Levenshtein.distance, *texts))
            if is_moved and not any(map(str.isdecimal, texts[0] + texts[1])):
                yield distance, offset, start, other_start, shape, "word_boundary"


def _named_by(
    matches: list[_Match], causes: list[str], operations: Indices, reference: _Side, hypothesis: _Side
) -> list[str]:
    """Take the matches whose words are still free. Each names a substitution for each pair of words, then others."""
    steps = reference.step.tolist(), hypothesis.step.tolist()
    is_substitution = (operations == ord(SUBSTITUTE)).tolist()
    taken = [{step for step in side if causes[step]} for side in steps]
    for _, _, start, other_start, shape, cause in matches:
        if steps[0][start] in taken[0] or steps[1][other_start] in taken[1]:
            continue
        own = steps[0][start : start + shape[0]], steps[1][other_start : other_start + shape[1]]
        if taken[0].isdisjoint(own[0]) and taken[1].isdisjoint(own[1]):
            free = [step for step in dict.fromkeys(own[0] + own[1]) if not causes[step]]
            free.sort(key=is_substitution.__getitem__, reverse=True)
            named = free[: min(shape)] + free[min(shape) :][::-1][: max(shape) - min(shape)]
            if named and is_substitution[named[0]]:
                taken[0].update(own[0])
                taken[1].update(own[1])
                for step in named:
                    causes[step] = cause
    return causes
