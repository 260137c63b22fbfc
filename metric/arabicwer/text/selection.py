"""Make new texts from the words of a batch, without normalising them again."""

import numpy as np

from arabicwer.sequences import Indices, Sequences
from arabicwer.text.alphabet import END, SPACE
from arabicwer.text.words import Words


def selected(words: Words, kept: Indices, counts: Indices) -> Words:
    """Texts that are made of the words `kept`, in that order, with `counts` words in each."""
    spelled = Sequences(words.symbols, words.starts[kept], words.lengths[kept] + 1).packed()
    boundaries = np.append(spelled.starts, len(spelled.values))[np.append(0, counts.cumsum())]
    return Words.split(np.insert(np.maximum(spelled.values, SPACE), boundaries, END), words.alphabet)
