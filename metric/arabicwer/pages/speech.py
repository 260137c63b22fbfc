"""How the pages word things: an option is named by its field's label."""

from functools import partial
from pathlib import Path
from typing import Any

from arabicwer.pages import form
from arabicwer.render import html
from arabicwer.wording import Option, Voice, phrases, say

WEB = Path(__file__).with_name("web")


def voice(language: str) -> Voice:
    """The pages' voice.

    >>> voice("en").option(Option("unmatched", "drop"))
    '“Ids that a file lacks: Leave out”'
    """
    return Voice(partial(_label, language), language)


def _label(language: str, option: Option) -> str:
    known, field = phrases(language), form.BY_NAME.get(option.name)
    if field is None:
        return say("answer.flag", language, flag="\N{LEFT-TO-RIGHT MARK}--" + option.name.replace("_", "-"))
    label = known[f"field.{field.name}"]
    if not option.value or field.kind == "switch":
        return say("answer.field", language, label=label)
    return say("answer.field_value", language, label=label, value=known.get(f"choice.{option.value}", option.value))


def render(template: str, language: str, /, **context: Any) -> str:
    """Fill in one of the pages' templates, which may use the report's parts."""
    return html.fragment(template, language, voice(language), WEB, **context)
