"""The Wayland desktop: wlroots' own protocols where they are offered, the portal elsewhere."""

from contextlib import ExitStack
from dataclasses import replace

from theia_native.atspi import AtspiAccessibility
from theia_native.atspi.events import ElementEvents
from theia_native.desktop import Capability, Desktop, DesktopOptions, Input, Screen
from theia_native.errors import DesktopUnavailableError
from theia_native.unsupported import unsupported
from theia_native.wayland import clipboard, sway
from theia_native.wayland.outputs import NO_COVERED_CAPTURE, Outputs
from theia_native.wayland.portal_bus import PortalBus
from theia_native.wayland.portal_input import PortalInput
from theia_native.wayland.portal_screen import PortalScreen
from theia_native.wayland.portal_session import PortalSession
from theia_native.wayland.screencopy import ScreencopyScreen
from theia_native.wayland.virtual_input import VirtualInput
from theia_native.wayland.wire import Connection

_NEEDED = ("wl_seat", "zxdg_output_manager_v1")
_WLROOTS = (
    "zwlr_screencopy_manager_v1",
    "zwlr_virtual_pointer_manager_v1",
    "zwp_virtual_keyboard_manager_v1",
)
_NO_WINDOWS = "This Wayland compositor does not tell other clients where its windows are."
_MISSING: dict[Capability, str] = {
    "capture_covered": NO_COVERED_CAPTURE,
    "pointer_position": "Wayland does not tell a client where the pointer is.",
    "stop_key": "Wayland does not let a client watch the keyboard.",
    "windows": _NO_WINDOWS,
    "window_control": _NO_WINDOWS,
    "accessibility": "Elements cannot be placed on the screen without their windows' positions.",
    "clipboard": "This Wayland compositor gives the clipboard only to the focused window.",
}


def open_wayland(options: DesktopOptions) -> Desktop:
    with ExitStack() as cleanup:
        connection = Connection(options.env)
        cleanup.callback(connection.close)
        connection.roundtrip()
        if absent := [name for name in _NEEDED if not connection.offers(name)]:
            raise DesktopUnavailableError(
                f"This Wayland compositor lacks {' and '.join(absent)}.",
                "Use GNOME, KDE or a wlroots compositor, or `theia serve --virtual`.",
            )
        outputs = Outputs(connection)
        if all(map(connection.offers, _WLROOTS)):
            screen = ScreencopyScreen(connection, outputs)
            desktop = _bare("wayland-wlroots", screen, VirtualInput(connection, outputs))
            # A button outlives the virtual pointer that pressed it, and no client may ask about it.
            desktop = replace(desktop, is_down=lambda _: True)
        else:
            desktop = _through_portal(connection, outputs, options, cleanup)
        desktop = _with_clipboard(desktop, connection)
        desktop = _with_windows(desktop, connection, options, cleanup)
        connection.roundtrip()
        return replace(desktop, close=cleanup.pop_all().close)


def _bare(platform: str, screen: Screen, input_: Input) -> Desktop:
    return Desktop(
        platform=platform,
        screen=screen,
        input=input_,
        windows=unsupported(_NO_WINDOWS, "Work with the whole screen or a region."),
        clipboard=unsupported(_MISSING["clipboard"]),
        accessibility=unsupported(_MISSING["accessibility"]),
        stop_key=unsupported(_MISSING["stop_key"], "Bind a shortcut to `theia stop`."),
        close=lambda: None,
        missing=_MISSING,
    )


def _through_portal(
    connection: Connection, outputs: Outputs, options: DesktopOptions, cleanup: ExitStack
) -> Desktop:
    bus = PortalBus(options.env)
    cleanup.callback(bus.close)
    session = PortalSession(bus, options.state_dir)
    screen = PortalScreen(session, outputs, options.env)
    cleanup.callback(screen.close)
    desktop = _bare("wayland-portal", screen, PortalInput(session, screen, connection))
    return replace(desktop, checks=lambda: [session.check()])


def _with_clipboard(desktop: Desktop, connection: Connection) -> Desktop:
    manager = next(filter(connection.offers, clipboard.MANAGERS), None)
    if manager is None:
        return desktop
    return replace(
        desktop,
        clipboard=clipboard.DataControlClipboard(connection, manager),
        missing=_still_missing(desktop, "clipboard"),
    )


def _with_windows(
    desktop: Desktop, connection: Connection, options: DesktopOptions, cleanup: ExitStack
) -> Desktop:
    path = sway.find_socket(connection.socket, options.env)
    if path is None:
        return desktop
    windows = sway.SwayWindows(path)
    accessibility = AtspiAccessibility(options.env, windows.active)
    cleanup.callback(accessibility.close)
    return replace(
        desktop,
        windows=windows,
        accessibility=accessibility,
        next_element_change=ElementEvents(options.env).next,
        missing=_still_missing(desktop, "windows", "window_control", "accessibility"),
    )


def _still_missing(desktop: Desktop, *gained: Capability) -> dict[Capability, str]:
    return {name: reason for name, reason in desktop.missing.items() if name not in gained}
