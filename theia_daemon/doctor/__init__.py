"""Checks of the whole set-up, with or without a running daemon."""
