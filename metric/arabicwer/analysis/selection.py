"""Parts of a corpus: its groups, its clusters, and the utterances that lack a tag."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from arabicwer.corpus import CLUSTER, GROUP, RECORDING, SPEAKER, Column, Corpus
from arabicwer.errors import InputError
from arabicwer.sequences import Indices
from arabicwer.wording import Message

NO_GROUP = "(none)"


class Clusters(NamedTuple):
    """Utterances whose errors go together, such as one speaker's.

    Attributes:
        name: What the user calls them.
        members: Each utterance's cluster, numbered in order of appearance.
    """

    name: str
    members: Indices

    @property
    def size(self) -> int:
        return int(self.members.max(initial=-1)) + 1

    def among(self, rows: Indices) -> "Clusters":
        """The clusters of some utterances, numbered as if those stood alone."""
        return Clusters(self.name, renumbered(self.members[rows]))


def renumbered(labels: Indices) -> Indices:
    """The same classes, numbered from zero in order of appearance."""
    _, firsts, which = np.unique(labels, return_index=True, return_inverse=True)
    return firsts.argsort().argsort()[which]


def clusters_of(corpus: Corpus) -> list[Clusters]:
    """The clusters that the user named, or else each kind that the input has. An unlabelled utterance stands alone."""
    kinds = [CLUSTER] if CLUSTER in corpus.metadata else [k for k in (SPEAKER, RECORDING) if k in corpus.metadata]
    found = []
    for kind in kinds:
        labels = [row if label in (None, "") else label for row, label in enumerate(corpus.metadata[kind][:])]
        found.append(Clusters(corpus.provenance.names.get(kind, kind), _numbered(labels)[1]))
    return found


def groups_of(corpus: Corpus) -> dict[str, Indices]:
    """The rows of each group, in order of appearance."""
    names, numbers = _numbered([NO_GROUP if name in (None, "") else name for name in corpus.metadata.get(GROUP, [])[:]])
    return dict(zip(names, np.split(numbers.argsort(kind="stable"), np.bincount(numbers).cumsum()), strict=False))


def _numbered(labels: Column) -> tuple[list[str], Indices]:
    numbers = {label: number for number, label in enumerate(dict.fromkeys(labels))}
    return list(numbers), np.fromiter(map(numbers.__getitem__, labels), np.intp, len(labels))


def without_tags(corpus: Corpus, tags: str | Iterable[str]) -> Corpus:
    """Leave out, and count, the utterances that have one of the tags in a reference, in either letter case.

    >>> corpus = Corpus((["a <UNK>", "b", "c<unk>."],), {"ours": ["a", "b", "c"]})
    >>> (kept := without_tags(corpus, "<unk>")).names(), kept.provenance.dropped
    (['2'], 2)
    """
    tags = [tags] if isinstance(tags, str) else list(tags)
    if not tags:
        return corpus
    if not all(isinstance(tag, str) and tag.strip() for tag in tags):
        raise InputError(Message("tags.empty"))
    # A tag that starts or ends with a letter must not be part of a longer word there.
    patterns = (r"(?<!\w)" * tag[0].isalnum() + re.escape(tag) + r"(?!\w)" * tag[-1].isalnum() for tag in tags)
    tagged = re.compile("|".join(patterns), re.IGNORECASE).search
    kept = [
        row
        for batch in corpus.batches()
        for row, references in enumerate(zip(*batch.references, strict=True), batch.offset)
        if not any(map(tagged, filter(None, references)))
    ]
    dropped, before = len(corpus) - len(kept), corpus.provenance
    note = Message("tags.left_out", dropped=dropped, tags=", ".join(tags))
    provenance = replace(before, dropped=before.dropped + dropped, notes=(*before.notes, note))
    return replace(corpus.take(kept) if dropped else corpus, provenance=provenance)
