"""Hears through the DAMAGE extension that something was drawn."""

import threading

from xcffib import damage

from theia_native.x11.connection import Connection
from theia_native.x11.events import Events


class Drawing:
    """The server sends one event each time it is asked, so a busy screen costs nothing."""

    def __init__(self, connection: Connection, events: Events) -> None:
        self._x = connection  # Its lock guards `_drawn` too.
        self._listener = events.connection
        self._drawn: threading.Event | None = None
        self._available = "DAMAGE" in connection.extensions
        if self._available:
            events.on(damage.NotifyEvent, self._on_damage)
            for each in (connection, events.connection):
                with each as x:
                    x.damage.QueryVersion(1, 1).reply()
            with self._listener as x:
                self._damage = x.xcb.generate_id()

    def next(self) -> threading.Event | None:
        """Whatever a later capture does not show yet will set it."""
        if not self._available:
            return None
        with self._x as x:
            if self._drawn is None:
                self._drawn = threading.Event()
                with self._listener as listener:
                    level = damage.ReportLevel.NonEmpty
                    listener.damage.CreateChecked(self._damage, x.root, level).check()
            elif self._drawn.is_set():
                self._drawn = threading.Event()
                x.damage.Subtract(self._damage, 0, 0)
                x.xcb.flush()
            return self._drawn

    def rest(self) -> None:
        """Spares the server its bookkeeping, until somebody asks again."""
        with self._x as x:
            drawn, self._drawn = self._drawn, None
            if drawn:
                x.damage.DestroyChecked(self._damage).check()
                drawn.set()

    def _on_damage(self, _: object) -> None:
        if drawn := self._drawn:
            drawn.set()
