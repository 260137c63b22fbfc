"""A policy for each test set: the one that the user named, or else that of its report, or else that of its language."""

from collections.abc import Callable, Mapping

import numpy as np

from arabicwer.corpus import Corpus
from arabicwer.errors import InputError
from arabicwer.languages.choice import Choice, for_language
from arabicwer.languages.detect import MIXED, Census, Language, language_of
from arabicwer.languages.saved import saved_by_group, saved_for_whole
from arabicwer.messages import Message
from arabicwer.policy.policy import Policy
from arabicwer.sequences import Indices

SetChoices = list[tuple[Choice, list[str] | None]]
"""Each choice of policies with the groups that it is for. None is all the utterances."""

MAX_JUDGED_GROUPS = 200
"""More groups than this are speakers or recordings, and not test sets."""


def differing_languages(corpus: Corpus) -> dict[str, Language]:
    """The language of each group, if they need different policies; or else nothing.

    A group that shows no language for certain has that of the whole. If that is mixed, it has its own likeliest; and
    if it has no words, that of the first group that is certain.
    """
    if not 1 < len(corpus.groups) <= MAX_JUDGED_GROUPS:
        return {}
    censuses = {group: Census() for group in corpus.groups}
    for batch in corpus.batches():
        for group, rows in batch.groups.items():
            censuses[group].add([column[row] for row in rows.tolist()] for column in batch.references)
    verdicts = {group: census.certain_verdict() for group, census in censuses.items()}
    certain = list(filter(None, verdicts.values()))
    if len({language.default for language in certain}) < 2:
        return {}
    whole = language_of(corpus)

    def likeliest(census: Census) -> Language:
        if whole is not MIXED:
            return whole
        return census.verdict() if census.arabic_script else certain[0]

    return {group: verdicts[group] or likeliest(census) for group, census in censuses.items()}


def rows_by_language(corpus: Corpus) -> dict[Language, Indices]:
    """The rows of the groups in each language, or all the rows under the language of the whole."""
    parts: dict[Language, list[Indices]] = {}
    for group, language in differing_languages(corpus).items():
        parts.setdefault(language, []).append(corpus.groups[group])
    by_language = {language: np.sort(np.concatenate(rows)) for language, rows in parts.items()}
    return by_language or {language_of(corpus): np.arange(len(corpus))}


def choices_by_set(
    corpus: Corpus,
    named: Choice | None,
    for_sets: Mapping[str, Choice],
    default: Callable[[Corpus], Choice],
    *,
    one: bool = False,
) -> SetChoices:
    """The policies of each test set.

    Args:
        corpus: Whose groups are the test sets.
        named: Those that the user named, which serve in every language.
        for_sets: Those that the user named for some groups.
        default: Chooses for utterances in one language.
        one: Whether to take only the policy to cite.
    """
    unknown = [group for group in for_sets if group not in corpus.groups]
    if unknown:
        cause = Message(
            "{option:group_policy} names {name}, but the groups are {groups}.",
            name=", ".join(unknown),
            groups=", ".join(list(corpus.groups)[:20]) or "-",
        )
        raise InputError(cause)
    rest = [group for group in corpus.groups if group not in for_sets]
    if not corpus.groups:
        return [(choice_for_whole(corpus, named, default, one=one), None)]
    chosen = dict.fromkeys(rest, named) if named else _unnamed(corpus, rest, default, one)
    by_policy: dict[Policy, dict[str, Choice]] = {}
    for group in corpus.groups:
        choice = for_sets.get(group) or chosen[group]
        by_policy.setdefault(choice.main, {})[group] = choice
    return [
        (max(own.values(), key=lambda choice: len(choice.policies)), list(own) if len(by_policy) > 1 else None)
        for own in by_policy.values()
    ]


def _unnamed(corpus: Corpus, groups: list[str], default: Callable[[Corpus], Choice], one: bool) -> dict[str, Choice]:
    """A group that no report holds has the policies of those in its language that one does, if there are any."""
    chosen = {group: saved.cited() if one else saved for group, saved in saved_by_group(corpus, groups).items()}
    rest = [group for group in groups if group not in chosen]
    if not rest:
        return chosen
    languages = differing_languages(corpus)
    if not languages:
        part = corpus if corpus.provenance.choices or len(rest) == len(corpus.groups) else corpus.in_groups(rest)
        return chosen | dict.fromkeys(rest, choice_for_whole(part, None, default, one=one))
    reported = {languages[group]: choice for group, choice in chosen.items()}
    return chosen | {group: reported.get(languages[group]) or for_language(languages[group], one=one) for group in rest}


def choice_for_whole(
    corpus: Corpus, named: Choice | None, default: Callable[[Corpus], Choice], *, one: bool = False
) -> Choice:
    """`choices_by_set` where one choice must serve for all the utterances."""
    saved = None if named else saved_for_whole(corpus)
    if saved:
        return saved.cited() if one else saved
    return named or default(corpus)
