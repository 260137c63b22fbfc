"""What language a text is in, and which policies serve when none is named. Nothing else chooses a policy."""

from arabicwer.languages.census import language_of
from arabicwer.languages.choice import Choice, Policies, assumed_policy, check_assumed, choose, fitting, vetted
from arabicwer.languages.profiles import ARABIC, LANGUAGES, Language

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
