"""What a real application receives from the keyboard, under several layouts."""

import string
import subprocess
from contextlib import ExitStack, closing

import pytest
from xcffib import xkb

from tests.support.chromium import chromium_command
from tests.support.driving import click, press, type_text
from tests.support.waiting import wait_until
from theia_native.errors import NotRespondingError, UntypableError
from theia_native.x11 import keyboard
from theia_native.x11.connection import Connection

AWKWARD = "Grüße €<>|@ 日本語 😀 ^`~ Éé жЖ yz\tend\n" + string.punctuation + "0189"
MANY_FOREIGN = "".join(chr(0x4E00 + 7 * n) for n in range(70))


class StopError(Exception):
    pass


@pytest.fixture
def layout(run):
    yield lambda *arguments: run("setxkbmap", *arguments)
    run("setxkbmap", "-layout", "us", "-variant", "", "-option", "")


@pytest.fixture
def caps_lock(x11):
    press(x11, "capslock")
    yield
    press(x11, "capslock")


@pytest.mark.parametrize("name", ["us", "de", "fr", "us(dvorak)"])
def test_text_arrives_exactly_under_any_layout(x11, probe, layout, name):
    layout(name)
    type_text(x11, AWKWARD)
    probe.wait_for_text("Notes", AWKWARD)


def test_text_and_chords_arrive_in_a_second_group(x11, display, probe, layout):
    layout("us,ru")
    probe.set_text("Notes", "old")
    with closing(Connection(display.env)) as x:
        x.xkb.UseExtension(1, 0).reply()
        x.xkb.LatchLockStateChecked(xkb.ID.UseCoreKbd, 0, 0, True, 1, 0, 0, 0).check()
        press(x11, "ctrl", "a")
        type_text(x11, "Hello, мир? 12")
        probe.wait_for_text("Notes", "Hello, мир? 12")
        assert x.xkb.GetState(xkb.ID.UseCoreKbd).reply().group == 1


def test_caps_lock_changes_nothing_and_stays_on(x11, probe, caps_lock, run):
    type_text(x11, "aB é日")
    press(x11, "c")
    run("xdotool", "key", "38")
    probe.wait_for_text("Notes", "aB é日cA")


def test_more_foreign_characters_than_spare_keys(x11, probe, run):
    type_text(x11, "a")  # Ends any loan that an earlier test left.
    probe.wait_for_text("Notes", "a")
    probe.reset()
    before = run("xmodmap", "-pke")
    type_text(x11, MANY_FOREIGN)
    probe.wait_for_text("Notes", MANY_FOREIGN)
    assert run("xmodmap", "-pke") == before


def test_a_slow_application_still_reads_the_right_characters(x11, probe):
    pauses = [0.5]

    def hang_once(sent):
        if sent == 3 and pauses:
            probe.hang(pauses.pop())

    x11.input.type_text(MANY_FOREIGN[:25], 0, hang_once)
    probe.wait_for_text("Notes", MANY_FOREIGN[:25])


def test_a_hung_application_never_gets_wrong_characters(x11, gtk, monkeypatch):
    progress = []

    def freeze_once(sent):
        if sent == 3 and 3 not in progress:
            freezing.enter_context(gtk.frozen())
            monkeypatch.setattr(keyboard, "_READ_SECONDS", 0.1)
            monkeypatch.setattr(keyboard, "_PACING_SECONDS", 0.1)
        progress.append(sent)

    with ExitStack() as freezing, pytest.raises(NotRespondingError):
        x11.input.type_text(MANY_FOREIGN, 0, freeze_once)
    assert 3 < progress[-1] < len(MANY_FOREIGN)
    gtk.wait_for_text("Notes", MANY_FOREIGN[: progress[-1]])


@pytest.mark.heavy
def test_chromium_reads_borrowed_keys_by_the_new_keymap(x11, display, tmp_path):
    page = tmp_path / "page.html"
    page.write_text(
        '<meta charset="utf-8"><textarea autofocus onfocus="document.title = \'focused\'"'
        ' oninput="document.title = value"></textarea>'
    )
    command = chromium_command(page.as_uri())
    text = MANY_FOREIGN + MANY_FOREIGN[::-1]
    with subprocess.Popen(command, env=display.env, stderr=subprocess.DEVNULL) as chromium:
        try:
            wait_until(lambda: "focused" in getattr(x11.windows.active(), "title", ""), 120)
            type_text(x11, text)
            wait_until(lambda: text in x11.windows.active().title, 30, x11.windows.active)
        finally:
            chromium.terminate()


def test_long_text_keeps_its_order(x11, probe):
    text = " ".join(f"Line{n}!" for n in range(50))
    type_text(x11, text)
    probe.wait_for_text("Notes", text)


def test_a_checkpoint_ends_the_text_and_leaves_no_key_down(x11, gtk):
    def stop_at_five(sent):
        if sent == 5:
            raise StopError

    with pytest.raises(StopError):
        x11.input.type_text("ABCDéFGH", 0, stop_at_five)
    type_text(x11, "z")
    gtk.wait_for_text("Notes", "ABCDéz")


def test_a_control_character_is_refused_before_any_is_typed(x11, gtk):
    with pytest.raises(UntypableError) as refusal:
        type_text(x11, "hunter2\x1b")
    assert "hunter2" not in refusal.value.message
    gtk.sync()
    assert gtk.events("key_press") == []


def test_a_held_modifier_is_lifted_for_text_and_put_back(x11, gtk):
    x11.input.key("shift", True)
    type_text(x11, "ab")
    press(x11, "c")
    x11.input.key("shift", False)
    gtk.wait_for_text("Notes", "abC")


def test_text_is_refused_while_the_person_holds_a_modifier(x11, gtk, run, monkeypatch):
    monkeypatch.setattr(keyboard, "_MODIFIER_SECONDS", 0.05)
    run("xdotool", "keydown", "ctrl")
    try:
        with pytest.raises(UntypableError):
            type_text(x11, "q")
    finally:
        run("xdotool", "keyup", "ctrl")


def test_chords_resolve_against_the_live_layout(x11, probe, layout):
    layout("fr")
    probe.set_text("Notes", "old")
    press(x11, "ctrl", "a")
    for key in ("1", "@", "é", "ж", "num5"):
        press(x11, key)
    probe.wait_for_text("Notes", "1@éж5")


def test_named_keys(x11, gtk):
    gtk.focus("canvas")
    names = {"f5": "f5", "f20": "f20", "pagedown": "page_down", "volumeup": "audioraisevolume"}
    for key in names:
        press(x11, key)
    assert [e["key"] for e in gtk.wait_for("key_press", len(names))] == list(names.values())
    with pytest.raises(UntypableError):
        x11.input.check_keys(["fn"])


def test_keys_do_not_overtake_the_click_that_moves_the_focus(x11, probes):
    for probe in probes.values():
        probe.reset()
    fields = [(p, name, p.center(name)) for name in ("Name", "Email") for p in probes.values()]
    for _, name, point in fields:
        click(x11, point)
        type_text(x11, name)
    for probe, name, _ in fields:
        probe.wait_for_text(name, name)


def test_the_stop_key_hears_only_other_peoples_escapes(x11, gtk, run):
    heard = []
    x11.stop_key.watch(lambda: heard.append(1))
    for _ in range(3):
        press(x11, "escape")
    run(
        "xdotool", "key", "a", "Escape", "keydown", "Escape", "keydown", "Escape", "keyup", "Escape"
    )
    gtk.wait_for("key_release", 5, key="escape")
    x11.clipboard.write("")  # Its answer follows the key events on the same connection.
    wait_until(lambda: len(heard) >= 2)
    assert len(heard) == 2
