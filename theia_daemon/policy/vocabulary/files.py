"""Reads and checks vocabulary files."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from theia_daemon.policy.vocabulary.findings import ACTION_CATEGORIES, VocabularyError
from theia_daemon.policy.vocabulary.patterns import Notation, Pattern
from theia_daemon.textfiles import FileError, read_toml

FORMAT = 1
BUILT_IN = Path(__file__).with_name("languages")

_SETS = "sets"
_SECTIONS = {
    "consequential": ACTION_CATEGORIES,
    "buttons": ACTION_CATEGORIES,
    "icons": ACTION_CATEGORIES,
    "drops": ACTION_CATEGORIES,
    "questions": ACTION_CATEGORIES,
    "warnings": ACTION_CATEGORIES,
    "harmless": ("labels", "fields", "wholes", "places", "questions", "items"),
    "secret": ("fields",),
    "words": (
        "assent", "fillers", "joiners", "nouns", "asking", "gestures", "typing", "controls",
        "describing", "determiners", "purpose", "within", "landmark_follows",
        "landmark_precedes", "opening", "closing", "endings", "toggles", "pictures",
    ),
}  # fmt: skip


@dataclass(frozen=True, slots=True)
class Rules:
    patterns: dict[str, list[Pattern]] = field(default_factory=lambda: defaultdict(list))
    """By section ("icons") where its keys are categories, else by list ("harmless.labels")."""
    phrases: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    """Every phrase used, by language."""

    def words(self, name: str) -> frozenset[str]:
        patterns = self.patterns[f"words.{name}"]
        return frozenset(phrase for one in patterns for phrase in one.slots[0].wordings)


def read_rules(extra_dir: Path | None) -> Rules:
    """The built-in rules and those in `extra_dir`, which need not exist."""
    paths = sorted(BUILT_IN.glob("*.toml"))
    if extra_dir is not None:
        paths += sorted(extra_dir.glob("*.toml"))
    rules = Rules()
    for path in paths:
        try:
            _add(rules, read_toml(path))
        except FileError as error:
            raise VocabularyError(str(error)) from error
        except ValueError as error:
            raise VocabularyError(f"{path}: {error}") from error
    return rules


def _add(rules: Rules, document: dict[str, object]) -> None:
    version = document.pop("format", None)
    if type(version) is not int or version != FORMAT:
        raise ValueError(f"format: must be {FORMAT}, the version that this Theia reads")
    language = document.pop("language", None)
    if not isinstance(language, str) or not language:
        raise ValueError('language: must be a name such as "en"')
    notation = Notation()
    for section, name, sources in _lists(document):
        by_category = _SECTIONS.get(section) is ACTION_CATEGORIES
        for number, source in enumerate(sources, 1):
            try:
                text = _checked(source, section)
                if section == _SETS:
                    notation.add_to_set(name, text)
                    continue
                patterns = list(notation.patterns(text, name if by_category else section))
            except ValueError as error:
                raise ValueError(f"{section}.{name}, entry {number}: {error}") from error
            rules.patterns[section if by_category else f"{section}.{name}"] += patterns
            if name != "endings":  # They are not words, so "blocking" is not "block ing".
                slots = (slot for pattern in patterns for slot in pattern.slots)
                rules.phrases[language].update(*(slot.wordings for slot in slots))


def _lists(document: Mapping[str, object]) -> Iterator[tuple[str, str, list[object]]]:
    tables = (_SETS, *_SECTIONS)
    for section, table in document.items():
        if section not in tables or not isinstance(table, dict):
            raise ValueError(f"{section}: expected one of the tables {', '.join(tables)}")
        for name, sources in table.items():
            if section != _SETS and name not in _SECTIONS[section]:
                raise ValueError(f"{section}.{name}: expected {', '.join(_SECTIONS[section])}")
            if not isinstance(sources, list):
                raise ValueError(f"{section}.{name}: must be a list of strings")
            yield section, name, sources


def _checked(source: object, section: str) -> str:
    if not isinstance(source, str):
        raise ValueError("must be a string")
    if section in (_SETS, "words") and len(source.split()) > 1:
        raise ValueError("join the words of a phrase with - and part phrases with |")
    return source
