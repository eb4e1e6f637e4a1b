"""Trains the network that finds fields and icons, and the one that gives fields their captions."""
