"""The Gradio calculator: `python space/app.py`. It listens on loopback unless GRADIO_SERVER_NAME says otherwise."""

import json
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

import gradio as gr
from starlette.middleware import Middleware
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from arabicwer.pages import calculator, form
from arabicwer.pages.form import Field
from arabicwer.render import html
from arabicwer.render.wording import say

HERE = Path(__file__).parent
REQUEST_BYTES = 2 * form.FILE_BYTES * 4 // 3 + 20 * form.CHARACTERS

QUIET: dict[str, Any] = {"api_visibility": "private", "show_progress": "hidden", "queue": False}
PLAIN: dict[str, Any] = {"apply_default_css": False, "js_on_load": None, "min_width": 300}

Answer = Callable[[dict[str, Any], str], str]
Wording = Callable[[str], dict[str, Any]]
"""A component's translatable properties, in a language."""

# Runs before each request. It swaps in the chosen files, and cuts a text that the server would refuse anyway.
PREPARE = """async (language, ...values) => [language, ...await Promise.all(%s.map((name, at) =>
    name.endsWith("_files") ? arabicwerFiles.read(name, %d)
    : typeof values[at] === "string" ? values[at].slice(0, %d).toWellFormed() : values[at]))]"""
SET_DIRECTION = """(language) => {
    Object.assign(document.documentElement, { lang: language, dir: language === "ar" ? "rtl" : "ltr" });
    arabicwerFiles.clear();
    return language;
}"""
FIRST_LANGUAGE = """() =>
    (new URLSearchParams(location.search).get("lang") ?? navigator.language).startsWith("ar") ? "ar" : "en" """


class Page:
    def __init__(self) -> None:
        self.controls: dict[str, Any] = {}
        self.wordings: dict[Any, Wording] = {}
        with gr.Blocks(title="arabicwer", analytics_enabled=False, delete_cache=(60, 60)) as self.blocks:
            with gr.Row(elem_id="top"):
                self.worded(gr.HTML, lambda lang: {"value": f"<h1>arabicwer</h1><p>{say('page.tagline', lang)}</p>"})
                choices = [("English", "en"), ("العربية", "ar")]
                self.language = gr.Radio(choices, value="en", label="Language", container=False, elem_id="language")
            with self.labelled(gr.Tab, "page.score_tab"):
                self.score_tab()
            with self.labelled(gr.Tab, "page.normalise_tab", render_children=True):
                self.normalise_tab()
            self.blocks.load(None, None, self.language, js=FIRST_LANGUAGE)
            self.language.change(self.reword, self.language, list(self.wordings), js=SET_DIRECTION, **QUIET)

    def worded(self, make: Callable[..., Any], wording: Wording, **options: Any) -> Any:
        component = make(**wording("en"), **options)
        self.wordings[component] = wording
        return component

    def labelled(self, make: Callable[..., Any], key: str, member: str = "label", **options: Any) -> Any:
        return self.worded(make, lambda language: {member: say(key, language)}, **options)

    def reword(self, language: str) -> list[Any]:
        return [gr.update(**wording(language)) for wording in self.wordings.values()]

    def control(self, field: Field) -> Any:
        options: dict[str, Any] = {"value": field.default, "elem_id": field.name}
        if field.kind == "files":
            self.worded(gr.HTML, lambda language: {"value": html.template("picker", language, field=field)}, **PLAIN)
            return gr.Textbox(visible=False)
        if field.kind in ("choice", "choices"):
            make = gr.Dropdown if field.kind == "choice" else gr.CheckboxGroup
            return self.worded(
                make, lambda lang: {"label": field.label(lang), "choices": field.options(lang)}, **options
            )
        lines = 3 if field.section == "more" else 7
        makers: dict[str, Any] = {
            "switch": gr.Checkbox,
            "line": gr.Textbox,
            "texts": partial(gr.Textbox, lines=lines, max_lines=12, min_width=300),
        }
        return self.labelled(makers[field.kind], f"page.{field.name}", **options)

    def row(self, section: str, *kinds: str) -> None:
        with gr.Row():
            for field in form.FIELDS.values():
                if field.section == section and (field.kind in kinds or not kinds):
                    self.controls[field.name] = self.control(field)

    def score_tab(self) -> None:
        with gr.Row(elem_id="examples"):
            examples = {name: self.labelled(gr.Button, f"example.{name}", "value", size="sm") for name in form.EXAMPLES}
        self.row("texts")
        with self.labelled(gr.Accordion, "page.files", open=False):
            self.row("files")
        with self.labelled(gr.Accordion, "page.more", open=False) as more:
            for kinds in (["texts"], ["choices"], ["line"], ["choice", "switch"]):
                self.row("more", *kinds)
        self.row("main")
        button = self.labelled(gr.Button, "page.score", "value", variant="primary", elem_id="score")
        notice = lambda lang: {"value": f"{say('page.privacy_server', lang)} {form.limits(lang)}"}  # noqa: E731
        self.worded(gr.HTML, notice, elem_id="notice")
        request = self.request(calculator.score, form.SCORE_FIELDS, "score-result")
        gr.on(
            [button.click, self.language.change, *(self.controls[n].input for n in ("policy", "intervals"))], **request
        )
        outputs = [*(self.controls[field.name] for field in form.SCORE_FIELDS), more]
        for name, example in examples.items():
            filled = example.click(
                partial(example_values, name), None, outputs, js="() => arabicwerFiles.clear()", **QUIET
            )
            filled.then(**request)

    def normalise_tab(self) -> None:
        self.row("normalise", "texts")
        self.row("normalise", "choice")
        button = self.labelled(gr.Button, "page.normalise", "value", variant="primary", elem_id="normalise")
        request = self.request(calculator.normalise, form.NORMALISE_FIELDS, "normalise-result")
        gr.on([button.click, self.language.change, self.controls["normalise_policy"].input], **request)

    def request(self, answer: Answer, fields: Iterable[Field], result_id: str) -> dict[str, Any]:
        """Add the place for an answer, already filled, and return the arguments of an event that renews it."""
        names = [field.name for field in fields]

        def respond(language: str, *values: Any) -> str:
            return answer(dict(zip(names, values, strict=True)), language)

        opening = respond("en", *(form.FIELDS[name].default for name in names))
        return {
            "fn": respond,
            "inputs": [self.language, *(self.controls[name] for name in names)],
            "outputs": gr.HTML(opening, elem_id=result_id, **PLAIN),
            "js": PREPARE % (json.dumps(names), form.FILE_BYTES, 2 * form.CHARACTERS + 2),
            "trigger_mode": "always_last",
            "concurrency_limit": 4,
            "api_visibility": "private",
        }


def example_values(name: str) -> list[Any]:
    example = form.EXAMPLES[name]
    values = [example.get(f.name, "" if f.kind in ("texts", "files") else f.default) for f in form.SCORE_FIELDS]
    return [*values, gr.Accordion(open="second_hypotheses" in example)]


def launch(**options: Any) -> gr.Blocks:
    blocks = Page().blocks.queue(max_size=200)
    fonts = ["system-ui", "Segoe UI", "Noto Sans", "Noto Sans Arabic", "sans-serif"]
    blocks.launch(
        theme=gr.themes.Base(
            primary_hue="teal", neutral_hue="stone", radius_size="lg", font=fonts, font_mono=["monospace"]
        ),
        head=f"<style>{html.stylesheet()}{(HERE / 'app.css').read_text()}</style>"
        f"<script>{(HERE / 'files.js').read_text()}</script>",
        app_kwargs={"middleware": [Middleware(RequestBodyLimitMiddleware, max_body_size=REQUEST_BYTES)]},
        max_file_size=1,  # files come inside requests, so Gradio's upload folder stays empty
        footer_links=[],
        run_history=False,
        enable_monitoring=False,
        ssr_mode=False,
        **options,
    )
    return blocks


if __name__ == "__main__":
    launch()
