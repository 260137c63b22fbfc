"""A batch of normalised pairs, as the rules read it."""

from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass, field

import numpy as np

from arabicwer.lazy import lazy
from arabicwer.rules.gaps import is_punctuated
from arabicwer.sequences import Flags, Indices, Sequences, code_points, ranges


@dataclass
class WordPairs:
    """The texts of a batch: its references, then as many hypotheses. A *position* counts words through all of them.

    Attributes:
        numbers: For each position, the word's index in `vocabulary`.
        vocabulary: The distinct words.
        counts: The number of words in each text.
        written: Each text before it was normalised.
        find_gaps: Works out the gaps of a text, given its number.
    """

    numbers: Indices
    vocabulary: list[str]
    counts: Indices
    written: Sequence[str]
    find_gaps: Callable[[int], list[str]]
    _gaps: dict[int, list[str]] = field(default_factory=dict)

    def __len__(self) -> int:
        """The number of pairs. The hypothesis of text `t` is text `t + len(pairs)`."""
        return len(self.counts) // 2

    @lazy
    def firsts(self) -> Indices:
        """The position of each text's first word."""
        return self.counts.cumsum() - self.counts

    @lazy
    def text_of(self) -> Indices:
        """The text of each position."""
        return np.arange(len(self.counts)).repeat(self.counts)

    @lazy
    def spellings(self) -> Sequences:
        """The code points of the vocabulary, for screening it with arrays. A space follows each word."""
        points = code_points(" ".join([*self.vocabulary, ""]))
        ends = (points == ord(" ")).nonzero()[0]
        lengths = np.diff(ends, prepend=-1) - 1
        return Sequences(points, ends - lengths, lengths)

    @lazy
    def index(self) -> dict[str, int]:
        """Each word's index in the vocabulary."""
        return dict(zip(self.vocabulary, range(len(self.vocabulary)), strict=True))

    def flags(self, test: Callable[[str], object]) -> Flags:
        """Test each word of the vocabulary. `flags[pairs.numbers]` spreads the answers over the positions."""
        return np.fromiter(map(test, self.vocabulary), bool, len(self.vocabulary))

    def among(self, words: Container[str]) -> Flags:
        """Which words of the vocabulary are in a set or a dict."""
        return self.flags(words.__contains__)

    def positions(self, flags: Flags) -> Indices:
        """Where the flagged words of the vocabulary stand, in rising order."""
        return flags.take(self.numbers).nonzero()[0]

    def texts_with(self, positions: Indices) -> Flags:
        """Which texts hold one of the positions. `.reshape(2, -1)` gives a row for each side."""
        held = np.zeros(len(self.counts), bool)
        held[self.text_of[positions]] = True
        return held

    def run(self, start: int, stop: int) -> list[str]:
        """The words from one position up to another."""
        return list(map(self.vocabulary.__getitem__, self.numbers[start:stop].tolist()))

    def words(self, text: int) -> list[str]:
        """The words of one text."""
        start = int(self.firsts[text])
        return self.run(start, start + int(self.counts[text]))

    def gaps(self, text: int) -> list[str]:
        """The spaces and removed marks before each word of one text, and after the last. See `gaps.GapFinder`.

        This is Python work for each text, so ask only about texts that have a candidate.
        """
        if text not in self._gaps:
            self._gaps[text] = self.find_gaps(text)
        return self._gaps[text]

    def gaps_within(self, start: int, stop: int) -> list[str]:
        """The gaps between the words from one position up to another of the same text."""
        text = int(self.text_of[start])
        first = int(self.firsts[text])
        return self.gaps(text)[start + 1 - first : stop - first]

    def is_unbroken(self, start: int, stop: int, allowed: Container[str] = ()) -> bool:
        """Whether no punctuation, other than an `allowed` gap, stands inside a run of words."""
        if stop - start == 1:
            return True
        return not any(is_punctuated(gap) and gap not in allowed for gap in self.gaps_within(start, stop))

    def part(self, texts: Indices, offsets: Indices, counts: Indices) -> "WordPairs":
        """Other pairs, of `counts` words from `offsets` in some texts, with a vocabulary of their own.

        Each keeps the whole of its text as `written`.
        """
        if len(texts) == len(self.counts) and (counts == self.counts).all() and (np.diff(texts) == 1).all():
            return self
        numbers = self.numbers[ranges(self.firsts[texts] + offsets, counts)]
        used = np.zeros(len(self.vocabulary), bool)
        used[numbers] = True
        vocabulary = list(map(self.vocabulary.__getitem__, used.nonzero()[0].tolist()))
        written = list(map(self.written.__getitem__, texts.tolist()))

        def find_gaps(text: int) -> list[str]:
            return self.gaps(int(texts[text]))[offsets[text] : offsets[text] + counts[text] + 1]

        return WordPairs((used.cumsum() - 1)[numbers], vocabulary, counts, written, find_gaps)
