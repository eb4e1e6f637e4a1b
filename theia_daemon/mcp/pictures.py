"""The pictures that the host was given, so that coordinates read off them land."""

import math
import secrets
import threading
from collections import OrderedDict
from dataclasses import dataclass
from typing import Any

from pydantic import TypeAdapter, ValidationError

from theia_client.errors import TheiaError, error_for
from theia_client.types import InlineImage
from theia_daemon.models.base import XY, PointInput, Region, RegionInput

Json = dict[str, Any]

_KEPT = 256
_CHECKED_ACTIONS = ("click", "double_click", "triple_click", "mouse_down", "type")
_POINTS: TypeAdapter[list[XY]] = TypeAdapter(list[PointInput])
_REGION: TypeAdapter[Region] = TypeAdapter(RegionInput)


def refusal(detail: str, remedy: str, code: str = "invalid_request") -> TheiaError:
    return error_for(code, detail, remedy, outcome="refused")


@dataclass(frozen=True)
class _Picture:
    frame_id: str
    area: Region
    """Its size in its own pixels, at its origin on the desktop."""
    scale: float

    def point(self, given: XY) -> tuple[int, int]:
        """The desktop pixel at the middle of the picture's."""
        area = self.area
        if not (0 <= given.x < area.width and 0 <= given.y < area.height):
            detail = f"{given.x},{given.y} is outside the {area.width}x{area.height} picture."
            raise refusal(detail, "Leave image_id out for desktop coordinates.")
        across, down = (int((number + 0.5) / self.scale) for number in (given.x, given.y))
        return area.x + across, area.y + down

    def convert(self, request: Json) -> Json:
        converted: Json = {}
        for x, y in (("x", "y"), ("x1", "y1"), ("x2", "y2")):
            if x in request or y in request:
                given = XY.model_validate({"x": request.get(x), "y": request.get(y)})
                converted[x], converted[y] = self.point(given)
        if "points" in request:
            converted["points"] = list(map(self.point, _POINTS.validate_python(request["points"])))
        if "region" in request:
            region = _REGION.validate_python(request["region"])
            size = (math.ceil(length / self.scale) for length in (region.width, region.height))
            converted["region"] = [*self.point(XY(x=region.x, y=region.y)), *size]
        if "x" in request and request.get("action") in _CHECKED_ACTIONS:
            converted["frame_id"] = self.frame_id  # Refused if the screen has changed there.
        return converted


class Pictures:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._given: OrderedDict[str, _Picture] = OrderedDict()

    def add(self, image: InlineImage) -> str:
        area = Region(**image["screen_origin"], width=image["width"], height=image["height"])
        image_id = f"img-{secrets.token_hex(3)}"
        with self._lock:
            self._given[image_id] = _Picture(image["frame_id"], area, image["scale"])
            while len(self._given) > _KEPT:
                self._given.popitem(last=False)
        return image_id

    def on_desktop(self, arguments: Json) -> Json:
        """With `image_id`, coordinates are pixels of that picture; afterwards, of the desktop."""
        request = dict(arguments)
        if (image_id := request.pop("image_id", None)) is None:
            return request
        if (picture := self._given.get(str(image_id))) is None:
            raise refusal("That image_id is unknown.", "Take a new screenshot.", "stale_frame")
        try:
            return request | picture.convert(request)
        except ValidationError:
            raise refusal("Coordinates must be whole numbers.", "Correct them.") from None
