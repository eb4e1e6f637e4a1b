"""A GTK 3 window with more controls than one reading of a tree takes. Two are called Twin."""

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk  # noqa: E402

names = ["Twin", *(f"Seat {number}" for number in range(3200)), "Twin", "Last"]
rows = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
for number, name in enumerate(names):
    if number % 64 == 0:
        rows.add(row := Gtk.Box())
    row.add(seat := Gtk.DrawingArea(width_request=12, height_request=12))
    seat.get_accessible().set_role(43)  # A button.
    seat.get_accessible().set_name(name)
window = Gtk.Window(title="Crowded")
window.add(rows)
window.show_all()
Gtk.main()
