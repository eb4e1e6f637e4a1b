"""GTK 3 lists, menus and areas that hold more than they show. Prints what is chosen."""

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk  # noqa: E402


def say(text):
    print(text, flush=True)


def scrolled(child):
    area = Gtk.ScrolledWindow(height_request=100)
    area.add(child)
    return area


combo = Gtk.ComboBoxText(tooltip_text="Size")
menu, rows = Gtk.Menu(), Gtk.ListStore(str)
buttons = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
for number in range(80):
    combo.append_text(f"Option {number}")
    rows.append([f"Row {number}"])
    menu.append(item := Gtk.MenuItem(label=f"Item {number}"))
    item.connect("activate", lambda item: say(item.get_label()))
    buttons.add(button := Gtk.Button(label=f"Button {number}", height_request=80))
    button.connect("clicked", lambda button: say(button.get_label()))
combo.set_active(0)
combo.connect("changed", lambda combo: say(combo.get_active_text()))
table = Gtk.TreeView(model=rows)
table.append_column(Gtk.TreeViewColumn("Title", Gtk.CellRendererText(), text=0))
table.get_selection().connect("changed", lambda s: say(rows[s.get_selected()[1]][0]))
bar = Gtk.MenuBar()
bar.append(Gtk.MenuItem(label="Long", submenu=menu))

box = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
for widget in (bar, combo, scrolled(buttons), scrolled(table)):
    box.add(widget)
window = Gtk.Window(title="Clipped", default_width=400, default_height=480)
window.add(box)
window.show_all()
Gtk.main()
