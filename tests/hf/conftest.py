import os
from importlib.util import find_spec

import pytest

import arabicwer
from tests.conftest import ROOT

collect_ignore = (
    [] if all(map(find_spec, ("torch", "accelerate", "soundfile"))) or os.environ.get("CI") else ["training"]
)
"""Those tests need the train extra, which CI must have."""


@pytest.fixture(scope="session")
def sample():
    return arabicwer.read_pairs(ROOT / "docs/examples/sample.tsv")
