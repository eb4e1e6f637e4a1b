"""THEIA's non-destructive limits: what a step of a plan may be, in every mode."""

from theia_daemon.models import actions as a
from theia_daemon.problems import ProblemError, invalid

ARROW_KEYS = frozenset({"home", "end", "pageup", "pagedown", "left", "right", "up", "down"})
_KEYS = ARROW_KEYS | {"tab", "escape"}
PLAN_ACTIONS = frozenset(
    {
        "move", "move_relative", "click", "double_click", "type", "press", "scroll",
        "focus_window", "wait", "set_value", "insert_text", "toggle", "select", "expand",
        "collapse", "scroll_into_view",
    }
)  # fmt: skip
_LINE_BREAKS = frozenset("\n\u2028\u2029")
_MAX_PRESSES = 10
_MAX_NOTCHES = 20


def check_step(step: a.BaseAction, field: str) -> None:
    """`field` is the step's place in the request."""
    if reason := _why_not(step):
        raise ProblemError(
            "not_allowed_in_plan", f"{field}: {reason}.", "Send that action alone, to /act."
        )
    if step.dry_run or step.image:
        raise invalid(field, "dry_run and image belong to the whole plan, not to a step")
    if isinstance(step, a.Press) and step.presses > _MAX_PRESSES:
        raise invalid(f"{field}.presses", f"at most {_MAX_PRESSES} in a plan")
    if isinstance(step, a.Scroll) and max(abs(step.clicks), abs(step.horizontal)) > _MAX_NOTCHES:
        raise invalid(f"{field}.clicks", f"from -{_MAX_NOTCHES} to {_MAX_NOTCHES} in a plan")


def _why_not(step: a.BaseAction) -> str | None:
    if step.action not in PLAN_ACTIONS:
        return f"a plan cannot hold the action {step.action}"
    if step.confirm:
        return "a plan cannot confirm anything"
    if isinstance(step, a.Click) and (step.button != "left" or step.clicks != 1 or step.modifiers):
        return "a plan clicks with the left button, once, without modifiers"
    if isinstance(step, a.Press) and not _KEYS.issuperset(step.keys):
        return f"a plan presses only {', '.join(sorted(_KEYS))}"
    if _LINE_BREAKS.intersection(a.text_of(step) or ""):
        return "text in a plan cannot hold a line break, which would press Enter"
    return None
