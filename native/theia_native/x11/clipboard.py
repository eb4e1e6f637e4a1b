"""The CLIPBOARD selection, as the ICCCM describes it, long texts included."""

import queue
import struct
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from xcffib import xproto

from theia_native.cache import Cache
from theia_native.desktop import Window
from theia_native.errors import DesktopError, NotRespondingError
from theia_native.x11.connection import hidden_window, succeeded
from theia_native.x11.events import Events
from theia_native.x11.properties import pid_of_client
from theia_native.x11.queries import WHOLE_PROPERTY

_UTF8_TARGETS = ("UTF8_STRING", "text/plain;charset=utf-8", "text/plain", "TEXT")
_PROPERTY = "THEIA_SELECTION"
_CHUNK_BYTES = 64 * 1024
_MAX_READ_BYTES = 64 * 1024 * 1024
_ANSWER_SECONDS = 5.0
_MAX_TRANSFERS = 8


@dataclass
class _Transfer:
    kind: int
    rest: memoryview


class X11Clipboard:
    """X keeps no clipboard: this process serves what it wrote, until another program copies."""

    def __init__(self, events: Events) -> None:
        self._x = events.connection
        self._turn = threading.Lock()  # One caller at a time waits on the inbox.
        self._inbox: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._listener = 0
        self._text = ""
        self._owned_since = 0
        self._reads: Counter[int | None] = Counter()
        """Of the text, by process."""
        # Bounded, since a reader that dies leaves one behind.
        self._transfers: Cache[tuple[int, int], _Transfer] = Cache(_MAX_TRANSFERS)
        with self._x as x:
            self._owner = hidden_window(x)
        events.on(xproto.SelectionRequestEvent, self._on_request)
        events.on(xproto.SelectionNotifyEvent, self._on_answer)
        events.on(xproto.PropertyNotifyEvent, self._on_property)

    def read(self) -> str | None:
        for target in ("UTF8_STRING", "STRING"):
            with self._listening() as window:
                kind, data = self._fetch(window, target)
            with self._x as x:
                if kind == xproto.Atom.STRING:
                    return data.decode("latin-1")
                if kind in map(x.atom, _UTF8_TARGETS):
                    return data.decode("utf-8", "replace")
        return None

    def write(self, text: str) -> None:
        # Owning needs the server's time, which only an event can tell.
        with self._listening() as window:
            with self._x as x:
                self._store(window, x.atom(_PROPERTY), xproto.Atom.STRING, b"")
                x.sync()
            now = self._next(lambda event: True).time
            with self._x as x:
                self._text, self._owned_since, self._reads = text, now, Counter()
                x.core.SetSelectionOwnerChecked(self._owner, x.atom("CLIPBOARD"), now).check()

    def clear(self) -> None:
        with self._x as x:
            self._text = ""
            x.core.SetSelectionOwnerChecked(0, x.atom("CLIPBOARD"), 0).check()

    def times_read(self, by: Window | None) -> int:
        with self._x as x:
            return self._reads[pid_of_client(x, by.id)] if by else self._reads.total()

    @contextmanager
    def _listening(self) -> Iterator[int]:
        """A new window each time, so that a late answer is never taken for the next one."""
        with self._turn:
            with self._x as x:
                self._inbox = queue.SimpleQueue()
                self._listener = hidden_window(x, xproto.EventMask.PropertyChange)
            try:
                yield self._listener
            finally:
                with self._x as x:
                    x.core.DestroyWindowChecked(self._listener).check()

    def _fetch(self, window: int, target: str) -> tuple[int, bytes]:
        with self._x as x:
            names = map(x.atom, ("CLIPBOARD", target, _PROPERTY))
            x.core.ConvertSelectionChecked(window, *names, 0).check()
            incremental = x.atom("INCR")
        if not self._next(lambda event: isinstance(event, xproto.SelectionNotifyEvent)).property:
            return 0, b""
        kind, chunk = self._take(window)
        if kind != incremental:
            return kind, chunk
        data = bytearray()
        while len(data) <= _MAX_READ_BYTES:
            self._next(lambda event: isinstance(event, xproto.PropertyNotifyEvent))
            kind, chunk = self._take(window)
            if kind and not chunk:
                return kind, bytes(data)
            data += chunk
        raise DesktopError(
            f"The clipboard holds more than {_MAX_READ_BYTES >> 20} MiB.",
            "Copy less.",
            code="clipboard_too_large",
        )

    def _take(self, window: int) -> tuple[int, bytes]:
        with self._x as x:
            place, whole = x.atom(_PROPERTY), WHOLE_PROPERTY
            answer = x.core.GetProperty(True, window, place, xproto.Atom.Any, 0, whole).reply()
        return answer.type, answer.value.raw

    def _next(self, wanted: Callable[[Any], bool]) -> Any:
        deadline = time.monotonic() + _ANSWER_SECONDS
        try:
            while not wanted(event := self._inbox.get(timeout=max(0, deadline - time.monotonic()))):
                pass
        except queue.Empty:
            raise NotRespondingError(
                "The application that owns the clipboard did not answer.",
                "Wait until it responds, or write the clipboard anew.",
            ) from None
        return event

    def _on_answer(self, event: Any) -> None:
        with self._x:
            if event.requestor == self._listener:
                self._inbox.put(event)

    def _on_property(self, event: Any) -> None:
        with self._x as x:
            if event.state == xproto.Property.NewValue:
                if event.window == self._listener:
                    self._inbox.put(event)
            elif transfer := self._transfers.get((event.window, event.atom)):
                chunk, transfer.rest = transfer.rest[:_CHUNK_BYTES], transfer.rest[_CHUNK_BYTES:]
                if not chunk:
                    self._transfers.pop((event.window, event.atom))
                self._store(event.window, event.atom, transfer.kind, bytes(chunk))
                x.xcb.flush()

    def _on_request(self, event: Any) -> None:
        place = event.property or event.target  # Old clients name no property.
        with self._x as x:
            served = self._serve(event.requestor, place, event.target)
            answer = struct.pack(
                "=B3x5I8x", xproto.SelectionNotifyEvent.event_number, event.time, event.requestor,
                event.selection, event.target, place if served else 0,
            )  # fmt: skip
            succeeded(x.core.SendEventChecked(False, event.requestor, 0, answer))

    def _serve(self, window: int, place: int, target: int) -> bool:
        x = self._x
        utf8 = [x.atom(name) for name in _UTF8_TARGETS]
        if target == x.atom("TARGETS"):
            targets = [target, x.atom("TIMESTAMP"), *utf8, xproto.Atom.STRING]
            self._store_numbers(window, place, xproto.Atom.ATOM, targets)
        elif target == x.atom("TIMESTAMP"):
            self._store_numbers(window, place, xproto.Atom.INTEGER, [self._owned_since])
        elif target in utf8:
            kind = x.atom("UTF8_STRING") if target == x.atom("TEXT") else target
            self._offer(window, place, kind, self._text.encode("utf-8", "replace"))
        elif target == xproto.Atom.STRING:
            self._offer(window, place, target, self._text.encode("latin-1", "replace"))
        else:
            return False
        return True

    def _offer(self, window: int, place: int, kind: int, data: bytes) -> None:
        self._reads[pid_of_client(self._x, window)] += 1
        if len(data) <= _CHUNK_BYTES:
            self._store(window, place, kind, data)
            return
        self._transfers.put((window, place), _Transfer(kind, memoryview(data)))
        mask = [xproto.EventMask.PropertyChange]
        self._x.core.ChangeWindowAttributes(window, xproto.CW.EventMask, mask)
        self._store_numbers(window, place, self._x.atom("INCR"), [len(data)])

    def _store(self, window: int, place: int, kind: int, data: bytes) -> None:
        self._x.core.ChangeProperty(
            xproto.PropMode.Replace, window, place, kind, 8, len(data), data
        )

    def _store_numbers(self, window: int, place: int, kind: int, values: list[int]) -> None:
        self._x.core.ChangeProperty(
            xproto.PropMode.Replace, window, place, kind, 32, len(values), values
        )
