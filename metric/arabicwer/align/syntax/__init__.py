"""sclite's syntax for references: `{ a / b c / @ }`, optional words in `(brackets)`, and `frag-` `-ments`.

All of it is made of whole tokens, so a brace inside a word is a letter, as it is in Buckwalter's transliteration.
"""

from arabicwer.align.syntax.items import Items
from arabicwer.align.syntax.signs import Kind, Mark, first_with_alternatives, holds_alternatives
from arabicwer.align.syntax.tokens import MOST_NESTING, Place

__all__ = ["MOST_NESTING", "Items", "Kind", "Mark", "Place", "first_with_alternatives", "holds_alternatives"]
