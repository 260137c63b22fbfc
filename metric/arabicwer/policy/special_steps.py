"""Make the steps for lexicons, annotation, numbers and the Quran."""

from collections.abc import Callable

from arabicwer.errors import PolicyError
from arabicwer.numbers.numerals import Numerals, ProtectNumerals
from arabicwer.numbers.steps import NumberValues, SpellNumbers
from arabicwer.numbers.vocabulary import Vocabulary
from arabicwer.policy.document import Document
from arabicwer.text.annotation import Annotation
from arabicwer.text.quran.steps import DeleteVerseNumbers, Uthmani
from arabicwer.text.steps import Step
from arabicwer.text.unicode import characters
from arabicwer.text.word_steps import Lexicon, WordStep

Normalize = Callable[[str], list[str]]
"""The steps before one, from a text to its words."""


def _lexicon(step: Document, words: Normalize) -> WordStep:
    entries: dict[tuple[str, ...], tuple[str, ...]] = {}
    for written, *rest in step["entries"]:
        variant, canonical = tuple(words(written)), tuple(words("".join(rest)))
        if variant and written[0] in characters("{P} {S}") and variant[0][0] != written[0]:
            raise PolicyError(
                f"Earlier steps turn {written!r} into the ordinary word {' '.join(variant)!r}.",
                remedy="Put this lexicon before them, in steps_before.",
            )
        if variant and entries.setdefault(variant, canonical) != canonical:
            raise PolicyError(f"Earlier steps make {written!r} equal to another variant with another canonical form.")
    return Lexicon(entries)


def _vocabulary(step: Document, words: Normalize) -> Vocabulary:
    rows = [(" ".join(words(word)), role, value) for word, role, value in step["entries"]]
    return Vocabulary(row for row in rows if row[0])


MAKERS: dict[str, Callable[[Document, Normalize], Step | WordStep]] = {
    "annotation": lambda step, _: Annotation(step["entries"]),
    "drop": _lexicon,
    "lexicon": _lexicon,
    "numbers": lambda step, words: NumberValues(_vocabulary(step, words), keep_names=step["write"] == "names"),
    "numerals": lambda step, _: Numerals(step["point"], step["minus"], step["percent"]),
    "protect_numerals": lambda step, _: ProtectNumerals(joints=step.get("joints", False)),
    "spell_numbers": lambda step, words: SpellNumbers(_vocabulary(step, words)),
    "uthmani": lambda step, _: Uthmani(step["entries"]),
    "verse_numbers": lambda *_: DeleteVerseNumbers(),
}
