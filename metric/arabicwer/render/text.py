"""Tables and paragraphs for a terminal, in Markdown and in LaTeX."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from arabicwer.render.safe import visible
from arabicwer.render.tables import Rate, Table, span, starred
from arabicwer.scoring.score import percent
from arabicwer.scoring.word_table import ERRORS, WordTable

Block = Table | list[str]
"""A table, or some lines."""

BEST, CLOSE = "*", "†"
_MARKS = {"best": BEST, "close": CLOSE, "": ""}
_LATEX = {
    **{ord(char): "\\" + char for char in "{}$&#_%"},
    **{ord(char): f"{{{char}}}" for char in "[]*"},  # at the start of a row they would belong to the \\ before them
    **str.maketrans({"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}),
    **str.maketrans({"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", CLOSE: r"\dag{}"}),
}


def as_text(blocks: Iterable[Block]) -> str:
    """For a terminal."""
    return _joined(blocks, _text_table, lambda lines: "\n".join(map(visible, lines)))


def as_markdown(blocks: Iterable[Block]) -> str:
    """As GitHub and the Hub show it."""
    return _joined(blocks, _markdown_table, lambda lines: "  \n".join(map(_markdown, lines))) + "\n"


def as_latex(blocks: Iterable[Block]) -> str:
    """A floating booktabs table for each table. Other lines become comments."""
    body = _joined(blocks, _latex_table, lambda lines: "\n".join(f"% {visible(line)}" for line in lines))
    return f"% Needs \\usepackage{{booktabs}}; Arabic script also needs XeLaTeX or LuaLaTeX.\n\n{body}\n"


def grid(layout: str, rows: Iterable[Sequence[object]]) -> str:
    """Rows in aligned columns. `layout` has a `<` or a `>` for each.

    >>> print(grid("<>", [["name", "N"], ["a", 1200]]))
    name      N
    a     1,200
    """
    cells = [list(map(_plain, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map("{:{}{}}".format, row, layout, widths)).rstrip() for row in cells)


def _joined(blocks: Iterable[Block], table: Callable[[Table], str], lines: Callable[[list[str]], str]) -> str:
    return "\n\n".join(table(block) if isinstance(block, Table) else lines(block) for block in blocks if block)


def _cells(table: Table) -> tuple[str, list[list[object]]]:
    """The layout of the columns that text shows, and their rows, the header first."""
    columns = [column for column in table.columns if column.text is not None]
    layout = "".join(">" if column.style in ("number", "count") else "<" for column in columns)
    header: list[object] = [column.text for column in columns]
    return layout, [header, *([column.cell(row) for column in columns] for row in table.rows)]


def _plain(cell: object) -> str:
    if isinstance(cell, Rate):
        return percent(cell.value) + _after_rate(cell)
    if isinstance(cell, int):
        return f"{cell:,}"
    return "" if cell is None else visible(str(cell))


def _after_rate(cell: Rate) -> str:
    return _MARKS[cell.mark] + (f" {span(cell.interval)}" if cell.interval else "")


def _text_table(table: Table) -> str:
    layout, rows = _cells(table)
    columns = list(map(_lined_up, zip(*rows, strict=True)))
    if table.names_last:
        layout, columns = layout[1:] + layout[0], [*columns[1:], columns[0]]
    body = grid(layout, zip(*columns, strict=True))
    return f"{visible(table.heading)}\n{body}" if table.heading else body


def _lined_up(column: Sequence[object]) -> list[object]:
    """Pad marks and intervals, so that the rates of a column stand under one another."""
    tails = {cell: _after_rate(cell) for cell in column if isinstance(cell, Rate)}
    if any(cell.mark for cell in tails):
        tails = {cell: tail if cell.mark else f" {tail}" for cell, tail in tails.items()}
    width = max(map(len, tails.values()), default=0)
    return [percent(cell.value) + tails[cell].ljust(width) if isinstance(cell, Rate) else cell for cell in column]


def _markdown_table(table: Table) -> str:
    layout, cells = _cells(table)
    header, *rows = (map(_markdown, row) for row in cells)
    rules = (":--" if side == "<" else "--:" for side in layout)
    lines = [f"| {' | '.join(row)} |" for row in (header, rules, *rows)]
    return "\n".join([*lines, "", _markdown(table.caption)] if table.caption else lines)


def _markdown(cell: object) -> str:
    if not isinstance(cell, Rate):
        return re.sub(r"[\\`*_\[\]<>|&~$]|^[#+=-]", r"\\\g<0>", _plain(cell))
    if cell.mark == "best":
        return f"**{percent(cell.value)}**{_after_rate(cell._replace(mark=''))}"
    return _plain(cell)


def _latex_table(table: Table) -> str:
    def line(cells: Iterable[str]) -> str:
        return " & ".join(cells) + r" \\"

    layout, (header, *rows) = _cells(table)
    body = []
    for row in rows:  # intervals go under their rates, or the table would outgrow the page
        body.append(line(map(_latex, row)))
        intervals = [cell.interval if isinstance(cell, Rate) else None for cell in row]
        if any(intervals):
            body.append(line(rf"{{\scriptsize {span(interval)}}}" if interval else "" for interval in intervals))
    # A hash cannot be broken, so the line before it may end short.
    caption = re.sub("[0-9a-f]{64}", r"\\hfil\\penalty0\\hfilneg{\\scriptsize\\texttt{\g<0>}}", _latex(table.caption))
    lines = [
        r"\begin{table}",
        r"\centering\small\setlength{\tabcolsep}{4pt}",
        rf"\caption{{{caption}}}\smallskip",
        rf"\begin{{tabular}}{{{layout.replace('<', 'l').replace('>', 'r')}}}",
        r"\toprule",
        line(map(_latex, header)),
        r"\midrule",
        *body,
        r"\bottomrule",
        r"\end{tabular}",
        r"\end{table}",
    ]
    return "\n".join(lines)


def _latex(cell: object) -> str:
    if isinstance(cell, Rate) and cell.mark == "best":
        return rf"\textbf{{{_latex(Rate(cell.value))}}}"
    return _plain(cell._replace(interval=None) if isinstance(cell, Rate) else cell).translate(_LATEX)


def as_alignments(words: WordTable) -> Iterator[str]:
    """Each pair with a line for each segment, so that neither direction of writing can shuffle the columns."""
    segments, names = words.segments, words.corpus.names()
    bounds = segments.utterance.searchsorted(np.arange(len(names) + 1)).tolist()
    path = words.rows.operation.tobytes().decode()
    for name, start, stop in zip(names, bounds, bounds[1:], strict=False):
        written = words.texts(segments.reference[start:stop]), words.texts(segments.hypothesis[start:stop])
        places = segments.first[start:stop].tolist(), segments.steps[start:stop].tolist()
        rows = []
        for reference, hypothesis, first, steps in zip(*written, *places, strict=True):
            edits = "".join(letter for letter in path[first : first + steps] if letter in ERRORS)
            if reference == hypothesis and not edits:
                rows.append(["=", reference])
            else:
                rows.append([edits or "~", starred(reference, hypothesis)])
        title = f"{visible(name)}\n" if len(names) > 1 else ""
        yield f"{title}{grid('><', rows)}\n\n"
