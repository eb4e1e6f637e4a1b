"""Actions of the keyboard."""

import re
from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from theia_daemon.models.actions.base import (
    BaseAction,
    Interval,
    Key,
    Placed,
    Text,
    within_time_limit,
)
from theia_daemon.models.actions.words import Words, masked, text_of_keys
from theia_daemon.models.base import WHOLE, Phrase, WindowSelector, listed
from theia_native.keys import MODIFIERS


def _chord(value: Any) -> Any:
    return re.split(r"(?<=[^+])\+", value) if isinstance(value, str) else value


class Type(Placed):
    """Clicks the place first, if there is one. With a ref it inserts in the background."""

    action: Literal["type"]
    text: Annotated[Text, Field(min_length=1)]
    interval: Interval = 0
    method: Literal["keys", "paste"] = "keys"
    field_hint: Phrase | None = None

    def check(self) -> None:
        super().check()
        within_time_limit(self.interval * len(self.text), "interval times the length of text")

    @property
    def words(self) -> Words:
        said = replace(super().words, hints=self.hints, field_hint=self.field_hint)
        return replace(said, text=self.text, typed=self.text)


class KeyAction(BaseAction):
    window: WindowSelector | None = None
    """The window that must have the focus."""


class Press(KeyAction):
    """Presses the keys one after another."""

    action: Literal["press"]
    keys: Annotated[
        list[Key],
        Field(min_length=1, max_length=100),
        BeforeValidator(listed, json_schema_input_type=str | list[str]),
    ]
    presses: Annotated[int, Field(ge=1, le=100), WHOLE] = 1
    interval: Interval = 0

    def check(self) -> None:
        super().check()
        seconds = self.interval * self.presses * len(self.keys)
        within_time_limit(seconds, "interval times the key presses")

    @property
    def words(self) -> Words:
        named, keys = " ".join(map(masked, self.keys)), self.keys * self.presses
        return Words(named, named, typed=text_of_keys(keys), keys=self.keys)


class Hotkey(KeyAction):
    """Presses the keys together: ["ctrl", "s"] or "ctrl+s"."""

    action: Literal["hotkey"]
    keys: Annotated[
        list[Key],
        Field(min_length=1, max_length=6),
        BeforeValidator(_chord, json_schema_input_type=str | list[str]),
    ]
    interval: Interval = 0

    @property
    def chord(self) -> list[str]:
        # In "Ctrl+S" the capital is spelling, not Shift.
        return [key.lower() for key in self.keys] if len(self.keys) > 1 else self.keys

    @property
    def words(self) -> Words:
        is_command = MODIFIERS.intersection(self.keys) - {"shift"}
        named = "+".join(self.keys) if is_command else " ".join(map(masked, self.keys))
        return Words(named, named, typed=text_of_keys(self.chord), chord=self.chord)


class KeyState(KeyAction):
    action: Literal["key_down", "key_up"]
    key: Key

    @property
    def words(self) -> Words:
        named, keys = masked(self.key), [self.key] if self.action == "key_down" else []
        return Words(named, named, typed=text_of_keys(keys), keys=keys)


class ReleaseAll(BaseAction):
    """Releases every key and button that the daemon holds. It works even when stopped."""

    action: Literal["release_all"]
