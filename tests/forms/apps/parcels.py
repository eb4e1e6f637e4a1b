"""A button that adds lines beneath itself, as if a list had dropped down. It prints each press."""

import tkinter as tk


def add():
    print("Add parcel")
    for name in ("Small box", "Large box", "Envelope"):
        tk.Label(window, text=name).pack(anchor="w")


window = tk.Tk()
window.title("Parcels")
window.geometry("400x300")
tk.Button(window, text="Add parcel", command=add).pack(anchor="w", padx=8, pady=8)
window.mainloop()
