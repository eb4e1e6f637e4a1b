"""Picks the control that a description means, from a tree or from pixels. Light to import."""

from theia_grounding.matching.choice import choose, choose_in
from theia_grounding.matching.contradiction import contradicts
from theia_grounding.matching.icon_scores import may_be_icon
from theia_grounding.matching.scene import Scene
from theia_grounding.matching.suggestions import SURE, by_meaning, reviewed, settled, suggest

__all__ = [
    "SURE",
    "Scene",
    "by_meaning",
    "choose",
    "choose_in",
    "contradicts",
    "may_be_icon",
    "reviewed",
    "settled",
    "suggest",
]
