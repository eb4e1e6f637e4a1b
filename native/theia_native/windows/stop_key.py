"""Watches for Escape with a low-level keyboard hook."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from ctypes import byref
from ctypes.wintypes import MSG

from theia_native.escape_relay import EscapeRelay
from theia_native.windows.api import HOOKPROC, reporting, win32
from theia_native.windows.events import NAMED_STROKES
from theia_native.windows.structs import KBDLLHOOKSTRUCT

_WH_KEYBOARD_LL = 13
_HC_ACTION = 0
_LLKHF_INJECTED, _LLKHF_UP = 0x10, 0x80
_WM_QUIT = 0x12
_VK_ESCAPE = NAMED_STROKES["escape"].code


class KeyboardHook:
    def __init__(self, signature: int | None) -> None:
        """Ignores injected events with that signature; with None, all injected events."""
        self._signature = signature
        self._relay = EscapeRelay()
        self._thread: threading.Thread | None = None
        self._escape_is_down = False

    @reporting("install the keyboard hook")
    def watch(self, on_escape: Callable[[], None]) -> None:
        self._relay.listen(on_escape)
        if self._thread is None:
            installed: Future[None] = Future()
            thread = threading.Thread(
                target=self._serve, args=(installed,), name="stop-key", daemon=True
            )
            thread.start()
            installed.result()
            self._thread = thread

    def close(self) -> None:
        thread, self._thread = self._thread, None
        if thread is not None:
            win32.PostThreadMessageW(thread.native_id, _WM_QUIT, 0, 0)
            thread.join(timeout=2)
        self._relay.close()

    def _serve(self, installed: Future[None]) -> None:
        message = MSG()
        win32.PeekMessageW(
            byref(message), None, 0, 0, 0
        )  # Creates the queue that close() posts to.
        callback = HOOKPROC(self._on_key)
        try:
            module = win32.GetModuleHandleW(None)
            hook = win32.SetWindowsHookExW(_WH_KEYBOARD_LL, callback, module, 0)
        except OSError as error:
            installed.set_exception(error)
            return
        installed.set_result(None)
        # Windows calls the hook from inside this wait.
        while win32.GetMessageW(byref(message), None, 0, 0) > 0:
            pass
        win32.UnhookWindowsHookEx(hook)

    def _on_key(self, code: int, message: int, address: int) -> int:
        if code == _HC_ACTION:
            event = KBDLLHOOKSTRUCT.from_address(address)
            if event.vkCode == _VK_ESCAPE and not self._is_ours(event):
                repeated, self._escape_is_down = self._escape_is_down, not event.flags & _LLKHF_UP
                if self._escape_is_down and not repeated:
                    self._relay.report()
        return int(win32.CallNextHookEx(None, code, message, address))

    def _is_ours(self, event: KBDLLHOOKSTRUCT) -> bool:
        return bool(event.flags & _LLKHF_INJECTED) and self._signature in (None, event.dwExtraInfo)
