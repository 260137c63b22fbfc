"""Figures for a paper: one column wide, and readable in grey. They use no global state of matplotlib's."""

import io
import textwrap
from collections.abc import Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np

from arabicwer.errors import ArabicwerError
from arabicwer.render.safe import visible
from arabicwer.render.tables import Rate

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

FORMATS = ("png", "svg", "pdf")
_WIDTH_INCHES, _FONT_POINTS, _DOTS_PER_INCH = 3.4, 7, 300
_INK, _LIGHT = "#0b5d4e", "#b9d3cb"
_MARKERS = "osD^vP<X>*"
_COLOURS = (_INK, "#d9822b", "#3b6fb6", "#7a7a7a", "#a23b72")
_FILLS = (
    (_INK, ""), ("#f2c28b", ""), ("#3b6fb6", "////"), ("white", "xxxx"),
    ("#a23b72", "...."), (_LIGHT, "\\\\\\\\"), ("#8c8c8c", ""), ("white", ""),
)  # fmt: skip
MAX_STACKED = len(_FILLS)
_ARABIC_FONTS = ("Noto Sans Arabic", "Noto Naskh Arabic", "Geeza Pro", "Segoe UI", "Arial")
"""DejaVu Sans, which comes with matplotlib, has Arabic's letters but not all of Urdu's."""
_LABEL_CHARACTERS = 28


def check_installed() -> None:
    """Raise an error that says what to install, if figures cannot be drawn."""
    try:
        import matplotlib
    except ModuleNotFoundError:
        version: tuple[object, ...] = ()
    else:
        version = matplotlib.__version_info__[:2]
    if version < (3, 11):
        cause = "Figures need matplotlib 3.11 or later, which shapes Arabic."
        raise ArabicwerError(
            cause, remedy='Run `pip install "matplotlib>=3.11"`, or install this package\'s extra `plot`.'
        )


def saved(figure: "Figure", format_: str) -> bytes:
    """A figure as a file in one of `FORMATS`."""
    data = io.BytesIO()
    figure.savefig(data, format=format_, dpi=_DOTS_PER_INCH)
    return data.getvalue()


def dots(rows: Sequence[str], series: Mapping[str, Sequence[Rate | None]], measure: str, source: str) -> "Figure":
    """A row for each name, with a marker and a 95% interval for each series. `source` names the policy and test set."""
    axes = _axes(len(rows) * (0.1 + 0.09 * len(series)), measure, source)
    for number, (name, rates) in enumerate(series.items()):
        colour, marker = _COLOURS[number % len(_COLOURS)], _MARKERS[number % len(_MARKERS)]
        height = (number + 0.5) / len(series) * 0.75 - 0.375
        shown = [(row + height, rate) for row, rate in enumerate(rates) if rate and rate.value is not None]
        for y, rate in shown:
            if rate.interval:
                axes.plot(np.multiply(rate.interval, 100), (y, y), color=colour, linewidth=0.8)
        values, heights = [100 * (rate.value or 0) for _, rate in shown], [y for y, _ in shown]
        face = "white" if number % 2 else colour
        axes.plot(
            values, heights, marker, color=colour, markerfacecolor=face, markersize=3.8, label=name, clip_on=False
        )
    for row in range(1, len(rows), 2):
        axes.axhspan(row - 0.5, row + 0.5, color="#f1f1f1", linewidth=0, zorder=0)
    return _finished(axes, rows, list(series) if len(series) > 1 else [])


def bars(rows: Sequence[str], series: Mapping[str, Sequence[float]], measure: str, source: str) -> "Figure":
    """A bar for each name, in which the series are stacked, with its total at its end."""
    axes, totals = _axes(len(rows) * (0.17 if len(series) == 1 else 0.26), measure, source), np.zeros(len(rows))
    for (name, values), (colour, hatch) in zip(series.items(), _FILLS, strict=False):
        style: dict[str, Any] = {
            "color": colour,
            "hatch": hatch,
            "edgecolor": "black",
            "linewidth": 0.3,
            "hatch_linewidth": 0.4,
        }
        axes.barh(range(len(rows)), values, 0.68, totals, label=name, **style)
        totals = totals + values
    for row, total in enumerate(totals):
        axes.annotate(
            f"{total:.1f}", (max(total, 0), row), (2, 0), textcoords="offset points", va="center", size=_FONT_POINTS
        )
    axes.set_xlim(min(totals.min(initial=0), 0), 1.14 * totals.max(initial=0) or 1)
    return _finished(axes, rows, list(series) if len(series) > 1 else [])


def matrix(cells: Mapping[tuple[str, str], int], names: tuple[str, str], source: str) -> "Figure":
    """Counts by row and column, each written in a cell that is darker the higher it is."""
    rows, columns = (list(dict.fromkeys(key[side] for key in cells)) for side in (0, 1))
    counts = np.array([[cells.get((row, column), 0) for column in columns] for row in rows]).reshape(
        len(rows), len(columns)
    )
    axes = _axes(0.2 * len(rows), names[1], source)
    axes.grid(visible=False)
    if counts.size:
        axes.pcolormesh(
            range(len(columns)),
            range(len(rows)),
            counts**0.5,
            cmap="Greys",
            vmin=0,
            edgecolors="#e4e4e4",
            linewidth=0.3,
        )
    for (row, column), count in np.ndenumerate(counts):
        if count:
            colour = "white" if count > 0.35 * counts.max() else "black"
            axes.text(column, row, f"{count:,}", ha="center", va="center", size=_FONT_POINTS - 1, color=colour)
    axes.set_xticks(range(len(columns)), columns, **_font("".join(columns), _FONT_POINTS + 2))
    axes.set_ylabel(names[0], size=_FONT_POINTS)
    figure = _finished(axes, rows, [], _FONT_POINTS + 2)
    axes.set_xlim(-0.5, max(len(columns), 1) - 0.5)
    return figure


def _axes(height: float, measure: str, source: str) -> "Axes":
    check_installed()
    from matplotlib.figure import Figure

    note = [line for part in visible(source).split("; ") for line in textwrap.wrap(part, 72)]
    figure = Figure((_WIDTH_INCHES, max(height, 0.4) + 0.55 + 0.1 * len(note)), layout="constrained")
    figure.supxlabel("\n".join(note), color="#444444", **_font("", _FONT_POINTS - 1.5))
    axes = figure.subplots()
    axes.set_xlabel(measure, **_font(measure))
    axes.tick_params(labelsize=_FONT_POINTS, length=0)
    axes.grid(axis="x", color="#d8d8d8", linewidth=0.4)
    axes.set_axisbelow(True)
    axes.spines[["top", "right", "bottom"]].set_visible(False)
    axes.spines["left"].set_linewidth(0.5)
    return axes


def _finished(axes: "Axes", rows: Sequence[str], legend: Sequence[str], points: float = _FONT_POINTS) -> "Figure":
    figure: Any = axes.figure
    axes.set_yticks(range(len(rows)), list(map(_label, rows)))
    axes.set_ylim(max(len(rows), 1) - 0.5, -0.5)
    axes.set_xlim(left=min(axes.get_xlim()[0], 0) if axes.containers else 0)
    for text in axes.get_yticklabels():
        text.set(verticalalignment="center", **_font(text.get_text(), points))
    if legend:
        handles: list[Any] = [*axes.containers] or [line for line in axes.lines if line.get_marker() != "None"]
        columns = max(1, min(len(legend), 56 // (7 + max(map(len, map(_label, legend))))))
        box = figure.legend(
            handles,
            list(map(_label, legend)),
            loc="outside upper center",
            ncols=columns,
            frameon=False,
            fontsize=_FONT_POINTS,
        )
        for text in box.get_texts():
            text.set(**_font(text.get_text()))
        figure.set_figheight(figure.get_figheight() + 0.1 + 0.15 * -(-len(legend) // columns))
    return figure


def _label(name: str) -> str:
    text = visible(name)
    return text if len(text) <= _LABEL_CHARACTERS else f"{text[:12]}…{text[13 - _LABEL_CHARACTERS :]}"


def _font(text: str, points: float = _FONT_POINTS) -> dict[str, Any]:
    """Users' text is never read as mathematics. A word in two fonts would not join, so Arabic takes its own first."""
    is_arabic = any("\u0600" <= char <= "\u06ff" for char in text)
    return {"size": points, "parse_math": False, **({"family": [*_arabic_fonts(), "DejaVu Sans"]} if is_arabic else {})}


@cache
def _arabic_fonts() -> list[str]:
    from matplotlib.font_manager import get_font_names

    return [name for name in _ARABIC_FONTS if name in get_font_names()]
