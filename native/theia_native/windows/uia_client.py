"""Connects to UI Automation through comtypes."""

import sys
from ctypes import byref
from ctypes.wintypes import LPVOID
from typing import Any, NamedTuple

from theia_native.deadlines import call_within
from theia_native.errors import UnsupportedError
from theia_native.windows.api import win32

_CLSID_CUIAUTOMATION8 = "{e22ad333-b25f-460c-83d0-0581107395c9}"
_COINIT_MULTITHREADED = 0
_CONNECTION_TIMEOUT_MS, _TRANSACTION_TIMEOUT_MS = 2_000, 10_000
_FIRST_START_S = 60.0


class UiaClient(NamedTuple):
    automation: Any
    """The IUIAutomation2 object."""
    library: Any
    """The type library's interfaces and identifiers."""


def connect() -> UiaClient:
    # Every thread that has not chosen an apartment now counts as in the multithreaded one.
    win32.CoIncrementMTAUsage(byref(LPVOID()))
    # comtypes joins an apartment on import, which must not be the caller's thread's.
    return call_within(_FIRST_START_S, "UI Automation", _connect)


def _connect() -> UiaClient:
    vars(sys).setdefault("coinit_flags", _COINIT_MULTITHREADED)
    import comtypes

    try:
        instance = comtypes.CoCreateInstance(comtypes.GUID(_CLSID_CUIAUTOMATION8))
        import comtypes.client

        library = comtypes.client.GetModule("UIAutomationCore.dll")
        automation = instance.QueryInterface(library.IUIAutomation2)
    except (OSError, comtypes.COMError) as error:
        raise UnsupportedError(
            "UI Automation is not available on this system.",
            "Describe the control instead: Theia finds it from pixels.",
        ) from error
    # By default a pattern call first focuses its element, which raises the window.
    automation.AutoSetFocus = False
    automation.ConnectionTimeout = _CONNECTION_TIMEOUT_MS
    automation.TransactionTimeout = _TRANSACTION_TIMEOUT_MS
    return UiaClient(automation, library)
