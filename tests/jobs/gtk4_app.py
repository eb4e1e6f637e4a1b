"""A GTK 4 window that writes what happens in it to the file that its argument names."""

import sys
from pathlib import Path

import gi

gi.require_version("Gtk", "4.0")
from gi.repository import GLib, Gtk  # noqa: E402

name = Gtk.Entry(placeholder_text="Nickname")
pin = Gtk.Entry(placeholder_text="Hidden entry", visibility=False, text="s3cret")
box = Gtk.Box(orientation=Gtk.Orientation.VERTICAL, spacing=12)
box.append(name)
box.append(pin)
for label in ("Greet", "Wave"):
    button = Gtk.Button(label=label)
    button.connect(
        "clicked",
        lambda b: Path(sys.argv[1]).write_text(f"{b.get_label()} {name.get_text()}", "utf-8"),
    )
    box.append(button)
window = Gtk.Window(title="Greeter", child=box, default_width=300)
window.set_titlebar(Gtk.HeaderBar())
window.present()
GLib.MainLoop().run()
