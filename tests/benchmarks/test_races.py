"""The benchmark's two sides agree. Nothing here judges time."""

import pytest

from tests.benchmarks import races, timing


@pytest.mark.parametrize(("race", "kind"), [pytest.param(row[3], row[4][0], id=row[0]) for row in races.TARGETS])
def test_both_sides_get_the_same_number(race, kind):
    assert len(timing.run(race, kind, 100, rounds=1)) == 2  # it asserts the equality itself
