"""Tables and paragraphs, and the three ways to write them: for a terminal, in Markdown and in LaTeX."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from arabicwer.analysis.bootstrap import Interval
from arabicwer.render.figures import span
from arabicwer.render.safe import visible
from arabicwer.scoring.result import percent


class Rate(NamedTuple):
    """A cell with a rate, its interval, and its mark in a standing."""

    value: float | None
    interval: Interval | None = None
    mark: str = ""


Cell = str | int | Rate


class Sheet(NamedTuple):
    """A table.

    Attributes:
        layout: A `<` or a `>` for each column, which aligns it.
        header: The names of the columns.
        rows: The cells.
        caption: What it shows and under which policy, so that it can stand alone in a paper.
        heading: What a terminal shows above it, where the caption would repeat the lines around it.
        names_last: Whether a terminal moves the first column to the end, where right-to-left names disturb no other.
    """

    layout: str
    header: Sequence[Cell]
    rows: Sequence[Sequence[Cell]]
    caption: str
    heading: str = ""
    names_last: bool = False


Block = Sheet | list[str]
"""A table, or some lines."""

BEST, CLOSE = "*", "†"
_MARKS = {"best": BEST, "close": CLOSE, "": ""}


def _plain(cell: object) -> str:
    if isinstance(cell, Rate):
        return percent(cell.value) + _MARKS[cell.mark] + (f" {span(cell.interval)}" if cell.interval else "")
    return f"{cell:,}" if isinstance(cell, int) else visible(str(cell))


def table(layout: str, rows: Iterable[Sequence[object]]) -> str:
    """Rows in aligned columns.

    >>> print(table("<>", [["name", "N"], ["a", 1200]]))
    name      N
    a     1,200
    """
    cells = [list(map(_plain, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map("{:{}{}}".format, row, layout, widths)).rstrip() for row in cells)


def as_text(blocks: Iterable[Block]) -> str:
    """For a terminal."""
    return "\n\n".join(_text_table(b) if isinstance(b, Sheet) else "\n".join(map(visible, b)) for b in blocks if b)


def _text_table(sheet: Sheet) -> str:
    columns = list(map(_lined_up, zip(sheet.header, *sheet.rows, strict=True)))
    turn = int(sheet.names_last)
    body = table(sheet.layout[turn:] + sheet.layout[:turn], zip(*columns[turn:], *columns[:turn], strict=True))
    return f"{visible(sheet.heading)}\n{body}" if sheet.heading else body


def _lined_up(column: Sequence[Cell]) -> list[Cell]:
    """Pad marks and intervals, so that the rates of a column stand under one another."""
    tails = {cell: _plain(cell).removeprefix(percent(cell.value)) for cell in column if isinstance(cell, Rate)}
    marked = any(cell.mark for cell in tails)
    tails = {cell: " " * (marked and not cell.mark) + tail for cell, tail in tails.items()}
    width = max(map(len, tails.values()), default=0)
    return [percent(cell.value) + tails[cell].ljust(width) if isinstance(cell, Rate) else cell for cell in column]


def as_markdown(blocks: Iterable[Block]) -> str:
    """As GitHub and the Hub show it."""
    parts = (_markdown_table(b) if isinstance(b, Sheet) else "  \n".join(map(_markdown, b)) for b in blocks if b)
    return "\n\n".join(parts) + "\n"


def _markdown_table(sheet: Sheet) -> str:
    header, *rows = (map(_markdown, row) for row in (sheet.header, *sheet.rows))
    rules = (":--" if side == "<" else "--:" for side in sheet.layout)
    return "\n".join([*(f"| {' | '.join(row)} |" for row in (header, rules, *rows)), "", _markdown(sheet.caption)])


def _markdown(cell: Cell) -> str:
    if not isinstance(cell, Rate):
        return re.sub(r"[\\`*_\[\]<>|&~$]|^[#+=-]", r"\\\g<0>", _plain(cell))
    rate = f"**{percent(cell.value)}**" if cell.mark == "best" else percent(cell.value) + _MARKS[cell.mark]
    return f"{rate} {span(cell.interval)}" if cell.interval else rate


_LATEX = {
    **{ord(char): "\\" + char for char in "{}$&#_%"},
    **{ord(char): f"{{{char}}}" for char in "[]*"},  # at the start of a row they would belong to the \\ before them
    **str.maketrans({"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}),
    **str.maketrans({"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", CLOSE: r"\dag{}"}),
}


def as_latex(blocks: Iterable[Block]) -> str:
    """A floating booktabs table for each sheet. Other lines become comments."""
    parts = (_latex_table(b) if isinstance(b, Sheet) else "\n".join(f"% {visible(x)}" for x in b) for b in blocks if b)
    return "\n\n".join([r"% Needs \usepackage{booktabs}; Arabic script also needs XeLaTeX or LuaLaTeX.", *parts]) + "\n"


def _latex_table(sheet: Sheet) -> str:
    def line(cells: Iterable[str]) -> str:
        return " & ".join(cells) + r" \\"

    body = []
    for row in sheet.rows:  # intervals go under their rates, or the table would outgrow the page
        body.append(line(map(_latex, row)))
        intervals = [cell.interval if isinstance(cell, Rate) else None for cell in row]
        if any(intervals):
            body.append(line(rf"{{\scriptsize {span(interval)}}}" if interval else "" for interval in intervals))
    # A hash cannot be broken, so the line before it may end short.
    caption = re.sub("[0-9a-f]{64}", r"\\hfil\\penalty0\\hfilneg{\\scriptsize\\texttt{\g<0>}}", _latex(sheet.caption))
    columns = sheet.layout.replace("<", "l").replace(">", "r")
    opening = [
        r"\begin{table}",
        r"\centering\small\setlength{\tabcolsep}{4pt}",
        rf"\caption{{{caption}}}\smallskip",
        rf"\begin{{tabular}}{{{columns}}}",
    ]
    header = [r"\toprule", line(map(_latex, sheet.header)), r"\midrule"]
    return "\n".join([*opening, *header, *body, r"\bottomrule", r"\end{tabular}", r"\end{table}"])


def _latex(cell: Cell) -> str:
    if isinstance(cell, Rate) and cell.mark == "best":
        return rf"\textbf{{{_latex(Rate(cell.value))}}}"
    return _plain(cell._replace(interval=None) if isinstance(cell, Rate) else cell).translate(_LATEX)
