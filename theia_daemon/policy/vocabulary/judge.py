"""Decides whether a label, hint, field or dialog stands for something consequential."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from theia_daemon.policy.vocabulary import names, programs, secrets
from theia_daemon.policy.vocabulary.files import Rules, read_rules
from theia_daemon.policy.vocabulary.findings import Finding
from theia_daemon.policy.vocabulary.grammar import Grammar, Words
from theia_daemon.policy.vocabulary.patterns import Clause, PatternSet
from theia_native.roles import Roles

# Activating these only shows, focuses or adjusts something, whatever they are called.
_PASSIVE_ROLES: Roles = frozenset(
    {
        "tab", "tablist", "columnheader", "menu", "menubar", "textbox", "password", "combobox",
        "spinbutton", "slider", "terminal", "window", "dialog", "alert", "document", "toolbar",
        "list", "tree", "table", "heading", "progressbar", "scrollbar", "statusbar", "separator",
    }
)  # fmt: skip
_COMMAND_ROLES: Roles = frozenset({"button", "menuitem", "icon"})
# Ticking a box can be undone, and the button that applies it is judged; consent cannot be.
_TICKED_ROLES: Roles = frozenset({"checkbox", "radio"})
_CONSENT = frozenset({"confirm", "permissions", "publish"})
_PICTURE_ROLES: Roles = frozenset({"icon", "image"})
# Rows mostly hold content, such as a mail's subject. Only a short one is read as a command.
_ROW_COMMAND_WORDS = 4

_QUOTED = re.compile(
    r"""(?<!\w)'[^']{1,200}'(?!\w)|"[^"]{1,200}"|[“„«「][^“„«「”»」]{1,200}[”“»」]"""
)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n\n")
_PROGRAM_FOLDER = re.compile(r"(?:^|/)bin$")  # Unlike the Bin, it has no capital.


class Vocabulary:
    def __init__(self, rules: Rules) -> None:
        patterns = rules.patterns
        self._grammar = Grammar(rules)
        self._actions = PatternSet(patterns["consequential"])
        self._buttons = PatternSet(patterns["buttons"])
        self._icons = PatternSet(patterns["icons"])
        self._drops = PatternSet(patterns["drops"])
        self._questions = PatternSet(patterns["questions"])
        self._warnings = PatternSet(patterns["warnings"])
        self._harmless = PatternSet(patterns["harmless.labels"])
        self._harmless_wholes = PatternSet(patterns["harmless.wholes"])
        self._places = PatternSet(patterns["harmless.places"])
        self._harmless_questions = PatternSet(patterns["harmless.questions"])
        self._harmless_items = PatternSet(patterns["harmless.items"])
        self._harmless_fields = PatternSet(patterns["harmless.fields"])
        self._secret_fields = PatternSet(patterns["secret.fields"])
        self._assent = PatternSet(patterns["words.assent"])
        self._asking = PatternSet(patterns["words.asking"])
        self._controls = PatternSet(patterns["words.controls"])
        self._commanding = rules.words("controls") - rules.words("pictures")
        self._toggles = PatternSet(patterns["words.toggles"])
        self._typing = PatternSet(patterns["words.typing"])

    @classmethod
    def load(cls, extra_dir: Path | None = None) -> "Vocabulary":
        """The built-in languages and every *.toml in `extra_dir`. Raises VocabularyError."""
        return cls(read_rules(extra_dir))

    def control(self, label: str, role: str) -> Finding | None:
        """What activating this control would do, if that is consequential."""
        findings = self._named_actions(label, role)
        return _first(map(_if_consent, findings) if role in _TICKED_ROLES else findings)

    def menu_path(self, labels: Sequence[str]) -> Finding | None:
        """The same for the last label's item, which the menus before it may give a meaning."""
        if not labels:
            return None
        paths = (labels[start:] for start in range(len(labels) - 1))
        return self.control(labels[-1], "menuitem") or _first(map(self._under_menu, paths))

    def drop(self, label: str) -> Finding | None:
        """What dropping something on a place of this name would do."""
        if names.is_name(label, "row") or _PROGRAM_FOLDER.search(label):
            return None
        parts = self._grammar.parts(self._grammar.words(label))
        return _first(self._drops.find(self._grammar.description(part)) for part in parts)

    def hint(self, text: str) -> Finding | None:
        """The same for a caller's description of a control, as a phrase or in sentences."""
        grammar, text = self._grammar, self.without_file(text)
        unquoted = grammar.words(_QUOTED.sub(" ", text))
        typing = self._typing.find(grammar.sentence(unquoted[:2]))
        targets = grammar.targets(unquoted if typing else grammar.words(text))
        return _first(self._target(target) for target in targets if target)

    def without_file(self, hint: str) -> str:
        """Of "Send invoice.txt in the list", only the end says what kind of thing is meant."""
        rest = names.after_file_name(hint)
        if rest is not None:
            clause = self._grammar.sentence(self._grammar.words(hint))
            if self._commanding.isdisjoint(clause.spans):
                return rest
        return names.without_names(hint)

    def field(self, label: str) -> Finding | None:
        """Whether a field with this label takes a password or another secret."""
        clause = self._grammar.clause(self._grammar.words(names.without_names(label)))
        return None if self._harmless_fields.find(clause) else self._secret_fields.find(clause)

    def is_assent(self, label: str) -> bool:
        """Whether the label, or a hint such as "Yes button", agrees to what a dialog asks."""
        first = next(self._grammar.parts(self._grammar.words(label)), [])
        return self._assent.find(self._grammar.description(first)) is not None

    def question(self, texts: Sequence[str]) -> Finding | None:
        """What a dialog asks to do, if that is consequential. The title comes first."""
        asked, told, saving = [], [], False
        for text in texts:
            for sentence in _SENTENCE_END.split(_QUOTED.sub(" ", text)):
                words = self._grammar.words(sentence)
                clause = self._grammar.sentence(words)
                told.append(clause)
                if "?" in words or self._asking.find(clause):
                    saving = saving or self._harmless_questions.find(clause) is not None
                    if not self._harmless.find(self._grammar.request(words)):
                        asked.append(clause)
        found = _first(map(self._asked, asked))
        # "Save changes?" warns of what No would lose, not of what Yes does.
        if found or saving or not texts:
            return found
        titled = self.control(texts[0], "label")
        if titled and titled.category != "confirm":
            return titled
        return _first(self._warnings.find(clause) for clause in told)

    def secret_in(self, text: str) -> Finding | None:
        """Whether typed text holds something shaped like a real secret."""
        return secrets.secret_in(text)

    def program(self, argv: Sequence[str]) -> Finding | None:
        """Whether starting this command line is itself consequential."""
        return programs.consequence(argv)

    def is_executable_name(self, label: str) -> bool:
        """Whether opening a file of this name runs it."""
        return programs.is_executable_name(label)

    def _named_actions(self, label: str, role: str) -> Iterator[Finding | None]:
        if role in _PASSIVE_ROLES or names.is_name(label, role):
            return
        if role in names.ROWS and len(label.split()) > _ROW_COMMAND_WORDS:
            return
        rules = [self._actions]
        if role in _COMMAND_ROLES:
            rules.append(self._buttons)
        if role in _PICTURE_ROLES:
            rules.append(self._icons)
        # A menu item's shortcut follows a tab, and may be the Delete key.
        words = self._grammar.words(names.without_names(label.strip().partition("\t")[0], role))
        for clause in self._clauses(words):
            yield self._action(clause, rules)

    def _under_menu(self, path: Sequence[str]) -> Finding | None:
        """What the first menu adds: a verb in Delete > Everything, a thing in History > Clear."""
        grammar = self._grammar
        menu, *below = (grammar.words(label.partition("\t")[0]) for label in path)
        if self._harmless.find(grammar.clause([*menu, *below[0]])):
            return None
        phrases = [menu, *([*menu, *label] for label in below), [*below[0], *menu]]
        found = _first(self._action(grammar.clause(one), [self._actions]) for one in phrases)
        # Share > Copy link shares nothing, but Delete > Copy may well delete one.
        stands_alone = self._harmless_items.find(grammar.clause(below[-1]))
        return None if found and found.category != "delete" and stands_alone else found

    def _clauses(self, words: Words) -> list[Clause]:
        """Each action that a label joins, then the label as a whole."""
        whole = self._grammar.clause(words)
        if self._harmless_wholes.find(whole):
            return []
        parts = [part for part in self._grammar.parts(words) if part]
        if len(parts) == 1:
            return [whole]
        clauses = [self._grammar.clause(part) for part in parts]
        return clauses if any(map(self._harmless.find, clauses)) else [*clauses, whole]

    def _action(self, clause: Clause, rules: Iterable[PatternSet]) -> Finding | None:
        found = _first(patterns.find(clause) for patterns in rules)
        return None if found is None or self._harmless.find(clause) else found

    def _target(self, target: Words) -> Finding | None:
        head = self._grammar.description(self._grammar.head(target))
        rules = [self._actions]
        if self._controls.find(self._grammar.sentence(target)):
            rules += [self._buttons, self._icons]
        if self._places.find(head):
            return self._warnings.find(head)
        if self._harmless.find(head):
            return None
        loose = self._grammar.past_adjectives(head)
        found = _first(patterns.find(loose) for patterns in rules)
        found = found or self._action(self._grammar.description(target), rules)
        return _if_consent(found) if self._names_toggle(target) else found

    def _names_toggle(self, target: Words) -> bool:
        """True of "Delete on exit checkbox", but not of "Delete button in the checkbox row"."""
        head = self._grammar.sentence(self._grammar.head(target))
        named = head if self._controls.find(head) else self._grammar.sentence(target)
        return self._toggles.find(named) is not None

    def _asked(self, sentence: Clause) -> Finding | None:
        if found := self._warnings.find(sentence):
            return found
        if self._harmless_questions.find(sentence):
            return None
        return self._actions.find(sentence) or self._questions.find(sentence)


def _if_consent(found: Finding | None) -> Finding | None:
    return found if found and found.category in _CONSENT else None


def _first(findings: Iterable[Finding | None]) -> Finding | None:
    return next(filter(None, findings), None)
