"""Give each raw error one cause.

The pairs are aligned under the language's most forgiving policy. What is still an error there is a real one. What is
not gets the cause of the rule that allowed it, or of the last rule that it needs along a ladder of normalisations.
"""

import operator
import re
from functools import cache, lru_cache, partial
from itertools import repeat
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

from arabicwer.align.path import RULED
from arabicwer.analysis.confusions import commonest
from arabicwer.analysis.recognition import recognition_causes
from arabicwer.analysis.spellings import unmarked
from arabicwer.corpus import Corpus
from arabicwer.languages.detect import Language
from arabicwer.languages.sets import rows_by_language
from arabicwer.messages import Message
from arabicwer.policy import load_policy
from arabicwer.policy.document import Value
from arabicwer.policy.policy import Policy
from arabicwer.scoring import counting
from arabicwer.scoring.batches import ordered_map
from arabicwer.scoring.counting import Job
from arabicwer.scoring.ladder import Ladder, first_equal, normalised
from arabicwer.scoring.source_words import WordIndex
from arabicwer.scoring.word_table import ERRORS, WordTable
from arabicwer.sequences import Flags, Indices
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

_WAYS_OF_WRITING = {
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
}
_ERRORS_OF_RECOGNITION = {
    "clitic": Message("Attached clitic"),
    "inflection": Message("Inflection"),
    "standard_for_dialect": Message("Standard word for dialect"),
    "one_letter": Message("One letter"),
    "word_boundary": Message("Word boundary"),
    "near_miss": Message("Near miss"),
    "script_switch": Message("Script switch"),
    "substitution": Message("Other substitution"),
    "deletion": Message("Other deletion"),
    "insertion": Message("Other insertion"),
    "dropped_run": Message("Dropped run of words"),
    "added_run": Message("Added run of words"),
    "loop": Message("Loop"),
}
LABELS = _WAYS_OF_WRITING | _ERRORS_OF_RECOGNITION
"""Each cause as a report names it, from the least grave to the most."""
CAUSES, RECOGNITION = tuple(LABELS), tuple(_ERRORS_OF_RECOGNITION)
UNNAMED = ("substitution", "deletion", "insertion")
_CAUSE = {cause: number for number, cause in enumerate(CAUSES)}
_SEATS = str.maketrans("", "", "اءؤئ")
_DIGIT = re.compile(r"\d")


class Blame(NamedTuple):
    """A row for each raw error: its utterance, its index in `CAUSES`, and its written words, as numbers in `words`.

    Attributes:
        units: A row for each utterance: its reference words under `raw`.
        is_example: Whether an error of recognition is named for its own two words, and not for a neighbour or a run.
    """

    utterance: Indices
    cause: Indices
    reference: Indices
    hypothesis: Indices
    words: list[str]
    units: Indices
    is_example: Flags

    def totals(self, rows: Indices | None = None) -> dict[str, int]:
        """How many errors have each cause, in all the utterances or in some."""
        causes = self.cause if rows is None else self.cause[np.isin(self.utterance, rows, kind="table")]
        return dict(zip(CAUSES, np.bincount(causes, minlength=len(CAUSES)).tolist(), strict=True))


def _shared_out(table: WordTable, raw_errors: Indices, units: Indices, language: Language) -> Blame:
    """Share out each pair's raw errors among the segments of a forgiving table.

    Args:
        table: The corpus under its language's most forgiving policy.
        raw_errors: Each pair's errors without any normalisation, which the result adds up to.
        units: Those of the result.
        language: Whose affixes name the errors.
    """
    segments, rows = table.segments, table.rows
    wrong = np.flatnonzero(table.steps.among(ERRORS))
    wrong_in = segments.first.searchsorted(wrong, side="right") - 1
    names, is_example = recognition_causes(table, wrong, language)
    real = np.array([_CAUSE[cause] for cause in names], np.intp)

    # A segment can hold more raw errors than real ones, as where a number in words is both respelled and wrong.
    differing = np.flatnonzero(segments.reference != segments.hypothesis)
    reals = np.bincount(wrong_in, minlength=len(segments.first))[differing]
    rest = np.maximum(_raw_distances(table, segments.reference[differing], segments.hypothesis[differing]) - reals, 0)
    differing, reals, rest = differing[rest > 0], reals[rest > 0], rest[rest > 0]
    forgiven = np.full(len(differing), _CAUSE["punctuation"])
    forgiven[reals == 0] = forgiven_by(table, differing[reals == 0])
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
    is_example = np.pad(is_example, (0, len(cause) - len(real)))
    return Blame(utterance[kept], cause[kept], *written, table.vocabulary, units, is_example[kept])


def forgiven_by(table: WordTable, chosen: Indices) -> Indices:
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


def blame_of(table: WordTable) -> Blame:
    """The causes of the raw errors in a table's corpus. Where its groups differ in language, each has its own."""
    corpus = table.corpus
    (raw,) = counting.count(corpus.batches(), [Job(load_policy("raw"), split=False)])
    units, raw_errors = raw.rows[:2]
    languages = rows_by_language(corpus)
    first = next(iter(languages))
    if len(languages) == 1 and _most_forgiving(table.policy, first) == table.policy:
        return _shared_out(table, raw_errors, units, first)

    def of_batch(language: Language, wrong: Indices, batch: Corpus) -> Blame:
        rows = wrong[batch.offset :][: len(batch)]
        blame = _shared_out(
            WordTable.of(batch, _most_forgiving(table.policy, language)), raw_errors[rows], units, language
        )
        return blame._replace(utterance=rows[blame.utterance])

    words, parts = WordIndex(), [np.zeros((5, 0), np.int32)]
    for language, rows in languages.items():
        wrong = rows[raw_errors[rows] > 0]
        batches = corpus.take(wrong.tolist()).batches()  # a whole second table would be large
        for part in ordered_map(partial(of_batch, language, wrong), batches):
            written = words.renumbered(part.words, (part.reference, part.hypothesis))
            parts.append(np.array((part.utterance, part.cause, *written, part.is_example), np.int32))
    columns = np.hstack(parts)
    utterance, cause, reference, hypothesis, is_example = columns[:, columns[0].argsort(kind="stable")]
    return Blame(utterance, cause, reference, hypothesis, words.words, units, is_example.astype(bool))


def _most_forgiving(policy: Policy, language: Language) -> Policy:
    """The language's spoken policy, unless this one builds on that or converts the Quran's spelling."""
    spoken = load_policy(language.spoken or language.default)
    return policy if {*spoken.rules} <= {*policy.rules} or "uthmani" in policy.rules else spoken


class Forgiven(NamedTuple):
    """Two spellings that counted as equal, without their diacritics and outer punctuation."""

    reference: str
    hypothesis: str
    cause: str
    times: int


def commonest_forgiven(table: WordTable, top: int) -> list[Forgiven]:
    """The commonest differences beyond punctuation and diacritics that count as equal."""
    segments, chosen = table.segments, np.flatnonzero(table.is_forgiven())
    sides = segments.reference[chosen], segments.hypothesis[chosen]
    used, bare = np.flatnonzero(np.bincount(np.concatenate(sides))), WordIndex()
    stripped = np.zeros(len(table.vocabulary), np.intp)
    stripped[used] = bare.numbers(normalised(load_policy("dediac").normalizers[0], table.texts(used)))
    differ = stripped[sides[0]] != stripped[sides[1]]
    chosen, sides = chosen[differ], (sides[0][differ], sides[1][differ])
    references, hypotheses = (stripped[side] for side in sides)
    rows = list(zip(*(column[:top].tolist() for column in commonest(references, hypotheses)), strict=True))
    examples = np.array([chosen[((references == ref) & (hypotheses == hyp)).argmax()] for ref, hyp, _ in rows], np.intp)
    written = table.texts(segments.reference[examples]), table.texts(segments.hypothesis[examples])
    causes = forgiven_by(table, examples).tolist()
    return [
        Forgiven(unmarked(reference), unmarked(hypothesis), CAUSES[cause], times)
        for reference, hypothesis, cause, (_, _, times) in zip(*written, causes, rows, strict=True)
    ]
