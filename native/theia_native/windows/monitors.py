"""The monitors of the virtual desktop, in physical pixels."""

from ctypes import byref, sizeof

from theia_native.desktop import Monitor
from theia_native.windows.api import MONITORENUMPROC, win32
from theia_native.windows.dpi import monitor_dpi
from theia_native.windows.structs import MONITORINFOEXW, to_rect

_MONITORINFOF_PRIMARY = 0x1
_MONITOR_DEFAULTTONEAREST = 2


def list_monitors() -> list[Monitor]:
    handles: list[int] = []

    def collect(handle: int, *_: object) -> bool:
        handles.append(handle)
        return True

    win32.EnumDisplayMonitors(None, None, MONITORENUMPROC(collect), 0)
    return sorted(map(_describe, handles), key=lambda monitor: not monitor.primary)


def monitor_of(hwnd: int) -> Monitor:
    return _describe(win32.MonitorFromWindow(hwnd, _MONITOR_DEFAULTTONEAREST))


def _describe(handle: int) -> Monitor:
    info = MONITORINFOEXW(cbSize=sizeof(MONITORINFOEXW))
    win32.GetMonitorInfoW(handle, byref(info))
    return Monitor(
        name=info.szDevice.removeprefix("\\\\.\\"),
        bounds=to_rect(info.rcMonitor),
        primary=bool(info.dwFlags & _MONITORINFOF_PRIMARY),
        dpi=monitor_dpi(handle),
    )
