"""`evaluate.load("arabicwer")` after each kind of install, outside the checkout and offline."""

import re
import shutil
import sys
import sysconfig
import tomllib
import venv

import pytest
from packaging.requirements import Requirement

from tests.conftest import ROOT, needs, run

ALONE = {"PYTHONPATH": ""}
LOAD = """
import sys
def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        raise SystemExit("the network was used")
sys.addaudithook(refuse)
import arabicwer
heavy = {"evaluate", "datasets", "huggingface_hub", "torch", "transformers", "pandas", "gradio"}
assert arabicwer.wer("أ ب", "ا") == 0.5 and not heavy & set(sys.modules)
import evaluate
for path in sys.argv[1:] or ["arabicwer", arabicwer.metric_path()]:
    for config, wer in ((None, 0), ("strict-orth", 1)):
        assert evaluate.load(path, config).compute(references=["أحمد"], predictions=["احمد"])["wer"] == wer
print(arabicwer.__file__)
"""


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """The working tree's files, committed to a repository of their own."""
    folder = tmp_path_factory.mktemp("clone")
    for name in ("metric", "policies", "fixtures", "space"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", "NOTICE"):
        shutil.copy(ROOT / name, folder)
    return commit(folder)


def commit(folder):
    for command in (
        ["init"],
        ["add", "."],
        ["-c", "user.name=test", "-c", "user.email=test@localhost", "commit", "-m."],
    ):
        run("git", *command, cwd=folder)
    return folder


def installed(folder, *requirement):
    """A new environment with the package. It borrows the dependencies, but not the start-up files, from this one."""
    venv.create(folder / "env")
    python = folder / "env/bin/python"
    run(sys.executable, "-m", "uv", "pip", "install", "--no-deps", "--python", python, *requirement)
    packages = run(python, "-c", "import sysconfig; print(sysconfig.get_path('purelib'), end='')").stdout
    (folder / packages / "zz-dependencies.pth").write_text(sysconfig.get_path("purelib"))
    return python


@pytest.mark.parametrize("kind", ["wheel", *(pytest.param(k, marks=pytest.mark.slow) for k in ("git", "editable"))])
def test_load_by_name(clone, tmp_path, kind):
    if kind == "wheel":
        run(sys.executable, "-m", "uv", "build", "--out-dir", tmp_path / "dist", clone)
    requirement = {"wheel": tmp_path.glob("dist/*.whl"), "git": [f"git+{clone.as_uri()}"], "editable": ["-e", clone]}
    check_loads(installed(tmp_path, *requirement[kind]), tmp_path, clone if kind == "editable" else tmp_path)


def check_loads(python, folder, source):
    # evaluate imports transformers if it is there, which then remarks on a missing torch.
    environment = ALONE | {"HF_HOME": str(folder / "home"), "TRANSFORMERS_VERBOSITY": "error"}
    done = run(python, "-W", "error", "-c", LOAD, cwd=folder, env=environment)
    assert done.stdout.startswith(str(source)) and done.stderr == ""
    assert " right" in run(python.with_name("arabicwer"), "conformance", "-p", "lenient", cwd=folder, env=ALONE).stdout


@pytest.mark.slow
@pytest.mark.parametrize("sdk", ["gradio", "static"])
def test_a_visitor_installs_the_package_from_the_space(clone, tmp_path, sdk):
    """The Space is built by an installed wheel, and installed by the command that its own error gives."""
    needs(sdk == "gradio" or shutil.which("npm"), "npm")
    hub, spaces = tmp_path / "hub", tmp_path / "hub/spaces/lab"
    publish = "-m", "arabicwer", "publish", "lab", "--space", sdk, "--dry-run", "--out", spaces
    run(installed(tmp_path / "author", clone), *publish, cwd=tmp_path, env=ALONE | {"HF_ENDPOINT": hub.as_uri()})
    space = commit((spaces / "space").rename(spaces / "arabicwer"))
    advice = run(sys.executable, "-S", "-P", space / "arabicwer.py", env=ALONE, status=1).stderr.splitlines()[-1]
    (source,) = re.findall("`pip install (.*)`", advice)
    assert f"`pip install {source}`" in (space / "README.md").read_text(encoding="utf-8")
    check_loads(installed(tmp_path / "visitor", source), tmp_path, tmp_path / "visitor")


def test_every_imported_package_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    required = [*project["dependencies"], *extras["plot"], *extras["space"], *extras["train"]]
    declared = {Requirement(each).name.replace("pyyaml", "yaml").replace("-", "_") for each in required}
    source = "".join(path.read_text("utf-8") for top in ("metric", "space") for path in (ROOT / top).rglob("*.py"))
    imported = set(
        re.findall(r"^ *(?:import|from(?= \S+ import)) (\w+)(?:\.\w+)*(?:$| as | import |  #)", source, re.M)
    )
    assert {"numpy", "pyarrow"} <= imported
    assert imported - sys.stdlib_module_names - {"arabicwer"} <= declared


@pytest.mark.slow
def test_the_hook_can_be_turned_off_and_the_other_routes_remain():
    code = f"{LOAD}\nassert evaluate.loading.evaluation_module_factory.__module__ == 'evaluate.loading'"
    run(sys.executable, "-c", code, "./metric", "metric/metric.py", cwd=ROOT, env={"ARABICWER_NO_HOOK": "1"})


@pytest.mark.slow
def test_a_local_folder_of_that_name_wins(tmp_path):
    (tmp_path / "arabicwer").mkdir()
    (tmp_path / "arabicwer/arabicwer.py").write_text("raise SystemExit(7)\n")
    run(sys.executable, "-c", "import evaluate; evaluate.load('arabicwer')", cwd=tmp_path, status=7)


def test_a_broken_hook_does_not_break_the_interpreter(tmp_path):
    (tmp_path / "_arabicwer_hook.py").write_text("raise RuntimeError")
    assert run(sys.executable, "-c", "pass", env={"PYTHONPATH": str(tmp_path)}).stderr == ""


def test_the_script_gives_true_advice_without_the_package():
    assert "not on PyPI" in run(sys.executable, "-S", "-P", ROOT / "metric/metric.py", env=ALONE, status=1).stderr
