"""Results as HTML: one self-contained page, or a fragment for a notebook or for the calculator."""

from functools import cache, partial, singledispatch
from pathlib import Path
from typing import Any

import jinja2

from arabicwer.analysis.ablation import Ablation
from arabicwer.analysis.causes import REAL
from arabicwer.analysis.comparison import Comparison
from arabicwer.analysis.explanation import Explanation
from arabicwer.analysis.report import Report
from arabicwer.policy import PolicyLike, load_policy
from arabicwer.render import wording
from arabicwer.render.alignment import worst_pairs
from arabicwer.render.safe import visible
from arabicwer.render.text import verdict
from arabicwer.scoring.counting import Progress
from arabicwer.scoring.result import percent
from arabicwer.version import __version__

TEMPLATES = Path(__file__).with_name("templates")
SHOWN_PAIRS = 500


@cache
def environment(language: str) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: visible(value) if type(value) is str else value,
    )
    environment.filters |= {"percent": percent, "number": "{:,}".format, "verdict": verdict}
    environment.filters |= {"points": wording.points, "span": wording.span, "probability": wording.probability}
    environment.globals |= {
        "say": partial(wording.say, language=language),
        "phrases": wording.translations(language),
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


def page(result: object, language: str = "en", **options: Any) -> str:
    return standalone(fragment(result, language, **options), language)


def standalone(body: str, language: str) -> str:
    return template("page", language, body=body, style=stylesheet())


def embedded(result: object) -> str:
    """For a notebook, where a report must appear at once: without the ablation and the explanation."""
    options: dict[str, Any] = {"pairs": 10, "analyses": False} if isinstance(result, Report) else {}
    return f"<style>{stylesheet()}</style>{fragment(result, 'en', **options)}"


@singledispatch
def fragment(result: object, language: str, **options: Any) -> str:
    raise TypeError(f"cannot render {type(result).__name__}")


@fragment.register
def _report(
    report: Report,
    language: str,
    policy: PolicyLike | None = None,
    pairs: int = SHOWN_PAIRS,
    analyses: bool = True,
    progress: Progress | None = None,
) -> str:
    """`policy` is the one to align, ablate and explain under; `pairs` is how many of the worst to show."""
    chosen = report.main.policy if policy is None else load_policy(policy)
    return template(
        "report",
        language,
        report=report,
        main=next((result for result in report if result.policy == chosen), report.main),
        policy=chosen,
        ablation=analyses and Ablation.measure(report.texts.chunks(), chosen),
        explanation=analyses and Explanation.of(report.texts, chosen, top=10, progress=progress),
        shown=worst_pairs(report.texts, chosen, pairs),
    )


@fragment.register(Ablation)
@fragment.register(Explanation)
@fragment.register(Comparison)
def _single(result: Ablation | Explanation | Comparison, language: str) -> str:
    name = type(result).__name__.lower()
    return template("single", language, section=name, notes=result.notes, **{name: result})
