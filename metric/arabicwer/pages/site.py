"""The calculator's page, as one file. The Space and the in-browser build differ only in where they send a request."""

from pathlib import Path
from typing import Literal

from arabicwer.pages import calculator, form
from arabicwer.pages.speech import WEB, render
from arabicwer.render import html
from arabicwer.wording import LANGUAGES, phrases

_SCRIPTS = ("state.js", "storage.js", "files.js", "view.js", "engine-{engine}.js", "page.js")
_PHRASES = ("page.", "field.", "hint.", "section.", "choice.", "example.")
"""The phrases that the page words for itself. Results come already worded."""


def page(engine: Literal["server", "browser"]) -> str:
    """The whole page, with its first example already scored, so that there is a result before any request.

    Args:
        engine: "server" posts each request to the page's own address; "browser" hands it to `worker.js`.
    """
    example = form.EXAMPLES["arabic"]
    data = {
        "fields": [field._asdict() | {"default": field.default, "action": field.action} for field in form.FIELDS],
        "examples": form.EXAMPLES,
        "opening": example | {"text": example["references"]},
        "scored": {language: calculator.score(example, language) for language in LANGUAGES},
        "limits": {"bytes": form.FILE_BYTES, "files": form.FILES, "characters": form.CHARACTERS},
        "phrases": {language: _phrases(language) for language in LANGUAGES},
    }
    script = html.explorer_script() + "".join(_text(WEB / name.format(engine=engine)) for name in _SCRIPTS)
    return render(
        "index",
        "en",
        engine=engine,
        fields=form.FIELDS,
        data=data,
        style=html.stylesheet() + _text(WEB / "page.css"),
        script=script,
    )


def _phrases(language: str) -> dict[str, str]:
    own = {key: phrase for key, phrase in phrases(language).items() if key.startswith(_PHRASES)}
    return own | {"page.limits": own["page.limits"].format(**form.LIMITS)}


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8")
