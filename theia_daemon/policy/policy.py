"""What is blocked and what is consequential, from a request's words and from what was read."""

from collections.abc import Collection, Iterable, Sequence

from theia_daemon.finding.receiver import Receiver
from theia_daemon.models.actions.words import Words, keys_of_text
from theia_daemon.models.urls import scheme_of
from theia_daemon.policy.blocked import blocked_chord, blocked_text
from theia_daemon.policy.vocabulary import Finding, Vocabulary
from theia_daemon.policy.vocabulary.names import ROWS
from theia_daemon.problems import ProblemError, out_of_bounds
from theia_native import roles
from theia_native.roles import Roles

_SETTINGS: Roles = frozenset({"slider", "spinbutton", "combobox", "radio"})
_PASSWORD = Finding("secret", "password field")
_EXECUTABLE = Finding("run", "executable file")
_UPLOAD = Finding("publish", "a file given to a web page")
_SCRIPT = Finding("run", "script in a page")
_RESEND = Finding("submit", "a reload that posts a form again")
_BY_SCHEME = {"file": Finding("run", "a file of this computer as a page"), "data": _SCRIPT}
_SETTING = Finding("setting", "arrow keys on a setting")


def _first(findings: Iterable[Finding | None]) -> Finding | None:
    return next(filter(None, findings), None)


def _refuse_if_blocked(reason: str | None) -> None:
    if reason:
        raise ProblemError(
            "blocked",
            f"This is blocked in every mode: {reason}.",
            "If it is really wanted, the person does it by hand.",
        )


class Policy:
    def __init__(
        self, vocabulary: Vocabulary, judges: bool, actions: Collection[str] | None = None
    ) -> None:
        """`actions` are the only ones allowed, where a manifest names them."""
        self.judges = judges
        """False in unrestricted mode, where nothing is consequential and nothing is read first."""
        self._vocabulary = vocabulary
        self._actions = actions

    def check_words(self, action: str, words: Words) -> Finding | None:
        """All that can be said of a request alone. Returns what its words warn of."""
        # Letting go of keys is never the dangerous thing to do.
        if self._actions is not None and action not in (*self._actions, "release_all"):
            raise out_of_bounds(f"the action {action}")
        for text in filter(None, (words.text, " ".join(words.command))):
            self.check_text(text)
        for chord in (words.chord, *words.chords):
            _refuse_if_blocked(blocked_chord(chord))
        if not self.judges:
            return None
        vocabulary = self._vocabulary
        return _first(
            (
                vocabulary.program(words.command) if words.command else None,
                _SCRIPT if words.script else _BY_SCHEME.get(scheme_of(words.url)),
                self.of_menu_path(words.menu),
                vocabulary.secret_in(words.text) if words.text else None,
                *map(self.of_description, words.hints),
                vocabulary.field(words.field_hint) if words.field_hint else None,
            )
        )

    def check_keys(self, words: Words, held: Collection[str]) -> None:
        """A blocked chord does not get through in pieces."""
        if words.chord:
            _refuse_if_blocked(blocked_chord([*held, *words.chord]))
        for key in {*words.keys, *keys_of_text(words.typed)}:
            _refuse_if_blocked(blocked_chord([*held, key]))

    def blocks(self, text: str) -> bool:
        return blocked_text(text) is not None

    def check_text(self, text: str) -> None:
        _refuse_if_blocked(blocked_text(text))

    def of_description(self, description: str) -> Finding | None:
        if not self.judges:
            return None
        vocabulary = self._vocabulary
        return vocabulary.hint(description) or vocabulary.field(
            vocabulary.without_file(description)
        )

    def of_planned_control(self, role: str, label: str) -> Finding | None:
        """For a control that a plan will touch, before the plan's first step."""
        if not self.judges:
            return None
        if role in roles.TAKE_TEXT:
            return self._secret(role, [label])
        return self._vocabulary.control(label, role)

    def of_activation(self, receiver: Receiver, opens: bool = False) -> Finding | None:
        """`opens`: a double click or Enter, which runs a file that is a program."""
        if receiver.role in roles.TAKE_TEXT:
            return self.of_text_entry(receiver)
        if opens and any(map(self._vocabulary.is_executable_name, receiver.labels)):
            return _EXECUTABLE
        # In pixels, a button with a square icon, an arrow or neighbours can pass for one of these.
        alike = ("checkbox", "radio", "combobox", "tab")
        unsure = receiver.source == "pixels" and receiver.role in alike
        role = "text" if unsure else receiver.role or ""
        return _first(self._vocabulary.control(label, role) for label in receiver.labels)

    def of_menu_path(self, labels: Sequence[str]) -> Finding | None:
        """The menus that lead to an item, from the bar's title if there is one, then the item."""
        return self._vocabulary.menu_path(labels)

    def of_drop(self, receiver: Receiver) -> Finding | None:
        """For what something is dropped on. A release over a button or menu item may press it."""
        if receiver.role in roles.TAKE_TEXT:
            return self.of_text_entry(receiver)
        found = _first(map(self._vocabulary.drop, receiver.labels))
        return found if found or receiver.role in ROWS else self.of_activation(receiver)

    def of_upload(self) -> Finding | None:
        """A page can send a file the moment that it is chosen."""
        return _UPLOAD if self.judges else None

    def of_resending(self) -> Finding | None:
        return _RESEND if self.judges else None

    def is_assent(self, receiver: Receiver) -> bool:
        """Whether it is a Yes or an OK, which means whatever its dialog asks."""
        is_field = receiver.role in roles.TAKE_TEXT
        return not is_field and any(map(self._vocabulary.is_assent, receiver.labels))

    def of_question(self, texts: Sequence[str]) -> Finding | None:
        return self._vocabulary.question(texts)

    def of_text_entry(self, receiver: Receiver) -> Finding | None:
        return self._secret(receiver.role, receiver.labels)

    def of_planned_arrow(self, receiver: Receiver) -> Finding | None:
        """A plan's arrow keys move about; they may not change a setting."""
        return _SETTING if receiver.role in _SETTINGS else None

    def _secret(self, role: str | None, labels: Iterable[str]) -> Finding | None:
        return _PASSWORD if role == "password" else _first(map(self._vocabulary.field, labels))
