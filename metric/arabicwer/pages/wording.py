"""How the pages word things: their own phrases, and an option by the label of its field."""

from functools import partial
from pathlib import Path
from typing import Any

from arabicwer.messages import Message, Option, Voice, within, worded_in
from arabicwer.pages import form
from arabicwer.render import html

WEB = Path(__file__).with_name("web")
PHRASES = {
    "page.tagline": Message(
        "Word and character error rates for Arabic and Urdu, under policies that have a name and a hash."
    ),
    "page.score_tab": within("tab", "Score"),
    "page.normalise_tab": within("tab", "Normalise"),
    "page.paste": Message("Paste text"),
    "page.upload": Message("Use files"),
    "page.examples": Message("Examples"),
    "page.restore": Message("Back to your text"),
    "page.lines": Message("Lines: {count}"),
    "page.add_files": Message("Add files"),
    "page.add_folder": Message("Add a folder"),
    "page.remove": Message("Remove {name}"),
    "page.file_size": Message("{kilobytes} kB"),
    "page.folder_size": Message("Files: {count}, {kilobytes} kB"),
    "page.lost": Message("Choose it again"),
    "page.replaced": Message("This took the place of the earlier {names}."),
    "page.keep_both": Message("Keep both"),
    "page.not_text": Message("Only one file of UTF-8 text can be dropped in this box."),
    "page.more": Message("More options"),
    "page.score": Message("Score"),
    "page.normalise": Message("Normalise"),
    "page.loading": Message("Loading the scorer… {megabytes} MB"),
    "page.waiting": Message("This will be scored as soon as the scorer has loaded."),
    "page.working": Message("Working…"),
    "page.downloading": Message("Making the download…"),
    "page.stale": Message("Out of date: the form has changed since this result."),
    "page.update": Message("Update it"),
    "page.retry": Message("Try again"),
    "page.offline": Message("The server did not answer. Your text is still here."),
    "page.busy": Message("The server is busy. Your text is still here."),
    "page.too_large": Message("The server refused a request of this size. The command line takes far more."),
    "page.failed": Message("The scorer failed on this input, which is a fault of ours. Your text is still here."),
    "page.not_loaded": Message("Nothing was scored, because the scorer could not be loaded."),
    "page.broken": Message("The scorer could not be loaded. A connection, a blocker or the host may be the cause:"),
    "page.unsaved": Message("This browser will not keep your text if you reload."),
    "page.no_script": Message("This calculator needs JavaScript."),
    "page.privacy_server": Message(
        "Your text is scored in the memory of this page's server, which logs and stores none of it. This "
        "browser tab keeps it until you close the tab."
    ),
    "page.privacy_browser": Message(
        "Everything runs in your browser, and your text never leaves this device. This tab keeps it until you "
        "close the tab."
    ),
    "page.limits": Message(
        "Limits: {files} files of {megabytes} MB together, {pairs:,} utterances, {systems} systems, "
        "{characters:,} characters in all and {longest:,} in one transcript."
    ),
    "section.others": Message("More transcripts"),
    "section.rules": Message("Policies and rules"),
    "section.reading": Message("Reading"),
    "section.columns": Message("Columns, by name or number; commas separate several"),
    "hint.reference_files": Message(
        "Drop a table, text, subtitles or a toolkit's output here. Several references give MR-WER."
    ),
    "hint.hypothesis_files": Message(
        "A file or a folder for each system; several are compared. Leave empty for a file of pairs."
    ),
    "hint.metadata": Message("A table, or Kaldi's utt2spk."),
    "choice.automatic": Message("Automatic"),
    "choice.tags": Message("Tags, such as [music]"),
    "choice.fillers": Message("Fillers"),
    "choice.numbers": Message("Numbers in words"),
    "choice.spacing": Message("Spacing"),
    "choice.transliteration": within("rule", "Transliteration"),
    "choice.error": Message("Stop and list them"),
    "choice.empty": Message("Score as empty"),
    "choice.drop": Message("Leave out"),
    "example.arabic": Message("Arabic"),
    "example.urdu": within("example", "Urdu"),
    "example.english": within("example", "English"),
    "example.subtitles": Message("Subtitles"),
    "example.systems": Message("Two systems"),
}
"""Those that the page's script words for itself, by the names that it has for them. Results come already worded."""


def voice(language: str) -> Voice:
    """The pages' voice.

    >>> voice("en").option(Option("unmatched", "drop"))
    '“Ids that a file lacks: Leave out”'
    """
    return Voice(partial(_label, language), language)


def _label(language: str, option: Option) -> str:
    field = form.BY_NAME.get(option.name)
    if field is None:
        flag = "\N{LEFT-TO-RIGHT MARK}--" + option.name.replace("_", "-")
        return worded_in(language, Message("the command line's {flag}", flag=flag))
    if not option.value or field.kind == "switch":
        return worded_in(language, Message("“{label}”", label=field.label))
    value = PHRASES.get(f"choice.{option.value}", option.value)
    return worded_in(language, Message("“{label}: {value}”", label=field.label, value=value))


def render(template: str, language: str, /, **context: Any) -> str:
    """Fill in one of the pages' templates, which may use the report's parts."""
    return html.fragment(template, language, voice(language), WEB, **context)
