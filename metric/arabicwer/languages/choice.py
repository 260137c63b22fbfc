"""Choose the policies: those that the user named, or else those of the text's language."""

from collections.abc import Iterable, Iterator, Mapping
from os import PathLike
from typing import NamedTuple, cast

from arabicwer.corpus import Corpus
from arabicwer.errors import PolicyError, PolicyRequiredError, UrduPolicyRequiredError
from arabicwer.languages.detect import (
    ARABIC,
    BUCKWALTER,
    MIXED,
    URDU,
    Census,
    Language,
    is_standard_arabic,
    language_of,
)
from arabicwer.messages import Message, Text
from arabicwer.policy import Policy, PolicyLike, load_policy
from arabicwer.policy.loading import with_assignments

Policies = PolicyLike | Iterable[PolicyLike]


_NAMES = {
    "urdu": Message("Urdu"),
    "persian": Message("Persian"),
    "pashto": Message("Pashto"),
    "sorani": Message("Sorani Kurdish"),
    "sindhi": Message("Sindhi"),
    "uyghur": Message("Uyghur"),
    "english": Message("English"),
    "mixed": Message("in several languages of the Arabic script"),
}
"""What a message says that a text is."""


class Choice(NamedTuple):
    """The policies of one run.

    Attributes:
        policies: Those to score under, in order.
        main: The one of them to cite, and to align under.
        extra: Those of them that are only shown, and stay out of the swing.
        notes: What a report must say about the choice.
    """

    policies: tuple[Policy, ...]
    main: Policy
    extra: tuple[Policy, ...] = ()
    notes: tuple[Text, ...] = ()

    @classmethod
    def of(cls, policy: Policy) -> "Choice":
        """One policy alone."""
        return cls((policy,), policy)

    def cited(self) -> "Choice":
        """Only the policy to cite, with the notes."""
        return Choice((self.main,), self.main, (), self.notes)

    def showing(self, *policies: PolicyLike) -> "Choice":
        """Add rows that leave the swing as it is."""
        new = tuple(policy for policy in _distinct([*self.policies, *policies]) if policy not in self.policies)
        return self._replace(policies=self.policies + new, extra=self.extra + new)

    def changed(self, settings: Iterable[str]) -> "Choice":
        """The same policies, with settings that are written `name=value`."""
        if not settings:
            return self
        new = {policy: with_assignments(policy, settings) for policy in self.policies}
        return Choice(_distinct(new.values()), new[self.main], tuple(map(new.__getitem__, self.extra)), self.notes)

    def citing(self, policy: PolicyLike) -> "Choice":
        """Make a policy the main one, adding its row if need be."""
        return self.showing(policy)._replace(main=load_policy(policy))


def choose(policies: Policies | None, texts: Corpus | list[str]) -> Choice:
    """The API's choice: the named policies, or else the standard ones, unless they would hide errors in this text.

    Raises:
        PolicyRequiredError: None was named, and the text is in a language whose letters the default merges.
    """
    if policies is None:
        check_assumed(language_of(texts))
        policies = ARABIC.sweep
    one = isinstance(policies, str | PathLike | Mapping) or not isinstance(policies, Iterable)
    loaded = _distinct(cast(Iterable[PolicyLike], [policies] if one else policies))
    return Choice(loaded, _main(loaded))


def fitting(
    texts: Corpus | list[str], named: Iterable[PolicyLike] = (), settings: Iterable[str] = (), *, one: bool = False
) -> Choice:
    """The choice of the command line and the pages: the named policies, or else those of the text's language.

    Args:
        texts: A corpus, whose references are judged, or some texts.
        named: The policies that the user asked for.
        settings: Changes to each policy, written `name=value`.
        one: Whether to take only the language's default, where none is named.

    Raises:
        PolicyRequiredError: None was named, and the text is Buckwalter, which no policy fits.
    """
    if not named:
        return for_language(language_of(texts), one=one).changed(settings)
    bases = _distinct(named)
    return Choice(bases, _main(bases)).changed(settings)


def for_language(language: Language, *, one: bool = False) -> Choice:
    """`fitting` for a text in this language."""
    if language is BUCKWALTER:
        check_assumed(language)
    choice = Choice(_distinct([language.default] if one else language.sweep), load_policy(language.default))
    if language is not ARABIC:
        note = Message(
            "The text is {text}, so policies that fit it were used. {option:policy} names others.",
            text=_NAMES[language.name],
        )
        choice = choice._replace(notes=(note,))
    return choice


def assumed_policy(policy: PolicyLike | None, texts: Corpus | list[str]) -> Policy:
    """`choose` for a function that takes one policy."""
    if policy is None and not (type(texts) is list and len(texts) == 1 and is_standard_arabic(texts[0])):
        check_assumed(language_of(texts))
    return load_policy(ARABIC.default if policy is None else policy)


def vetted(policy: PolicyLike | None, batches: Iterable[Corpus]) -> tuple[Policy, Iterable[Corpus]]:
    """`assumed_policy` for batches that can be read only once. Any refusal comes after the last of them."""

    def counted() -> Iterator[Corpus]:
        census = Census()
        for batch in batches:
            census.add(batch.references)
            yield batch
        check_assumed(census.verdict())

    return (load_policy(ARABIC.default), counted()) if policy is None else (load_policy(policy), batches)


def check_assumed(language: Language) -> None:
    """Refuse a language that must name its policy."""
    if language is BUCKWALTER:
        raise PolicyRequiredError(
            Message(
                "The references are in Buckwalter transliteration, where the default policy would take letters for"
                " punctuation and merge others by case."
            ),
            remedy=Message("Read the files with {option:buckwalter=True}."),
        )
    if not language.assumed:
        cause = Message(
            "The text is {text}, and the default policy, {default}, would merge letters that tell its words apart.",
            text=_NAMES[language.name],
            default=ARABIC.default,
        )
        remedy = Message(
            "Name a policy that keeps them apart, such as {option:policy={policy}}.", policy=language.default
        )
        if language.spoken:
            remedy = Message(
                "Name a policy: {option:policy={policy}}, or {option:policy={spoken}} to forgive spacing and "
                "number forms too.",
                policy=language.default,
                spoken=language.spoken,
            )
        kind = UrduPolicyRequiredError if language in (URDU, MIXED) else PolicyRequiredError
        raise kind(cause, remedy=remedy)


def _distinct(policies: Iterable[PolicyLike]) -> tuple[Policy, ...]:
    loaded = tuple(dict.fromkeys(map(load_policy, policies)))
    ids = [policy.id for policy in loaded]
    if not ids:
        raise PolicyError("The list of policies is empty.")
    twice = [policy_id for policy_id in ids if ids.count(policy_id) > 1]
    if twice:
        raise PolicyError(f"Two different policies have the id {twice[0]!r}.")
    return loaded


def _main(policies: tuple[Policy, ...]) -> Policy:
    """The default of Arabic or of Urdu if it is among them, or else the last."""
    defaults = ARABIC.default, URDU.default
    return ([p for p in policies if p.name in defaults and p == load_policy(p.name)] or policies)[-1]
