"""Picks the control that a description means, from a tree or from pixels. Light to import."""

from theia_grounding.matching.choice import choose, choose_in
from theia_grounding.matching.contradiction import contradicts
from theia_grounding.matching.scene import Scene

__all__ = ["Scene", "choose", "choose_in", "contradicts"]
