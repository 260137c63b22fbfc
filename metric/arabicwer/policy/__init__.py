"""Policies: data that says how texts are normalised and aligned, identified by a hash of all of it."""

from arabicwer.policy.catalogue import CATALOGUE
from arabicwer.policy.loading import PolicyLike, list_policies, load_policy
from arabicwer.policy.policy import Policy

__all__ = ["CATALOGUE", "Policy", "PolicyLike", "list_policies", "load_policy"]
