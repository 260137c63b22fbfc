"""Build the Hub repositories, and upload them. One Space holds both the metric and a calculator."""

import re
from importlib import metadata
from pathlib import Path
from typing import Literal, NamedTuple

from huggingface_hub import HfApi, RepoCard

from arabicwer.distribution import copy, copy_package, empty_folder
from arabicwer.errors import ArabicwerError
from arabicwer.pages import static
from arabicwer.resources import bundled

Sdk = Literal["gradio", "static"]


class Repository(NamedTuple):
    id: str
    kind: Literal["space", "dataset"]
    folder: Path
    sdk: Sdk | None = None

    def files(self) -> list[str]:
        return sorted(path.relative_to(self.folder).as_posix() for path in self.folder.rglob("*") if path.is_file())


def build(folder: Path, namespace: str, sdk: Sdk) -> list[Repository]:
    if not re.fullmatch(r"\w+([.-]\w+)*", namespace, re.ASCII):
        raise ArabicwerError(f"{namespace!r} is not the name of a user or an organisation on the Hub")
    space = Repository(f"{namespace}/arabicwer", "space", empty_folder(folder) / "space", sdk)
    dataset = Repository(f"{namespace}/arabicwer-fixtures", "dataset", folder / "dataset")
    card = RepoCard(bundled("metric/README.md").read_text(encoding="utf-8"))
    if sdk == "static":
        static.build(space.folder)
        card.data.pop("sdk_version")
        card.data.pop("python_version")
        card.data["sdk"], card.data["app_file"] = "static", "index.html"
    else:
        _build_gradio(space.folder)
    card.save(space.folder / "README.md")
    copy(bundled("metric/metric.py"), space.folder / "arabicwer.py")
    copy(bundled("fixtures"), dataset.folder)
    for path in ("LICENSE", "NOTICE"):
        copy(bundled(path), space.folder / path)
    return [space, dataset]


def _build_gradio(folder: Path) -> None:
    """The package goes in as source, because a Space installs its requirements before its files are there."""
    copy_package(folder)
    for file in ("app.py", "app.css", "files.js"):
        copy(bundled(f"space/{file}"), folder / file)
    required = [requirement for requirement in metadata.requires("arabicwer") or () if "extra ==" not in requirement]
    (folder / "requirements.txt").write_text("\n".join(required) + "\n", encoding="utf-8")


def upload(repository: Repository, *, private: bool) -> None:
    api = HfApi()
    try:
        api.create_repo(
            repository.id, repo_type=repository.kind, space_sdk=repository.sdk, private=private, exist_ok=True
        )
        if private and not api.repo_info(repository.id, repo_type=repository.kind).private:
            raise ArabicwerError("it already exists and is public")
        api.upload_folder(
            repo_id=repository.id,
            repo_type=repository.kind,
            folder_path=repository.folder,
            commit_message=f"Publish arabicwer {metadata.version('arabicwer')}",
        )
    except Exception as error:  # huggingface_hub's errors and its transport's have no common base
        raise ArabicwerError(f"{repository.id} was not uploaded: {' '.join(str(error).split())}") from error
