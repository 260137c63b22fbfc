"""Results as HTML: one self-contained page, or a fragment for a notebook or for the calculator."""

import base64
import hashlib
import json
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Any

from markupsafe import Markup, escape

from arabicwer.errors import ArabicwerError
from arabicwer.messages import LANGUAGES, Message, Text, Voice, worded_in
from arabicwer.render.explorer import PHRASES
from arabicwer.render.explorer.packing import Explorer
from arabicwer.render.safe import visible
from arabicwer.render.tables import Bar, Noted, Query, Rate, points, span
from arabicwer.scoring.inputs import check_choice
from arabicwer.scoring.score import percent
from arabicwer.version import __version__

if TYPE_CHECKING:
    import jinja2

TEMPLATES = Path(__file__).with_name("templates")
_EXPLORER = Path(__file__).with_name("explorer")
_SCRIPTS = "table spelling occurrences search address lines audio player utterance filters explorer print"
_OPEN, _CLOSE = "\N{FIRST STRONG ISOLATE}", "\N{POP DIRECTIONAL ISOLATE}"
"""They mark the fields until the sentence has been escaped. `visible` has written out any that a user's text held."""


@cache
def environment(language: str, *folders: Path) -> "jinja2.Environment":
    """The report's templates, and those in some other folders, in one language. All values are escaped."""
    import jinja2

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
    environment.filters |= {"percent": percent, "number": "{:,}".format, "points": points, "span": span}
    environment.filters |= {"direction": _direction, "script_hash": _script_hash, "query": _query}
    for kind in (Bar, Message, Noted, Rate):
        environment.tests[kind.__name__] = _is_a(kind)
    environment.globals |= {
        "say": lambda template, **fields: worded_in(language, Message(template, **fields)),
        "language": language,
        "direction": "rtl" if language == "ar" else "ltr",
        "version": __version__,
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
    in_voice = partial(worded, voice=replace(voice, language=language))
    return environment(language, *folders).get_template(f"{template}.html").render(context, worded=in_voice)


def with_data(body: str, explorer: Explorer, language: str) -> list[str]:
    """A fragment in pieces, with an explorer's data. That can be tens of megabytes, so it is not copied again."""
    phrases = {name: message.translated(language) for name, message in PHRASES.items()}
    labels = {cause: label.translated(language) for cause, label in explorer.labels.items()}
    rules = explorer.policy.equivalences.forgiveness()
    data = explorer.data | {
        "phrases": phrases,
        "causes": [(cause, labels[cause]) for cause in explorer.causes],
        "causeLabels": list(labels.values()),
        "ruleLabels": {visible(name): rule.label.translated(language) for name, rule in rules.items()},
    }
    script = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    before, end, after = body.partition("</aw-explorer>")
    return [before, '<script type="application/json">', script, "</script>", end, after]


@cache
def explorer_script() -> str:
    """The script that brings each `<aw-explorer>` to life. It declares nothing global, so a page may hold it twice."""
    parts = ((_EXPLORER / f"{name}.js").read_text("utf-8") for name in _SCRIPTS.split())
    return "(() => {\n" + "".join(parts) + "})();\n"


def stylesheet() -> str:
    """The style of every fragment."""
    return (TEMPLATES / "report.css").read_text("utf-8") + (_EXPLORER / "explorer.css").read_text("utf-8")


def standalone(body: list[str], language: str, about: Sequence[str] = ()) -> list[str]:
    """A fragment as a whole page, in pieces. It may run our script and play local audio, and load nothing else.

    Args:
        about: What tells it from other reports, for its title: names or paths.
    """
    title = " \N{MIDDLE DOT} ".join([*dict.fromkeys(PurePath(name).name or name for name in about), "arabicwer"])
    template = environment(language).get_template("page.html")
    page = template.render(title=title, style=stylesheet(), script=explorer_script())
    before, end, after = page.partition("</main>")
    return [before, *body, end, after]


def embedded(body: str) -> str:
    """A fragment with its style and script, for a notebook."""
    return f"<style>{stylesheet()}</style>{body}<script>{explorer_script()}</script>"


def worded(text: Text | ArabicwerError, voice: Voice) -> Markup:
    """A message or an error, with each name, option or quotation isolated, so that none can reorder the sentence.

    >>> from arabicwer.errors import at
    >>> from arabicwer.messages import PYTHON
    >>> print(worded(at("<a>.tsv", 3), PYTHON))
    <bdi>&lt;a&gt;.tsv</bdi>, line 3
    """
    if isinstance(text, ArabicwerError):
        sentences = Markup(" ").join(worded(part, voice) for part in (text.cause, text.remedy) if part)
        return Markup("{}: {}").format(worded(text.place, voice), sentences) if text.place else sentences
    isolating = Voice(lambda option: _isolated(voice.option(option)), voice.language, _isolated)
    sentence = _isolated(text) if isinstance(text, str) else isolating(text)
    return escape(sentence).replace(_OPEN, Markup("<bdi>")).replace(_CLOSE, Markup("</bdi>"))


def _isolated(text: str) -> str:
    return _OPEN + visible(text) + _CLOSE


def _direction(text: str) -> str:
    """The direction of most of a line's words, each judged by its first letter. A tie is right to left.

    >>> _direction("قال he would come")
    'ltr'
    """
    firsts = (next(filter(str.isalpha, word), None) for word in text.split())
    leftward = Counter(unicodedata.bidirectional(letter) in ("R", "AL") for letter in firsts if letter)
    return "rtl" if leftward[True] >= max(leftward[False], 1) else "ltr"


def _query(conditions: Query) -> str:
    """An explorer's query as JSON, with its texts as the explorer holds them."""
    shown = {
        key: visible(text) if isinstance(text, str) else list(map(visible, text)) for key, text in conditions.items()
    }
    return json.dumps(shown, ensure_ascii=False)


def _script_hash(script: str) -> str:
    """The source that lets one inline script, and no other, run under a Content-Security-Policy."""
    return "sha256-" + base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()


def _is_a(kind: type) -> Any:
    """A test for templates, as in `cell is Rate`."""
    return lambda value: isinstance(value, kind)
