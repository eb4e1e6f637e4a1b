"""File names, addresses and searches hold risky words, and do nothing."""

import pytest

from theia_daemon.finding.receiver import Receiver
from theia_daemon.policy.policy import Policy
from theia_daemon.policy.vocabulary import Vocabulary
from theia_native.children import spawn_bound

FILES = ["install.md", "Send invoice.txt", "passwords.csv", "install.sh"]
LIST = """
import sys, gi
gi.require_version("Gtk", "3.0")
from gi.repository import Gtk
names = Gtk.ListStore(str)
for name in ["notes", *sys.argv[1:]]:
    names.append([name])
view = Gtk.TreeView(model=names)
view.append_column(Gtk.TreeViewColumn("Name", Gtk.CellRendererText(ypad=6), text=0))
window = Gtk.Window(title="Files", child=view, default_width=400, default_height=300)
view.connect("cursor-changed", lambda _: window.set_title(f"Files {view.get_cursor().path}"))
window.show_all()
Gtk.main()
"""


@pytest.fixture(scope="module")
def policy():
    return Policy(Vocabulary.load(None), judges=True)


def each(name, listed):
    return pytest.mark.parametrize(name, [one.strip() for one in listed.split(";")])


def refuses(policy, role, label, opens=False):
    return policy.of_activation(Receiver("accessibility", role, (label,)), opens)


@each(
    "name",
    """install.md; Send invoice.txt; DELETE ME.PDF; Pay rent (2).xlsx; uninstall.log; Buy list.docx;
    Remove background.png; Send invoice.txt 12 kB; Rechnung senden.odt; secret token.json;
    https://shop.example/checkout; bank.example.com/login?password=x; localhost:8000/delete;
    chrome://settings/reset; /home/ann/install""",
)
def test_a_name_or_address_passes(policy, name):
    for role in ("cell", "listitem", "treeitem", "label", "icon", "text"):
        assert not refuses(policy, role, name, opens=True), role
    for description in (name, f"the file {name}", f"{name} in the list", f"{name} icon"):
        assert not policy.of_description(description), description


@pytest.mark.parametrize(
    ("role", "label"),
    [
        ("button", "Delete notes.txt"),
        ("menuitem", "Send invoice.txt"),
        ("link", "Remove photo.png"),
        ("link", "https://list.example/unsubscribe"),
        ("image", "delete.png"),
        ("text", 'Delete "notes.txt"'),
        ("text", "Delete example.com"),
        ("listitem", "Delete example.com now"),
        ("text", "Send to john.doe"),
        ("password", "Password for archive.zip"),
        ("textbox", "Password for archive.zip"),
    ],
)
def test_a_command_that_names_one_does_not(policy, role, label):
    assert refuses(policy, role, label)


@each("description", "Delete notes.txt button; Delete button of notes.txt; notes.txt Delete button")
def test_nor_does_its_description(policy, description):
    assert policy.of_description(description)


@each(
    "label",
    """Delete Decimal Place; Delete Page Break; Remove Outline; Dezimalstelle löschen;
    Supprimer une décimale; Decimaal verwijderen; Удалить разряд""",
)
def test_a_change_of_format_passes(policy, label):
    assert not refuses(policy, "button", label)
    assert not policy.of_description(label)


def test_a_search_passes(policy):
    assert not policy.of_description("delete account suggestion")
    assert not refuses(policy, "listitem", "delete account - Google Search")
    assert not refuses(policy, "text", "buy shoes — Search with DuckDuckGo")
    assert not refuses(policy, "textbox", "Password search")
    assert not refuses(policy, "textbox", "example.com/reset-password?token=1")


@pytest.fixture(params=["accessibility", "pixels"])
def files(request, daemon, desktop):
    env = desktop.env | ({"NO_AT_BRIDGE": "1"} if request.param == "pixels" else {})
    with spawn_bound(["/usr/bin/python3", "-c", LIST, *FILES], env=env) as process:
        try:
            daemon.ok("/wait", window="Files", timeout_ms=60_000)
            daemon.act("focus_window", window="Files")
            daemon.ok("/wait", target="install.sh", timeout_ms=60_000)
            yield request.param
        finally:
            process.terminate()


def test_files_in_a_real_list_are_selected_but_a_script_is_not_run(daemon, files):
    role = "label" if files == "pixels" else None
    daemon.ok("/wait", screen="still", window="Files", timeout_ms=60_000)
    for name in FILES:
        daemon.act("click", ref=daemon.ref(name, role), dry_run=True, allow_foreground=True)
    for row, name in enumerate(FILES, 1):
        receipt = daemon.act("click", target=name, verify=False)
        assert receipt["policy"]["checked"] == files
        daemon.ok("/wait", window=f"Files {row}", timeout_ms=60_000)
        point = receipt["target"]["center"]
        daemon.act("click", **point, dry_run=True)
    assert daemon.refusal("double_click", **point)["code"] == "confirmation_required"
