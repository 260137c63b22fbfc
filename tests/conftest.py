import os
import subprocess
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

ROOT = Path(__file__).parents[1]

os.environ |= {"HF_UPDATE_DOWNLOAD_COUNTS": "0", "HF_HUB_DISABLE_TELEMETRY": "1"}
settings.register_profile("quick", max_examples=60, derandomize=True, deadline=None, suppress_health_check=HealthCheck)
settings.register_profile("deep", max_examples=3000, deadline=None, suppress_health_check=HealthCheck)
settings.load_profile("quick")


def needs(found, name):
    """Skip a test that needs something this machine lacks. In CI everything must be there."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")


def run(*command, cwd=None, env=None, status=0, **options):
    """Run a program, check its exit status, and return what it printed."""
    environment = os.environ | (env or {})
    done = subprocess.run(
        command, cwd=cwd, env=environment, capture_output=True, encoding="utf-8", check=False, **options
    )
    assert done.returncode == status, done.stderr[-3000:]
    return done


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """The pages share a browser and a built site, and the Trainer's tests their models, so each stays in one worker."""
    for item in items:
        for folder in ("pages", "training"):
            if item.path.parent.name == folder and "tests" in item.path.parts:
                item.add_marker(pytest.mark.xdist_group(folder))
