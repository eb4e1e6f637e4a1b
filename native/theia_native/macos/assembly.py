"""Puts the macOS parts together."""

import secrets

from theia_native.desktop import Capability, Desktop, DesktopOptions, StopKey
from theia_native.errors import UnsupportedError
from theia_native.macos import ax
from theia_native.macos.ax_provider import AxProvider
from theia_native.macos.clipboard import Pasteboard
from theia_native.macos.input import QuartzInput, is_down
from theia_native.macos.permissions import INPUT_MONITORING, Permissions, require_visible_desktop
from theia_native.macos.screen import QuartzScreen
from theia_native.macos.stop_key import EventTap
from theia_native.macos.windows import QuartzWindows
from theia_native.nodes.accessibility import NodeAccessibility
from theia_native.unsupported import unsupported


def assemble(options: DesktopOptions) -> Desktop:
    require_visible_desktop()
    ax.limit_waiting()
    permissions = Permissions(options.env)
    signature = secrets.randbits(30) + 1
    # pyautogui cannot sign its events, so with it every key from this process counts as ours.
    tap = EventTap(permissions, signature if options.input_backend == "native" else None)
    stop_key: StopKey = tap
    missing: dict[Capability, str] = {}
    try:
        permissions.require(INPUT_MONITORING)
    except UnsupportedError as error:
        missing["stop_key"] = error.message
        stop_key = unsupported(error.message, error.remedy)
    windows = QuartzWindows(permissions)
    return Desktop(
        platform="macos",
        screen=QuartzScreen(permissions, windows),
        input=QuartzInput(permissions, signature),
        windows=windows,
        clipboard=Pasteboard(),
        accessibility=NodeAccessibility(AxProvider(windows)),
        stop_key=stop_key,
        close=tap.close,
        checks=permissions.checks,
        missing=missing,
        is_down=is_down,
    )
