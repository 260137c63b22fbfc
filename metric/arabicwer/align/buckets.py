"""Sort a batch's pairs into buckets of like size. That changes the time taken, never the result.

Lanes cost much to start and little for each pair, and every lane is as slow as the largest.
"""

import numpy as np

from arabicwer.sequences import Indices


def size_class(sizes: Indices, smallest: int, ratio: float) -> Indices:
    """Zero up to the smallest size, and one more each time that the size grows by the ratio.

    >>> size_class(np.array([0, 8, 9, 16, 17]), smallest=8, ratio=2).tolist()
    [0, 0, 1, 1, 2]
    """
    return (smallest * ratio ** np.arange(48)).searchsorted(sizes)


def buckets(classes: Indices) -> list[Indices]:
    """The places of each class that occurs.

    >>> [bucket.tolist() for bucket in buckets(np.array([3, 0, 3]))]
    [[1], [0, 2]]
    """
    return [(classes == each).nonzero()[0] for each in np.bincount(classes).nonzero()[0]]
