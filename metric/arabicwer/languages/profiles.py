"""The languages that we tell apart: the signs of each (model-written), and the policies that fit it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, eq=False)
class Language:
    """A language, or a kind of text that needs its own policies.

    Attributes:
        name: Its key in languages.json.
        default: The policy to cite. It keeps apart all letters that the language does.
        sweep: The policies to show side by side.
        spoken: The most forgiving policy that fits, if that is not the default.
        assumed: Whether the API may score it under the Arabic default, which merges none of its letters.
        letters: Letters that only it uses.
        words: Its commonest words that the others lack, separated by spaces.
    """

    name: str
    default: str
    sweep: Sequence[str] = ("raw", "nfc", "dediac", "strict-orth")
    spoken: str | None = None
    assumed: bool = False
    letters: str = ""
    words: str = ""


_PROFILES = json.loads(Path(__file__).with_name("languages.json").read_bytes())
LANGUAGES = {name: Language(name, **profile) for name, profile in _PROFILES.items()}
ARABIC, URDU, PERSIAN, MIXED = (LANGUAGES[name] for name in ("arabic", "urdu", "persian", "mixed"))
ENGLISH, BUCKWALTER = LANGUAGES["english"], LANGUAGES["buckwalter"]
