"""Tools that are one action of the daemon."""

from urllib.parse import quote

from . import commands, consent, grounding, results, seeing
from .daemon import Json, ToolError, invalid
from .results import picked
from .session import Session

_ECHOED = (
    "x", "y", "dx", "dy", "button", "clicks", "keys", "key", "presses", "points", "command",
    "duration", "tween", "interval", "tolerance",
)  # fmt: skip
_CLICK_FIELDS = (
    "frame_id", "button", "click_anchor", "backend", "strategy", "confirm", "expect", "image"
)  # fmt: skip
_CLIPBOARD_ACTIONS = {"write": "write_clipboard", "clear": "clear_clipboard"}
_BUTTON_ACTIONS = ("click", "double_click", "mouse_down", "mouse_up", "drag", "drag_relative")


def action_for(session: Session, tool: str, args: Json) -> Json:
    """What the daemon is asked to do."""
    match tool:
        case "find_click":
            options = picked(grounding.search_for(session, args).request, *_CLICK_FIELDS)
            return {"action": "click", "target": args["description"], **options}
        case "open_app":
            return {**args, "action": tool, "command": commands.argv(args["command"])}
        case "clipboard":
            return {**args, "action": _CLIPBOARD_ACTIONS.get(args["action"])}
        case "element" | "windows":
            return args
        case _:
            return session.pictures.on_desktop({**args, "action": tool})


def run(session: Session, tool: str, args: Json) -> Json:
    match tool, args.get("action"):
        case "windows", None | "list":
            return seeing.list_windows(session)
        case "clipboard", "read":
            return seeing.read_text(session, "/clipboard")
        case "element", "read":
            if not args.get("ref"):
                raise invalid("Missing: ref.")
            return seeing.read_text(session, f"/elements/{quote(args['ref'], safe='')}/text")
    action = action_for(session, tool, args)
    consent.restore_scene(session, tool, args, action)
    receipt = session.act("/act", action)
    return {**picked(action, *_ECHOED), **results.delivered(receipt), **_legacy(action, receipt)}


def _legacy(action: Json, receipt: Json) -> Json:
    """The keys that THEIA's tool of that name gave."""
    name = action["action"]
    keys: Json = {"button": action.get("button", "left")} if name in _BUTTON_ACTIONS else {}
    match name:
        case "mouse_down" | "mouse_up" | "key_down" | "key_up":
            keys["action"] = name
        case "drag":
            keys["from_xy"] = [action["x1"], action["y1"]]
            keys["to_xy"] = [action["x2"], action["y2"]]
        case "drag_path":
            keys["drag_backend"] = "daemon"
        case "type":
            keys["chars"] = receipt.get("chars", 0)
        case "release_all":
            keys = {
                key: receipt.get(key, []) for key in ("released_mouse_buttons", "released_keys")
            }
        case "pixel":
            keys["rgb"] = receipt["rgb"]
        case "pixel_matches":
            keys = {"expected_rgb": action["rgb"], "actual_rgb": receipt["rgb"]}
        case "get_active_window":
            keys["screen"] = picked(receipt["screen"], "width", "height")
    if name.endswith(("_window", "_app")) and (window := receipt.get("window")):
        keys |= {"title": window["title"], "bounds": results.bounds(window["bounds"])}
    return keys


def find_click(session: Session, args: Json) -> Json:
    try:
        result = run(session, "find_click", args)
    except ToolError as error:
        targets = error.problem.pop("targets", None)
        return {**results.failure(error.problem), "locate": targets and results.hit(targets[0])}
    target = result.pop("target")
    hit = results.hit({"status": "found", "description": args["description"], **target})
    return {**result, **target["center"], "click_point": target["center"], "locate": hit}


def set_dry_run(session: Session, args: Json) -> Json:
    """The mode is this Hermes's alone: the daemon is told with each request."""
    if not args["dry_run"] and session.daemon.get("/status")["dry_run"]:
        detail = "The daemon itself was started in dry run."
        raise ToolError("blocked", detail, "Only the person can restart it without.", status=403)
    session.dry_run = args["dry_run"]
    return {"status": "ok"}
