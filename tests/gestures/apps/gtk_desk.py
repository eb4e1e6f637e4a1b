import sys

import gi
from shared import TEXT, chose, tell, took

IS_3 = sys.argv[2] == "3"
gi.require_version("Gtk", f"{sys.argv[2]}.0")
from gi.repository import Gio, Gtk  # noqa: E402

app = Gtk.Application(flags=Gio.ApplicationFlags.NON_UNIQUE)


def menu_of(parent, title, *labels):
    menu = Gio.Menu()
    parent.append_submenu(title, menu)
    for label in labels:
        action = Gio.SimpleAction(
            name="".join(filter(str.isalpha, label)), enabled=label != "Print"
        )
        action.connect("activate", lambda *_, label=label: chose(label))
        app.add_action(action)
        menu.append(label, f"app.{action.get_name()}")
    return menu


def ask(_, window, kind, accept):
    ways = Gtk.FileChooserAction
    way = {"open": ways.OPEN, "save": ways.SAVE, "folder": ways.SELECT_FOLDER}[kind]
    dialog = Gtk.FileChooserDialog(title=accept, transient_for=window, modal=True, action=way)
    dialog.add_buttons("_Cancel", Gtk.ResponseType.CANCEL, f"_{accept}", Gtk.ResponseType.ACCEPT)
    if IS_3:
        dialog.set_do_overwrite_confirmation(True)

    def answered(_, response):
        took(kind, response == Gtk.ResponseType.ACCEPT and dialog.get_file().get_path())
        dialog.destroy()

    if IS_3:
        answered(dialog, dialog.run())  # As most programs do, inside the button's handler.
    else:
        dialog.connect("response", answered)
        dialog.present()


def activate(_):
    bar = Gio.Menu()
    file = menu_of(bar, "_File", "Export", "Export As...", "Print", "Delete all")
    menu_of(file, "Recent", "Notes", "Letters")
    menu_of(bar, "_View", "Zoom In")
    app.set_accels_for_action("app.Export", ["<Control>e"])
    app.set_menubar(bar)
    window = Gtk.ApplicationWindow(application=app, title="Desk", show_menubar=True)
    window.set_default_size(600, 400)
    column = Gtk.Box(orientation=Gtk.Orientation.VERTICAL, spacing=12)
    add = column.add if IS_3 else column.append
    view, scroller = Gtk.TextView(left_margin=20, top_margin=20), Gtk.ScrolledWindow(vexpand=True)
    text = view.get_buffer()
    text.set_text(TEXT + "\n" * 60 + "The far end.")
    text.place_cursor(text.get_start_iter())

    def selected(*_):
        ends = text.get_selection_bounds()
        tell(selected=text.get_text(*ends, False) if ends else "")

    text.connect("mark-set", selected)
    (scroller.add if IS_3 else scroller.set_child)(view)
    add(scroller)
    for label, kind, accept in (
        ("Browse", "open", "Open"),
        ("Save copy", "save", "Save"),
        ("Pick folder", "folder", "Select"),
    ):
        button = Gtk.Button(label=label)
        button.connect("clicked", ask, window, kind, accept)
        add(button)
    (window.add if IS_3 else window.set_child)(column)
    (window.show_all if IS_3 else window.present)()
    tell()


app.connect("activate", activate)
app.run([])
