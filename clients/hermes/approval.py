"""Sends `confirm`, launching a program and leaving dry run through Hermes's approval prompt."""

import json
import logging
import uuid
from typing import Any

from . import acting, consent, schemas
from .arguments import PRIVATE, prepared
from .daemon import Json, ToolError
from .session import Session, digest

_UNSAID = (*PRIVATE, "confirm", "image", "expect")
_log = logging.getLogger(__name__)


def before_tool(session: Session, tool_name: str = "", args: Any = None, **_: Any) -> Json | None:
    if tool_name not in schemas.by_name():
        return None
    tool = tool_name.removeprefix(schemas.PREFIX)
    try:
        return _directive(session, tool, prepared(schemas.parameters(tool), args))
    except ToolError as error:
        # Hermes may yet mend the arguments, so what would need a yes cannot be let through.
        needs_yes = tool in ("open_app", "set_dry_run") or "confirm" in str(args)
        return {"action": "block", "message": str(error)} if needs_yes else None
    except Exception:  # noqa: BLE001 - Hermes lets a call go ahead if its hook raises
        _log.exception("The approval hook failed")
        return {"action": "block", "message": "Theia could not ask the person, so it did nothing."}


def _directive(session: Session, tool: str, args: Json) -> Json | None:
    if tool == "set_dry_run" and not args["dry_run"]:
        return _ask("Leave dry run, so that clicks and keys are real.", "leave_dry_run")
    if tool == "open_app":
        command, confirmed = args["command"], bool(args.get("confirm"))
        warning = " The model says that this is consequential." if confirmed else ""
        return _ask(f"Start {command!r}.{warning}", f"open_app:{digest(command, confirmed)}")
    return _confirmation(session, tool, args) if args.get("confirm") else None


def _confirmation(session: Session, tool: str, args: Json) -> Json:
    try:
        scene = consent.note_scene(session, tool, args, acting.action_for(session, tool, args))
    except ToolError:
        scene = ""
    said = {name: value for name, value in args.items() if name not in _UNSAID}
    words = tool, scene or "on something that could not be read", json.dumps(said)
    # "Always" covers this call on this control only, and nothing where that cannot be told.
    is_definite = scene.startswith("on the") and args.keys().isdisjoint(PRIVATE)
    key = digest(scene, said) if is_definite else uuid.uuid4().hex
    return _ask("Consequential: {} {}. Arguments: {}".format(*words), f"confirm:{tool}:{key}")


def _ask(message: str, rule: str) -> Json:
    return {"action": "approve", "message": message, "rule_key": f"theia:{rule}"}
