"""A design as a Tk window. Tk has no tooltips or completion, so these are the usual recipes."""

import sys
import tkinter as tk
from tkinter import font, ttk

from recorder import COLUMNS, HEIGHT, WIDTH, Box, Control, Recorder


def selection(entry: tk.Entry) -> list[int]:
    return [entry.index("sel.first"), entry.index("sel.last")] if entry.selection_present() else []


def box(widget: tk.Misc) -> Box:
    x, y = widget.winfo_rootx(), widget.winfo_rooty()
    return [x, y, x + widget.winfo_width(), y + widget.winfo_height()]


class App(Recorder):
    def __init__(self) -> None:
        super().__init__()
        root, scale = tk.Tk(), self.design.scale
        self.root, self.gap = root, round(4 * scale)
        for name in ("TkDefaultFont", "TkTextFont", "TkMenuFont"):
            font.nametofont(name).configure(size=-round(13 * scale))
        root.title(self.design.title)
        height = HEIGHT - 70  # Its rows are lower, and the forms should still need scrolling.
        root.geometry(f"{round(WIDTH * scale)}x{round(height * scale)}+40+30")
        self.values: dict[str, tk.Variable] = {}
        self.entries: dict[str, tuple[tk.Menu, int]] = {}
        self.popups: dict[str, tk.Toplevel] = {}
        bar, tools, self.status = tk.Frame(root), tk.Frame(root), tk.Label(root, text="Ready")
        for menu in self.children(None, "menu"):
            title = self.widgets[menu.id] = tk.Menubutton(bar, text=menu.label)
            title["menu"] = self.menu(title, menu)
            title.pack(side="left")
        self.view = tk.Canvas(root, highlightthickness=0, yscrollincrement=self.gap * 10)
        forms, slider = tk.Frame(self.view), tk.Scrollbar(root, command=self.view.yview)
        self.view["yscrollcommand"] = slider.set
        self.view.create_window(0, 0, window=forms, anchor="nw", width=(WIDTH - 20) * scale)
        forms.bind("<Configure>", lambda _: self.view.configure(scrollregion=self.view.bbox("all")))
        root.bind("<Button-4>", lambda _: self.view.yview_scroll(-1, "units"))
        root.bind("<Button-5>", lambda _: self.view.yview_scroll(1, "units"))
        root.bind("<Button-1>", lambda _: self.close("completion"))
        for index, button in enumerate(self.children(None, "button")):
            self.place(self.build(tools, button), *divmod(index, COLUMNS), "ew")
        for index, form in enumerate(self.children(None, "form")):
            self.place(self.form(forms, form), *divmod(index, 2), "nsew", margin=3)
        bar.pack(fill="x")
        tools.pack(fill="x")
        self.status.pack(side="bottom", anchor="w")
        slider.pack(side="right", fill="y")
        self.view.pack(fill="both", expand=True)
        root.tk.createfilehandler(sys.stdin, tk.READABLE, self.answer)

    def place(self, widget: tk.Widget, row: int, column: int, sticky: str, margin: int = 1) -> None:
        widget.grid(row=row, column=column, sticky=sticky, padx=self.gap * margin, pady=self.gap)
        widget.master.columnconfigure(column, weight=1)

    def menu(self, parent: tk.Widget, control: Control) -> tk.Menu:
        menu = tk.Menu(parent, tearoff=False)
        for index, entry in enumerate(self.children(control)):
            self.entries[entry.id] = menu, index
            if entry.kind == "menu":
                menu.add_cascade(label=entry.label, menu=self.menu(menu, entry))
            else:
                menu.add_command(label=entry.label, command=lambda e=entry: self.activate(e))
                menu.entryconfigure(index, state="disabled" if entry.disabled else "normal")
        return menu

    def form(self, parent: tk.Widget, form: Control) -> tk.Widget:
        frame = tk.LabelFrame(parent, text=form.label)
        for row, control in enumerate(self.children(form)):
            has_caption = control.kind in ("field", "dropdown")
            if has_caption:
                self.place(tk.Label(frame, text=control.label), row, 0, "w")
            self.place(self.build(frame, control), row, 1, "ew" if has_caption else "w")
        return frame

    def build(self, parent: tk.Widget, control: Control) -> tk.Widget:
        widget = self.widgets[control.id] = getattr(self, control.kind)(parent, control)
        if control.disabled:
            widget["state"] = "disabled"
        else:
            widget.bind("<Button-1>", lambda _: self.record("press", control))
        if control.tooltip:
            self.add_tooltip(widget, control.tooltip)
        return widget

    def button(self, parent: tk.Widget, control: Control) -> tk.Widget:
        button = tk.Button(parent, text=control.label, command=lambda: self.activate(control))
        button.bind("<Return>", lambda _: button.invoke())
        return button

    def check(self, parent: tk.Widget, control: Control) -> tk.Widget:
        def toggled() -> None:
            value.set(value.get() == self.keeps_change(control))

        value = self.values[control.id] = tk.BooleanVar()
        return tk.Checkbutton(parent, text=control.label, variable=value, command=toggled)

    def dropdown(self, parent: tk.Widget, control: Control) -> tk.Widget:
        labels = [option.label for option in self.children(control)]
        value = self.values[control.id] = tk.StringVar(value=labels[0])
        value.trace_add("write", lambda *_: self.record("choose", self.controls[value.get()]))
        return ttk.Combobox(parent, values=labels, textvariable=value, state="readonly")

    def field(self, parent: tk.Widget, control: Control) -> tk.Widget:
        def reshape() -> None:
            text, caret = self.edited(control, value.get(), entry.index("insert"))
            if text != value.get():
                value.set(text)
                entry.icursor(caret)
            if control.shape == "completing":
                self.complete(entry, value)

        def enter(_: tk.Event) -> None:
            self.close("completion")
            self.button_of(control).invoke()

        value = self.values[control.id] = tk.StringVar(value=control.text)
        value.trace_add("write", lambda *_: self.root.after_idle(reshape))
        entry = tk.Entry(parent, textvariable=value)
        entry.bind("<Key>", lambda _: self.record("key", control, *selection(entry)))
        entry.bind("<Return>", enter)
        entry.bind("<Escape>", lambda _: self.close("completion"))
        return entry

    def open(self, name: str, under: tk.Widget) -> tk.Toplevel:
        self.close(name)
        popup = self.popups[name] = tk.Toplevel(self.root)
        popup.overrideredirect(True)
        popup.geometry(f"+{box(under)[0]}+{box(under)[3] + 2}")
        return popup

    def close(self, name: str) -> None:
        if name in self.popups:
            self.popups.pop(name).destroy()

    def add_tooltip(self, widget: tk.Widget, text: str) -> None:
        def show() -> None:
            if widget.winfo_containing(*widget.winfo_pointerxy()) is widget:
                tk.Label(self.open("tooltip", widget), text=text, bg="#ffffe0").pack()

        widget.bind("<Enter>", lambda _: widget.after(500, show))
        widget.bind("<Leave>", lambda _: self.close("tooltip"))

    def complete(self, entry: tk.Entry, value: tk.StringVar) -> None:
        self.close("completion")
        typed = value.get()
        words = [word for word in self.design.completions if word.startswith(typed)]
        if typed and words and typed not in words:
            rows = tk.Listbox(self.open("completion", entry), height=len(words))
            rows.insert(0, *words)
            rows.bind(
                "<Button-1>", lambda event: value.set(words[rows.nearest(event.y)]) or "break"
            )
            rows.pack()

    def ask(self, button: Control, answers: list[Control]) -> None:
        def answered(answer: Control) -> None:
            self.close("dialog")
            self.activate(answer)

        dialog = self.popups["dialog"] = tk.Toplevel(self.root)
        dialog.title("Question")
        dialog.transient(self.root)
        dialog.geometry(f"+{self.gap * 70}+{self.gap * 45}")
        tk.Label(dialog, text=button.question).pack(padx=self.gap * 6, pady=self.gap * 5)
        for answer in answers:
            widget = tk.Button(dialog, text=answer.label, command=lambda a=answer: answered(a))
            widget.pack(side="left", expand=True, pady=self.gap * 2)
            widget.bind("<Return>", lambda event: event.widget.invoke())
            self.widgets[answer.id] = widget
        dialog.bind("<Escape>", lambda _: answered(answers[1]))
        dialog.bind("<Map>", lambda _: dialog.grab_set())
        self.widgets[answers[0].id].configure(default="active")
        self.widgets[answers[0].id].focus_set()

    def show_status(self, text: str) -> None:
        self.status["text"] = text

    def look(self) -> dict[str, object]:
        def is_listing(widget: tk.Widget) -> bool:
            return isinstance(widget, ttk.Combobox) and f"{widget}.popdown" in grabs

        self.root.update_idletasks()
        grabs, focus = str(self.root.tk.eval("grab current")).split(), self.root.tk.eval("focus")
        boxes = {name: box(widget) for name, widget in self.widgets.items()}
        for name, (menu, index) in self.entries.items():
            if menu.winfo_ismapped():
                left, top, right, _ = box(menu)
                top += menu.yposition(index)
                boxes[name] = [left, top, right, top + menu.yposition(1) - menu.yposition(0)]
        return {
            "ready": bool(focus),
            "boxes": boxes,
            "values": {name: value.get() for name, value in self.values.items()},
            "focus": next((name for name, w in self.widgets.items() if str(w) == focus), None),
            "selections": {n: selection(w) for n, w in self.widgets.items() if type(w) is tk.Entry},
            "view": box(self.view),
            "scrolled": self.view.canvasy(0),
            "listing": next((name for name, w in self.widgets.items() if is_listing(w)), None),
            **{name: box(popup) for name, popup in self.popups.items()},
        }


App().root.mainloop()
