"""The estimates of memory against the servers themselves. bench/memory.py tries more zones."""

from functools import partial
from pathlib import Path

import pytest

from pqzone.analysis.capacity.server_memory import TOLERANCE, server_memory
from pqzone.samples.tld import tld_zone


def test_knot_nsd_and_bind_grow_with_a_zone_as_estimated(monkeypatch, tmp_path):
    """A server's fixed memory depends on the machine's cores, so only the growth is judged."""
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "bench")
    from memory import Case, measure

    (small, before), (large, after) = (
        measure(Case("test", partial(tld_zone, count, count // 2), "ml-dsa-44", "nsec3"), tmp_path)
        for count in (2, 6000)
    )
    for server, estimate in server_memory(large).items():
        growth = estimate.value - server_memory(small)[server].value
        assert growth == pytest.approx(after[server] - before[server], rel=TOLERANCE), server
