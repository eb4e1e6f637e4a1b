"""LocateAnything's prompts, and keeping a description from being read as special tokens."""

import re
from collections.abc import Sequence

ONE_BOX = "Locate the region that matches the following description: "
ONE_POINT = "Point to: "
SEVERAL = "Locate all the instances that matches the following description: "
SEPARATOR = "</c>"


def as_text(description: str) -> str:
    """For engines that tokenise a prompt whole. Special tokens open with "<" and no space."""
    printable = "".join(each if each.isprintable() else " " for each in description)
    return re.sub(r"<(?! )", "< ", printable).strip()


def box_prompt(descriptions: Sequence[str]) -> str:
    opening = ONE_BOX if len(descriptions) == 1 else SEVERAL
    return f"{opening}{SEPARATOR.join(as_text(each).rstrip('.') for each in descriptions)}."
