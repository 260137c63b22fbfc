"""What we say to users. The English stands where it is used, and gettext gives the model-written Arabic.

A `Message` is a template and its fields, which a `Voice` turns into a sentence. In a template,
`{option:unmatched=empty}` names an option, which the API, the command line and the pages each write in their own way.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import gettext

LANGUAGES = ("en", "ar")


@cache
def _catalogue(language: str) -> "gettext.NullTranslations":
    import gettext

    return gettext.translation("arabicwer", Path(__file__).with_name("locale"), [language])


class Option(NamedTuple):
    """Something that the user can set, by its Python keyword. The value is empty if it is the user's to choose."""

    name: str
    value: str = ""


@dataclass(init=False)
class Message:
    """A phrase that has not been worded yet. Its fields may be options, and other messages.

    >>> str(Message("{file}, line {number}", file="a.tsv", number=3))
    'a.tsv, line 3'
    """

    template: str
    fields: dict[str, object]
    context: str = ""

    def __init__(self, template: str, /, **fields: object) -> None:
        self.template, self.fields = template, fields

    def with_fields(self, **fields: object) -> "Message":
        """The same phrase, with some of its fields given anew."""
        return Message(self.template, **self.fields | fields)

    def translated(self, language: str) -> str:
        """Its template in one of `LANGUAGES`."""
        if language == "en":
            return self.template
        catalogue = _catalogue(language)
        return catalogue.pgettext(self.context, self.template) if self.context else catalogue.gettext(self.template)

    @property
    def options(self) -> list[Option]:
        """The options that it names, in order."""
        named: list[Option] = []

        def record(option: Option) -> str:
            named.append(option)
            return ""

        Voice(record)(self)
        return named

    def __str__(self) -> str:
        return PYTHON(self)


def within(context: str, template: str) -> Message:
    """A phrase whose English has another translation elsewhere."""
    message = Message(template)
    message.context = context
    return message


Text = Message | str
"""A plain string stands as it is in every voice: a name, or a sentence that only programmers meet."""


@dataclass(frozen=True)
class Voice:
    """How one interface words messages.

    Attributes:
        option: Writes an option as a keyword, a flag or a field's label.
        language: One of `LANGUAGES`.
        isolate: Wraps each field that is a string, so that a page can keep its direction from the sentence's.
    """

    option: Callable[[Option], str]
    language: str = "en"
    isolate: Callable[[str], str] = str

    def __call__(self, text: Text) -> str:
        if isinstance(text, str):
            return text
        fields = {name: self._field(value) for name, value in text.fields.items()}
        return text.translated(self.language).format(option=_OptionField(self.option), **fields)

    def _field(self, value: object) -> object:
        if isinstance(value, Message):
            return self(value)
        if isinstance(value, Option):
            return self.option(value)
        return self.isolate(value) if isinstance(value, str) else value


@dataclass
class _OptionField:
    """The `option` of a template, which receives `name=value` as its format specification."""

    write: Callable[[Option], str]

    def __format__(self, specification: str) -> str:
        name, _, value = specification.partition("=")
        return self.write(Option(name, value))


def _keyword(option: Option) -> str:
    name, value = option
    if not value:
        return f"{name}=..."
    return f"{name}={value}" if value == "True" or value.isdecimal() else f"{name}={value!r}"


PYTHON = Voice(_keyword)
"""The API's voice. A switch is written `{option:buckwalter=True}`."""


def worded_in(language: str, message: Message) -> str:
    """Word a phrase that names no option."""
    return Voice(_keyword, language)(message)
