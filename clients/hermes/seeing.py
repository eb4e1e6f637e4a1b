"""Tools that look."""

from . import captures, results
from .arguments import without_default_scope
from .daemon import Json, invalid
from .pictures import bounded_image
from .results import picked
from .session import Session


def described_capture(session: Session, frame: Json) -> Json:
    return {
        "status": "ok",
        **captures.save(session.daemon, frame["frame_id"]),
        **picked(frame, "width", "height", "screen_origin", "scope", "image"),
        **picked(frame, "capture_region", "virtual_screen", "region_clipped"),
        "immutable": True,
    }


def capture_screen(session: Session, args: Json) -> Json:
    area = picked(session.pictures.on_desktop(args), "scope", "region", "window")
    if args.get("all_screens"):
        if area not in ({}, {"scope": "primary"}, {"scope": "virtual_desktop"}):
            raise invalid("all_screens goes with no other area.")
        area = {"scope": "virtual_desktop"}
    area = without_default_scope(area, "primary")
    frame = session.daemon.post("/capture", {**area, "image": bounded_image()})
    return {
        **described_capture(session, frame),
        "display_index": args.get("display_index", 0),
        "question": args.get("question"),
    }


def snapshot(session: Session, args: Json) -> Json:
    image = bounded_image() if args.get("image") else None
    answer = session.daemon.post("/snapshot", {**args, "format": "text", "image": image})
    return {
        "status": "ok",
        "window": results.window(answer["window"]),
        **picked(answer, "snapshot_id", "source", "truncated", "image"),
        **results.bounded_text(answer["text"]),
    }


def wait(session: Session, args: Json) -> Json:
    answer = session.daemon.post("/wait", args)
    return {"status": "ok", **answer, "window": results.window(answer.get("window"))}


def list_windows(session: Session) -> Json:
    shown = "id", "title", "app", "bounds", "state", "active", "responding"
    listed = session.daemon.get("/windows")["windows"]
    return {"status": "ok", "windows": [picked(one, *shown) for one in listed]}


def read_text(session: Session, path: str) -> Json:
    return {"status": "ok", **results.bounded_text(session.daemon.get(path).get("text", ""))}
