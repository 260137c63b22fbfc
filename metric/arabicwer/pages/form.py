"""The calculator's fields, examples and limits. The page draws its controls from these."""

import json
from pathlib import Path
from typing import Literal, NamedTuple

from arabicwer.messages import Message
from arabicwer.policy import CATALOGUE
from arabicwer.readers import FORMATS, UNMATCHED

MAX_FILES, MAX_FILE_BYTES, MAX_UNPACKED_BYTES = 500, 5_000_000, 30_000_000
"""Of all the files together."""
MAX_PAIRS, MAX_CHARACTERS, MAX_TRANSCRIPT_CHARACTERS = 10_000, 2_000_000, 60_000
"""Utterances; characters in all their transcripts; and characters in one transcript."""
MAX_EXPANDED_CHARACTERS = 64 * MAX_CHARACTERS
"""In all the references, once their alternatives are written out in full."""
MAX_SYSTEMS = 12
MAX_REQUEST_BYTES = MAX_FILE_BYTES * 4 // 3 + MAX_CHARACTERS * 12 + 1_000_000
"""Files in base64, twice the characters at six bytes each in JSON, and room for names."""
LIMITS = {
    "files": MAX_FILES,
    "megabytes": MAX_FILE_BYTES // 10**6,
    "pairs": MAX_PAIRS,
    "characters": MAX_CHARACTERS,
    "longest": MAX_TRANSCRIPT_CHARACTERS,
    "systems": MAX_SYSTEMS,
}

EXAMPLES: dict[str, dict[str, str]] = json.loads(Path(__file__).with_name("examples.json").read_bytes())
AUTOMATIC = "automatic"


class Field(NamedTuple):
    """A control of the form. Where it sets an option of the API, it has that option's name.

    Attributes:
        section: Where it stands on the page. Only one of "text" and "files" is in use at a time.
        kind: Lines of text, one line, one of `choices`, any of them, a tick box, or files.
        choices: The first is the default of a single choice.
    """

    name: str
    label: Message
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

FIELDS = (
    Field("source", Message("Input"), "source", "choice", ("text", "files")),
    Field("references", Message("References, one per line"), "text", "texts"),
    Field("hypotheses", Message("Hypotheses, one per line"), "text", "texts"),
    Field("reference_files", Message("References, or one file of pairs"), "files", "files"),
    Field("hypothesis_files", Message("Hypothesis files"), "files", "files"),
    Field("second_references", Message("A second reference (MR-WER)"), "others", "texts"),
    Field("second_hypotheses", Message("A second system, to compare"), "others", "texts"),
    Field("extra_policies", Message("Also score under"), "rules", "choices", tuple(CATALOGUE.names)),
    Field("switches", Message("Also forgive, under every policy"), "rules", "choices", tuple(SWITCHES)),
    Field("terms", Message("Key terms, one per line"), "rules", "texts"),
    Field("exclude_tags", Message("Leave out references with these tags"), "rules", "line"),
    Field("format", Message("Format"), "reading", "choice", _FORMATS),
    Field("ref_format", Message("Format of references alone"), "reading", "choice", _FORMATS),
    Field("hyp_format", Message("Format of hypotheses alone"), "reading", "choice", _FORMATS),
    Field("encoding", Message("Encoding of files"), "reading", "choice", _ENCODINGS),
    Field("unmatched", Message("Ids that a file lacks"), "reading", "choice", UNMATCHED),
    Field("alternatives", Message("References hold {{ a / b }} alternatives"), "reading", "switch"),
    Field("document", Message("Score each side as one document"), "reading", "switch"),
    Field("buckwalter", Message("Buckwalter transliteration"), "reading", "switch"),
    Field("verbatim", Message("Score text that does not look like speech"), "reading", "switch"),
    Field("ref_column", Message("Reference columns"), "columns", "line"),
    Field("hyp_column", Message("Hypothesis columns"), "columns", "line"),
    Field("system_column", Message("Column that names the system"), "columns", "line"),
    Field("id_column", Message("Id column"), "columns", "line"),
    Field("ref_id_column", Message("Id column of references alone"), "columns", "line"),
    Field("hyp_id_column", Message("Id column of hypotheses alone"), "columns", "line"),
    Field("group_by", Message("Group by"), "columns", "line"),
    Field("cluster_by", Message("Resample by"), "columns", "line"),
    Field("metadata", Message("Metadata, joined by id"), "columns", "files"),
    Field("policy", Message("Policy"), "main", "choice", _POLICIES),
    Field("intervals", Message("95% intervals"), "main", "switch"),
    Field("text", Message("Text"), "normalise", "texts"),
    Field("normalise_policy", Message("Policy"), "normalise", "choice", _POLICIES),
)
BY_NAME = {field.name: field for field in FIELDS}
