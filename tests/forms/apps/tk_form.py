"""Tk has no tree. Any second argument is a ttk theme."""

import sys
import tkinter as tk
from tkinter import ttk

from shared import COLOURS, FLOORS, FRUITS, SIZES, TABS, report

window, applied, values = tk.Tk(), [], {}
window.title("Order form")
window.geometry("560x380")
ttk.Style().theme_use(*sys.argv[2:])

canvas = tk.Canvas(window, highlightthickness=0)
bar = ttk.Scrollbar(window, command=canvas.yview)
canvas.configure(yscrollcommand=bar.set)
bar.pack(side="right", fill="y")
canvas.pack(fill="both", expand=True)
form = ttk.Frame(canvas, padding=8)
item = canvas.create_window(0, 0, window=form, anchor="nw")
form.bind("<Configure>", lambda _: canvas.configure(scrollregion=canvas.bbox("all")))
canvas.bind("<Configure>", lambda event: canvas.itemconfigure(item, width=event.width))
window.bind("<Button-4>", lambda _: canvas.yview_scroll(-1, "units"))
window.bind("<Button-5>", lambda _: canvas.yview_scroll(1, "units"))


def line(caption=None, parent=form):
    made = ttk.Frame(parent)
    made.pack(fill="x", pady=9)
    if caption:
        ttk.Label(made, text=caption, width=12).pack(side="left")
    return made


def add(widget):
    widget.pack(side="left", padx=4)
    return widget


def variable(key, kind, value):
    made = kind(value=value)
    values[key] = made.get
    return made


def text(key, value=""):
    return variable(key, tk.StringVar, value)


add(ttk.Entry(line("Name"), textvariable=text("name", "old")))
notes = add(tk.Text(line("Notes"), width=36, height=4))
notes.insert("1.0", "old\nlines")
values["notes"] = lambda: notes.get("1.0", "end-1c")
quantity = add(ttk.Spinbox(line("Quantity"), from_=1, to=99, width=8))
quantity.set(1)
values["quantity"] = lambda: int(quantity.get() or 0)
values["volume"] = add(tk.Scale(line("Volume"), orient="horizontal", length=260)).get
add(ttk.Entry(line("Start date"), textvariable=text("date", "31.12.2020")))
add(ttk.OptionMenu(line("Colour"), text("colour"), COLOURS[0], *COLOURS))
level = text("level", FLOORS[0])
add(ttk.Combobox(line("Level"), textvariable=level, values=FLOORS, state="readonly"))
add(ttk.Combobox(line("Street"), textvariable=text("street"), values=["High Street", "Mill Lane"]))
fruit = add(tk.Listbox(line("Fruit"), height=5, exportselection=False))
fruit.insert("end", *FRUITS)
values["fruit"] = lambda: " ".join(FRUITS[index] for index in fruit.curselection())
ticks = line()
add(ttk.Checkbutton(ticks, text="Subscribe", variable=variable("subscribe", tk.BooleanVar, False)))
add(ttk.Checkbutton(ticks, text="Remember me", variable=variable("remember", tk.BooleanVar, True)))
sizes, size = line("Size"), text("size", SIZES[0])
for name in SIZES:
    add(ttk.Radiobutton(sizes, text=name, value=name, variable=size))
tabs = add(ttk.Notebook(line()))
for title in TABS:
    tabs.add(ttk.Label(tabs, text=f"About {title.lower()} things", padding=12), text=title)
values["tab"] = lambda: TABS[tabs.index("current")]
for title in ("Billing", "Shipping"):
    section = add(ttk.LabelFrame(line(), text=title, padding=6))
    add(ttk.Entry(line("City", section), textvariable=text(title.lower())))
tree = add(ttk.Treeview(line(), show="tree", height=3))
more = tree.insert("", "end", text="More options")
tree.insert(more, "end", text="Gift wrap")
values["more"] = lambda: bool(tree.item(more, "open"))
add(ttk.Button(line(), text="Apply", command=lambda: applied.append(1)))
values["applied"] = lambda: len(applied)


def keep_reporting():
    report(values)
    window.after(100, keep_reporting)


window.after(100, keep_reporting)
window.mainloop()
