"""Actions by ref, through the accessibility tree: the pointer and the focus stay where they are."""

from collections.abc import Callable
from dataclasses import replace

from theia_daemon.acting.aiming import Aim, Aimer
from theia_daemon.acting.dropdown import DropDown
from theia_daemon.acting.focus import bring_forward
from theia_daemon.acting.job import Job, Prepared
from theia_daemon.acting.keyboard import KeyboardActions, read_back
from theia_daemon.acting.pointer import PointerActions
from theia_daemon.finding.snapshots import Referent, Snapshots
from theia_daemon.finding.windows import select_window
from theia_daemon.models import actions as a
from theia_daemon.models.base import XY, Edges
from theia_daemon.models.receipts import AimedAt
from theia_daemon.policy.bounds import Bounds
from theia_daemon.policy.policy import Policy
from theia_daemon.policy.reader import FIELD_ROLES, PRESSABLE_ROLES, Seen
from theia_daemon.problems import ProblemError
from theia_native.elements import Element, ElementAction
from theia_native.errors import UnsupportedError

_PRESS_EQUIVALENTS: tuple[ElementAction, ...] = ("press", "toggle", "select")
_ALREADY = {"expand": "expanded", "collapse": "collapsed"}
_REDRAW_S = 0.1

Foreground = Callable[[Aim], Prepared]
"""The same action by pointer and keys."""


class BackgroundActions:
    def __init__(
        self,
        snapshots: Snapshots,
        aimer: Aimer,
        pointer: PointerActions,
        keyboard: KeyboardActions,
        policy: Policy,
        bounds: Bounds,
    ) -> None:
        self._snapshots = snapshots
        self._aimer = aimer
        self._pointer = pointer
        self._keyboard = keyboard
        self._policy = policy
        self._bounds = bounds

    def click(self, job: Job, action: a.Click) -> Prepared:
        assert action.ref is not None
        referent = self._resolve(job, action.ref)
        element = referent.element
        plain = action.count == 1 and action.button == "left" and not action.modifiers
        verb = next((verb for verb in _PRESS_EQUIVALENTS if verb in element.actions), None)
        if plain and verb:
            return self._activate(job, element, verb)
        return self._in_foreground(
            job, referent, action, lambda aim: self._pointer.click_at(job, aim, action)
        )

    def operate(self, job: Job, action: a.Operate) -> Prepared:
        referent = self._resolve(job, action.ref)
        element, verb = referent.element, action.action
        if _ALREADY.get(verb) in element.states:
            job.note(f"It was already {_ALREADY[verb]}.")
            return Prepared(lambda: None, visible=False, repeatable=True)
        if verb == "scroll_into_view" and referent.in_tree:
            perform = self._performer(job, element, verb)
            return Prepared(perform, repeatable=True)
        if verb in element.actions:
            return self._activate(job, element, verb)
        if verb != "toggle":
            raise UnsupportedError(f"That element cannot {verb}.", "Click or scroll instead.")
        return self._in_foreground(
            job, referent, action, lambda aim: self._pointer.click_at(job, aim)
        )

    def select(self, job: Job, action: a.Select) -> Prepared:
        referent = self._resolve(job, action.ref)
        if action.option is not None:
            return self._choose(job, referent, action, action.option)
        if "select" in referent.element.actions:
            return self._activate(job, referent.element, "select")
        return self._in_foreground(
            job, referent, action, lambda aim: self._pointer.click_at(job, aim)
        )

    def enter_text(self, job: Job, action: a.SetValue | a.InsertText | a.Type) -> Prepared:
        assert action.ref is not None
        referent, text = self._resolve(job, action.ref), a.text_of(action) or ""
        element, whole = referent.element, isinstance(action, a.SetValue)
        if isinstance(action, a.SetValue) and text and _only_lists_options(referent):
            return self._choose(job, referent, action, text)
        if ("set_value" if whole else "insert_text") not in element.actions:
            if referent.in_tree and element.role in PRESSABLE_ROLES:  # Its click would press it.
                raise UnsupportedError(f"This {element.role} takes no text.", "Click or toggle it.")
            if not text:
                raise UnsupportedError(
                    "That element cannot be emptied in the background.",
                    "Click it, select all and press backspace.",
                )
            keys = action if isinstance(action, a.Type) else a.Type(action="type", text=text)
            return self._in_foreground(
                job, referent, action, lambda aim: self._keyboard.type_at(job, aim, keys, whole)
            )

        def send() -> None:
            accessibility = job.view.desktop.accessibility
            self._commit(job)
            (accessibility.set_value if whole else accessibility.insert_text)(element.handle, text)
            job.receipt.chars = len(text)

        def verify() -> None:
            if element.role in FIELD_ROLES - {"spinbutton"}:
                read_back(job, element, text, whole)

        seen = Seen.of_element(element)
        return Prepared(send, lambda: self._policy.check_field(job, seen), verify, repeatable=whole)

    def menu(self, job: Job, action: a.Menu) -> Prepared:
        window = select_window(job.view, self._bounds, action.window)
        job.aim_at(window)
        item = job.view.desktop.accessibility.find_menu_item(window, action.path)
        _require_enabled(item)
        return self._activate(job, item, "press")

    def _resolve(self, job: Job, ref: str) -> Referent:
        referent = self._snapshots.resolve(job.view, ref)
        job.aim_at(referent.window)
        if box := referent.element.box:
            job.receipt.target = AimedAt(center=XY.of(box.center), box=Edges.of(box))
        _require_enabled(referent.element)
        return referent

    def _choose(
        self, job: Job, referent: Referent, action: a.ElementAction, label: str
    ) -> Prepared:
        if not referent.in_tree:
            raise UnsupportedError(
                "Pixels do not show a closed list's options.", "Click it, then the option."
            )
        owner = referent.element
        option = job.view.desktop.accessibility.find_option(referent.window, owner.handle, label)
        _require_enabled(option)
        in_background = self._activate(job, option, "select")
        if owner.role != "combobox" or "select" in (*owner.actions, *option.actions):
            return in_background
        _require_foreground(action)

        def send() -> None:
            _raise_window(job, referent)
            DropDown(job, referent, option).choose(self._aimer, self._pointer)

        def verify() -> None:
            read_back(job, owner, option.name, whole=True)

        return replace(in_background, send=send, read_back=verify)

    def _activate(self, job: Job, element: Element, verb: ElementAction) -> Prepared:
        def check() -> None:
            self._policy.check_element(job, job.window, element)

        repeatable = verb not in ("press", "toggle")
        return Prepared(self._performer(job, element, verb), check, repeatable=repeatable)

    def _performer(self, job: Job, element: Element, verb: ElementAction) -> Callable[[], None]:
        def send() -> None:
            self._commit(job)
            job.view.desktop.accessibility.perform(element.handle, verb)

        return send

    def _commit(self, job: Job) -> None:
        job.commit()
        job.receipt.via = "accessibility"

    def _in_foreground(
        self, job: Job, referent: Referent, action: a.Placed | a.ElementAction, by_input: Foreground
    ) -> Prepared:
        _require_foreground(action)
        placed = action if isinstance(action, a.Placed) else None
        aim = self._aimer.at_element(job, referent, placed)

        def check() -> None:
            self._policy.check_element(job, job.window, referent.element)

        def send() -> None:
            _raise_window(job, referent)
            prepared.check()
            prepared.send()

        prepared = by_input(aim)
        return replace(prepared, send=send, check=check)


def _require_foreground(action: a.Placed | a.ElementAction) -> None:
    if not action.allow_foreground:
        raise ProblemError(
            "foreground_required",
            "That element does not take this action in the background.",
            "Send it again with allow_foreground: true, which raises the window.",
        )


def _raise_window(job: Job, referent: Referent) -> None:
    bring_forward(job, referent.window)
    job.pause(_REDRAW_S)


def _only_lists_options(referent: Referent) -> bool:
    """Whether it is a combo box that takes no text of its own."""
    combo = referent.element
    if combo.role != "combobox" or not referent.in_tree or "set_value" in combo.actions:
        return False
    parts = [e for e in referent.snapshot.tree.elements if e.parent == combo.handle]
    return not any("editable" in element.states for element in (combo, *parts))


def _require_enabled(element: Element) -> None:
    if "disabled" in element.states:
        raise ProblemError("disabled", "That control is disabled.", "Do first what enables it.")
