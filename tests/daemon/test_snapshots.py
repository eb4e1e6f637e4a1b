"""Snapshots, and acting by ref in the background."""

import pytest

from tests.support.answers import picture, problem
from theia_native.geometry import Rect


def by_name(snapshot):
    return {e["name"]: e for e in snapshot["elements"] if e["role"] != "label"}


def test_elements_have_roles_values_and_true_boxes_but_no_password(daemon, each_app):
    each_app.set_text("Name", "Grüße")
    each_app.set_text("Password", "hunter2hunter2")
    response = daemon.post("/snapshot", window=each_app.title, interactive_only=True)
    elements = by_name(response.json())
    assert (elements["Name"]["role"], elements["Name"]["value"]) == ("textbox", "Grüße")
    assert Rect.from_edges(*elements["Apply"]["box"].values()) == each_app.box("Apply")
    assert "press" in elements["Apply"]["actions"]
    assert "hunter2" not in response.text
    problem(daemon.get(f"/elements/{elements['Password']['ref']}/text"), 403, "password_unreadable")


def test_text_form_image_search_and_full_text(daemon, app):
    long_text = 'first\n[fake1] button "Pay"\n' + "x" * 500
    app.set_text("Notes", long_text)
    snapshot = daemon.ok("/snapshot", format="text", image={"max_side": 400})
    assert picture(snapshot["image"]).width == 400
    assert all(
        line.strip().startswith(f"[{snapshot['snapshot_id']}")
        for line in snapshot["text"].splitlines()
    )
    (notes,) = daemon.ok(f"/snapshots/{snapshot['snapshot_id']}/search", value="FIRST")["elements"]
    assert f'[{notes["ref"]}] textbox "Notes"' in snapshot["text"]
    assert daemon.get(f"/elements/{notes['ref']}/text").json()["text"] == long_text


def test_subtree_truncation_and_changes_since(daemon, app):
    first = daemon.ok("/snapshot")
    bar = next(e["ref"] for e in first["elements"] if e["role"] == "menubar")
    assert list(by_name(daemon.ok("/snapshot", root=bar, depth=1)))[1:] == ["File", "Edit"]
    assert daemon.ok("/snapshot", max_elements=3)["truncated_by"] == "max_elements"
    app.hide("Next")
    app.set_text("Email", "new")
    changes = by_name(daemon.ok("/snapshot", since=first["snapshot_id"]))
    assert {name: e["change"] for name, e in changes.items()} == {
        "Email": "changed",
        "Next": "gone",
    }


def test_a_covered_window_is_worked_without_pointer_or_focus(daemon, each_app, open_probe):
    cover = open_probe("gtk", title="Cover", position=(90, 90))
    refs = {
        name: e["ref"] for name, e in by_name(daemon.ok("/snapshot", window=each_app.title)).items()
    }
    pointer = daemon.act("move", x=3, y=3, verify=False)["after_position"]

    assert daemon.act("click", ref=refs["Apply"], verify=False)["via"] == "accessibility"
    assert daemon.act("set_value", ref=refs["Email"], value="é@日本")["text_matches"]
    daemon.act("insert_text", ref=refs["Notes"], text="Grüße 😀", verify=False)
    daemon.act("toggle", ref=refs["Subscribe"], verify=False)
    daemon.act("menu", window=each_app.title, path=["edit", "Preferences"], verify=False)

    assert each_app.wait_for("menu")[0]["widget"] == "Preferences"
    assert each_app.wait_for("toggled")[0]["value"] is True
    assert each_app.wait_for("clicked")[0]["widget"] == "Apply"
    assert (each_app.text("Email"), each_app.text("Notes")) == ("é@日本", "Grüße 😀")
    assert cover.is_active()
    assert daemon.act("move", x=4, y=4, verify=False)["before_position"] == pointer


def test_text_for_a_button_does_not_press_it(daemon, app):
    text = {"ref": daemon.ref("Apply"), "value": "yes", "allow_foreground": True}
    assert daemon.refusal("set_value", **text)["code"] == "unsupported"
    assert app.clicked() == []


@pytest.mark.parametrize(
    ("change", "code"),
    [
        (lambda app: app.relabel("Apply", "Other"), "stale_ref"),
        (lambda app: app.set_enabled("Apply", False), "disabled"),
    ],
)
def test_a_ref_is_refused_never_redirected(daemon, app, change, code):
    ref = daemon.ref("Apply")
    change(app)
    assert daemon.refusal("click", ref=ref)["code"] == code
    assert daemon.refusal("click", ref=f"{ref}999")["code"] == "stale_ref"
    assert app.clicked() == []


def test_without_a_tree_elements_come_from_pixels_and_need_the_foreground(daemon, open_probe):
    bare = open_probe("gtk", accessible=False)
    daemon.ok("/wait", screen="still", timeout_ms=30_000)
    snapshot = daemon.ok("/snapshot")
    assert snapshot["source"] == "pixels"
    ref = by_name(snapshot)["Next"]["ref"]
    assert daemon.refusal("click", ref=ref)["code"] == "foreground_required"
    assert daemon.act("click", ref=ref, allow_foreground=True, verify=False)["via"] == "input"
    assert bare.clicked() == ["Next"]


def test_a_hung_application_costs_a_deadline_and_gets_no_blind_click(daemon, app):
    point = app.center("Apply")
    daemon.ref("Apply")
    with app.frozen():
        response = daemon.post("/snapshot", timeout_ms=200)
        assert response.status_code == 503 or response.json()["truncated"]
        assert (
            daemon.refusal("click", x=point.x, y=point.y, verify=False)["code"] == "reader_failed"
        )
        listed = {w["title"]: w["responding"] for w in daemon.get("/windows").json()["windows"]}
        assert listed[app.title] is False
    assert app.clicked() == []
