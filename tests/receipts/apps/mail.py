"""Menus, folders, and fields and ticks that do not simply take what they are given."""

import time

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import GLib, Gtk  # noqa: E402

MENUS = {
    "Edit": {
        "Copy": None,
        "Paste": None,
        "Remove": {"All messages": None, "Old messages": None, "Drafts": None, "Junk": None},
        "Sort": {"By date": None, "By size": None, "By sender": None, "By subject": None},
    },
    "Delete": {"Everything": None},
    "Mailbox": {"Compact": None, "Delete mailbox": None, "Refresh": None},
}


def fill(shell, items):
    for label, children in items.items():
        item = Gtk.MenuItem(label=label)
        shell.append(item)
        if children:
            item.set_submenu(fill(Gtk.Menu(), children))
        else:
            item.connect("activate", lambda _, label=label: print(label))
    return shell


def field(name, text="", reformat=None, **properties):
    entry, row = Gtk.Entry(text=text, **properties), Gtk.Box(spacing=8)
    entry.connect("changed", lambda _: print(f"{name}={entry.get_text()}"))
    if reformat:
        entry.connect("changed", lambda _: GLib.idle_add(rewrite, entry, reformat))
    row.add(Gtk.Label(label=f"{name}:", width_chars=8, xalign=0))
    row.pack_start(entry, True, True, 0)
    box.add(row)
    return entry


def rewrite(entry, reformat):
    if (text := reformat(entry.get_text())) != entry.get_text():
        entry.set_text(text)
        entry.set_position(-1)


def completing(entry, **properties):
    store = Gtk.ListStore(str)
    store.append(["Paris"])
    entry.set_completion(Gtk.EntryCompletion(model=store, **properties))
    entry.get_completion().set_text_column(0)


def button(label, then=lambda: None):
    widget = Gtk.Button(label=label, halign=Gtk.Align.START)
    widget.connect("clicked", lambda _: (print(label), then()))
    box.add(widget)


def think():
    time.sleep(3)
    window.set_title("Mail, sorted")


def ask():
    dialog = Gtk.Dialog(title="Options", transient_for=window, modal=True)
    dialog.add_button("Close", 0).connect("clicked", lambda _: dialog.destroy())
    dialog.move(900, 100)
    dialog.show_all()


window, box = Gtk.Window(title="Mail"), Gtk.Box(orientation=1, spacing=8, margin=8)
box.add(fill(Gtk.MenuBar(), MENUS))
button("Preview")
field("Subject")
field("Salary", "100")
field("Code", max_length=3)
field("Plate", reformat=str.upper)
field("Locked", "fixed", editable=False)
completing(field("Town"), inline_completion=True, popup_completion=False)
completing(field("City"))
box.add(Gtk.Label(label="\n"))
box.add(Gtk.CheckButton(label="Starred"))
pinned = Gtk.CheckButton(label="Pinned")
pinned.connect("toggled", lambda _: GLib.timeout_add(60, pinned.set_active, False))
box.add(pinned)
folders = Gtk.ListBox()
for folder in ("Letter", "Archive", "Trash"):
    folders.add(Gtk.Label(label=folder, xalign=0))
box.add(folders)
button("Think", think)
button("Options", ask)
window.add(box)
window.set_default_size(420, 0)
window.move(300, 100)
window.show_all()
Gtk.main()
