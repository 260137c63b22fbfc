"""The types of rule that a policy's `equivalences` may name. A released type never changes its behaviour."""

import pkgutil

from arabicwer.equivalences.rule import Rule

TYPES = {
    "annotation": "tags:Tags",
    "letters": "letters:Letters",
    "numbers": "numbers.rule:Numbers",
    "optional": "phrases:OptionalWords",
    "phrases": "phrases:Phrases",
    "spacing": "spacing:Spacing",
    "transliteration": "transliteration:Transliteration",
    "variants": "variants:Variants",
}
"""Each type's module in this package, and its class."""


def kind(name: str) -> type[Rule]:
    """The class of one of `TYPES`. It is imported on first use, as most policies have no equivalences."""
    found: type[Rule] = pkgutil.resolve_name(f"{__package__}.{TYPES[name]}")
    return found
