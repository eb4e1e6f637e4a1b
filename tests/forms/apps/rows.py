"""A list that prints each key that it gets."""

import tkinter as tk

window = tk.Tk()
window.title("Rows")
rows = tk.Listbox(window, selectmode="extended", width=40, height=12)
rows.insert("end", "Budget", "Minutes", "Holiday plan")
rows.bind("<Key>", lambda event: print(event.keysym))
rows.pack()
window.mainloop()
