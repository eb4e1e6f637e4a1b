"""Trains the network that skims lines of screen text."""
