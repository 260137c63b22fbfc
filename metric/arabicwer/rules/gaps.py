"""Recover the punctuation that stood between the words of a normalised text.

Normalising is fast because it keeps no positions. Few texts ever need them, so they are worked out here, on demand and
for any policy: cut the written text at the marks that the policy removes, and normalise the pieces one by one.
"""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import accumulate

from rapidfuzz.distance import Indel

from arabicwer.text.steps import Translation
from arabicwer.text.unicode import characters

JOINING_BREAKS = "\N{ZERO WIDTH NON-JOINER}\N{ZERO WIDTH SPACE}"
"""Invisible characters that some policies turn into a space."""
_UNSEEN = str.maketrans("", "", JOINING_BREAKS + "[]")
_WITHIN_WORDS = JOINING_BREAKS + "[]()'\"«»“”‘’-\N{HYPHEN}\N{NON-BREAKING HYPHEN}"


class GapFinder:
    """Finds the gaps of texts under one normaliser.

    Args:
        normalize: From a text to its words.
        annotations: The steps that delete annotation. It is not speech, so its marks part no words.

    >>> find = GapFinder(lambda text: re.findall(r"\\w+", text))
    >>> find("At 3:30, (or so)", ["At", "3", "30", "or", "so"])
    ['', ' ', ':', ', (', ' ', ')']
    """

    def __init__(self, normalize: Callable[[str], list[str]], annotations: Sequence[Callable[[str], str]] = ()) -> None:
        self._normalize, self._annotations = normalize, annotations
        self._removed_marks = Translation(lambda char: char if self._is_removed(char) else "")

    def _is_removed(self, mark: str) -> bool:
        if mark in JOINING_BREAKS:
            return len(self._normalize(f"ب{mark}ب")) > 1
        return mark in characters("{P} {S}") and not self._normalize(mark)

    def __call__(self, written: str, words: list[str]) -> list[str]:
        """What was written before each of the text's normalised `words`, and after the last.

        White space alone is given as one space, and as nothing at either end. A gap with marks keeps its spaces.
        """
        gaps = ["", *[" "] * (len(words) - 1), ""] if words else [""]
        if written.replace(" ", "").isalpha():
            return gaps
        for delete_annotation in self._annotations:
            written = delete_annotation(written)
        removed = "".join(sorted(set(written.translate(self._removed_marks))))
        if not removed:
            return gaps
        pieces = _cutter(removed).split(written)
        found: list[str] = []
        marked: dict[int, str] = {}
        for piece, gap in zip(pieces[::2], [*pieces[1::2], ""], strict=True):
            found += self._normalize(piece)
            if gap:
                marked[len(found)] = marked.get(len(found), "") + gap
        for at, gap in (marked if found == words else _moved(marked, found, words)).items():
            gaps[at] = gap
        return gaps


@lru_cache(maxsize=1024)
def _cutter(marks: str) -> re.Pattern[str]:
    """Matches a run of white space and `marks` that holds a mark. It starts only where such a run starts."""
    marks = re.escape(marks)
    return re.compile(rf"((?<!\s)\s*+[{marks}][\s{marks}]*+)")


def _moved(marked: dict[int, str], found: list[str], words: list[str]) -> dict[int, str]:
    """Carry gaps over to the real words, where some step looked across a mark and so made other words than `found`.

    Words that are the same in both lists anchor the rest. Between anchors, a gap goes to the boundary that has as many
    letters and digits before it; if there is none, its mark stood inside a word.
    """
    places: dict[int, int] = {}
    found_at = words_at = 0
    for block in Indel.opcodes(found, words).as_matching_blocks():
        boundaries = {size: at for at, size in enumerate(_letters_before(words[words_at : block.b]), words_at)}
        sizes = enumerate(_letters_before(found[found_at : block.a]), found_at)
        places |= {at: boundaries[size] for at, size in sizes if size in boundaries}
        places |= {block.a + step: block.b + step for step in range(block.size + 1)}
        found_at, words_at = block.a + block.size, block.b + block.size
    moved: dict[int, str] = {}
    for at, gap in marked.items():
        if at in places:
            moved[places[at]] = moved.get(places[at], "") + gap
    return moved


def _letters_before(words: list[str]) -> list[int]:
    return [0, *accumulate(sum(map(str.isalnum, word)) for word in words)]


def is_punctuated(gap: str) -> bool:
    """Whether a gap parts its words by more than a space does.

    Square brackets do not, as they mark English in Mixat. Nor do a hyphen, an apostrophe, quotes or round brackets
    that touch both words.

    >>> [is_punctuated(gap) for gap in (" ", "[", "-", " - ", ", ", ":")]
    [False, False, False, True, True, True]
    """
    return gap != " " and bool(gap.strip(_WITHIN_WORDS)) and bool(gap.translate(_UNSEEN).strip())
