"""GTK 4 scrolling areas, one inside another. Prints the label of each button that is clicked."""

import gi

gi.require_version("Gtk", "4.0")
from gi.repository import Gtk  # noqa: E402


def buttons(prefix, count, orientation=Gtk.Orientation.VERTICAL):
    box = Gtk.Box(orientation=orientation)
    for number in range(count):
        button = Gtk.Button(label=f"{prefix} {number}")
        button.connect("clicked", lambda button: print(button.get_label(), flush=True))
        box.append(button)
    return box


def activate(app):
    page = buttons("Row", 40)
    page.append(Gtk.ScrolledWindow(child=buttons("Inner", 30), min_content_height=120))
    wide = buttons("Wide", 30, Gtk.Orientation.HORIZONTAL)
    page.prepend(Gtk.ScrolledWindow(child=wide, min_content_height=50))
    barless = Gtk.ScrolledWindow(child=buttons("Barless", 9), min_content_height=60)
    barless.set_policy(Gtk.PolicyType.NEVER, Gtk.PolicyType.EXTERNAL)
    both = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
    both.append(barless)
    both.append(Gtk.ScrolledWindow(child=page, vexpand=True))
    window = Gtk.ApplicationWindow(application=app, title="Scrolled", child=both)
    window.set_default_size(400, 400)
    window.present()


app = Gtk.Application()
app.connect("activate", activate)
app.run()
