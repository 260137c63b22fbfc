"""The Normalise tab: a text as a policy scores it, with its ids and times kept, and which rule changed what."""

from collections import Counter
from itertools import islice

from arabicwer.analysis.trace import trace
from arabicwer.api.normalizing import normalize
from arabicwer.errors import InputError, at
from arabicwer.languages import fitting
from arabicwer.messages import Message, worded_in
from arabicwer.pages import form, wording
from arabicwer.pages.submission import Submission, check_length, check_utterances
from arabicwer.policy import Policy
from arabicwer.readers import Upload, rewriting

_SHOWN_CHANGES = 200


def normalised(submission: Submission) -> str:
    """The tab's result, as HTML."""
    passages = _passages(submission)
    texts = [text for passage in passages for text in passage.texts]
    check_utterances(len(texts))
    for passage in passages:
        for number, text in zip(passage.numbers, passage.texts, strict=True):
            check_length(len(text), at(passage.name, number))

    policy = fitting(texts, list(filter(None, [submission["normalise_policy"]])), one=True).main
    new = iter(normalize(texts, policy) if texts else [])
    written = "\n".join(line for passage in passages for line in passage.rebuilt(islice(new, len(passage.texts))))
    changes = _changes(texts, policy)
    shown = sorted(changes.most_common(_SHOWN_CHANGES), key=lambda change: policy.rules.index(change[0][0]))
    context = {"policy": policy, "lines": written.split("\n"), "changes": shown, "total": len(changes)}
    return wording.render("trace", submission.language, **context)


def _passages(submission: Submission) -> list[rewriting.Passage]:
    """The box, read as `arabicwer normalize` reads a file."""
    name = worded_in(submission.language, form.BY_NAME["text"].label)
    try:
        return list(
            rewriting.passages(Upload(name, submission["text"].encode(errors="replace"), "utf-8"), None, [], None)
        )
    except InputError as error:
        if isinstance(error.cause, Message):
            raise
        raise InputError(
            Message("This looks like a table or JSON, and it is not clear which part of it is speech."),
            remedy=Message("Paste that column alone, or name it on the command line."),
        ) from None


def _changes(texts: list[str], policy: Policy) -> Counter[tuple[str, str, str]]:
    """How often each rule changed each word, or run of words, into another."""
    changes: Counter[tuple[str, str, str]] = Counter()
    for rule, before, after in (change for text in texts for change in trace(text, policy)):
        paired = zip(before, after, strict=True) if len(before) == len(after) else [(" ".join(before), " ".join(after))]
        changes.update((rule, *words) for words in paired)
    return changes
