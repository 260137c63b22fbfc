"""The error explorer: every alignment of a report, packed for the script that searches and draws them.

`table.js` reads what `packing` writes, and describes the format.
"""

from functools import cache
from pathlib import Path

from arabicwer.render.explorer.packing import MOST_PAIRS, Aligned, Explorer, explorer_of, worst_rows

__all__ = ["MOST_PAIRS", "Aligned", "Explorer", "explorer_of", "script", "stylesheet", "worst_rows"]

_HERE = Path(__file__).parent


@cache
def script() -> str:
    """The script that brings each `<aw-explorer>` to life. It declares nothing global, so a page may hold it twice."""
    parts = ((_HERE / f"{name}.js").read_text(encoding="utf-8") for name in ("table", "lines", "audio", "explorer"))
    return "(() => {\n" + "".join(parts) + "})();\n"


def stylesheet() -> str:
    """The explorer's style, which builds on the report's."""
    return (_HERE / "explorer.css").read_text(encoding="utf-8")
