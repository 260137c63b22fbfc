"""The conformance command."""

import json
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator

from arabicwer import conformance
from arabicwer.cli import options, output
from arabicwer.errors import InputError, at
from arabicwer.readers import line_blocks
from arabicwer.render.data import Record
from arabicwer.render.safe import visible
from arabicwer.render.text import grid

_LISTED_FAILURES = 20


def register(add: options.AddCommand) -> None:
    parser = add("conformance", help=_run.__doc__, description=_run.__doc__)
    parser.set_defaults(run=_run)
    parser.add_argument("-p", "--policy", action="append", default=[], help="repeatable; by default all")
    exchange = parser.add_mutually_exclusive_group()
    exchange.add_argument("--export", action="store_true", help="write the questions as JSON Lines")
    exchange.add_argument("--check", metavar="FILE", help="check another implementation's answers")
    parser.add_argument("--field", action="append", choices=conformance.FIELDS, help="check only these; repeatable")
    options.add_settings(parser)
    options.add_output(parser)


def _run(arguments: Namespace) -> int:
    """Run the fixtures, or check another implementation against them."""
    asked = conformance.cases(arguments.policy)
    if arguments.export:
        output.write(arguments.out, (json.dumps(case.question) + "\n" for case in asked))
        return 0
    given = _read_answers(arguments.check) if arguments.check else conformance.answers(asked, arguments.set)
    failures = conformance.failures(asked, given, arguments.field or conformance.FIELDS)
    failed = Counter(failure.case.policy for failure in failures)
    rows = [
        [policy, total - failed[policy], failed[policy]] for policy, total in Counter(c.policy for c in asked).items()
    ]
    lines = [
        visible(f"{case.id} under {case.policy}: {field} is {got!r:.200}, expected {case.expected[field]!r:.200}")
        for case, field, got in failures[:_LISTED_FAILURES]
    ]
    lines.append(grid("<>>", [["policy", "right", "wrong"], *rows]))
    output.write(arguments.out, ["\n".join(lines), f"\n{len(asked) - len(failures):,} of {len(asked):,} right\n"])
    return 1 if failures else 0


def _read_answers(source: str) -> Iterator[Record]:
    seen = set()
    for name, first, lines in line_blocks(source):
        for number, line in enumerate(lines, first):
            if not line.strip():
                continue
            try:
                answer = json.loads(line)
                key = answer["id"], answer["policy"]
                repeated = key in seen
            except (ValueError, RecursionError, TypeError, KeyError):
                raise InputError("It is not a JSON object with an id and a policy.", at(name, number)) from None
            if repeated:
                raise InputError(f"It answers {key[0]!r} under {key[1]!r} a second time.", at(name, number))
            seen.add(key)
            yield answer
