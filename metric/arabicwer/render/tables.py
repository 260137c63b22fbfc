"""The tidy table that results offer and that every format draws, and numbers as reports write them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from arabicwer.messages import Text

if TYPE_CHECKING:
    import pandas as pd

Interval = tuple[float, float]
Style = Literal["number", "count", "name", "code", "words", "remark", "bar"]
"""How a column is set. A "count" is a number that a narrow page may hide; "words" are users' own."""
Query = dict[str, str | list[str]]
"""A search in the explorer; `explorer/table.js` has the conditions."""


class Column(NamedTuple):
    """A column, which appears in each kind of format that it has a heading for.

    Attributes:
        value: The name of the row's attribute, which may have dots, or a function of the row.
        data: Its name in CSV and in data frames.
        text: Its heading in a terminal, in Markdown and in LaTeX.
        html: Its heading on a page.
    """

    value: str | Callable[[Any], Any]
    data: str | None = None
    text: Text | None = None
    html: Text | None = None
    style: Style = "number"

    @property
    def cell(self) -> Callable[[Any], Any]:
        """From a row to its cell: a string, a message, a number, None, or one of the kinds below."""
        return attrgetter(self.value) if isinstance(self.value, str) else self.value


class Rate(NamedTuple):
    """A cell with a rate, its interval, and its mark in a standing. A page writes the `note` beneath it."""

    value: float | None
    interval: Interval | None = None
    mark: str = ""
    note: str = ""


class Noted(NamedTuple):
    """A cell of a page, with some remarks beneath it."""

    text: str
    notes: list[Text]


class Bar(NamedTuple):
    """A cell of a page that fills `value / most` of its width, with whiskers for an interval."""

    value: float | None
    most: float
    fill: Literal["plain", "strong", "striped"] = "plain"
    interval: Interval | None = None


@dataclass(frozen=True)
class Table:
    """Rows of one kind, and the columns that are read from them.

    Attributes:
        caption: What it shows and under which policy, so that it can stand alone in a paper.
        measure: What its rates are, such as "MR-WER".
        heading: What a terminal shows above it, where the caption would repeat the lines around it.
        names_last: Whether a terminal moves the first column to the end, where right-to-left names disturb no other.
        is_main: Which rows a page makes stand out.
        query: What a click on a row searches for in the explorer, if anything.
        key: What names a row in a page's markup, as `data-policy` does.
    """

    rows: Sequence[Any]
    columns: Sequence[Column]
    caption: str = ""
    measure: str = ""
    heading: str = ""
    names_last: bool = False
    is_main: Callable[[Any], bool] | None = None
    query: Callable[[Any], Query | None] | None = None
    key: Column | None = None

    def continued(self, sentences: Iterable[str]) -> "Table":
        """The table with more sentences in its caption."""
        return replace(self, caption=" ".join([self.caption, *sentences]))

    def data(self) -> dict[str, list[Any]]:
        """The columns of CSV and of data frames. One names the measure, unless that is the plain WER or CER."""
        data = {column.data: list(map(column.cell, self.rows)) for column in self.columns if column.data}
        if self.measure not in ("", "WER", "CER"):
            data["measure"] = [self.measure] * len(self.rows)
        return data

    def to_pandas(self) -> "pd.DataFrame":
        import pandas as pd

        data = self.data()
        return pd.DataFrame(list(zip(*data.values(), strict=True)), columns=list(data))


def fixed(value: object, data: str) -> Column:
    """A column of data that is the same in every row."""
    return Column(lambda _: value, data)


def rate(attribute: str, **headings: Any) -> Column:
    """A column that shows an attribute as a percentage."""
    return Column(lambda row: Rate(attrgetter(attribute)(row)), **headings)


def bounds(attribute: str, name: str) -> list[Column]:
    """An interval as two columns of data, `name_low` and `name_high`."""
    interval = attrgetter(attribute)
    return [
        Column(lambda row: interval(row) and interval(row)[0], f"{name}_low"),
        Column(lambda row: interval(row) and interval(row)[1], f"{name}_high"),
    ]


def points(difference: float | None) -> str:
    """A difference between rates, in percentage points.

    >>> points(0.0125)
    '1.25'
    """
    return "n/a" if difference is None else f"{100 * difference:.2f}"


def signed(change: float | None) -> str:
    """A change that is already in percentage points, with its sign."""
    return "n/a" if change is None else f"{change:+.2f}"


def starred(reference: str, hypothesis: str) -> str:
    """The two sides of a difference, with a star for one that has no words."""
    return f"{reference or '*'} / {hypothesis or '*'}"


def span(interval: Interval | None) -> str:
    """An interval, in percent or in points.

    >>> span((0.1, 0.25))
    '[10.00, 25.00]'
    """
    return "n/a" if interval is None else f"[{points(interval[0])}, {points(interval[1])}]"


def probability(p_value: float | None) -> str:
    """A p-value, to three places."""
    if p_value is None:
        return "n/a"
    return f"{p_value:.3f}" if p_value >= 0.001 else "<0.001"
