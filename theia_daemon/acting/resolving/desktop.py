"""What the actions on windows, programs and the clipboard touch, and those that wait or look."""

from collections.abc import Iterator
from dataclasses import replace

from theia_daemon.acting import touches as t
from theia_daemon.acting.context import Context
from theia_daemon.finding.waiter import colours_match
from theia_daemon.models import actions as a
from theia_daemon.models.base import Region
from theia_daemon.problems import invalid
from theia_daemon.surfaces.windows import select_window
from theia_native.desktop import Window, WindowState
from theia_native.geometry import Point, Rect

_STATES: dict[str, WindowState] = {
    "minimize_window": "minimized",
    "maximize_window": "maximized",
    "restore_window": "normal",
}


def focus(context: Context, action: a.FocusWindow) -> Iterator[t.Touch]:
    window = _select(context, action)
    if context.plan:  # In a dry run too.
        context.plan.aim_keys(window)
    yield t.Focus(window=window, repeatable=True)


def move_window(context: Context, action: a.MoveWindow) -> Iterator[t.Touch]:
    window = _select(context, action)
    yield _placement(context, window, replace(window.bounds, x=action.x, y=action.y))


def resize_window(context: Context, action: a.ResizeWindow) -> Iterator[t.Touch]:
    window = _select(context, action)
    bounds = replace(window.bounds, width=action.width, height=action.height)
    yield _placement(context, window, bounds)


def set_state(context: Context, action: a.SetWindowState) -> Iterator[t.Touch]:
    window = _select(context, action)
    yield t.StateChange(window=window, state=_STATES[action.action], repeatable=True)


def close(context: Context, action: a.CloseWindow) -> Iterator[t.Touch]:
    yield t.Closing(window=_select(context, action))


def open_app(context: Context, action: a.OpenApp) -> Iterator[t.Touch]:
    command = [context.surface.find_program(action.command[0]), *action.command[1:]]
    timeout_ms = action.timeout_ms if action.wait_for_window else None
    yield t.Launch(command=command, window_timeout_ms=timeout_ms)


def write_clipboard(context: Context, action: a.WriteClipboard) -> Iterator[t.Touch]:
    yield t.ClipboardChange(text=action.text, repeatable=True)


def clear_clipboard(context: Context, action: a.ClearClipboard) -> Iterator[t.Touch]:
    yield t.ClipboardChange(text=None, repeatable=True)


def wait(context: Context, action: a.Wait) -> Iterator[t.Touch]:
    condition, waiter = action.until, context.session.waiter
    until = (condition, waiter.prepare(context.surface, condition)) if condition else None
    yield t.Pause(seconds=(action.duration_ms or 0) / 1000, until=until, repeatable=True)


# These look at once, so that a dry run answers too.
def pixel(context: Context, action: a.Pixel) -> Iterator[t.Touch]:
    rgb = context.camera.pixel(context.surface, Point(action.x, action.y))
    yield t.Nothing(facts=t.Facts(rgb=rgb), repeatable=True)


def pixel_matches(context: Context, action: a.PixelMatches) -> Iterator[t.Touch]:
    rgb = context.camera.pixel(context.surface, Point(action.x, action.y))
    matches = colours_match(rgb, action.rgb, action.tolerance)
    yield t.Nothing(facts=t.Facts(rgb=rgb, matches=matches), repeatable=True)


def active_window(context: Context, action: a.GetActiveWindow) -> Iterator[t.Touch]:
    surface = context.surface
    facts = t.Facts(screen=Region.of(surface.monitors[0].bounds))
    yield t.Nothing(window=surface.windows.active(), facts=facts, repeatable=True)


def _select(context: Context, action: a.WindowAction) -> Window:
    selector = action.title if action.window is None else action.window
    return select_window(context.surface, selector, action.exact)


def _placement(context: Context, window: Window, bounds: Rect) -> t.Placement:
    if not any(bounds.intersect(monitor.bounds) for monitor in context.surface.monitors):
        raise invalid("x, y", "would put the window on no monitor")
    return t.Placement(window=window, bounds=bounds, repeatable=True)
