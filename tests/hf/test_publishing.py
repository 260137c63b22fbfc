import json
import shutil
import sys
import threading
import tomllib

import pytest
from huggingface_hub import RepoCard

from tests.conftest import needs, run
from tests.hf.hub import Hub

LOAD_BACK = """
import datasets, evaluate, json
datasets.config.USE_PARQUET_EXPORT = False
rows = datasets.load_dataset("lab/arabicwer-fixtures", "urdu", split="dev")
metric = evaluate.load("lab/arabicwer", "urdu-eval")
result = metric.compute(references=rows["reference"], predictions=rows["hypothesis"])
words = [expected["words"] for row in rows["expected"] for expected in row if expected["policy"] == "urdu-eval"]
print(json.dumps([result["substitutions"], sum(counts["S"] for counts in words)]))
"""


@pytest.fixture
def hub(tmp_path):
    with Hub() as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        environment = {
            "HF_ENDPOINT": server.url,
            "HF_HOME": str(tmp_path / "home"),
            "HF_TOKEN": "none",
            "HF_HUB_DISABLE_XET": "1",
        }
        server.python = lambda *command, **options: run(
            sys.executable, *command, cwd=tmp_path, env=environment, **options
        )
        yield server
        server.shutdown()


def test_publish_and_load_back(hub):
    hub.python("-m", "arabicwer", "publish", "lab")
    assert [(request["name"], request.get("sdk")) for request in hub.created] == [
        ("arabicwer-fixtures", None),
        ("arabicwer", "gradio"),
    ]
    assert not [path for files in hub.repositories.values() for path in files if "__pycache__" in path]
    got, expected = json.loads(hub.python("-c", LOAD_BACK).stdout)
    assert got == expected > 0


@pytest.mark.extras
def test_a_dry_run_uploads_nothing_and_builds_a_space_that_starts(hub, tmp_path):
    listing = hub.python("-m", "arabicwer", "publish", "lab", "--dry-run", "--out", "built").stdout
    assert "Would upload" in listing and "arabicwer/bundled/policies/lenient.json" in listing
    assert hub.created == []
    space = tmp_path / "built/space"
    assert "arabicwer" not in (space / "requirements.txt").read_text()
    started = run(sys.executable, "-c", "import app, arabicwer; app.build(); print(arabicwer.metric_path())", cwd=space)
    assert started.stdout.startswith(str(space))


def test_a_static_space(hub):
    needs(shutil.which("npm"), "npm")
    hub.python("-m", "arabicwer", "publish", "lab", "--space", "static")
    files = hub.repositories["spaces/lab/arabicwer"]
    assert {"index.html", "arabicwer.py", "pyodide/pyodide.asm.wasm"} <= set(files)
    assert RepoCard(files["README.md"].decode()).data["sdk"] == hub.created[-1]["sdk"] == "static"


def test_private_never_goes_to_a_public_repository(hub):
    assert "is public" in hub.python("-m", "arabicwer", "publish", "lab", "--private", status=2).stderr
    assert hub.repositories == {"datasets/lab/arabicwer-fixtures": {}}


def test_a_second_run_removes_stale_files(hub):
    hub.python("-m", "arabicwer", "publish", "lab")
    for files in hub.repositories.values():
        files |= {".gitattributes": b"", "data/.gitattributes": b""}
    wanted = {name: set(files) for name, files in hub.repositories.items()}
    for files in hub.repositories.values():
        files |= {"index.html": b"", "arabicwer/gone[1].py": b""}
    printed = hub.python("-m", "arabicwer", "publish", "lab").stdout
    assert {name: set(files) for name, files in hub.repositories.items()} == wanted
    assert printed.count("Removed arabicwer/gone[1].py") == 2


def test_a_refused_gradio_space_leaves_the_dataset_uploaded(hub):
    hub.free_plan = True
    result = hub.python("-m", "arabicwer", "publish", "lab", status=2)
    assert "README.md" in hub.repositories["datasets/lab/arabicwer-fixtures"]
    assert "lab/arabicwer-fixtures" in result.stdout and "--space static" in result.stderr


def test_the_spaces_card_names_every_licence_of_the_package(hub, tmp_path):
    hub.python("-m", "arabicwer", "publish", "lab", "--dry-run", "--out", "built")
    card = RepoCard.load(tmp_path / "built/space/README.md")
    project = tomllib.loads((tmp_path / "built/space/pyproject.toml").read_text("utf-8"))["project"]
    assert card.data["license"] == project["license"].lower().split(" and ")
    assert "dialect-ar-common.tsv" in card.text and "CC BY-SA 4.0" in card.text
