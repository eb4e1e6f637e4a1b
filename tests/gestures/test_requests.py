"""What is refused before anything is touched, and what needs only one toolkit to show."""

import pytest

from tests.gestures.desks import in_desks
from tests.support.answers import problem


@pytest.mark.parametrize(
    ("action", "fields", "cause"),
    [
        ("drag", {"target": "a"}, "give x2 and y2, or to"),
        ("drag", {"target": "a", "x1": 1, "y1": 1, "to": "b"}, "x1"),
        ("drag", {"x1": 1, "y1": 1, "to": "b", "within": "c"}, "within goes with a target"),
        ("choose_file", {"path": "notes.txt"}, "must be absolute"),
        ("choose_file", {"path": "/tmp/a\nb"}, "control character"),
        ("select_text", {}, "give text or range"),
        ("select_text", {"text": "a", "occurrence": 0}, "counts from 1"),
        ("select_text", {"range": "Totals"}, "range"),
        ("select_text", {"range": "A1", "to": "b"}, "range takes a window"),
    ],
)
def test_a_bad_request_names_its_cause(daemon, action, fields, cause):
    answer = problem(daemon.post("/act", action=action, **fields), 422, "invalid_request")
    assert cause in answer["detail"]


@in_desks("gtk3")
def test_a_missing_file_opens_no_chooser(daemon, desk, tmp_path):
    for target, path, cause in (
        ("Browse", tmp_path / "none.txt", "no such file"),
        ("Save copy", tmp_path / "none/new.txt", "folder does not exist"),
    ):
        assert cause in daemon.refusal("choose_file", target=target, path=str(path))["detail"]
    rehearsal = daemon.act("choose_file", target="Browse", path=__file__, dry_run=True)
    assert rehearsal["outcome"] == "dry_run"
    assert daemon.refusal("choose_file", path=__file__)["code"] == "window_not_found"


@in_desks("gtk3")
def test_a_batch_selects_but_neither_drags_nor_chooses(daemon, desk):
    for step in (
        {"action": "choose_file", "path": __file__},
        {"action": "drag", "target": "a", "to": "b"},
    ):
        problem(daemon.post("/batch", steps=[step]), 403, "not_allowed_in_plan")
    daemon.ok("/batch", steps=[{"action": "select_text", "text": "far end"}])
    desk.comes_to_hold(selected="far end")


@in_desks("gtk3")
def test_words_are_scrolled_to_but_take_no_value(daemon, desk):
    for word in ("far", "river"):
        daemon.act("double_click", target=f'the word "{word}"')
        desk.comes_to_hold(selected=word)
        daemon.ok("/wait", screen="still", still_ms=500)  # Or GTK counts four clicks.
    daemon.refusal("set_value", target='the word "river"', value="sea")


@in_desks("gtk3")
def test_a_dialog_that_was_opened_in_the_background_takes_keys(daemon, desk):
    opened = {"window": "Open", "timeout_ms": 30_000}
    assert daemon.act("click", ref=daemon.ref("Browse"), expect=opened)["via"] == "accessibility"
    daemon.act("choose_file", path=__file__, verify=False)
    desk.comes_to_hold(open=__file__)


@in_desks("qt")
def test_words_after_an_emoji_are_counted_as_qt_counts(daemon, desk):
    daemon.act("select_text", target="Story field", text="count twice")
    desk.comes_to_hold(selected="count twice")


def test_a_password_is_not_searched(daemon, app):
    refusal = daemon.refusal("select_text", ref=daemon.ref("Password"), text="a", confirm=True)
    assert refusal["code"] == "password_unreadable"
