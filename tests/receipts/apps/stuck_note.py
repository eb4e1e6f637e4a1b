"""A note that lies over a field and never goes. It prints each key that a field gets."""

import tkinter as tk

window = tk.Tk()
window.title("Stuck note")
window.geometry("400x160+300+300")
for name in ("Postcode", "Surname"):
    field = tk.Entry(window, width=40)
    field.bind("<Key>", lambda event, name=name: print(name, event.keysym))
    field.pack(pady=20)
field.focus_set()
note = tk.Toplevel(window)
note.overrideredirect(True)
note.geometry("260x60+370+320")
tk.Label(note, text="Works on the rows that are shown.", bg="#ffffe0").pack(fill="both", expand=1)
window.after(300, lambda: (note.lift(), print("shown")))
window.mainloop()
