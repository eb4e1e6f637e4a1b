"""The fallback input back end: pyautogui, kept from typing what it would get wrong."""

import ctypes
import importlib
import os
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from theia_native.desktop import Button, Desktop, Input, Window
from theia_native.errors import DesktopUnavailableError, UntypableError
from theia_native.geometry import Point
from theia_native.keys import ACTIVATING, MODIFIERS, canonical_key
from theia_native.keystrokes import type_paced

_USE_NATIVE = 'Set input_backend to "native".'
_MACOS_NAMES = {"win": "command", "altright": "optionright"}
_WINDOWS_SHIFT, _WINDOWS_CAPS_LOCK = 0x100, 0x14


def open_pyautogui_input(desktop: Desktop, env: Mapping[str, str]) -> Input:
    if desktop.platform.startswith("wayland"):
        raise DesktopUnavailableError("pyautogui cannot reach a Wayland desktop.", _USE_NATIVE)
    if desktop.platform == "x11":
        return _OnX11(desktop.input, env)
    return _PyAutoGui(desktop.input, _import_pyautogui())


def _import_pyautogui() -> Any:
    # pyautogui copes without this optional import, which exits the process if tkinter is absent.
    modules: dict[str, Any] = sys.modules
    modules.setdefault("mouseinfo", None)
    gui: Any = importlib.import_module("pyautogui")
    gui.FAILSAFE = False  # With the pointer in a corner it would refuse even to release a key.
    gui.PAUSE = 0
    return gui


class _PyAutoGui:
    """Leaves to the native back end what pyautogui cannot do right on Windows and macOS.

    That is wheel notches, click counts, and Escape, which the stop key must know as our own.
    """

    def __init__(self, native: Input, gui: Any) -> None:
        self._native = native
        self._gui = gui
        self._held: set[str] = set()

    def ensure_ready(self, window: Window | None) -> None:
        self._native.ensure_ready(window)

    def position(self) -> Point:
        return Point(*self._call("position"))

    def move(self, point: Point) -> None:
        self._call("moveTo", point.x, point.y)

    def button(self, button: Button, down: bool, click_count: int = 1) -> None:
        if click_count > 1:
            self._native.button(button, down, click_count)
        else:
            self._call("mouseDown" if down else "mouseUp", button=button)

    def scroll(self, up: int, right: int) -> None:
        self._native.scroll(up, right)

    def check_keys(self, keys: Sequence[str]) -> None:
        if not all(key == "escape" or self._gets_right(key) for key in set(keys)):
            raise UntypableError(
                "pyautogui would drop or mistype this under the current keyboard state.",
                _USE_NATIVE,
            )

    def key(self, key: str, down: bool) -> None:
        if key == "escape":
            self._native.key(key, down)
        elif down:
            self.check_keys([key])
            self._call("keyDown", self._name(key))
            self._held.add(key)
        else:
            self._call("keyUp", self._name(key))
            self._held.discard(key)

    def type_text(self, text: str, interval: float, checkpoint: Callable[[int], None]) -> None:
        if self._held & MODIFIERS:
            raise UntypableError("A held modifier would change the text.", "Release it first.")
        self.check_keys([canonical_key(character) or character for character in set(text)])
        type_paced(text, interval, checkpoint, lambda key: self._call("press", key))

    def _call(self, function: str, *arguments: object, **options: object) -> Any:
        return getattr(self._gui, function)(*arguments, **options)

    def _name(self, key: str) -> str:
        name = _MACOS_NAMES.get(key, key) if sys.platform == "darwin" else key
        return "apps" if name == "menu" else name

    def _code(self, key: str) -> int | None:
        code: int | None = self._gui.platformModule.keyboardMapping.get(self._name(key))
        return code

    def _gets_right(self, key: str) -> bool:
        code = self._code(key)
        if code is None or len(key) > 1:
            return code is not None
        if sys.platform == "win32":
            # It reads the layout, but adds Shift wherever a US keyboard would need it.
            shift_agrees = code & _WINDOWS_SHIFT or not self._gui.isShiftCharacter(key)
            caps_lock = ctypes.WinDLL("user32").GetKeyState(_WINDOWS_CAPS_LOCK) & 1
            return 0 < code < 0x800 and bool(shift_agrees) and not caps_lock
        else:
            return False  # On macOS it assumes a US layout.


class _OnX11(_PyAutoGui):
    def __init__(self, native: Input, env: Mapping[str, str]) -> None:
        from theia_native.x11.authority import display_environment
        from theia_native.x11.input import X11Input

        assert isinstance(native, X11Input)
        self._x11 = native
        # Its X library fails without an authority file, even for a server that asks for none.
        authority = Path(env.get("XAUTHORITY") or Path.home() / ".Xauthority")
        usable = str(authority) if authority.exists() else os.devnull
        with display_environment({**env, "XAUTHORITY": usable}), _xlib_errors():
            # It connects and reads the layout when imported, so a new desktop needs a reload.
            earlier = sys.modules.get("pyautogui._pyautogui_x11")
            if earlier is not None:
                with suppress(DesktopUnavailableError), _xlib_errors():
                    earlier._display.close()
                importlib.reload(earlier)
            super().__init__(native, _import_pyautogui())

    def button(self, button: Button, down: bool, click_count: int = 1) -> None:
        super().button(button, down)
        if not down:
            self._x11.await_delivery(button)

    def key(self, key: str, down: bool) -> None:
        if key in ACTIVATING:
            self._x11.key(key, down)
        else:
            super().key(key, down)

    def scroll(self, up: int, right: int) -> None:
        self._call("vscroll", up)
        self._call("hscroll", right)

    def _call(self, function: str, *arguments: object, **options: object) -> Any:
        with _xlib_errors():
            return super()._call(function, *arguments, **options)

    def _gets_right(self, key: str) -> bool:
        keys = ("shift", key) if len(key) == 1 and self._gui.isShiftCharacter(key) else (key,)
        return self._x11.keyboard.gives(key, [self._code(each) or 0 for each in keys])


@contextmanager
def _xlib_errors() -> Iterator[None]:
    errors = importlib.import_module("Xlib.error")
    try:
        yield
    except (errors.DisplayError, errors.ConnectionClosedError, OSError) as error:
        raise DesktopUnavailableError(
            f"pyautogui cannot reach the X server: {error}", _USE_NATIVE
        ) from error
