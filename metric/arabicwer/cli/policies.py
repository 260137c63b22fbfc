"""The policies command."""

from argparse import Namespace

from arabicwer.cli import options, output
from arabicwer.policy import list_policies, load_policy
from arabicwer.policy.loading import with_assignments
from arabicwer.render.safe import visible
from arabicwer.render.text import grid


def register(add: options.AddCommand) -> None:
    parser = add("policies", help="List the built-in policies, or show one.")
    parser.set_defaults(run=_list)
    actions = parser.add_subparsers(metavar="ACTION")
    actions.add_parser("list", help=_list.__doc__).set_defaults(run=_list)
    show = actions.add_parser("show", help=_show.__doc__)
    show.set_defaults(run=_show)
    show.add_argument("name", metavar="NAME", help="a name, an id or a file")
    show.add_argument("--canonical", action="store_true", help="print exactly the JSON that is hashed")
    options.add_settings(show)
    options.add_output(show)


def _list(_: Namespace) -> None:
    """Each built-in policy's id, hash and purpose."""
    import textwrap

    wrap = textwrap.TextWrapper(100, initial_indent="    ", subsequent_indent="    ").fill
    output.write(None, (f"{policy.id}  {policy.sha256}\n{wrap(policy.description)}\n" for policy in list_policies()))


def _show(arguments: Namespace) -> None:
    """A policy's identity, and the value and choices of each setting."""
    policy = with_assignments(load_policy(arguments.name), arguments.set)
    if arguments.canonical:
        output.write(arguments.out, [policy.canonical])
        return
    rows = [[name, str(policy.settings[name]), " | ".join(map(str, valid))] for name, valid in policy.choices.items()]
    about = [policy.id, f"SHA-256 {policy.sha256}", policy.description, policy.source]
    settings = grid("<<<", [["setting", "value", "choices"], *rows])
    output.write(arguments.out, ["\n".join(map(visible, filter(None, about))), "\n\n", settings, "\n"])
