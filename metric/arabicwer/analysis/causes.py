"""Give each raw error one cause.

The pairs are aligned under the language's most forgiving policy. What is still an error there is a real one. What is
not gets the cause of the rule that allowed it, or of the last rule that it needs along a ladder of normalisations.
"""

import operator
import re
from functools import cache, lru_cache
from itertools import repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import LCSseq, Levenshtein
from rapidfuzz.process import cpdist

from arabicwer.align.path import DELETE, INSERT, RULED, SUBSTITUTE
from arabicwer.analysis.confusions import commonest
from arabicwer.analysis.scripts import ARABIC, OTHER, scripts_of_vocabulary
from arabicwer.languages.detect import language_of
from arabicwer.messages import Message
from arabicwer.policy import load_policy
from arabicwer.policy.document import Value
from arabicwer.rules import clitics
from arabicwer.scoring import counting
from arabicwer.scoring.counting import Job
from arabicwer.scoring.ladder import Ladder, first_equal, normalised
from arabicwer.scoring.source_words import WordIndex
from arabicwer.scoring.word_table import ERRORS, WordTable
from arabicwer.sequences import Indices, distinct_pairs
from arabicwer.text import unicode

_LADDER: dict[str, dict[str, Value]] = {
    "encoding": {
        "reject_invalid": "drop",
        "strip_controls": "strip",
        "presentation_forms": "map",
        "ligatures_honorific": "expand",
        "bidi_zw": "strip",
        "unicode_form": "NFC",
        "tatweel": "strip",
        "persian_urdu_letters": "map",
    },
    "punctuation": {"punctuation": "strip"},
    "case": {"latin_case": "lower"},
    "diacritics": {"diacritics": "strip", "quranic_marks": "strip", "superscript_alef": "strip"},
    "hamza": {"alef_variants": "map"},
    "taa_marbuta": {"taa_marbuta": "to-heh"},
    "alef_maqsura": {"alef_maqsura": "to-yeh"},
    "digits": {"digits": "ascii"},
}

REAL = ("clitic", "script_switch", "substitution", "deletion", "insertion")
LABELS = {
    "encoding": Message("Encoding or letter form"),
    "punctuation": Message("Punctuation"),
    "case": Message("Latin case"),
    "diacritics": Message("Diacritics"),
    "hamza": Message("Hamza or alef"),
    "taa_marbuta": Message("Taa marbuta or heh"),
    "alef_maqsura": Message("Alef maqsura or yeh"),
    "digits": Message("Digit script"),
    "annotation": Message("Annotation"),
    "filler": Message("Filler"),
    "spacing": Message("Spacing"),
    "number_form": Message("Number form"),
    "transliteration": Message("Transliteration"),
    "spelling": Message("Variant spelling"),
    "clitic": Message("Attached clitic"),
    "script_switch": Message("Script switch"),
    "substitution": Message("Substitution"),
    "deletion": Message("Deletion"),
    "insertion": Message("Insertion"),
}
"""Each cause as a report names it, from the least grave to the most."""
CAUSES = tuple(LABELS)
_CAUSE = {cause: number for number, cause in enumerate(CAUSES)}
_SEATS = str.maketrans("", "", "اءؤئ")
_DIGIT = re.compile(r"\d")
_FUTURE = ("س", "وس", "فس")


class Blame(NamedTuple):
    """A row for each raw error: its utterance, its index in `CAUSES`, and its written words, as numbers in `words`."""

    utterance: Indices
    cause: Indices
    reference: Indices
    hypothesis: Indices
    words: list[str]

    def totals(self) -> dict[str, int]:
        return dict(zip(CAUSES, np.bincount(self.cause, minlength=len(CAUSES)).tolist(), strict=True))


def _shared_out(table: WordTable, raw_errors: Indices) -> Blame:
    """Share out each pair's raw errors among the segments of a forgiving table.

    Args:
        table: The corpus under its language's most forgiving policy.
        raw_errors: Each pair's errors without any normalisation, which the result adds up to.
    """
    segments, rows = table.segments, table.rows
    wrong = np.flatnonzero(table.steps.among(ERRORS))
    wrong_in = segments.first.searchsorted(wrong, side="right") - 1
    real = _real_causes(table, wrong)

    # A segment can hold more raw errors than real ones, as where a number in words is both respelled and wrong.
    differing = np.flatnonzero(segments.reference != segments.hypothesis)
    reals = np.bincount(wrong_in, minlength=len(segments.first))[differing]
    rest = np.maximum(_raw_distances(table, segments.reference[differing], segments.hypothesis[differing]) - reals, 0)
    differing, reals, rest = differing[rest > 0], reals[rest > 0], rest[rest > 0]
    forgiven = np.full(len(differing), _CAUSE["punctuation"])
    forgiven[reals == 0] = _forgiven_by(table, differing[reals == 0])
    for at in np.flatnonzero(reals).tolist():
        first = segments.first[differing[at]]
        steps = slice(first, first + segments.steps[differing[at]])
        if _DIGIT.search("".join(table.texts(rows.reference[steps]) + table.texts(rows.hypothesis[steps]))):
            forgiven[at] = _CAUSE["number_form"]

    # The raw alignment can pair up two differences as one substitution. The graver causes then get the blame.
    segment = np.concatenate((wrong_in, differing.repeat(rest)), dtype=np.int32)
    cause = np.concatenate((real, forgiven.repeat(rest)), dtype=np.int8)
    utterance = segments.utterance[segment]
    order = np.lexsort((-cause, utterance))
    limits = np.bincount(utterance, minlength=len(raw_errors))
    limits = (limits.cumsum() - limits + raw_errors).astype(np.int32)
    kept = order[np.arange(len(order), dtype=np.int32) < limits[utterance[order]]]
    written = segments.reference[segment[kept]], segments.hypothesis[segment[kept]]
    return Blame(utterance[kept], cause[kept], *written, table.vocabulary)


def _forgiven_by(table: WordTable, chosen: Indices) -> Indices:
    """Why each of some segments, which differ but have no errors, counts as equal: indices in `CAUSES`."""
    segments = table.segments
    references, hypotheses = segments.reference[chosen], segments.hypothesis[chosen]
    causes = first_equal(_ladder(), table.vocabulary, references, hypotheses)
    unexplained = np.flatnonzero(causes == len(_LADDER))
    ruled = np.flatnonzero(table.steps.among(RULED))
    rules = np.zeros(len(segments.first), np.intp)
    rules[segments.first.searchsorted(ruled, side="right") - 1] = table.rows.rule[ruled]
    forgiveness = table.policy.equivalences.forgiveness()
    texts = (
        table.texts(references[unexplained]),
        table.texts(hypotheses[unexplained]),
        table.texts(rules[chosen[unexplained]]),
    )
    causes[unexplained] = [
        _CAUSE[forgiveness[rule].cause] if rule else _by_their_look(reference, hypothesis)
        for reference, hypothesis, rule in zip(*texts, strict=True)
    ]
    return causes


@cache
def _ladder() -> Ladder:
    policy, ladder = load_policy("raw"), []
    for cause, settings in _LADDER.items():
        policy = policy.with_(**settings)
        ladder.append((cause, policy.normalizers[0]))
    return ladder


@lru_cache(maxsize=1 << 14)
def _by_their_look(reference: str, hypothesis: str) -> int:
    """The cause of a normalising step that the ladder lacks."""
    ref, hyp = ("".join(_ladder()[-1][1].words(text)) for text in (reference, hypothesis))
    if not (ref and hyp):
        return _CAUSE["annotation"]
    if ref == hyp:
        return _CAUSE["spacing"]
    if _DIGIT.search(ref + hyp):
        return _CAUSE["number_form"]
    return _CAUSE["hamza" if ref.translate(_SEATS) == hyp.translate(_SEATS) else "spelling"]


def _raw_distances(table: WordTable, references: Indices, hypotheses: Indices) -> Indices:
    """The edit distance between written phrases that differ. Between single words it is one."""
    is_phrase = np.fromiter(map(operator.contains, table.vocabulary, repeat(" ")), bool, len(table.vocabulary))
    distances = np.ones(len(references), np.intp)
    phrases = np.flatnonzero(is_phrase[references] | is_phrase[hypotheses])
    sides = (map(unicode.split, table.texts(side[phrases])) for side in (references, hypotheses))
    distances[phrases] = list(map(Levenshtein.distance, *sides))
    return distances


def _real_causes(table: WordTable, steps: Indices) -> Indices:
    rows = table.rows
    causes = np.where(rows.operation[steps] == ord(DELETE), _CAUSE["deletion"], _CAUSE["substitution"])
    causes[rows.operation[steps] == ord(INSERT)] = _CAUSE["insertion"]
    swapped = np.flatnonzero(rows.operation[steps] == ord(SUBSTITUTE))
    references, hypotheses, which = distinct_pairs(rows.reference[steps[swapped]], rows.hypothesis[steps[swapped]])
    scripts = scripts_of_vocabulary(table, np.concatenate((references, hypotheses)))
    ref_script, hyp_script = scripts[references], scripts[hypotheses]
    switched = (ref_script != hyp_script) & (ref_script != OTHER) & (hyp_script != OTHER)
    related = np.zeros(len(references), bool)
    arabic = np.flatnonzero((ref_script == ARABIC) & (hyp_script == ARABIC))
    related[arabic] = _share_stems(table.texts(references[arabic]), table.texts(hypotheses[arabic]))
    causes[swapped[switched[which]]] = _CAUSE["script_switch"]
    causes[swapped[related[which]]] = _CAUSE["clitic"]
    return causes


def _share_stems(references: list[str], hypotheses: list[str]) -> NDArray[np.bool_]:
    """Whether two words are one stem with other clitics. A two-letter stem counts only if it is one of the words.

    >>> _share_stems(["وذهب", "في", "بيت"], ["ذهب", "فيها", "بنت"]).tolist()
    [True, True, False]
    """
    shortest = np.minimum(*(np.fromiter(map(len, side), np.intp, len(side)) for side in (references, hypotheses)))
    shared = (
        cpdist(references, hypotheses, scorer=LCSseq.similarity) >= shortest.clip(2, 3)
        if references
        else np.zeros(0, bool)
    )
    for at in np.flatnonzero(shared).tolist():
        words = references[at], hypotheses[at]
        shared[at] = any(len(stem) > 2 - (stem in words) for stem in _stems(words[0]) & _stems(words[1]))
    return shared


@lru_cache(maxsize=1 << 16)
def _stems(word: str) -> set[str]:
    stems = {stem for _, stem, _ in clitics.splits(word)}
    for prefix in filter(word.startswith, _FUTURE):
        stems.update(stem for stem, _ in clitics.enclitic_splits(word[len(prefix) :]))
    return stems


def blame_of(table: WordTable) -> Blame:
    """The causes of the raw errors in a table's corpus.

    They come from the language's spoken policy, unless the table's own builds on that or converts the Quran's spelling.
    """
    language, corpus = language_of(table.corpus), table.corpus
    spoken = load_policy(language.spoken or language.default)
    (raw,) = counting.count(corpus.batches(), [Job(load_policy("raw"), split=False)])
    raw_errors = raw.rows[1]
    if {*spoken.rules} <= {*table.policy.rules} or "uthmani" in table.policy.rules:
        return _shared_out(table, raw_errors)
    wrong = np.flatnonzero(raw_errors)
    blame = _shared_out(WordTable.of(corpus.take(wrong.tolist()), spoken), raw_errors[wrong])
    return blame._replace(utterance=wrong[blame.utterance])


class Forgiven(NamedTuple):
    """Two spellings that counted as equal, without their punctuation and diacritics."""

    reference: str
    hypothesis: str
    cause: str
    times: int


def commonest_forgiven(table: WordTable, top: int) -> list[Forgiven]:
    """The commonest differences beyond punctuation and diacritics that count as equal."""
    segments = table.segments
    chosen = np.flatnonzero(segments.reference != segments.hypothesis)
    for letter in ERRORS.encode():
        chosen = chosen[segments.operation[chosen] != letter]
    sides = segments.reference[chosen], segments.hypothesis[chosen]
    used, bare = np.flatnonzero(np.bincount(np.concatenate(sides))), WordIndex()
    stripped = np.zeros(len(table.vocabulary), np.intp)
    stripped[used] = bare.numbers(normalised(load_policy("dediac").normalizers[0], table.texts(used)))
    references, hypotheses = (stripped[side] for side in sides)
    chosen, references, hypotheses = (column[references != hypotheses] for column in (chosen, references, hypotheses))
    rows = list(zip(*(column[:top].tolist() for column in commonest(references, hypotheses)), strict=True))
    examples = np.array([chosen[((references == ref) & (hypotheses == hyp)).argmax()] for ref, hyp, _ in rows], np.intp)
    return [
        Forgiven(bare.words[ref], bare.words[hyp], CAUSES[cause], times)
        for (ref, hyp, times), cause in zip(rows, _forgiven_by(table, examples).tolist(), strict=True)
    ]
