"""Student's t distribution, for any degrees of freedom from one up, whole or not."""

import math
import sys

LEVEL = 0.05
_NORMAL_CRITICAL_VALUE = 1.959963984540054
_FRACTION_DEPTH = 60
"""Enough terms of the continued fraction for nine digits, whatever the degrees of freedom."""


def tail(t: float, freedom: float) -> float:
    """The chance of lying further from zero than `t`, on either side.

    >>> round(tail(2.228, 10), 3), round(tail(1, 1), 9), f"{tail(1000, 2):.3g}"
    (0.05, 0.5, '1e-06')
    """
    if not t:
        return 1.0
    total = freedom + t * t
    if abs(t) < _NORMAL_CRITICAL_VALUE:
        return 1 - _incomplete_beta(t * t / total, 0.5, freedom / 2)
    return max(_incomplete_beta(freedom / total, freedom / 2, 0.5), sys.float_info.min)


def critical_value(freedom: float) -> float:
    """The `t` whose tail is `LEVEL`. Newton's method climbs to it from the normal distribution's.

    >>> [round(critical_value(freedom), 3) for freedom in (1, 4, 30, 1e6)]
    [12.706, 2.776, 2.042, 1.96]
    """
    t, step = _NORMAL_CRITICAL_VALUE, math.inf
    while step > 1e-7:
        step = (tail(t, freedom) - LEVEL) / (2 * _density(t, freedom))
        t += step
    return t


def _density(t: float, freedom: float) -> float:
    log_height = -(freedom + 1) / 2 * math.log1p(t * t / freedom)
    return math.exp(log_height - _log_beta(freedom / 2, 0.5)) / math.sqrt(freedom)


def _log_beta(a: float, b: float) -> float:
    return math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)


def _incomplete_beta(x: float, a: float, b: float) -> float:
    """The regularised incomplete beta function, by its continued fraction, evaluated from the last term back."""
    fraction = 1.0
    for m in reversed(range(_FRACTION_DEPTH)):
        even = (m + 1) * (b - m - 1) * x / ((a + 2 * m + 1) * (a + 2 * m + 2))
        odd = -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1))
        fraction = 1 + odd / (1 + even / fraction)
    return math.exp(a * math.log(x) + b * math.log1p(-x) - _log_beta(a, b)) / (a * fraction)
