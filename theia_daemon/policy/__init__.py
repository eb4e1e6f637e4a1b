"""Decisions from data: what is blocked, and what needs the person. It reads no screen."""
