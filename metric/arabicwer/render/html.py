"""Results as HTML: one self-contained page, or a fragment for a notebook or for the calculator."""

import json
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from arabicwer.analysis.causes import REAL
from arabicwer.render import explorer, figures
from arabicwer.render.safe import visible
from arabicwer.scoring.inputs import check_choice
from arabicwer.scoring.result import percent
from arabicwer.version import __version__
from arabicwer.wording import LANGUAGES, Message, Voice, phrases, say

if TYPE_CHECKING:
    import jinja2

TEMPLATES = Path(__file__).with_name("templates")


@cache
def environment(language: str, *folders: Path) -> "jinja2.Environment":
    """The report's templates, and those in some other folders, in one language. All values are escaped."""
    import jinja2

    from arabicwer.render import inline

    check_choice("language", language, LANGUAGES)
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([*folders, TEMPLATES]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: visible(value) if type(value) is str else value,
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False}
    environment.filters |= {"percent": percent, "number": "{:,}".format}
    environment.filters |= {"points": figures.points, "span": figures.span, "probability": figures.probability}
    environment.filters |= {"direction": inline.direction, "script_hash": inline.script_hash, "query": inline.query}
    environment.globals |= {
        "say": lambda key, **fields: say(key, language, **fields),
        "message": Message,
        "phrases": phrases(language),
        "language": language,
        "direction": "rtl" if language == "ar" else "ltr",
        "version": __version__,
        "real_causes": REAL,
    }
    return environment


def fragment(template: str, language: str, voice: Voice, *folders: Path, **context: Any) -> str:
    """Fill in a template.

    Args:
        template: Its name, without the extension.
        language: "en" or "ar".
        voice: Names the options in notes and errors.
        folders: Where to look for it, besides among the report's.
        context: Its variables.
    """
    from arabicwer.render import inline

    worded = partial(inline.worded, voice=replace(voice, language=language))
    return environment(language, *folders).get_template(f"{template}.html").render(context, worded=worded)


def with_data(body: str, held: explorer.Explorer, language: str) -> str:
    """Put an explorer's data into a fragment. It can be tens of megabytes, which templates would copy many times."""
    data = json.dumps(held.worded(phrases(language)), separators=(",", ":")).replace("<", "\\u003c")
    before, end, after = body.partition("</aw-explorer>")
    return "".join((before, '<script type="application/json">', data, "</script>", end, after))


def stylesheet() -> str:
    """The style of every fragment."""
    return (TEMPLATES / "report.css").read_text(encoding="utf-8") + explorer.stylesheet()


def standalone(body: str, language: str) -> str:
    """A fragment as a whole page, which may run our script and play local audio, and load nothing else."""
    page = environment(language).get_template("page.html").render(style=stylesheet(), script=explorer.script())
    before, end, after = page.partition("</main>")
    return "".join((before, body, end, after))  # a template would copy a large body twice more


def embedded(body: str) -> str:
    """A fragment with its style and script, for a notebook."""
    return f"<style>{stylesheet()}</style>{body}<script>{explorer.script()}</script>"
