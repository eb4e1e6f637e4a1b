"""Top-level windows. Nothing here waits on a window's own thread, which may be hung."""

from contextlib import suppress
from ctypes import byref, create_unicode_buffer, sizeof
from ctypes.wintypes import DWORD, POINT, RECT

from theia_native.desktop import Device, Window, WindowState
from theia_native.errors import InputRefusedError, UnsupportedError, WindowGoneError
from theia_native.geometry import Point, Rect
from theia_native.windows.api import ENUMPROC, last_error, reporting, win32
from theia_native.windows.input import claim_last_input
from theia_native.windows.logon import process_obstacle
from theia_native.windows.monitors import monitor_of
from theia_native.windows.processes import program_name
from theia_native.windows.structs import GUITHREADINFO, WINDOWINFO, WINDOWPLACEMENT, to_rect
from theia_native.windows.styles import is_click_through, window_kind, window_state

_GA_ROOT, _GW_OWNER = 2, 4
_DWMWA_EXTENDED_FRAME_BOUNDS, _DWMWA_CLOAKED = 9, 14
_E_NOTIMPL = -0x7FFFBFFF
_WM_NULL, _WM_CLOSE = 0x0, 0x10
_SMTO_ABORTIFHUNG = 0x2
_ERROR_ACCESS_DENIED = 5
_PING_MS = 300
_SW_RESTORE = 9
_SHOW_COMMANDS = {"normal": 1, "maximized": 3, "minimized": 6}
_HWND_TOP = 0
_SWP_NOSIZE_NOMOVE_ASYNC = 0x1 | 0x2 | 0x4000
_SWP_NOZORDER_NOACTIVATE_ASYNC = 0x4 | 0x10 | 0x4000


class Win32Windows:
    @reporting("list the windows")
    def stack(self) -> list[Window]:
        windows = []
        for hwnd in shown_handles():
            with suppress(WindowGoneError):
                if not is_click_through(window_info(hwnd).dwExStyle):
                    windows.append(describe(hwnd))
        drawn = (window for window in windows if window.bounds.width and window.bounds.height)
        return sorted(drawn, key=lambda window: window.state == "minimized")

    def get(self, window_id: int) -> Window:
        if not 0 < window_id < 2**64 or _root(window_id) != window_id or not _is_shown(window_id):
            raise _gone(window_id)
        return describe(window_id)

    def active(self) -> Window | None:
        return self._root_window(win32.GetForegroundWindow())

    def at(self, point: Point) -> Window | None:
        return self._root_window(win32.WindowFromPoint(POINT(point.x, point.y)))

    def grabber(self, device: Device) -> None:
        return None

    def responding(self, window: Window) -> bool | None:
        window_info(window.id)
        return ping(window.id)

    def focus(self, window: Window) -> None:
        if self.get(window.id).state == "minimized":
            win32.ShowWindowAsync(window.id, _SW_RESTORE)
        if not win32.SetForegroundWindow(window.id):
            claim_last_input()
            win32.SetForegroundWindow(window.id)
        with suppress(OSError):  # Denied for an elevated window, which activation alone raises.
            win32.SetWindowPos(window.id, _HWND_TOP, 0, 0, 0, 0, _SWP_NOSIZE_NOMOVE_ASYNC)

    @reporting("move the window")
    def set_bounds(self, window: Window, bounds: Rect) -> None:
        window = self._controllable(window)
        if window.state != "normal":
            win32.ShowWindowAsync(window.id, _SHOW_COMMANDS["normal"])
            ping(window.id)
        # SetWindowPos counts the invisible resizing border, which `bounds` leaves out.
        outer = to_rect(window_info(window.id).rcWindow)
        seen = _frame_bounds(window.id) or outer
        win32.SetWindowPos(
            window.id,
            None,
            bounds.x + outer.x - seen.x,
            bounds.y + outer.y - seen.y,
            bounds.width + outer.width - seen.width,
            bounds.height + outer.height - seen.height,
            _SWP_NOZORDER_NOACTIVATE_ASYNC,
        )

    def set_state(self, window: Window, state: WindowState) -> None:
        if state not in _SHOW_COMMANDS:
            raise UnsupportedError(
                "On Windows only the application itself can go full screen.",
                "Press its own key for that (often F11), or maximise the window.",
            )
        win32.ShowWindowAsync(self._controllable(window).id, _SHOW_COMMANDS[state])

    @reporting("close the window")
    def close(self, window: Window) -> None:
        win32.PostMessageW(self._controllable(window).id, _WM_CLOSE, 0, 0)

    def _controllable(self, window: Window) -> Window:
        window = self.get(window.id)
        if obstacle := process_obstacle(_thread_and_process(window.id)[1]):
            raise InputRefusedError(*obstacle)
        return window

    def _root_window(self, hwnd: int | None) -> Window | None:
        root = _root(hwnd) if hwnd else None
        if root and root != win32.GetDesktopWindow():
            with suppress(WindowGoneError):
                return self.get(root)
        return None


def has_compositor() -> bool:
    cloaked = DWORD()
    answer: int = win32.DwmGetWindowAttribute(
        win32.GetDesktopWindow(), _DWMWA_CLOAKED, byref(cloaked), sizeof(cloaked)
    )
    return answer != _E_NOTIMPL


def shown_handles() -> list[int]:
    """Topmost first."""
    handles: list[int] = []

    def collect(hwnd: int, _: int) -> bool:
        handles.append(hwnd)
        return True

    win32.EnumWindows(ENUMPROC(collect), 0)
    return list(filter(_is_shown, handles))


def ping(hwnd: int) -> bool | None:
    if win32.SendMessageTimeoutW(hwnd, _WM_NULL, 0, 0, _SMTO_ABORTIFHUNG, _PING_MS, None):
        return True
    return None if last_error() == _ERROR_ACCESS_DENIED else False


def window_info(hwnd: int) -> WINDOWINFO:
    info = WINDOWINFO(cbSize=sizeof(WINDOWINFO))
    if not win32.GetWindowInfo(hwnd, byref(info)):
        raise _gone(hwnd)
    return info


@reporting("read the window")
def describe(hwnd: int) -> Window:
    info = window_info(hwnd)
    class_name, title = create_unicode_buffer(256), create_unicode_buffer(1024)
    win32.GetClassNameW(hwnd, class_name, len(class_name))
    win32.InternalGetWindowText(hwnd, title, len(title))
    owner = win32.GetWindow(hwnd, _GW_OWNER)
    if owner and not win32.IsWindowVisible(owner):
        owner = None  # Some frameworks give every main window a hidden owner.
    kind = window_kind(class_name.value, info.dwStyle, info.dwExStyle, owned=bool(owner))
    bounds, client = _frame_bounds(hwnd) or to_rect(info.rcWindow), to_rect(info.rcClient)
    fills_monitor = kind == "normal" and bounds == monitor_of(hwnd).bounds
    state = window_state(info.dwStyle, fills_monitor=fills_monitor)
    if state == "minimized":  # Its real place is far off screen.
        bounds = client = _restored_bounds(hwnd)
    # A Store application's frame belongs to a shared host process.
    content = win32.FindWindowExW(hwnd, None, "Windows.UI.Core.CoreWindow", None)
    pid = _thread_and_process(content or hwnd)[1]
    return Window(
        id=hwnd,
        title=title.value,
        bounds=bounds,
        client=client,
        pid=pid,
        app=program_name(pid),
        state=state,
        kind=kind,
        owner=owner or (_popup_owner(hwnd) if kind == "popup" else None),
    )


def _is_shown(hwnd: int) -> bool:
    """Cloaked windows are on another virtual desktop, or belong to suspended applications."""
    if not win32.IsWindowVisible(hwnd):
        return False
    cloaked = DWORD()
    win32.DwmGetWindowAttribute(hwnd, _DWMWA_CLOAKED, byref(cloaked), sizeof(cloaked))
    return not cloaked.value


def _root(hwnd: int) -> int | None:
    root: int | None = win32.GetAncestor(hwnd, _GA_ROOT)
    return root


def _frame_bounds(hwnd: int) -> Rect | None:
    rect = RECT()
    if win32.DwmGetWindowAttribute(hwnd, _DWMWA_EXTENDED_FRAME_BOUNDS, byref(rect), sizeof(rect)):
        return None
    return to_rect(rect)


def _restored_bounds(hwnd: int) -> Rect:
    placement = WINDOWPLACEMENT(length=sizeof(WINDOWPLACEMENT))
    if not win32.GetWindowPlacement(hwnd, byref(placement)):
        raise _gone(hwnd)
    return to_rect(placement.rcNormalPosition)


def _popup_owner(hwnd: int) -> int | None:
    """Menus and drop-down lists have no owner of their own; their thread knows it."""
    info = GUITHREADINFO(cbSize=sizeof(GUITHREADINFO))
    win32.GetGUIThreadInfo(_thread_and_process(hwnd)[0], byref(info))
    owner = info.hwndMenuOwner or info.hwndActive
    return _root(owner) if owner and owner != hwnd else None


def _thread_and_process(hwnd: int) -> tuple[int, int]:
    pid = DWORD()
    thread = win32.GetWindowThreadProcessId(hwnd, byref(pid))
    return thread, pid.value


def _gone(window_id: int) -> WindowGoneError:
    return WindowGoneError(f"There is no window {window_id}.", "List the windows again.")
