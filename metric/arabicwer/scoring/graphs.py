"""The edges that a policy allows between the words of a batch, and the graphs that they make."""

from arabicwer.align.edges import Edges
from arabicwer.align.graph.aligner import GraphAligner
from arabicwer.align.graph.model import Graphs
from arabicwer.align.spacing import find_joins
from arabicwer.policy.policy import Policy
from arabicwer.text.words import Words


def linear_aligner(policy: Policy, words: Words, edges: Edges) -> GraphAligner:
    """The aligner of references that do not branch."""
    return GraphAligner(Graphs.linear(words.identities(), edges), policy.alignment)


def policy_edges(policy: Policy, words: Words, written: list[str]) -> Edges:
    """What the policy's equivalences and its spacing allow in some references and as many hypotheses."""
    edges = policy.equivalences.find(words, written) if policy.has_equivalences else Edges.none()
    if policy.alignment.spacing != "strict":
        edges += find_joins(words, one_to_many=policy.alignment.spacing == "compounds")
    return edges
