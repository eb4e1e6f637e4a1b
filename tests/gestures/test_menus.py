"""Menus that have to be clicked through."""

from tests.gestures.desks import in_desks

pytestmark = in_desks("tk", heavy=["gtk3-pixels", "gtk4"])


def test_an_item_is_chosen_by_its_whole_label(daemon, desk):
    earlier = desk.values()["menu"]
    daemon.act("menu", path=["File", "Export"], dry_run=True)
    receipt = daemon.act("menu", path=["file", "Export As"])
    assert (receipt["via"], receipt["effect"]) == ("input", "unconfirmed")
    daemon.act("menu", path=["File", "Recent", "Letters"], verify=False)
    desk.comes_to_hold(menu=[*earlier, "Export As...", "Letters"])


def test_what_cannot_be_chosen_leaves_nothing_open_and_nothing_done(daemon, desk):
    earlier = desk.values()["menu"]
    missing = daemon.refusal("menu", path=["File", "Recent", "Poems"])
    assert (missing["code"], missing["remedy"]) == ("element_not_found", "It has: Notes, Letters.")
    assert daemon.refusal("menu", path=["Tools", "Options"])["remedy"] == "It has: File, View."
    assert daemon.refusal("menu", path=["File", "Export", "PDF"])["code"] == "element_not_found"
    assert daemon.refusal("menu", path=["File", "Print"])["code"] == "disabled"
    # An open menu would refuse this, or be closed first with a note.
    assert "notes" not in daemon.act("click", target='the word "lazy"', verify=False)
    assert desk.values()["menu"] == earlier


def test_a_consequential_path_needs_a_yes(daemon, desk):
    earlier, delete = desk.values()["menu"], {"path": ["File", "Delete all"]}
    assert daemon.refusal("menu", **delete)["code"] == "confirmation_required"
    question = daemon.act("menu", **delete, confirm=True, dry_run=True)["question"]
    daemon.act("menu", **delete, confirm=True, agreed=question, verify=False)
    desk.comes_to_hold(menu=[*earlier, "Delete all"])
