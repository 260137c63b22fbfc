"""The route from a batch to its alignment, which the API spares few pairs."""

from arabicwer.scoring.counting import align
from arabicwer.scoring.pairs import Pairs, prepare


def aligned(references, hypotheses, policy, unit="word", alternatives=False):
    return align(prepare(Pairs(references, hypotheses, alternatives), policy), unit)
