"""The guard behind every reader. It refuses text that is not speech, which would otherwise get a plausible score.

`patterns` has what speech cannot hold. `columns` looks at what the lines of a file have in common, `ends` at its first
and last rows, and `pairs` at how the two sides resemble each other once they are paired.
"""

from arabicwer.readers.guard.columns import check
from arabicwer.readers.guard.pairs import check_pairs

__all__ = ["check", "check_pairs"]
