"""Chooses an option or a menu item by its label, by one rule on every platform.

The exact label comes first, then one that differs only in case, an ellipsis or a shortcut, so
"Save" never picks "Save As". A hidden item gives way to a shown twin. Other twins are refused.
"""

import re
from collections.abc import Sequence
from typing import Generic, NamedTuple, TypeVar

from theia_native.errors import AmbiguousLabelError, ElementNotFoundError
from theia_native.roles import Role

T = TypeVar("T")

# A shortcut after a tab, the "(F)" of Chinese and Japanese menus, an ellipsis.
_DECORATION = re.compile(r"\t.*|\([A-Z]\)|\.\.\.|…")
_MOST_LISTED = 30


class Labelled(NamedTuple, Generic[T]):
    item: T
    label: str
    hidden: bool = False
    """By its application. One that is scrolled away, or in a closed list, is not hidden."""


def _plain(label: str) -> str:
    return " ".join(_DECORATION.sub("", label).casefold().split())


def is_called(shown: str, label: str) -> bool:
    return _plain(shown) == _plain(label)


def no_such_option(owner: Role) -> ElementNotFoundError:
    return ElementNotFoundError(
        f"This {owner} has no option with that label.", "Check the label in a snapshot."
    )


def choose_option(options: Sequence[Labelled[T]], label: str, owner: Role) -> T:
    """Options are often the user's own data, so no label goes into an error."""
    matches = _matches(options, label)
    if not matches:
        raise no_such_option(owner)
    if len(matches) > 1:
        raise AmbiguousLabelError(
            f"This {owner} has {len(matches)} items with that label.",
            "Bring the one you mean into view, and use its ref from a new snapshot.",
        )
    return matches[0]


def choose_menu_item(items: Sequence[Labelled[T]], label: str, menu: str | None = None) -> T:
    """`menu` is the label of the menu that holds them; None for the menu bar."""
    # An open Edit menu renames "Undo" to "Undo: Typing".
    commands = [each._replace(label=each.label.partition(": ")[0]) for each in items]
    matches = _matches(items, label) or _matches(commands, label)
    owner = "The menu bar" if menu is None else f"The menu {menu!r}"
    if not matches:
        listed = ", ".join([each.label for each in items if each.label][:_MOST_LISTED])
        raise ElementNotFoundError(
            f"{owner} has no {label!r}.",
            f"It has: {listed}." if listed else "Check the label in a snapshot.",
        )
    if len(matches) > 1:
        raise AmbiguousLabelError(
            f"{owner} has {len(matches)} items called {label!r}.",
            "Open the menu, and use the ref of the one you mean from a new snapshot.",
        )
    return matches[0]


def _matches(candidates: Sequence[Labelled[T]], label: str) -> list[T]:
    named = [each for each in candidates if each.label]
    matches = [each for each in named if each.label == label] or [
        each for each in named if is_called(each.label, label)
    ]
    shown = [each for each in matches if not each.hidden]
    return [each.item for each in shown or matches]
