"""Which rule changed what, in one text."""

from collections import Counter
from typing import NamedTuple

from arabicwer.policy import Policy
from arabicwer.policy.policy import Side
from arabicwer.text import unicode
from arabicwer.text.steps import Step


class Change(NamedTuple):
    rule: str
    before: list[str]
    """The words that the rule changed or removed."""
    after: list[str]
    """The words that it left in their place."""

    @property
    def words(self) -> int:
        return max(len(self.before), 1)


def trace(text: str, policy: Policy, side: Side = "reference") -> list[Change]:
    changes = []
    for rule, step in policy.steps(side):
        before = text
        text = step(text) if isinstance(step, Step) else " ".join(step(unicode.split(text)))
        if text != before:
            old = unicode.split(before)
            new = unicode.split(text)
            if old != new:
                was, now = Counter(old), Counter(new)
                changes.append(Change(rule, list((was - now).elements()), list((now - was).elements())))
    return changes
