"""Carry what a word alignment forgave over to characters, by writing each forgiven span the same on both sides."""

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
    Steps,
)
from arabicwer.text.selection import selected
from arabicwer.text.words import Words


def forgiven(words: Words, steps: Steps) -> Words:
    """The texts of a batch, with nothing left to tell them apart where their paths charge nothing.

    The hypothesis takes the reference's words for each edge. An optional word that was left out is dropped, or is put
    on both sides if it counted as a hit.

    >>> from arabicwer.text.alphabet import Alphabet
    >>> from arabicwer.text.normalizer import Normalizer
    >>> from arabicwer.text.table import Batch
    >>> words = Normalizer([]).encode(Batch(["um twenty five cats", "25 er cat"]), Alphabet())
    >>> forgiven(words, Steps.of(["x~ryS"])).texts()
    ['twenty five cats', 'twenty five cat']
    """
    if not steps.among(RULED).any():
        return words
    said = (~steps.among(HYPOTHESIS_ONLY)).cumsum() - 1
    heard = (~steps.among(REFERENCE_ONLY)).cumsum() - 1 + words.counts[: steps.pairs].sum()
    in_reference = ~steps.among(HYPOTHESIS_ONLY + UNCOUNTED) | steps.among(UNSAID)
    copied = steps.among(EDGE + JOINED_REFERENCE + OMITTED)
    in_hypothesis = ~steps.among(REFERENCE_ONLY + JOINED_HYPOTHESIS + PASSED) | copied
    kept = np.append(
        np.where(steps.among(UNSAID), heard, said)[in_reference], np.where(copied, said, heard)[in_hypothesis]
    )
    counts = np.append(
        *(np.bincount(steps.pair[side], minlength=steps.pairs) for side in (in_reference, in_hypothesis))
    )
    return selected(words, kept, counts)
