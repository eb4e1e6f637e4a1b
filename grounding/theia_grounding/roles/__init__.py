"""Tells what a shape on the screen is, with small networks. tools/role_model trains them."""

from theia_grounding.roles.network import Guess, chance_of_tab, guess

__all__ = ["Guess", "chance_of_tab", "guess"]
