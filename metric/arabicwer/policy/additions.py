"""The rules that any policy can switch on.

Each is a file in `policies/rules/`, for one language. Switching it on copies its steps and equivalences into the
policy, so the hash covers them, and a policy that leaves it off is not changed at all.
"""

import json
from functools import cache

from arabicwer.policy import document as documents
from arabicwer.policy import lexicons
from arabicwer.policy.document import ADDITIONS, Document
from arabicwer.resources import bundled


def included(document: Document, language: str) -> Document:
    """The document with the rules that its settings ask for and that it does not have yet.

    Args:
        document: A policy in the open format, with its tables written out.
        language: Whose rules to take, unless the document says.
    """
    given = document.get("settings", {}) | document.get("scoring", {})
    language = documents.language(document, language)
    wanted = [name for name in documents.additions_on_offer(document) if given.get(name) == ADDITIONS[name]]
    if not wanted:
        return document
    before, after, equivalences = (
        [entry for name in wanted for entry in _addition(name, language)[member]]
        for member in ("steps_before", "steps", "equivalences")
    )
    steps = before + document["steps"] + after
    return document | {"steps": steps, "equivalences": document.get("equivalences", []) + equivalences}


@cache
def _addition(name: str, language: str) -> Document:
    path = bundled(f"policies/rules/{name}-{language}.json")
    return lexicons.written_out(json.loads(path.read_bytes()), path.parent)
