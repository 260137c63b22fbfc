"""The script that a word is written in."""

from functools import lru_cache

from arabicwer.text.unicode import characters

SCRIPTS = ("arabic", "latin", "other")


@lru_cache(maxsize=1 << 12)
def _letter(char: str) -> str | None:
    if char not in characters("{L}"):
        return None
    return "arabic" if char in characters("{Arabic}") else "latin" if char in characters("{Latin}") else None


@lru_cache(maxsize=1 << 16)
def script(word: str) -> str:
    """That of its last Arabic or Latin letter, so a Latin word stays Latin behind an Arabic article."""
    return next(filter(None, map(_letter, reversed(word))), "other")
