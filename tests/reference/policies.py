"""Every policy by its short id, and scoring under it. To add a policy, add a row to `DEFINITIONS`."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache, partial

from . import (
    dialects,
    number_readings,
    persian,
    protocols,
    quran,
    sclite,
    spoken,
    spoken_2,
    spoken_3,
    tags,
    transliteration,
    urdu,
)
from .alignment import INSERTION_FIRST, SUBSTITUTION_FIRST, align, counts, forgiven, merge_runs
from .sides import Edge, Side
from .stages import STANDARD, standard
from .text import PYTHON_SPACE, WHITE_SPACE, Step, chain, split

ARABIC, URDU, PERSIAN = ("ar",), ("ur",), ("fa",)
BOTH = ARABIC + URDU

Rule = Callable[[Side, Side], set[Edge]]


@dataclass(frozen=True)
class Policy:
    """The defaults are what the published protocols have in common."""

    languages: tuple[str, ...]  # whose fixtures it scores
    steps: tuple[Step, ...]
    hypothesis_steps: tuple[Step, ...] | None = None  # in place of `steps`, where the sides differ
    spaces: str = PYTHON_SPACE
    tie_break: tuple[str, ...] = SUBSTITUTION_FIRST
    word_costs: tuple[int, int, int] = (1, 1, 1)
    word_spacing: str = "strict"
    edges: tuple[Rule, ...] = ()
    optional: Callable[[Side, Side], set[int]] | None = None  # a policy that has this deletes tags too


def arabicwer_1(languages: tuple[str, ...], stages: dict[str, str] | None) -> Policy:
    steps = () if stages is None else (partial(standard, **stages),)
    return Policy(languages, steps, spaces=WHITE_SPACE, tie_break=INSERTION_FIRST)


def spoken_1(languages: tuple[str, ...], steps: tuple[Step, ...]) -> Policy:
    return Policy(languages, steps, spaces=WHITE_SPACE, tie_break=INSERTION_FIRST, word_spacing="any")


def with_rules(version: int, language: str, steps: tuple[Step, ...], *edges: Rule) -> Policy:
    """A policy of spoken-2 or spoken-3."""
    steps = (number_readings.protect_numerals, *steps, number_readings.restore_numerals)
    if version > 2:
        steps = (number_readings.protect_joints, *steps, number_readings.restore_joints)
    shared = (
        partial(number_readings.numbers, language=language, version=version),
        partial(transliteration.transliterations, language=language, version=version),
    )
    return Policy(
        (language,),
        (tags.delete_tags, *steps),
        spaces=WHITE_SPACE,
        tie_break=BASE_TIE_BREAKS[language],
        edges=(*edges, *shared),
        optional=partial(tags.optional, version=version),
    )


def dialect_edges(version: int) -> tuple[Rule, ...]:
    phrases = partial(spoken_2.phrases, table="dialect-ar-phrases", clitics=True)
    return partial(dialects.dialect_spellings, version=version), phrases


BASE_TIE_BREAKS = {"ar": INSERTION_FIRST, "ur": SUBSTITUTION_FIRST}

DEFINITIONS = {
    "raw": arabicwer_1(BOTH, None),
    "nfc": arabicwer_1(BOTH, STANDARD["nfc"]),
    "dediac": arabicwer_1(ARABIC, STANDARD["dediac"]),
    "strict-orth": arabicwer_1(ARABIC, STANDARD["strict-orth"]),
    "bayanat-norm-v1": arabicwer_1(ARABIC, STANDARD["bayanat-norm-v1"]),
    "lenient": arabicwer_1(ARABIC, STANDARD["lenient"]),
    "basic-ar": Policy(ARABIC, protocols.BASIC_AR),
    "basic-en": Policy(ARABIC, protocols.BASIC_EN),
    "basic-any": Policy(BOTH, protocols.BASIC_ANY),
    "oual-2024-12": Policy(ARABIC, protocols.OUAL_2024_12),
    "oual-2026-07": Policy(ARABIC, protocols.OUAL_2026_07),
    "whisper-basic": Policy(BOTH, protocols.WHISPER_BASIC),
    "whisper-basic-dediac": Policy(BOTH, protocols.WHISPER_BASIC_DEDIAC),
    "mgb3": Policy(ARABIC, protocols.MGB3, word_costs=(2, 1, 1)),
    "sclite": Policy(BOTH, (), None, WHITE_SPACE, sclite.TIE_BREAK, (4, 3, 3)),
    "mgb2": Policy(ARABIC, protocols.MGB2, None, WHITE_SPACE, sclite.TIE_BREAK, (4, 3, 3)),
    "urdu-eval": Policy(URDU, urdu.EVAL),
    "urdu-display": Policy(URDU, urdu.DISPLAY),
    "urdu-lums-compat": Policy(URDU, urdu.LUMS_COMPAT),
    "wer-we-stand": Policy(URDU, urdu.WER_WE_STAND_REFERENCE, urdu.WER_WE_STAND_HYPOTHESIS),
    "spoken-1/spoken-ar": spoken_1(ARABIC, spoken.ARABIC),
    "spoken-1/spoken-ur": spoken_1(URDU, spoken.URDU),
    "spoken-2/spoken-ar": with_rules(2, "ar", spoken_2.ARABIC, *spoken_2.ARABIC_EDGES),
    "spoken-2/spoken-ur": with_rules(2, "ur", spoken_2.URDU, *spoken_2.URDU_EDGES),
    "spoken-2/dialect-ar": with_rules(2, "ar", spoken_2.ARABIC, *spoken_2.ARABIC_EDGES, *dialect_edges(2)),
    "spoken-2/quran": Policy(ARABIC, (*quran.STEPS, spoken_3.lenient), None, WHITE_SPACE, INSERTION_FIRST),
    "spoken-ar": with_rules(3, "ar", spoken_2.ARABIC, *spoken_3.ARABIC_EDGES),
    "spoken-ur": with_rules(3, "ur", spoken_2.URDU, *spoken_3.URDU_EDGES),
    "dialect-ar": with_rules(3, "ar", spoken_2.ARABIC, *spoken_3.ARABIC_EDGES, *dialect_edges(3)),
    "quran": Policy(ARABIC, spoken_3.QURAN, None, WHITE_SPACE, INSERTION_FIRST),
    "persian-eval": Policy(
        PERSIAN, persian.STEPS, None, WHITE_SPACE, INSERTION_FIRST, edges=(partial(spoken_2.spacing, language="fa"),)
    ),
}

POLICIES = {
    language: [name for name, policy in DEFINITIONS.items() if language in policy.languages]
    for language in BOTH + PERSIAN
}

align_characters = lru_cache(maxsize=32)(align)  # neighbouring policies often give the same texts


def words(text: str, policy: str, side: str) -> list[str]:
    rules = DEFINITIONS[policy]
    steps = {"reference": rules.steps, "hypothesis": rules.hypothesis_steps or rules.steps}[side]
    return split(chain(*steps)(text), rules.spaces)


def normalize(text: str, policy: str, side: str = "reference") -> str:
    return " ".join(words(text, policy, side))


@cache
def normalizer(policy: str) -> Callable[[str], list[str]]:
    """One function for each policy, so that what is cached for a normaliser is found again."""
    return lru_cache(maxsize=20_000)(partial(words, policy=policy, side="reference"))


@lru_cache(maxsize=8)
def word_steps(ref: str, hyp: str, policy: str) -> list[list]:
    rules = DEFINITIONS[policy]
    ref_words, hyp_words = words(ref, policy, "reference"), words(hyp, policy, "hypothesis")
    if not rules.edges:
        return align(ref_words, hyp_words, rules.tie_break, rules.word_costs, rules.word_spacing)
    sides = [Side(text, tags.delete_tags(text) if rules.optional else text, normalizer(policy)) for text in (ref, hyp)]
    edges = sorted({edge for rule in rules.edges for edge in rule(*sides)})
    optional = (rules.optional(*sides), rules.optional(*reversed(sides))) if rules.optional else (set(), set())
    return align(ref_words, hyp_words, rules.tie_break, rules.word_costs, "strict", edges, *optional)


def character_steps(ref: str, hyp: str, policy: str) -> list[list]:
    rules = DEFINITIONS[policy]
    sides = words(ref, policy, "reference"), words(hyp, policy, "hypothesis")
    ref_text, hyp_text = map(" ".join, forgiven(*sides, word_steps(ref, hyp, policy)) if rules.edges else sides)
    if rules.word_spacing != "strict":
        ref_text, hyp_text = (re.sub("(?<![0-9]) | (?![0-9])", "", text) for text in (ref_text, hyp_text))
    return align_characters(ref_text, hyp_text, rules.tie_break)


def score_pair(ref: str, hyp: str, policy: str, unit: str = "word") -> tuple[int, int, int, int]:
    """The length of the reference, and the numbers of substitutions, deletions and insertions."""
    return counts({"word": word_steps, "char": character_steps}[unit](ref, hyp, policy))


def word_alignment(ref: str, hyp: str, policy: str) -> list[list]:
    """The word alignment in chunks of `[kind, ref_start, ref_end, hyp_start, hyp_end]`."""
    return merge_runs(word_steps(ref, hyp, policy))
