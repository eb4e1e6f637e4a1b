"""The keyboard's locks and auto-repeat."""

from collections.abc import Iterable
from typing import Any

from xcffib import xkb, xproto

from theia_native.x11.connection import Connection


def state(connection: Connection) -> Any:
    with connection as x:
        return x.xkb.GetState(xkb.ID.UseCoreKbd).reply()


def set_locks(connection: Connection, modifiers: int, on: bool) -> None:
    if modifiers:
        value = modifiers if on else 0
        with connection as x:
            x.xkb.LatchLockStateChecked(xkb.ID.UseCoreKbd, modifiers, value, *[0] * 5).check()


def repeats(connection: Connection, keycode: int) -> bool:
    with connection as x:
        repeating = x.core.GetKeyboardControl().reply().auto_repeats
    return bool(repeating[keycode // 8] >> keycode % 8 & 1)


def set_repeat(connection: Connection, keycodes: Iterable[int], on: bool) -> None:
    which = xproto.KB.Key | xproto.KB.AutoRepeatMode
    with connection as x:
        for code in keycodes:
            x.core.ChangeKeyboardControlChecked(which, [code, int(on)]).check()
