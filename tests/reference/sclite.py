"""sclite's alignment of a reference in its syntax, by the full matrix over the reference's words."""

import re

from numpy import float32

from .alignment import align, merge_runs

TIE_BREAK = ("substitution", "insertion", "deletion")


def network(tokens: list[str]) -> tuple[list[tuple[str, list[int]]], list[int]]:
    """Each word, after a first entry for the start, with the words that may come before it; and the last words."""
    words, before, groups = [("", [])], [0], []
    for token in tokens:
        if token == "{":
            groups.append((before, []))
        elif groups and token in ("/", "}"):
            groups[-1][1].extend(before)
            before = groups[-1][0] if token == "/" else groups.pop()[1]
        else:
            words.append((token, before))
            before = [len(words) - 1]
    return words, before


def bare(word: str) -> str:
    return re.sub("^-(?=.)|(?<=.)-$", "", re.sub(r"^\((.+)\)$", r"\1", word), count=1)


def pairing(word: str, heard: str) -> str:
    """The kind of step that takes both words."""
    if bare(word) == heard:
        return "equal"
    cut_short = word.rstrip(")").endswith("-") and heard.startswith(bare(word))
    return "edge" if cut_short or (word.startswith("-") and heard.endswith(bare(word))) else "substitute"


def walk(reference: str, hyp: list[str]) -> list[tuple[str, str, str]]:
    """The kind of each step, and the two words that it takes. Of equal costs the first wins, and costs are floats."""
    words, lasts = network(reference.split())
    cells = {(0, j): (float32(3 * j), "insert", (0, j - 1)) for j in range(len(hyp) + 1)}

    def cheapest(choices: list[int], j: int) -> tuple[int, int]:
        return min(((i, j) for i in choices), key=lambda cell: cells[cell][0])

    for i, (word, before) in enumerate(words[1:], 1):
        optional = re.fullmatch(r"\(.+\)", word)
        gap = (0.001, "nothing") if word == "@" else (2, "omitted") if optional else (3, "delete")
        for j in range(len(hyp) + 1):
            offers = [(*gap, cheapest(before, j))]
            if j:
                kind = pairing(word, hyp[j - 1])
                offers[:0] = (4 * (kind == "substitute"), kind, cheapest(before, j - 1)), (3, "insert", (i, j - 1))
            totals = [(cells[start][0] + float32(cost), kind, start) for cost, kind, start in offers]
            cells[i, j] = min(totals, key=lambda offer: offer[0])

    steps, cell = [], cheapest(lasts, len(hyp))
    while cell != (0, 0):
        _, kind, start = cells[cell]
        said, heard = bare(words[cell[0]][0]) * (kind != "insert"), "".join(hyp[start[1] : cell[1]])
        steps += [(kind, said, heard)] * (kind != "nothing")
        cell = start
    return steps[::-1]


def scored(reference: str, hypothesis: str) -> tuple[str, list[list], list[list], list[list]]:
    """The chosen reference, the steps of its words and of its characters, and the chunks of its words."""
    walked, steps, i, j = walk(reference, hypothesis.split()), [], 0, 0
    for kind, said, heard in walked:
        steps.append(["equal" if kind == "omitted" else kind, i, i := i + bool(said), j, j := j + bool(heard)])
    chosen = " ".join(said for _, said, _ in walked if said)
    forgiven = [said if kind in ("edge", "omitted") else heard for kind, said, heard in walked]
    return chosen, steps, align(chosen, " ".join(filter(None, forgiven)), TIE_BREAK), merge_runs(steps)
