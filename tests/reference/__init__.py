"""A plain, slow implementation of every policy, which the package is tested against.

It imports nothing from arabicwer and reads none of its policy files, so a mistake has to be made twice to go unseen.
Only the tables in policies/lexicons/ are shared.
"""

from .alignment import align, merge_runs
from .policies import POLICIES, normalize, score_pair, word_alignment
from .stages import MODES, STANDARD, standard

__all__ = [
    "MODES",
    "POLICIES",
    "STANDARD",
    "align",
    "merge_runs",
    "normalize",
    "score_pair",
    "standard",
    "word_alignment",
]
