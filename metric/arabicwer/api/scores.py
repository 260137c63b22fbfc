"""The everyday functions: rates and scores under one policy."""

import numpy as np

from arabicwer.align.path import Unit
from arabicwer.api import arguments
from arabicwer.api.arguments import Tags
from arabicwer.corpus import Corpus
from arabicwer.languages import assumed_policy, vetted
from arabicwer.policy import PolicyLike
from arabicwer.scoring import counting, inputs
from arabicwer.scoring.counting import Counts, Job
from arabicwer.scoring.inputs import Labels, References, Texts
from arabicwer.scoring.score import Score, scores
from arabicwer.scoring.single_pair import count_each, few_pairs


def wer(
    references: References | Corpus,
    hypotheses: Texts | None = None,
    policy: PolicyLike | None = None,
    *,
    alternatives: bool = False,
    exclude_tags: Tags = (),
) -> float | None:
    """The word error rate. The texts are read once, and not kept.

    Args:
        references: A string, or any iterable of strings; or a list of references for each utterance, which gives
            MR-WER; or what `read_corpus` returned, without `hypotheses`.
        hypotheses: A string, or as many strings as there are references.
        policy: A name, an id, a path, a dict or a `Policy`. Left out, it is `lenient`, or a report's own.
        alternatives: Whether the references are in sclite's syntax, as in `{ a / b }`.
        exclude_tags: Leave out the utterances whose reference has one of these, such as "<UNK>".

    Returns:
        The errors over the reference words, which can exceed 1. None if the references have no words.

    Raises:
        InputError: The sides differ in length, or hold something that is not a string.
        PolicyRequiredError: No policy was named, and the default would merge letters of the references' language.

    >>> wer("ذهبتُ إلى المدرسة اليوم.", "ذهبت الى البيت اليوم")
    0.25
    """
    return _rate(references, hypotheses, policy, "word", alternatives, exclude_tags)


def cer(
    references: References | Corpus,
    hypotheses: Texts | None = None,
    policy: PolicyLike | None = None,
    *,
    alternatives: bool = False,
    exclude_tags: Tags = (),
) -> float | None:
    """The character error rate, or None if the references have no characters. The arguments are those of `wer`.

    >>> cer("كتاب", "كتب")
    0.25
    """
    return _rate(references, hypotheses, policy, "char", alternatives, exclude_tags)


def _rate(
    references: References | Corpus,
    hypotheses: Texts | None,
    policy: PolicyLike | None,
    unit: Unit,
    alternatives: bool,
    exclude_tags: Tags,
) -> float | None:
    few = None if alternatives or exclude_tags else few_pairs(references, hypotheses)
    if few:
        policy = assumed_policy(policy, few[0])
        counts = count_each(*few, policy, unit, False)
        if counts:
            units, errors = counts[0] if len(counts) == 1 else map(sum, zip(*counts, strict=True))
            return errors / units if units else None
    policy = arguments.named_or_saved(policy, references)
    chosen, batches = vetted(policy, arguments.batches(references, hypotheses, alternatives, exclude_tags))
    return counting.rates(batches, [chosen], unit)[0]


def score(
    references: References | Corpus,
    hypotheses: Texts | None = None,
    policy: PolicyLike | None = None,
    unit: Unit = "word",
    *,
    ids: Labels = None,
    groups: Labels = None,
    alternatives: bool = False,
    exclude_tags: Tags = (),
) -> Score:
    """The rate with its substitutions, deletions and insertions, for the corpus and for each pair.

    Args:
        references: As for `wer`, like `hypotheses`, `policy`, `alternatives` and `exclude_tags`.
        unit: "word" or "char".
        ids: A name for each utterance, which data frames show.
        groups: Likewise a group, such as its dialect.

    Returns:
        A `Score`, which keeps the texts for its alignments and its word table.

    >>> score("ذهب الولد مسرعا", "جاء الولد")
    <Score WER 66.67% (arabicwer-1/lenient): N=3 S=1 D=1 I=0>
    """
    inputs.check_choice("unit", unit, ("word", "char"))
    plain = ids is None and groups is None and not (alternatives or exclude_tags)
    few = few_pairs(references, hypotheses) if plain else None
    if few:
        policy = assumed_policy(policy, few[0])
        counts = count_each(*few, policy, unit, True)
        if counts:
            texts = Corpus((few[0],), {"hypotheses": few[1]})
            return Score(policy, unit, Counts(np.array(counts, np.int32).T), (texts,))
    corpus = arguments.one_system(references, hypotheses, alternatives, exclude_tags, ids=ids, groups=groups)
    policy = arguments.named_or_saved(policy, corpus)
    return scores(corpus, [Job(assumed_policy(policy, corpus), unit)])[0]


def process_words(
    references: References, hypotheses: Texts, policy: PolicyLike | None = None, *, alternatives: bool = False
) -> Score:
    """`score`, under jiwer's name."""
    return score(references, hypotheses, policy, "word", alternatives=alternatives)


def process_characters(
    references: References, hypotheses: Texts, policy: PolicyLike | None = None, *, alternatives: bool = False
) -> Score:
    """`score` with `unit="char"`, under jiwer's name."""
    return score(references, hypotheses, policy, "char", alternatives=alternatives)
