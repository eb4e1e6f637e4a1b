"""Random forms in GTK 3."""

import gi
from stage import (
    HEIGHT,
    KINDS,
    ORDER,
    WIDTH,
    chance,
    control,
    font,
    pose,
    rng,
    settle,
    value,
    words,
)

gi.require_versions({"Gdk": "3.0", "Gtk": "3.0"})
from gi.repository import Gdk, Gtk  # noqa: E402

SETTINGS = Gtk.Settings.get_default()
ICONS = [name for name in sorted(Gtk.IconTheme.get_default().list_icons()) if "box" not in name]


def icon():
    return Gtk.Image.new_from_icon_name(rng.choice(ICONS), Gtk.IconSize.BUTTON)


def make(kind):
    """A widget and its role."""
    if kind in ("field", "password"):
        widget = (Gtk.SearchEntry if chance(0.15) else Gtk.Entry)(text=value())
        widget.set_placeholder_text(words() * chance(0.3))
        widget.set_width_chars(rng.randint(3, 18))
        is_masked = kind == "password" and widget.get_text()
        widget.set_visibility(not is_masked)
        return widget, "password" if is_masked else "textbox"
    if kind == "spin":
        widget = Gtk.SpinButton.new_with_range(0, 10 ** rng.randint(1, 4), 1)
        widget.set_value(rng.randrange(200))
        return widget, "textbox"
    if kind == "button" and chance(0.25):
        shades = (rng.choice((0, 1, rng.random(), rng.random())) for _ in range(3))
        return Gtk.ColorButton(rgba=Gdk.RGBA(*shades)), "colour"
    if kind == "button":
        widget = Gtk.Button(label=words() if chance(0.85) else None, always_show_image=True)
        widget.set_image(icon() if chance(0.25) or not widget.get_label() else None)
        widget.get_style_context().add_class(rng.choice(("",) * 6 + ("suggested-action",)))
        return widget, kind
    if kind == "combobox":
        widget = Gtk.ComboBoxText.new_with_entry() if chance(0.2) else Gtk.ComboBoxText()
        widget.append_text(value() if chance(0.2) else words())
        widget.set_active(0)
        return widget, kind
    if kind in ("checkbox", "radio"):
        group = {"group": Gtk.RadioButton()} if kind == "radio" else {}
        widget = (Gtk.RadioButton if group else Gtk.CheckButton)(**group)
        widget.set_active(chance(0.45))
        widget.set_valign(Gtk.Align.CENTER)
        return widget, kind
    if kind == "switch":
        return Gtk.Switch(active=chance(0.5)), kind
    if kind == "slider":
        widget = Gtk.Scale.new_with_range(Gtk.Orientation.HORIZONTAL, 0, 100, 1)
        widget.set_value(rng.randrange(100))
        widget.set_draw_value(False)
        widget.set_size_request(140, -1)
        return widget, kind
    if kind == "area":
        view = Gtk.TextView()
        view.get_buffer().set_text(value())
        return framed(view), "textbox"
    return other(kind), None


def framed(child):
    frame = Gtk.ScrolledWindow(shadow_type=Gtk.ShadowType.IN, child=child)
    frame.set_size_request(170, rng.randint(60, 120))
    return frame


def other(kind):
    if kind in ("list", "table"):
        store = Gtk.ListStore(str, str)
        for _ in range(rng.randint(2, 5)):
            store.append([words(1), value()])
        view = Gtk.TreeView(model=store, headers_visible=kind == "table")
        view.set_grid_lines(rng.choice((0, 0, 3)))
        for column in range(1 + (kind == "table")):
            view.append_column(Gtk.TreeViewColumn(words(1), Gtk.CellRendererText(), text=column))
        view.get_selection().select_path(rng.randrange(3))
        return framed(view)
    if kind == "tabs":
        book = Gtk.Notebook(show_border=chance(0.7))
        for _ in range(rng.randint(2, 4)):
            book.append_page(Gtk.Label(label=words()), Gtk.Label(label=words(1), visible=True))
        return book
    if kind == "progress":
        return Gtk.ProgressBar(fraction=rng.random())
    return Gtk.Separator() if kind == "rule" else icon()


def placed(widget, top):
    _, left, upper = top.get_window().get_origin()
    x, y = widget.translate_coordinates(top, left, upper)
    width = widget.get_allocated_width()
    if isinstance(widget, Gtk.SpinButton):  # Without its minus and plus.
        width = widget.get_text_area().x + widget.get_text_area().width + 4
    box = x, y, x + width, y + widget.get_allocated_height()
    return [edge * top.get_scale_factor() for edge in box]


def pump():
    while Gtk.events_pending():
        Gtk.main_iteration()


SETTINGS.props.gtk_enable_animations = False
while True:
    SETTINGS.props.gtk_theme_name = rng.choice(ORDER["themes"])
    SETTINGS.props.gtk_application_prefer_dark_theme = chance(0.3)
    for _ in range(3):  # Loading a theme costs more than a form.
        SETTINGS.props.gtk_font_name = "{} {}".format(*font())
        columns, made = Gtk.Box(spacing=14, margin=10), []
        for _ in range(3):
            rows = Gtk.Box(orientation=1, spacing=rng.choice((0, 3, 6, 6, 12)), margin=6)
            for kind in rng.choices(KINDS, k=rng.randint(7, 11)):
                widget, role = make(kind)
                row = Gtk.Box(spacing=rng.choice((4, 6, 12)), sensitive=chance(0.88))
                is_tick = role in ("checkbox", "radio")
                label = Gtk.Label(label=words(1) + ":" * (not is_tick and chance(0.5)))
                for each in (widget, label) if is_tick else (label, widget):
                    fills = each is widget and not is_tick and role != "switch" and chance(0.5)
                    row.pack_start(each, fills, True, 0)
                rows.add(row)
                made += [(widget, role)] if role else []
                if kind == "tabs":
                    made += [(widget.get_tab_label(page), "tab") for page in widget.get_children()]
            columns.add(Gtk.Frame(label=words(), child=rows) if chance(0.4) else rows)
        window = Gtk.Window(child=columns, default_width=WIDTH // 2, default_height=HEIGHT // 2)
        window.move(0, 0)
        window.show_all()
        rng.choice(made)[0].grab_focus()
        settle(pump)
        controls = [
            control(
                role,
                placed(widget, window),
                role in ("checkbox", "radio", "switch") and widget.get_active(),
                not widget.is_sensitive(),
            )
            for widget, role in made
        ]
        pose(placed(window, window), controls)
        window.destroy()
