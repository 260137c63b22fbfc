"""The Policy type."""

import copy
import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from types import MappingProxyType
from typing import Any, Literal

from arabicwer.align.path import Rules
from arabicwer.policy import document as documents
from arabicwer.policy.building import build
from arabicwer.policy.catalogue import CATALOGUE
from arabicwer.policy.document import STANDARD, Document, Value
from arabicwer.policy.urdu import check_contrasts
from arabicwer.text.normalizer import Normalizer
from arabicwer.text.steps import Step
from arabicwer.text.word_steps import WordStep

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

    def __post_init__(self) -> None:
        CATALOGUE.check_identity(self.id, self.sha256)

    def __repr__(self) -> str:
        return f"<Policy {self.id} sha256:{self.sha256[:12]}>"

    def __reduce__(self) -> tuple[type["Policy"], tuple[object, ...]]:
        return Policy, (self.canonical, self.description, self.source, self.base)

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(self.canonical.encode()).hexdigest()

    @cached_property
    def id(self) -> str:
        return str(self._document["policy_id"])

    @property
    def name(self) -> str:
        return str(self._document.get("name") or self.id.rpartition("/")[2])

    @property
    def spec(self) -> str:
        return str(self._document["spec"])

    @cached_property
    def settings(self) -> Mapping[str, Value]:
        """The value of everything that `with_` can change."""
        return MappingProxyType(documents.values(documents.as_steps(self._document)))

    @property
    def choices(self) -> dict[str, list[Value]]:
        """The valid values of each setting."""
        return {name: list(valid) for name, valid in documents.choices(documents.as_steps(self._document)).items()}

    @cached_property
    def rules(self) -> tuple[str, ...]:
        """The rules that are in force, in order."""
        named = dict.fromkeys(step["rule"] for step in _active_steps(self.canonical))
        return (*named, *(["spacing"] if self.alignment.spacing != "strict" else []))

    def with_(self, **changes: Value) -> "Policy":
        """Change settings. The result has a derived id and its own hash; undoing the changes gives this one back."""
        documents.check_values(self.choices, changes)
        policy = self._derived(changes)
        if (self.base or self).spec == STANDARD:
            documents.check_standard(policy.settings)
        return policy.checked()

    def without(self, rule: str) -> "Policy":
        """Turn one of `rules` off."""
        documents.check_values({name: [False] for name in self.rules}, {rule: False})
        return self._derived({rule: self.choices[rule][0]})

    def _derived(self, changes: Mapping[str, Value]) -> "Policy":
        base = self.base or self
        differences = {k: v for k, v in sorted({**self.settings, **changes}.items()) if v != base.settings[k]}
        if not differences:
            return base
        stem = f"custom/{base.name}" if base.id in CATALOGUE.released else base.id
        label = "+".join(f"{name}={value}" for name, value in differences.items())
        document = documents.changed(base.as_steps(), differences) | {"policy_id": f"{stem}[{label}]"}
        return Policy(documents.canonical(document), f"{base.id} with {label}.", base.source, base)

    def checked(self) -> "Policy":
        """Raise PolicyError for whatever a schema cannot see. Released policies are known by their hashes."""
        if self.id not in CATALOGUE.released:
            document = self.as_steps()
            documents.check_settings(document)
            normalizers = set(self.normalizers)  # building them finds faults in the steps, whatever the language
            if document.get("language") == "ur":
                for normalizer in normalizers:
                    check_contrasts(normalizer.words)
        return self

    def as_steps(self) -> Document:
        """A fresh copy of the policy in the open format, whichever format it was written in."""
        return copy.deepcopy(documents.as_steps(self._document))

    def steps(self, side: Side) -> list[tuple[str, Step | WordStep]]:
        """What runs on one side, each step with its rule."""
        return _built(self.canonical, side)

    @cached_property
    def normalizers(self) -> tuple[Normalizer, Normalizer]:
        """For references and for hypotheses: the same object, unless some step is for one side only."""
        two_sided = any("side" in step for step in _active_steps(self.canonical))
        references = _normalizer(self.canonical, "reference")
        return references, _normalizer(self.canonical, "hypothesis") if two_sided else references

    @cached_property
    def alignment(self) -> Rules:
        settings: Mapping[str, Any] = self.settings
        return Rules(
            tie_break="".join(step[0].upper() for step in settings["tie_break"].split(",")),
            substitution=settings["substitution_cost"],
            deletion=settings["deletion_cost"],
            insertion=settings["insertion_cost"],
            spacing=settings["spacing"],
        )

    @cached_property
    def is_plain(self) -> bool:
        """Whether errors are simply the edit distance between the normalised texts."""
        return self.alignment.equal_costs and self.alignment.spacing == "strict" and bool(self.settings["count_spaces"])

    @cached_property
    def _document(self) -> Document:
        document: Document = json.loads(self.canonical)
        return document


# Equal policies share their engines, so one that was unpickled or loaded again starts warm.
@lru_cache(maxsize=64)
def _active_steps(canonical: str) -> list[Document]:
    return documents.active_steps(documents.as_steps(json.loads(canonical)))


@lru_cache(maxsize=64)
def _built(canonical: str, side: Side) -> list[tuple[str, Step | WordStep]]:
    return build([step for step in _active_steps(canonical) if step.get("side", side) == side])


@lru_cache(maxsize=64)
def _normalizer(canonical: str, side: Side) -> Normalizer:
    return Normalizer([step for _, step in _built(canonical, side)])
