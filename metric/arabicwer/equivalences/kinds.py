"""The types of rule that a policy's `equivalences` may name. A released type never changes its behaviour."""

from arabicwer.equivalences.phrases import OptionalWords, Phrases
from arabicwer.equivalences.rule import Rule
from arabicwer.equivalences.transliteration import Transliteration

TYPES: dict[str, type[Rule]] = {
    "optional": OptionalWords,
    "phrases": Phrases,
    "transliteration": Transliteration,
}
