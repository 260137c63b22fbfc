"""The released policies, their hashes, and what their short names stand for."""

import json
import re
from dataclasses import dataclass
from functools import cached_property

from arabicwer.errors import PolicyError
from arabicwer.resources import bundled

_RESERVED_NAMESPACE = re.compile(r"(arabicwer|protocols|urdu|spoken)-\d+/", re.IGNORECASE)


def _name(policy_id: str) -> str:
    return policy_id.partition("/")[2]


@dataclass(frozen=True)
class Catalogue:
    """The content of `policies/format/catalogue.json`.

    A short name that a user types means the newest policy of that name. One that may have been stored, in `extends` or
    in a derived id, means the first for ever, so that what was stored keeps its hash.

    Attributes:
        released: Each id's SHA-256, the older versions of a name first.
        unreserved: Names that users could give their own policies before a built-in one had them, and so still may.
        languages: The language of those policies for Urdu whose files do not say so.
    """

    released: dict[str, str]
    unreserved: list[str]
    languages: dict[str, str]

    @cached_property
    def newest(self) -> dict[str, str]:
        """The id that each short name stands for today."""
        return {_name(policy_id): policy_id for policy_id in self.released}

    @cached_property
    def first(self) -> dict[str, str]:
        """The id that each short name stood for first."""
        return {_name(policy_id): policy_id for policy_id in reversed(self.released)}

    @property
    def names(self) -> list[str]:
        """The short names."""
        return list(self.newest)

    def with_hash(self, start: str) -> str | None:
        """The id of the one policy whose hash starts so, given at least eight characters."""
        found = [policy_id for policy_id, sha256 in self.released.items() if sha256.startswith(start.lower())]
        return found[0] if len(found) == 1 and len(start) >= 8 else None

    def short_id(self, policy_id: str) -> str:
        """The shortest way to ask for a policy: its name, unless that is or has become another's."""
        return _name(policy_id) if self.newest.get(_name(policy_id)) == policy_id else policy_id

    def derived_stem(self, policy_id: str) -> str:
        """What the id of a policy with changed settings starts with."""
        if policy_id not in self.released:
            return policy_id
        return f"custom/{_name(policy_id) if self.first[_name(policy_id)] == policy_id else policy_id}"

    def check_identity(self, policy_id: str, sha256: str) -> None:
        """Nothing but a released policy may carry a released id or name, or any id in their namespaces."""
        name = policy_id.lower()
        is_built_in_name = name in self.newest and name not in self.unreserved
        reserved = is_built_in_name or name in self.released or _RESERVED_NAMESPACE.match(policy_id)
        if reserved and self.released.get(policy_id) != sha256:
            raise PolicyError(
                f"{policy_id!r} is reserved for a built-in policy, and this one hashes to {sha256}.",
                "policy_id",
                "Give it an id of your own, such as 'my-lab/my-policy'.",
            )


CATALOGUE = Catalogue(**json.loads(bundled("policies/format/catalogue.json").read_bytes()))
