"""Per-monitor DPI awareness, which makes every coordinate a physical pixel."""

from ctypes import byref
from ctypes.wintypes import INT, UINT

from theia_native.errors import DesktopUnavailableError
from theia_native.windows.api import win32

_CONTEXT_PER_MONITOR_AWARE_V2 = -4
_PER_MONITOR_AWARE = 2
_MDT_EFFECTIVE_DPI = 0


def become_per_monitor_aware() -> None:
    """A process chooses once, so this comes before any GUI library is imported."""
    if not win32.SetProcessDpiAwarenessContext(_CONTEXT_PER_MONITOR_AWARE_V2):
        win32.SetProcessDpiAwareness(_PER_MONITOR_AWARE)
    awareness = INT()
    win32.GetProcessDpiAwareness(None, byref(awareness))
    if awareness.value != _PER_MONITOR_AWARE:
        raise DesktopUnavailableError(
            "This process is fixed to a DPI mode in which Windows scales its coordinates, so "
            "clicks would miss.",
            "Clear 'Override high DPI scaling' in python.exe's compatibility settings, and open "
            "the desktop before importing pyautogui or a GUI toolkit.",
        )


def monitor_dpi(monitor: int) -> int:
    dpi = UINT(96)
    win32.GetDpiForMonitor(monitor, _MDT_EFFECTIVE_DPI, byref(dpi), byref(UINT()))
    return dpi.value
