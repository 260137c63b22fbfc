"""The calculator's page, as one file. The Space and the in-browser build differ only in where they send a request."""

from pathlib import Path
from typing import Literal

from arabicwer.messages import LANGUAGES, worded_in
from arabicwer.pages import calculator, form
from arabicwer.pages.wording import PHRASES, WEB, render
from arabicwer.render import html

_SCRIPTS = ("state.js", "storage.js", "files.js", "choosing.js", "view.js", "engine-{engine}.js", "page.js")


def page(engine: Literal["server", "browser"]) -> str:
    """The whole page, with its first example already scored, so that there is a result before any request.

    Args:
        engine: "server" posts each request to the page's own address; "browser" hands it to `worker.js`.
    """
    example = form.EXAMPLES["arabic"]
    data = {
        "fields": list(map(_for_script, form.FIELDS)),
        "examples": form.EXAMPLES,
        "opening": example | {"text": example["references"]},
        "scored": {language: calculator.score(example, language) for language in LANGUAGES},
        "limits": {"bytes": form.MAX_FILE_BYTES, "files": form.MAX_FILES, "characters": form.MAX_CHARACTERS},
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
    phrases = {name: message.translated(language) for name, message in PHRASES.items()}
    phrases |= {f"field.{field.name}": worded_in(language, field.label) for field in form.FIELDS}
    return phrases | {"page.limits": phrases["page.limits"].format(**form.LIMITS)}


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def _for_script(field: form.Field) -> dict[str, object]:
    return {name: getattr(field, name) for name in ("name", "section", "kind", "choices", "default", "action")}
