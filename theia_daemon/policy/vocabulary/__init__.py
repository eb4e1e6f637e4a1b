"""What labels, hints, dialogs, typed text and launches mean for safety."""

from theia_daemon.policy.vocabulary.findings import Finding, VocabularyError
from theia_daemon.policy.vocabulary.judge import Vocabulary

__all__ = ["Finding", "Vocabulary", "VocabularyError"]
