"""GTK 3 options and menu items that share a label. Prints the menu item that is pressed."""

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk  # noqa: E402

combo = Gtk.ComboBoxText(tooltip_text="Person")
for name in ("Ada", "Grace", "GRACE", *map(str, range(60)), "Ada"):
    combo.append_text(name)
combo.set_active(0)

menu = Gtk.Menu()
for label, shown in (("Close", False), ("Close", True), ("Open", True), ("Open", True)):
    item = Gtk.MenuItem(label=label, no_show_all=not shown)
    item.connect("activate", lambda _, shown=shown: print("shown", shown, flush=True))
    menu.append(item)

# These say whether they can be pressed only once their menu opens.
edit, more = Gtk.Menu(), Gtk.Menu()
edit.append(Gtk.MenuItem(label="More", submenu=more))
for label in ("Fill", "Never"):
    more.append(item := Gtk.MenuItem(label=label, sensitive=False))
    item.connect("activate", lambda item: print(item.get_label(), flush=True))
more.connect("map", lambda _: more.get_children()[0].set_sensitive(True))

bar = Gtk.MenuBar()
bar.append(Gtk.MenuItem(label="File", submenu=menu))
bar.append(Gtk.MenuItem(label="Edit", submenu=edit))

box = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
box.add(bar)
box.add(combo)
window = Gtk.Window(title="Twins")
window.add(box)
window.show_all()
Gtk.main()
