"""What the vocabulary answers with."""

from dataclasses import dataclass

ACTION_CATEGORIES = (
    "delete", "pay", "cancel_service", "sign_in", "permissions", "install", "power", "publish",
    "send", "submit", "run", "confirm",
)  # fmt: skip


@dataclass(frozen=True, slots=True)
class Finding:
    category: str
    """One of ACTION_CATEGORIES, or "secret"."""
    term: str
    """The rule's own wording, never the input, so it is safe to log."""


class VocabularyError(ValueError):
    """A vocabulary file cannot be used. The message names the file and the place."""
