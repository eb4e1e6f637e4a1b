"""Compares Theia's answers with what generated applications themselves recorded.

Each application comes from one seed, in GTK 3, Qt 5, Tk or Chromium, with or without a tree. The
application's record is the only oracle; nothing that Theia read is taken as true.

What no observer could know is left out: without a tree, Enter is pressed only in a dialog, or in a
field whose form's button is in view, neither scrolled away nor under a list. The actions that need
a tree are sent only where there is one. A page's dialogs are its own elements, since `confirm()`
would stop its record.
"""
