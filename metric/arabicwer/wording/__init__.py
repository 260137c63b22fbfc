"""What we say to users, in English and in model-written Arabic.

Code names a phrase by its key and gives its fields; a `Voice` turns that into a sentence. The JSON files beside this
one map each key to its English and its Arabic template. In a template, `{option:unmatched=empty}` names an option,
which the API, the command line and the pages each write in their own way.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

LANGUAGES = ("en", "ar")


@cache
def phrases(language: str) -> dict[str, str]:
    """Every template of one language, by key."""
    files = (json.loads(path.read_bytes()) for path in sorted(Path(__file__).parent.glob("*.json")))
    return {key: both[LANGUAGES.index(language)] for file in files for key, both in file.items()}


class Option(NamedTuple):
    """Something that the user can set, by its Python keyword. The value is empty if it is the user's to choose."""

    name: str
    value: str = ""


@dataclass(init=False)
class Message:
    """A phrase that has not been worded yet. Its fields may be messages too.

    >>> str(Message("place.line", file="a.tsv", number=3))
    'a.tsv, line 3'
    """

    key: str
    fields: dict[str, object]

    def __init__(self, key: str, /, **fields: object) -> None:
        self.key, self.fields = key, fields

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
        return phrases(self.language)[text.key].format(option=_OptionField(self.option), **fields)

    def _field(self, value: object) -> object:
        return self(value) if isinstance(value, Message) else self.isolate(value) if isinstance(value, str) else value


@dataclass
class _OptionField:
    """The `option` of a template, which receives `name=value` as its format specification."""

    write: Callable[[Option], str]

    def __format__(self, specification: str) -> str:
        name, _, value = specification.partition("=")
        return self.write(Option(name, value))


def _keyword(option: Option) -> str:
    name, value = option
    return f"{name}={value if value == 'True' else repr(value) if value else '...'}"


PYTHON = Voice(_keyword)
"""The API's voice. A switch is written `{option:buckwalter=True}`."""


def say(key: str, language: str = "en", /, **fields: object) -> str:
    """Word a phrase that names no option."""
    return Voice(_keyword, language)(Message(key, **fields))
