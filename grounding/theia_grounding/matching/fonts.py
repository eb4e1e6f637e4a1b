"""A toolbar's font, size, style and zoom boxes, which have no labels but show what they are."""

from __future__ import annotations

import re

from theia_grounding.matching.captions import in_row
from theia_grounding.matching.names import Scores
from theia_grounding.matching.scene import Scene

_FAMILY = re.compile(
    r"\b(?:sans|serif|mono|arial|aptos|calibri|cambria|cantarell|carlito|courier|dejavu|georgia"
    r"|helvetica|liberation|noto|roboto|segoe|tahoma|times|ubuntu|verdana)\b",
    re.IGNORECASE,
)
_SIZE = re.compile(r"\d{1,2}(?:[.,]\d)? ?(?:pt)?$")
_ZOOM = re.compile(r"\d{2,3}(?:[.,]\d+)? ?%")
_STYLE = re.compile(r"(?:Default|Normal|Body|Text Body|Heading|Title)\b")
_SHOWN_BY = {
    **dict.fromkeys(("font", "fontname", "fontfamily", "typeface"), _FAMILY.search),
    **dict.fromkeys(("fontsize", "textsize"), _SIZE.match),
    **dict.fromkeys(("style", "paragraphstyle", "textstyle"), _STYLE.match),
}


def font_scores(key: str, scene: Scene) -> Scores:
    """A number or a style counts only in the row of a font's name."""
    if key in ("zoom", "zoomlevel"):
        unnamed = (number for number in scene.fields if not scene.names[number])
        yield from ((n, 0.8) for n in unnamed if _ZOOM.fullmatch(scene.controls[n].value))
    if shows := _SHOWN_BY.get(key):
        fields = {n: scene.controls[n] for n in scene.fields if not scene.names[n]}
        fonts = [c.box for c in scene.controls if _FAMILY.search(c.value or c.name)]
        for number, field in fields.items():
            if shows(field.value) and any(in_row(font, field.box) for font in fonts):
                yield number, 0.8
