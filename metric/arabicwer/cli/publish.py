"""The commands that build and upload the Hub repositories."""

import tempfile
from argparse import Namespace
from pathlib import Path

from arabicwer.cli import options, output


def register(add: options.AddCommand) -> None:
    page = add("build-page", help=_build_page.__doc__, description=_build_page.__doc__)
    page.set_defaults(run=_build_page)
    page.add_argument("folder", type=Path, metavar="FOLDER", help="new or empty")

    parser = add("publish", help=_publish.__doc__, description=_publish.__doc__)
    parser.set_defaults(run=_publish)
    parser.add_argument("namespace", metavar="NAMESPACE", help="your user or organisation on the Hub")
    parser.add_argument("--space", choices=("gradio", "static"), default="gradio", help="which page the Space shows")
    parser.add_argument("--private", action="store_true", help="create the repositories as private")
    parser.add_argument("--dry-run", action="store_true", help="build and list the files, but upload nothing")
    parser.add_argument("--out", type=Path, metavar="FOLDER", help="keep the built repositories here; new or empty")


def _build_page(arguments: Namespace) -> None:
    """Build the calculator that runs wholly in the browser. Needs npm and pip."""
    from arabicwer.pages import static

    static.build(arguments.folder)
    output.write(None, [f"Built. To try it: python -m http.server --bind 127.0.0.1 --directory {arguments.folder}\n"])


def _publish(arguments: Namespace) -> None:
    """Build the metric, the Space and the dataset, and upload them to the Hugging Face Hub."""
    from arabicwer.hf import publishing

    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.out or Path(scratch)
        for repository in publishing.build(folder, arguments.namespace, arguments.space):
            files = repository.files()
            what = f"{len(files)} files to the {repository.kind} {repository.id}\n"
            if arguments.dry_run:
                output.write(None, [f"Would upload {what}", *(f"  {name}\n" for name in files)])
            else:
                removed = publishing.upload(repository, private=arguments.private)
                output.write(None, [f"Uploaded {what}", *(f"  Removed {name}\n" for name in removed)])
