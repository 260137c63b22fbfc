"""Results as tidy data frames: each row is one observation, and no frame mixes totals with their parts."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from arabicwer.analysis.comparison import Rankings
from arabicwer.analysis.confusions import WordRate
from arabicwer.analysis.explanation import Findings
from arabicwer.analysis.selection import groups_of
from arabicwer.analysis.sweep import Sweep
from arabicwer.render.spreadsheet import Row, with_measure

if TYPE_CHECKING:
    import pandas as pd


def of_rows(rows: Iterator[Row], level: str | None = None) -> "pd.DataFrame":
    """Rows under their header; where they have levels, those of one."""
    import pandas as pd

    header = next(rows)
    frame = pd.DataFrame([row for row in rows if not level or row[header.index("level")] == level], columns=header)
    return frame.drop(columns=["level", *["group"] * (level != "group")] if level else [])


def of_sweep(sweep: Sweep) -> "pd.DataFrame":
    """A row for each utterance and policy."""
    import pandas as pd

    frames = []
    for result in sweep:
        characters: dict[str, Any] = result.characters.columns()
        counts = {f"c{letter}": characters[letter] for letter in "NSDI"}
        frames.append(result.words.to_pandas().assign(**counts, cer=characters["cer"]))
    return pd.concat(frames, ignore_index=True)


def of_comparison(comparison: Rankings) -> "pd.DataFrame":
    """A row for each utterance, system and policy, but none where a system lacks the utterance's group."""
    import pandas as pd

    frames, groups = [], groups_of(comparison.corpus)
    for system in comparison.corpus.systems:
        texts = pd.DataFrame(comparison.corpus.of(system).columns()).assign(system=system)
        for ranking in comparison.rankings:
            parts = [(groups[name], each) for name, each in ranking.groups.items()] or [
                (np.arange(len(texts)), ranking.pooled)
            ]
            for rows, standing in parts:
                if (cell := standing.cells.get(system)) and cell.score:
                    frames.append(texts.take(rows).assign(**cell.score.columns()))
    return pd.concat(frames, ignore_index=True)


def of_explanation(found: Findings) -> "pd.DataFrame":
    """A row for each distinct reference word."""
    return of_rows(with_measure(iter([list(WordRate._fields), *map(list, found.words)]), found.score.measure))
