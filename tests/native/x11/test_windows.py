"""Listing, finding and arranging windows under Openbox."""

import pytest

from tests.support.driving import click, window_titled
from tests.support.probe import Probe
from tests.support.waiting import wait_until
from theia_native.errors import UnsupportedError, WindowGoneError
from theia_native.geometry import Point, Rect
from theia_native.x11 import windows


def test_a_window_is_described(x11, probe):
    window = x11.windows.active()
    assert window == x11.windows.stack()[0] == x11.windows.get(window.id)
    assert (window.title, window.pid, window.kind) == (probe.title, probe.pid, "normal")
    assert window.client == probe.box("window")
    assert window.bounds.y < window.client.y
    assert "probe" in window.app
    assert len(x11.windows.stack()) == 2


def test_the_window_at_a_point_includes_its_title_bar(x11, probe):
    window = window_titled(x11, probe.title)
    assert x11.windows.at(probe.center("Apply")) == window
    assert x11.windows.at(Point(window.bounds.center.x, window.bounds.y + 3)) == window
    assert x11.windows.at(Point(1900, 1070)) is None
    assert x11.windows.at(Point(-(10**6), 0)) is None


def test_an_open_menu_is_a_popup_above_its_window(x11, probe):
    click(x11, probe.center("File"))
    wait_until(lambda: x11.windows.stack()[0].kind == "popup")
    menu = x11.windows.at(probe.center("Save"))
    assert (menu.kind, menu.pid) == ("popup", probe.pid)
    probe.reset()
    with pytest.raises(WindowGoneError):
        x11.windows.get(menu.id)


def test_a_dialog_names_its_owner(x11, probe):
    owner = x11.windows.active()
    probe.show_dialog("Sure?", "Frage ü 日本")
    dialog = x11.windows.active()
    assert (dialog.kind, dialog.owner, dialog.title) == ("dialog", owner.id, "Frage ü 日本")
    x11.windows.close(dialog)
    probe.wait_for("dialog", answer="No")


def test_focus_raises_another_window(x11, gtk, probes):
    x11.windows.focus(window_titled(x11, "qt probe"))
    wait_until(probes["qt"].is_active)
    assert x11.windows.active().title == "qt probe"


def test_states_and_bounds_change_on_request(x11, probe):
    window = window_titled(x11, probe.title)

    def placed_at(bounds):
        """Asks again each time, as the toolkit may answer a restore with a size of its own."""
        x11.windows.set_bounds(window, bounds)
        return x11.windows.get(window.id).bounds == bounds

    for state in ("maximized", "fullscreen", "normal", "minimized", "maximized"):
        x11.windows.set_state(window, state)
        wait_until(lambda state=state: x11.windows.get(window.id).state == state)
    for bounds in (Rect(200, 300, 900, 700), window.bounds):
        wait_until(lambda bounds=bounds: placed_at(bounds))


def test_a_minimised_window_is_listed_last_and_not_captured(x11, gtk):
    window = window_titled(x11, gtk.title)
    x11.windows.set_state(window, "minimized")
    wait_until(lambda: x11.windows.get(window.id).state == "minimized")
    assert x11.windows.stack()[-1].id == window.id
    with pytest.raises(UnsupportedError):
        x11.screen.grab_window(window)
    x11.windows.focus(window)
    wait_until(gtk.is_active)


def test_a_frozen_application_is_not_responding(x11, probe, monkeypatch):
    window = window_titled(x11, probe.title)
    with probe.frozen():
        assert x11.windows.responding(window) is False
    monkeypatch.setattr(windows, "_PING_SECONDS", 15)
    assert x11.windows.responding(window) is True


def test_a_closed_window_is_gone(x11, display):
    with Probe("gtk", display.env, "short-lived") as probe:
        window = window_titled(x11, probe.title)
        x11.windows.close(window)
        assert probe.process.wait(30) == 0
    wait_until(lambda: window.id not in [w.id for w in x11.windows.stack()])
    for window_id in (window.id, 0, -1, 2**40):
        with pytest.raises(WindowGoneError):
            x11.windows.get(window_id)
