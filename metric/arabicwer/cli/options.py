"""The flags that several commands share, and the policies that they choose."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence

from arabicwer.errors import InputError
from arabicwer.policy import CATALOGUE, Policy, load_policy
from arabicwer.policy.loading import with_assignments
from arabicwer.readers import FORMATS, UNMATCHED
from arabicwer.scoring.defaults import language_of, many_policies

AddCommand = Callable[..., ArgumentParser]

URDU_NOTE = "The text is Urdu, so the Urdu policies were used. --policy names others."


def typed(argument: str) -> str:
    """Text from the command line, where a C locale leaves UTF-8 undecoded."""
    return argument.encode(errors="surrogateescape").decode(errors="surrogateescape")


def add_input(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("input", "One file of pairs, or a file for each side. '-' is standard input.")
    group.add_argument("file", nargs="?", metavar="FILE", help="TSV, CSV, JSON, JSON Lines, Parquet or xlsx")
    group.add_argument("--tsv", metavar="FILE", help="a TSV of [id,] reference, hypothesis")
    group.add_argument("--ref", action="append", default=[], metavar="FILE", help="references; repeat for MR-WER")
    group.add_argument("--hyp", action="append", default=[], metavar="FILE", help="hypotheses")
    group.add_argument("--input-format", choices=FORMATS, metavar="FORMAT", help=f"one of {', '.join(FORMATS)}")
    group.add_argument(
        "--id-column", type=typed, metavar="COLUMN", help="by name or number; 'none' pairs in file order"
    )
    group.add_argument("--ref-column", action="append", type=typed, metavar="COLUMN", help="repeat for MR-WER")
    group.add_argument("--hyp-column", action="append", type=typed, metavar="COLUMN")
    group.add_argument("--unmatched", choices=UNMATCHED, help="what to do with an id that a file lacks (error)")
    group.add_argument("--document", action="store_true", help="score each side as one text")
    group.add_argument("--buckwalter", action="store_true", help="the transcripts are transliterated")
    add_encoding(group.add_argument)


def add_encoding(add_argument: Callable[..., object]) -> None:
    add_argument("--encoding", help="when it is not UTF-8, UTF-16 or Windows-1256")


def add_policy(parser: ArgumentParser, default: str) -> None:
    parser.add_argument("-p", "--policy", action="append", default=[], help=f"a name, an id or a file ({default})")
    add_settings(parser)


def add_settings(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--set", action="append", default=[], metavar="NAME=VALUE", help="change a setting, as in taa_marbuta=keep"
    )


def add_output(parser: ArgumentParser, formats: Sequence[str] = ()) -> None:
    if formats:
        parser.add_argument("--format", choices=formats, help="by default that of --out's extension, or else text")
        parser.add_argument("--language", choices=("en", "ar"), default="en", help="of the HTML report")
    parser.add_argument("-o", "--out", "--output", metavar="FILE", help="write here, atomically")


def add_bootstrap(parser: ArgumentParser, resamples: int) -> None:
    parser.add_argument("--bootstrap", type=int, default=resamples, metavar="B", help="resamples (%(default)s)")
    parser.add_argument("--seed", type=int, default=0)


def chosen_policies(arguments: Namespace, sample: Sequence[str], notes: list[str]) -> list[Policy]:
    """Those named, or else the sweep of the sample's language."""
    names = arguments.policy or CATALOGUE.sweep[_language(sample, notes)]
    return many_policies([changed(name, arguments) for name in names], sample)


def chosen_policy(arguments: Namespace, sample: Sequence[str], notes: list[str]) -> Policy:
    if len(arguments.policy) > 1:
        raise InputError("this command takes one --policy")
    return changed(arguments.policy[0] if arguments.policy else CATALOGUE.default[_language(sample, notes)], arguments)


def changed(name: str, arguments: Namespace) -> Policy:
    return with_assignments(load_policy(name), arguments.set)


def _language(sample: Sequence[str], notes: list[str]) -> str:
    if (language := language_of(sample)) == "ur":
        notes.append(URDU_NOTE)
    return language
