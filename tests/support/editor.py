"""The platform's own text editor on a file, whose saved text shows what really arrived."""

import secrets
import subprocess
import sys

import numpy as np

from tests.support.driving import press
from tests.support.waiting import wait_until
from theia_native.geometry import Point

SHORTCUT = "win" if sys.platform == "darwin" else "ctrl"
COMMANDS = {
    "linux": ["mousepad", "--disable-server"],
    "win32": ["notepad.exe"],
    "darwin": ["/System/Applications/TextEdit.app/Contents/MacOS/TextEdit"],
}
# The mark tells Notepad and TextEdit to keep the file in UTF-8.
ENCODING = "utf-8" if sys.platform == "linux" else "utf-8-sig"
# The item of the Edit menu after which typing replaces a one-line text. Under GNOME, Mousepad
# disables Select All while its menu is open.
REPLACING_ITEM = "Delete Line" if sys.platform == "linux" else "Select All"
PAGE_PIXELS = 80_000


class Editor:
    def __init__(self, desktop, env, folder, text):
        self.desktop = desktop
        self.name = f"note{secrets.token_hex(3)}"
        self.path = folder / f"{self.name}.txt"
        self.path.write_text(text, encoding=ENCODING)
        self._white_before = self._white() if "windows" in desktop.missing else None
        # With settings of its own, Mousepad never offers to restore an earlier test's session.
        private = {"GSETTINGS_BACKEND": "memory", "XDG_DATA_HOME": str(folder / self.name)}
        self.process = subprocess.Popen(
            [*COMMANDS[sys.platform], str(self.path)],
            env={**env, **private},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        self.window = None
        self.text_point = None
        """A point in the text area."""

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        if self.window is not None:
            wait_until(lambda: self.find_window() is None)
        elif self.text_point is not None:
            wait_until(lambda: self._new_page() is None, 90)

    def wait_until_ready(self):
        if "windows" in self.desktop.missing:
            self.text_point = wait_until(self._new_page, 90)
            return
        self.window = wait_until(self.find_window, 90)
        self.desktop.windows.focus(self.window)
        wait_until(self.is_active)
        self.window = self.desktop.windows.get(self.window.id)
        self.text_point = self.window.client.center
        wait_until(self._has_painted)

    def find_window(self):
        return next((w for w in self.desktop.windows.stack() if self.name in w.title), None)

    def is_active(self):
        active = self.desktop.windows.active()
        return active is not None and active.id == self.window.id

    def saved_text(self):
        try:
            return self.path.read_text(encoding=ENCODING)
        except (FileNotFoundError, PermissionError):  # It is being replaced.
            return ""

    def save_until(self, wanted):
        """Press the shortcut for Save, and return the file's text once `wanted` accepts it."""
        written = self.path.stat().st_mtime_ns
        press(self.desktop, SHORTCUT, "s")
        if sys.platform == "win32":  # Notepad cannot save while a reader has the file open.
            wait_until(lambda: self.path.stat().st_mtime_ns != written, 30, "Notepad did not save")
        wait_until(lambda: wanted(self.saved_text()), 30, lambda: repr(self.saved_text()[:300]))
        return self.saved_text()

    def expect(self, text):
        self.save_until(lambda saved: saved == text)

    def _has_painted(self):
        area = self.window.client.intersect(self.desktop.screen.monitors()[0].bounds)
        colours = self.desktop.screen.grab(area).pixels[..., :3]
        if self.desktop.platform == "wayland-wlroots":
            # sway lists a window, and draws its frame, before the page is there to be clicked.
            return (colours.min(axis=2) == 255).mean() > 0.5
        return colours.min() != colours.max()

    def _white(self):
        screen = self.desktop.screen
        return screen.grab(screen.monitors()[0].bounds).pixels[..., :3].min(axis=2) == 255

    def _new_page(self):
        """Where windows cannot be listed: the middle of a large area that has turned white."""
        white = self._white()
        rows, columns = np.nonzero(white & ~self._white_before)
        if len(rows) < PAGE_PIXELS:
            return None
        area = self.desktop.screen.monitors()[0].bounds
        scale = white.shape[1] / area.width
        return Point(area.x + int(columns.mean() / scale), area.y + int(rows.mean() / scale))
