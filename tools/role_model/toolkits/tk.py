"""Random forms in Tk, with its own widgets and with themed ones."""

import tkinter as tk
from tkinter import ttk

from stage import KINDS, chance, control, font, pose, rng, settle, value, words

root = tk.Tk()
root.geometry("+0+0")
kept = []


def make(kit, parent, kind):
    """A widget and its role."""
    if kind in ("field", "password", "spin"):
        widget = (kit.Spinbox if kind == "spin" else kit.Entry)(parent, width=rng.randint(3, 24))
        widget.insert(0, str(rng.randrange(99)) if kind == "spin" else value())
        if kind == "password" and widget.get():
            widget["show"] = rng.choice("*•●")
            return widget, kind
        return widget, "textbox"
    if kind == "button":
        return kit.Button(parent, text=words()), kind
    if kind == "combobox":
        kept.append(shown := tk.StringVar(value=words() * chance(0.85)))
        if kit is tk and chance(0.6):
            return tk.OptionMenu(parent, shown, ""), kind
        state = rng.choice(("normal", "readonly"))
        return ttk.Combobox(parent, textvariable=shown, state=state, width=rng.randint(6, 22)), kind
    if kind in ("checkbox", "switch", "radio"):
        kept.append(state := tk.IntVar(value=int(chance(0.45))))
        if kind == "radio":
            widget = kit.Radiobutton(parent, text=words(), variable=state, value=1)
        else:
            widget = kit.Checkbutton(parent, text=words(), variable=state)
        widget.is_on = bool(state.get())
        return widget, "radio" if kind == "radio" else "checkbox"
    if kind == "slider":
        options = {"showvalue": False} if kit is tk else {}
        widget = kit.Scale(parent, orient="horizontal", to=99, length=160, **options)
        widget.set(rng.randrange(99))
        return widget, kind
    if kind == "area":
        widget = tk.Text(parent, width=22, height=rng.randint(2, 6))
        widget.insert("end", value())
        return widget, "textbox"
    return other(kit, parent, kind), None


def other(kit, parent, kind):
    if kind == "list":
        widget = tk.Listbox(parent, height=rng.randint(3, 6), exportselection=False)
        widget.insert("end", *(words() for _ in range(rng.randint(3, 6))))
        widget.selection_set(rng.randrange(5))
    elif kind == "table":
        widget = ttk.Treeview(parent, height=3)
        widget.heading("#0", text=words())
        widget.selection_set([widget.insert("", "end", text=words()) for _ in range(3)][1])
    elif kind == "tabs":
        widget = ttk.Notebook(parent)
        for _ in range(3):
            widget.add(ttk.Label(widget, text=words()), text=words(1))
    elif kind == "progress":
        widget = ttk.Progressbar(parent, value=rng.randrange(100), length=160)
    else:
        widget = kit.Label(parent, text=words(3))
    return widget


def placed(widget):
    x, y = widget.winfo_rootx(), widget.winfo_rooty()
    return x, y, x + widget.winfo_width(), y + widget.winfo_height()


def described(widget, role, disabled):
    x1, y1, x2, y2 = placed(widget)
    if role in ("checkbox", "radio"):  # Tk does not say where the mark is, but it comes first.
        x2 = x1 + max(y2 - y1, 20)
    return control(role, (x1, y1, x2, y2), getattr(widget, "is_on", False), disabled)


def tabs_of(book):
    """Tk does not say where a tab is, only which one is at a point."""
    x1, y1, x2, _ = placed(book)
    spans = {}
    for x in range(x2 - x1):
        spans.setdefault(str(book.tk.call(book, "identify", "tab", x, 12)), []).append(x1 + x)
    y2 = book.nametowidget(book.select()).winfo_rooty()
    return [control("tab", (xs[0], y1, xs[-1], y2)) for tab, xs in spans.items() if tab]


while True:
    ground = rng.choice(("#d9d9d9",) * 5 + ("#f0f0f0", "#ececec", "white", "#333333"))
    root.option_clear()
    root.tk_setPalette(background=ground, selectColor="#222" if ground == "#333333" else "white")
    for name in ("Entry", "Text", "Listbox", "Spinbox") * (ground != "#333333"):
        root.option_add(f"*{name}.background", "white")
    root.option_add("*font", face := font())
    ttk.Style().theme_use(rng.choice(("default", "default", "clam", "alt", "classic")))
    ttk.Style().configure(".", font=face, background=ground.replace("#333333", "#d9d9d9"))
    kit, made, sheet = rng.choice((tk, ttk)), [], tk.Frame(root)
    sheet.pack()
    for _ in range(3):
        panel = kit.LabelFrame(sheet, text=words()) if chance(0.3) else kit.Frame(sheet)
        panel.pack(side="left", anchor="n", padx=8, pady=8)
        gap = rng.choice((0, 0, 2, 4, 8))
        for row, kind in enumerate(rng.choices(KINDS, k=rng.randint(8, 12))):
            widget, role = make(kit, panel, kind)
            if disabled := role not in (None, "slider") and chance(0.12):
                widget["state"] = "disabled"
            if chance(0.7):
                kit.Label(panel, text=words(1) + ":" * chance(0.5)).grid(row=row, sticky="w")
            stretches = role not in ("checkbox", "radio") and chance(0.4)
            widget.grid(row=row, column=1, pady=gap, padx=gap, sticky="ew" if stretches else "w")
            made += [(widget, role, disabled)] if role else []
    rng.choice(made)[0].focus_force()
    settle(root.update)
    books = [
        w for p in sheet.winfo_children() for w in p.winfo_children() if type(w) is ttk.Notebook
    ]
    tabs = [tab for book in books for tab in tabs_of(book)]
    pose(placed(root), [described(*each) for each in made] + tabs)
    sheet.destroy()
