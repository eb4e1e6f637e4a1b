"""Restore tokens, against a double: the portal of Debian 12 is too old to give any."""

import asyncio
from contextlib import closing

import pytest
from dbus_fast import Message, Variant, unpack_variants
from dbus_fast.aio import MessageBus

from tests.support.waiting import wait_until
from theia_native.errors import DesktopError
from theia_native.private_files import is_private
from theia_native.virtual import VirtualDesktop
from theia_native.wayland.portal_bus import PortalBus
from theia_native.wayland.portal_session import PortalSession

SESSION = "/org/freedesktop/portal/desktop/session/1/one"


class PortalDouble:
    """Grants everything, with a new token each time, as RemoteDesktop version 2 documents."""

    def __init__(self):
        self.selections = []

    async def serve(self, address):
        self.bus = await MessageBus(address).connect()
        self.bus.add_message_handler(self.answer)
        await self.bus.request_name("org.freedesktop.portal.Desktop")

    async def end_session(self):
        await self.bus.send(Message.new_signal(SESSION, "org.freedesktop.portal.Session", "Closed"))

    def answer(self, call):
        if not (call.interface or "").startswith("org.freedesktop.portal."):
            return None
        if call.member.startswith("Notify"):
            return Message.new_method_return(call)
        options = unpack_variants(call.body[-1])
        if call.member == "SelectDevices":
            self.selections.append((options["persist_mode"], options.get("restore_token")))
        results = {
            "session_handle": Variant("s", SESSION),
            "devices": Variant("u", 3),
            "streams": Variant("a(ua{sv})", [(40, {})]),
            "restore_token": Variant("s", f"token-{len(self.selections)}"),
        }
        path = f"/org/freedesktop/portal/desktop/request/1/{options['handle_token']}"
        interface = "org.freedesktop.portal.Request"
        self.bus.send(Message.new_signal(path, interface, "Response", "ua{sv}", [0, results]))
        return Message.new_method_return(call, "o", [path])


@pytest.fixture
def rig(tmp_path):
    """The double, and a function that opens a granted session on it."""
    portal = PortalDouble()
    with VirtualDesktop(320, 200) as private, closing(PortalBus(private.env)) as bus:
        bus.run(portal.serve(private.env["DBUS_SESSION_BUS_ADDRESS"]))

        def connect():
            session = PortalSession(bus, tmp_path)
            wait_until(lambda: session.check().status == "pass")
            return session

        yield portal, connect
        bus.run(hang_up(portal.bus))


async def hang_up(bus):
    bus.disconnect()
    await asyncio.wait_for(bus.wait_for_disconnect(), 5)


def test_each_session_offers_the_token_of_the_one_before(rig, tmp_path):
    portal, connect = rig
    (tmp_path / "portal-consent.json").write_text("{damaged")
    for _ in range(3):
        connect()
    assert portal.selections == [(2, None), (2, "token-1"), (2, "token-2")]
    assert is_private(tmp_path / "portal-consent.json")


def test_consent_is_forgotten_when_the_person_stops_the_sharing(rig):
    portal, connect = rig
    session = connect()
    session.bus.run(portal.end_session())
    wait_until(lambda: session.granted() is None)
    with pytest.raises(DesktopError, match="stopped"):
        session.for_viewing()
    connect()
    assert portal.selections == [(2, None), (2, None)]
