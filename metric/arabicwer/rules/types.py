"""The types of rule that there are."""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from arabicwer.rules.rule import Rule

TYPES = {
    "annotation": "arabicwer.rules.tags:Tags",
    "letters": "arabicwer.rules.phrases:Letters",
    "numbers": "arabicwer.numbers.rule:Numbers",
    "optional": "arabicwer.rules.phrases:OptionalWords",
    "phrases": "arabicwer.rules.phrases:Phrases",
    "spacing": "arabicwer.rules.spacing:Spacing",
    "transliteration": "arabicwer.rules.transliteration.rule:Transliteration",
    "variants": "arabicwer.rules.dialect.rule:Variants",
}
"""The types of rule that a policy's `equivalences` may name. A released type never changes its behaviour."""


def rule_class(name: str) -> type["Rule"]:
    """The class of one of `TYPES`. It is imported on first use, as most policies have no equivalences."""
    module, _, member = TYPES[name].partition(":")
    found: type[Rule] = getattr(importlib.import_module(module), member)
    return found
