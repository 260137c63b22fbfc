"""Sets of characters, held as sorted range edges."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property


@dataclass(frozen=True)
class CharSet:
    """The code points from `edges[0]` up to `edges[1]`, from `edges[2]` up to `edges[3]`, and so on."""

    edges: tuple[int, ...] = ()

    @classmethod
    def between(cls, first: int, last: int) -> "CharSet":
        return cls((first, last + 1))

    @classmethod
    def of(cls, characters: Iterable[str]) -> "CharSet":
        return cls.union(cls.between(point, point) for point in map(ord, characters))

    @classmethod
    def union(cls, sets: Iterable["CharSet"]) -> "CharSet":
        filled = [members for members in sets if members.edges]
        if len(filled) == 1:
            return filled[0]
        edges: list[int] = []
        for start, stop in sorted(span for members in filled for span in members.spans):
            if edges and start <= edges[-1]:
                edges[-1] = max(edges[-1], stop)
            else:
                edges += (start, stop)
        return cls(tuple(edges))

    @property
    def spans(self) -> list[tuple[int, int]]:
        return list(zip(self.edges[::2], self.edges[1::2], strict=True))

    @cached_property
    def pattern(self) -> str:
        """The set as a character class of the `re` module."""
        ranges = "".join(f"\\U{start:08x}-\\U{stop - 1:08x}" for start, stop in self.spans)
        return f"[{ranges}]" if ranges else "(?!)"

    def __contains__(self, char: str) -> bool:
        return bisect_right(self.edges, ord(char)) % 2 == 1

    def __invert__(self) -> "CharSet":
        return CharSet(tuple(sorted(set(self.edges) ^ {0, 0x110000})))

    def __or__(self, other: "CharSet") -> "CharSet":
        return CharSet.union((self, other))

    def __sub__(self, other: "CharSet") -> "CharSet":
        return ~(~self | other) if other.edges else self


EVERYTHING = ~CharSet()
