"""The daemon's answers in THEIA's shapes."""

from . import brief
from .brief import picked as picked
from .daemon import Json

_MAX_TEXT = 40_000
_STATUS_BY_CODE = {
    "stopped": "stopped",
    "person_took_over": "stopped",
    "ambiguous": "ambiguous",
    "approval_mismatch": "stale",
    "look_first": "blocked",
}
_STATUS_BY_HTTP = {403: "blocked", 404: "not_found"}


def bounded(result: Json) -> Json:
    return brief.bounded(result, _MAX_TEXT)


def bounds(region: Json) -> Json:
    return {"left": region["x"], "top": region["y"], **picked(region, "width", "height")}


def window(info: Json | None) -> Json | None:
    if info is None:
        return None
    return {
        "title": info["title"],
        **bounds(info["bounds"]),
        "handle": info["id"],
        "process_id": info.get("pid"),
        "client_bounds": bounds(info["client_bounds"]),
    }


def in_brief(info: Json | None) -> Json | None:
    """With the keys that THEIA gave on every system."""
    return info and {"title": info["title"], **bounds(info["bounds"])}


def delivered(answer: Json) -> Json:
    return {"status": "ok", "dry_run": answer["outcome"] == "dry_run", **brief.with_next(answer)}


def positions(answer: Json) -> Json:
    return {name: answer.get(name) for name in ("before_position", "after_position")}


def hit(target: Json, on_screen: bool = True) -> Json:
    return {
        "center": None,
        "box": None,
        "label": target["description"],
        **target,
        "coordinate_space": "screen" if on_screen else "image",
        "screen_coordinates_valid": on_screen,
    }


def located(answer: Json, image_path: str | None = None) -> Json:
    on_screen = answer["coordinate_space"] == "desktop"
    return {
        "status": answer["status"],
        "targets": [hit(target, on_screen) for target in answer["targets"]],
        "image_path": image_path,
        **picked(answer, "mode_requested", "mode_used", "label_mapping_valid", "timing"),
    }


def _status_of(problem: Json) -> str:
    code = problem["code"]
    if problem.get("plan_status") == "stopped":
        return "stopped"
    if problem.get("outcome") == "unknown":
        return "unknown"
    if code.startswith("stale"):
        return "stale"
    return _STATUS_BY_CODE.get(code) or _STATUS_BY_HTTP.get(problem.get("status", 0), "error")


def failure(problem: Json) -> Json:
    """`error` comes early: Hermes looks for it in the first 500 characters."""
    result = {
        "status": _status_of(problem),
        "error": problem["detail"],
        **picked(problem, "code", "remedy"),
        **(brief.receipt(problem["receipt"]) if "receipt" in problem else {}),
        **picked(problem, "outcome", "retry_safe", "targets"),
    }
    if "windows" in problem:
        result["windows"] = [picked(one, "id", "title", "app") for one in problem["windows"]]
    return result
