"""The types of rule that a policy's `equivalences` may name. A released type never changes its behaviour."""

from arabicwer.equivalences.letters import Letters
from arabicwer.equivalences.numbers.rule import Numbers
from arabicwer.equivalences.phrases import OptionalWords, Phrases
from arabicwer.equivalences.rule import Rule
from arabicwer.equivalences.spacing import Spacing
from arabicwer.equivalences.tags import Tags
from arabicwer.equivalences.transliteration import Transliteration
from arabicwer.equivalences.variants import Variants

TYPES: dict[str, type[Rule]] = {
    "annotation": Tags,
    "letters": Letters,
    "numbers": Numbers,
    "optional": OptionalWords,
    "phrases": Phrases,
    "spacing": Spacing,
    "transliteration": Transliteration,
    "variants": Variants,
}
