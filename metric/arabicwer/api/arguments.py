"""From the arguments that the API's functions share to a corpus."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from arabicwer.corpus import Corpus, without_tags
from arabicwer.errors import InputError
from arabicwer.languages.saved import saved_for_whole
from arabicwer.messages import Message
from arabicwer.policy import PolicyLike
from arabicwer.scoring import inputs
from arabicwer.scoring.inputs import Labels, References, Texts

Tags = str | Iterable[str]
Systems = Mapping[str, Texts] | Sequence[Texts]


def one_system(
    references: References | Corpus, hypotheses: Any, alternatives: bool, exclude_tags: Tags = (), **labels: Labels
) -> Corpus:
    """The corpus of two columns, or the one that was given in their place."""
    if not isinstance(references, Corpus):
        return without_tags(inputs.corpus(references, hypotheses, alternatives=alternatives, **labels), exclude_tags)
    return only_system(_given(references, hypotheses, alternatives, exclude_tags, labels))


def many_systems(
    references: References | Corpus, systems: Any, alternatives: bool, exclude_tags: Tags, **labels: Labels
) -> Corpus:
    """The corpus of references and several columns of hypotheses, or the one that was given in their place."""
    if isinstance(references, Corpus):
        return _given(references, systems, alternatives, exclude_tags, labels)
    listed = inputs.listed(references, "references")
    corpus = inputs.corpus(listed, [""] * len(listed), alternatives=alternatives, **labels)
    return without_tags(replace(corpus, systems=inputs.systems(systems, len(listed))), exclude_tags)


def batches(
    references: References | Corpus, hypotheses: Any, alternatives: bool, exclude_tags: Tags = ()
) -> Iterable[Corpus]:
    """`one_system` for a function that reads its input once, and so need not keep it."""
    if isinstance(references, Corpus) or exclude_tags:
        return one_system(references, hypotheses, alternatives, exclude_tags).batches()
    return inputs.batches(references, hypotheses, alternatives=alternatives)


def named_or_saved(policy: PolicyLike | None, references: References | Corpus) -> PolicyLike | None:
    """The policy that the caller named, or else that of the report that the references were read from, if any."""
    saved = saved_for_whole(references) if policy is None and isinstance(references, Corpus) else None
    return saved.main if saved else policy


def only_system(corpus: Corpus) -> Corpus:
    """Refuse a corpus of several systems."""
    if len(corpus.systems) > 1:
        raise InputError(
            Message(
                "The input has {count:,} systems, and this scores one. Use compare for several.",
                count=len(corpus.systems),
            )
        )
    return corpus


def _given(corpus: Corpus, hypotheses: object, alternatives: bool, tags: Tags, labels: Mapping[str, Labels]) -> Corpus:
    if hypotheses is not None:
        raise InputError("A corpus holds its own hypotheses, so give it alone, and name the policy with a keyword.")
    corpus = inputs.labelled(corpus, **labels)
    return without_tags(replace(corpus, alternatives=True) if alternatives else corpus, tags)
