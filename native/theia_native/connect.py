"""Chooses the platform and opens its Desktop."""

import os
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from theia_native.desktop import Desktop


@dataclass(frozen=True)
class DesktopOptions:
    env: Mapping[str, str] = field(default_factory=lambda: dict(os.environ))
    """Names the display and the session bus. Platforms read it instead of `os.environ`."""
    input_backend: Literal["native", "pyautogui"] = "native"
    state_dir: Path | None = None
    """An owner-only folder for what should outlive the process, such as a portal's consent."""


def open_desktop(options: DesktopOptions) -> Desktop:
    """Raises DesktopUnavailableError, with the cause, when there is none to open."""
    desktop = _open_platform(options)
    if options.input_backend == "pyautogui":
        from theia_native.pyautogui_input import open_pyautogui_input

        try:
            return replace(desktop, input=open_pyautogui_input(desktop, options.env))
        except BaseException:
            desktop.close()
            raise
    return desktop


def _open_platform(options: DesktopOptions) -> Desktop:
    if sys.platform == "win32":
        from theia_native.windows import open_windows

        return open_windows(options)
    elif sys.platform == "darwin":
        from theia_native.macos import open_macos

        return open_macos(options)
    else:
        # Under Wayland, DISPLAY names Xwayland, whose captures are black.
        if options.env.get("WAYLAND_DISPLAY") or options.env.get("XDG_SESSION_TYPE") == "wayland":
            from theia_native.wayland import open_wayland

            return open_wayland(options)
        from theia_native.x11 import open_x11

        return open_x11(options)
