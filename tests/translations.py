"""Bring the Arabic catalogue up to date with the source, and compile it: `python -m tests.translations`.

Then write the translation of each new message into the `.po` file, and run this again.
"""

import io
from pathlib import Path

from babel.messages import Catalog, extract, mofile, pofile

PACKAGE = Path(__file__).parents[1] / "metric/arabicwer"
SOURCE = PACKAGE / "locale/ar/LC_MESSAGES/arabicwer.po"
COMPILED = SOURCE.with_suffix(".mo")
HEADER = rb"""# The messages of arabicwer in model-written Arabic. `python -m tests.translations` updates this file.
msgid ""
msgstr ""
"Project-Id-Version: arabicwer\n"
"POT-Creation-Date: 2027-01-04 00:00+0000\n"
"Language: ar\n"
"Content-Type: text/plain; charset=utf-8\n"

"""


def messages():
    """The template and the context of each message in the code and in the HTML templates."""
    methods = [("**.py", "python"), ("**.html", "jinja2.ext:babel_extract")]
    keywords = {"Message": None, "say": None, "within": ((1, "c"), 2)}
    found = extract.extract_from_dir(PACKAGE, methods, {"**.html": {"silent": "false"}}, keywords)
    return list(dict.fromkeys((template, context) for _, _, template, _, context in found))


def stored():
    return pofile.read_po(io.BytesIO(SOURCE.read_bytes()))


def compiled(catalogue):
    data = io.BytesIO()
    catalogue.last_translator = catalogue.language_team = catalogue.msgid_bugs_address = ""  # not Babel's placeholders
    catalogue.revision_date = catalogue.creation_date
    mofile.write_mo(data, catalogue)
    return data.getvalue()


def main():
    catalogue, in_source = stored(), Catalog()
    for template, context in messages():
        in_source.add(template, context=context)
    catalogue.update(in_source, no_fuzzy_matching=True)
    for message in catalogue:
        message.flags.clear()  # Babel takes "95% interval" for a format
    with SOURCE.open("wb") as file:
        file.write(HEADER)
        pofile.write_po(file, catalogue, width=120, omit_header=True, ignore_obsolete=True, sort_output=True)
    COMPILED.write_bytes(compiled(stored()))


if __name__ == "__main__":
    main()
