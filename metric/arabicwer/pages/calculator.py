"""Answer the page's requests. Nothing is kept, and nothing touches a disk."""

import json
from collections.abc import Mapping
from typing import Any

from arabicwer.analysis import runs
from arabicwer.analysis.result import Result
from arabicwer.corpus import Corpus
from arabicwer.errors import ArabicwerError, InputError, PolicyError
from arabicwer.languages import Choice, Language, fitting, language_of
from arabicwer.languages.sets import SetChoices, choice_for_whole, choices_by_set
from arabicwer.messages import LANGUAGES, Message
from arabicwer.pages import form, wording
from arabicwer.pages.normalising import normalised
from arabicwer.pages.submission import NOT_OUR_REQUEST, Submission

_RESAMPLES = 1000
_EXTENSIONS = {"json": "json", "csv": "csv", "html": "html", "markdown": "md", "latex": "tex"}
"""Of each format that can be downloaded."""


def answer(request: str | bytes) -> str:
    """Answer one request.

    Args:
        request: A JSON object: the `action` ("score", "normalise" or "download"), the `language`, the form's `values`,
            and a download's `format`.

    Returns:
        A JSON object: `html` to show, with `refused` if that is an error; or a `file` with its `name` and `text`.
    """
    language = LANGUAGES[0]
    try:
        match _parsed(request):
            case {"action": action, "language": str(language_asked), "values": dict(values), **rest}:
                language = language_asked if language_asked in LANGUAGES else language
                reply = _reply(action, Submission(values, language), rest.get("format"))
            case _:
                raise InputError(NOT_OUR_REQUEST)
    except ArabicwerError as error:
        reply = {"html": _refusal(error, language), "refused": True}
    return json.dumps(reply, ensure_ascii=False).encode(errors="backslashreplace").decode()


def score(values: Mapping[str, Any], language: str) -> str:
    """The result of a form that is known to be valid, as HTML."""
    return _reply("score", Submission(values, language))["html"]


def _parsed(request: str | bytes) -> object:
    try:
        return json.loads(request)
    except (ValueError, RecursionError):
        return None


def _reply(action: object, submission: Submission, kind: Any = None) -> dict[str, Any]:
    language, voice = submission.language, wording.voice(submission.language)
    if action == "normalise":
        return {"html": normalised(submission)}
    if action == "score":
        body = "".join(_result(submission).fragment(language, voice))
        return {"html": wording.render("answer", language, body=body, formats=_EXTENSIONS)}
    if action == "download" and kind in tuple(_EXTENSIONS):
        result = _result(submission)
        parts = [result.to_html(language, voice=voice)] if kind == "html" else result.written(kind, wording.voice("en"))
        mark = "\N{BYTE ORDER MARK}" if kind == "csv" else ""  # without it, Excel garbles Arabic
        return {"file": {"name": f"arabicwer.{_EXTENSIONS[kind]}", "text": mark + "".join(parts)}}
    raise InputError(NOT_OUR_REQUEST)


def _refusal(error: ArabicwerError, language: str) -> str:
    """The error, with a button for each field that it names."""
    parts = [part for part in (error.cause, error.remedy) if isinstance(part, Message)]
    named = dict.fromkeys(option.name for part in parts for option in part.options)
    return wording.render(
        "error", language, error=error, fields=[form.BY_NAME[name] for name in named if name in form.BY_NAME]
    )


def _result(submission: Submission) -> Result:
    corpus, terms = submission.corpus(), submission.lines("terms") or None
    is_comparison = len(corpus.systems) > 1
    resamples = _RESAMPLES if is_comparison or submission["intervals"] else 0
    command = "compare" if is_comparison else "score"
    return runs.run(command, corpus, _choices(submission, corpus), bootstrap=resamples, terms=terms)


def _choices(submission: Submission, corpus: Corpus) -> SetChoices:
    """The command line's policies, and the page's rows. A policy that the user chose is cited for every test set."""
    settings = [f"{name}={form.SWITCHES[name]}" for name in submission["switches"]]
    if not submission["policy"]:
        choices = []
        for choice, groups in choices_by_set(corpus, None, {}, fitting):
            language = language_of(corpus.in_groups(groups) if groups else corpus)
            choices.append((_with_rows(choice.changed(settings), submission, corpus, language, settings), groups))
        return choices
    focus, language = fitting(corpus, [submission["policy"]], settings).main, language_of(corpus)
    try:
        choice = choice_for_whole(corpus, None, fitting).changed(settings)
    except PolicyError:  # the text or its reports must name a policy, and now they have one
        choice = Choice.of(focus)
    if choice.notes and submission["policy"] not in (language.default, language.spoken):
        note = Message(
            "You chose {chosen}. The policy that fits this text is {default}.",
            chosen=submission["policy"],
            default=language.default,
        )
        choice = choice._replace(notes=(note,))
    return [(_with_rows(choice, submission, corpus, language, settings).citing(focus), None)]


def _with_rows(
    choice: Choice, submission: Submission, corpus: Corpus, language: Language, settings: list[str]
) -> Choice:
    """Add the spoken policy, and those that were asked for. They stay out of the swing.

    A comparison gets no row unasked, since its verdict on the ranking speaks of every row.
    """
    spoken = language.spoken if len(corpus.systems) == 1 else None
    extra = [name for name in (spoken, *submission["extra_policies"]) if name]
    return choice.showing(*fitting(corpus, extra, settings).policies) if extra else choice
