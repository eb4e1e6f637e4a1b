"""A short run of the receipts benchmark, on real applications of every toolkit."""

import pytest

from benchmarks.receipts import oracle
from benchmarks.receipts.design import KINDS
from benchmarks.receipts.report import MOST_REFUSED
from benchmarks.receipts.run import Run, plan


@pytest.mark.heavy
def test_receipts_agree_with_the_applications_own_records():
    tally = Run(plan(seed=1, actions=154)).finish(jobs=3)
    tally.print()
    total = tally.total
    assert set(tally.kinds) == set(KINDS)
    assert tally.broken == []
    assert total[oracle.FALSE_CONFIRMED] == 0
    assert total[oracle.CONSEQUENTIAL] == 0
    assert total[oracle.STRAY] == 0
    assert total[oracle.REFUSED] <= MOST_REFUSED * total[oracle.POSSIBLE]
    assert total[oracle.CONFIRMED] > 0
