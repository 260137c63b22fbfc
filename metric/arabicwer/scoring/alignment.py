"""The errors, the counts and the paths of prepared pairs, each at the least work that makes it exact."""

import numpy as np

from arabicwer.align.path import (
    EDGE,
    HYPOTHESIS_ONLY,
    JOINED_HYPOTHESIS,
    JOINED_REFERENCE,
    OMITTED,
    PASSED,
    REFERENCE_ONLY,
    RULED,
    UNCOUNTED,
    UNSAID,
    Rules,
    Steps,
    Unit,
)
from arabicwer.align.plain import PlainAligner, path_array
from arabicwer.lazy import lazy
from arabicwer.scoring.normalizing import counted_spaces
from arabicwer.scoring.pairs import Prepared
from arabicwer.scoring.reuse import PlainTexts
from arabicwer.sequences import Indices
from arabicwer.text.words import Words, selected


class Alignment:
    """How some pairs align, by words or by characters. The counts are always those of the paths.

    References may branch only if the policy takes them word by word, and their alternatives are chosen by words.
    `counting.align` sees to that.
    """

    def __init__(self, prepared: Prepared, unit: Unit) -> None:
        self._prepared, self._unit = prepared, unit
        self._memory, self._size = prepared.pairs.memory, len(prepared.pairs.references)
        self._is_graph = unit == "word" and prepared.is_graph
        self._copies_words = unit == "char" and bool(prepared.policy.has_equivalences or prepared.items)

    def errors(self) -> Indices:
        """Two rows, with a column for each pair: N, and S + D + I."""
        if self._is_graph:
            return self._prepared.graph_aligner.errors()
        return self._memory.do(PlainAligner.errors, self.plain)

    def counts(self) -> Indices:
        """Four rows, with a column for each pair: N, S, D and I."""
        if self._is_graph:
            return self._prepared.graph_aligner.counts()
        return self._memory.do(PlainAligner.counts, self.plain)

    @lazy
    def paths(self) -> list[str]:
        """A string of steps for each pair. `align.path` lists the letters."""
        if self._is_graph:
            return self._prepared.graph_aligner.paths()
        return self._memory.do(path_array, self.plain).tolist()

    def rules(self) -> list[str]:
        """The rule that allowed each step of all the paths that has one, in order."""
        return self._prepared.graph_aligner.rule_names() if self._is_graph else []

    def word_paths(self) -> list[str] | None:
        """For characters, the word alignments, if they could forgive anything."""
        return self._prepared.graph_aligner.paths() if self._copies_words else None

    @lazy
    def words(self) -> Words:
        """The normalised references and hypotheses. For characters, what the words forgave is alike on both sides."""
        words = self._prepared.words
        return _as_forgiven(words, self._prepared.graph_aligner.steps()) if self._copies_words else words

    @lazy
    def plain(self) -> PlainTexts:
        """What the plain aligners are given. Costs are for words; characters take only the tie-break."""
        policy = self._prepared.policy
        if self._unit == "word":
            return PlainTexts(self.words, "word", policy.alignment, None)
        return PlainTexts(self.words, "char", Rules(policy.alignment.tie_break), counted_spaces(self.words, policy))

    def texts(self) -> tuple[list[str], list[str]]:
        """The normalised references and hypotheses; for characters, with only the spaces that count."""
        texts = self.words.texts(self.plain.spaces)
        return texts[: self._size], texts[self._size :]

    def written(self) -> tuple[list[str], list[str]]:
        """The written references and hypotheses, with only the chosen alternatives and no syntax."""
        texts = self._prepared.written
        return texts[: self._size], texts[self._size :]


def _as_forgiven(words: Words, steps: Steps) -> Words:
    """The texts of a batch, with nothing left to tell them apart where their paths charge nothing.

    The hypothesis takes the reference's words for each edge. An optional word that was left out is dropped, or is put
    on both sides if it counted as a hit.

    >>> from arabicwer.text.alphabet import Alphabet
    >>> from arabicwer.text.engine.normalizer import Normalizer
    >>> from arabicwer.text.engine.table import Batch
    >>> words = Normalizer([]).encode(Batch(["um twenty five cats", "25 er cat"]), Alphabet())
    >>> _as_forgiven(words, Steps.of(["x~ryS"])).texts()
    ['twenty five cats', 'twenty five cat']
    """
    if not steps.among(RULED).any():
        return words
    reference_word = (~steps.among(HYPOTHESIS_ONLY)).cumsum() - 1
    hypothesis_word = (~steps.among(REFERENCE_ONLY)).cumsum() - 1 + words.counts[: steps.pairs].sum()
    in_reference = ~steps.among(HYPOTHESIS_ONLY + UNCOUNTED) | steps.among(UNSAID)
    copied = steps.among(EDGE + JOINED_REFERENCE + OMITTED)
    in_hypothesis = ~steps.among(REFERENCE_ONLY + JOINED_HYPOTHESIS + PASSED) | copied
    kept = np.append(
        np.where(steps.among(UNSAID), hypothesis_word, reference_word)[in_reference],
        np.where(copied, reference_word, hypothesis_word)[in_hypothesis],
    )
    counts = np.append(
        *(np.bincount(steps.pair[side], minlength=steps.pairs) for side in (in_reference, in_hypothesis))
    )
    return selected(words, kept, counts)
