"""Write the package's Unicode table: `python -m tests.text.unicode_table`."""

import itertools
import json
from collections import defaultdict
from pathlib import Path

import regex
import unicodedata2

TABLE = Path(__file__).parents[2] / "metric/arabicwer/text/unicode-18.json"
EVERYTHING = "".join(map(chr, range(0x110000)))
PROPERTIES = {
    "Arabic": "Script=Arabic",
    "Latin": "Script=Latin",
    "NFC_Maybe": "NFC_Quick_Check=Maybe",
    **{f"Joining_{kind}": f"Joining_Type={kind}" for kind in "CDLRT"},
    **{
        name: name
        for name in ("Cased", "Case_Ignorable", "Emoji_Modifier", "Extended_Pictographic", "Noncharacter_Code_Point")
    },
    "White_Space": "White_Space",
}


def edges_by(value_of):
    """Map each value of a property to the starts and stops of its runs."""
    edges, start = defaultdict(list), 0
    for value, run in itertools.groupby(EVERYTHING, value_of):
        stop = start + len(list(run))
        edges[str(value)] += [start, stop]
        start = stop
    return edges


def simple_lowercase(char):
    """Case pairs are stable, so only letters newer than the interpreter need looking up."""
    if char.lower() != char:
        return char.lower()[0]
    (lower,) = (other for other in regex.findall(f"(?i){char}", EVERYTHING) if other != char)
    return lower


def build():
    assert unicodedata2.unidata_version == "18.0.0"
    properties = edges_by(unicodedata2.category)
    for name, query in PROPERTIES.items():
        properties[name] = [edge for run in regex.finditer(rf"\p{{{query}}}+", EVERYTHING) for edge in run.span()]
    classes = edges_by(unicodedata2.combining)
    del classes["0"]
    capitals = regex.findall(r"\p{Changes_When_Lowercased}", EVERYTHING)
    return {
        "properties": dict(properties),
        "combining_classes": dict(classes),
        "lowercase": ["".join(capitals), "".join(map(simple_lowercase, capitals))],
    }


if __name__ == "__main__":
    TABLE.write_text(json.dumps(build(), sort_keys=True, separators=(",", ":")) + "\n")
