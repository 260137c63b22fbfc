import pytest

from arabicwer.align.graph import aligner, single


@pytest.fixture(params=["lanes", "one by one", "one by one, solved again in small blocks"])
def graph_route(request, monkeypatch):
    """Steer small graphs down the routes that large input takes."""
    monkeypatch.setattr(aligner, "MIN_LANES", 1 if request.param == "lanes" else 10**9)
    if "blocks" in request.param:
        monkeypatch.setattr(single, "MAX_WHOLE_CELLS", 0)
        monkeypatch.setattr(single, "BLOCK_NODES", 2)
        monkeypatch.setattr(single, "MAX_KEPT_BYTES", 200)
