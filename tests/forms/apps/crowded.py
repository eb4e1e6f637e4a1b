"""In Tk: a long section, full of wide controls that the wheel changes. A signal adds a button."""

import signal
import tkinter as tk
from tkinter import ttk

from shared import COLOURS, report

window, values, pressed = tk.Tk(), {}, []
window.title("Crowded")
window.geometry("420x300")
canvas = tk.Canvas(window, highlightthickness=0)
canvas.pack(fill="both", expand=True)
form = ttk.Frame(canvas, padding=12)
canvas.create_window(0, 0, window=form, anchor="nw", width=420)
form.bind("<Configure>", lambda _: canvas.configure(scrollregion=canvas.bbox("all")))
window.bind("<Button-4>", lambda _: canvas.yview_scroll(-1, "units"))
window.bind("<Button-5>", lambda _: canvas.yview_scroll(1, "units"))


def row(key, caption, kind, **options):
    line = ttk.Frame(form)
    line.pack(fill="x", pady=10)
    ttk.Label(line, text=caption, width=10).pack(side="left")
    made = kind(line, **options)
    made.pack(fill="x")
    values[key] = made.get
    return made


for section in ("Sender", "Receiver"):
    ttk.Label(form, text=section, font=("TkDefaultFont", 20)).pack(anchor="w", pady=8)
    for name in ("Paper", "Ink", "Ribbon", "Seal"):
        row(section + name, name, ttk.Combobox, values=COLOURS, state="readonly").current(1)
        row(f"{section}{name} count", "Count", ttk.Spinbox, from_=0, to=99).set(50)
    row(section, "Town", ttk.Entry)
late = ttk.Button(form, text="Continue", command=lambda: pressed.append(1))
signal.signal(signal.SIGUSR1, lambda *_: late.pack())
values["pressed"] = lambda: len(pressed)
values["top"] = lambda: canvas.canvasy(0)


def keep_reporting():
    report(values)
    window.after(50, keep_reporting)


window.after(100, keep_reporting)
window.mainloop()
