"""Sweeps, comparisons, and the analyses of errors. Each takes its texts as `wer` does."""

from collections.abc import Iterable, Mapping
from typing import Any

from arabicwer.align.path import Unit
from arabicwer.analysis import runs
from arabicwer.analysis.ablation import Ablation
from arabicwer.analysis.comparison import Comparison
from arabicwer.analysis.diacritics import DiacriticScore, diacritic_score
from arabicwer.analysis.explanation import Explanation
from arabicwer.analysis.key_terms import KeyTerms
from arabicwer.analysis.report import Report
from arabicwer.api import arguments
from arabicwer.api.arguments import Systems, Tags
from arabicwer.corpus import Corpus
from arabicwer.errors import InputError
from arabicwer.languages import ARABIC, Choice, Policies, assumed_policy, vetted
from arabicwer.languages.choice import choose
from arabicwer.languages.sets import choices_by_set
from arabicwer.policy import PolicyLike, load_policy
from arabicwer.scoring import inputs
from arabicwer.scoring.counting import Progress
from arabicwer.scoring.inputs import Labels, References, Texts


def sweep(
    references: References | Corpus,
    hypotheses: Texts | None = None,
    policies: Policies | None = None,
    bootstrap: int = 0,
    seed: int = 0,
    *,
    ids: Labels = None,
    groups: Labels = None,
    clusters: Labels = None,
    alternatives: bool = False,
    exclude_tags: Tags = (),
    group_policy: Mapping[str, PolicyLike] | None = None,
    progress: Progress | None = None,
) -> Report:
    """WER and CER under several policies, side by side.

    Args:
        references: As for `wer`, like `hypotheses`, `alternatives` and `exclude_tags`.
        policies: One or more. Left out, they are the six standard ones, or those of a report that was read.
        bootstrap: How many resamples the 95% intervals rest on. Zero gives none.
        seed: Of the resampling.
        ids: A name for each utterance.
        groups: Each utterance's dialect or test set. Each group is also scored alone.
        clusters: Each utterance's speaker or recording, which are then resampled in place of utterances.
        group_policy: A policy for each of some groups.
        progress: Called with how many more pairs are done.

    Returns:
        The report; or a `BySet` of reports, where groups have different policies or, with none named, languages.

    >>> sweep("أهلًا بك", "اهلا بك").swing().size
    0.5
    """
    labels = {"ids": ids, "groups": groups, "clusters": clusters}
    corpus = arguments.one_system(references, hypotheses, alternatives, exclude_tags, **labels)
    return _run("score", corpus, policies, group_policy, progress, bootstrap=bootstrap, seed=seed)


def compare(
    references: References | Corpus,
    systems: Systems | None = None,
    policies: Policies | None = None,
    bootstrap: int = 1000,
    seed: int = 0,
    *,
    ids: Labels = None,
    groups: Labels = None,
    clusters: Labels = None,
    unit: Unit = "word",
    top: int = 10,
    alternatives: bool = False,
    exclude_tags: Tags = (),
    group_policy: Mapping[str, PolicyLike] | None = None,
    baseline: str | None = None,
    max_rise: float | None = None,
    progress: Progress | None = None,
) -> Comparison:
    """Rank systems under each policy, on all the pairs and on each group, and test their differences.

    Args:
        references: As for `sweep`, like all arguments that are not listed here.
        systems: Two or more columns of hypotheses, in a dict by name. A system that lacks a whole group has None there.
        unit: "word" or "char".
        top: How many of the utterances on which they differ most to list.
        baseline: A system from which to measure the others' `changes` and `moves`.
        max_rise: The points by which the pooled rate, and each group's, may rise for the comparison to have `passed`.

    >>> list(compare(["نعم", "لا"], {"a": ["نعم", "نعم"], "b": ["نعم", "لا"]}).main.scores)
    ['b', 'a']
    """
    inputs.check_choice("unit", unit, ("word", "char"))
    labels = {"ids": ids, "groups": groups, "clusters": clusters}
    corpus = arguments.many_systems(references, systems, alternatives, exclude_tags, **labels)
    options = {"unit": unit, "top": _top(top), "baseline": baseline, "max_rise": max_rise}
    return _run("compare", corpus, policies, group_policy, progress, bootstrap=bootstrap, seed=seed, **options)


def explain(
    references: References | Corpus,
    hypotheses: Texts | Mapping[str, Texts] | None = None,
    policy: PolicyLike | None = None,
    *,
    ids: Labels = None,
    groups: Labels = None,
    group_policy: Mapping[str, PolicyLike] | None = None,
    top: int | None = None,
    alternatives: bool = False,
    exclude_tags: Tags = (),
) -> Explanation:
    """The cause of each error, the words and utterances that have the most, and what the policy forgave.

    Args:
        references: As for `wer`, like `policy`, `alternatives` and `exclude_tags`. Of several references, each
            utterance's closest is used.
        hypotheses: Those of one system, or a dict of several as for `compare`, which gives `Explanations`.
        ids: As for `sweep`, like `groups` and `group_policy`.
        top: How many of the commonest, or the worst, each list has. Left out, it is 20, and fewer are printed.

    >>> explain("ذهب الولد", "جاء الولد").confusions
    [Confusion(reference='ذهب', hypothesis='جاء', times=1)]
    """
    has_several = isinstance(hypotheses, Mapping) or hasattr(hypotheses, "columns") or isinstance(references, Corpus)
    read = arguments.many_systems if has_several else arguments.one_system
    corpus = read(references, hypotheses, alternatives, exclude_tags, ids=ids, groups=groups)
    return _run("explain", corpus, policy, group_policy, None, top=None if top is None else _top(top))


def ablate(
    references: References | Corpus,
    hypotheses: Texts | None = None,
    policy: PolicyLike | None = None,
    *,
    alternatives: bool = False,
    exclude_tags: Tags = (),
) -> Ablation:
    """Turn each of a policy's rules off in turn, and measure the rise in WER. The arguments are those of `wer`.

    >>> ablate("نعم، وصل", "نعم وصل")["punctuation"].delta_points
    50.0
    """
    policy = arguments.named_or_saved(policy, references)
    chosen, batches = vetted(policy, arguments.batches(references, hypotheses, alternatives, exclude_tags))
    return Ablation(batches, Choice.of(chosen))


def key_terms(
    references: References | Corpus,
    hypotheses: Texts | None = None,
    terms: str | Iterable[str] = (),
    policy: PolicyLike | None = None,
    *,
    alternatives: bool = False,
    exclude_tags: Tags = (),
) -> KeyTerms:
    """The recall and precision of names and phrases, as the policy normalises them, and also behind clitics.

    Args:
        references: As for `wer`, like `hypotheses`, `policy`, `alternatives` and `exclude_tags`.
        terms: The words and phrases to look for.

    >>> key_terms("زرت القاهرة وبغداد", "زرت القاهره ودمشق", ["القاهرة", "بغداد"]).recall
    0.5
    """
    listed = inputs.listed(terms, "terms")
    inputs.check_strings(listed, "terms")
    corpus = arguments.one_system(references, hypotheses, alternatives, exclude_tags)
    chosen = assumed_policy(arguments.named_or_saved(policy, corpus), corpus)
    return KeyTerms(corpus, Choice.of(chosen), listed)


def der(
    references: References | Corpus,
    hypotheses: Texts | None = None,
    policy: PolicyLike | None = None,
    *,
    alternatives: bool = False,
) -> DiacriticScore:
    """The diacritic error rate, over the Arabic letters that were recognised correctly.

    Args:
        references: As for `wer`, like `hypotheses` and `alternatives`.
        policy: Normalises all but the diacritics: `lenient` if left out, and `quran` for Uthmani spelling.

    >>> der("كَتَبَ", "كَتَبُ").errors
    1
    """
    policy = arguments.named_or_saved(policy, references)
    chosen = load_policy(ARABIC.default if policy is None else policy)
    return diacritic_score(arguments.batches(references, hypotheses, alternatives), chosen)


def _run(
    command: str,
    corpus: Corpus,
    policies: Any,
    group_policy: Mapping[str, PolicyLike] | None,
    progress: Progress | None,
    **options: Any,
) -> Any:
    one = command == "explain"

    def chosen(part: Corpus) -> Choice:
        return Choice.of(assumed_policy(policies, part)) if one else choose(policies, part)

    for_sets = {str(group): Choice.of(load_policy(policy)) for group, policy in (group_policy or {}).items()}
    choices = choices_by_set(corpus, None if policies is None else chosen(corpus), for_sets, chosen, one=one)
    return runs.run(command, corpus, choices, progress, **options)


def _top(top: int) -> int:
    if isinstance(top, bool) or not hasattr(top, "__index__") or top < 0:
        raise InputError(f"top must be a whole number of rows, not {top!r}.")
    return int(top)
