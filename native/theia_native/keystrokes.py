"""Keyboard logic for systems that take Unicode text directly: Windows and macOS."""

import time
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Generic, TypeVar

from theia_native.errors import UntypableError
from theia_native.keys import MODIFIERS

S = TypeVar("S")

_CHECKPOINT_S = 0.01
_TYPED_AS_KEYS = {"\n": "enter", "\r": "enter", "\t": "tab"}


def type_paced(
    text: str, interval: float, checkpoint: Callable[[int], None], tap: Callable[[str], None]
) -> None:
    """`Input.type_text`, given `tap`, which types one character, "enter" or "tab"."""
    for index, character in enumerate(text):
        if unicodedata.category(character) in ("Cc", "Cs") and character not in _TYPED_AS_KEYS:
            raise UntypableError(
                f"Character {index + 1} is a control character or half of a surrogate pair.",
                "Leave it out, and press keys such as Escape or Backspace by name.",
            )
    for index, character in enumerate(text):
        due = time.monotonic() + (interval if index else 0)
        checkpoint(index)
        while (remaining := due - time.monotonic()) > 0:
            time.sleep(min(remaining, _CHECKPOINT_S))
            checkpoint(index)
        if text[index : index + 2] != "\r\n":
            tap(_TYPED_AS_KEYS.get(character, character))


def is_shortcut(keys: Sequence[str]) -> bool:
    """Shortcuts are bound to the layout's keys, so a Unicode event cannot stand in for one."""
    return any(key in MODIFIERS for key in keys)


def no_such_key(key: str) -> UntypableError:
    name = f"{key!r} key" if len(key) > 1 else "key for that character"
    return UntypableError(
        f"The keyboard has no {name} in its current layout.",
        "Choose another key, switch the layout, or type it as text.",
    )


class HeldKeys(Generic[S]):
    """The strokes behind each held key: "A" is Shift and the A key.

    A key is released with the strokes that pressed it, even if the layout has changed since, and
    a modifier stays down while another held key needs it.
    """

    def __init__(self, resolve: Callable[[str], list[S]]) -> None:
        self._resolve = resolve
        self._held: dict[str, list[S]] = {}

    def __contains__(self, key: str) -> bool:
        return key in self._held

    @contextmanager
    def change(self, key: str, down: bool) -> Iterator[list[S]]:
        """Gives the strokes to send, in order; they count as sent unless the block raises."""
        strokes = self._held.get(key) or self._resolve(key)
        others = [s for other, held in self._held.items() if other != key for s in held]
        needed = [*(stroke for stroke in strokes[:-1] if stroke not in others), strokes[-1]]
        yield needed if down else needed[::-1]
        if down:
            self._held[key] = strokes
        else:
            self._held.pop(key, None)
