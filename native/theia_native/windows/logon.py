"""Reads the facts that `obstacles` judges: the logon session, the input desktop, integrity."""

import os
import threading
from ctypes import POINTER, byref, cast, create_unicode_buffer, sizeof
from ctypes.wintypes import DWORD, LPVOID

from theia_native.obstacle import Obstacle
from theia_native.windows.api import reporting, win32
from theia_native.windows.obstacles import LogonState, integrity_obstacle
from theia_native.windows.processes import integrity_level
from theia_native.windows.structs import WTSINFOEXW

_UOI_NAME = 2
_DESKTOP_READOBJECTS = 0x1
_WTS_SESSION_INFO_EX = 25
_WTS_DISCONNECTED = 4
_WTS_SESSIONSTATE_LOCK = 0


@reporting("read the session's state")
def read_logon_state() -> LogonState:
    number = DWORD()
    win32.ProcessIdToSessionId(os.getpid(), byref(number))
    disconnected, locked = _connection(number.value)
    return LogonState(
        number=number.value,
        disconnected=disconnected,
        locked=locked,
        own_desktop=_desktop_name(win32.GetThreadDesktop(threading.get_native_id())),
        input_desktop=_input_desktop_name(),
    )


def process_obstacle(pid: int) -> Obstacle | None:
    """Why Windows would keep our input and messages from that process's windows."""
    try:
        return integrity_obstacle(integrity_level(os.getpid()), integrity_level(pid))
    except PermissionError:
        return integrity_obstacle(integrity_level(os.getpid()), None)
    except OSError:  # It has ended, which the caller learns from its window.
        return None


def _connection(session: int) -> tuple[bool, bool]:
    """Disconnected and locked. The lock screen's picture is on the ordinary input desktop."""
    answer = LPVOID()
    if not win32.WTSQuerySessionInformationW(
        None, session, _WTS_SESSION_INFO_EX, byref(answer), byref(DWORD())
    ):
        return False, False
    try:
        info = cast(answer, POINTER(WTSINFOEXW)).contents
        return info.SessionState == _WTS_DISCONNECTED, info.SessionFlags == _WTS_SESSIONSTATE_LOCK
    finally:
        win32.WTSFreeMemory(answer)


def _input_desktop_name() -> str | None:
    desktop = win32.OpenInputDesktop(0, False, _DESKTOP_READOBJECTS)
    if not desktop:
        return None
    try:
        return _desktop_name(desktop)
    finally:
        win32.CloseDesktop(desktop)


def _desktop_name(desktop: int) -> str:
    name = create_unicode_buffer(260)
    win32.GetUserObjectInformationW(desktop, _UOI_NAME, name, sizeof(name), None)
    return str(name.value)
