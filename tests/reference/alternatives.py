"""References in sclite's syntax, scored by trying every expansion."""

import operator
import re
from collections.abc import Callable, Iterator, Sequence

from . import sclite
from .alignment import counts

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


def best_counts(reference: str, count: Callable[[str], Counts], costs: Sequence[int] = (1, 1, 1)) -> list[Counts]:
    """N, S, D and I of each expansion whose edits cost least and that, among those, has the most units.

    `count` scores one plain reference. Where the list has different entries, any of them is right.
    """
    scored = [tuple(count(text)) for text in expansions(reference)]
    ranks = [(sum(map(operator.mul, edits, costs)), -size) for size, *edits in scored]
    return [result for result, rank in zip(scored, ranks, strict=True) if rank == min(ranks)]


def expectation(
    reference: str, hypothesis: str, policy: str, plain: Callable[[str, str, str], dict], word_costs: Sequence[int]
) -> dict:
    """What a fixture with alternatives expects, given what `plain` expects of plain text.

    A fixture must not rest on a tie between expansions, which is left open.
    """
    if policy in ("sclite", "mgb2"):  # their steps leave the syntax alone
        texts = plain(reference, hypothesis, policy)
        chosen, words, characters, chunks = sclite.scored(texts["reference"], texts["hypothesis"])
        expected = plain(chosen, hypothesis, policy)
        return expected | {
            "words": dict(zip("NSDI", counts(words), strict=True)),
            "characters": dict(zip("NSDI", counts(characters), strict=True)),
            "alignment": [dict(zip(expected["alignment"][0], chunk, strict=True)) for chunk in chunks],
        }
    results = {text: plain(text, hypothesis, policy) for text in expansions(reference)}

    def best(unit: str, costs: Sequence[int]) -> list[dict]:
        winners = best_counts(reference, lambda text: results[text][unit].values(), costs)
        return [result for result in results.values() if tuple(result[unit].values()) in winners]

    by_words, by_characters = best("words", word_costs), best("characters", (1, 1, 1))
    assert all(result["reference"] == by_words[0]["reference"] for result in by_words), (reference, policy)
    assert all(result["characters"] == by_characters[0]["characters"] for result in by_characters), (reference, policy)
    return by_words[0] | {"characters": by_characters[0]["characters"]}
