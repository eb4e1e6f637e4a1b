"""A terminal that has a tree, and runs its arguments."""

import sys

import gi

gi.require_version("Gtk", "3.0")
gi.require_version("Vte", "2.91")
from gi.repository import GLib, Gtk, Vte  # noqa: E402

terminal = Vte.Terminal()
terminal.spawn_sync(0, None, sys.argv[1:], None, GLib.SpawnFlags.SEARCH_PATH)
Gtk.Window(title="Shell", child=terminal).show_all()
Gtk.main()
