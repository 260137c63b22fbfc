"""The errors that bad input raises. Anything else that escapes the package is a fault of ours."""


class ArabicwerError(ValueError):
    """Something the user can put right. The message names the place and the cause."""


class InputError(ArabicwerError):
    """Transcripts, or a file of them, cannot be scored as given."""


class InputTypeError(InputError, TypeError):
    """A transcript is not a string."""


class UnequalCountsError(InputError):
    """Files that are paired in order hold different numbers of utterances."""

    counts: tuple[int, ...] = ()


class LimitError(InputError):
    """The input is past a documented limit."""


class PolicyError(ArabicwerError):
    """A policy, one of its settings or one of its lexicons is not valid."""


class UnknownSettingError(PolicyError, TypeError):
    """`Policy.with_` was given a keyword that the policy does not have."""


class UrduPolicyRequiredError(PolicyError):
    """The references are Urdu, and no policy was named."""
