"""The errors that bad input raises. Anything else that escapes the package is a fault of ours."""

from collections.abc import Callable
from typing import Self

from arabicwer.messages import PYTHON, Message, Text, Voice

Place = Callable[[int], Text]
"""Names a row, for errors."""


class ArabicwerError(ValueError):
    """Something the user can put right. Its parts are data, so that each interface can word them in its own terms.

    A part that the pages can show is a `Message`, and so has a translation. Any other is a plain string.

    Attributes:
        cause: What is wrong, as a sentence.
        place: Where: a file, a line of one (`at`), or an index.
        remedy: What to do, as a sentence.

    >>> str(InputError("It is empty.", at("a.tsv", 3), "Write it."))
    'a.tsv, line 3: It is empty. Write it.'
    """

    def __init__(self, cause: Text, place: Text = "", remedy: Text = "") -> None:
        super().__init__(cause, place, remedy)
        self.cause, self.place, self.remedy = cause, place, remedy

    def at(self, place: Text) -> Self:
        """The same error, at another place."""
        return type(self)(self.cause, place, self.remedy)

    def inside(self, outer: str) -> Self:
        """The same error, in a part of something larger, such as a rule of a policy file."""
        return self.at(f"{outer}: {self.place}" if self.place else outer)

    def worded(self, voice: Voice) -> str:
        """The whole message, as one interface says it."""
        sentences = " ".join(map(voice, filter(None, (self.cause, self.remedy))))
        return f"{voice(self.place)}: {sentences}" if self.place else sentences

    def __str__(self) -> str:
        return self.worded(PYTHON)


def at(file: str, number: int, unit: str = "line") -> Message:
    """A place in a file. The unit is "line", "row" or "record", counted from 1."""
    if unit == "line":
        return Message("{file}, line {number}", file=file, number=number)
    if unit == "row":
        return Message("{file}, row {number}", file=file, number=number)
    return Message("{file}, record {number}", file=file, number=number)


class InputError(ArabicwerError):
    """Transcripts, or a file of them, cannot be scored as given."""


class InputTypeError(InputError, TypeError):
    """A transcript is not a string."""


class UnequalCountsError(InputError):
    """Files that are paired in order hold different numbers of utterances."""

    counts: tuple[int, ...] = ()


class LimitError(InputError):
    """The input is past a documented limit."""


class MatchLimitError(LimitError):
    """Words match in more ways than can be held at once. A batch that raises it is scored again in parts."""


class PolicyError(ArabicwerError):
    """A policy, one of its settings or one of its lexicons is not valid."""


class UnknownSettingError(PolicyError, TypeError):
    """`Policy.with_` was given a keyword that the policy does not have."""


class PolicyRequiredError(PolicyError):
    """No policy was named, and the default would hide errors in this text's language."""


class UrduPolicyRequiredError(PolicyRequiredError):
    """Some or all of the references are Urdu, and no policy was named."""
