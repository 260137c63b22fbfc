"""Turn a policy's equivalences, which are data, into rules."""

from collections.abc import Callable, Sequence

from arabicwer.errors import PolicyError
from arabicwer.policy.building import Built
from arabicwer.policy.document import Document
from arabicwer.rules.equivalences import Equivalences
from arabicwer.rules.gaps import GapFinder
from arabicwer.rules.rule import Definition, Rule
from arabicwer.rules.types import rule_class
from arabicwer.text.annotation import Annotation
from arabicwer.text.engine.normalizer import Normalizer


def build_equivalences(
    entries: list[Document], normalizers: Sequence[Normalizer], steps: Sequence[Built]
) -> Equivalences:
    """The rules of the entries that are on. `normalizers` and `steps` are for references and then for hypotheses."""
    for_references, for_hypotheses = (
        GapFinder(normalizer.words, [step for _, step in own if isinstance(step, Annotation)])
        for normalizer, own in zip(normalizers, steps, strict=True)
    )
    return Equivalences([_rule(entry, normalizers[0].words) for entry in entries], (for_references, for_hypotheses))


def _rule(entry: Document, normalize: Callable[[str], list[str]]) -> Rule:
    """The rule for one of a policy's equivalences, whose tables have been written out."""
    kind, options = rule_class(entry["type"]), entry.get("options", {})
    tables = entry.get("tables", {}) | ({"entries": entry["entries"]} if "entries" in entry else {})
    try:
        for name, value in options.items():
            if name not in kind.options:
                raise PolicyError(
                    "There is no such option.", f"options.{name}", f"The rule has {', '.join(kind.options) or 'none'}."
                )
            if type(value) is not type(kind.options[name]):
                raise PolicyError(f"{value!r} is not of the same type as {kind.options[name]!r}.", f"options.{name}")
        return kind(Definition(entry["rule"], tuple(entry["parts"]), tables, {**kind.options, **options}, normalize))
    except PolicyError as error:
        raise error.inside(f"rule {entry['rule']}") from None
