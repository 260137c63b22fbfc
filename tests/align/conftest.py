import pytest

from arabicwer.align.graph import single
from arabicwer.align.graph.aligner import GraphAligner


@pytest.fixture(params=["lanes", "one by one", "one by one, solved again in small blocks"])
def graph_route(request, monkeypatch):
    """Steer small graphs down the routes that large input takes."""
    in_lanes = request.param == "lanes"
    monkeypatch.setattr(GraphAligner, "_groups", lambda self: [(self.special, in_lanes)] * bool(len(self.special)))
    if "blocks" in request.param:
        monkeypatch.setattr(single, "_WHOLE_CELLS", 0)
        monkeypatch.setattr(single, "_BLOCK_NODES", 2)
        monkeypatch.setattr(single, "_KEPT_BYTES", 200)
