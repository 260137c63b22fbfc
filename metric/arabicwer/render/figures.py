"""Numbers as every report writes them."""

from arabicwer.analysis.bootstrap import Interval


def points(difference: float | None) -> str:
    """A difference between rates, in percentage points.

    >>> points(0.0125)
    '1.25'
    """
    return "n/a" if difference is None else f"{100 * difference:.2f}"


def span(interval: Interval | None) -> str:
    """An interval, in percent or in points.

    >>> span((0.1, 0.25))
    '[10.00, 25.00]'
    """
    return "n/a" if interval is None else f"[{points(interval[0])}, {points(interval[1])}]"


def probability(p_value: float | None) -> str:
    """A p-value, to three places."""
    return "n/a" if p_value is None else f"{p_value:.3f}" if p_value >= 0.001 else "<0.001"
