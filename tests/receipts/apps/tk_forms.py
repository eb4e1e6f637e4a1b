"""Two forms, a home-made tooltip, and a row whose Delete button shows only under the pointer."""

import tkinter as tk
from tkinter import ttk

window = tk.Tk()
window.title("Projects")
window.geometry("+300+300")
for row, (name, action) in enumerate([("Query", "Search"), ("Project", "Delete project")]):
    button = ttk.Button(window, text=action, command=lambda action=action: print(action))
    entry = ttk.Entry(window)
    entry.bind("<Return>", lambda _, button=button: button.invoke())
    for column, widget in enumerate([ttk.Label(window, text=f"{name}:"), entry, button]):
        widget.grid(row=row, column=column, padx=10, pady=20)
strip = tk.Frame(window, height=60, background="white")
strip.grid(row=2, columnspan=3, sticky="ew")
hidden = ttk.Button(strip, text="Delete", command=lambda: print("Delete"))
strip.bind("<Enter>", lambda _: hidden.place(relx=0.5, rely=0.5, anchor="center"))
tip = tk.Toplevel(window)
tip.overrideredirect(True)
tip.withdraw()
tk.Label(tip, text="Looks through all the projects", background="lightyellow", pady=14).pack()
(search,) = window.grid_slaves(0, 2)
search.bind("<Enter>", lambda _: (tip.geometry("+370+400"), tip.deiconify()))
search.bind("<Leave>", lambda _: tip.withdraw())
window.mainloop()
