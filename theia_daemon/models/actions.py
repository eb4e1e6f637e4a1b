"""Every action, defined once. /act, /batch, /workflow and the clients' schemas come from here."""

import re
import unicodedata
from typing import Annotated, Any, ClassVar, Literal, Self, get_args

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from theia_daemon.models.base import (
    MAX_TEXT,
    Channel,
    Coordinate,
    Length,
    Name,
    Phrase,
    PointInput,
    Request,
    Rgb,
    WantedImage,
    WindowSelector,
    listed,
)
from theia_daemon.models.conditions import Condition
from theia_daemon.models.locating import EngineChoice
from theia_native.desktop import Button
from theia_native.keys import MODIFIERS, canonical_key

MAX_ACTION_SECONDS = 120
_CURVES = "Quad|Cubic|Quart|Quint|Sine|Expo|Circ|Elastic|Back|Bounce"


# No message below quotes its input: a mistaken "key" may well be a password.
def _key(name: str) -> str:
    key = canonical_key(name)
    if key is None:
        raise ValueError(
            "unknown key: use one character or a name such as enter, tab, ctrl or f5;"
            " hotkey presses a chord and type enters text"
        )
    return key


def _modifier(key: str) -> str:
    if key not in MODIFIERS:
        raise ValueError("a modifier is shift, ctrl, alt or win")
    return key


def _chord(value: Any) -> Any:
    return re.split(r"(?<=[^+])\+", value) if isinstance(value, str) else value


def _typable(text: str) -> str:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    for index, character in enumerate(text):
        if character not in "\n\t" and unicodedata.category(character) == "Cc":
            raise ValueError(f"character {index} is a control character; use press for keys")
    return text


def _within_time_limit(seconds: float, formula: str) -> None:
    if seconds > MAX_ACTION_SECONDS:
        raise ValueError(f"{formula} is {seconds:.0f} s; the limit is {MAX_ACTION_SECONDS} s")


Key = Annotated[str, Field(min_length=1, max_length=32), AfterValidator(_key)]
Modifiers = Annotated[list[Annotated[Key, AfterValidator(_modifier)]], Field(max_length=4)]
Text = Annotated[str, Field(max_length=MAX_TEXT), AfterValidator(_typable)]
Duration = Annotated[float, Field(ge=0, le=10)]
Interval = Annotated[float, Field(ge=0, le=2)]
Offset = Annotated[int, Field(ge=-10_000, le=10_000)]
Notches = Annotated[int, Field(ge=-200, le=200)]
Tween = Annotated[str, Field(pattern=f"^(linear|ease(In|Out|InOut)({_CURVES}))$")]
Argument = Annotated[str, Field(max_length=4096, pattern=r"^[^\x00]*$")]
SafePurpose = Literal[
    "navigate_view", "focus_input", "expand_collapse", "choose_option", "inspect", "select_item"
]


class BaseAction(Request):
    action: str
    dry_run: bool = False
    """Check everything and say what would happen, but send nothing."""
    confirm: bool = False
    """The person has agreed to this consequential action."""
    verify: bool = True
    """Look afterwards and report what changed."""
    expect: Condition | None = None
    """Wait for this after acting."""
    image: WantedImage = None
    """Return the screen afterwards, with the changes outlined."""
    risk: Literal["non_destructive"] | None = None
    """THEIA's declaration. The policy judges the real control whether or not it is given."""
    safe_purpose: SafePurpose | None = None


class Placed(BaseAction, EngineChoice):
    """A place is x and y, a target, a ref or, in a plan, a target_id. None means the pointer."""

    needs_place: ClassVar[bool] = False

    x: Coordinate | None = None
    y: Coordinate | None = None
    target: Phrase | None = None
    """A description of the control."""
    ref: Name | None = None
    """An element of a snapshot."""
    target_id: Name | None = None
    """One of the plan's targets."""
    target_hint: Phrase | None = None
    """What the caller believes is there."""
    frame_id: Name | None = None
    """The frame that the place comes from. The action is refused if it has changed there."""
    window: WindowSelector | None = None
    """The window that must receive it: an id, or part of a title."""
    click_anchor: Literal[
        "center", "top_center", "bottom_center", "left_center", "right_center"
    ] = "center"
    allow_foreground: bool = False
    """With a ref: raise the window and use the pointer or keys if nothing else works."""

    @model_validator(mode="after")
    def _one_place(self) -> Self:
        self.require_together("x", "y")
        if not self.require_at_most_one("x", "target", "ref", "target_id") and self.needs_place:
            raise ValueError("give x and y, a target or a ref")
        if self.frame_id and self.x is None and self.target is None:
            raise ValueError("frame_id goes with x and y or with a target")
        return self

    @property
    def has_place(self) -> bool:
        return any(v is not None for v in (self.x, self.target, self.ref, self.target_id))


class Glide(BaseAction):
    duration: Duration = 0
    """Seconds that the pointer takes to get there."""
    tween: Tween = "linear"


class Move(Placed, Glide):
    needs_place = True
    action: Literal["move"]


class MoveRelative(Glide):
    action: Literal["move_relative"]
    dx: Offset
    dy: Offset


class Click(Placed, Glide):
    """With a ref, a plain click presses the element in the background."""

    action: Literal["click", "double_click", "triple_click"]
    button: Button = "left"
    clicks: Annotated[int, Field(ge=1, le=10)] = 1
    interval: Interval = 0
    modifiers: Modifiers = Field(default_factory=list)

    @model_validator(mode="after")
    def _one_count(self) -> Self:
        if self.action != "click" and self.clicks != 1:
            raise ValueError("clicks goes only with the action click")
        return self

    @property
    def count(self) -> int:
        return {"double_click": 2, "triple_click": 3}.get(self.action, self.clicks)


class MouseButton(Placed, Glide):
    action: Literal["mouse_down", "mouse_up"]
    button: Button = "left"


class BaseDrag(BaseAction):
    button: Button = "left"
    modifiers: Modifiers = Field(default_factory=list)
    tween: Tween = "linear"
    hold_after_down: Interval = 0.08


class Drag(BaseDrag):
    action: Literal["drag"]
    x1: Coordinate
    y1: Coordinate
    x2: Coordinate
    y2: Coordinate
    duration: Duration = 0.3


class DragRelative(BaseDrag):
    action: Literal["drag_relative"]
    dx: Offset
    dy: Offset
    duration: Duration = 0.3


class DragPath(BaseDrag):
    action: Literal["drag_path"]
    points: Annotated[list[PointInput], Field(min_length=2, max_length=500)]
    duration_per_segment: Duration = 0.1

    @model_validator(mode="after")
    def _bounded(self) -> Self:
        seconds = self.duration_per_segment * (len(self.points) - 1)
        _within_time_limit(seconds, "duration_per_segment times the segments")
        return self


class Scroll(Placed):
    action: Literal["scroll"]
    clicks: Notches = 0
    """Wheel notches; positive is up."""
    horizontal: Notches = 0
    """Wheel notches; positive is right."""
    modifiers: Modifiers = Field(default_factory=list)

    @model_validator(mode="after")
    def _goes_somewhere(self) -> Self:
        if not (self.clicks or self.horizontal):
            raise ValueError("clicks or horizontal must not be 0")
        return self


class Type(Placed):
    """Clicks the place first, if there is one. With a ref it inserts in the background."""

    action: Literal["type"]
    text: Annotated[Text, Field(min_length=1)]
    interval: Interval = 0
    method: Literal["keys", "paste"] = "keys"
    field_hint: Phrase | None = None

    @model_validator(mode="after")
    def _bounded(self) -> Self:
        _within_time_limit(self.interval * len(self.text), "interval times the length of text")
        return self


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
    presses: Annotated[int, Field(ge=1, le=100)] = 1
    interval: Interval = 0

    @model_validator(mode="after")
    def _bounded(self) -> Self:
        seconds = self.interval * self.presses * len(self.keys)
        _within_time_limit(seconds, "interval times the key presses")
        return self


class Hotkey(KeyAction):
    """Presses the keys together: ["ctrl", "s"] or "ctrl+s"."""

    action: Literal["hotkey"]
    keys: Annotated[
        list[Key],
        Field(min_length=1, max_length=6),
        BeforeValidator(_chord, json_schema_input_type=str | list[str]),
    ]
    interval: Interval = 0


class KeyState(KeyAction):
    action: Literal["key_down", "key_up"]
    key: Key


class ReleaseAll(BaseAction):
    """Releases every key and button that the daemon holds. It works even when stopped."""

    action: Literal["release_all"]


class ElementAction(BaseAction):
    ref: Name
    allow_foreground: bool = False
    """Raise the window and use the pointer or keys if nothing else works."""


class Operate(ElementAction):
    action: Literal["toggle", "expand", "collapse", "scroll_into_view"]


class Select(ElementAction):
    action: Literal["select"]
    option: Phrase | None = None
    """The label to choose in a combo box, list or tab list. Without it, the element itself."""


class SetValue(ElementAction):
    action: Literal["set_value"]
    value: Text | float


class InsertText(ElementAction):
    action: Literal["insert_text"]
    text: Annotated[Text, Field(min_length=1)]


class Menu(BaseAction):
    """Activates a menu item in the background, by its path: ["File", "Save As"]."""

    action: Literal["menu"]
    path: Annotated[list[Phrase], Field(min_length=1, max_length=8)]
    window: WindowSelector | None = None


class WindowAction(BaseAction):
    window: WindowSelector | None = None
    """Its id, or part of its title."""
    title: Phrase | None = None
    """THEIA's name for `window`."""
    exact: bool = False
    """The title must match whole."""

    @model_validator(mode="after")
    def _one_window(self) -> Self:
        if not self.require_at_most_one("window", "title"):
            raise ValueError("give window or title")
        return self


class FocusWindow(WindowAction):
    action: Literal["focus_window"]


class MoveWindow(WindowAction):
    action: Literal["move_window"]
    x: Coordinate
    y: Coordinate


class ResizeWindow(WindowAction):
    action: Literal["resize_window"]
    width: Annotated[Length, Field(le=16_384)]
    height: Annotated[Length, Field(le=16_384)]


class SetWindowState(WindowAction):
    action: Literal["minimize_window", "maximize_window", "restore_window"]


class CloseWindow(WindowAction):
    action: Literal["close_window"]


class OpenApp(BaseAction):
    action: Literal["open_app"]
    command: Annotated[
        list[Argument],
        Field(min_length=1, max_length=64),
        BeforeValidator(listed, json_schema_input_type=str | list[str]),
    ]
    """The program and its arguments. No shell reads them."""
    wait_for_window: bool = False
    timeout_ms: Annotated[int, Field(ge=0, le=120_000)] = 20_000


class WriteClipboard(BaseAction):
    action: Literal["write_clipboard"]
    text: Annotated[str, Field(max_length=200_000)]


class ClearClipboard(BaseAction):
    action: Literal["clear_clipboard"]


class Wait(BaseAction):
    action: Literal["wait"]
    duration_ms: Annotated[int, Field(ge=0, le=10_000)] | None = None
    until: Condition | None = None

    @model_validator(mode="after")
    def _time_or_condition(self) -> Self:
        if not self.require_at_most_one("duration_ms", "until"):
            raise ValueError("give duration_ms or until")
        return self


class Pixel(BaseAction):
    action: Literal["pixel"]
    x: Coordinate
    y: Coordinate


class PixelMatches(BaseAction):
    action: Literal["pixel_matches"]
    x: Coordinate
    y: Coordinate
    rgb: Rgb
    tolerance: Channel = 0


class GetActiveWindow(BaseAction):
    action: Literal["get_active_window"]


AnyAction = (
    Move | MoveRelative | Click | MouseButton | Drag | DragRelative | DragPath | Scroll
    | Type | Press | Hotkey | KeyState | ReleaseAll
    | Operate | Select | SetValue | InsertText | Menu
    | FocusWindow | MoveWindow | ResizeWindow | SetWindowState | CloseWindow | OpenApp
    | WriteClipboard | ClearClipboard | Wait | Pixel | PixelMatches | GetActiveWindow
)  # fmt: skip
Action = Annotated[AnyAction, Field(discriminator="action")]

ACTION_MODELS: dict[str, type[BaseAction]] = {
    name: model
    for model in get_args(AnyAction)
    for name in get_args(model.model_fields["action"].annotation)
}


def text_of(action: BaseAction) -> str | None:
    """What the action would put into a field or the clipboard."""
    if isinstance(action, Type | InsertText | WriteClipboard):
        return action.text
    if isinstance(action, SetValue):
        return action.value if isinstance(action.value, str) else f"{action.value:.15g}"
    return None
