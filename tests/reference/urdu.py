"""The steps of the Urdu protocols.

urdunorm defines three of them, so it is called as it is. Unlike the rest of this package, it takes its Unicode tables
from the interpreter, and it raises AssertionError on a text that four rounds of composing and folding do not settle,
such as an alef under five hamzas.
"""

from functools import partial

import urdunorm

from .text import PYTHON_SPACE, delete

EVAL = (partial(urdunorm.normalize, mode="eval"),)
DISPLAY = (partial(urdunorm.normalize, mode="display"),)
LUMS_COMPAT = (partial(urdunorm.normalize, mode="lums-compat"),)

# "WER We Stand" (COLING 2025) treats the two sides differently. Its whitelist is urdunorm's reconstruction.

WHITELIST = (
    r" 0-9\u0622\u0624\u0626-\u0628\u062a-\u063a\u0641\u0642\u0644-\u0646\u0648\u064a\u064b\u064e-\u0651"
    r"\u0679\u067e\u0686\u0688\u0691\u06a9\u06af\u06ba\u06be\u06c1\u06cc\u06d2"
)

WER_WE_STAND_REFERENCE = (delete("[\u060c.!'\"]"),)
WER_WE_STAND_HYPOTHESIS = (
    delete(f"[^{WHITELIST}]"),
    delete(f"#[^{PYTHON_SPACE}]+"),  # finds no tag, as the whitelist has already removed every number sign
)
