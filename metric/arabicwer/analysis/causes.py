"""Give each raw error one cause.

The pairs are aligned under the language's most forgiving policy. What is still an error there is a real one. What is
not gets the cause of the last rule that it needs, along a fixed ladder of ever more forgiving policies.
"""

import re
from collections import Counter
from functools import cache, lru_cache

from rapidfuzz.distance import Levenshtein

from arabicwer.align.distance import most_hits
from arabicwer.align.path import DELETE, INSERT, JOINED_HYPOTHESIS, JOINED_REFERENCE, SUBSTITUTE
from arabicwer.analysis.corpus import Corpus
from arabicwer.analysis.scripts import script
from arabicwer.analysis.segments import Segment, align_written
from arabicwer.policy import Policy, load_policy
from arabicwer.policy.document import Value
from arabicwer.scoring import counting
from arabicwer.text import unicode
from arabicwer.text.normalizer import Normalizer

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
CAUSES = (*_LADDER, "spacing", "number_form", "spelling", *REAL)

_SEATS = str.maketrans("", "", "اءؤئ")
_DIGIT = re.compile("[0-9٠-٩۰-۹]")
_PROCLITICS = [a + b for a in ("", "و", "ف") for b in ("", "ب", "ل", "ك", "س", "ال", "بال", "كال", "لل")]
_ENCLITICS = ["", "ه", "ها", "هم", "هن", "هما", "ك", "كم", "كن", "كما", "نا", "ني", "ي"]


@cache
def _rungs() -> dict[str, Normalizer]:
    policy, rungs = load_policy("raw"), {}
    for cause, settings in _LADDER.items():
        policy = policy.with_(**settings)
        rungs[cause] = policy.normalizers[0]
    return rungs


def forgiven_by(segment: Segment) -> str:
    """Why two differently written runs of words count as the same."""
    for cause, normalizer in _rungs().items():
        said, heard = normalizer.words(segment.reference), normalizer.words(segment.hypothesis)
        if said == heard:
            return cause
    ours, theirs = "".join(said), "".join(heard)
    if ours == theirs:
        return "spacing"
    if _DIGIT.search(ours + theirs + segment.normal_reference):
        return "number_form"
    return "hamza" if ours.translate(_SEATS) == theirs.translate(_SEATS) else "spelling"


@lru_cache(maxsize=1 << 16)
def _stems(word: str) -> set[str]:
    starts = [word[len(clitic) :] for clitic in _PROCLITICS if word.startswith(clitic)]
    return {start.removesuffix(clitic) for start in starts for clitic in _ENCLITICS}


def _substitution(said: str, heard: str) -> str:
    if {script(said), script(heard)} == {"arabic", "latin"}:
        return "script_switch"
    # A two-letter stem is trusted only when it is the whole of one word.
    shared = _stems(said) & _stems(heard) if most_hits(said, heard) > 1 else ()
    return "clitic" if any(len(stem) > 2 - (stem in (said, heard)) for stem in shared) else "substitution"


def _causes(segment: Segment) -> list[str]:
    """A cause for each raw error that the segment could account for."""
    steps, said, heard = segment.steps, segment.normal_reference, segment.normal_hypothesis
    real = [_substitution(said, heard)] * steps.count(SUBSTITUTE) if SUBSTITUTE in steps else []
    real += ["deletion"] * steps.count(DELETE) + ["insertion"] * steps.count(INSERT)
    rest = Levenshtein.distance(unicode.split(segment.reference), unicode.split(segment.hypothesis)) - len(real)
    if not real:
        return [forgiven_by(segment)] * rest
    joined = JOINED_REFERENCE in steps or JOINED_HYPOTHESIS in steps
    return real + ["number_form" if _DIGIT.search(said + heard) else "spacing" if joined else "punctuation"] * rest


def count_causes(corpus: Corpus, spoken: Policy) -> dict[str, int]:
    """The counts add up to the errors under `raw`."""
    (raw,) = counting.count(corpus.chunks(), [(load_policy("raw"), "word")])
    budgets = raw.pair_errors.tolist()
    causes = lru_cache(maxsize=1 << 16)(_causes)
    totals = Counter(dict.fromkeys(CAUSES, 0))
    for pair in align_written(corpus, spoken):
        found = [cause for s in pair.segments if s.reference != s.hypothesis for cause in causes(s)]
        # Raw alignment can pair up two differences as one substitution. The graver causes then get the blame.
        if len(found) > budgets[pair.row]:
            found = sorted(found, key=CAUSES.index, reverse=True)[: budgets[pair.row]]
        totals.update(found)
    return dict(totals)
