"""MR-WER (Ali et al., 2015) and MR-CER: merge a hypothesis's alignments with several references.

What a reference forgives is written as that reference has it, so the hypothesis's characters can differ by reference.
For MR-CER the hypothesis is then cut into *stretches*, at each word boundary that no reference forgives across. A
stretch that differs is taken whole from the reference that does best on it.
"""

import re
from itertools import pairwise

import numpy as np

from arabicwer.align import path
from arabicwer.align.path import (
    DELETE,
    EDGE,
    HIT,
    INSERT,
    JOINED_HYPOTHESIS,
    JOINED_REFERENCE,
    OMITTED,
    PASSED,
    REFERENCE_ONLY,
    SUBSTITUTE,
    UNSAID,
    Steps,
    Unit,
    path_counts,
)
from arabicwer.scoring.alignment import Alignment
from arabicwer.sequences import Indices, ranges

# What a reference can say of a hypothesis word, the kindest first.
_CORRECT, _PASSED, _SUBSTITUTED, _INSERTED = range(4)
_VERDICTS = np.full(128, _CORRECT, np.uint8)
_VERDICTS[[ord(PASSED), ord(SUBSTITUTE), ord(INSERT)]] = _PASSED, _SUBSTITUTED, _INSERTED

_EDGE_OR_STEP = re.compile(f"{path.EDGE}[{path.JOINED_REFERENCE}{path.JOINED_HYPOTHESIS}]*|.")
_WRITES_A_WORD = HIT + SUBSTITUTE + path.INSERT + path.UNSAID + path.EDGE + path.JOINED_REFERENCE + path.OMITTED
"""The steps that put a word into the hypothesis as its characters are counted."""
_CHARACTER_STEPS = re.compile(f"{DELETE}*[^{DELETE}]|{DELETE}*$")
"""The step that takes a character of the hypothesis, with the deletions before it; or those after the last."""


def counts_by_reference(alignments: list[Alignment], unit: Unit) -> list[Indices]:
    """N, S, D and I against all the references together, and then against each."""
    paths = [each.paths for each in alignments] if unit == "word" else _over_one_hypothesis(alignments)
    return [_merged(paths), *(path_counts(each.paths) for each in alignments)]


def _merged(paths_by_reference: list[list[str]]) -> Indices:
    """Four rows: N, S, D and I, where N is the correct words and S and D together.

    Each hypothesis word takes the kindest verdict that any reference gives it, and a deletion counts only if every
    reference has it. So does an optional word that is left out and counts as a hit. A correct word adds to N the
    reference words that it stands for, so a reference that is given twice scores as it does alone.

    >>> _merged([["=SD"], ["S=D"]]).T.tolist()
    [[3, 0, 1, 0]]
    """
    pairs = len(paths_by_reference[0])
    verdicts, credits, deletions, omitted = [], [], [], []
    for paths in paths_by_reference:
        steps = Steps.of(paths)
        takes_word, deleted = ~steps.among(REFERENCE_ONLY), steps.among(DELETE)
        verdicts.append(_VERDICTS.take(steps.letters[takes_word]))
        credits.append(_credits(steps)[takes_word])
        omitted.append(steps.count(OMITTED))
        # Two references have the same deletion if it has the same rank in its pair, and follows the same words.
        owner = steps.pair[deleted]
        deletions.append((owner, np.arange(len(owner)) - owner.searchsorted(owner), takes_word.cumsum()[deleted]))
    best, owners = np.min(verdicts, axis=0), steps.pair[takes_word]
    correct = np.bincount(owners.repeat(np.max(credits, axis=0)), minlength=pairs)
    substituted, inserted = (np.bincount(owners[best == kind], minlength=pairs) for kind in (_SUBSTITUTED, _INSERTED))
    agreed = _agreed(deletions, pairs)
    return np.array((correct + np.min(omitted, axis=0) + substituted + agreed, substituted, agreed, inserted), np.int32)


def _credits(steps: Steps) -> Indices:
    """For each step that takes a correct hypothesis word, how many reference words that word stands for.

    The words of an edge are paired off from its start, and its first takes any reference words that are left over.
    """
    credits = steps.among(HIT + EDGE + UNSAID).astype(np.intp)
    starts = steps.among(EDGE).nonzero()[0]
    more_references, more_hypotheses = (
        np.bincount(starts.searchsorted(steps.among(letter).nonzero()[0]) - 1, minlength=len(starts))
        for letter in (JOINED_REFERENCE, JOINED_HYPOTHESIS)
    )
    credits[starts] += np.maximum(more_references - more_hypotheses, 0)
    credits[ranges(starts + 1 + more_references, np.minimum(more_references, more_hypotheses))] = 1
    return credits


def _agreed(deletions: list[tuple[Indices, Indices, Indices]], pairs: int) -> Indices:
    """For each pair, the deletions that all references have. Each is given as its pair, its rank and its position."""
    fewest = np.min([np.bincount(owner, minlength=pairs) for owner, _, _ in deletions], axis=0)
    shared = [rank < fewest[owner] for owner, rank, _ in deletions]
    positions = np.array([position[kept] for (_, _, position), kept in zip(deletions, shared, strict=True)])
    return np.bincount(deletions[0][0][shared[0]][(positions == positions[0]).all(axis=0)], minlength=pairs)


def _over_one_hypothesis(alignments: list[Alignment]) -> list[list[str]]:
    """The paths of each reference, changed so that those of a pair all take the same number of characters."""
    paths = [alignment.paths.copy() for alignment in alignments]
    word_paths = [alignment.word_paths() for alignment in alignments]
    if not any(word_paths):
        return paths
    texts = [alignment.texts()[1] for alignment in alignments]
    differing = [row for row, versions in enumerate(zip(*texts, strict=True)) if len(set(versions)) > 1]
    if not differing:
        return paths
    spaced = [alignment.words.texts()[len(alignment.paths) :] for alignment in alignments]
    for row in differing:
        boundaries = [
            _boundaries(own_texts[row], own_spaced[row].split(" "), own_paths[row] if own_paths else None)
            for own_texts, own_spaced, own_paths in zip(texts, spaced, word_paths, strict=True)
        ]
        agreed = _best_stretches([own[row] for own in texts], [own[row] for own in paths], boundaries)
        for own, changed in zip(paths, agreed, strict=True):
            own[row] = changed
    return paths


def _boundaries(text: str, words: list[str], word_path: str | None) -> dict[int, int]:
    """For each number of the hypothesis's own words, where the text of so many ends, unless that is inside an edge."""
    ends = [0]
    for word in filter(None, words):
        end = ends[-1] + len(word)
        ends.append(end + text.startswith(" ", end))
    boundaries, taken, written = {0: 0}, 0, 0
    for steps in _EDGE_OR_STEP.findall(HIT * (len(ends) - 1) if word_path is None else word_path):
        taken += path.hypothesis_length(steps)
        written += sum(step in _WRITES_A_WORD for step in steps)
        boundaries.setdefault(taken, ends[written])
    return boundaries | {taken + 1: len(text)}


def _best_stretches(texts: list[str], paths: list[str], boundaries: list[dict[int, int]]) -> list[str]:
    """One pair's paths, with the best steps in each stretch that differs. Each keeps its deletions, at the start."""
    steps = [_CHARACTER_STEPS.findall(own) for own in paths]
    agreed = [""] * len(paths)
    for start, stop in pairwise(sorted(set.intersection(*map(set, boundaries)))):
        spans = [slice(own[start], own[stop]) for own in boundaries]
        stretches = ["".join(own[span]) for own, span in zip(steps, spans, strict=True)]
        if len({text[span] for text, span in zip(texts, spans, strict=True)}) > 1:
            best = min((stretch.replace(DELETE, "") for stretch in stretches), key=_rank)
            stretches = [DELETE * stretch.count(DELETE) + best for stretch in stretches]
        agreed = [before + stretch for before, stretch in zip(agreed, stretches, strict=True)]
    return [before + own[len(text)] for before, own, text in zip(agreed, steps, texts, strict=True)]


def _rank(steps: str) -> tuple[int, int, int]:
    """The fewest errors come first, then the most hits, and then the most substitutions."""
    return len(steps) - steps.count(HIT), -steps.count(HIT), -steps.count(SUBSTITUTE)
