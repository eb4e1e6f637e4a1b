import pytest

from theia_native.errors import UntypableError
from theia_native.keystrokes import HeldKeys, type_paced


def test_line_ends_and_tabs_are_keys_and_each_character_has_a_checkpoint():
    taps, checkpoints = [], []
    type_paced("a\r\n\t😀", 0, checkpoints.append, taps.append)
    assert (taps, checkpoints) == (["a", "enter", "tab", "😀"], [0, 1, 2, 3, 4])


@pytest.mark.parametrize("bad", ["\x1b", "\0", "\ud83d"])
def test_untypable_text_is_refused_before_any_is_typed_and_is_not_quoted(bad):
    taps = []
    with pytest.raises(UntypableError, match="Character 7") as caught:
        type_paced(f"secret{bad}", 0, lambda sent: None, taps.append)
    assert not taps
    assert "secret" not in str(caught.value)


def test_a_checkpoint_can_stop_typing_during_a_long_interval():
    taps, checkpoints = [], iter(range(3))
    with pytest.raises(StopIteration):
        type_paced("ab", 3600, lambda sent: next(checkpoints), taps.append)
    assert taps == ["a"]


def test_keys_are_released_as_they_were_pressed_and_a_held_modifier_stays():
    layout = {"shift": ["Shift"], "A": ["Shift", "KeyA"]}
    held, sent = HeldKeys(layout.__getitem__), []

    def change(key, down):
        with held.change(key, down) as strokes:
            sent.extend(f"{'+' if down else '-'}{stroke}" for stroke in strokes)

    change("shift", True)
    change("A", True)
    layout["A"] = ["Shift", "KeyQ"]
    change("A", False)
    change("shift", False)
    change("A", True)
    change("A", False)
    assert " ".join(sent) == "+Shift +KeyA -KeyA -Shift +Shift +KeyQ -KeyQ -Shift"
