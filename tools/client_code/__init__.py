"""Writes the parts of the clients that come from the daemon's models."""
