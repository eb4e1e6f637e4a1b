import tkinter as tk
from functools import partial
from tkinter import filedialog

from shared import TEXT, chose, tell, took

root = tk.Tk()
root.title("Desk")
root.geometry("+100+100")
root.option_add("*tearOff", False)


def menu_of(parent, title, *labels):
    menu = tk.Menu(parent)
    parent.add_cascade(label=title, menu=menu)
    for label in labels:
        state = "disabled" if label == "Print" else "normal"
        menu.add_command(label=label, command=partial(chose, label), state=state)
    return menu


root["menu"] = bar = tk.Menu(root)
file = menu_of(bar, "File", "Export", "Export As...", "Print", "Delete all")
file.entryconfigure(0, accelerator="Ctrl+E")
menu_of(file, "Recent", "Notes", "Letters")
menu_of(bar, "View", "Zoom In")

text = tk.Text(root, width=60, height=6, font=("DejaVu Sans", 11))
text.insert("1.0", TEXT)
text.pack(padx=20, pady=20)
text.bind(
    "<<Selection>>",
    lambda _: tell(selected=text.get("sel.first", "sel.last") if text.tag_ranges("sel") else ""),
)
for label, kind, ask in (
    ("Browse", "open", filedialog.askopenfilename),
    ("Save copy", "save", filedialog.asksaveasfilename),
    ("Pick folder", "folder", filedialog.askdirectory),
):
    tk.Button(root, text=label, command=lambda k=kind, a=ask: took(k, a())).pack(pady=6)
tell()
root.mainloop()
