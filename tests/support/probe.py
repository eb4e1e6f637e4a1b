"""A real GTK or Qt window that reports what it receives and obeys a test's commands."""

import json
import queue
import subprocess
import threading
import time
from pathlib import Path

from tests.support.starving import frozen
from tests.support.waiting import wait_until
from theia_native.children import spawn_bound
from theia_native.geometry import Rect

TOOLKITS = ("gtk", "qt")
BUTTONS = ("Apply", "Next", "Delete", "Open dialog")
_ASK_AGAIN_SECONDS = 3
_APPS = Path(__file__).parent / "apps"


class Probe:
    """Ready once constructed. Use it as a context manager, or call `close`.

    Widgets go by these names: "Name", "Email", "Password", "Notes" (multi-line), "Subscribe" (a
    checkbox), "Colour" (a combo box: Red, Green, Blue), "canvas", "window" (the client area), the
    menus "File" (New, Save) and "Edit" (Undo, Preferences), each button's first label, and "Yes"
    and "No" while a dialog shows. The button "Open dialog" opens one.

    Events are dicts with a `type` and a `time` (time.monotonic):
      clicked, menu: widget          toggled, selected: widget, value          dialog: answer
      press, release: button, x, y, modifiers, and count on a press (canvas only)
      motion: x, y, modifiers, buttons (canvas only)
      scroll: up, right, x, y, modifiers (canvas only)
      key_press, key_release: key (the toolkit's name, in lower case), text, modifiers
    Points are on the screen. Modifiers are a sorted list of alt, ctrl, shift and win.
    """

    def __init__(
        self, toolkit, env, title="Probe", buttons=BUTTONS, position=(100, 100), accessible=True
    ):
        self.toolkit, self.title = toolkit, title
        self._events = []
        self._replies = queue.Queue()
        self._lock = threading.Lock()
        config = {"title": title, "buttons": list(buttons), "position": position}
        self.process = spawn_bound(
            ["/usr/bin/python3", "-B", _APPS / f"{toolkit}_probe.py", json.dumps(config)],
            env=env if accessible else without_accessibility(env),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self.pid = self.process.pid
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()
        try:
            self._call("is_active")  # Answered once the toolkit has started.
            self._insist(lambda: self._call("ready"), "Name", "the probe's window never showed")
        except BaseException:
            self.close()
            raise

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        self.process.kill()
        self.process.wait()
        self._reader.join()
        self.process.stdin.close()
        self.process.stdout.close()

    def events(self, kind=None, **fields):
        """Those received so far that match, oldest first."""
        wanted = {**fields, "type": kind} if kind else fields
        return [e for e in list(self._events) if all(e.get(k) == v for k, v in wanted.items())]

    def wait_for(self, kind, at_least=1, **fields):
        """Wait for that many matching events, and return all that match."""
        wait_until(
            lambda: len(self.events(kind, **fields)) >= at_least,
            message=lambda: f"{kind} {fields} in {self._events[-20:]}",
        )
        return self.events(kind, **fields)

    def clicked(self):
        """The names of the buttons clicked so far, including any click already on its way."""
        self.sync()
        return [event["widget"] for event in self.events("clicked")]

    def sync(self):
        """Return once the application has handled all that the display server has sent it."""
        self._call("sync")

    def clear_events(self):
        self.sync()
        self._events.clear()

    def reset(self):
        """Empty the fields and the events, close any dialog, and undo changes to widgets."""
        self.sync()
        self._call("reset")
        self.clear_events()

    def text(self, widget):
        return self._call("text", widget)

    def wait_for_text(self, widget, expected):
        wait_until(
            lambda: self.text(widget) == expected,
            30,
            lambda: f"{widget} holds {self.text(widget)!r}, not {expected!r}",
        )

    def box(self, widget):
        self.sync()
        return Rect(*self._call("box", widget))

    def center(self, widget):
        return self.box(widget).center

    def is_active(self):
        return self._call("is_active")

    def focus(self, widget):
        """Raise the window and give that widget the keyboard."""
        self._call("focus", widget)
        self._insist(self.is_active, widget, "the probe's window never had the focus")

    def _insist(self, condition, widget, message):
        """Ask for the focus until the condition holds.

        The window manager may drop one request, or undo it as another window closes.
        """
        asked = time.monotonic()

        def holds():
            nonlocal asked
            if condition():
                return True
            if time.monotonic() - asked > _ASK_AGAIN_SECONDS:
                self._call("focus", widget)
                asked = time.monotonic()
            return False

        wait_until(holds, 60, message)

    def set_text(self, widget, text):
        self._change("set_text", widget, text)

    def echo_in_title(self, template):
        """GTK only. From now on the title is `template`, with the Name field's text for {}."""
        self._change("echo_in_title", template)

    def relabel(self, button, label):
        """The button keeps its first label as its name."""
        self._change("relabel", button, label)

    def move(self, button, dx, dy):
        self._change("move", button, dx, dy)

    def hide(self, widget):
        self._change("set_visible", widget, False)

    def show(self, widget):
        self._change("set_visible", widget, True)

    def set_enabled(self, widget, enabled):
        self._change("set_enabled", widget, enabled)

    def set_colour(self, colour):
        """Fill the canvas with a colour such as "#ff0000"."""
        self._change("set_colour", colour)

    def show_dialog(self, text, title="Question"):
        self._call("show_dialog", text, title)
        wait_until(lambda: self._call("dialog_ready"))
        self.sync()

    def hang(self, seconds):
        """Block the application's event loop. Returns at once; later commands wait."""
        self._call("hang", seconds)

    def frozen(self):
        """The application is stopped for as long as the block lasts."""
        return frozen(self.pid)

    def _change(self, *command):
        self._call(*command)
        self.sync()

    def _call(self, *command):
        with self._lock:
            self.process.stdin.write(json.dumps(command).encode() + b"\n")
            self.process.stdin.flush()
            reply = self._replies.get(timeout=90)
        assert "error" not in reply, reply["error"]
        return reply["reply"]

    def _read(self):
        for line in self.process.stdout:
            message = json.loads(line)
            (self._events.append if "type" in message else self._replies.put)(message)
        self._replies.put({"error": "the probe has exited"})


def without_accessibility(env):
    # Qt joins any accessibility bus that it can find, so it is given one that does not exist.
    nowhere = "unix:path=/nonexistent"
    return {
        **{k: v for k, v in env.items() if k != "QT_LINUX_ACCESSIBILITY_ALWAYS_ON"},
        "NO_AT_BRIDGE": "1",
        "AT_SPI_BUS_ADDRESS": nowhere,
        "DBUS_SESSION_BUS_ADDRESS": nowhere,
    }
