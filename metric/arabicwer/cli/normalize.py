"""The normalize command: a line out for each line in."""

import json
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any

from arabicwer.analysis.trace import trace
from arabicwer.api.normalizing import normalized_block
from arabicwer.cli import options, output
from arabicwer.cli.source import typed
from arabicwer.errors import InputError
from arabicwer.policy import Policy
from arabicwer.readers import Upload, line_blocks
from arabicwer.render.markup import table
from arabicwer.render.safe import visible


def register(add: options.AddCommand) -> None:
    parser = add("normalize", aliases=["normalise"], help=_run.__doc__, description=_run.__doc__)
    parser.set_defaults(run=_run)
    source = parser.add_mutually_exclusive_group()
    source.add_argument("text", nargs="?", type=typed, metavar="TEXT", help="by default, standard input")
    source.add_argument("-i", "--input", default="-", metavar="FILE")
    options.add_policy(parser)
    parser.add_argument("--side", choices=("reference", "hypothesis"), default="reference", help="for one-sided steps")
    parser.add_argument("--jsonl-field", type=typed, metavar="NAME", help="rewrite this field of each JSON line")
    parser.add_argument("--explain", action="store_true", help="list on standard error which rules fired, how often")
    parser.add_argument("--encoding", help="in place of the detected one")
    options.add_output(parser)


def _run(arguments: Namespace) -> None:
    """Print text as a policy scores it."""
    source = arguments.input if arguments.text in (None, "-") else Upload.pasted("TEXT", arguments.text)
    encoding = "utf-8" if isinstance(source, Upload) else arguments.encoding
    policy: Policy | None = None
    fired: Counter[tuple[str, str]] = Counter()
    with ExitStack() as stack:
        file = stack.enter_context(output.opened(arguments.out))
        advance = stack.enter_context(output.progress("normalising", unit=" lines"))
        for name, first, lines in line_blocks(source, encoding):
            block = _Block(name, first, lines, arguments.jsonl_field)
            policy = policy or _policy(arguments, block.texts)
            written = block.rewritten(policy, arguments.side)
            file.write("\n".join([*(map(visible, written) if file.isatty() else written), ""]))
            file.flush()
            if arguments.explain:
                fired.update(_firings(block.texts, policy, arguments))
            if advance:
                advance(len(lines))
    policy = policy or _policy(arguments, [])
    if arguments.explain:
        rows = [[rule, fired[rule, "line"], fired[rule, "word"]] for rule in policy.rules if fired[rule, "line"]]
        print(table("<>>", [[f"rule of {policy.id}", "lines", "words"], *rows]), file=sys.stderr)


def _policy(arguments: Namespace, sample: list[str]) -> Policy:
    choice = options.one_policy(arguments, sample)
    for note in choice.notes:
        output.note(options.VOICE(note))
    return choice.main


def _firings(texts: list[str], policy: Policy, arguments: Namespace) -> Iterator[tuple[str, str]]:
    for line in texts:
        changes = trace(line, policy, arguments.side)
        yield from {(change.rule, "line") for change in changes}
        yield from ((change.rule, "word") for change in changes for _ in range(change.words))


class _Block:
    """Some lines, and the texts in them: the lines themselves, or one field of each that is not blank."""

    def __init__(self, name: str, first: int, lines: list[str], field: str | None) -> None:
        self.name, self.first, self.field = name, first, field
        self.records = [] if field is None else [self._record(line, at) for at, line in enumerate(lines)]
        self.texts = lines if field is None else [record[field] if record else "" for record in self.records]

    def _record(self, line: str, at: int) -> dict[str, Any] | None:
        if not line.strip():
            return None
        place = f"{self.name}, line {self.first + at}"
        try:
            record = json.loads(line)
        except (ValueError, RecursionError) as error:
            raise InputError(f"{place}: is not valid JSON: {getattr(error, 'msg', error)}") from None
        if not isinstance(record, dict) or not isinstance(record.get(self.field), str):
            raise InputError(f"{place}: is not an object with the text field {self.field!r}")
        return record

    def rewritten(self, policy: Policy, side: Any) -> list[str]:
        texts = normalized_block(self.texts, policy, side, lambda at: f"{self.name}, line {self.first + at}")
        if self.field is None:
            return texts
        pairs = zip(self.records, texts, strict=True)
        return [json.dumps(record | {self.field: new}, ensure_ascii=False) if record else "" for record, new in pairs]
