"""Keeps typed text out of receipts and history when an application shows it back."""

from theia_daemon.redaction.known_titles import KnownTitles
from theia_daemon.redaction.redactor import MASK, Redactor

__all__ = ["MASK", "KnownTitles", "Redactor"]
