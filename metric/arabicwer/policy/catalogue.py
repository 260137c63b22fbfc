"""The released policies, their hashes, and which of them serve when none is named."""

import json
import re
from dataclasses import dataclass

from arabicwer.errors import PolicyError
from arabicwer.resources import bundled

_RESERVED_NAMESPACE = re.compile(r"(arabicwer|protocols|urdu|spoken)-\d+/", re.IGNORECASE)


@dataclass(frozen=True)
class Catalogue:
    released: dict[str, str]
    """Each id's SHA-256."""
    default: dict[str, str]
    """By language, as are the next two."""
    sweep: dict[str, list[str]]
    spoken: dict[str, str]

    @property
    def names(self) -> list[str]:
        return [policy_id.partition("/")[2] for policy_id in self.released]

    def check_identity(self, policy_id: str, sha256: str) -> None:
        """Nothing but a released policy may carry a released id or name, or any id in their namespaces."""
        reserved = _RESERVED_NAMESPACE.match(policy_id) or policy_id.lower() in self.names
        if reserved and self.released.get(policy_id) != sha256:
            raise PolicyError(
                f"policy_id: {policy_id!r} is reserved for a built-in policy, and this one hashes to {sha256}; "
                "give it an id of your own, such as 'my-lab/my-policy'"
            )


CATALOGUE = Catalogue(**json.loads(bundled("policies/format/catalogue.json").read_bytes()))
