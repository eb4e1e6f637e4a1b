"""A long GTK 3 window with twins, and with controls that come late. It prints what it receives."""

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import GLib, Gtk  # noqa: E402


def button(label, says=None):
    made = Gtk.Button(label=label, halign=Gtk.Align.START)
    made.connect("clicked", lambda _: print(says or label))
    return made


def box(*children, vertical=False):
    made = Gtk.Box(orientation=Gtk.Orientation(int(vertical)), spacing=10)
    for child in children:
        made.add(child)
    return made


def person(name):
    return box(Gtk.Label(label=name, width_chars=14, xalign=0), button("Edit", f"Edit {name}"))


def begin(_):
    """Continue appears, slides along, and is enabled last."""
    steps = [late.show, *[lambda: late.set_margin_start(late.get_margin_start() + 9)] * 20]
    steps.append(lambda: late.set_sensitive(True))
    GLib.timeout_add(700, lambda: GLib.timeout_add(20, lambda: steps.pop(0)() or bool(steps)) < 0)


late, start = button("Continue"), button("Begin")
late.props.sensitive, late.props.no_show_all = False, True
start.connect("clicked", begin)
tabs = Gtk.Notebook()
tabs.append_page(Gtk.Label(label="Nothing here"), Gtk.Label(label="Front"))
tabs.append_page(button("Archive"), Gtk.Label(label="Back"))
risky = Gtk.Expander(label="Delete everything", child=button("Fold-out"))
risky.connect("activate", lambda _: print("unfolded"))
page = box(
    box(start, late),
    *map(person, ("Ada Lovelace", "Alan Turing")),
    tabs,
    risky,
    Gtk.Box(height_request=900),
    Gtk.Frame(label="Drafts", child=box(button("Open", "Open draft"), button("Rename"))),
    Gtk.Frame(label="Templates", child=button("Open", "Open template")),
    button("Delete account"),
    vertical=True,
)
window = Gtk.Window(title="Ledger", child=Gtk.ScrolledWindow(child=page))
window.set_default_size(520, 340)
window.show_all()
Gtk.main()
