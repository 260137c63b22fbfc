"""What language a text is in, and which policies serve when none is named. Nothing else chooses a policy."""

from arabicwer.languages.choice import Choice, Policies, assumed_policy, check_assumed, choose, fitting, vetted
from arabicwer.languages.detect import ARABIC, LANGUAGES, Language, language_of

__all__ = [
    "ARABIC",
    "LANGUAGES",
    "Choice",
    "Language",
    "Policies",
    "assumed_policy",
    "check_assumed",
    "choose",
    "fitting",
    "language_of",
    "vetted",
]
