"""The daemon's answers in THEIA's shapes."""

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
_FROM_RECEIPT = (
    "effect", "via", "target", "policy", "chars", "text_matches", "holds_more", "pid", "matches",
    "waited", "notes", "image",
)  # fmt: skip


def picked(source: Json, *names: str) -> Json:
    return {name: source[name] for name in names if name in source}


def bounded_text(text: str) -> Json:
    """Hermes replaces an oversized result with a preview."""
    return {"text": text[:_MAX_TEXT]} | ({"truncated": True} if len(text) > _MAX_TEXT else {})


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


def receipt(answer: Json) -> Json:
    result = {
        **picked(answer, "outcome", "retry_safe", *_FROM_RECEIPT),
        "before_position": answer.get("before_position"),
        "after_position": answer.get("after_position"),
        "active_window": window(answer.get("active_window")),
    }
    if changes := answer.get("changes"):
        result["changes"] = {k: v for k, v in changes.items() if v != [] and k != "frame_id"}
        for name in result["changes"].keys() & {"windows_opened", "windows_closed"}:
            result["changes"][name] = [picked(one, "id", "title") for one in changes[name]]
    return result


def delivered(answer: Json) -> Json:
    return {"status": "ok", "dry_run": answer["outcome"] == "dry_run", **receipt(answer)}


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
        **(receipt(problem["receipt"]) if "receipt" in problem else {}),
        **picked(problem, "outcome", "retry_safe", "targets"),
    }
    if "windows" in problem:
        result["windows"] = [picked(one, "id", "title", "app") for one in problem["windows"]]
    return result
