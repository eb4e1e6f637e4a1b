"""GTK 3 widgets that are awkward through AT-SPI. Prints a line for each thing that happens."""

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk  # noqa: E402


def say(*words):
    print(*words, flush=True)


def button(label, handler=None):
    widget = Gtk.Button(label=label)
    widget.connect("clicked", handler or (lambda _: say("clicked", label)))
    return widget


def scrolled(child):
    area = Gtk.ScrolledWindow(min_content_height=120, overlay_scrolling=False)
    area.add(child)
    return area


def stack(widgets, orientation=Gtk.Orientation.VERTICAL):
    box = Gtk.Box(orientation=orientation, spacing=4)
    for widget in widgets:
        box.pack_start(widget, False, False, 0)
    return box


def ask(_):
    dialog = Gtk.MessageDialog(
        transient_for=window, modal=True, title="Ask", text="Really?", buttons=Gtk.ButtonsType.OK
    )
    dialog.run()
    dialog.destroy()
    say("answered")


def open_twin(_):
    twin = Gtk.Window(title="Gallery")
    twin.add(button("In the twin"))
    twin.show_all()


def show_popover(anchor):
    popover = Gtk.Popover(relative_to=anchor, position=Gtk.PositionType.BOTTOM)
    popover.add(button("Over the rest"))
    popover.show_all()
    popover.popup()


def table():
    rows = Gtk.ListStore(str, str)
    for number in range(20_000):
        rows.append([f"Row {number}", f"Note {number}"])
    view = Gtk.TreeView(model=rows, fixed_height_mode=True)
    for index, title in enumerate(("Title", "Remark")):
        column = Gtk.TreeViewColumn(title, Gtk.CellRendererText(), text=index)
        column.set_sizing(Gtk.TreeViewColumnSizing.FIXED)
        column.set_fixed_width(120)
        view.append_column(column)
    view.get_selection().set_mode(Gtk.SelectionMode.MULTIPLE)
    view.get_selection().connect("changed", lambda s: say("rows", *s.get_selected_rows()[1]))
    return view


def tabs():
    notebook = Gtk.Notebook()
    for name in ("First", "Second"):
        notebook.append_page(button(f"On {name}"), Gtk.Label(label=name))
    return notebook


def bare_page():
    notebook = Gtk.Notebook(show_tabs=False)
    notebook.append_page(button("On a page without a tab"))
    return notebook


slider = Gtk.Scale.new_with_range(Gtk.Orientation.HORIZONTAL, 0, 10, 1)
slider.set_tooltip_text("Volume")
slider.get_accessible().set_name("Volume")
slider.connect("value-changed", lambda _: say("volume", int(slider.get_value())))
expander = Gtk.Expander(label="More")
expander.add(button("Inside"))
doomed = button("Remove me", lambda widget: widget.destroy())

window = Gtk.Window(title="Gallery")
window.add(
    stack(
        [
            button("Popover", show_popover),
            stack([Gtk.Label(label="City:"), Gtk.Entry()], Gtk.Orientation.HORIZONTAL),
            Gtk.Entry(placeholder_text="Search"),
            Gtk.Entry(tooltip_text="Serial", text="fixed", editable=False),
            stack([button("Ask", ask), button("Twin", open_twin), doomed], 0),
            slider,
            expander,
            tabs(),
            bare_page(),
            scrolled(stack(button(f"Item {number}") for number in range(30))),
            scrolled(table()),
        ]
    )
)
window.show_all()
Gtk.main()
