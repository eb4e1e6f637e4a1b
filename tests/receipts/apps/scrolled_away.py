"""The only field in view is disabled, and the one with the focus is out of view."""

import tkinter as tk

window = tk.Tk()
window.title("Shipment")
window.geometry("320x120+300+300")
text, fixed = tk.StringVar(), tk.StringVar(value="Phones")
text.trace_add("write", lambda *_: print(text.get()))
tk.Entry(window, textvariable=fixed, state="disabled").place(x=60, y=50, width=200)
hidden = tk.Entry(window, textvariable=text)
hidden.place(x=60, y=400)
hidden.focus_force()
window.mainloop()
