"""Levenshtein alignment by the full matrix.

A step is `[kind, ref_start, ref_end, hyp_start, hyp_end]`, of kind equal, edge, optional, substitute, delete or insert.
"""

import string
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import pairwise, product

INSERTION_FIRST = ("insertion", "deletion", "substitution")
SUBSTITUTION_FIRST = ("substitution", "deletion", "insertion")


def align(
    ref: Sequence[str],
    hyp: Sequence[str],
    tie_break: Sequence[str] = INSERTION_FIRST,
    costs: Sequence[int] = (1, 1, 1),
    spacing: str = "strict",
    edges: Iterable[tuple[int, int, int, int]] = (),
    optional_ref: Container[int] = (),
    optional_hyp: Container[int] = (),
) -> list[list]:
    """Walk back from the end of both sequences, taking the first step that stays on a cheapest path.

    The order is a hit, an edge, a respacing, an optional word of the reference, one of the hypothesis, and then the
    edits as `tie_break` lists them. `costs` are those of a substitution, a deletion and an insertion. `spacing` is
    `strict`, `compounds` or `any`: see `respacing`. An edge is (i, j, end_i, end_j), and optional words are indices.
    """
    substitution, deletion, insertion = costs
    starts = defaultdict(list)
    for i, j, *end in edges:
        starts[tuple(end)].append((i, j))

    def steps_into(i: int, j: int) -> Iterator[tuple[str, tuple[int, int], int]]:
        """Every step that ends at cell (i, j), the preferred first, as its kind, its first cell and its cost."""
        same = i and j and ref[i - 1] == hyp[j - 1]
        if same:
            yield "equal", (i - 1, j - 1), 0
        for start in starts.get((i, j), ()):
            yield "edge", start, 0
        if not same and spacing != "strict" and (start := respacing(ref[:i], hyp[:j], spacing)):
            yield "equal", start, 0
        if i - 1 in optional_ref:
            yield "optional", (i - 1, j), 0
        if j - 1 in optional_hyp:
            yield "optional", (i, j - 1), 0
        edits = {
            "substitution": i and j and not same and ("substitute", (i - 1, j - 1), substitution),
            "deletion": i and ("delete", (i - 1, j), deletion),
            "insertion": j and ("insert", (i, j - 1), insertion),
        }
        yield from filter(None, map(edits.get, tie_break))

    distance = {}
    for cell in product(range(len(ref) + 1), range(len(hyp) + 1)):
        distance[cell] = min((distance[start] + cost for _, start, cost in steps_into(*cell)), default=0)

    path = []
    end = (len(ref), len(hyp))
    while end != (0, 0):
        kind, start = next(
            (kind, start) for kind, start, cost in steps_into(*end) if distance[start] + cost == distance[end]
        )
        path.append([kind, start[0], end[0], start[1], end[1]])
        end = start
    return path[::-1]


def counts(steps: list[list]) -> tuple[int, int, int, int]:
    """N, S, D and I. An optional word that is left out is not in N."""
    kinds = [step[0] for step in steps]
    size = sum(ref_end - ref_start for kind, ref_start, ref_end, _, _ in steps if kind != "optional")
    return size, kinds.count("substitute"), kinds.count("delete"), kinds.count("insert")


def forgiven(ref: Sequence[str], hyp: Sequence[str], steps: list[list]) -> tuple[list[str], list[str]]:
    """The words whose characters are counted: without optional ones left out, and with the reference's for an edge."""
    said, heard = [], []
    for kind, ref_start, ref_end, hyp_start, hyp_end in steps:
        if kind != "optional":
            said += ref[ref_start:ref_end]
            heard += ref[ref_start:ref_end] if kind == "edge" else hyp[hyp_start:hyp_end]
    return said, heard


def respacing(ref: Sequence[str], hyp: Sequence[str], spacing: str) -> tuple[int, int] | None:
    """Where the shortest runs of last words that spell the same on both sides start, if they may count as equal.

    Longer runs would share an inner word boundary. Under `compounds`, one of the runs must be a single word.
    """
    i, j = len(ref) - 1, len(hyp) - 1
    while i >= 0 and j >= 0:
        ref_run, hyp_run = ref[i:], hyp[j:]
        ref_text, hyp_text = "".join(ref_run), "".join(hyp_run)
        if ref_text == hyp_text:
            allowed = {"any": True, "compounds": len(ref_run) == 1 or len(hyp_run) == 1}[spacing]
            return (i, j) if allowed and not joins_digits(ref_run) and not joins_digits(hyp_run) else None
        if ref_text.endswith(hyp_text):
            j -= 1
        elif hyp_text.endswith(ref_text):
            i -= 1
        else:
            break
    return None


def joins_digits(words: Sequence[str]) -> bool:
    """Whether closing the spaces would make one number out of two."""
    return any(left[-1] in string.digits and right[0] in string.digits for left, right in pairwise(words))


def merge_runs(steps: list[list]) -> list[list]:
    """Merge neighbouring steps of one kind into chunks. An edge or a respacing stays a chunk of its own.

    All that costs nothing is called equal.
    """
    chunks = []
    last = None
    for kind, ref_start, ref_end, hyp_start, hyp_end in steps:
        shape = kind, ref_end - ref_start, hyp_end - hyp_start
        if shape == last and kind != "edge" and max(shape[1:]) == 1:
            chunks[-1][2], chunks[-1][4] = ref_end, hyp_end
        else:
            chunks.append(["equal" if kind in ("edge", "optional") else kind, ref_start, ref_end, hyp_start, hyp_end])
        last = shape
    return chunks
