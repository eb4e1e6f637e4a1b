"""A short, seeded run of the soak benchmark."""

import pytest

from benchmarks.soak import soak


@pytest.mark.heavy
@pytest.mark.timeout(900)
def test_faults_under_load_leave_nothing_broken():
    tally = soak(requests=800, rounds=2, seed=1)
    assert tally.failures() == []
    assert tally.statuses.total() == 800
    assert set(tally.faults) == {
        "client dropped",
        "worker kill",
        "worker suspend",
        "display restart",
    }
