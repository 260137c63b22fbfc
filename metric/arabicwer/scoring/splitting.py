"""Do again, in parts, the work on a batch whose pairs have too many matches between them."""

from collections.abc import Callable
from typing import TypeVar

from arabicwer.corpus import Corpus
from arabicwer.errors import MatchLimitError

Rows = TypeVar("Rows", Corpus, list[tuple[int, str]])
Result = TypeVar("Result")


def in_parts(work: Callable[[Rows], Result], rows: Rows) -> list[Result]:
    """The result for all the rows, or else for each of some consecutive parts. Only a single row is ever refused."""
    try:
        return [work(rows)]
    except MatchLimitError as error:
        if len(rows) == 1 and isinstance(rows, Corpus):
            place = rows.locate(rows.offset) if rows.locate else f"references[{rows.offset}]"
            raise MatchLimitError(error.cause, place, error.remedy) from None
        if len(rows) == 1:
            raise
    middle = len(rows) // 2
    return in_parts(work, rows[:middle]) + in_parts(work, rows[middle:])
