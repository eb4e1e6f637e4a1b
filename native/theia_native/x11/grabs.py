"""Whether a client has grabbed the pointer or the keyboard. The protocol does not say which."""

from typing import Any

from xcffib import xproto

from theia_native.desktop import Device
from theia_native.x11 import queries
from theia_native.x11.connection import Connection, hidden_window
from theia_native.x11.events import Events

_WATCHED = (
    xproto.EventMask.FocusChange | xproto.EventMask.EnterWindow | xproto.EventMask.LeaveWindow
)
_PROBES = {"pointer": queries.is_pointer_grabbed, "keyboard": queries.is_keyboard_grabbed}


class Grabs:
    def __init__(self, connection: Connection, events: Events) -> None:
        self._x = connection
        self._listener = events.connection
        self.keys_diverted = False
        """A grab has taken the keys away from the window that has the focus."""
        self.pointer_taker: int | None = None
        """The top-level window that a grab took the pointer to, or zero for any other place."""
        events.on(xproto.EnterNotifyEvent, lambda event: self._on_crossing(event, event.event))
        events.on(xproto.LeaveNotifyEvent, lambda event: self._on_crossing(event, 0))
        events.on(xproto.MapNotifyEvent, lambda event: self._watch(event.window))
        events.on(xproto.FocusOutEvent, self._on_focus_out)
        events.on(xproto.FocusInEvent, self._on_focus_in)
        with connection as x:
            self._unmapped = hidden_window(x)
            self._watch(*x.ask(queries.get_family(x.root)).children)

    def is_held(self, device: Device) -> bool:
        with self._x as x:
            return x.ask(_PROBES[device](self._unmapped))

    def _watch(self, *top_levels: int) -> None:
        with self._listener as x:
            for window in top_levels:
                x.core.ChangeWindowAttributes(window, xproto.CW.EventMask, [_WATCHED])
            x.xcb.flush()

    def _on_focus_out(self, event: Any) -> None:
        if event.mode == xproto.NotifyMode.Grab:
            self.keys_diverted = event.detail != xproto.NotifyDetail.Inferior

    def _on_focus_in(self, event: Any) -> None:
        if event.mode in (xproto.NotifyMode.Ungrab, xproto.NotifyMode.Normal):
            self.keys_diverted = False

    def _on_crossing(self, event: Any, to: int) -> None:
        if event.mode != xproto.NotifyMode.Grab:
            self.pointer_taker = None
        else:
            is_within = event.detail == xproto.NotifyDetail.Inferior
            self.pointer_taker = event.event if is_within else to
