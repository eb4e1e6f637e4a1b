"""Compares the labels of menu items and options."""

import re

# A shortcut after a tab, the "(F)" of Chinese and Japanese menus, an ellipsis.
_DECORATION = re.compile(r"\t.*|\([A-Z]\)|\.\.\.|…")


def plain_label(label: str) -> str:
    return " ".join(_DECORATION.sub("", label).casefold().split())
