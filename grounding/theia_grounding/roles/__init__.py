"""Tells where controls are and what each shape is, with small networks."""

from theia_grounding.roles.detector import Spot, detect, detect_ahead
from theia_grounding.roles.network import Guess, chance_of_tab, guess

__all__ = ["Guess", "Spot", "chance_of_tab", "detect", "detect_ahead", "guess"]
