"""Results as HTML: one self-contained page, or a fragment for a notebook or for the calculator."""

from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from arabicwer.analysis.ablation import Effects
from arabicwer.analysis.causes import REAL
from arabicwer.analysis.comparison import Rankings
from arabicwer.analysis.explanation import Findings
from arabicwer.analysis.sweep import Sweep
from arabicwer.render import figures
from arabicwer.render.safe import visible
from arabicwer.scoring.inputs import check_choice
from arabicwer.scoring.result import percent
from arabicwer.scoring.word_table import WordTable
from arabicwer.version import __version__
from arabicwer.wording import LANGUAGES, Voice, phrases, say

if TYPE_CHECKING:
    import jinja2

TEMPLATES = Path(__file__).with_name("templates")
SHOWN_PAIRS = 500


class Dossier(NamedTuple):
    """All that the page of a sweep shows."""

    sweep: Sweep
    table: WordTable
    findings: Findings | None
    effects: Effects | None
    pairs: int


@cache
def environment(language: str) -> "jinja2.Environment":
    import jinja2

    check_choice("language", language, LANGUAGES)
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: visible(value) if type(value) is str else value,
    )
    environment.filters |= {"percent": percent, "number": "{:,}".format}
    environment.filters |= {"points": figures.points, "span": figures.span, "probability": figures.probability}
    environment.globals |= {
        "say": lambda key, **fields: say(key, language, **fields),
        "phrases": phrases(language),
        "language": language,
        "direction": "rtl" if language == "ar" else "ltr",
        "version": __version__,
        "real_causes": REAL,
    }
    return environment


def template(name: str, language: str, **context: Any) -> str:
    return environment(language).get_template(f"{name}.html").render(context)


def stylesheet() -> str:
    return (TEMPLATES / "report.css").read_text(encoding="utf-8")


def standalone(body: str, language: str) -> str:
    return template("page", language, body=body, style=stylesheet())


def embedded(body: str) -> str:
    return f"<style>{stylesheet()}</style>{body}"


def fragment(result: Any, language: str, voice: Voice) -> str:
    voice = Voice(voice.option, language, voice.isolate)
    reading = (result.sweep if isinstance(result, Dossier) else result).reading
    render = partial(template, language=language, voice=voice, notes=list(map(voice, reading.notes)))
    if isinstance(result, Dossier):
        report, policy = result.sweep, result.table.policy
        main = next((each for each in report if each.policy == policy), report.main)
        return render(
            "report", report=report, main=main, ablation=result.effects, explanation=result.findings, shown=[]
        )
    name = {Effects: "ablation", Findings: "explanation", Rankings: "comparison"}[type(result).__bases__[0]]
    return render("single", section=name, **{name: result})
