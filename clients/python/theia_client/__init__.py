"""Typed client for the Theia daemon."""
