"""A missing bus, a restarted one, and applications that hang, exit or have no tree."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import pytest

from tests.accessibility.reading import Reader
from tests.support.probe import Probe
from tests.support.waiting import wait_until
from theia_native.atspi import AtspiAccessibility
from theia_native.desktop import Window
from theia_native.elements import TreeQuery
from theia_native.errors import NotRespondingError, StaleElementError
from theia_native.geometry import Point, Rect
from theia_native.virtual import VirtualDesktop


def window_of(probe):
    return Window(1, probe.title, probe.box("window"), probe.box("window"), probe.pid)


@pytest.mark.parametrize("address", [None, "nonsense", "tcp:port=1", "unix:path={}/none"])
def test_without_a_bus_there_is_no_tree(address, tmp_path):
    env = {"DBUS_SESSION_BUS_ADDRESS": address.format(tmp_path)} if address else {}
    window = Window(1, "Any", Rect(0, 0, 9, 9), Rect(0, 0, 9, 9), 1)
    with closing(AtspiAccessibility(env)) as access:
        assert access.tree(window, TreeQuery()) is None
        assert access.path_at(window, Point(1, 1)) is None
        assert access.focused(window) is None
        assert (access.check().status, "at-spi2-core" in access.check().remedy) == ("fail", True)


def test_a_hung_application_costs_its_own_deadline_and_nobody_else_s(native, desktop):
    with Probe("gtk", desktop.env, "Hung") as hung, Probe("qt", desktop.env, "Well") as well:
        stuck, healthy = Reader(native, hung.pid, "Hung"), Reader(native, well.pid, "Well")
        with ThreadPoolExecutor(1) as pool:
            with hung.frozen():
                with pytest.raises(NotRespondingError):
                    stuck.tree(timeout=0.2)
                waiting = pool.submit(stuck.names)
                assert "Apply" in healthy.names()
                anonymous = replace(healthy.window, pid=None)
                wait_until(lambda: healthy.access.tree(anonymous, TreeQuery()))
                assert not waiting.done()
            assert "Apply" in waiting.result()


def test_it_reconnects_after_the_bus_restarts_and_old_handles_stay_dead():
    def apply_button(probe):
        tree = wait_until(lambda: access.tree(window_of(probe), TreeQuery(timeout=60)))
        return next(element for element in tree.elements if element.name == "Apply")

    with VirtualDesktop(1024, 768) as desktop, closing(AtspiAccessibility(desktop.env)) as access:
        with Probe("gtk", desktop.env) as probe:
            old = apply_button(probe)
        desktop.restart()
        with Probe("gtk", desktop.env) as probe:
            new = apply_button(probe)
            with pytest.raises(StaleElementError):
                access.perform(old.handle, "press")
            access.perform(new.handle, "press")
            assert len(probe.wait_for("clicked")) == 1
            assert access.check().status == "pass"
        with pytest.raises(StaleElementError):
            access.perform(new.handle, "press")
