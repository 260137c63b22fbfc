"""The normalize command."""

import os
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import PurePath

from arabicwer.analysis.trace import trace
from arabicwer.api.normalizing import normalized_block
from arabicwer.cli import options, output
from arabicwer.cli.source import typed
from arabicwer.corpus import Corpus
from arabicwer.errors import InputError, at
from arabicwer.languages.detect import Census
from arabicwer.messages import Text
from arabicwer.policy import Policy
from arabicwer.readers import Source, Upload, rewriting
from arabicwer.readers.layout.detect import EXTENSIONS
from arabicwer.readers.storage import Store, StoredColumn
from arabicwer.render.safe import visible
from arabicwer.render.text import grid

_SAME_EXTENSION = {"json": ("jsonl", "seglst")}


def register(add: options.AddCommand) -> None:
    """Add the command."""
    parser = add("normalize", aliases=["normalise"], help=_run.__doc__, description=_run.__doc__)
    parser.set_defaults(run=_run)
    source = parser.add_mutually_exclusive_group()
    source.add_argument("text", nargs="?", type=typed, metavar="TEXT", help="by default, standard input")
    source.add_argument("-i", "--input", default="-", metavar="FILE")
    options.add_policy(parser)
    parser.add_argument("--side", choices=("reference", "hypothesis"), default="reference", help="for one-sided steps")
    parser.add_argument("--input-format", choices=rewriting.FORMATS, help="in place of the recognised one")
    parser.add_argument(
        "--column",
        "--jsonl-field",
        action="append",
        default=[],
        type=typed,
        metavar="NAME",
        help="of a table or of JSON Lines, to rewrite; repeatable",
    )
    parser.add_argument("--explain", action="store_true", help="list on standard error which rules fired, how often")
    parser.add_argument("--encoding", help="in place of the detected one")
    options.add_output(parser)


def _run(arguments: Namespace) -> None:
    """Print text as a policy scores it. A file keeps its ids, times and markup."""
    source = arguments.input if arguments.text in (None, "-") else Upload.pasted("TEXT", arguments.text)
    policy: Policy | None = None
    fired: Counter[tuple[str, str]] = Counter()
    with output.opened(arguments.out) as file, output.progress("normalising", unit=" lines") as advance:
        for passage, policy in _with_policies(source, arguments):
            _check_extension(arguments, passage.format)
            texts = normalized_block(passage.texts, policy, arguments.side, partial(_place, passage))
            written = passage.rebuilt(iter(texts))
            file.write("\n".join([*(map(visible, "\n".join(written).split("\n")) if file.isatty() else written), ""]))
            file.flush()
            if arguments.explain:
                fired.update(_firings(passage.texts, policy, arguments))
            if advance:
                advance(len(written))
    if arguments.explain and policy:
        rows = [[rule, fired[rule, "line"], fired[rule, "word"]] for rule in policy.rules if fired[rule, "line"]]
        print(grid("<>>", [[f"rule of {policy.id}", "lines", "words"], *rows]), file=sys.stderr)


def _place(passage: rewriting.Passage, row: int) -> Text:
    return at(passage.name, passage.numbers[row])


def _check_extension(arguments: Namespace, format_: str) -> None:
    """Refuse a name that promises a format which the output will not have."""
    suffix = PurePath(arguments.out or "").suffix.lower()
    promised = EXTENSIONS.get(suffix[1:])
    if not promised:
        options.output_format(Namespace(out=arguments.out, format=None), ["text"])
    elif format_ not in (promised, *_SAME_EXTENSION.get(promised, ())):
        cause = f"The output is in the input's format, {format_}, and not {promised}."
        raise InputError(cause, arguments.out, "Name a .txt file, or one with the input's extension.")


def _with_policies(source: Source, arguments: Namespace) -> Iterator[tuple[rewriting.Passage, Policy]]:
    """Each block, with the policy that is named or else that fits the whole text.

    A pipe is answered as it comes, so there a later line can change the choice. That is refused if it would have
    changed a line that is already out.
    """
    format_ = "lines" if isinstance(source, Upload) else arguments.input_format
    passages = partial(rewriting.passages, source, format_, arguments.column, arguments.encoding)
    seen, census, language = StoredColumn(Store()), Census(), None
    is_settled = bool(arguments.policy) or (isinstance(source, str) and os.path.isfile(source))  # noqa: PTH113
    policy = _policy(
        arguments, seen.extend(() if arguments.policy or not is_settled else (b.texts for b in passages()))
    )
    for passage in passages():
        if not is_settled:
            census.add([passage.texts])
            done, before = len(seen), policy
            seen.extend([passage.texts])
            if language != census.verdict():
                language = census.verdict()
                policy = _policy(arguments, seen)
                _check_same(islice(seen, done), before, policy, arguments)
        yield passage, policy


def _policy(arguments: Namespace, texts: StoredColumn) -> Policy:
    choice = options.one_policy(arguments, Corpus((texts,), {"text": texts}))
    for note in choice.notes:
        output.note(options.VOICE(note))
    return choice.main


def _check_same(texts: Iterator[str], before: Policy, now: Policy, arguments: Namespace) -> None:
    while batch := list(islice(texts, 5000)):
        if len({tuple(normalized_block(batch, policy, arguments.side, str)) for policy in (before, now)}) > 1:
            cause = f"Earlier lines were written under {before.id}, but the text as a whole needs {now.id}."
            raise InputError(cause, remedy="Name a --policy, or give the text as a file with --input.")


def _firings(texts: list[str], policy: Policy, arguments: Namespace) -> Iterator[tuple[str, str]]:
    for line in texts:
        changes = trace(line, policy, arguments.side)
        yield from {(change.rule, "line") for change in changes}
        yield from ((change.rule, "word") for change in changes for _ in range(change.words))
