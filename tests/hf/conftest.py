import pytest

import arabicwer
from tests.conftest import ROOT


@pytest.fixture(scope="session")
def sample():
    return arabicwer.read_pairs(ROOT / "docs/examples/sample.tsv")
