"""The verify command."""

import json
from argparse import Namespace
from collections import Counter
from dataclasses import replace
from typing import Any

from arabicwer import reports
from arabicwer.analysis import runs
from arabicwer.analysis.verification import verdict_on
from arabicwer.cli import options, output, source
from arabicwer.corpus import CLUSTER, GROUP, Corpus
from arabicwer.errors import InputError
from arabicwer.languages.saved import saved_choice
from arabicwer.policy.loading import load_policy
from arabicwer.readers.formats import records
from arabicwer.readers.formats.report import damage_refused
from arabicwer.readers.options import TEST_SET, quote
from arabicwer.readers.reading import read_corpus
from arabicwer.readers.sources import Upload, line_blocks
from arabicwer.render.safe import visible

_LISTED_DIFFERENCES = 20


def register(add: options.AddCommand) -> None:
    """Add the command."""
    parser = add("verify", help=_run.__doc__, description=_run.__doc__)
    parser.set_defaults(run=_run, set=[])
    parser.add_argument("report", metavar="REPORT", help="a JSON report. If it has no pairs, give its files too")
    source.add_input(parser)
    parser.add_argument("-p", "--policy", action="append", default=[], help="a file that an older report cites")


def _run(arguments: Namespace) -> int:
    """Work out every figure of a JSON report again. The exit status is 1 if any differs."""
    name, text = arguments.report, "\n".join(line for _, _, lines in line_blocks(arguments.report) for line in lines)
    saved = records.parse(name, 1, text, json.JSONDecoder())
    if not reports.is_report(saved):
        raise InputError("It is not a JSON report of arabicwer.", name, "Write one with --format json.")
    with damage_refused(name):
        run = reports.run_of(saved)
        known = list(map(load_policy, arguments.policy))
        choices = [(saved_choice(each, known), each["groups"]) for each in run["choices"]]
        corpus = _corpus(arguments, saved, Upload.pasted(name, text))
        cited, found = saved.get("test_set", {}).get("fingerprint"), corpus.description.fingerprint
        if cited not in (None, found):
            output.write(
                None,
                [f"The references are not the report's: they are test set {found}, and not {quote(cited)}.\n"],
            )
            return 1
        with output.progress("verifying", len(corpus) * len(corpus.systems)) as advance:
            verdict = verdict_on(saved, runs.run(run["command"], corpus, choices, advance, **run["options"]))
    lines = list(map(str, verdict.differences[:_LISTED_DIFFERENCES]))
    for method, count in Counter(each.method for each in verdict.changed).items():
        lines.append(
            f"Not checked, as the method has changed since {saved['arabicwer_version']}: {method} ({count:,})."
        )
    if verdict.differences:
        lines.append(f"FAILED: {len(verdict.differences):,} of {verdict.compared:,} values differ.")
    else:
        lines.append(
            f"Verified: {verdict.compared - len(verdict.changed):,} values hold, on {corpus.description.test_set}."
        )
    output.write(None, (f"{visible(line)}\n" for line in lines))
    return int(bool(verdict.differences))


def _corpus(arguments: Namespace, saved: dict[str, Any], report: Upload) -> Corpus:
    """The files that are named, read as the report says that its own were; or else the report's utterances."""
    if not (arguments.file or arguments.tsv or arguments.ref or arguments.hyp):
        if "pairs" not in saved:
            remedy = "Give them too, as they were given to the command that wrote it."
            raise InputError("It does not hold its transcripts.", report.name, remedy)
        return read_corpus([report], alternatives=arguments.alternatives)
    read = saved.get("input", {})
    names = read.get("names", {})
    arguments.alternatives |= read.get("alternatives", False)
    arguments.cluster_by = arguments.cluster_by or names.get(CLUSTER)
    arguments.group_by = arguments.group_by or (names.get(GROUP) if names.get(GROUP) != TEST_SET else None)
    corpus = source.read(arguments)
    systems = read.get("systems", [])
    if len(systems) == len(corpus.systems) and corpus.systems.keys().isdisjoint(systems):  # the files have moved
        return replace(corpus, systems=dict(zip(systems, corpus.systems.values(), strict=True)))
    return corpus
