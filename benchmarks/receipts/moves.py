"""Chooses the next request from the application's true state, and says what it is meant to do."""

from dataclasses import replace
from random import Random
from typing import Any

from benchmarks.receipts.design import Control, Design
from benchmarks.receipts.oracle import Intent, Move
from benchmarks.receipts.state import Box, State, overlap

_GOALS = {"field": "focus", "check": "toggle", "menu": "open", "dropdown": "open"}
_NOUNS = {"check": "checkbox", "answer": "button", "item": "menu item"}
_TEXTS = ("Oslo", "plan B", "5000", "Grüße", "aB3dE", "north-7", "hello world", "100", "20417735")
_SHORT_LIST = 8


class Mover:
    def __init__(self, design: Design, state: State, chance: Random) -> None:
        self.design, self.state, self.chance = design, state, chance
        shown = [design.controls[name] for name in sorted(state.boxes)]
        self.menu_entries = [c for c in shown if c.kind in ("menu", "item") and c.parent]
        self.front = self.menu_entries or design.children(state.listing or state.asker or "")
        """The controls of the open menu, drop-down or dialog, which shuts out all others."""

    def next(self, last: Move | None) -> Move:
        goal, luck = last.intents[-1].goal if last else None, self.chance.random()
        if self.front and luck < 0.8:
            if luck < 0.08:
                return Move({"action": "press", "keys": "escape"}, [Intent("anything")], True)
            if luck < (0.3 if self.state.asker else 0.14):
                return self.enter()
            return self.click(self.chance.choice([c for c in self.front if not self.is_open(c)]))
        if goal == "hover":
            return self.beneath_tooltip()
        if goal in ("insert", "focus") and luck < 0.35:
            return self.enter()
        weights = {self.click: 32, self.type: 24, self.hover: 9, self.scroll: 5, self.batch: 4}
        weights |= {self.enter: 3, self.ask: 5}
        if self.design.tree:
            weights |= {self.set_value: 7, self.toggle: 6, self.select: 5}
            weights[self.menu] = 0 if self.design.toolkit == "web" else 5
        return self.chance.choices(list(weights), list(weights.values()))[0]()

    def click(self, control: Control | None = None) -> Move:
        kinds = ("button", "button", "button", "check", "field", "menu", "menu", "dropdown")
        control = control or self.pick(self.chance.choice(kinds))
        if control.kind == "option":
            intent = Intent("choose", control.id, through=control.parent)
        else:
            intent = Intent(_GOALS.get(control.kind, "activate"), control.id)
        by_ref = control.kind in ("button", "answer", "check") and self.chance.random() < 0.25
        return self.move({"action": "click"}, control, intent, by_ref)

    def ask(self) -> Move:
        return self.click(self.chance.choice([c for c in self.design.children(None) if c.question]))

    def type(self, field: Control | None = None) -> Move:
        field = field or self.pick("field")
        text, method = self.text_for(field), self.chance.choice(("keys", "keys", "paste"))
        request = {"action": "type", "text": text, "method": method}
        return self.move(request, field, Intent("insert", field.id, text))

    def hover(self) -> Move:
        near = [c for c in self.design.controls.values() if c.tooltip and self.is_reachable(c)]
        if not near:
            return self.click()
        return Move(
            {"action": "move", **self.place(self.chance.choice(near))}, [Intent("hover")], True
        )

    def beneath_tooltip(self) -> Move:
        controls, state = self.design.controls, self.state
        covered = [
            controls[n] for n, box in sorted(state.boxes.items()) if overlap(box, state.tooltip)
        ]
        control = self.chance.choice([c for c in covered if self.is_in_view(c)] or [None])
        return self.type(control) if control and control.kind == "field" else self.click(control)

    def scroll(self) -> Move:
        if self.front:
            return self.click()
        left, _, _, bottom = self.state.view
        notches = self.chance.randint(2, 6) * (1 if self.state.scrolled else -1)
        request = {"action": "scroll", "x": int(left) + 5, "y": int(bottom) - 9, "clicks": notches}
        return Move(request, [Intent("scroll")], True)

    def enter(self) -> Move:
        request = {"action": "press", "keys": "enter"}
        # Nobody says which entry of a menu is lit, and a dialog may open without the focus.
        if self.front and not (self.state.asker and self.state.ready):
            return Move(request, [Intent("anything")], False)
        focus = pressed = self.design.controls.get(self.state.focus or "")
        if focus is None or focus.kind not in (["answer"] if self.front else ["field", "button"]):
            return self.type()
        if focus.kind == "field":
            pressed = self.design.children(focus.parent)[-1]
        is_plain = focus.kind != "button" and self.is_in_view(focus) and self.is_exposed(pressed)
        if not (self.design.tree or is_plain):
            return self.type()
        intent = Intent("activate", pressed.id, through=focus.id)
        return self.consented(Move(request, [intent], True), pressed)

    def set_value(self) -> Move:
        text = self.text_for(field := self.pick("field"))
        request = {"action": "set_value", "value": text}
        return self.move(request, field, Intent("replace", field.id, text), by_ref=True)

    def toggle(self) -> Move:
        check = self.pick("check")
        return self.move({"action": "toggle"}, check, Intent("toggle", check.id), by_ref=True)

    def select(self) -> Move:
        dropdown = self.pick("dropdown")
        if dropdown.kind != "dropdown":
            return self.click(dropdown)
        option = self.chance.choice(self.design.children(dropdown.id))
        request = {"action": "select", "option": option.label}
        return self.move(request, dropdown, Intent("choose", option.id, through=dropdown.id), True)

    def menu(self) -> Move:
        path = [item := self.pick("item")]
        while parent := self.design.parent(path[0]):
            path.insert(0, parent)
        request = {"action": "menu", "path": [entry.label for entry in path]}
        move = Move(request, [Intent("activate", item.id)], not (self.front or item.disabled))
        return self.consented(move, item)

    def batch(self) -> Move:
        field, last = self.pick("field"), self.pick(self.chance.choice(("button", "check")))
        text = self.text_for(field)
        intents = [
            Intent("insert", field.id, text),
            Intent(_GOALS.get(last.kind, "activate"), last.id),
        ]
        steps = [
            {"action": "type", "target": _described(field), "text": text},
            {"action": "click", "target": _described(last)},
        ]
        may_cover = field.shape == "completing" and field.parent == last.parent
        possible = self.can(field, intents[0]) and self.can(last, intents[1])
        return Move({"steps": steps}, intents, possible and not (last.consequential or may_cover))

    def move(
        self, request: dict[str, Any], control: Control, intent: Intent, by_ref: bool = False
    ) -> Move:
        request |= {"allow_foreground": True} if by_ref else self.place(control)
        move = Move(request, [intent], self.can(control, intent), control.id if by_ref else None)
        return self.consented(move, control)

    def consented(self, move: Move, control: Control) -> Move:
        if not control.consequential:
            return move
        if self.chance.random() < 0.2:
            return replace(move, request=move.request | {"confirm": True})
        return replace(move, possible=False)

    def pick(self, kind: str) -> Control:
        """Mostly one in view. A button stands in where the design has none of the kind."""
        every = [control for control in self.design.controls.values() if control.kind == kind]
        if kind == "menu":
            every = [menu for menu in every if not menu.parent and not self.is_open(menu)]
        in_view = [control for control in every if self.is_in_view(control)]
        pool = in_view if in_view and self.chance.random() < 0.88 else every
        return self.chance.choice(pool) if pool else self.pick("button")

    def place(self, control: Control) -> dict[str, Any]:
        """A point names whatever is there, so one is used only where the control itself is."""
        if self.is_exposed(control) and self.chance.random() < 0.45:
            left, top, right, bottom = self.state.boxes[control.id]
            x = left + (right - left) * self.chance.uniform(0.2, 0.8)
            y = top + (bottom - top) * self.chance.uniform(0.35, 0.65)
            return {"x": round(x), "y": round(y)}
        return {"target": _described(control)}

    def text_for(self, field: Control) -> str:
        if field.shape == "completing":
            return "Ma"
        wants_digits = field.shape in ("digits", "groups") and self.chance.random() < 0.6
        return self.chance.choice([text for text in _TEXTS if text.isdigit() or not wants_digits])

    def can(self, control: Control, intent: Intent) -> bool:
        kept = self.state.values[control.id] if intent.goal == "insert" else ""
        too_long = control.shape == "limit" and len(kept + intent.text) > self.design.limit
        filtered = control.shape in ("digits", "groups") and any(map(str.isalpha, intent.text))
        return self.is_reachable(control) and not (control.refuses or too_long or filtered)

    def is_reachable(self, control: Control) -> bool:
        if control.disabled or (self.front and control not in self.front):
            return False
        if control.kind == "option":  # A long list may have scrolled it away.
            return len(self.front) <= _SHORT_LIST
        return self.is_exposed(control)

    def is_exposed(self, control: Control) -> bool:
        """In view, and under nothing but perhaps a tooltip."""
        state = self.state
        if not self.is_in_view(control) or state.listing:  # No toolkit says where its list is.
            return False
        if control in self.front:
            return True
        box, scale = state.boxes[control.id], self.design.scale
        covers = [state.completion, *(state.boxes[entry.id] for entry in self.menu_entries)]
        under_dialog = overlap(box, state.dialog, margin=30 * scale)  # With its title bar.
        return not under_dialog and not any(overlap(box, cover, 4 * scale) for cover in covers)

    def is_in_view(self, control: Control) -> bool:
        box: Box | None = self.state.boxes.get(control.id)
        parent, view = self.design.parent(control), self.state.view
        scrolls = parent is not None and parent.kind == "form"
        return box is not None and (not scrolls or (view[1] <= box[1] and box[3] <= view[3]))

    def is_open(self, control: Control) -> bool:
        return any(entry.parent == control.id for entry in self.menu_entries)


def _described(control: Control) -> str:
    kind = "item" if control.kind == "menu" and control.parent else control.kind
    return f"{control.label} {_NOUNS.get(kind, kind)}"
