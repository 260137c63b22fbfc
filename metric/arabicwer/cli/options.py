"""The flags that several commands share, and what they choose."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import PurePath
from shlex import quote

from arabicwer.corpus import Corpus
from arabicwer.errors import InputError
from arabicwer.languages import Choice, fitting
from arabicwer.languages.sets import SetChoices, choice_for_whole, choices_by_set
from arabicwer.messages import Option, Voice
from arabicwer.render import figures

AddCommand = Callable[..., ArgumentParser]

_FLAGS = {"format": "input-format", "exclude_tags": "exclude-tag", "references": "ref", "hypotheses": "hyp"}
"""Where a flag is not simply the API's keyword with hyphens."""
_EXTENSIONS = {
    "json": "json",
    "csv": "csv",
    "html": "html",
    "htm": "html",
    "md": "markdown",
    "markdown": "markdown",
    "tex": "latex",
    "png": "png",
    "svg": "svg",
    "pdf": "pdf",
}
_OTHER_TEXT = {"tsv", "jsonl", "ndjson", "xml", "yaml", "yml", "toml", "rst", "rtf", "srt", "vtt"}
_BINARY = {"xlsx", "xls", "ods", "doc", "docx", "odt", "jpg", "parquet", "pkl", "gz", "zip"}


def _flag(option: Option) -> str:
    name, value = option
    flag = f"--{_FLAGS.get(name, name).replace('_', '-')}"
    return flag if value in ("", "True") else f"{flag} {quote(value)}"


VOICE = Voice(_flag)
"""The command line's voice, in which an option is a flag."""


def add_policy(parser: ArgumentParser, *, many: bool = False) -> None:
    """`--policy` and `--set`."""
    default = "repeatable; by default those that fit the text" if many else "by default the one that fits the text"
    parser.add_argument("-p", "--policy", action="append", default=[], help=f"a name, an id or a file; {default}")
    add_settings(parser)


def add_settings(parser: ArgumentParser) -> None:
    """`--set` alone."""
    parser.add_argument(
        "--set", action="append", default=[], metavar="NAME=VALUE", help="change a setting, as in taa_marbuta=keep"
    )


def add_output(parser: ArgumentParser, formats: Sequence[str] = ()) -> None:
    """`--out` and, for a command that has formats, `--format` and `--language`."""
    if formats:
        parser.add_argument("--format", choices=formats, help="by default that of --out's extension, or else text")
        parser.add_argument("--language", choices=("en", "ar"), default="en", help="of the HTML report")
    parser.add_argument("-o", "--out", "--output", metavar="FILE", help="write here, atomically")


def positive(written: str) -> int:
    """The type of a flag that counts something."""
    if not written.isdecimal() or int(written) < 1:
        raise ArgumentTypeError("it must be a whole number above 0")
    return int(written)


def output_format(arguments: Namespace, formats: Sequence[str]) -> str:
    """The format that was named, or else that of `--out`. An extension that promises another format is refused."""
    extension = PurePath(arguments.out or "").suffix[1:].lower()
    kind = arguments.format or _EXTENSIONS.get(extension, "text")
    is_mislabelled = extension in figures.FORMATS and kind != extension
    if (
        kind not in formats
        or is_mislabelled
        or extension in _BINARY
        or (extension in _OTHER_TEXT and not arguments.format)
    ):
        extensions = ", ".join(f".{name}" for name, each in {"txt": "text", **_EXTENSIONS}.items() if each in formats)
        raise InputError(f"This command cannot write .{extension} files.", arguments.out, f"Use one of {extensions}.")
    return str(kind)


def one_policy(arguments: Namespace, corpus: Corpus) -> Choice:
    """The one that `--policy` names, or else that of a report or of the text's language, with `--set` applied."""
    choice = choice_for_whole(corpus, _named(arguments, one=True), partial(fitting, one=True), one=True)
    return choice.changed(arguments.set)


def policies_by_set(arguments: Namespace, corpus: Corpus, *, one: bool) -> SetChoices:
    """The policies of each test set. `one` takes only the one to cite."""
    for_sets = {}
    for assignment in arguments.group_policy:
        group, sign, policy = assignment.partition("=")
        if not sign:
            raise InputError(f"{assignment!r} is not SET=POLICY.", "--group-policy")
        for_sets[group] = fitting(corpus, [policy])
    choices = choices_by_set(corpus, _named(arguments, one=one), for_sets, partial(fitting, one=one), one=one)
    return [(choice.changed(arguments.set), groups) for choice, groups in choices]


def _named(arguments: Namespace, *, one: bool) -> Choice | None:
    if one and len(arguments.policy) > 1:
        raise InputError("This command takes one --policy.")
    return fitting([], arguments.policy) if arguments.policy else None


def take_diff_policy(arguments: Namespace) -> None:
    """To a command that has one policy, `--diff-policy` is `--policy`."""
    if arguments.diff_policy not in (None, *arguments.policy):
        arguments.policy = [*arguments.policy, arguments.diff_policy]
    arguments.diff_policy = None
