"""Where actions land: one interface, the desktop behind it, and bounded mode around it."""
