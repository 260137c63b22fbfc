"""References in sclite's syntax, scored by trying every expansion."""

import re
from collections.abc import Callable, Iterator

Counts = tuple[int, int, int, int]


def expansions(reference: str) -> list[str]:
    """Every plain text that a reference stands for, the first alternatives first. Fragments keep their hyphens."""

    def until_sign(tokens: Iterator[str], inside: bool) -> tuple[list[list[str]], str]:
        texts = [[]]
        for token in tokens:
            if inside and token in ("/", "}"):
                return texts, token
            if token == "{":
                options, sign = [], "/"
                while sign == "/":
                    more, sign = until_sign(tokens, True)
                    options += more
            elif optional := re.fullmatch(r"\((.+)\)", token):
                options = [[optional[1]], []]
            else:
                options = [[] if token == "@" else [token]]
            texts = [text + option for text in texts for option in options]
        return texts, ""

    return list(dict.fromkeys(map(" ".join, until_sign(iter(reference.split()), False)[0])))


def best_counts(reference: str, count: Callable[[str], Counts]) -> list[Counts]:
    """N, S, D and I of each expansion that has the fewest errors and, among those, the most units.

    `count` scores one plain reference. Where the list has different entries, any of them is right.
    """
    scored = [tuple(count(text)) for text in expansions(reference)]
    best = min((sum(edits), -size) for size, *edits in scored)
    return [counts for counts in scored if (sum(counts[1:]), -counts[0]) == best]
