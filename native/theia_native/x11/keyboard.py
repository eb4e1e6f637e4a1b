"""Keys and exact text through XTest, under any layout."""

import contextlib
import functools
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from xcffib import xproto

from theia_native.errors import DesktopError, NotRespondingError, UntypableError
from theia_native.keys import ACTIVATING, MODIFIERS
from theia_native.keysyms import ALT_GR, key_keysym, pause, text_keysyms
from theia_native.x11 import java, key_settings
from theia_native.x11.connection import Connection
from theia_native.x11.events import Pinger
from theia_native.x11.keymap import Keymap, KeymapReader, Stroke
from theia_native.x11.ledger import Ledger
from theia_native.x11.manager import ManagerQueue
from theia_native.x11.spare_keys import SpareKeys
from theia_native.x11.stop_key import X11StopKey
from theia_native.x11.windows import X11Windows

_PRESS, _RELEASE = xproto.KeyPressEvent.event_number, xproto.KeyReleaseEvent.event_number
_CASE_LOCKS = xproto.ModMask.Lock | xproto.ModMask.Shift
# No more keys than this wait in an application's queue, so that a stop ends the text at once.
_BURST = 16
_PACING_SECONDS = 1.0
_READ_SECONDS = 10.0
_HURRIED_SECONDS = 0.03
_MODIFIER_SECONDS = 1.0
# For an application that takes no pings, time is the only evidence.
_BLIND_BURST_SECONDS = 0.03
_BLIND_READ_SECONDS = 0.3

_Keystroke = tuple[int, tuple[int, ...]]
"""A character's place in the text, and its keysyms: one, or two halves for Java."""


class Keyboard:
    def __init__(
        self, connection: Connection, windows: X11Windows, pinger: Pinger, stop_key: X11StopKey
    ) -> None:
        self._x = connection
        self._windows = windows
        self._pinger = pinger
        self._stop_key = stop_key
        self._manager = ManagerQueue(connection, windows)
        self._reader = KeymapReader(connection)
        self._ledger = Ledger(connection)
        self._spare = SpareKeys(connection, self._ledger)
        self._held: dict[str, Stroke] = {}
        self._unrepeated: dict[str, int] = {}
        self._strokes: dict[int, Stroke] = {}
        self._modifier_keys: frozenset[int] = frozenset()
        with connection as x:
            x.xkb.UseExtension(1, 0).reply()
        self._end_abandoned_loans()

    def check_keys(self, keys: Sequence[str]) -> None:
        with self._x:
            self._refresh()
            for key in keys:
                if self._stroke(key) is None and (key in MODIFIERS or not self._spare.capacity):
                    raise _not_on_layout(key)
            if java.would_be_cut(self._x, set(map(key_keysym, keys))):
                raise UntypableError(
                    "Java would take that character's key for another.", "Type it as text."
                )

    def gives(self, key: str, keycodes: Sequence[int]) -> bool:
        """Whether pressing those keycodes as things stand is the way to that key."""
        with self._x:
            self._refresh()
            locked = len(key) == 1 and key_settings.state(self._x).lockedMods & _CASE_LOCKS
            return not locked and self._stroke(key) == tuple(keycodes)

    def key(self, key: str, down: bool) -> None:
        if down:
            self._press(key)
        elif stroke := self._held.pop(key, None):
            self._send(_RELEASE, [code for code in reversed(stroke) if code not in self._down()])
            if key in self._unrepeated:
                key_settings.set_repeat(self._x, [self._unrepeated.pop(key)], on=True)
            self._note_held()
            if stroke[-1] in self._spare.lent.values():
                self._give_back(_PACING_SECONDS)
        else:
            with self._x:  # An earlier process may have left it down.
                self._refresh()
                self._send(_RELEASE, (self._stroke(key) or ())[-1:])

    def type_text(self, text: str, interval: float, checkpoint: Callable[[int], None]) -> None:
        keysyms = text_keysyms(text)
        cut = java.would_be_cut(self._x, {sym for _, sym in keysyms})
        keystrokes = [(index, java.halves(s) if s in cut else (s,)) for index, s in keysyms]
        with self._x:
            self._refresh()
            runs = self._runs(keystrokes)
        with self._without_modifiers(lambda: checkpoint(0)), self._without_case_locks():
            try:
                for run, foreign in runs:
                    self._lend(foreign, functools.partial(checkpoint, run[0][0]))
                    self._type_run(run, interval, checkpoint)
                self._give_back(_READ_SECONDS, lambda: checkpoint(len(text)))
            except BaseException:
                with contextlib.suppress(DesktopError):
                    self._give_back(_HURRIED_SECONDS)
                raise

    def close(self) -> None:
        """XTest keys stay down after their sender has gone."""
        with contextlib.suppress(DesktopError):
            if self._held or self._spare.lent:
                self._send(_RELEASE, self._down())
                key_settings.set_repeat(self._x, self._unrepeated.values(), on=True)
                self._held, self._unrepeated = {}, {}
                self._note_held()
                self._refresh()
                self._spare.give_back()

    def _end_abandoned_loans(self) -> None:
        with self._ledger.taking_over() as (dead, living):
            in_use = {code for loans in living for code in (*loans.down, *loans.unrepeated)}
            for loans in dead:
                self._send(_RELEASE, [code for code in loans.down if code not in in_use])
                key_settings.set_repeat(self._x, set(loans.unrepeated) - in_use, on=True)
                key_settings.set_locks(self._x, loans.lifted_locks, on=True)
                self._spare.reclaim(loans.spare_keys, self._refresh())

    def _note_held(self) -> None:
        self._ledger.note(
            down=tuple(code for stroke in self._held.values() for code in reversed(stroke)),
            unrepeated=tuple(self._unrepeated.values()),
        )

    def _press(self, key: str) -> None:
        if key in self._held:
            return
        self.check_keys([key])
        if self._stroke(key) is None:
            held = {sym for sym, code in self._spare.lent.items() if code in self._down()}
            if len(held) >= self._spare.capacity:
                raise _not_on_layout(key)
            self._lend({*held, key_keysym(key)}, lambda: None)
        stroke = self._stroke(key) or (self._spare.lent[key_keysym(key)],)
        if key == "escape":
            self._stop_key.expect_own_escape()
        fresh = [code for code in stroke if code not in self._down()]
        self._held[key] = stroke
        if key in ACTIVATING and key_settings.repeats(self._x, stroke[-1]):
            self._unrepeated[key] = stroke[-1]
        self._note_held()
        if key in self._unrepeated:
            key_settings.set_repeat(self._x, stroke[-1:], on=False)
        with self._without_case_locks() if len(key) == 1 else contextlib.nullcontext():
            self._send(_PRESS, fresh)

    def _runs(self, keystrokes: list[_Keystroke]) -> list[tuple[list[_Keystroke], set[int]]]:
        """Split the text so that the spare keys suffice for each run's foreign keysyms."""
        runs: list[tuple[list[_Keystroke], set[int]]] = []
        for index, keysyms in keystrokes:
            foreign = {keysym for keysym in keysyms if keysym not in self._strokes}
            if len(foreign) > self._spare.capacity:
                raise UntypableError(
                    f"Character {index + 1} is not on the keyboard layout, and no key is spare.",
                    "Switch to a layout that has it, or paste the text.",
                )
            if not runs or len(runs[-1][1] | foreign) > self._spare.capacity:
                runs.append(([], set()))
            runs[-1][0].append((index, keysyms))
            runs[-1][1].update(foreign)
        return runs

    def _type_run(
        self, run: list[_Keystroke], interval: float, checkpoint: Callable[[int], None]
    ) -> None:
        keeping_up = True
        for count, (index, keysyms) in enumerate(run):
            check = functools.partial(checkpoint, index)
            if index:
                pause(interval, check)
            # An application that has stopped reading loses nothing: the server queues its keys.
            if count and count % _BURST == 0 and keeping_up:
                keeping_up = self._await_reading(_PACING_SECONDS, _BLIND_BURST_SECONDS, check)
            check()
            with self._x:
                for keysym in keysyms:
                    stroke = self._strokes.get(keysym) or (self._spare.lent[keysym],)
                    self._fake(_PRESS, stroke)
                    self._send(_RELEASE, reversed(stroke))

    def _lend(self, keysyms: set[int], checkpoint: Callable[[], None]) -> None:
        if keysyms <= self._spare.lent.keys():
            return
        if not self._spare.fit(keysyms):
            self._require_reading(_BLIND_READ_SECONDS, checkpoint)
        # Openbox needs 0.1 s for each new keymap, so a long text would bury the next click.
        self._manager.await_empty(checkpoint)
        with self._x:
            self._spare.lend(keysyms)
        # Chromium hears of the new keymap on a second connection, which keys can overtake. Two
        # answers mean that its event loop has come round to that one too.
        for _ in range(2):
            self._require_reading(_BLIND_BURST_SECONDS, checkpoint)

    def _require_reading(self, blind_seconds: float, checkpoint: Callable[[], None]) -> None:
        if not self._await_reading(_READ_SECONDS, blind_seconds, checkpoint):
            raise NotRespondingError(
                "The application has stopped reading keys, so no more were sent.",
                "Wait until it responds, and look at what arrived.",
            )

    def _give_back(self, timeout: float, checkpoint: Callable[[], None] = lambda: None) -> None:
        """Keys that the application has yet to read stay lent until a later call."""
        if self._spare.lent and self._await_reading(timeout, _BLIND_READ_SECONDS, checkpoint):
            with self._x:
                self._refresh()
                self._spare.give_back(except_keycodes=self._down())

    def _await_reading(
        self, timeout: float, blind_seconds: float, checkpoint: Callable[[], None]
    ) -> bool:
        """Whether the focused application has read all the keys sent so far."""
        answered = self._pinger.ping(self._windows.focus_id(), timeout, checkpoint)
        if answered is None and blind_seconds <= timeout:
            pause(blind_seconds, checkpoint)
            return True
        return bool(answered)

    @contextmanager
    def _without_modifiers(self, checkpoint: Callable[[], None]) -> Iterator[None]:
        lifted = self._down() & self._modifier_keys
        self._send(_RELEASE, lifted)
        try:
            deadline = time.monotonic() + _MODIFIER_SECONDS
            while key_settings.state(self._x).baseMods:
                if time.monotonic() > deadline:
                    raise UntypableError(
                        "A modifier key is held down, which would change the text.",
                        "Let go of Shift, Ctrl, Alt and Super.",
                    )
                pause(0.02, checkpoint)
            yield
        finally:
            self._send(_PRESS, lifted & self._down())

    @contextmanager
    def _without_case_locks(self) -> Iterator[None]:
        locked = key_settings.state(self._x).lockedMods & _CASE_LOCKS
        self._ledger.note(lifted_locks=locked)
        key_settings.set_locks(self._x, locked, on=False)
        try:
            yield
        finally:
            key_settings.set_locks(self._x, locked, on=True)
            self._ledger.note(lifted_locks=0)

    def _refresh(self) -> Keymap:
        state = key_settings.state(self._x)
        keymap = self._reader.read(state.group, state.lockedMods & ~_CASE_LOCKS)
        self._spare.refresh(keymap)
        self._strokes = {s: way for s, way in keymap.strokes.items() if s not in self._spare.lent}
        self._modifier_keys = keymap.modifiers
        return keymap

    def _stroke(self, key: str) -> Stroke | None:
        stroke = self._strokes.get(key_keysym(key))
        if key == "altright" and (stroke is None or len(stroke) > 1):
            return self._strokes.get(ALT_GR)
        return stroke

    def _down(self) -> set[int]:
        return {code for stroke in list(self._held.values()) for code in stroke}

    def _fake(self, kind: int, keycodes: Iterable[int]) -> None:
        for code in keycodes:
            self._x.xtest.FakeInput(kind, code, 0, 0, 0, 0, 0)

    def _send(self, kind: int, keycodes: Iterable[int]) -> None:
        with self._x as x:
            self._fake(kind, keycodes)
            x.sync()


def _not_on_layout(key: str) -> UntypableError:
    name = "That character" if len(key) == 1 else f"The key {key!r}"
    return UntypableError(
        f"{name} is not on the keyboard layout.", "Switch to a layout that has it."
    )
