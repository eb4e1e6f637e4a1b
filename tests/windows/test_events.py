import pytest
from hypothesis import given
from hypothesis import strategies as st

from theia_native.keys import NAMED_KEYS
from theia_native.windows import styles
from theia_native.windows.events import (
    EXTENDED,
    NAMED_STROKES,
    UNICODE,
    Stroke,
    absolute_coordinate,
    layout_strokes,
    unicode_strokes,
)
from theia_native.windows.obstacles import LogonState, integrity_obstacle

SHIFT, CTRL, ALT = (NAMED_STROKES[name] for name in ("shift", "ctrl", "alt"))
USABLE = {
    "number": 1, "disconnected": False, "locked": False, "own_desktop": "Default",
    "input_desktop": "Default",
}  # fmt: skip


def test_every_named_key_but_fn_has_a_virtual_key():
    assert NAMED_KEYS - set(NAMED_STROKES) == {"fn"}


def test_navigation_keys_are_extended_and_the_keypads_are_not():
    assert all(NAMED_STROKES[key].flags == EXTENDED for key in ("left", "home", "delete", "end"))
    assert not any(NAMED_STROKES[key].flags for key in ("num4", "enter", "shiftright"))


@pytest.mark.parametrize(
    ("character", "scanned", "strokes"),
    [
        ("z", 0x005A, [Stroke(0x5A)]),
        ("1", 0x0131, [SHIFT, Stroke(0x31)]),  # AZERTY
        ("@", 0x0651, [CTRL, ALT, Stroke(0x51)]),  # QWERTZ, with AltGr
        ("c", -1, [Stroke(0x43)]),  # Russian
        ("é", -1, None),
        ("ｱ", 0x0833, None),  # It needs the Hankaku state.
    ],
)
def test_a_character_resolves_against_the_layout(character, scanned, strokes):
    assert layout_strokes(character, scanned) == strokes


def test_an_astral_character_is_a_surrogate_pair():
    assert unicode_strokes("😀") == [Stroke(0xD83D, UNICODE), Stroke(0xDE00, UNICODE)]


@given(st.integers(-8000, 0), st.integers(1, 20000), st.data())
def test_windows_maps_an_absolute_coordinate_back_to_its_pixel(origin, length, data):
    pixel = data.draw(st.integers(origin, origin + length - 1))
    assert origin + absolute_coordinate(pixel, origin, length) * length // 65536 == pixel


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"number": 0, "input_desktop": None}, "Session 0"),
        ({"disconnected": True, "locked": True}, "disconnected"),
        ({"locked": True}, "locked"),
        ({"input_desktop": None}, "UAC"),
        ({"input_desktop": "Screen-saver"}, "screen saver"),
    ],
)
def test_an_unusable_session_names_its_cause(change, cause):
    assert LogonState(**USABLE).obstacle() is None
    assert cause in LogonState(**USABLE | change).obstacle().cause


def test_only_higher_or_unknown_integrity_is_an_obstacle():
    refused = [bool(integrity_obstacle(0x2000, level)) for level in (0x1000, 0x2000, 0x3000, None)]
    assert refused == [False, False, True, True]


@pytest.mark.parametrize(
    ("class_name", "style", "ex_style", "owned", "kind"),
    [
        ("Notepad", styles.WS_CAPTION, 0, False, "normal"),
        ("Qt6QWindow", styles.WS_CAPTION | styles.WS_POPUP, 0, True, "dialog"),
        ("Chrome_WidgetWin_1", styles.WS_POPUP, styles.WS_EX_NOACTIVATE, False, "popup"),
        ("Game", styles.WS_POPUP, 0, False, "normal"),
        ("Shell_TrayWnd", styles.WS_POPUP, styles.WS_EX_TOOLWINDOW, False, "panel"),
    ],
)
def test_a_windows_kind(class_name, style, ex_style, owned, kind):
    assert styles.window_kind(class_name, style, ex_style, owned=owned) == kind


def test_a_maximised_window_with_a_caption_is_not_full_screen():
    maximised = styles.WS_MAXIMIZE | styles.WS_CAPTION
    assert styles.window_state(maximised, fills_monitor=True) == "maximized"
    assert styles.window_state(styles.WS_MAXIMIZE, fills_monitor=True) == "fullscreen"
