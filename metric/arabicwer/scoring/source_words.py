"""Find the written words that each normalised word came from, by normalising each distinct written word alone."""

from collections.abc import Iterable, Sequence
from itertools import groupby, islice
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

from arabicwer.policy import Policy
from arabicwer.sequences import Indices, ranges
from arabicwer.text.alphabet import Alphabet
from arabicwer.text.engine.normalizer import Normalizer
from arabicwer.text.engine.table import Batch
from arabicwer.text.words import Words

_UNCHANGED = Normalizer([])


class WordIndex:
    """Numbers for words and phrases, in the order they are met. Zero is the empty string.

    >>> WordIndex().numbers(["b", "", "a", "b"]).tolist()
    [1, 0, 2, 1]
    """

    def __init__(self) -> None:
        self.words = [""]
        self._index = {"": 0}

    def numbers(self, words: Iterable[str]) -> Indices:
        """The number of each word."""
        index = self._index
        numbers = [index.setdefault(word, len(index)) for word in words]
        self.words += reversed(list(islice(reversed(index), len(index) - len(self.words))))
        return np.array(numbers, np.int32)

    def of(self, words: Words) -> Indices:
        """The number of each word of a batch."""
        numbers, distinct = words.distinct()
        return self.numbers(distinct).take(numbers)

    def renumbered(self, words: list[str], columns: Sequence[Indices]) -> list[Indices]:
        """Columns of numbers in other `words`, as numbers in this index, which gains only the words that they use."""
        used = np.flatnonzero(np.bincount(np.concatenate(columns)))
        numbers = np.zeros(len(words), np.int32)
        numbers[used] = self.numbers(map(words.__getitem__, used.tolist()))
        return [numbers[column] for column in columns]

    def phrases(self, words: Indices, starts: Indices, stops: Indices) -> Indices:
        """The number of each phrase `words[start:stop]`; zero where that is empty."""
        sizes = stops - starts
        numbers = np.zeros(len(sizes), np.int32)
        single = sizes == 1
        numbers[single] = words[starts[single]]
        longer = np.flatnonzero(sizes > 1)
        spans = zip(starts[longer].tolist(), stops[longer].tolist(), strict=True)
        numbers[longer] = self.numbers(" ".join([self.words[word] for word in words[a:b].tolist()]) for a, b in spans)
        return numbers


class Written(NamedTuple):
    """A batch's references and then its hypotheses, before normalising.

    Attributes:
        words: The written words.
        alone: What each distinct written word becomes by itself.
        which: The text of `alone` that belongs to each written word.
    """

    words: Words
    alone: Words
    which: Indices

    @classmethod
    def of(cls, references: list[str], hypotheses: list[str], policy: Policy) -> "Written":
        words = _UNCHANGED.encode(Batch(references + hypotheses), Alphabet())
        which, distinct = words.distinct()
        (for_references, for_hypotheses), alphabet = policy.normalizers, Alphabet()
        alone = for_references.encode(Batch(distinct), alphabet)
        if for_hypotheses is not for_references:
            alone += for_hypotheses.encode(Batch(distinct), alphabet)
            which = which + len(distinct) * (np.arange(len(which)) >= words.firsts[len(references)])
        alone.distinct()  # now, while this batch has a thread of its own
        return cls(words, alone, which)

    def origins(self, normalised: Words, numbers: Indices, vocabulary: WordIndex) -> tuple[Indices, Indices]:
        """The first written word of each normalised word, and the one after its last. `numbers` are of `normalised`."""
        sizes = self.alone.counts[self.which]
        pieces = vocabulary.of(self.alone)[ranges(self.alone.firsts[self.which], sizes)]
        owners = np.arange(len(sizes)).repeat(sizes)
        offsets = np.concatenate(([0], sizes.cumsum()))
        firsts, ends = offsets[self.words.firsts], offsets[self.words.firsts + self.words.counts]

        # In most texts, the words are simply the pieces of the written words, one after another.
        plain = ends - firsts == normalised.counts
        words, matched = (ranges(first[plain], normalised.counts[plain]) for first in (normalised.firsts, firsts))
        starts = np.zeros(len(numbers), np.intp)
        starts[words] = owners[matched]
        stops = starts + 1
        plain[normalised.firsts.searchsorted(words[pieces[matched] != numbers[words]], side="right") - 1] = False

        for text in np.flatnonzero(~plain & (normalised.counts > 0)).tolist():
            its_words = slice(normalised.firsts[text], normalised.firsts[text] + normalised.counts[text])
            its_pieces = slice(firsts[text], ends[text])
            spans = _spans(pieces[its_pieces].tolist(), owners[its_pieces].tolist(), numbers[its_words].tolist())
            starts[its_words], stops[its_words] = np.maximum(
                np.array(spans).T, self.words.firsts[text] + np.array([[0], [1]])
            )
        return starts, stops


def _spans(pieces: list[int], owners: list[int], words: list[int]) -> list[tuple[int, int]]:
    """Where a rule reads several words at once, all that it wrote comes from all that it read.

    >>> _spans(pieces=[5, 6, 7], owners=[0, 1, 2], words=[5, 9])
    [(0, 1), (1, 3)]
    """
    spans: list[tuple[int, int]] = []
    for equal, run in groupby(Levenshtein.opcodes(pieces, words), lambda block: block.tag == "equal"):
        blocks = list(run)
        sources, size = owners[blocks[0].src_start : blocks[-1].src_end], blocks[-1].dest_end - blocks[0].dest_start
        if equal or len(sources) == size:
            spans += [(owner, owner + 1) for owner in sources]
        elif sources:
            spans += [(sources[0], sources[-1] + 1)] * size
        else:
            spans += [spans[-1] if spans else (0, 0)] * size
    return spans
