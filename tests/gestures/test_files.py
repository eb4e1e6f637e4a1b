"""Choosing files through each toolkit's own dialog."""

import pytest

from tests.gestures.desks import in_desks

pytestmark = in_desks("qt", heavy=["gtk3", "tk", "gtk4"])


@pytest.fixture
def report(tmp_path):
    """Beside it lies a longer name, which a chooser would suggest."""
    for name in ("my report", "my report.txt"):
        (tmp_path / name).write_text("old")
    return tmp_path / "my report"


def test_a_file_and_a_folder_are_chosen(daemon, desk, report):
    receipt = daemon.act("choose_file", target="Browse button", path=str(report))
    desk.comes_to_hold(open=str(report))
    assert receipt["effect"] == "unconfirmed"  # The window shows nothing of it.
    daemon.act("choose_file", target="Pick folder button", path=str(report.parent), verify=False)
    desk.comes_to_hold(folder=str(report.parent))


def test_a_new_file_is_saved_and_replacing_one_is_left_to_the_caller(daemon, desk, report):
    new = report.with_name("my")
    assert daemon.act("choose_file", target="Save copy", path=str(new))["effect"] == "confirmed"
    assert new.read_text() == "saved"
    daemon.act("click", target="Save copy", verify=False)
    daemon.ok("/wait", text="Cancel", timeout_ms=30_000)
    receipt = daemon.act("choose_file", path=str(report))
    assert (receipt["effect"], report.read_text()) == ("unconfirmed", "old")
    assert "whether to replace" in receipt["notes"][0]
