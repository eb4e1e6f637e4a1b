"""Runs the suites that need Windows, in Windows Python under Wine."""

import sys

import pytest

pytestmark = [
    pytest.mark.heavy,
    pytest.mark.timeout(1200),
    pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere, run those suites directly."),
]


@pytest.fixture(scope="module")
def wine():
    from tests.support.wine import running_wine  # POSIX only.

    with running_wine() as running:
        yield running


@pytest.mark.parametrize("suite", ["tests/windows/native", "tests/conformance"])
def test_the_suite_passes(wine, suite):
    wine.pytest(suite)
