"""The calculator's fields, examples and limits. The page draws its controls from these."""

import json
from pathlib import Path
from typing import Literal, NamedTuple

from arabicwer.policy import CATALOGUE
from arabicwer.readers import FORMATS, UNMATCHED

FILES, FILE_BYTES, UNPACKED_BYTES = 500, 5_000_000, 30_000_000
"""Of all the files together."""
PAIRS, CHARACTERS, LONGEST = 10_000, 2_000_000, 60_000
"""Utterances; characters in all their transcripts; and characters in one transcript."""
EXPANDED_CHARACTERS = 64 * CHARACTERS
"""In all the references, once their alternatives are written out in full."""
SYSTEMS = 12
REQUEST_BYTES = FILE_BYTES * 4 // 3 + CHARACTERS * 12 + 1_000_000
"""Files in base64, twice the characters at six bytes each in JSON, and room for names."""
LIMITS = {
    "files": FILES,
    "megabytes": FILE_BYTES // 10**6,
    "pairs": PAIRS,
    "characters": CHARACTERS,
    "longest": LONGEST,
    "systems": SYSTEMS,
}

EXAMPLES: dict[str, dict[str, str]] = json.loads(Path(__file__).with_name("examples.json").read_bytes())
AUTOMATIC = "automatic"


class Field(NamedTuple):
    """A control of the form. Where it sets an option of the API, it has that option's name.

    Attributes:
        name: Its label is the phrase `field.NAME`.
        section: Where it stands on the page. Only one of "text" and "files" is in use at a time.
        kind: Lines of text, one line, one of `choices`, any of them, a tick box, or files.
        choices: The first is the default of a single choice.
    """

    name: str
    section: Literal["source", "text", "files", "others", "rules", "reading", "columns", "main", "normalise"]
    kind: Literal["texts", "line", "choice", "choices", "switch", "files"]
    choices: tuple[str, ...] = ()

    @property
    def action(self) -> str:
        """The action that reads it."""
        return "normalise" if self.section == "normalise" else "score"

    @property
    def default(self) -> str | bool | list[str]:
        """Its value in a blank form."""
        if self.kind in ("choices", "files"):
            return []
        return False if self.kind == "switch" else next(iter(self.choices), "")


_POLICIES = (AUTOMATIC, *CATALOGUE.names)
_ENCODINGS = (AUTOMATIC, "utf-8", "utf-16", "windows-1256", "iso-8859-6", "mac-arabic", "cp720", "windows-1252")
SWITCHES = {"tags": "true", "fillers": "true", "numbers": "true", "spacing": "usual", "transliteration": "true"}
"""The rules that any policy can take, each with the value that turns it on."""
_FORMATS = (AUTOMATIC, *FORMATS)
_COLUMNS = ("ref_column", "hyp_column", "system_column", "id_column", "ref_id_column", "hyp_id_column")

FIELDS = (
    Field("source", "source", "choice", ("text", "files")),
    Field("references", "text", "texts"),
    Field("hypotheses", "text", "texts"),
    Field("reference_files", "files", "files"),
    Field("hypothesis_files", "files", "files"),
    Field("second_references", "others", "texts"),
    Field("second_hypotheses", "others", "texts"),
    Field("extra_policies", "rules", "choices", tuple(CATALOGUE.names)),
    Field("switches", "rules", "choices", tuple(SWITCHES)),
    Field("terms", "rules", "texts"),
    Field("exclude_tags", "rules", "line"),
    *(Field(name, "reading", "choice", _FORMATS) for name in ("format", "ref_format", "hyp_format")),
    Field("encoding", "reading", "choice", _ENCODINGS),
    Field("unmatched", "reading", "choice", UNMATCHED),
    *(Field(name, "reading", "switch") for name in ("alternatives", "document", "buckwalter", "verbatim")),
    *(Field(name, "columns", "line") for name in (*_COLUMNS, "group_by", "cluster_by")),
    Field("metadata", "columns", "files"),
    Field("policy", "main", "choice", _POLICIES),
    Field("intervals", "main", "switch"),
    Field("text", "normalise", "texts"),
    Field("normalise_policy", "normalise", "choice", _POLICIES),
)
BY_NAME = {field.name: field for field in FIELDS}
