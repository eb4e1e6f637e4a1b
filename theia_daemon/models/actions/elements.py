"""Actions on an element of a window's tree."""

from typing import Annotated, Literal

from pydantic import Field

from theia_daemon.models.actions.base import BaseAction, Text
from theia_daemon.models.actions.words import Words
from theia_daemon.models.base import Name, Phrase, WindowSelector


class ElementAction(BaseAction):
    ref: Name
    allow_foreground: bool = False
    """Raise the window and use the pointer or keys if nothing else works."""

    @property
    def words(self) -> Words:
        return Words(self.ref)

    @property
    def element_ref(self) -> str:
        return self.ref


class Operate(ElementAction):
    action: Literal["toggle", "expand", "collapse", "scroll_into_view"]


class Select(ElementAction):
    action: Literal["select"]
    option: Phrase | None = None
    """The label to choose in a combo box, list or tab list. Without it, the element itself."""

    @property
    def words(self) -> Words:
        return Words(self.ref, self.option)


class SetValue(ElementAction):
    action: Literal["set_value"]
    value: Text | float

    @property
    def words(self) -> Words:
        text = self.value if isinstance(self.value, str) else f"{self.value:.15g}"
        return Words(self.ref, text=text, typed=text)


class InsertText(ElementAction):
    action: Literal["insert_text"]
    text: Annotated[Text, Field(min_length=1)]

    @property
    def words(self) -> Words:
        return Words(self.ref, text=self.text, typed=self.text)


class Menu(BaseAction):
    """Activates a menu item in the background, by its path: ["File", "Save As"]."""

    action: Literal["menu"]
    path: Annotated[list[Phrase], Field(min_length=1, max_length=8)]
    window: WindowSelector | None = None

    @property
    def words(self) -> Words:
        named = " > ".join(self.path)
        return Words(named, named, menu=self.path)
