"""The words of the reports and the pages, in English and Arabic. The Arabic is model-written."""

import json
from functools import cache
from pathlib import Path

from arabicwer.scoring.inputs import check_choice

LANGUAGES = ("en", "ar")


@cache
def translations(language: str) -> dict[str, str]:
    check_choice("language", language, LANGUAGES)
    phrases = json.loads(Path(__file__).with_name("translations.json").read_bytes())
    return {key: both[LANGUAGES.index(language)] for key, both in phrases.items()}


def say(key: str, language: str = "en", **fields: object) -> str:
    return translations(language)[key].format(**fields)


def points(difference: float | None, *, signed: bool = False) -> str:
    """A difference between rates, in percentage points."""
    return "n/a" if difference is None else format(100 * difference, "+.2f" if signed else ".2f")


def span(interval: tuple[float, float] | None) -> str:
    return "n/a" if interval is None else f"[{points(interval[0])}, {points(interval[1])}]"


def probability(p_value: float | None) -> str:
    return "n/a" if p_value is None else f"{p_value:.3f}" if p_value >= 0.001 else "<0.001"
