"""Recordings: bounded, in memory, and made into pictures on request."""
