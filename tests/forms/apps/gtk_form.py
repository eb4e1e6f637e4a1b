"""In GTK 3 or 4, by the second argument. Only some of its captions are tied to their controls."""

import sys

import gi
from shared import COLOURS, FLOORS, FRUITS, SIZES, TABS, report

IS_4 = sys.argv[2] == "4"
gi.require_version("Gtk", f"{sys.argv[2]}.0")
from gi.repository import GLib, Gtk  # noqa: E402

Gtk.init() if IS_4 else Gtk.init([])
values, applied = {}, []


def holding(parent, child):
    (parent.set_child if IS_4 else parent.add)(child)
    return parent


def box(*children, vertical=False):
    made = Gtk.Box(orientation=Gtk.Orientation(int(vertical)), spacing=14)
    for child in children:
        (made.append if IS_4 else made.add)(child)
    return made


def row(caption, control, tied=False):
    label = Gtk.Label(label=caption, width_chars=12, xalign=0)
    if tied:
        label.set_mnemonic_widget(control)
    return box(label, control)


def entry(key, **properties):
    made = Gtk.Entry(**properties)
    values[key] = made.get_text
    return made


def drop_down(key, options):
    if IS_4:
        made = Gtk.DropDown.new_from_strings(options)
        values[key] = lambda: options[made.get_selected()]
        return made
    made = Gtk.ComboBoxText()
    for option in options:
        made.append_text(option)
    made.set_active(0)
    values[key] = made.get_active_text
    return made


def tick(key, label, active=False):
    made = Gtk.CheckButton(label=label, active=active)
    values[key] = made.get_active
    return made


notes = Gtk.TextView(width_request=260, height_request=70)
notes.get_buffer().set_text("old\nlines")
values["notes"] = lambda: notes.get_buffer().props.text
quantity = Gtk.SpinButton.new_with_range(1, 99, 1)
values["quantity"] = quantity.get_value
volume = Gtk.Scale.new_with_range(Gtk.Orientation.HORIZONTAL, 0, 100, 1)
volume.set_size_request(260, -1)
values["volume"] = volume.get_value
fruit = Gtk.ListBox()
for name in FRUITS:
    fruit.insert(Gtk.Label(label=name, xalign=0), -1)
values["fruit"] = lambda: (chosen := fruit.get_selected_row()) and FRUITS[chosen.get_index()]
sizes = [(Gtk.CheckButton if IS_4 else Gtk.RadioButton)(label=size) for size in SIZES]
for other in sizes[1:]:
    (other.set_group if IS_4 else other.join_group)(sizes[0])
values["size"] = lambda: next((size.get_label() for size in sizes if size.get_active()), None)
tabs = Gtk.Notebook()
for title in TABS:
    tabs.append_page(Gtk.Label(label=f"About {title.lower()} things"), Gtk.Label(label=title))
values["tab"] = lambda: TABS[tabs.get_current_page()]
more = holding(Gtk.Expander(label="More options"), row("Coupon", entry("coupon")))
values["more"] = more.get_expanded
apply = Gtk.Button(label="Apply")
apply.connect("clicked", applied.append)
values["applied"] = lambda: len(applied)

fruits = holding(Gtk.ScrolledWindow(width_request=200, height_request=110), fruit)
form = box(
    row("Name", entry("name", text="old"), tied=True),
    row("Notes", notes),
    row("Quantity", quantity, tied=True),
    row("Volume", volume),
    row("Start date", entry("date", placeholder_text="DD.MM.YYYY"), tied=True),
    row("Colour", drop_down("colour", COLOURS), tied=True),
    row("Level", drop_down("level", FLOORS)),
    row("Fruit", fruits),
    box(tick("subscribe", "Subscribe"), tick("remember", "Remember me", active=True)),
    row("Size", box(*sizes)),
    tabs,
    holding(Gtk.Frame(label="Billing"), row("City", entry("billing"), tied=True)),
    holding(Gtk.Frame(label="Shipping"), row("City", entry("shipping"), tied=True)),
    more,
    box(apply),
    vertical=True,
)
window = Gtk.Window(title="Order form", default_width=560, default_height=380)
holding(window, holding(Gtk.ScrolledWindow(), form))
window.present() if IS_4 else window.show_all()
GLib.timeout_add(100, report, values)
GLib.MainLoop().run()
