"""The calculator's fields and limits. Each page draws its controls from these."""

import json
from pathlib import Path
from typing import Literal, NamedTuple

from arabicwer.policy import CATALOGUE
from arabicwer.readers import FORMATS, UNMATCHED
from arabicwer.render.wording import say, translations

FILE_BYTES, FILES, PAIRS = 5_000_000, 6, 10_000
CHARACTERS, LONGEST = 2_000_000, 60_000

EXAMPLES: dict[str, dict[str, str]] = json.loads(Path(__file__).with_name("examples.json").read_bytes())
AUTOMATIC = "automatic"


class Field(NamedTuple):
    name: str
    section: Literal["texts", "files", "more", "main", "normalise"]
    kind: Literal["texts", "line", "choice", "choices", "switch", "files"]
    choices: tuple[str, ...] = ()

    @property
    def default(self) -> str | bool | list[str]:
        if self.name == "text":
            return EXAMPLES["arabic"]["references"]
        plain: dict[str, str | bool | list[str]] = {"switch": False, "choices": [], "files": []}
        return plain.get(self.kind, self.choices[0] if self.choices else EXAMPLES["arabic"].get(self.name, ""))

    def label(self, language: str) -> str:
        return say(f"page.{self.name}", language)

    def options(self, language: str) -> list[tuple[str, str]]:
        """Each choice's label and value."""
        return [(translations(language).get(f"choice.{choice}", choice), choice) for choice in self.choices]


_POLICIES = (AUTOMATIC, *CATALOGUE.names)
SCORE_FIELDS = (
    Field("references", "texts", "texts"),
    Field("hypotheses", "texts", "texts"),
    Field("reference_files", "files", "files"),
    Field("hypothesis_files", "files", "files"),
    Field("second_references", "more", "texts"),
    Field("second_hypotheses", "more", "texts"),
    Field("extra_policies", "more", "choices", tuple(n for n in CATALOGUE.names if n not in CATALOGUE.sweep["ar"])),
    *(Field(name, "more", "line") for name in ("ref_column", "hyp_column", "id_column", "group_by")),
    Field("input_format", "more", "choice", (AUTOMATIC, *FORMATS)),
    Field("unmatched", "more", "choice", UNMATCHED),
    Field("document", "more", "switch"),
    Field("buckwalter", "more", "switch"),
    Field("policy", "main", "choice", _POLICIES),
    Field("intervals", "main", "switch"),
)
NORMALISE_FIELDS = (Field("text", "normalise", "texts"), Field("normalise_policy", "normalise", "choice", _POLICIES))
FIELDS = {field.name: field for field in SCORE_FIELDS + NORMALISE_FIELDS}


def limits(language: str) -> str:
    figures = {"megabytes": FILE_BYTES // 10**6, "pairs": PAIRS, "characters": CHARACTERS, "longest": LONGEST}
    return say("page.limits", language, files=FILES, **{name: f"{figure:,}" for name, figure in figures.items()})
