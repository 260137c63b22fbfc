"""Keep users' text from acting as anything but text."""

import re

_CONTROLS = "\0-\x1f\x7f-\x9f\ud800-\udfff"
_ACTIVE = re.compile(f"[{_CONTROLS}\u2028-\u202e\u2066-\u2069]")
_CONTROL = re.compile(f"[{_CONTROLS}]")
_FORMULA_STARTS = tuple("=+-@\uff1d\uff0b\uff0d\uff20")


def _code(match: re.Match[str]) -> str:
    return f"<U+{ord(match[0]):04X}>"


def visible(text: str) -> str:
    """Write out control characters and direction overrides, which could rearrange a terminal or a page."""
    return text if text.isprintable() else _ACTIVE.sub(_code, text)


def inert(text: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    text = text if text.isprintable() else _CONTROL.sub(_code, text)
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text
