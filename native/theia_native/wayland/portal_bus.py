"""Calls to the desktop portal over the session bus, from any thread."""

import asyncio
import contextlib
import secrets
import threading
from collections.abc import Callable, Coroutine, Mapping
from concurrent.futures import Future
from typing import Any, TypeVar

from dbus_fast import AuthError, DBusError, InvalidAddressError, Message, MessageType, Variant
from dbus_fast import unpack_variants as unpack
from dbus_fast.aio import MessageBus

from theia_native.errors import DesktopError, DesktopUnavailableError

T = TypeVar("T")
_NAME, _PATH = "org.freedesktop.portal.Desktop", "/org/freedesktop/portal/desktop"
_ANSWER_SECONDS = 8
_BUS_ERRORS = (OSError, EOFError, AuthError, DBusError, InvalidAddressError)
_RULES = (
    f"type='signal',sender='{_NAME}'",
    f"type='signal',sender='org.freedesktop.DBus',member='NameOwnerChanged',arg0='{_NAME}'",
)


class PortalError(DesktopError):
    code = "portal_failed"


class PortalBus:
    """The portal ends every session of a connection when that closes."""

    def __init__(self, env: Mapping[str, str]) -> None:
        self.on_session_closed: Callable[[str | None], None] = lambda session: None
        """Gets the session's handle, or None when the portal itself has gone."""
        self._responses: dict[str, asyncio.Future[list[Any]]] = {}
        self._bus: MessageBus | None = None
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="portal", daemon=True)
        self._thread.start()
        usual = f"unix:path={env.get('XDG_RUNTIME_DIR')}/bus"
        try:
            self.run(self._connect(env.get("DBUS_SESSION_BUS_ADDRESS") or usual))
        except DesktopError:
            self.close()
            raise

    def close(self) -> None:
        with contextlib.suppress(DesktopError):
            self.run(self._disconnect())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def start(self, work: Coroutine[Any, Any, T]) -> Future[T]:
        if self._loop.is_closed():
            work.close()
            raise _lost()
        return asyncio.run_coroutine_threadsafe(work, self._loop)

    def run(self, work: Coroutine[Any, Any, T]) -> T:
        future = self.start(work)
        try:
            return future.result(_ANSWER_SECONDS)
        except _BUS_ERRORS as error:  # A timeout is an OSError too.
            future.cancel()
            raise _lost() from error

    async def call(self, method: str, signature: str, *body: Any) -> Message:
        """`method` is such as "RemoteDesktop.Start". The caller closes any descriptors."""
        interface, member = f"org.freedesktop.portal.{method}".rsplit(".", 1)
        message = Message(_NAME, _PATH, interface, member, signature=signature, body=list(body))
        assert self._bus is not None
        try:
            answer = await self._bus.call(message)
        except _BUS_ERRORS as error:
            raise _lost() from error
        if answer.message_type is MessageType.ERROR:
            raise PortalError(
                f"The desktop portal failed at {method}: {' '.join(map(str, answer.body))}",
                "Install PipeWire, xdg-desktop-portal and its GNOME or KDE back end.",
            )
        return answer

    async def request(
        self, method: str, signature: str, *body: Any, **options: Variant
    ) -> tuple[int, dict[str, Any]]:
        """A call that is answered by a signal, perhaps after a dialog: its code and results."""
        token = new_token()
        response = self._responses[token] = self._loop.create_future()
        try:
            options["handle_token"] = Variant("s", token)
            await self.call(method, signature + "a{sv}", *body, options)
            code, results = await response
        finally:
            del self._responses[token]
        return code, unpack(results)

    async def _connect(self, address: str) -> None:
        self._bus = await MessageBus(address, negotiate_unix_fd=True).connect()
        self._bus.add_message_handler(self._on_message)
        bus = ("org.freedesktop.DBus", "/org/freedesktop/DBus", "org.freedesktop.DBus")
        for rule in _RULES:
            await self._bus.call(Message(*bus, "AddMatch", signature="s", body=[rule]))

    async def _disconnect(self) -> None:
        for task in asyncio.all_tasks() - {asyncio.current_task()}:
            task.cancel()
        if self._bus is not None:
            self._bus.disconnect()
            await self._bus.wait_for_disconnect()  # type: ignore[no-untyped-call]

    def _on_message(self, message: Message) -> None:
        if message.message_type is not MessageType.SIGNAL:
            return
        waiting = self._responses.get((message.path or "").rpartition("/")[2])
        if message.member == "Response" and waiting and not waiting.done():
            waiting.set_result(message.body)
        elif message.member == "Closed":
            self.on_session_closed(message.path)
        elif message.member == "NameOwnerChanged" and message.body[1]:
            for response in self._responses.values():
                if not response.done():
                    response.set_exception(_lost())
            self.on_session_closed(None)


def new_token() -> str:
    return f"theia{secrets.token_hex(8)}"


def _lost() -> DesktopUnavailableError:
    return DesktopUnavailableError(
        "The desktop portal cannot be reached on the session bus.",
        "Start the daemon inside the desktop session, with DBUS_SESSION_BUS_ADDRESS set.",
    )
