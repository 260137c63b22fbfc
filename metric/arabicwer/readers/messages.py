"""Users' text, made fit to appear in a message."""

from collections.abc import Sequence


def quote(value: object) -> str:
    text = str(value)
    return repr(text if len(text) <= 60 else f"{text[:35]}...{text[-22:]}")


def quote_some(values: Sequence[object], most: int = 10) -> str:
    listed = ", ".join(map(quote, values[:most]))
    return listed if len(values) <= most else f"{listed} and {len(values) - most:,} more"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
