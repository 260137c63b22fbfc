"""Check that the policy of a training run fits its language."""

import warnings
from collections.abc import Iterable
from typing import Any

from arabicwer.languages import ARABIC, LANGUAGES, Language, check_assumed
from arabicwer.policy import Policy, load_policy

_LETTERS = "ہھےیېۍێئکگڪۆوۇەةهآا"
"""Letters that the languages of the Arabic script keep apart, and that policies for Arabic may merge."""
_CODES = {
    "urdu": ("ur", "urd"),
    "persian": ("fa", "fas", "pes", "prs"),
    "pashto": ("ps", "pus", "pbt", "pushto"),
    "sorani": ("ckb",),
    "sindhi": ("sd", "snd"),
    "uyghur": ("ug", "uig"),
}
"""What Whisper, MMS and SeamlessM4T call the languages that the default policy does not fit."""


def check_languages(named: tuple[Policy, ...], languages: Iterable[Language]) -> None:
    """Refuse the default policy where it does not fit. A named policy is obeyed, with a warning if it does not.

    Raises:
        PolicyRequiredError: No policy was named, and one of the languages needs its own.
    """
    for language in languages:
        if not named:
            check_assumed(language)
            continue
        fault = _misfit(named[0], language)
        if fault:
            name = language.name.title()
            warnings.warn(f"This run is in {name}, but {named[0].id} {fault}. {language.default!r} fits.", stacklevel=3)


def declared_languages(*holders: Any) -> list[Language]:
    """The languages that a tokenizer or generation settings name, written as "urdu", "<|ur|>" or "__urd__"."""
    values = (getattr(holder, name, None) for holder in holders for name in ("language", "target_lang", "tgt_lang"))
    codes = {value.lower().strip("<|>_").replace("_", "-").split("-")[0] for value in values if isinstance(value, str)}
    return [LANGUAGES[name] for name, others in _CODES.items() if codes & {name, *others}]


def _misfit(policy: Policy, language: Language) -> str | None:
    """Why a policy does not suit a language, if it does not."""
    own = load_policy(language.default)
    if language.assumed:
        return "is made for another language" if language is ARABIC and policy.language != own.language else None
    if policy in map(load_policy, language.sweep):
        return None
    first_with: dict[tuple[str, ...], str] = {}
    for letter in _LETTERS:
        other = first_with.setdefault(_inside_a_word(policy, letter), letter)
        if _inside_a_word(own, other) != _inside_a_word(own, letter):
            return f"hides errors, as it merges {other} with {letter}"
    return None


def _inside_a_word(policy: Policy, letter: str) -> tuple[str, ...]:
    return tuple(policy.normalizers[0].words(f"ب{letter}ب"))
