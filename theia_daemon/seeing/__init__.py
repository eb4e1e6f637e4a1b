"""Capturing, keeping, comparing and encoding frames."""
