"""Build the Hub repositories, and upload them. One Space holds the metric, a calculator and the package."""

import glob
import re
from http import HTTPStatus
from pathlib import Path, PurePosixPath
from typing import Literal, NamedTuple

from huggingface_hub import HfApi, RepoCard, constants

from arabicwer.distribution import copy, copy_project, empty_folder, requirements
from arabicwer.errors import ArabicwerError
from arabicwer.pages import static
from arabicwer.resources import bundled
from arabicwer.version import __version__

Sdk = Literal["gradio", "static"]
_FROM_A_CLONE = "`pip install .` in a clone of the project"
_REFUSED_BY_THE_PLAN = (HTTPStatus.PAYMENT_REQUIRED, HTTPStatus.FORBIDDEN)


class Repository(NamedTuple):
    """A repository of the Hub, and the folder that holds its files."""

    id: str
    kind: Literal["space", "dataset"]
    folder: Path
    sdk: Sdk | None = None

    def files(self) -> list[str]:
        return sorted(path.relative_to(self.folder).as_posix() for path in self.folder.rglob("*") if path.is_file())


def build(folder: Path, namespace: str, sdk: Sdk) -> list[Repository]:
    """Write the repositories into an empty folder. The dataset comes first, as the Hub may refuse the Space."""
    if not re.fullmatch(r"\w+([.-]\w+)*", namespace, re.ASCII):
        raise ArabicwerError(f"{namespace!r} is not the name of a user or an organisation on the Hub.")
    space = Repository(f"{namespace}/arabicwer", "space", empty_folder(folder) / "space", sdk)
    dataset = Repository(f"{namespace}/arabicwer-fixtures", "dataset", folder / "dataset")
    card = RepoCard(_for_space("metric/README.md", space))
    if sdk == "static":
        static.build(space.folder)
        card.data.pop("sdk_version")
        card.data.pop("python_version")
        card.data["sdk"], card.data["app_file"] = "static", "index.html"
    else:  # A Space installs its requirements before its files are there, so the app imports the package as source.
        for file in bundled("space").glob("*.*"):
            copy(file, space.folder / file.name)
        (space.folder / "requirements.txt").write_text("\n".join(requirements()) + "\n", encoding="utf-8")
    copy_project(space.folder)
    card.save(space.folder / "README.md")
    (space.folder / "arabicwer.py").write_text(_for_space("metric/metric.py", space), encoding="utf-8")
    copy(bundled("fixtures"), dataset.folder)
    for path in ("LICENSE", "NOTICE"):
        copy(bundled(path), space.folder / path)
    return [dataset, space]


def _for_space(path: str, space: Repository) -> str:
    """A file's text, telling the reader to install the package from the Space."""
    command = f"`pip install git+{constants.ENDPOINT}/spaces/{space.id}`"
    return bundled(path).read_text(encoding="utf-8").replace(_FROM_A_CLONE, command)


def upload(repository: Repository, *, private: bool) -> list[str]:
    """Create a repository if need be, and replace its files. A private upload never goes to a public one.

    Returns:
        The stale files that were removed.
    """
    api = HfApi()
    try:
        api.create_repo(
            repository.id, repo_type=repository.kind, space_sdk=repository.sdk, private=private, exist_ok=True
        )
        if private and not api.repo_info(repository.id, repo_type=repository.kind).private:
            raise ArabicwerError("It already exists and is public.")
        stale = _stale_files(api, repository)
        api.upload_folder(
            repo_id=repository.id,
            repo_type=repository.kind,
            folder_path=repository.folder,
            delete_patterns=[glob.escape(path) for path in stale] or None,
            commit_message=f"Publish arabicwer {__version__}",
        )
    except Exception as error:  # huggingface_hub's errors and its transport's have no common base
        cause = f"{repository.id} was not uploaded: {' '.join(str(error).split())}"
        raise ArabicwerError(cause, remedy=_remedy(repository, error)) from error
    return stale


def _stale_files(api: HfApi, repository: Repository) -> list[str]:
    """The files on the Hub that the folder lacks, but for `.gitattributes`, which tells Git which files are large."""
    others = set(api.list_repo_files(repository.id, repo_type=repository.kind)) - set(repository.files())
    return sorted(path for path in others if PurePosixPath(path).name != ".gitattributes")


def _remedy(repository: Repository, error: Exception) -> str:
    response = getattr(error, "response", None)
    if repository.sdk == "gradio" and getattr(response, "status_code", None) in _REFUSED_BY_THE_PLAN:
        return "A Gradio Space may need a paid plan. A static one is free: publish again with --space static."
    return ""
