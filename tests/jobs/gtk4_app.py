"""A GTK 4 window that writes what happens in it to the file that its argument names."""

import sys
from pathlib import Path

import gi

gi.require_version("Gtk", "4.0")
from gi.repository import GLib, Gtk  # noqa: E402


def button(label):
    widget = Gtk.Button(label=label)
    widget.connect(
        "clicked", lambda _: Path(sys.argv[1]).write_text(f"{label} {name.get_text()}", "utf-8")
    )
    return widget


name = Gtk.Entry(placeholder_text="Nickname")
pin = Gtk.Entry(placeholder_text="Hidden entry", visibility=False, text="s3cret")
box = Gtk.Box(orientation=Gtk.Orientation.VERTICAL, spacing=12)
box.append(name)
box.append(pin)
box.append(button("Greet"))
box.append(button("Wave"))
box.append(Gtk.MenuButton(label="More", popover=Gtk.Popover(child=button("Bow"))))
window = Gtk.Window(title="Greeter", child=box, default_width=300)
window.set_titlebar(Gtk.HeaderBar())
window.present()
GLib.MainLoop().run()
