"""GTK 3 forms whose captions are not tied to their fields. Each field holds its own caption."""

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk  # noqa: E402

FORMS = [
    (Gtk.TextDirection.RTL, ["שם:", "עיר:", "רחוב", "מיקוד"]),
    (Gtk.TextDirection.RTL, ["Name:", "City:", "Street", "Postcode"]),
    (Gtk.TextDirection.LTR, ["الاسم", "المدينة", "Width:", "Height:"]),
]

box = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
for direction, captions in FORMS:
    grid = Gtk.Grid(row_spacing=10, column_spacing=10, margin=16)
    grid.set_direction(direction)
    for n, caption in enumerate(captions):
        grid.attach(Gtk.Label(label=caption), 2 * (n % 2), n // 2, 1, 1)
        grid.attach(Gtk.Entry(text=caption.rstrip(":")), 2 * (n % 2) + 1, n // 2, 1, 1)
    box.add(grid)
window = Gtk.Window(title="Mirrored")
window.add(box)
window.show_all()
Gtk.main()
