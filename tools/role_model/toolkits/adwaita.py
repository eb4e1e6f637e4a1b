"""Random preference pages in GTK 4 and libadwaita, whose rows are framed as fields are."""

import gi
from stage import HEIGHT, chance, control, font, pose, rng, settle, value, words

gi.require_versions({"Gtk": "4.0", "Adw": "1"})
from gi.repository import Adw, GLib, Gtk  # noqa: E402

Adw.init()
SETTINGS = Gtk.Settings.get_default()
SETTINGS.props.gtk_enable_animations = False
ICONS = [
    f"{name}-symbolic"
    for name in ("edit-find", "folder", "go-next", "emblem-system", "user-trash", "view-refresh")
]
KINDS = ("switch", "spin") * 3 + ("list", "entry row", "button", "field") * 2
KINDS += ("combobox", "checkbox", "radio", "slider", "plain", "password")


def make(kind):
    """What stands at the end of a row, and its role."""
    if kind == "switch":
        return Gtk.Switch(active=chance(0.5)), kind
    if kind == "spin":
        widget = Gtk.SpinButton.new_with_range(0, 10 ** rng.randint(1, 4), 1)
        widget.set_value(rng.randrange(10 ** rng.randint(1, 3)))
        return widget, "textbox"
    if kind == "field":
        return Gtk.Entry(text=value(), placeholder_text=words() * chance(0.5)), "textbox"
    if kind == "password":
        return Gtk.PasswordEntry(text=words() + "1234", show_peek_icon=chance(0.5)), kind
    if kind == "button":
        looks = {"label": words(1)} if chance(0.7) else {"icon_name": rng.choice(ICONS)}
        widget = Gtk.Button(**looks)
        widget.add_css_class(rng.choice(("a", "a", "a", "suggested-action", "destructive-action")))
        return widget, kind
    if kind == "combobox":
        return Gtk.DropDown.new_from_strings([words(1)]), kind
    if kind == "slider":
        widget = Gtk.Scale.new_with_range(0, 0, 99, 1)
        widget.set_value(rng.randrange(99))
        widget.set_size_request(170, -1)
        return widget, kind
    if kind == "plain":
        return Gtk.Image(icon_name=rng.choice(ICONS)), None
    group = {"group": Gtk.CheckButton()} if kind == "radio" else {}
    return Gtk.CheckButton(active=chance(0.5), **group), kind


def row_of(kind, is_boxed):
    """A row, and the control in it with its role."""
    titles = {"title": words(3), "use_markup": False}
    if kind == "entry row":
        row = Adw.EntryRow(text=value(), **titles)
        return row, row, "textbox"
    titles["subtitle"] = words(4) * chance(0.4)
    if kind == "list":
        row = Adw.ComboRow(model=Gtk.StringList.new([words(1)] * 2), **titles)
        return row, row.get_child().get_last_child(), "combobox"
    widget, role = make(kind)
    widget.set_valign(Gtk.Align.CENTER)
    if is_boxed:
        row = Adw.ActionRow(**titles)
        (row.add_prefix if role in ("checkbox", "radio") else row.add_suffix)(widget)
    else:
        row = Gtk.Box(spacing=12, margin_top=6)
        row.append(Gtk.Label(label=words(1)))
        row.append(widget)
        widget.set_hexpand(role in ("textbox", "combobox") and chance(0.6))
    return row, widget, role


def described(widget, role, window):
    bounds, scale = widget.compute_bounds(window)[1], window.get_scale_factor()
    left, top = window.get_surface_transform()
    x, y = left + bounds.origin.x, top + bounds.origin.y
    width, height = bounds.size.width, bounds.size.height
    if isinstance(widget, Gtk.SpinButton):  # Without its minus and plus.
        width = widget.get_first_child().get_allocated_width()
    box = (round(scale * edge) for edge in (x, y, x + width, y + height))
    is_on = role in ("switch", "checkbox", "radio") and widget.get_active()
    return control(role, box, is_on, not widget.is_sensitive())


def children(widget):
    return list(widget.observe_children())


def pump():
    while GLib.MainContext.default().iteration(False):
        pass


while True:
    scheme = Adw.ColorScheme.FORCE_DARK if chance(0.35) else Adw.ColorScheme.FORCE_LIGHT
    Adw.StyleManager.get_default().set_color_scheme(scheme)
    SETTINGS.props.gtk_font_name = f"{font()[0]} {rng.choice((10, 10, 11, 12))}"
    stack, made = Adw.ViewStack(), []
    for _ in range(rng.randint(2, 4)):
        stack.add_titled(Gtk.Box(), None, words(1)).set_icon_name(rng.choice(ICONS))
    switcher = Adw.ViewSwitcher(stack=stack, policy=Adw.ViewSwitcherPolicy.WIDE)
    made += [(tab, "tab") for tab in children(switcher)]
    sheet, columns = Gtk.Box(orientation=1), Gtk.Box(spacing=24, margin_start=24, margin_end=24)
    sheet.append(Adw.HeaderBar(title_widget=switcher))
    sheet.append(Gtk.ScrolledWindow(child=columns, vexpand=True))
    for _ in range(2):
        columns.append(groups := Gtk.Box(orientation=1, spacing=20, hexpand=True, margin_top=16))
        for _ in range(4):
            is_boxed = chance(0.75)
            groups.append(group := Adw.PreferencesGroup(title=words(1).replace("&", "")))
            for kind in rng.choices(KINDS, k=rng.randint(1, 4)):
                row, widget, role = row_of(kind, is_boxed)
                row.set_sensitive(chance(0.88))
                group.add(row)
                made += [(widget, role)] if role else []
    window = Adw.Window(content=sheet, default_width=1200, default_height=HEIGHT, decorated=False)
    window.fullscreen()
    window.present()
    rng.choice(made)[0].grab_focus()
    while window.get_width() <= 1200:
        settle(pump)
    settle(pump)
    controls = [described(widget, role, window) for widget, role in made]
    scale = window.get_scale_factor()
    pose((0, 0, scale * window.get_width(), scale * window.get_height()), controls)
    window.destroy()
