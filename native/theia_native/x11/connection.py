"""A connection to the X server that any thread may use, and that fails with DesktopErrors."""

import contextlib
import ctypes
import os
import socket
import struct
import threading
from collections.abc import Mapping
from types import TracebackType
from typing import Any, Self

import xcffib

# xcffib decodes the events and errors only of extensions imported before it connects.
from xcffib import composite, damage, randr, res, shm, xfixes, xinput, xkb, xproto, xtest

from theia_native.errors import DesktopError, DesktopUnavailableError
from theia_native.x11.authority import display_environment

ALL_PLANES = 0xFFFFFFFF
_WHOLE_PROPERTY = 0x1FFFFFFF
_FROZEN_SECONDS = 10


class Connection:
    """Make requests inside `with connection:`, which locks it and translates failures."""

    def __init__(self, env: Mapping[str, str]) -> None:
        self.display = env["DISPLAY"]
        try:
            with display_environment(env):
                self.xcb = xcffib.Connection(self.display)
        except xcffib.XcffibException as error:
            raise DesktopUnavailableError(
                f"The X server {self.display} is not running, or refused the connection.",
                "Check DISPLAY and XAUTHORITY, or use `theia serve --virtual`.",
            ) from error
        self._socket = socket.socket(fileno=socket.dup(self.xcb.get_file_descriptor()))
        self.is_local = self._socket.family == socket.AF_UNIX
        self._lock = threading.RLock()
        self._atoms: dict[str, int] = {}
        self.root: int = self.xcb.setup.roots[self.xcb.pref_screen].root
        self.core = self.xcb.core
        self.composite = self.xcb(composite.key)
        self.damage = self.xcb(damage.key)
        self.randr = self.xcb(randr.key)
        self.res = self.xcb(res.key)
        self.shm = self.xcb(shm.key)
        self.xfixes = self.xcb(xfixes.key)
        self.xinput = self.xcb(xinput.key)
        self.xkb = self.xcb(xkb.key)
        self.xtest = self.xcb(xtest.key)
        with self:
            names = self.core.ListExtensions().reply().names
        self.extensions = frozenset(name.name.to_string() for name in names)

    def __enter__(self) -> Self:
        if not self._lock.acquire(timeout=_FROZEN_SECONDS):
            self.interrupt()  # Another thread has been waiting all this time for the server.
            raise self.lost()
        return self

    def __exit__(
        self, kind: object, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        self._lock.release()
        if isinstance(error, xcffib.Error):
            raise DesktopError(
                f"The X server rejected a request ({type(error).__name__}).", "Try again."
            ) from error
        if isinstance(error, xcffib.XcffibException):
            raise self.lost() from error

    def lost(self) -> DesktopUnavailableError:
        return DesktopUnavailableError(
            f"The connection to the X server {self.display} was lost.",
            "Start the desktop again; the daemon reconnects by itself.",
        )

    def interrupt(self) -> None:
        """Fail every call, even one that waits on a frozen server."""
        with contextlib.suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        self.interrupt()
        with self._lock:
            self.xcb.disconnect()
            self._socket.close()

    def sync(self) -> None:
        """Return once the server has handled every earlier request."""
        self.core.GetInputFocus().reply()

    def discard_events(self) -> None:
        """For a connection that nobody listens to: the server sends some events unasked."""
        while self.xcb.poll_for_event() is not None:
            pass

    def atom(self, name: str) -> int:
        if name not in self._atoms:
            self._atoms[name] = self.core.InternAtom(False, len(name), name).reply().atom
        return self._atoms[name]

    def ask_property(self, window: int, name: str, *, delete: bool = False) -> Any:
        return self.core.GetProperty(
            delete, window, self.atom(name), xproto.Atom.Any, 0, _WHOLE_PROPERTY
        )

    def read_numbers(self, window: int, name: str) -> tuple[int, ...]:
        return numbers(reply(self.ask_property(window, name)))

    def raw_reply(self, cookie: Any) -> Any:
        """The undecoded reply, whose `buf` holds its bytes: xcffib is slow on long lists."""
        return self.xcb.wait_for_reply(cookie.sequence)

    def send_descriptor(self, descriptor: int) -> None:
        """A copy of it goes with the next request. Only if `is_local`; xcffib has no such call."""
        self.xcb.invalid()  # Raises if the connection has ended.
        handle = ctypes.c_void_p(int(xcffib.ffi.cast("uintptr_t", self.xcb._conn)))
        ctypes.CDLL(xcffib.soname).xcb_send_fd(handle, os.dup(descriptor))

    def send_message(self, to: int, window: int, kind: str, *data: int) -> bool:
        """Send a client message about `window`. False if its receiver has gone."""
        fields = [value & 0xFFFFFFFF for value in (*data, 0, 0, 0, 0, 0)[:5]]
        number = xproto.ClientMessageEvent.event_number
        event = struct.pack("=BB2xII5I", number, 32, window, self.atom(kind), *fields)
        manager = xproto.EventMask.SubstructureRedirect | xproto.EventMask.SubstructureNotify
        mask = manager if to == self.root else 0
        return succeeded(self.core.SendEventChecked(False, to, mask, event))


def reply(cookie: Any) -> Any:
    """None if the server rejected the request, as it does when a window has just gone."""
    try:
        return cookie.reply()
    except xcffib.Error:
        return None


def succeeded(cookie: Any) -> bool:
    try:
        cookie.check()
    except xcffib.Error:
        return False
    return True


def numbers(property_reply: Any) -> tuple[int, ...]:
    """A property of 32-bit values; empty when it is absent or of another format."""
    if property_reply is None or property_reply.format != 32:
        return ()
    return tuple(memoryview(property_reply.value.raw).cast("I"))
