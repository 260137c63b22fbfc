"""The Policy type."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Literal

from arabicwer.align.path import Rules
from arabicwer.policy import additions
from arabicwer.policy import document as documents
from arabicwer.policy.building import Built, build, check_contrasts
from arabicwer.policy.catalogue import CATALOGUE
from arabicwer.policy.document import ADDITIONS, RULES_FOR, STANDARD, Document, Value
from arabicwer.text.engine.normalizer import Normalizer

if TYPE_CHECKING:
    from arabicwer.rules.equivalences import Equivalences

Side = Literal["reference", "hypothesis"]


@dataclass(frozen=True, repr=False)
class Policy:
    """Everything that changes a score. Get one from `load_policy`; two are equal when their hashes are."""

    canonical: str
    """The JSON that is hashed, lexicons included. Saved to a file, it loads as the same policy."""
    description: str = field(default="", compare=False)
    source: str = field(default="", compare=False)
    base: "Policy | None" = field(default=None, compare=False)
    """The policy that `with_` made this one from."""
    files: tuple[Path, ...] = field(default=(), compare=False)
    """Those that it was read from: its own, any that it extends, and their lexicons."""

    def __post_init__(self) -> None:
        CATALOGUE.check_identity(self.id, self.sha256)

    def __repr__(self) -> str:
        return f"<Policy {self.id} sha256:{self.sha256[:12]}>"

    def __reduce__(self) -> tuple[type["Policy"], tuple[object, ...]]:
        return Policy, (self.canonical, self.description, self.source, self.base)

    @cached_property
    def sha256(self) -> str:
        """The hash of `canonical`, in hexadecimal."""
        return hashlib.sha256(self.canonical.encode()).hexdigest()

    @cached_property
    def id(self) -> str:
        """The full id, such as `arabicwer-1/lenient`."""
        return str(self._document["policy_id"])

    @property
    def name(self) -> str:
        """The id without its namespace. Two versions of a policy share it; see `short_id`."""
        return str(self._document.get("name") or self.id.rpartition("/")[2])

    @property
    def spec(self) -> str:
        """The format of its file."""
        return str(self._document["spec"])

    @property
    def short_id(self) -> str:
        """The name of a current built-in policy, and the id of any other. No two built-in policies share one."""
        return CATALOGUE.short_id(self.id)

    @cached_property
    def language(self) -> str:
        """Whose rules it takes when `tags`, `numbers` and the like are switched on: "ar" or "ur"."""
        return documents.language(self._steps, CATALOGUE.languages.get((self.base or self).id, "ar"))

    @cached_property
    def settings(self) -> Mapping[str, Value]:
        """The value of everything that `with_` can change."""
        values = documents.values(self._steps)
        if self.choices.get(RULES_FOR) == ["ar", "ur"]:
            values[RULES_FOR] = self.language
        return MappingProxyType(values)

    @property
    def choices(self) -> dict[str, list[Value]]:
        """The valid values of each setting."""
        return {name: list(valid) for name, valid in documents.choices(self._steps).items()}

    @cached_property
    def rules(self) -> tuple[str, ...]:
        """The names of the rules that are in force: those of the steps in order, then those of the equivalences."""
        names = [step["rule"] for step in _active_steps(self.canonical)]
        names += [name for entry in self._equivalences for name in (entry["rule"], *entry["parts"])]
        return tuple(dict.fromkeys(names + (["spacing"] if self.alignment.spacing != "strict" else [])))

    def with_(self, **changes: Value) -> "Policy":
        """Change settings.

        Args:
            **changes: A value from `choices` for each setting to change. A rule that is being switched on may have its
                parts switched in the same call.

        Returns:
            A policy with a derived id and its own hash. Undoing the changes gives this one back.

        Raises:
            PolicyError: There is no such setting or value, or the result is not a valid policy.

        >>> from arabicwer import load_policy
        >>> load_policy("lenient").with_(taa_marbuta="keep").id
        'custom/lenient[taa_marbuta=keep]'
        """
        documents.check_values(self.choices_with(changes), changes)
        policy = self._derived(changes)
        if (self.base or self).spec == STANDARD:
            documents.check_standard(policy.settings)
        return policy.checked()

    def choices_with(self, changes: Mapping[str, object]) -> dict[str, list[Value]]:
        """The valid values of each setting, once the rules that `changes` switch on have brought theirs."""
        wanted = {name: value for name, value in ADDITIONS.items() if changes.get(name) == value}
        if changes.get(RULES_FOR) in self.choices.get(RULES_FOR, ()):
            wanted[RULES_FOR] = str(changes[RULES_FOR])
        return self._derived(wanted).choices if wanted else self.choices

    def without(self, rule: str) -> "Policy":
        """Turn one of `rules` off.

        Raises:
            PolicyError: It is not one of them.
        """
        documents.check_values({name: [False] for name in self.rules}, {rule: False})
        return self._derived({rule: self.choices[rule][0]})

    def _derived(self, changes: Mapping[str, Value]) -> "Policy":
        """Apply changes to the base, so that the result depends on the settings and not on their history."""
        base = self.base or self
        wanted = {**self.settings, **changes}
        differences = {name: wanted[name] for name, value in base.settings.items() if wanted[name] != value}
        document = additions.included(documents.changed(base._steps, differences), base.language)
        # An addition brings settings of its own, its parts. They are forgotten when it is switched off again.
        brought = {name: value for name, value in documents.values(document).items() if name not in base.settings}
        differences |= {name: wanted[name] for name, value in brought.items() if wanted.get(name, value) != value}
        if not differences:
            return base
        label = "+".join(f"{name}={value}" for name, value in sorted(differences.items()))
        document = documents.changed(document, differences)
        document["policy_id"] = f"{CATALOGUE.derived_stem(base.id)}[{label}]"
        return Policy(documents.canonical(document), f"{base.id} with {label}.", base.source, base, base.files)

    def checked(self) -> "Policy":
        """This policy, once it has been checked for the faults that the schema cannot see.

        A released policy is not checked again, as its hash shows that it has not changed.

        Raises:
            PolicyError: A setting, a step or an equivalence is not valid.
        """
        if self.id not in CATALOGUE.released:
            document = self._steps
            documents.check_settings(document)
            normalizers = set(self.normalizers)  # building them finds faults in the steps, whatever the language
            if self.has_equivalences:
                _equivalences(self.canonical)
            if document.get("language") == "ur":
                for normalizer in normalizers:
                    check_contrasts(normalizer.words)
        return self

    def as_steps(self) -> Document:
        """A fresh copy of the policy in the open format, whichever format it was written in."""
        document: Document = json.loads(json.dumps(self._steps))  # ten times as fast as `deepcopy`
        return document

    def steps(self, side: Side) -> Built:
        """What runs on one side, each step with its rule."""
        return _built(self.canonical, side)

    @cached_property
    def normalizers(self) -> tuple[Normalizer, Normalizer]:
        """For references and for hypotheses: the same object, unless some step is for one side only."""
        return _normalizers(self.canonical)

    @cached_property
    def equivalences(self) -> "Equivalences":
        """The rules that give the aligner edges and optional words."""
        return _equivalences(self.canonical)

    @cached_property
    def alignment(self) -> Rules:
        """How words are aligned. The usual spacing is an equivalence, so the aligner itself is strict about it."""
        settings: Mapping[str, Any] = self.settings
        return Rules(
            tie_break="".join(step[0].upper() for step in settings["tie_break"].split(",")),
            substitution=settings["substitution_cost"],
            deletion=settings["deletion_cost"],
            insertion=settings["insertion_cost"],
            spacing="strict" if settings["spacing"] == ADDITIONS["spacing"] else settings["spacing"],
            sclite=settings.get("conventions") == "sclite",
        )

    @property
    def has_equivalences(self) -> bool:
        return bool(self._equivalences)

    @cached_property
    def has_edges(self) -> bool:
        """Whether anything but equal words can count as a hit."""
        return self.has_equivalences or self.alignment.spacing != "strict"

    @cached_property
    def is_plain(self) -> bool:
        """Whether its rate is simply the edit distance between the normalised texts, over their length."""
        is_usual = self.settings["count_spaces"] and self.settings["average"] == "pooled"
        return bool(is_usual) and self.alignment.equal_costs and not self.has_edges

    @cached_property
    def _document(self) -> Document:
        return _parsed(self.canonical)

    @cached_property
    def _steps(self) -> Document:
        return documents.as_steps(self._document)

    @cached_property
    def _equivalences(self) -> list[Document]:
        return documents.active_equivalences(self._steps)


# Equal policies share their engines, so one that was unpickled or loaded again starts warm.
@lru_cache(maxsize=64)
def _parsed(canonical: str) -> Document:
    document: Document = json.loads(canonical)
    return document


@lru_cache(maxsize=64)
def _active_steps(canonical: str) -> list[Document]:
    return documents.active_steps(documents.as_steps(_parsed(canonical)))


@lru_cache(maxsize=64)
def _built(canonical: str, side: Side) -> Built:
    return build([step for step in _active_steps(canonical) if step.get("side", side) == side])


@lru_cache(maxsize=64)
def _normalizers(canonical: str) -> tuple[Normalizer, Normalizer]:
    for_references = Normalizer([step for _, step in _built(canonical, "reference")])
    if not any("side" in step for step in _active_steps(canonical)):
        return for_references, for_references
    return for_references, Normalizer([step for _, step in _built(canonical, "hypothesis")])


@lru_cache(maxsize=64)
def _equivalences(canonical: str) -> "Equivalences":
    from arabicwer.policy.rule_building import build_equivalences  # most policies have none

    steps = _built(canonical, "reference"), _built(canonical, "hypothesis")
    return build_equivalences(
        documents.active_equivalences(documents.as_steps(_parsed(canonical))), _normalizers(canonical), steps
    )
