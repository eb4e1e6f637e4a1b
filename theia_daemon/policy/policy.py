"""The one policy: the caller's words up front, and the real control just before it is touched."""

from collections.abc import Collection, Iterable

from theia_daemon.models import actions as a
from theia_daemon.models.receipts import Judgement
from theia_daemon.policy.blocked import blocked_chord, blocked_text
from theia_daemon.policy.bounds import Bounds
from theia_daemon.policy.case import ApprovalNeededError, Case
from theia_daemon.policy.reader import FIELD_ROLES, NOTHING, PRESSABLE_ROLES, Reader, Seen
from theia_daemon.policy.vocabulary import Finding, Vocabulary
from theia_daemon.problems import ProblemError
from theia_daemon.settings import Settings
from theia_native.desktop import Window
from theia_native.elements import Element
from theia_native.geometry import Point

_ROW_ROLES = frozenset({"listitem", "treeitem", "cell"})
_SETTING_ROLES = frozenset({"slider", "spinbutton", "combobox", "radio"})
_PASSWORD = Finding("secret", "password field")
_EXECUTABLE = Finding("run", "executable file")
_SETTING = Finding("setting", "arrow keys on a setting")
_LINE_MEMORY = 400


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
        self, settings: Settings, vocabulary: Vocabulary, reader: Reader, bounds: Bounds
    ) -> None:
        self._vocabulary = vocabulary
        self._reader = reader
        self._bounds = bounds
        self._judges = settings.mode != "unrestricted"
        self._needs_approval = settings.require_approval
        self._line = ""
        self._last_clicked: tuple[Window | None, Seen] = None, NOTHING

    def check_words(self, action: a.BaseAction, in_plan: bool) -> Finding | None:
        """All that can be said without the screen. Returns what the caller's words warn of."""
        self._bounds.require_action(action.action)
        _refuse_if_blocked(blocked_text(a.text_of(action) or ""))
        if isinstance(action, a.OpenApp):
            _refuse_if_blocked(blocked_text(" ".join(action.command)))
        if isinstance(action, a.Hotkey):
            _refuse_if_blocked(blocked_chord(action.keys))
        finding = self._finding_in_words(action) if self._judges else None
        if finding:
            self._require_consent(finding, "The request", action.confirm, in_plan)
        return finding

    def check_description(self, description: str) -> None:
        """For a plan's declared target."""
        vocabulary = self._vocabulary
        if self._judges and (
            found := vocabulary.hint(description) or vocabulary.field(description)
        ):
            self._require_consent(found, "The description", confirmed=False, in_plan=True)

    def check_planned_control(self, role: str, label: str) -> None:
        """For a control that a plan will touch, before the plan's first step."""
        is_field = role in FIELD_ROLES
        found = (
            self._secret_field(Seen("hint_only", role, (label,)))
            if is_field
            else self._vocabulary.control(label, role)
        )
        if self._judges and found:
            self._require_consent(found, "A control of the plan", confirmed=False, in_plan=True)

    def check_keys(self, held: Collection[str], keys: Iterable[str]) -> None:
        """Each key, as it would go down on top of those held."""
        for key in set(keys):
            _refuse_if_blocked(blocked_chord([*held, key]))

    def check_line(self, text: str) -> None:
        """A blocked command does not get through in pieces."""
        _refuse_if_blocked(blocked_text(self._line + text))

    def note_typed(self, text: str) -> None:
        self._line = (self._line + text).rpartition("\n")[2][-_LINE_MEMORY:]
        if "\t" in text:
            self._last_clicked = None, NOTHING

    def note_click(self, window: Window | None, seen: Seen) -> None:
        self._line, self._last_clicked = "", (window, seen)

    def check_click(self, case: Case, window: Window | None, point: Point, count: int = 1) -> Seen:
        """Returns what is there."""
        if not self._judges:
            return NOTHING
        seen = self._reader.at(case.view, window, point)
        self._check_activation(case, window, seen, opens=count > 1)
        return seen

    def check_element(self, case: Case, window: Window | None, element: Element) -> None:
        """Activating an element by ref."""
        if self._judges:
            self._check_activation(case, window, self._reader.of(case.view, window, element))

    def check_field(self, case: Case, seen: Seen) -> None:
        """Putting text into this element."""
        if self._judges:
            self._judge(case, seen, self._secret_field(seen))

    def check_typing(self, case: Case, window: Window | None, presses_space: bool) -> Seen:
        """Characters sent to whatever has the focus, which it returns."""
        if not self._judges:
            return NOTHING
        seen = self._reader.focused_in_tree(case.view, window)
        if seen.role in PRESSABLE_ROLES and presses_space:
            self._check_activation(case, window, seen)
        elif seen.labels or seen.role in FIELD_ROLES:
            self.check_field(case, seen)
        else:
            seen = self._reader.focused_in_pixels(case.view, window)
            clicked_window, clicked = self._last_clicked
            if seen is NOTHING and clicked.role in FIELD_ROLES and clicked_window == window:
                seen = clicked
            self.check_field(case, seen)
        return seen

    def check_enter(self, case: Case, window: Window | None) -> None:
        """Enter presses the focused control, or else a dialog's default button."""
        if not self._judges:
            return
        seen = self._reader.focused_in_tree(case.view, window)
        if seen.role == "password" or seen.takes_lines:
            self.check_field(case, seen)
            return
        if seen.role in _ROW_ROLES:
            self._check_activation(case, window, seen, opens=True)
        if seen.role not in PRESSABLE_ROLES:
            seen = self._reader.default_button(case.view, window)
        if seen is NOTHING and window is not None and window.kind == "dialog":
            texts = self._reader.question(case.view, window, None)
            self._judge(case, Seen("pixels", "dialog"), self._vocabulary.question(texts))
        else:
            self._check_activation(case, window, seen)

    def check_planned_arrow(self, case: Case, window: Window | None) -> None:
        """A plan's arrow keys move about; they may not change a setting."""
        if self._judges:
            seen = self._reader.focused_in_tree(case.view, window)
            self._judge(case, seen, _SETTING if seen.role in _SETTING_ROLES else None)

    def admit(self, case: Case, finding: Finding | None, subject: str = "The request") -> None:
        """Let a consequential action go on only as far as the person has allowed."""
        if finding is None:
            return
        judgement = case.receipt.policy = case.receipt.policy or Judgement(checked="hint_only")
        judgement.consequence = finding.category
        self._require_consent(finding, subject, case.action.confirm, case.in_plan)
        if not self._needs_approval:
            judgement.allowed_by = "confirm"
            return
        case.finding = finding
        if case.under_way:
            self.require_approved(case)

    def require_approved(self, case: Case) -> None:
        """The last word before the first input. Later findings are held against it."""
        judgement, window = case.receipt.policy, case.receipt.window
        if case.finding and judgement:
            subject = window and window.id, judgement.role, judgement.label, case.finding.category
            if case.approved is None and not case.under_way:
                raise ApprovalNeededError(subject, case.finding)
            if subject != case.approved:
                raise ProblemError(
                    "approval_mismatch",
                    "The action came to a consequential control that the person did not approve.",
                    "Look again, and send what is left as an action of its own.",
                )
            judgement.allowed_by = "approval"
        case.under_way = True

    def _check_activation(
        self, case: Case, window: Window | None, seen: Seen, opens: bool = False
    ) -> None:
        """`opens`: a double click or Enter, which runs a file that is a program."""
        if seen.role in FIELD_ROLES:
            finding = self._secret_field(seen)
        elif opens and any(map(self._vocabulary.is_executable_name, seen.labels)):
            finding = _EXECUTABLE
        else:
            # In pixels, a button with a square icon or an arrow can pass for one of these.
            unsure = seen.source == "pixels" and seen.role in ("checkbox", "radio", "combobox")
            role = "text" if unsure else seen.role
            finding = _first(self._vocabulary.control(label, role) for label in seen.labels)
            if finding is None and any(map(self._vocabulary.is_assent, seen.labels)):
                texts = self._reader.question(case.view, window, seen.element)
                finding = self._vocabulary.question(texts)
        self._judge(case, seen, finding)

    def _judge(self, case: Case, seen: Seen, finding: Finding | None) -> None:
        earlier = case.receipt.policy
        # Of all that an action touches, the receipt names the consequential thing, or the last.
        if finding or not (earlier and earlier.consequence and earlier.checked != "hint_only"):
            case.receipt.policy = Judgement(
                checked=seen.source,
                role=seen.role or None,
                label=seen.label or None,
                consequence=earlier.consequence if earlier else None,
                allowed_by=earlier.allowed_by if earlier else None,
            )
        self.admit(case, finding, "The control that is really there")

    def _require_consent(
        self, finding: Finding, subject: str, confirmed: bool, in_plan: bool
    ) -> None:
        detail = f"{subject} is consequential: {finding.category} ({finding.term})."
        if in_plan:
            raise ProblemError(
                "consequential_in_plan",
                detail,
                "End the plan before it, ask the person, and send it to /act with confirm: true.",
            )
        if not confirmed and not self._needs_approval:
            raise ProblemError(
                "confirmation_required",
                detail,
                "Ask the person; if they agree, send it again with confirm: true.",
            )

    def _secret_field(self, seen: Seen) -> Finding | None:
        if seen.role == "password":
            return _PASSWORD
        return _first(map(self._vocabulary.field, seen.labels))

    def _finding_in_words(self, action: a.BaseAction) -> Finding | None:
        vocabulary = self._vocabulary
        if isinstance(action, a.OpenApp):
            return vocabulary.program(action.command)
        if isinstance(action, a.Menu):  # As in Edit, Delete, All messages.
            return _first(vocabulary.control(label, "menuitem") for label in action.path[1:-1])
        findings = [vocabulary.secret_in(a.text_of(action) or "")]
        if isinstance(action, a.Click | a.MouseButton | a.Type):
            for hint in filter(None, (action.target, action.target_hint)):
                findings += vocabulary.hint(hint), vocabulary.field(hint)
        if isinstance(action, a.Type) and action.field_hint:
            findings.append(vocabulary.field(action.field_hint))
        return _first(findings)
