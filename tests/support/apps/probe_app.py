"""What the GTK and Qt probes share: the layout, the commands and the line protocol."""

import json
import os
import sys
import time
import traceback

FIELDS = ("Name", "Email", "Password")
MENUS = {"File": ("New", "Save"), "Edit": ("Undo", "Preferences")}
COLOURS = ("Red", "Green", "Blue")
CANVAS_COLOUR = "#d0e4f5"
WIDTH = 760
ROWS = {"Name": 45, "Email": 90, "Password": 135, "Notes": 180, "Colour": 290}
PLACES = {
    **{name: (110, y, 270, 95 if name == "Notes" else 34) for name, y in ROWS.items()},
    "Subscribe": (110, 335, 140, 28),
    "canvas": (400, 45, 340, 315),
}


def emit(kind, **fields):
    _send({"type": kind, "time": time.monotonic(), **fields})


def held(state, masks):
    """The sorted names of those `masks` that are set in `state`."""
    return sorted(name for name, mask in masks.items() if state & mask)


def _send(message):
    print(json.dumps(message), flush=True)


class ProbeApp:
    """Each command is a method; a toolkit's subclass supplies most of them."""

    def __init__(self):
        config = json.loads(sys.argv[1])
        self.title, self.position = config["title"], config["position"]
        self.button_places = {
            label: (20 + 182 * (index % 4), 380 + 48 * (index // 4), 170, 36)
            for index, label in enumerate(config["buttons"])
        }
        self.height = 440 + 48 * ((len(self.button_places) + 3) // 4)
        self.widgets = {}
        self.dialog = None
        self.colour = CANVAS_COLOUR
        self._hang_seconds = 0

    def serve_command(self):
        line = sys.stdin.readline()
        if not line:
            os._exit(0)
        name, *arguments = json.loads(line)
        if name == "sync":
            self.when_settled(lambda: _send({"reply": None}))
            return
        try:
            _send({"reply": getattr(self, name)(*arguments)})
        except (KeyError, AttributeError, TypeError):
            _send({"error": traceback.format_exc()})
        time.sleep(self._hang_seconds)
        self._hang_seconds = 0

    def hang(self, seconds):
        self._hang_seconds = seconds

    def on_click(self, name):
        emit("clicked", widget=name)
        if name == "Open dialog":
            self.show_dialog("Do you want to continue?", "Question")

    def on_answer(self, answer):
        emit("dialog", answer=answer)
        self.dialog = None
        del self.widgets["Yes"], self.widgets["No"]

    def move(self, name, dx, dy):
        x, y, _, _ = self.button_places[name]
        self.place(name, x + dx, y + dy)

    def reset(self):
        self.reset_choices()
        for name in (*FIELDS, "Notes"):
            self.set_text(name, "")
        for name in self.button_places:
            self.relabel(name, name)
            self.move(name, 0, 0)
        for name in (*PLACES, *self.button_places):
            self.set_visible(name, True)
            self.set_enabled(name, True)
        self.set_colour(CANVAS_COLOUR)
