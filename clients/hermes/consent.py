"""Shows the person the control that is really there, and holds the action to that."""

from .daemon import Json, ToolError
from .session import Session, digest

# Newer versions of Hermes give a hook 30 s.
_REHEARSAL_TIMEOUT_S = 20
_MAX_OPEN_QUESTIONS = 32


def _rehearse(session: Session, action: Json) -> tuple[str, int | None]:
    request = {**action, "dry_run": True, "image": None}
    receipt = session.daemon.post("/act", request, _REHEARSAL_TIMEOUT_S)
    policy, window = receipt.get("policy", {}), receipt.get("window")
    scene = [
        f"on the {policy['role']} {policy.get('label', '')!r}" if "role" in policy else "",
        f"in the window {window['title']!r}" if window else "",
        f"({policy['consequence']})" if "consequence" in policy else "",
    ]
    return " ".join(filter(None, scene)), receipt.get("active_window", {}).get("id")


def note_scene(session: Session, tool: str, args: Json, action: Json) -> str:
    """Before the person is asked. Gives the words for what the action would touch."""
    if len(session.asked) >= _MAX_OPEN_QUESTIONS:  # Those that were denied are never collected.
        session.asked.clear()
    scene = session.asked[digest(tool, args)] = _rehearse(session, action)
    return scene[0]


def restore_scene(session: Session, tool: str, args: Json, action: Json) -> None:
    """After a yes. To give it, the person may have moved the focus to Hermes's own window."""
    asked = session.asked.pop(digest(tool, args), None)
    if asked is None or session.dry_run:
        return
    words, window_id = asked
    if window_id is not None and (session.active_window() or {}).get("id") != window_id:
        session.act("/act", {"action": "focus_window", "window": window_id})
    if _rehearse(session, action)[0] != words:
        detail = "What is there has changed since the person was asked."
        raise ToolError("stale_target", detail, "Look again, then ask again.", outcome="refused")
