"""The probe window in GTK 3. Runs under the system's Python."""

import gi
from probe_app import COLOURS, FIELDS, MENUS, PLACES, ROWS, WIDTH, ProbeApp, emit, held

gi.require_version("Gtk", "3.0")
gi.require_version("Gdk", "3.0")
from gi.repository import Gdk, GLib, Gtk  # noqa: E402

MASK = Gdk.ModifierType
MODIFIERS = {
    "shift": MASK.SHIFT_MASK,
    "ctrl": MASK.CONTROL_MASK,
    "alt": MASK.MOD1_MASK,
    "win": MASK.MOD4_MASK,
}
HELD_BUTTONS = {"left": MASK.BUTTON1_MASK, "middle": MASK.BUTTON2_MASK, "right": MASK.BUTTON3_MASK}
BUTTONS = {1: "left", 2: "middle", 3: "right"}
NOTCHES = {"up": (1, 0), "down": (-1, 0), "left": (0, -1), "right": (0, 1)}
CLICK_COUNTS = {Gdk.EventType.DOUBLE_BUTTON_PRESS: 2, Gdk.EventType.TRIPLE_BUTTON_PRESS: 3}


def sign(number):
    return (number > 0) - (number < 0)


def where(event):
    modifiers = held(event.state, MODIFIERS)
    return {"x": int(event.x_root), "y": int(event.y_root), "modifiers": modifiers}


class GtkProbe(ProbeApp):
    def __init__(self):
        super().__init__()
        settings = Gtk.Settings.get_default()
        settings.props.gtk_cursor_blink = settings.props.gtk_enable_animations = False
        self.painted = False
        self.fixed = Gtk.Fixed()
        self.window = Gtk.Window(title=self.title, child=self.fixed)
        self.window.set_default_size(WIDTH, self.height)
        self.window.move(*self.position)
        self.window.connect("destroy", Gtk.main_quit)
        self.window.connect("key-press-event", self.on_key, "key_press")
        self.window.connect("key-release-event", self.on_key, "key_release")
        self.widgets["window"] = self.fixed
        self.add_menus()
        self.add_form()
        self.add_canvas()
        for name, place in self.button_places.items():
            button = self.add(name, Gtk.Button(label=name), place)
            button.connect("clicked", lambda _, name=name: self.on_click(name))
        self.window.show_all()

    def add(self, name, widget, place=None, frame=None):
        x, y, width, height = place or PLACES[name]
        outer = frame or widget
        outer.set_size_request(width, height)
        self.fixed.put(outer, x, y)
        self.widgets[name] = widget
        if name in ROWS:
            self.fixed.put(Gtk.Label(label=name, mnemonic_widget=widget), 20, y + 8)
        return widget

    def add_menus(self):
        bar = self.add("menubar", Gtk.MenuBar(), (0, 0, WIDTH, 26))
        for title, labels in MENUS.items():
            menu = Gtk.Menu()
            for label in labels:
                item = self.widgets[label] = Gtk.MenuItem(label=label)
                item.connect("activate", lambda _, label=label: emit("menu", widget=label))
                menu.append(item)
            self.widgets[title] = Gtk.MenuItem(label=title, submenu=menu)
            bar.append(self.widgets[title])

    def add_form(self):
        for name in FIELDS:
            self.add(name, Gtk.Entry(visibility=name != "Password"))
        notes = Gtk.TextView(wrap_mode=Gtk.WrapMode.CHAR)
        self.add("Notes", notes, frame=Gtk.ScrolledWindow(child=notes, shadow_type="in"))
        combo = self.add("Colour", Gtk.ComboBoxText())
        for colour in COLOURS:
            combo.append_text(colour)
        combo.set_active(0)
        combo.connect(
            "changed", lambda _: emit("selected", widget="Colour", value=combo.get_active_text())
        )
        check = self.add("Subscribe", Gtk.CheckButton(label="Subscribe"))
        check.connect(
            "toggled", lambda _: emit("toggled", widget="Subscribe", value=check.get_active())
        )

    def add_canvas(self):
        canvas = self.add("canvas", Gtk.EventBox(can_focus=True))
        canvas.add_events(Gdk.EventMask.POINTER_MOTION_MASK | Gdk.EventMask.SCROLL_MASK)
        if "wayland" in Gdk.Display.get_default().get_name():
            # There GTK 3 reports sideways notches reversed, and only the smooth deltas right.
            canvas.add_events(Gdk.EventMask.SMOOTH_SCROLL_MASK)
        self.canvas_style = Gtk.CssProvider()
        canvas.get_style_context().add_provider(self.canvas_style, Gtk.STYLE_PROVIDER_PRIORITY_USER)
        self.set_colour(self.colour)
        canvas.connect("realize", lambda _: canvas.get_window().set_event_compression(False))
        canvas.connect("draw", lambda *_: setattr(self, "painted", True))
        canvas.connect("button-press-event", self.on_press)
        canvas.connect("button-release-event", self.on_release)
        canvas.connect("motion-notify-event", self.on_motion)
        canvas.connect("scroll-event", self.on_scroll)

    def on_press(self, canvas, event):
        canvas.grab_focus()
        # GTK sends a plain press, then queues another event if that made a double or triple click.
        if event.type == Gdk.EventType.BUTTON_PRESS:
            following = Gdk.event_peek()
            count = CLICK_COUNTS.get(following.type, 1) if following else 1
            emit("press", button=BUTTONS.get(event.button), count=count, **where(event))

    def on_release(self, _, event):
        emit("release", button=BUTTONS.get(event.button), **where(event))

    def on_motion(self, _, event):
        emit("motion", buttons=held(event.state, HELD_BUTTONS), **where(event))

    def on_scroll(self, _, event):
        smooth = (sign(-event.delta_y), sign(event.delta_x))
        up, right = NOTCHES.get(event.direction.value_nick, smooth)
        emit("scroll", up=up, right=right, **where(event))

    def on_key(self, _, event, kind):
        code = Gdk.keyval_to_unicode(event.keyval)
        key = (Gdk.keyval_name(event.keyval) or "").lower()
        emit(kind, key=key, text=chr(code) if code else "", modifiers=held(event.state, MODIFIERS))

    def when_settled(self, reply):
        def after_paint(clock):
            clock.disconnect(handler)
            GLib.source_remove(fallback)
            GLib.idle_add(finish, priority=GLib.PRIORITY_LOW)

        def without_paint():  # A minimised window has no frames.
            clock.disconnect(handler)
            finish()

        def finish():
            Gdk.Display.get_default().sync()
            reply()

        Gdk.Display.get_default().sync()
        clock = self.window.get_frame_clock()
        handler = clock.connect("after-paint", after_paint)
        fallback = GLib.timeout_add(500, without_paint, priority=GLib.PRIORITY_LOW)
        clock.request_phase(Gdk.FrameClockPhase.AFTER_PAINT)

    def ready(self):
        return self.painted and self.is_active()

    def is_active(self):
        return self.window.is_active()

    def dialog_ready(self):
        return self.dialog.is_active()

    def text(self, name):
        widget = self.widgets[name]
        return widget.get_buffer().props.text

    def set_text(self, name, text):
        self.widgets[name].get_buffer().props.text = text

    def echo_in_title(self, template):
        def show(field):
            self.window.set_title(template.format(field.get_text()))

        self.widgets["Name"].connect("changed", show)
        show(self.widgets["Name"])

    def box(self, name):
        widget = self.widgets[name]
        top = widget.get_toplevel()
        _, left, upper = top.get_window().get_origin()
        x, y = widget.translate_coordinates(top, 0, 0)
        return left + x, upper + y, widget.get_allocated_width(), widget.get_allocated_height()

    def focus(self, name):
        self.window.present()
        self.widgets[name].grab_focus()

    def relabel(self, name, label):
        self.widgets[name].set_label(label)

    def place(self, name, x, y):
        self.fixed.move(self.widgets[name], x, y)

    def set_visible(self, name, visible):
        self.widgets[name].set_visible(visible)

    def set_enabled(self, name, enabled):
        self.widgets[name].set_sensitive(enabled)

    def set_colour(self, colour):
        self.canvas_style.load_from_data(f"* {{ background: {colour}; }}".encode())

    def show_dialog(self, text, title):
        def respond(dialog, response):
            dialog.destroy()
            self.on_answer("Yes" if response == Gtk.ResponseType.YES else "No")

        self.dialog = Gtk.MessageDialog(
            transient_for=self.window, modal=True, title=title, text=text
        )
        self.widgets["No"] = self.dialog.add_button("No", Gtk.ResponseType.NO)
        self.widgets["Yes"] = self.dialog.add_button("Yes", Gtk.ResponseType.YES)
        self.dialog.connect("response", respond)
        self.dialog.show_all()

    def reset_choices(self):
        if self.dialog:
            self.dialog.response(Gtk.ResponseType.NO)
        self.widgets["menubar"].deactivate()
        self.widgets["Colour"].popdown()
        self.widgets["Colour"].set_active(0)
        self.widgets["Subscribe"].set_active(False)


if __name__ == "__main__":
    probe = GtkProbe()
    GLib.io_add_watch(
        0, GLib.PRIORITY_LOW, GLib.IO_IN | GLib.IO_HUP, lambda *_: probe.serve_command() or True
    )
    Gtk.main()
