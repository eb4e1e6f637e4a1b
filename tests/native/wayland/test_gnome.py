"""Consent and layouts, on headless GNOME Shell. The conformance suite covers the rest."""

from contextlib import closing

import pytest

from tests.support.driving import press, type_text
from tests.support.probe import Probe
from tests.support.waiting import wait_until
from tests.support.wayland import Gnome
from theia_native.connect import DesktopOptions, open_desktop
from theia_native.errors import DesktopError, UntypableError
from theia_native.geometry import Point, Rect
from theia_native.wayland import pipewire, portal_session

pytestmark = pytest.mark.heavy
AREA = Rect(0, 0, 400, 400)
SHIFT_MASK, BUTTON_MASK = 0x1, 0x100


@pytest.fixture(scope="module")
def gnome():
    with Gnome(layout="de") as running:
        yield running


@pytest.fixture
def portal(gnome):
    gnome.answer = None
    with closing(open_desktop(DesktopOptions(gnome.env))) as opened:
        yield opened


def outcome(portal):
    """The code with which input is refused, or "granted"."""
    try:
        portal.input.move(Point(900, 900))
    except DesktopError as error:
        return error.code
    return "granted"


def answer(gnome, portal, choice):
    gnome.answer = choice
    wait_until(lambda: outcome(portal) != "consent_pending", 90)
    return outcome(portal)


def test_an_open_dialog_and_a_refusal_are_explained(gnome, portal, monkeypatch):
    assert outcome(portal) == "consent_pending"
    assert answer(gnome, portal, "cancel") == "consent_declined"
    with pytest.raises(DesktopError, match="declined"):
        portal.screen.grab(AREA)
    assert portal.checks()[0].status == "fail"

    gnome.answer = "share"
    monkeypatch.setattr(portal_session, "_ASK_AGAIN_SECONDS", 0)
    wait_until(lambda: outcome(portal) == "granted", 90)
    assert portal.checks()[0].status == "pass"


def test_view_only_consent_captures_and_refuses_input(gnome, portal, monkeypatch):
    assert answer(gnome, portal, "view_only") == "consent_view_only"
    assert portal.screen.grab(AREA).pixels[..., :3].any()
    # Capture goes on after a stream has ended for want of use.
    monkeypatch.setattr(pipewire.FrameStream, "renew", lambda stream: False)
    assert portal.screen.grab(AREA).pixels[..., :3].any()


def test_stopping_the_sharing_ends_input(gnome, portal):
    assert answer(gnome, portal, "share") == "granted"
    gnome.evaluate("Main.panel.statusArea.screenSharing._stopSharing()")
    wait_until(lambda: outcome(portal) == "consent_declined")


def test_mixed_case_and_chords_pass_through_ibus_in_order(gnome, portal):
    text = "Plain aB cD<e>F @Home, CAPS and McCoy!"
    assert answer(gnome, portal, "share") == "granted"
    wait_until(lambda: gnome.evaluate("Main.inputMethod._context !== null"), 60)
    with Probe("gtk", gnome.env) as probe:
        probe.focus("Notes")
        type_text(portal, "old")
        press(portal, "ctrl", "a")
        type_text(portal, text)
        probe.wait_for_text("Notes", text)


def test_the_layouts_characters_arrive_and_others_are_refused(gnome, portal):
    assert answer(gnome, portal, "share") == "granted"
    with Probe("gtk", gnome.env) as probe:
        probe.focus("Notes")
        for foreign in ("aé", "a^", "a日"):
            with pytest.raises(UntypableError):
                type_text(portal, foreign)
        type_text(portal, "Grüße €<>|@ yz")
        probe.wait_for_text("Notes", "Grüße €<>|@ yz")


def test_the_desktop_releases_what_a_killed_daemon_held(gnome, start_daemon):
    def held():
        return gnome.evaluate("global.get_pointer()[2]") & (SHIFT_MASK | BUTTON_MASK)

    gnome.answer = "share"
    daemon = start_daemon(gnome.env, model_engine="none")
    wait_until(lambda: daemon.post("/capture").is_success, 120)
    daemon.act("key_down", key="shift", verify=False)
    daemon.act("mouse_down", x=900, y=900, verify=False)
    wait_until(lambda: held() == SHIFT_MASK | BUTTON_MASK, message=held)
    daemon.process.kill()
    wait_until(lambda: held() == 0, message=held)
