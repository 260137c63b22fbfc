"""Make a hypothesis's character alignments with several references comparable, for MR-CER.

What a reference forgives is written as that reference has it, so the hypothesis's characters can differ by reference.
The hypothesis is then cut into *stretches*, at each word boundary that no reference forgives across. A stretch that
differs is taken whole from the reference that does best on it.
"""

import re
from itertools import pairwise

from arabicwer.align import path
from arabicwer.align.path import DELETE, HIT, SUBSTITUTE
from arabicwer.scoring.direct import Alignment

_EDGE_OR_STEP = re.compile(f"{path.EDGE}[{path.JOINED_REFERENCE}{path.JOINED_HYPOTHESIS}]*|.")
_WRITES_A_WORD = HIT + SUBSTITUTE + path.INSERT + path.UNSAID + path.EDGE + path.JOINED_REFERENCE + path.OMITTED
"""The steps that put a word into the hypothesis as its characters are counted."""
_CHARACTER_STEPS = re.compile(f"{DELETE}*[^{DELETE}]|{DELETE}*$")
"""The step that takes a character of the hypothesis, with the deletions before it; or those after the last."""


def over_one_hypothesis(alignments: list[Alignment]) -> list[list[str]]:
    """The paths of each reference, changed so that those of a pair all take the same number of characters."""
    paths = [alignment.paths.copy() for alignment in alignments]
    if not any(alignment.word_paths for alignment in alignments):
        return paths
    texts = [alignment.texts()[1] for alignment in alignments]
    differing = [row for row, versions in enumerate(zip(*texts, strict=True)) if len(set(versions)) > 1]
    if not differing:
        return paths
    spaced = [alignment.words.texts()[len(alignment.paths) :] for alignment in alignments]
    word_paths = [alignment.word_paths and alignment.word_paths() for alignment in alignments]
    for row in differing:
        boundaries = [
            _boundaries(own_texts[row], own_spaced[row].split(" "), own_paths[row] if own_paths else None)
            for own_texts, own_spaced, own_paths in zip(texts, spaced, word_paths, strict=True)
        ]
        agreed = _agreed([own[row] for own in texts], [own[row] for own in paths], boundaries)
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


def _agreed(texts: list[str], paths: list[str], boundaries: list[dict[int, int]]) -> list[str]:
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
