"""A design as a GTK 3 window."""

import gi
from recorder import COLUMNS, HEIGHT, WIDTH, Box, Control, Recorder

gi.require_version("Gtk", "3.0")
from gi.repository import GLib, Gtk  # noqa: E402


class App(Recorder):
    def __init__(self) -> None:
        super().__init__()
        self.window = Gtk.Window(title=self.design.title)
        bar, self.status = Gtk.MenuBar(), Gtk.Label(label="Ready", xalign=0, margin=4)
        self.fill_menu(bar, self.children(None, "menu"))
        tools, forms = (
            Gtk.Grid(row_spacing=6, column_spacing=8, margin=12, column_homogeneous=True)
            for _ in range(2)
        )
        for index, button in enumerate(self.children(None, "button")):
            tools.attach(self.build(button), index % COLUMNS, index // COLUMNS, 1, 1)
        for index, form in enumerate(self.children(None, "form")):
            forms.attach(self.form(form), index % 2, index // 2, 1, 1)
        self.view = Gtk.ScrolledWindow(vexpand=True, child=forms)
        column = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
        for part in (bar, tools, self.view, self.status):
            column.add(part)
        self.window.add(column)
        self.window.set_default_size(WIDTH, HEIGHT)
        self.window.move(40, 30)
        self.window.show_all()
        GLib.io_add_watch(0, GLib.PRIORITY_LOW, GLib.IO_IN | GLib.IO_HUP, self.answer)

    def fill_menu(self, shell: Gtk.MenuShell, entries: list[Control]) -> None:
        for entry in entries:
            item = Gtk.MenuItem(label=entry.label, sensitive=not entry.disabled)
            self.widgets[entry.id] = item
            shell.append(item)
            if entry.kind == "menu":
                item.set_submenu(Gtk.Menu())
                self.fill_menu(item.get_submenu(), self.children(entry))
            else:
                item.connect("activate", lambda _, entry=entry: self.activate(entry))

    def form(self, form: Control) -> Gtk.Frame:
        grid = Gtk.Grid(row_spacing=6, column_spacing=10, margin=8)
        for row, control in enumerate(self.children(form)):
            widget = self.build(control)
            grid.attach(widget, 1, row, 1, 1)
            if control.kind in ("field", "dropdown"):
                caption = Gtk.Label(label=control.label, xalign=0, mnemonic_widget=widget)
                grid.attach(caption, 0, row, 1, 1)
            else:
                widget.set_halign(Gtk.Align.START)
        return Gtk.Frame(label=form.label, child=grid)

    def build(self, control: Control) -> Gtk.Widget:
        widget = self.widgets[control.id] = getattr(self, control.kind)(control)
        widget.set_sensitive(not control.disabled)
        widget.set_tooltip_text(control.tooltip or None)
        widget.connect("button-press-event", lambda *_: self.record("press", control))
        return widget

    def button(self, control: Control) -> Gtk.Widget:
        button = Gtk.Button(label=control.label, can_default=True)
        button.connect("clicked", lambda _: self.activate(control))
        return button

    def check(self, control: Control) -> Gtk.Widget:
        def toggled(check: Gtk.CheckButton) -> None:
            if check.get_active() or not control.refuses:
                check.set_active(check.get_active() == self.keeps_change(control))

        check = Gtk.CheckButton(label=control.label)
        check.connect("toggled", toggled)
        return check

    def dropdown(self, control: Control) -> Gtk.Widget:
        dropdown, options = Gtk.ComboBoxText(), self.children(control)
        for option in options:
            dropdown.append_text(option.label)
        dropdown.set_active(0)
        dropdown.connect("changed", lambda _: self.record("choose", options[dropdown.get_active()]))
        return dropdown

    def field(self, control: Control) -> Gtk.Widget:
        def reshape() -> None:
            text, caret = self.edited(control, entry.get_text(), entry.get_position())
            if text != entry.get_text():
                with entry.handler_block(changed):
                    entry.set_text(text)
                entry.set_position(caret)

        def key(*_: object) -> None:
            self.record("key", control, *entry.get_selection_bounds())

        entry = Gtk.Entry(text=control.text, hexpand=True)
        # GTK moves the caret after it has told of the change.
        changed = entry.connect("changed", lambda _: GLib.idle_add(reshape, priority=-100))
        entry.connect("key-press-event", key)
        entry.connect("activate", lambda _: self.button_of(control).clicked())
        if self.design.marks_default:
            entry.connect("focus-in-event", lambda *_: self.button_of(control).grab_default())
        if control.shape == "completing":
            words = Gtk.ListStore(str)
            for word in self.design.completions:
                words.append([word])
            entry.set_completion(Gtk.EntryCompletion(model=words))
            entry.get_completion().set_text_column(0)
        return entry

    def ask(self, button: Control, answers: list[Control]) -> None:
        def answered(dialog: Gtk.Dialog, number: int) -> None:
            dialog.destroy()
            self.activate(answers[number != 0])

        self.dialog = Gtk.MessageDialog(transient_for=self.window, modal=True, text=button.question)
        self.dialog.set_title("Question")
        for number in (1, 0):
            self.widgets[answers[number].id] = self.dialog.add_button(answers[number].label, number)
        self.dialog.set_default_response(0)
        self.dialog.connect("response", answered)
        self.dialog.show()

    def show_status(self, text: str) -> None:
        self.status.set_text(text)

    def box(self, widget: Gtk.Widget) -> Box:
        top = widget.get_toplevel()
        _, left, upper = top.get_window().get_origin()
        x, y = widget.translate_coordinates(top, left, upper)
        size = widget.get_allocation()
        return [edge * self.design.scale for edge in (x, y, x + size.width, y + size.height)]

    def look(self) -> dict[str, object]:
        def of(kind: type) -> list[tuple[str, Gtk.Widget]]:
            return [(name, w) for name, w in self.widgets.items() if isinstance(w, kind)]

        front = self.dialog if self.asker else self.window
        focus = front.get_focus()
        popups = [w for w in Gtk.Window.list_toplevels() if w.get_mapped()]
        tips = [w for w in popups if w.__gtype__.name == "GtkTooltipWindow"]
        lists = [w for w in popups if isinstance(w.get_child(), Gtk.Frame)]
        return {
            "ready": front.is_active(),
            "boxes": {name: self.box(w) for name, w in self.widgets.items() if w.get_mapped()},
            "values": {name: entry.get_text() for name, entry in of(Gtk.Entry)}
            | {name: check.get_active() for name, check in of(Gtk.CheckButton)}
            | {name: dropdown.get_active_text() for name, dropdown in of(Gtk.ComboBox)},
            "focus": self.name_of(focus),
            "selections": {name: entry.get_selection_bounds() for name, entry in of(Gtk.Entry)},
            "view": self.box(self.view),
            "scrolled": self.view.get_vadjustment().get_value(),
            "listing": next((name for name, w in of(Gtk.ComboBox) if w.props.popup_shown), None),
            "dialog": self.box(front) if self.asker else None,
            "completion": self.box(lists[0]) if lists else None,
            "tooltip": self.box(tips[0]) if tips else None,
        }


App()
Gtk.main()
