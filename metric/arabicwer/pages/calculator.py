"""Answer a submitted form with HTML. Nothing is kept, and nothing touches a disk."""

import base64
import gzip
import re
from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any

from arabicwer import api
from arabicwer.analysis.comparison import Comparison, compare
from arabicwer.analysis.report import Report, sweep
from arabicwer.analysis.trace import trace
from arabicwer.errors import ArabicwerError
from arabicwer.pages import form
from arabicwer.pages.submission import Submission
from arabicwer.policy import CATALOGUE, load_policy
from arabicwer.render import html, records, spreadsheet
from arabicwer.render.wording import LANGUAGES, say
from arabicwer.scoring.defaults import language_of

_RESAMPLES, _SHOWN_PAIRS, _SHOWN_CHANGES = 1000, 100, 200
_FLAG = re.compile(r"(?<![\w'\"-])--([a-z]+(?:-[a-z]+)*)")
_FLAG_FIELDS = {"ref": "reference_files", "hyp": "hypothesis_files"}


def score(values: Mapping[str, Any], language: str) -> str:
    return _answer(_scored, values, language)


def normalise(values: Mapping[str, Any], language: str) -> str:
    return _answer(_normalised, values, language)


def _answer(work: Callable[[Submission], str], values: Mapping[str, Any], language: str) -> str:
    language = language if language in LANGUAGES else LANGUAGES[0]
    try:
        return work(Submission(values, language))
    except ArabicwerError as error:
        return html.template("error", language, message=_naming_fields(str(error), language))


def _naming_fields(message: str, language: str) -> str:
    """The readers' messages name command-line flags; a page has fields for them."""

    def label(flag: re.Match[str]) -> str:
        field = form.FIELDS.get(_FLAG_FIELDS.get(flag[1], flag[1].replace("-", "_")))
        return f"“{field.label(language)}”" if field else flag[0]

    return _FLAG.sub(label, message)


def _scored(submission: Submission) -> str:
    language, matched = submission.language, submission.transcripts()
    spoken = language_of(matched.references[0])
    focus = submission["policy"] or CATALOGUE.default[spoken]
    policies = [*CATALOGUE.sweep[spoken], CATALOGUE.spoken[spoken], *submission["extra_policies"], focus]
    references, ids = matched.reference_rows, matched.ids
    result: Report | Comparison
    if len(matched.hypotheses) > 1:
        result = compare(references, matched.systems, policies, _RESAMPLES, clusters=matched.groups, ids=ids)
    else:
        resamples = _RESAMPLES * submission["intervals"]
        result = sweep(references, matched.hypotheses[0], policies, resamples, ids=ids, groups=matched.groups)
    urdu = [say("page.urdu", language)] if spoken == "ur" else []
    result.notes = [_naming_fields(note, language) for note in matched.notes] + urdu
    body = html.fragment(
        result, language, **({"policy": focus, "pairs": _SHOWN_PAIRS} if isinstance(result, Report) else {})
    )
    files = {
        "json": "".join(records.as_json(result)),
        "csv": "\N{BYTE ORDER MARK}" + "".join(spreadsheet.render(result)),  # without the mark, Excel garbles Arabic
        "html": html.standalone(body, language),
    }
    return html.template("answer", language, body=body, downloads={kind: _packed(text) for kind, text in files.items()})


def _packed(text: str) -> str:
    """Downloads travel inside the answer, and the page unpacks them."""
    return base64.b64encode(gzip.compress(text.encode(errors="backslashreplace"), 3, mtime=0)).decode()


def _normalised(submission: Submission) -> str:
    submission.check_size(len(submission["text"]), form.LONGEST)
    lines = re.split("\r\n?|\n", submission["text"])
    policy = load_policy(submission["normalise_policy"] or CATALOGUE.default[language_of(lines)])
    changes: Counter[tuple[str, str, str]] = Counter()
    for rule, before, after in (change for line in lines for change in trace(line, policy)):
        paired = zip(before, after, strict=True) if len(before) == len(after) else [(" ".join(before), " ".join(after))]
        changes.update((rule, *words) for words in paired)
    shown = sorted(changes.most_common(_SHOWN_CHANGES), key=lambda change: policy.rules.index(change[0][0]))
    return html.template("trace", submission.language, policy=policy, lines=api.normalize(lines, policy), changes=shown)
