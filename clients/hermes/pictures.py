"""The pictures that the model was shown, and the way from their pixels back to the desktop."""

import math
import os
import threading
from typing import Any

from .arguments import is_number, region_list
from .daemon import Json, ToolError, invalid, number_setting

_DEFAULT_SIDE = 1280
_KEPT = 256
_POINTS = (("x", "y"), ("x1", "y1"), ("x2", "y2"))
# The daemon refuses these if the screen has changed at the point since the picture was taken.
_CHECKED_ACTIONS = ("click", "double_click", "mouse_down", "type")


def bounded_image() -> Json:
    return {"format": "jpeg", "max_side": int(number_setting("THEIA_PICTURE_SIDE", _DEFAULT_SIDE))}


class Pictures:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._shown: dict[str, Json] = {}

    def note(self, image: Json) -> Json:
        """Takes the daemon's inline image, and gives what the model is told about it."""
        image_id = f"img-{os.urandom(3).hex()}"
        with self._lock:
            self._shown[image_id] = {**image, "data": None}
            if len(self._shown) > _KEPT:
                del self._shown[next(iter(self._shown))]
        facts = {name: image[name] for name in ("width", "height", "screen_origin")}
        return {"image_id": image_id, **facts, "scale": round(image["scale"], 6)}

    def on_desktop(self, request: Json) -> Json:
        """The request without `image_id`, and with its coordinates in desktop pixels."""
        result = {name: value for name, value in request.items() if name != "image_id"}
        picture = self._find(request["image_id"]) if "image_id" in request else None
        for x, y in _POINTS:
            if is_number(request.get(x)) and is_number(request.get(y)):
                result[x], result[y] = _point(picture, request[x], request[y])
        if isinstance(request.get("points"), list):
            result["points"] = [_point(picture, *_pair(point)) for point in request["points"]]
        if picture and "region" in request:
            result["region"] = desktop_region(picture, request["region"])
        if picture and "x" in request and request.get("action") in _CHECKED_ACTIONS:
            result["frame_id"] = picture["frame_id"]
        return result

    def _find(self, image_id: Any) -> Json:
        if picture := self._shown.get(str(image_id)):
            return picture
        raise ToolError(
            "stale_frame", "image_id is unknown or too old.", "Capture again.", outcome="refused"
        )


def desktop_region(picture: Json, region: Any) -> list[int]:
    origin = picture["screen_origin"]
    x, y, width, height = (number / picture["scale"] for number in region_list(region))
    corner = origin["x"] + math.floor(x), origin["y"] + math.floor(y)
    return [*corner, math.ceil(width), math.ceil(height)]


def _pair(point: Any) -> list[float]:
    pair = [point.get("x"), point.get("y")] if isinstance(point, dict) else point
    if not isinstance(pair, list) or len(pair) != 2 or not all(map(is_number, pair)):
        raise invalid("Each of points needs two numbers: x and y.")
    return pair


def _point(picture: Json | None, x: float, y: float) -> tuple[int, int]:
    if picture is None:
        return round(x), round(y)
    if not (0 <= x < picture["width"] and 0 <= y < picture["height"]):
        detail = f"{x},{y} is outside that picture of {picture['width']}x{picture['height']}."
        raise invalid(detail, "With image_id give its pixels; for desktop pixels leave it out.")
    origin, scale = picture["screen_origin"], picture["scale"]
    # The middle of the picture's pixel, which may cover several of the desktop's.
    return origin["x"] + int((int(x) + 0.5) / scale), origin["y"] + int((int(y) + 0.5) / scale)
